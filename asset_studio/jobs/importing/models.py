"""The models of a download: one for each set of copies, and the files that they use."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Iterable
from contextlib import suppress

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.document import Document
from asset_studio.core.sources import Source
from asset_studio.formats.obj.materials import obj_text, read_materials

READABLE = (".glb", ".gltf", ".obj")
"""The best first."""
FOREIGN = (".fbx", ".blend", ".dae", ".stl", ".ply", ".3ds", ".max", ".usd", ".usdc", ".usdz", ".vox")

# What kits call the folders that hold one format each: "FBX format", "fbx(unity)", "glTF-Binary".
_FORMAT_WORDS = {
    *(suffix[1:] for suffix in READABLE + FOREIGN),
    *("blends", "blender", "collada", "wavefront", "unity", "unreal", "engine", "godot"),
    *("format", "formats", "files", "binary", "embedded", "draco", "export", "exports"),
}
_SHOWCASE = re.compile(r"(preview|sample|contents|overview|thumbnail|screenshot)s?(?![a-z])", re.IGNORECASE)
_RENDER_FOLDER = re.compile(r"preview|(^|/)(isometric|side)$", re.IGNORECASE)


def suffix_of(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def model_stem(path: str) -> str:
    """KayKit names its files `barrel.gltf.glb`."""
    stem = posixpath.splitext(posixpath.basename(path))[0]
    return posixpath.splitext(stem)[0] if suffix_of(stem) in READABLE else stem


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
    formats = READABLE + FOREIGN
    return [sorted(group, key=lambda path: formats.index(suffix_of(path))) for group in groups.values()]


def side_files(source: Source, path: str, pictures: Iterable[str]) -> set[str]:
    """The files that a model names. A format that is not parsed is searched for the names of `pictures`."""
    with suppress(AssetError):  # a broken model is reported when it is converted
        data = source.read(path)
        if suffix_of(path) == ".obj":
            materials, _ = read_materials(obj_text(data), path, source)
            return {each for material in materials.values() for each in material.maps.values()}
        if suffix_of(path) in FOREIGN:
            return {each for each in pictures if posixpath.basename(each).encode(errors="replace") in data}
        if b'"uri"' in data:
            return set(Document.parse(data, path, source).side_files)
    return set()
