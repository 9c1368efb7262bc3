"""Finds the folder in which a web game keeps its assets, by where its code's paths lead."""

import glob
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from asset_studio.core.sources import FolderSource
from asset_studio.core.text import plural
from asset_studio.formats.table import kind_of
from asset_studio.project.listing import BUILD_FOLDERS, MOST_SEARCHED, Listing, is_built
from asset_studio.project.packs.state import DECODERS, PackSet
from asset_studio.project.source.js.paths import CodePath
from asset_studio.project.source.js.reader import read_web_code
from asset_studio.targets.verdict import Kind

USUAL_ROOTS = ("public", "static", "assets", "src/assets", "app")

_ROOT_NAMES = ("public", "static", "assets")
_KIND_FOLDERS = ("models", "meshes", "gltf", "textures", "images", "img", "audio", "sounds", "sfx", "music")


def web_settings(game: Path) -> tuple[PackSet, str]:
    """The root and the decoders, and the sentences that say why."""
    code = read_web_code(game)
    paths = islice(Listing(skips_code=True).walk(FolderSource(game)), MOST_SEARCHED)
    files = [path for path in paths if kind_of(path) is not Kind.FILE]
    if any((game / each).exists() for each in (*_ROOT_NAMES, "src/assets", "index.html")):
        # Then a build holds only copies, which would hide that a file is missing.
        spelt = {path.spelt.lstrip("./").partition("/")[0] for path in code.paths if path.is_media}
        files = [file for file in files if not is_built(file) or file.partition("/")[0] in spelt]
    if reached := _reached(code.paths, files):
        root = max(sorted(reached, key=_usualness), key=lambda each: _weight(reached[each]))
        why = f"Its assets are in {_shown(root)}, where its code finds {plural(len(reached[root]), 'file')}."
        if outside := {file for each in reached.values() for file in each if not _is_in(root, file)}:
            why += f" Outside it lies {min(outside)}" + (
                f", with {len(outside) - 1:,} more." if len(outside) > 1 else "."
            )
    else:
        root = _likeliest(game, files)
        why = f"No path in its code leads to a file, so its assets are taken to be in {_shown(root)}."
    decoders = tuple(name for name in DECODERS if name in code.decoders)
    if decoders:
        why += f" It registers {'decoders' if decoders[1:] else 'a decoder'} for {', '.join(decoders)}."
    # A build holds a second copy of every asset.
    outputs = tuple(f"/{name}/" for name in BUILD_FOLDERS if root == "." and (game / name).is_dir())
    return PackSet("web", root=root, ignore=outputs, decoders=decoders), why


def _reached(paths: Sequence[CodePath], files: Sequence[str]) -> dict[str, set[str]]:
    """By root, the files that the code finds there. Wrong letter case counts: `check` tells of that."""
    by_name: dict[str, list[str]] = defaultdict(list)
    for file in files:
        by_name[posixpath.basename(file).lower()].append(file)
    reached: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        found = list(_places(path, files, by_name))
        for root, file in [each for each in found if not is_built(each[1])] or found:
            reached[root].add(file)
    # A site that is served whole, with models or sounds beside its assets folder too, needs them all.
    if any(kind_of(file) in (Kind.MESH, Kind.SOUND) for file in reached.get(".", ())):
        reached["."] |= reached.pop("assets", set())
    return reached


def _places(
    path: CodePath, files: Sequence[str], by_name: Mapping[str, list[str]]
) -> Iterator[tuple[str, str]]:
    """Each file that the path could mean, after the root that it would then be in."""
    first, *others = (unquote(piece).lower() for piece in path.pieces)
    if path.from_file:
        first = posixpath.normpath(f"./{posixpath.dirname(path.file.lower())}/{first}_")[:-1]
    elif not first and others:  # what comes first is only where the site lies
        first, *others = others
    while first.startswith(("/", "./", "../")):
        first = first.partition("/")[2]
    if others and "/" not in first:
        return
    pattern = "*".join(map(glob.escape, (first, *others)))
    for file in files if others else by_name.get(posixpath.basename(first), ()):
        at = f"/{file.lower()}".find(f"/{first}")
        if (at == 0 or (at > 0 and not path.from_file)) and fnmatchcase(file.lower()[at:], pattern):
            base = file[:at].rstrip("/")
            yield (
                _root_of(file, path.from_file or bool(base)) if base in ("", "src") else _root_above(base),
                file,
            )


def _root_above(base: str) -> str:
    """A path that starts in public/models has had "models/" put before it out of sight."""
    pieces = base.split("/")
    kinds = [at for at, piece in enumerate(pieces) if piece.lower() in _KIND_FOLDERS]
    return _named_root(pieces) or "/".join(pieces[: min(kinds, default=None)]) or "."


def _root_of(file: str, is_bundled: bool) -> str:
    """For a path that starts in the game's folder, or among its source files."""
    folders = file.split("/")[:-1]
    return _named_root(folders) or (_root_above("".join(folders[:1])) if is_bundled else ".")


def _named_root(folders: Sequence[str]) -> str:
    return "/".join(
        folders[: max((at for at, name in enumerate(folders, 1) if name in _ROOT_NAMES), default=0)]
    )


def _likeliest(game: Path, files: Sequence[str]) -> str:
    files = [file for file in files if not is_built(file)]
    held = {root: {file for file in files if file.startswith(f"{root}/")} for root in USUAL_ROOTS}
    root = max(USUAL_ROOTS, key=lambda each: (*_weight(held[each]), each != "app" and (game / each).is_dir()))
    if not held[root] and _weight(set(files))[0]:
        return "."
    return root if (game / root).is_dir() or any(game.glob("vite.config.*")) else "assets"


def _weight(files: set[str]) -> tuple[int, int]:
    """Models count first, since a page's icons and screenshots lie anywhere."""
    return sum(kind_of(file) is Kind.MESH for file in files), len(files)


def _usualness(root: str) -> tuple[int, int, str]:
    return USUAL_ROOTS.index(root) if root in USUAL_ROOTS else len(USUAL_ROOTS), len(root), root


def _is_in(root: str, file: str) -> bool:
    return root == "." or file.startswith(f"{root}/")


def _shown(root: str) -> str:
    return "the game's own folder" if root == "." else f"{root}/"
