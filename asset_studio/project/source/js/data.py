"""Finds the paths in the data files that a web game loads, such as a list of levels or a material library."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import Stamp, file_stamp
from asset_studio.formats.table import suffix_of
from asset_studio.project.source.js.paths import Base, Certainty, CodePath, local_path
from asset_studio.project.source.js.reader import source_text

_SUFFIXES = (
    *(".json", ".jsonc", ".json5", ".webmanifest", ".yaml", ".yml", ".toml", ".csv", ".tsv", ".xml"),
    *(".mtl", ".fnt", ".atlas", ".tmx", ".tsj", ".tmj", ".ldtk", ".dae"),
)
_ENDING = re.compile(r"\.[A-Za-z]\w{1,9}(?![\w/])")
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"(\s*:)?')
_BARE = re.compile(r"""[^\s"'<>=,;|()\[\]]+""")


def holds_paths(file: str) -> bool:
    return suffix_of(file) in _SUFFIXES


def paths_in_data(game: Path, file: str) -> dict[CodePath, str]:
    """Each with the text around it."""
    with suppress(AssetError):
        if stamp := file_stamp(game / file):
            return _read(game / file, file, stamp)
    return {}


@lru_cache(maxsize=512)
def _read(path: Path, file: str, stamp: Stamp) -> dict[CodePath, str]:
    text, found = source_text(path, stamp[1]), {}
    is_json = suffix_of(file).startswith(".json")
    is_checked = is_json and '"frames"' not in text  # an atlas names its frames as their files were named
    keys, key = Counter(each[1] for each in _QUOTED.finditer(text if is_checked else "") if each[2]), ""
    for number, line in enumerate(text.split("\n"), 1):
        for spelt, is_value in _texts(line, is_json) if is_checked or _ENDING.search(line) else ():
            if not is_value:
                key = spelt if keys[spelt] > 1 else ""  # a field that recurs may hold something of its own
            if _ENDING.search(spelt) and (local := local_path(spelt.replace("\\/", "/").replace("\0", "\n"))):
                certainty = Certainty.LISTED if is_checked and is_value else Certainty.MAYBE
                shown = line.strip() if len(line) <= 200 else spelt
                group = f"{key} {suffix_of(local)}"
                found[CodePath(file, number, local, Base.ANY, certainty, file, group)] = shown
    return found


def _texts(line: str, is_json: bool) -> Iterator[tuple[str, bool]]:
    yield from ((each[1], not each[2]) for each in _QUOTED.finditer(line))
    if not is_json:
        rest = line.strip().partition(" ")[2]  # a material's picture may have spaces in its name
        yield from ((each, False) for each in (rest, *_BARE.findall(line)))
