"""Edits TOML in place: whatever is not changed stays as it was typed.

A comment belongs to the statement below it. The style-keeping libraries fall short: tomlkit gives it to the
table above, and tomlrt moves a renamed table and drops the blank line or heading above a removed item.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from asset_studio.project.documents.toml_lists import spell_list
from asset_studio.project.documents.toml_syntax import (
    BARE_KEY,
    ONE_LINE_STRING,
    Value,
    read_value,
    spell,
    spell_key,
    tokens,
)

KeyPath = tuple[str, ...]

_KEY = re.compile(f"{BARE_KEY}|{ONE_LINE_STRING}")
_START = re.compile(
    rf"(?P<above>(?:[ \t]*(?:#[^\n]*)?\n)*+)(?P<opening>[ \t]*\[{{0,2}}[ \t]*)"
    rf"(?P<key>(?:{_KEY.pattern})(?:[ \t]*\.[ \t]*(?:{_KEY.pattern}))*)(?P<joint>[ \t]*(?:=[ \t]*|\]+))"
)
_DETACHED = re.compile(r"(?:.*\n)?[ \t]*\n|", re.DOTALL)


@dataclass(slots=True)
class _Statement:
    """A header or a key with its value. Its text is its fields from `above` on, joined."""

    table: KeyPath
    """The header that a key stands under; empty for a header."""
    path: KeyPath
    above: str
    opening: str
    key: str
    joint: str
    value: str = ""
    ending: str = "\n"

    @property
    def is_header(self) -> bool:
        return not self.value

    def holds_inline(self, path: KeyPath) -> bool:
        return self.value.startswith("{") and path[: len(self.path)] == self.path

    def __str__(self) -> str:
        return f"{self.above}{self.opening}{self.key}{self.joint}{self.value}{self.ending}"


class TomlText:
    """A TOML document to edit. Each method takes many changes, and passes over the text once.

    `text` must be valid TOML, its lines ended by newlines. New tables are placed by `order`.
    """

    def __init__(self, text: str, order: Sequence[str] = (), inline: bool = False) -> None:
        self._statements, self._tail = _split(text if text.endswith("\n") or not text else text + "\n")
        self._order = order
        self._inline = inline

    def __str__(self) -> str:
        return "".join(map(str, self._statements)) + self._tail

    def update(self, values: Mapping[KeyPath, Value]) -> None:
        """Sets keys, and adds those that are missing, with their tables."""
        keys = {each.path: each for each in self._statements if not each.is_header}
        inline: dict[KeyPath, dict[KeyPath, Value]] = defaultdict(dict)
        missing: dict[KeyPath, dict[str, str]] = defaultdict(dict)
        for path, value in values.items():
            holder = next((keys[each] for each in _prefixes(path) if each in keys), None)
            if holder is None:
                missing[path[:-1]][path[-1]] = _respell(value, "[]")
            elif holder.path == path:
                holder.value = _respell(value, holder.value)
            else:
                inline[holder.path][path[len(holder.path) :]] = value
        for path, inner_values in inline.items():
            with _inside(keys[path]) as inner:
                inner.update(inner_values)
        self._add(missing)

    def remove(self, paths: Collection[KeyPath]) -> None:
        """Keys, or tables with all that is under them, and the comments that touch them from above."""
        kept, loose = [], ""
        gone, holders = set(paths), {each for path in paths for each in _prefixes(path)}
        for index, statement in enumerate(self._statements):
            if not gone.isdisjoint(_prefixes(statement.path)):
                comments = _detached(statement.above) if index else statement.above
                loose += comments.rstrip() + "\n" if comments.strip() else ""
                continue
            if statement.path in holders and statement.value.startswith("{"):
                with _inside(statement) as inner:
                    inner.remove(
                        [each[len(statement.path) :] for each in gone if statement.holds_inline(each)]
                    )
            statement.above, loose = loose + statement.above, ""
            kept.append(statement)
        self._statements, self._tail = kept, loose + self._tail

    def rename(self, parent: KeyPath, names: Mapping[str, str]) -> None:
        """Renames keys of one table, all at once, so that two may swap."""
        depth = len(parent)

        def renamed(path: KeyPath) -> KeyPath:
            if len(path) > depth and path[:depth] == parent and path[depth] in names:
                return (*parent, names[path[depth]], *path[depth + 1 :])
            return path

        for statement in self._statements:
            if statement.holds_inline(parent) and names:
                with _inside(statement) as inner:
                    inner.rename(parent[len(statement.path) :], names)
            path, start = renamed(statement.path), len(statement.table)
            if path[start:] != statement.path[start:]:
                statement.key = _spell_path(path[start:])
            statement.table, statement.path = renamed(statement.table), path

    def _add(self, tables: Mapping[KeyPath, Mapping[str, str]]) -> None:
        # For each table, the last statement after which a key of it can be written.
        neighbours = {
            each.path[:length]: each
            for each in self._statements
            for length in ([len(each.path)] if each.is_header else range(len(each.table), len(each.path)))
        }
        following: dict[int, list[_Statement]] = defaultdict(list)
        new_tables: dict[str, list[KeyPath]] = defaultdict(list)
        for parent, values in tables.items():
            if last := neighbours.get(parent):
                following[id(last)] += _keys(last.path if last.is_header else last.table, parent, values)
            elif self._inline:
                self._statements += _keys((), parent, values)
            elif parent:
                new_tables[parent[0]].append(parent)
            else:
                keys = _keys((), (), values)
                keys[0].above = self._take_opening_comments()
                self._statements[:0] = keys
        self._statements = [new for each in self._statements for new in (each, *following.get(id(each), ()))]
        for top, parents in new_tables.items():
            index, above = self._make_room(top)
            added = []
            for parent in parents:
                added.append(_Statement((), parent, above, "[", _spell_path(parent), "]"))
                added += _keys(parent, parent, tables[parent])
                above = "\n"
            self._statements[index:index] = added

    def _take_opening_comments(self) -> str:
        if not self._statements:
            comments, self._tail = self._tail, ""
            return comments
        first = self._statements[0]
        comments = _detached(first.above)
        first.above = "\n" + first.above[len(comments) :]
        return comments

    def _make_room(self, top: str) -> tuple[int, str]:
        """Where new tables under `top` go, and the text above the first."""
        indexed = list(enumerate(self._statements))
        last_sibling = max((index for index, each in indexed if each.path[0] == top), default=None)
        later = self._order[self._order.index(top) + 1 :] if top in self._order else ()
        places = (
            index
            for index, each in indexed
            if each.is_header and (each.path[0] in later if last_sibling is None else index > last_sibling)
        )
        index = next(places, len(indexed))
        # Comments that touch the table above, such as a key that is commented out, stay with it.
        if index < len(indexed):
            following = self._statements[index]
            above = _touching(following.above) if index else ""
            following.above = "\n" + following.above[len(above) :].removeprefix("\n")
        else:
            above, self._tail = self._tail, ""
        parted = above == "\n" or above.endswith("\n\n")
        return index, above + ("\n" if (index or above) and not parted else "")


def _prefixes(path: KeyPath) -> Iterator[KeyPath]:
    return (path[:length] for length in range(1, len(path) + 1))


def _keys(table: KeyPath, parent: KeyPath, values: Mapping[str, str]) -> list[_Statement]:
    """Keys of `parent`, as they are written under the header of `table`."""
    return [
        _Statement(table, (*parent, key), "", "", _spell_path((*parent[len(table) :], key)), " = ", value)
        for key, value in values.items()
    ]


@contextmanager
def _inside(statement: _Statement) -> Iterator[TomlText]:
    """Opens an inline table as a document of its own."""
    parts = ((token[0], depth) for token, depth in tokens(statement.value) if depth)
    inner = TomlText("".join("\n" if part == (",", 1) else part[0] for part in parts), inline=True)
    yield inner
    pairs = ", ".join(f"{each.key}{each.joint}{each.value}" for each in inner._statements)
    statement.value = f"{{ {pairs} }}" if pairs else "{}"


def _split(text: str) -> tuple[list[_Statement], str]:
    statements: list[_Statement] = []
    table: KeyPath = ()
    position = 0
    while start := _START.match(text, position):
        keys = tuple(str(read_value(key)) if key[0] in "\"'" else key for key in _KEY.findall(start["key"]))
        is_header = "[" in start["opening"]
        end = start.end() if is_header else _value_end(text, start.end())
        position = text.index("\n", end) + 1
        under, table = ((), keys) if is_header else (table, table)
        above, opening, key, joint = start.groups()
        value, ending = text[start.end() : end], text[end:position]
        statements.append(_Statement(under, under + keys, above, opening, key, joint, value, ending))
    return statements, text[position:]


def _value_end(text: str, start: int) -> int:
    end = start
    for token, depth in tokens(text, start):
        if depth == 0 and token[0][0] in "#\n":
            break
        if not token[0].isspace():
            end = token.end()
    return end


def _respell(value: Value, old: str) -> str:
    if isinstance(value, list | tuple):
        return spell_list(value, old if old.startswith("[") else "[]")
    return spell(value)


def _spell_path(path: KeyPath) -> str:
    return ".".join(map(spell_key, path))


def _detached(above: str) -> str:
    """The lines that a blank line parts from the statement below."""
    found = _DETACHED.match(above)
    return found[0] if found else ""


def _touching(above: str) -> str:
    """The comments before the first blank line, if there is one."""
    head, blank, _ = f"\n{above}".partition("\n\n")
    return head[1:] + "\n" if blank and head else ""
