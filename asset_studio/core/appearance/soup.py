"""A model with no clip playing, as one list of triangles in the world."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats, Ints
from asset_studio.core.caching import cached_property
from asset_studio.core.gltf.material import AlphaMode, Material, Picture
from asset_studio.core.gltf.model import GpuInstances, Model, Node, Primitive
from asset_studio.core.gltf.pose import Pose
from asset_studio.core.images import Image

MOST_TRIANGLES = 2_000_000
"""Past this, only some of the copies of each repeated mesh are drawn."""
_FARTHEST = 1e18  # its square still fits a float32


class Soup:
    """Every triangle that a model draws, wound so that its front is anticlockwise.

    Arrays have their components first, since numpy is slow along a short last axis.
    """

    def __init__(self, model: Model, twins: Mapping[Picture, Picture] | None = None) -> None:
        """`twins` gives pictures to decode in the place of the model's own."""
        self._twins = twins or {}
        pose = Pose(model)
        self.parts = list(_thinned(model))
        self.materials = list(dict.fromkeys(part.material for _, part in self.parts))
        points = [pose.positions(*each) for each in self.parts]
        starts = np.cumsum([0, *map(len, points)])
        corners = [_corners(pose, *each) + start for each, start in zip(self.parts, starts, strict=False)]
        self.points: Floats = np.ascontiguousarray(np.concatenate([np.empty((0, 3)), *points]).T)
        """(3, vertices)."""
        self.corners: Ints = np.ascontiguousarray(np.concatenate([np.empty((0, 3), np.intp), *corners]).T)
        """(3, triangles). A triangle with a corner at no finite place has shrunk to a point."""
        self.part_of: Ints = np.repeat(np.arange(len(corners)), [len(each) for each in corners])
        numbers = {material: at for at, material in enumerate(self.materials)}
        self.material_of: Ints = np.array([numbers[each.material] for _, each in self.parts], np.intp)[
            self.part_of
        ]
        self._uvs: dict[int, Floats] = {}
        lost: AnyArray = ~(np.abs(self.points).max(axis=0) < _FARTHEST)
        if lost.any():
            self.points[:, lost] = 0
            self.corners[:, lost[self.corners].any(axis=0)] = 0

    @cached_property
    def areas(self) -> Floats:
        first, second, third = (self.points.take(each, axis=1) for each in self.corners)
        areas: Floats = np.sqrt((cross(second - first, third - first) ** 2).sum(axis=0)) / 2
        return areas

    @cached_property
    def double_sided(self) -> AnyArray:
        """By triangle."""
        return np.array([each.double_sided for each in self.materials], bool)[self.material_of]

    @cached_property
    def may_show_through(self) -> AnyArray:
        """By triangle."""
        return np.array([may_show_through(each) for each in self.materials], bool)[self.material_of]

    @cached_property
    def tints(self) -> Floats | None:
        """(4, vertices): the colours of the vertices times those of their instances, if any has one."""
        if all(
            part.colors is None and (node.instances is None or node.instances.colors is None)
            for node, part in self.parts
        ):
            return None
        return _joined([_tints(*each) for each in self.parts])

    def image(self, picture: Picture) -> Image | None:
        return self._twins.get(picture, picture).image

    def uvs(self, number: int) -> Floats:
        """(2, vertices) of one UV set, with 0 for the parts that lack it."""
        if number not in self._uvs:
            self._uvs[number] = _joined(
                [
                    np.tile(part.uvs[number], (node.copies, 1))
                    if 0 <= number < len(part.uvs)
                    else np.zeros((len(part.positions) * node.copies, 2), np.float32)
                    for node, part in self.parts
                ]
            )
        return self._uvs[number]


def may_show_through(material: Material) -> bool:
    return material.alpha_mode is not AlphaMode.OPAQUE or material.layers.transmission > 0


def cross(one: Floats, other: Floats) -> Floats:
    """Of (3, n) vectors."""
    (a, b, c), (x, y, z) = one, other
    return np.array([b * z - c * y, c * x - a * z, a * y - b * x])


def _thinned(model: Model) -> Iterator[tuple[Node, Primitive]]:
    step = max(math.ceil(model.triangles / MOST_TRIANGLES), 1)
    met: Counter[Primitive] = Counter()
    for node, part in model.parts:
        if not part.triangles:
            continue
        if step > 1 and (copies := node.instances):
            colors = None if copies.colors is None else copies.colors[::step]
            yield replace(node, instances=GpuInstances(copies.matrices[::step], colors)), part
        elif not met[part] % step:
            yield node, part
        met[part] += 1


def _corners(pose: Pose, node: Node, part: Primitive) -> Ints:
    """(triangles, 3), for each instance in turn."""
    as_stored = node.skin and pose.model.stored_bind_pose
    bases = np.eye(3)[None] if as_stored else pose.world[node.index, None, :3, :3]
    with np.errstate(all="ignore"):
        mirrored = np.linalg.det(bases @ node.instances.matrices[:, :3, :3] if node.instances else bases) < 0
    triangles = part.indices[: part.triangles * 3].reshape(-1, 3).astype(np.intp)
    corners = triangles + (np.arange(node.copies) * len(part.positions))[:, None, None]
    corners[mirrored] = corners[mirrored][..., [0, 2, 1]]
    return corners.reshape(-1, 3)


def _tints(node: Node, part: Primitive) -> Floats:
    tints = np.ones((node.copies, len(part.positions), 4), np.float32)
    if part.colors is not None:
        tints[:] = part.colors
    if node.instances and node.instances.colors is not None:
        tints[..., :3] *= node.instances.colors[:, None]
    return tints.reshape(-1, 4)


def _joined(rows: list[Floats]) -> Floats:
    joined = np.array(np.concatenate(rows).T, np.float32, order="C")
    return np.nan_to_num(joined, copy=False, posinf=0, neginf=0)
