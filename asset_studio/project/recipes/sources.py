"""Where a source is kept: in the game folder, where it is followed, or by its hash in the store."""

import hashlib
import os
import posixpath
from collections.abc import Iterable, Mapping
from pathlib import Path

from asset_studio.project.documents.lock import STORE_NAME
from asset_studio.project.recipes.recipe import SOURCES, hash_of


def stored_copy(files: Mapping[str, bytes]) -> tuple[str, dict[str, bytes]]:
    """The folder in the store for a source with its side files, and each by its path under the game."""
    hashes = {path: hashlib.sha256(data).hexdigest() for path, data in files.items()}
    folder = f"{SOURCES}/{hash_of(hashes)}"
    return folder, {f"{folder}/{path}": data for path, data in files.items()}


def stored_below(files: Mapping[str, bytes]) -> tuple[dict[str, str], dict[str, bytes]]:
    """Each file's path in the store, and the copies by those. The machine's folders are left out."""
    above = posixpath.commonpath([posixpath.dirname(path) for path in files]) or "."
    inside = {path: posixpath.relpath(path, above) for path in files}
    folder, kept = stored_copy({inside[path]: data for path, data in files.items()})
    return {path: f"{folder}/{each}" for path, each in inside.items()}, kept


def paths_in_game(game: Path, root: str, paths: Iterable[str]) -> dict[str, str] | None:
    """Where the files under `root` lie in the game folder. None unless all do, and none is in a zip."""
    home, found = game.resolve(), {}
    for path in paths:
        file = Path(os.path.realpath(Path(root, path)))
        if not file.is_relative_to(home) or file.is_relative_to(home / STORE_NAME) or not file.is_file():
            return None
        found[path] = file.relative_to(home).as_posix()
    return found
