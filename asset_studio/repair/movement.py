"""Measures how far a repair moves any vertex, at rest and in every clip."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.core.gltf.model import Model, Node, Primitive
from asset_studio.core.gltf.pose import Pose, pose_at
from asset_studio.repair.gltf.part import decoded_triangles
from asset_studio.repair.motion import Frames, Motion
from asset_studio.repair.outcome import Movement
from asset_studio.repair.work import Done, VertexMap

_NUMBERS_AT_ONCE = 2**22
_Drawn = tuple[Node, Primitive]


@dataclass(frozen=True, slots=True)
class MeshChange:
    """One repair of a mesh, with the ways to decode the file on each side of it."""

    before: Callable[[], Model]
    after: Callable[[], Model]
    done: Done


def measure_changes(changes: Sequence[MeshChange]) -> Movement:
    """A run of repairs that keep the triangles is measured end to end. The runs' distances add up."""
    found: list[Movement] = []
    for reorders, group in groupby(changes, lambda each: bool(each.done.deliberate or each.done.vertex_map)):
        run = list(group)
        if reorders:
            mapped = (each for each in run if each.done.vertex_map)
            found += (measure(each.before(), each.after(), each.done.vertex_map) for each in mapped)
        else:
            found.append(measure(run[0].before(), run[-1].after()))
    worst = max(found, key=lambda each: each.share, default=Movement())
    return replace(worst, distance=worst.size * sum(each.share for each in found))


def measure(before: Model, after: Model, vertex_map: VertexMap | None = None) -> Movement:
    """Without a map, a vertex is known by the triangle corners that it makes."""
    frames = Frames.covering(before, after)
    motions = Motion(before, frames), Motion(after, frames)
    at_rest = pose_at(before), pose_at(after)
    new_parts = dict(_triangle_parts(after))
    farthest = np.zeros(frames.count)
    with np.errstate(all="ignore"):
        for key, old in _triangle_parts(before):
            new = new_parts[key]
            instances = _telling_instances(old[0], new[0])
            if vertex_map is None:
                pairings = [_pairs_by_corner(at_rest, old, new)] * len(instances)
            else:
                pairings = [_pairs_by_map(vertex_map[key], old[1], each) for each in instances]
            for instance, pairs in zip(instances, pairings, strict=True):
                farthest = np.fmax(farthest, _farthest(motions, (old, new), instance, pairs, frames.count))
    clip = frames.clip_at(0 if farthest[0] >= 0.999 * farthest.max() else int(farthest.argmax()))
    return Movement(
        float(farthest.max()), size_of(before), None if clip is None else after.animations[clip].name
    )


def size_of(model: Model) -> float:
    bounds = pose_at(model).bounds()
    return 0.0 if bounds is None else float(np.linalg.norm(bounds[1] - bounds[0]))


def unchanged_numbers(model: Model) -> VertexMap:
    """The map of a repair that stores the vertices of each GPU instance in turn, and reorders none."""
    return {key: np.arange(len(part.positions) * node.copies) for key, (node, part) in _triangle_parts(model)}


def _telling_instances(old: Node, new: Node) -> list[int]:
    """Thousands cannot each be posed in every frame. These lie, turn, stretch and change the most."""
    if old.instances is None:
        return [0]
    rows = old.instances.matrices[:, :3].reshape(-1, 12).astype(float)
    change = rows - new.instances.matrices[:, :3].reshape(-1, 12) if new.instances else rows
    sizes = np.linalg.norm(old.instances.matrices[:, :3, :3], axis=(1, 2))
    measures = np.c_[rows, -rows, sizes, np.abs(change).max(axis=1)]
    return sorted(set(measures.argmax(axis=0).tolist()))


def _triangle_parts(model: Model) -> Iterator[tuple[tuple[int, int], _Drawn]]:
    for node in (each for each in model.scene.walk() if each.copies):
        yield from (((node.index, place), (node, part)) for place, part in enumerate(decoded_triangles(node)))


def _pairs_by_map(numbers: Ints, old: Primitive, instance: int) -> Ints:
    count = len(old.positions)
    own = numbers[instance * count :][:count] if len(numbers) > count else numbers
    return np.stack([np.flatnonzero(own >= 0), own[own >= 0]])


