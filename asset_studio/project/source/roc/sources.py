"""Finds a game's .roc files."""

import os
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from asset_studio.core.encoding import decode_text
from asset_studio.core.errors import AssetError
from asset_studio.core.files import read_file
from asset_studio.core.text import format_bytes
from asset_studio.project.source.roc.writer import MARK, USUAL_PACKAGES
from asset_studio.targets.bookkeeping import is_tool_folder

MAIN = "main.roc"
MAX_SOURCE_BYTES = 64_000_000
_HEADER = re.compile(r'(?:\s|#[^\n]*+)*+app\s*\[[^\]]*\]\s*\{((?:[^}#"]|#[^\n]*+|"[^"\n]*")*+)\}')
_PACKAGE = re.compile(r'#[^\n]*|([a-z]\w*)\s*:\s*(platform\s*)?"([^"\n]*)"')
_MESH_IMPORT = re.compile(r"\nimport +([a-z]\w*)\.Mesh\b")
_MESH = re.compile(r"(?:^|[/-])mesh[/.-]")


def roc_files(game: Path) -> list[Path]:
    """main.roc first. A folder below it with a main.roc of its own is another program or a package."""
    found: list[Path] = []
    for folder, children, files in os.walk(game):
        if MAIN in files and any(path.name == MAIN and path.parent in Path(folder).parents for path in found):
            children.clear()
            continue
        children[:] = sorted(name for name in children if name != "assets" and not is_tool_folder(name))
        names = [name for name in files if name.endswith(".roc") and name[0] != "."]
        found += [Path(folder, name) for name in sorted(names, key=lambda name: (name != MAIN, name))]
    return found


def read_source(path: Path) -> str:
    data = read_file(path)
    if len(data) > MAX_SOURCE_BYTES:
        cause = f"it is over the limit of {format_bytes(MAX_SOURCE_BYTES)} for a source file"
        raise AssetError("too-large", cause, "Split it into modules.", str(path))
    return decode_text(data)


def engine_packages(game: Path) -> Mapping[str, str]:
    """For each of the engine's modules, the game's short name for its package, if it has that."""
    texts = []
    for path in roc_files(game):
        with suppress(AssetError):
            texts.append(read_source(path))
    own = [text for text in texts if not text.startswith(MARK)]
    header = next(filter(None, map(_HEADER.match, own)), None)
    entries = _PACKAGE.findall(header[1]) if header else []
    platform = next((name for name, is_platform, _ in entries if is_platform), None)
    imported = next((found[1] for text in own if (found := _MESH_IMPORT.search(text))), None)
    named = next(
        (name for name, is_platform, path in entries if not is_platform and _MESH.search(f"{name}/{path}")),
        None,
    )
    mesh = imported or named or (None if platform else USUAL_PACKAGES["Mesh"])
    packages = {module: platform or usual for module, usual in USUAL_PACKAGES.items() if module != "Mesh"}
    return {**packages, "Mesh": mesh} if mesh else packages


def shown_path(path: Path, game: Path) -> str:
    return Path(os.path.relpath(path, game)).as_posix()
