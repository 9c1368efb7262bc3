"""Finds an OBJ file's .mtl libraries, and parses their statements."""

import posixpath
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.formats.mesh.text import model_text, parse_numbers, respelt

Finder = Callable[[str, str], str | None]

_LIBRARY = re.compile(rb"\nmtllib ++([^\n]+)")
_OTHER_MAPS = ("bump", "norm", "disp", "decal", "refl")
_NUMBER = r"[-+]?(?:\d++[.,]?\d*+|[.,]\d++)(?:[eE][-+]?\d+)?"
_OPTION = re.compile(
    rf"(?<!\S)-(?:(o|s|t|mm|bm|boost|texres)((?: +{_NUMBER}(?!\S)){{1,3}})"
    r"|(blendu|blendv|cc|clamp|imfchan|type|colorspace) +(\S+))",
    re.IGNORECASE,
)


class MapStatement(NamedTuple):
    """A line that names a picture."""

    name: str
    options: dict[str, str]
    """By the option's name, in lower case and without its dash."""


@dataclass(slots=True, eq=False)
class MtlEntry:
    """The statements of one material, by keyword in lower case."""

    name: str
    library: str
    is_from_blender: bool
    values: dict[str, str] = field(default_factory=dict)
    maps: dict[str, MapStatement] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)


def find_libraries(text: bytes, path: str, find: Finder) -> tuple[list[str], list[str]]:
    """The paths of the libraries, and the names of those that are missing."""
    paths, missing = [], []
    for line in dict.fromkeys(each.decode() for each in _LIBRARY.findall(b"\n" + text)):
        # The format allows several names on a line, and exporters write one name with spaces.
        whole = line.partition(" #")[0].strip().strip('"')
        several = re.split(r'(?<=\.mtl)"? +"?', whole, flags=re.IGNORECASE)
        for name in [whole] if find(whole, path) else several:
            if found := find(name, path):
                paths.append(found)
            else:
                missing.append(name)
    return list(dict.fromkeys(paths)), missing


def namesake_library(path: str, find: Finder) -> str | None:
    """A model and its library are often renamed together, and the line that names it is left behind."""
    found = find(f"{posixpath.splitext(posixpath.basename(path))[0]}.mtl", path)
    return found if found and posixpath.dirname(found) == posixpath.dirname(path) else None


def parse_library(data: bytes, path: str) -> Iterator[MtlEntry]:
    if data:
        refuse_by_signature(data)
    text = model_text(data).decode().replace("\t", " ")
    entry = None
    for line in text.split("\n"):
        spelling, _, rest = line.strip().partition(" ")
        keyword, rest = spelling.lower(), rest.partition(" #")[0].strip()
        if keyword == "newmtl":
            if entry:
                yield entry
            entry = MtlEntry(rest, path, text.startswith("# Blender"))
        elif entry and rest and not keyword.startswith("#"):
            entry.spellings[keyword] = spelling
            if not keyword.startswith("map_") and keyword not in _OTHER_MAPS:
                entry.values[keyword] = rest
            elif (statement := _map_statement(rest)).name:
                entry.maps[keyword] = statement
    if entry:
        yield entry


def mtl_numbers(text: str) -> list[float]:
    """Empty if any word is no number."""
    try:
        values = parse_numbers(respelt(text.encode()))
    except ValueError:
        return []
    return list(values.tolist()) if (np.abs(values) < 1e9).all() else []


def _map_statement(rest: str) -> MapStatement:
    """Options may come before the name or, as Maya writes them, after it."""
    options = {(each[1] or each[3]).lower(): (each[2] or each[4]).lower() for each in _OPTION.finditer(rest)}
    return MapStatement(_OPTION.sub("", rest).strip().strip('"'), options)