def _pairs_by_corner(at_rest: tuple[Pose, Pose], old: _Drawn, new: _Drawn) -> Ints:
    """(2, pairs): old vertices, and the new ones that took their place."""
    old_corners, new_corners = (part.indices.astype(np.intp).reshape(-1, 3) for _, part in (old, new))
    if not np.array_equal(old_corners, new_corners):
        # Baking a mirror swaps two corners of every triangle.
        was, now = next(at_rest[0].blocks(*old))[old_corners], next(at_rest[1].blocks(*new))
        swapped = new_corners[:, [0, 2, 1]]
        exactly_swapped = np.array_equal(old_corners, swapped)
        if exactly_swapped or np.abs(now[swapped] - was).sum() < np.abs(now[new_corners] - was).sum():
            new_corners = swapped
    count = max(len(new[1].positions), 1)
    return np.stack(np.divmod(np.unique(old_corners * count + new_corners), count))


def _farthest(
    motions: tuple[Motion, Motion], parts: tuple[_Drawn, _Drawn], instance: int, pairs: Ints, frames: int
) -> Floats:
    """By frame. A posed vertex is linear in the joints' matrices, so one product poses all frames."""
    sides = [_Linear(motion, *part, instance) for motion, part in zip(motions, parts, strict=True)]
    rows = frames if any(len(side.matrices) > 1 for side in sides) else 1
    matrices = np.concatenate(
        [np.broadcast_to(side.matrices, (rows, 3, side.width)) for side in sides], axis=2
    )
    flat = matrices.reshape(rows * 3, -1)
    worst = np.zeros(rows)
    step = max(1, _NUMBERS_AT_ONCE // max(flat.shape))
    for start in range(0, pairs.shape[1], step):
        old, new = pairs[:, start : start + step]
        gaps = (flat @ np.hstack([-sides[0].terms(old), sides[1].terms(new)]).T).reshape(rows, 3, -1)
        worst = np.fmax(worst, np.einsum("fcv,fcv->fv", gaps, gaps).max(axis=1))
    return np.sqrt(worst)


class _Linear:
    """A part's posed vertices as `matrices @ terms(vertices).T`."""

    def __init__(self, motion: Motion, node: Node, part: Primitive, instance: int) -> None:
        self._part = part
        if node.skin and part.joints is not None and part.weights is not None:
            used = np.unique(part.joints[part.weights > 0])
            self._columns = np.searchsorted(used, part.joints).clip(max=len(used) - 1)
            self._weights = part.weights
            joints = [motion.world(node.skin.joints[each]) @ node.skin.inverse_binds[each] for each in used]
        else:
            self._columns = np.zeros((len(part.positions), 1), np.intp)
            self._weights = np.ones((len(part.positions), 1))
            joints = [
                motion.world(node.index)
                @ (node.instances.matrices[instance] if node.instances else np.eye(4))
            ]
        self._joints = len(joints)
        weights = motion.morph_weights(node)
        self._morphs = [
            (morph.positions, weights[:, index])
            for index, morph in enumerate(part.morphs)
            if morph.positions is not None and weights[:, index].any()
        ]
        blocks = [each[:, :3] for each in joints]
        blocks += (each[:, :3, :3] * weight[:, None, None] for _, weight in self._morphs for each in joints)
        rows = max(map(len, blocks))
        self.matrices = np.concatenate(
            [np.broadcast_to(each, (rows, *each.shape[1:])) for each in blocks], axis=2
        )
        self.width = self.matrices.shape[2]

    def terms(self, vertices: Ints) -> Floats:
        shares = np.zeros((len(vertices), self._joints))
        for columns, weights in zip(self._columns[vertices].T, self._weights[vertices].T, strict=True):
            shares[np.arange(len(vertices)), columns] += weights
        points = [np.c_[self._part.positions[vertices], np.ones(len(vertices))]]
        points += (offsets[vertices] for offsets, _ in self._morphs)
        return np.hstack([(shares[:, :, None] * each[:, None]).reshape(len(vertices), -1) for each in points])
