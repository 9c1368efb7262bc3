"""Finds a game's .roc files."""

import os
from pathlib import Path

from asset_studio.core.encoding import decode_text
from asset_studio.core.errors import AssetError
from asset_studio.core.files import read_file
from asset_studio.core.text import format_bytes

MAIN = "main.roc"
MAX_SOURCE_BYTES = 4_000_000
_NOT_SOURCE = ("assets", "node_modules")


def roc_files(game: Path) -> list[Path]:
    """main.roc first. A folder below it with a main.roc of its own is another program or a package."""
    found: list[Path] = []
    for folder, children, files in os.walk(game):
        if MAIN in files and any(path.name == MAIN and path.parent in Path(folder).parents for path in found):
            children.clear()
            continue
        children[:] = sorted(name for name in children if name[0] != "." and name not in _NOT_SOURCE)
        names = [name for name in files if name.endswith(".roc") and name[0] != "."]
        found += [Path(folder, name) for name in sorted(names, key=lambda name: (name != MAIN, name))]
    return found


def read_source(path: Path) -> str:
    data = read_file(path)
    if len(data) > MAX_SOURCE_BYTES:
        cause = f"it is over the limit of {format_bytes(MAX_SOURCE_BYTES)} for a source file"
        raise AssetError("too-large", cause, "Split it into modules.", str(path))
    return decode_text(data)


def shown_path(path: Path, game: Path) -> str:
    return Path(os.path.relpath(path, game)).as_posix()
