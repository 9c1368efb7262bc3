"""Edits a TOML list in place: only the lines of the items that come, go or move are changed."""

from collections import defaultdict, deque
from collections.abc import Sequence
from dataclasses import dataclass, field

from asset_studio.core.differences import differences
from asset_studio.project.documents.toml_syntax import Value, read_value, spell, tokens

_LINE_WIDTH = 90
_INDENT = "    "


@dataclass(eq=False, slots=True)
class _ListItem:
    """One value of the list as it is typed, with the comma and the spaces that follow it on its line."""

    text: str
    after: str = ""
    above: list["_Line"] = field(default_factory=list)
    """While it is out of the list: the comments that move with it."""
    beside: str = ""


@dataclass(eq=False, slots=True)
class _Line:
    """One line between the brackets. The first and the last also hold a bracket each."""

    lead: str = ""
    items: list[_ListItem] = field(default_factory=list)
    end: str = ""
    """The spaces and the comment after the last item."""

    def __str__(self) -> str:
        return f"{self.lead}{''.join(item.text + item.after for item in self.items)}{self.end}"


def spell_list(values: Sequence[Value], old: str = "[]") -> str:
    """Writes a list in place of `old`. An item that moves takes its comments along."""
    lines = _split(old)
    items = [item for line in lines for item in line.items]
    ends_with_comma = "," in items[-1].after if items else len(lines) > 1
    wanted, leaving = _match(items, [spell(value) for value in values])
    staying = set(items) - leaving
    lines = _take_out(lines, leaving, set(wanted))
    lines = _put_in(lines, wanted, staying)
    _mend_commas(lines, ends_with_comma, staying)
    text = "[" + "\n".join(map(str, lines)) + "]"
    if "\n" not in old and len(wanted) > len(items) and len(old) <= _LINE_WIDTH < len(text):
        return "[\n" + "".join(f"{_INDENT}{item.text},\n" for item in wanted) + "]"
    return text


def _split(text: str) -> list[_Line]:
    lines = [_Line()]
    current: _ListItem | None = None
    for match, depth in tokens(text):
        token, line = match[0], lines[-1]
        if depth == 0:
            continue
        if depth > 1 or not (token == "," or token.isspace() or token.startswith("#")):
            if current is None:
                if line.items:
                    line.items[-1].after += line.end
                else:
                    line.lead += line.end
                current, line.end = _ListItem(""), ""
                line.items.append(current)
            current.text += token
            continue
        current = None
        if token == "\n":
            lines.append(_Line())
        elif token != ",":
            line.end += token
        elif line.items:
            line.items[-1].after, line.end = f"{line.end},", ""
        else:
            line.lead, line.end = f"{line.end},", ""
    return lines


def _match(items: list[_ListItem], new: list[str]) -> tuple[list[_ListItem], set[_ListItem]]:
    """The item for each new value, and the items that leave their place, to move or for good."""
    old = [spell(read_value(item.text)) for item in items]
    changes = differences(old, new)
    unplaced: dict[str, deque[_ListItem]] = defaultdict(deque)
    for gone, _ in changes:
        for index in gone:
            unplaced[old[index]].append(items[index])
    leaving = {item for queue in unplaced.values() for item in queue}
    stays = (item for item in items if item not in leaving)
    arrivals = {index for _, come in changes for index in come}
    found = [
        next(stays) if index not in arrivals else unplaced[value].popleft() if unplaced[value] else None
        for index, value in enumerate(new)
    ]
    moved = set(found)
    for gone, come in changes:
        if len(gone) == len(come):
            for item, index in zip(items[gone.start : gone.stop], come, strict=True):
                if item not in moved and found[index] is None:  # respelt where it stands
                    item.text, found[index] = new[index], item
                    leaving.remove(item)
    return [item or _ListItem(value) for item, value in zip(found, new, strict=True)], leaving


def _take_out(lines: list[_Line], leaving: set[_ListItem], wanted: set[_ListItem]) -> list[_Line]:
    kept: list[_Line] = []
    for line in lines:
        left = [item for item in line.items if item not in leaving]
        if line.items and not left and line is not lines[0] and line is not lines[-1]:
            if moving := next((item for item in line.items if item in wanted), None):
                moving.beside = line.end
                # A comment on a line of its own may head a group, so it outlives an item that is removed.
                while len(kept) > 1 and not kept[-1].items and kept[-1].end.strip():
                    moving.above.insert(0, kept.pop())
            continue
        if left and left[-1] is not line.items[-1]:
            left[-1].after = line.items[-1].after
        line.items = left
        kept.append(line)
    return kept


def _put_in(lines: list[_Line], wanted: list[_ListItem], staying: set[_ListItem]) -> list[_Line]:
    followers: dict[_ListItem | None, list[_ListItem]] = defaultdict(list)
    anchor = None
    for item in wanted:
        if item in staying:
            anchor = item
        else:
            item.after = ""
            followers[anchor].append(item)
    indent = next((_indent_of(line) for line in lines[1:] if line.items or line.end.strip()), _INDENT)
    result: list[_Line] = []
    for line in lines:
        closes = line is lines[-1]
        indent = _indent_of(line) if line.items and result else indent
        runs = [[item, *followers[item]] for item in line.items]
        below: list[_ListItem] = []
        if runs and not closes:
            below, runs[-1] = runs[-1][1:], runs[-1][:1]
        if not result and (runs or closes):
            runs.insert(0, followers[None])
        elif not result:
            below = followers[None]
        line.items = [item for run in runs for item in run]
        # Amid other items there is no room for a comment, so it gets a line of its own.
        notes = [each for item in line.items for each in (*item.above, *_comment_line(item, indent))]
        result += [*notes, line] if result else [line, *notes]
        for item in below:
            result += [*item.above, _Line(indent, [item], item.beside)]
    return result


def _indent_of(line: _Line) -> str:
    text = str(line)
    return text[: len(text) - len(text.lstrip())]


def _comment_line(item: _ListItem, indent: str) -> list[_Line]:
    return [_Line(end=indent + item.beside.lstrip())] if item.beside.strip() else []


def _mend_commas(lines: list[_Line], ends_with_comma: bool, staying: set[_ListItem]) -> None:
    """One between each two items, and none before the first. Some people write it at a line's start."""
    previous: _ListItem | None = None
    for line in lines:
        if "," in line.lead and (previous is None or "," in previous.after):
            line.lead = line.lead.replace(",", " ")
        elif "," in line.lead:
            previous = None
        for index, item in enumerate(line.items):
            if previous and index and not (item in staying and "," in previous.after):
                previous.after = ", "
            elif previous and "," not in previous.after:
                previous.after = ","
            previous = item
    if previous and previous not in staying and ends_with_comma:
        previous.after = ","
