"""The models of a download: one for each set of copies, and the files that they use."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.material import Slot
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.sources import Source
from asset_studio.formats.kind import Kind
from asset_studio.formats.load import read_for_games
from asset_studio.formats.reading import InputFile
from asset_studio.formats.table import BY_SUFFIX, format_of, readable_kind, suffix_of
from asset_studio.jobs.workers.running import Runner

# What kits call the folders that hold one format each: "FBX format", "fbx(unity)", "glTF-Binary".
_FORMAT_NAMES = {
    *(suffix[1:] for suffix, each in BY_SUFFIX.items() if not each.is_text),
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


def copy_group(path: str) -> tuple[str, ...]:
    """Equal for the files that may be copies of one model."""
    return model_stem(path), *(word for folder in path.split("/")[:-1] for word in folder_words(folder))


def fold_copies(source: Source, paths: Iterable[str], run: Runner) -> list[list[str]]:
    """The files of each model, the best format first."""
    groups: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for path in paths:
        groups[copy_group(path)].append(path)
    suffixes = list(BY_SUFFIX)
    ranked = (sorted(group, key=lambda path: suffixes.index(suffix_of(path))) for group in groups.values())
    return [model for group in ranked for model in _split_unlike(source, group, run)]


def _split_unlike(source: Source, group: list[str], run: Runner) -> list[list[str]]:
    """Only a folder for each format explains files as exports of one model. Any others must look alike."""

    @cache
    def shape(path: str) -> _Shape | None:
        try:
            return run(partial(_shape, source, path), path)
        except AssetError:
            return None

    def is_copy(path: str, best: str) -> bool:
        if not format_of(path).read:
            return True
        is_rival = format_of(path) is format_of(best)
        if not is_rival and posixpath.dirname(path) != posixpath.dirname(best):
            return True
        first, second = shape(best), shape(path)
        if first is None or second is None:
            return not is_rival
        return first.is_same(second) if is_rival else first.may_be_export_of(second)

    models: list[list[str]] = []
    for path in group:
        if same := next((files for files in models if is_copy(path, files[0])), None):
            same.append(path)
        else:
            models.append([path])
    return models


class _Shape(NamedTuple):
    """Figures that compression and the choice of container leave as they are."""

    triangles: int
    clips: int
    is_skinned: bool
    box: Floats
    color: Floats
    """The sum of its materials' colours."""
    paint: Floats
    """The mean of their colour maps, or NaN if it has none that can be read."""

    def is_same(self, other: "_Shape") -> bool:
        return bool(
            abs(self.triangles - other.triangles) <= 0.01 * self.triangles
            and self.clips == other.clips
            and np.abs(self.box - other.box).max() <= 0.01 * np.ptp(self.box, axis=0).max()
            and np.abs(self.color - other.color).max() <= 0.01
            and not np.abs(self.paint - other.paint).max() > 0.03
        )

    def may_be_export_of(self, other: "_Shape") -> bool:
        """Another format may have other units, axes and materials, and hold a moving model in any pose."""
        if abs(self.triangles - other.triangles) > 0.1 * self.triangles:
            return False
        if self.clips or other.clips or self.is_skinned or other.is_skinned:
            return True
        first, second = (np.sort(np.ptp(each.box, axis=0)) for each in (self, other))
        return bool(np.abs(first * second[2] - second * first[2]).max() <= 0.1 * first[2] * second[2])


def _shape(source: Source, path: str) -> _Shape:
    model = decode_model(read_for_games(source, path)[0], path, source)
    box = np.array(pose_at(model).bounds() or np.zeros((2, 3)))
    color = np.reshape([each.base_color for each in model.materials], (-1, 4)).sum(axis=0)
    maps = (each.declared_maps.get(Slot.BASE_COLOR) for each in model.materials)
    images = (picture.draft(64) for picture in dict.fromkeys(each.picture for each in maps if each))
    means = [image.pixels[..., :3].mean(axis=(0, 1)) / 255 for image in images if image]
    paint = np.mean(means, axis=0) if means else np.full(3, np.nan)
    return _Shape(model.triangles, len(model.animations), bool(model.joints), box, color, paint)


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
