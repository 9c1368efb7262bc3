"""Finds the lists of plain data in a large module, so that they need not be read word by word."""

import re
from collections.abc import Mapping

LARGE_MODULE, _SHORTEST_TABLE = 100_000, 200
"""In characters."""
QUICK_CODE, MOST_CODE = 500_000, 4_000_000
"""Characters outside the tables: as many as are read in about a second, and as are read at all."""

_LANDMARK = re.compile(
    r"""\#[^\n]* | \"{3}.*?\"{3} | \\\\[^\n]* | '(?:\\[^\n][^'\n]{0,10}|[^'\n])'
    | "(?:[^"\\\n]++|\\[^\n])*+" | \[ | \]""",
    re.VERBOSE | re.DOTALL,
)
_TELLING = ("Load(", "Attach(", ".resolve(", ".clip(", "feet")


def may_name_assets(source: str, start: int = 0, end: int | None = None) -> bool:
    """Whether this much of the source can hold a Load, or a name that the engine looks up."""
    return any(source.find(word, start, end) >= 0 for word in _TELLING)


def table_ends(source: str) -> dict[int, int]:
    """Where each table ends, by the offset of its opening bracket. A small module has none."""
    if len(source) < LARGE_MODULE:
        return {}
    opened, lists = [], []
    for found in _LANDMARK.finditer(source):
        if found[0] == "[":
            opened.append(found.start())
        elif found[0] == "]" and opened:
            start = opened.pop()
            if found.end() - start >= _SHORTEST_TABLE and len(opened) < 4:
                lists.append((start, found.end()))
    return {
        start: end
        for start, end in lists
        if not may_name_assets(source, start, end)
        and source.find("|", start, end) == source.find("${", start, end) == -1
    }


def code_length(source: str, tables: Mapping[int, int]) -> int:
    """The characters outside the tables."""
    length, reached = len(source), 0
    for start, end in sorted(tables.items()):
        if start >= reached:
            length, reached = length - (end - start), end
    return length
