"""The spelling of TOML values, for text that tomllib has already accepted."""

import json
import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

ONE_LINE_STRING = r""""(?:\\.|[^"\\])*+"|'[^']*+'"""
BARE_KEY = r"[A-Za-z0-9_-]+"

_LONG_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|''' + r"""'''.*?'{3,5}"""
_TOKEN = re.compile(rf"""{_LONG_STRING}|{ONE_LINE_STRING}|#[^\n]*|[^"'#\[\]{{}},\s]+|.""", re.DOTALL)
_LINE_WIDTH = 90

Value = str | int | Sequence["Value"]


def spell(value: Value) -> str:
    if isinstance(value, str):
        # JSON's escapes are TOML's too, but JSON leaves DEL bare.
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return str(value) if isinstance(value, int) else f"[{', '.join(map(spell, value))}]"


def spell_key(key: str) -> str:
    return key if re.fullmatch(BARE_KEY, key) else spell(key)


def read_value(text: str) -> Value:
    value: Value = tomllib.loads(f"value = {text}")["value"]
    return value


def tokens(text: str, start: int = 0) -> Iterator[tuple[re.Match[str], int]]:
    """Each token, with the number of brackets and braces that enclose it."""
    depth = 0
    for token in _TOKEN.finditer(text, start):
        depth -= token[0] in ("]", "}")
        yield token, depth
        depth += token[0] in ("[", "{")


@dataclass(slots=True)
class _Item:
    text: str = ""
    above: list[str] = field(default_factory=list)
    beside: str = ""


def spell_list(values: Sequence[Value], old: str = "[]") -> str:
    """Writes a list in place of `old`. Its comments stay with their items, wherever those have moved."""
    opening, items, closing = _split_list(old)
    slots = _match(items, [spell(read_value(item.text)) for item in items], [spell(each) for each in values])
    # A comment on a line of its own may head a group, so it outlives the item below it.
    orphans: list[str] = []
    kept = {id(item) for item in slots}
    for item in items:
        orphans.extend(item.above)
        if id(item) in kept:
            item.above, orphans = orphans, []
    one_line = f"[{', '.join(item.text for item in slots)}]"
    if "\n" not in old and len(one_line) <= _LINE_WIDTH:
        return one_line
    indent = found[1] if (found := re.search(r"\n([ \t]+)\S", old)) else "    "
    lines = [line for item in slots for line in (*item.above, f"{item.text},{item.beside}")]
    body = "".join(f"{indent}{line}\n" for line in (*lines, *orphans, *closing))
    return f"[{opening}\n{body}]" if body or opening else "[]"


def _match(items: list[_Item], old: list[str], new: list[str]) -> list[_Item]:
    """The item for each new value: the one that had it, else the one that it replaces in place."""
    waiting: dict[str, list[_Item]] = {}
    for item, value in zip(reversed(items), reversed(old), strict=True):
        waiting.setdefault(value, []).append(item)
    found = [waiting[value].pop() if waiting.get(value) else None for value in new]
    unclaimed = {id(item) for left in waiting.values() for item in left}
    slots = []
    for index, (value, match) in enumerate(zip(new, found, strict=True)):
        if match is None:
            match = items[index] if len(old) == len(new) and id(items[index]) in unclaimed else _Item()
            match.text = value
        slots.append(match)
    return slots


def _split_list(text: str) -> tuple[str, list[_Item], list[str]]:
    """The comment after the opening bracket, the items, and the comments below the last."""
    opening, items, comments = "", list[_Item](), list[str]()
    current: _Item | None = None
    line_is_blank, gap = False, ""
    for match, depth in tokens(text):
        token = match[0]
        if depth == 0 or (depth == 1 and token == ","):
            current = None
        elif depth == 1 and token.isspace():
            line_is_blank, gap = line_is_blank or token == "\n", gap + token
            continue
        elif depth == 1 and token.startswith("#"):
            if line_is_blank:
                comments.append(token)
            elif items:
                items[-1].beside = gap + token
            else:
                opening = gap + token
        else:
            if current is None:
                current, comments = _Item(above=comments), []
                items.append(current)
            current.text += token
        line_is_blank, gap = False, ""
    return opening, items, comments
