"""Edits TOML in place: whatever is not changed stays as it was typed.

A comment belongs to the statement below it. Style-keeping TOML libraries give it to the table above, so that
removing one pack would take the next pack's comment with it.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from asset_studio.project.documents.toml_syntax import (
    BARE_KEY,
    ONE_LINE_STRING,
    Value,
    read_value,
    spell,
    spell_key,
    spell_list,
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

    def within(self, prefix: KeyPath) -> bool:
        return self.path[: len(prefix)] == prefix

    def holds_inline(self, path: KeyPath) -> bool:
        return self.value.startswith("{") and path[: len(self.path)] == self.path

    def __str__(self) -> str:
        return f"{self.above}{self.opening}{self.key}{self.joint}{self.value}{self.ending}"


class TomlText:
    """`text` must be valid TOML, its lines ended by newlines. New tables are placed by `order`."""

    def __init__(self, text: str, order: Sequence[str] = (), inline: bool = False) -> None:
        self._statements, self._tail = _split(text if text.endswith("\n") or not text else text + "\n")
        self._order = order
        self._inline = inline

    def __str__(self) -> str:
        return "".join(map(str, self._statements)) + self._tail

    def set(self, path: KeyPath, value: Value) -> None:
        for statement in self._statements:
            if statement.path == path:
                statement.value = _respell(value, statement.value)
                return
            if statement.holds_inline(path):
                with _inside(statement) as inner:
                    inner.set(path[len(statement.path) :], value)
                return
        self._add(path, _respell(value, "[]"))

    def remove(self, path: KeyPath) -> None:
        """A key, or a table with all that is under it, and the comments that touch them from above."""
        kept, loose = [], ""
        for index, statement in enumerate(self._statements):
            if statement.within(path):
                comments = _detached(statement.above) if index else statement.above
                loose += comments.rstrip() + "\n" if comments.strip() else ""
                continue
            if statement.holds_inline(path):
                with _inside(statement) as inner:
                    inner.remove(path[len(statement.path) :])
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

    def _add(self, path: KeyPath, value: str) -> None:
        parent = path[:-1]
        index, table, above = len(self._statements), tuple[str, ...](), ""
        if (neighbour := self._last_key_of(parent)) is not None:
            last = self._statements[neighbour]
            index, table = neighbour + 1, last.path if last.is_header else last.table
        elif parent and not self._inline:
            index, table = self._add_header(parent) + 1, parent
        elif not self._inline:
            index, above = 0, self._take_opening_comments()
        self._statements.insert(
            index, _Statement(table, path, above, "", _spell_path(path[len(table) :]), " = ", value)
        )

    def _last_key_of(self, table: KeyPath) -> int | None:
        """The last statement after which a key of `table` can be written: its header or one of its keys."""
        for index, each in reversed(list(enumerate(self._statements))):
            if each.path == table if each.is_header else each.within(table) and len(each.table) <= len(table):
                return index
        return None

    def _take_opening_comments(self) -> str:
        if not self._statements:
            comments, self._tail = self._tail, ""
            return comments
        first = self._statements[0]
        comments = _detached(first.above)
        first.above = "\n" + first.above[len(comments) :]
        return comments

    def _add_header(self, path: KeyPath) -> int:
        indexed = list(enumerate(self._statements))
        last_sibling = max((index for index, each in indexed if each.within(path[:1])), default=None)
        later = self._order[self._order.index(path[0]) + 1 :] if path[0] in self._order else ()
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
            above, self._tail = self._tail.rstrip() + "\n" if self._tail.strip() else "", ""
        above += "\n" if index or above else ""
        self._statements.insert(index, _Statement((), path, above, "[", _spell_path(path), "]"))
        return index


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
    return spell(value) if isinstance(value, str | int) else spell_list(value, old)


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
