"""The models of a download: one for each set of copies, and the files that they use."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from functools import partial

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.sources import Source
from asset_studio.formats.kind import Kind
from asset_studio.formats.load import read_for_games
from asset_studio.formats.reading import InputFile
from asset_studio.formats.table import BY_SUFFIX, format_of, readable_kind, suffix_of
from asset_studio.jobs.workers.running import Runner

# What kits call the folders that hold one format each: "FBX format", "fbx(unity)", "glTF-Binary".
_FORMAT_NAMES = {
    *(suffix[1:] for suffix in BY_SUFFIX),
    *("blends", "blender", "collada", "wavefront", "unity", "unreal", "godot"),
}
_FORMAT_QUALIFIERS = {
    "engine",
    "format",
    "formats",
    "files",
    "binary",
    "embedded",
    "draco",
    "export",
    "exports",
}
_ALONE = {"formats", "export", "exports"}
"""Those of the qualifiers that say nothing of the contents even with no format beside them."""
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


def folder_words(folder: str) -> list[str]:
    """The words of one folder's name that tell what it holds, rather than in which format."""
    words = re.findall(r"[^\W_]+", folder.casefold())
    idle = _ALONE if _FORMAT_NAMES.isdisjoint(words) else _FORMAT_NAMES | _FORMAT_QUALIFIERS
    return [word for word in words if word not in idle]


def fold_copies(source: Source, paths: Iterable[str], run: Runner) -> list[list[str]]:
    """The files of each model, the best format first."""
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for path in paths:
        words = (word for folder in path.split("/")[:-1] for word in folder_words(folder))
        groups[model_stem(path), *words].append(path)
    suffixes = list(BY_SUFFIX)
    ranked = (sorted(group, key=lambda path: suffixes.index(suffix_of(path))) for group in groups.values())
    return [model for group in ranked for model in _split_unlike(source, group, run)]


def _split_unlike(source: Source, group: list[str], run: Runner) -> list[list[str]]:
    """Two files of one format are not explained as exports of one model, so their shapes must agree."""
    rivals = [path for path in group if format_of(path) is format_of(group[0])]
    if len(rivals) == 1 or not format_of(group[0]).read:
        return [group]
    models: list[tuple[Floats | None, list[str]]] = []
    for path in rivals:
        try:
            shape = run(partial(_shape, source, path), path)
        except AssetError:
            shape = None
        same = next((files for other, files in models if _is_alike(shape, other)), None)
        if same is None:
            models.append((shape, [path]))
        else:
            same.append(path)
    models[0][1].extend(group[len(rivals) :])
    return [files for _, files in models]


def _shape(source: Source, path: str) -> Floats:
    """Figures that compression and the choice of container leave as they are."""
    model = decode_model(read_for_games(source, path)[0], path, source)
    least, most = pose_at(model).bounds() or (np.zeros(3), np.zeros(3))
    colors = np.reshape([each.base_color for each in model.materials], (-1, 4)).sum(axis=0)
    return np.concatenate([(model.triangles, len(model.animations)), least, most, colors])


def _is_alike(first: Floats | None, second: Floats | None) -> bool:
    if first is None or second is None:
        return False
    size = np.ptp(first[2:8].reshape(2, 3), axis=0).max()
    return bool((np.abs(first - second) <= np.r_[0.01 * first[0], 0, [0.01 * size] * 6, [0.01] * 4]).all())


def side_files(source: Source, path: str, pictures: Sequence[str], run: Runner) -> set[str]:
    """The files that a model names. A format that is not parsed is searched for the names of `pictures`."""
    with suppress(AssetError):  # a broken model is reported when it is converted
        return run(partial(_side_files, source, path, pictures), path)
    return set()


def _side_files(source: Source, path: str, pictures: Sequence[str]) -> set[str]:
    data, found = source.read(path), format_of(path)
    if found.read:
        return set(found.side_files(InputFile(data, path, source)))
    return {each for each in pictures if posixpath.basename(each).encode(errors="replace") in data}
