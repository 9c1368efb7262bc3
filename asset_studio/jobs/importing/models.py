"""The models of a download: one for each set of copies, and the files that they use."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Iterable
from contextlib import suppress

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import Source
from asset_studio.formats.kind import Kind
from asset_studio.formats.reading import InputFile
from asset_studio.formats.table import BY_SUFFIX, format_of, readable_kind, suffix_of

# What kits call the folders that hold one format each: "FBX format", "fbx(unity)", "glTF-Binary".
_FORMAT_WORDS = {
    *(suffix[1:] for suffix, each in BY_SUFFIX.items() if each.kind is Kind.MESH),
    *("blends", "blender", "collada", "wavefront", "unity", "unreal", "engine", "godot"),
    *("format", "formats", "files", "binary", "embedded", "draco", "export", "exports"),
}
_SHOWCASE = re.compile(r"(preview|sample|contents|overview|thumbnail|screenshot)s?(?![a-z])", re.IGNORECASE)
_RENDER_FOLDER = re.compile(r"preview|(^|/)(isometric|side)$", re.IGNORECASE)


def model_stem(path: str) -> str:
    """KayKit names its files `barrel.gltf.glb`."""
    stem = posixpath.splitext(posixpath.basename(path))[0]
    return posixpath.splitext(stem)[0] if readable_kind(stem) is Kind.MESH else stem


def is_showcase(picture: str, stems: Container[str]) -> bool:
    """Whether it only shows a kit off: `Preview.png`, `Samples/a.png`, or `Isometric/barrel_NE.png`."""
    folder, name = posixpath.split(picture)
    if _SHOWCASE.match(name) or _SHOWCASE.fullmatch(posixpath.basename(folder)):
        return True
    stem = model_stem(name)
    return bool(_RENDER_FOLDER.search(folder)) and (stem in stems or stem.rpartition("_")[0] in stems)


def is_spare_map(path: str) -> bool:
    """An EXR among a model's textures is no sky: it belongs to the .blend or FBX copy."""
    return suffix_of(path) == ".exr" and posixpath.basename(posixpath.dirname(path)).lower() == "textures"


def fold_copies(paths: Iterable[str]) -> list[list[str]]:
    """The files of each model, the best format first."""
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for path in paths:
        words = re.findall(r"[^\W_]+", posixpath.dirname(path).casefold())
        groups[model_stem(path), *(word for word in words if word not in _FORMAT_WORDS)].append(path)
    suffixes = list(BY_SUFFIX)
    return [sorted(group, key=lambda path: suffixes.index(suffix_of(path))) for group in groups.values()]


def side_files(source: Source, path: str, pictures: Iterable[str]) -> set[str]:
    """The files that a model names. A format that is not parsed is searched for the names of `pictures`."""
    with suppress(AssetError):  # a broken model is reported when it is converted
        data, found = source.read(path), format_of(path)
        if found.read:
            return set(found.side_files(InputFile(data, path, source)))
        return {each for each in pictures if posixpath.basename(each).encode(errors="replace") in data}
    return set()
