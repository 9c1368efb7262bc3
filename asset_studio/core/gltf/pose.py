"""Where a model's nodes and vertices are at one instant."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from asset_studio.core.arrays import AnyArray, Floats
from asset_studio.core.caching import cached_property
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.model import Model, Node, Primitive, Skin
from asset_studio.core.gltf.transforms import compose, moved_boxes, slerp, to_world

_SKINNED_AT_ONCE = 2**16
_COPIED_AT_ONCE = 2**18  # vertices
_FEW_VERTICES = 256
_AXES = np.eye(3)


class _Rest:
    """A model's nodes as arrays, gathered once so that posing has no loop over nodes."""

    def __init__(self, model: Model) -> None:
        nodes = model.all_nodes
        self.parts = {
            "translation": np.array([node.translation for node in nodes], np.float64).reshape(-1, 3),
            "rotation": np.array([node.rotation for node in nodes], np.float64).reshape(-1, 4),
            "scale": np.array([node.scale for node in nodes], np.float64).reshape(-1, 3),
        }
        self.with_matrix = np.array([node.index for node in nodes if node.matrix is not None], np.intp)
        self.matrices = np.array([node.matrix for node in nodes if node.matrix is not None]).reshape(-1, 4, 4)
        # A scene's root stands in the world, even if some node outside the scene claims it as a child.
        self.parents = model.parents.copy()
        self.parents[[node.index for node in model.scene.children]] = -1


_rests: WeakKeyDictionary[Model, _Rest] = WeakKeyDictionary()


class Pose:
    """Places a model's nodes and vertices at one instant.

    Starts as the file leaves its nodes. Move it with `place`, `apply` and `fade` before reading `world`.
    With `as_stored`, or in a model that has `stored_bind_pose`, skinned vertices are as stored until then.
    """

    def __init__(self, model: Model, as_stored: bool = False) -> None:
        self.model = model
        self.plays_a_clip = False
        self.lifted = 0.0
        """How far grounding has raised it."""
        self._rest = _rests.get(model) or _rests.setdefault(model, _Rest(model))
        self.local = {path: values.copy() for path, values in self._rest.parts.items()}
        """Each node's translation, rotation and scale, under those keys."""
        self._moved = np.zeros(len(model.all_nodes), bool)
        self._weights: dict[int, Floats] = {}
        self._as_stored = as_stored or model.stored_bind_pose

    def place(self, node: int, path: str, value: tuple[float, ...]) -> None:
        self.local[path][node] = value
        self._moved[node] = True
        self._as_stored = False

    def apply(self, clip: Clip, time: float) -> None:
        """Each channel holds its first and last key outside them."""
        self._as_stored, self.plays_a_clip = False, True
        for group in clip.groups:
            values = group.sample(time)
            if group.path == "weights":
                self._weights.update(zip(group.nodes.tolist(), values, strict=True))
            else:
                self.local[group.path][group.nodes] = values
                self._moved[group.nodes] = True

    def fade(
        self, clip: Clip | None, time: float, fade_clip: Clip | None, fade_time: float, amount: float
    ) -> None:
        """Mixes two clips node by node, in local space. A side with no clip stands as the pose does now."""
        if amount >= 1:
            clip, time = fade_clip, fade_time
        if not (0 < amount < 1 and (clip or fade_clip)):
            if clip:
                self.apply(clip, time)
            return
        other = copy(self)
        other.local = {path: values.copy() for path, values in self.local.items()}
        other._weights = dict(self._weights)  # `_moved` is shared: it gathers both sides' nodes
        for side, each, at in ((self, clip, time), (other, fade_clip, fade_time)):
            if each:
                side.apply(each, at)
        self._as_stored, self.plays_a_clip = False, True
        with np.errstate(all="ignore"):
            for path, values in self.local.items():
                values[self._moved] = mixed(path, values[self._moved], other.local[path][self._moved], amount)
            for index in {*self._weights, *other._weights}:
                node = self.model.all_nodes[index]
                start, end = self.morph_weights(node), other.morph_weights(node)
                if len(start) == len(end):
                    self._weights[index] = mixed("weights", start, end, amount)

    def lift(self, height: float) -> None:
        """Raises every node in `world`. It comes after all other moves."""
        self.world[:, 1, 3] += height
        self.lifted += height

    def override_weights(self, node: int, weights: Mapping[int, float]) -> None:
        """By morph target. The others keep what the file or a clip gave them."""
        chosen = np.array(self.morph_weights(self.model.all_nodes[node]), np.float64)
        for target, weight in weights.items():
            if target < len(chosen):
                chosen[target] = weight
        self._weights[node] = chosen

    @cached_property
    def world(self) -> Floats:
        """(nodes, 4, 4), to multiply column vectors."""
        with np.errstate(all="ignore"):
            local = compose(**self.local)
            still = ~self._moved[self._rest.with_matrix]
            local[self._rest.with_matrix[still]] = self._rest.matrices[still]
            return to_world(local, self._rest.parents)

    def morph_weights(self, node: Node) -> Floats:
        weights = self._weights.get(node.index)
        return np.array(node.morph_weights) if weights is None else weights

    def skin_matrices(self, skin: Skin) -> Floats:
        """(joints, 4, 4), from stored vertices straight to the world: the mesh's own node does not count."""
        if self._as_stored:
            return np.tile(np.eye(4), (len(skin.joints), 1, 1))
        with np.errstate(all="ignore"):
            return self.world[list(skin.joints)] @ skin.inverse_binds

    def positions(self, node: Node, primitive: Primitive) -> Floats:
        """(n, 3) in the world: morphed, then skinned or moved with the node. GPU instances come in turn."""
        if node.instances:
            return np.concatenate([np.empty((0, 3)), *self.blocks(node, primitive)])
        with np.errstate(all="ignore"):
            positions = self._morphed(node, primitive)
            if node.skin is None or primitive.joints is None or primitive.weights is None:
                matrix = self.world[node.index]
                moved: Floats = positions @ matrix[:3, :3].T + matrix[:3, 3]
                return moved
            rows = self.skin_matrices(node.skin)[:, :3].reshape(-1, 12)
            skinned = np.empty(positions.shape)
            for start in range(0, len(positions), _SKINNED_AT_ONCE):
                run = slice(start, start + _SKINNED_AT_ONCE)
                blend = (primitive.weights[run, None] @ rows[primitive.joints[run]]).reshape(-1, 3, 4)
                skinned[run] = np.einsum("nij,nj->ni", blend[..., :3], positions[run]) + blend[..., 3]
            return skinned

    def blocks(self, node: Node, primitive: Primitive, directions: Floats | None = None) -> Iterator[Floats]:
        """What `positions` joins, a few GPU instances at a time.

        With (k, 3) `directions`, it may leave out what reaches farthest along none of them, either way.
        """
        if node.instances is None:
            is_large = len(primitive.positions) > _FEW_VERTICES
            if directions is not None and node.skin is None and is_large:
                yield self._farthest(node, primitive, directions)
            else:
                yield self.positions(node, primitive)
            return
        if not (len(primitive.positions) and node.copies):
            return
        matrices, world = node.instances.matrices, self.world[node.index, :3]
        with np.errstate(all="ignore"):
            points = self._morphed(node, primitive)
            if directions is not None:
                matrices = matrices[_outermost(matrices, points, directions @ world[:, :3])]
        step = max(1, _COPIED_AT_ONCE // len(points))
        for start in range(0, len(matrices), step):
            with np.errstate(all="ignore"):
                rows = world @ matrices[start : start + step]
                placed = points @ rows[:, :, :3].swapaxes(1, 2) + rows[:, None, :, 3]
            yield placed.reshape(-1, 3)

    def vertices(self) -> Floats:
        """(n, 3): every position of every part, once for each node and GPU instance that draws it."""
        return np.concatenate([np.empty((0, 3)), *self.each_part()])

    def bounds(self, parts: Iterable[tuple[Node, Primitive]] | None = None) -> tuple[Floats, Floats] | None:
        """The least and greatest corner, or None if there is no vertex at a finite place.

        With `parts`, of those alone.
        """
        chosen = self.model.parts if parts is None else parts
        blocks = (block for part in chosen for block in self.blocks(*part, _AXES))
        # Reducing along a contiguous axis is many times faster.
        columns = (np.ascontiguousarray(block.T) for block in blocks if len(block))
        corners = np.array([(each.min(axis=1), each.max(axis=1)) for each in columns]).reshape(-1, 3)
        corners = corners[np.isfinite(corners).all(axis=1)]
        return (corners.min(axis=0), corners.max(axis=0)) if len(corners) else None

    def each_part(self, directions: Floats | None = None) -> Iterator[Floats]:
        """What `vertices` joins, without holding it all at once. `directions` is as for `blocks`."""
        return (block for part in self.model.parts for block in self.blocks(*part, directions))

    def _farthest(self, node: Node, primitive: Primitive, directions: Floats) -> Floats:
        """Of a rigid part. Turning the directions is far less work than moving every vertex."""
        matrix = self.world[node.index, :3]
        with np.errstate(all="ignore"):
            points = self._morphed(node, primitive)
            reaches = (directions @ matrix[:, :3]).astype(points.dtype) @ points.T
            chosen = points[np.concatenate([reaches.argmin(axis=1), reaches.argmax(axis=1)])]
            moved: Floats = chosen @ matrix[:, :3].T + matrix[:, 3]
        return moved if np.isfinite(moved).all() else self.positions(node, primitive)

    def _morphed(self, node: Node, primitive: Primitive) -> Floats:
        positions = primitive.positions
        for weight, morph in zip(self.morph_weights(node), primitive.morphs, strict=False):
            if weight and morph.positions is not None:
                positions = positions + weight * morph.positions
        return positions


def _outermost(matrices: Floats, points: Floats, directions: Floats) -> AnyArray:
    """Which instances may reach farthest along a direction, either way, going by their boxes."""
    centres, reaches = moved_boxes(matrices, points.min(axis=0), points.max(axis=0))
    wanted = np.zeros(len(matrices), bool)
    for direction in (*directions, *-directions):
        limits = centres @ direction + reaches @ np.abs(direction)
        best = int(limits.argmax())
        along = direction @ matrices[best, :3]
        reached = (points @ along[:3]).max() + along[3]
        # The margin spares a forest on level ground, whose trees all tie for the lowest.
        wanted |= limits > reached + 1e-9 * np.abs(limits).max()
        wanted[best] = True
    return wanted


def mixed(path: str, start: Floats, end: Floats, amount: ArrayLike) -> Floats:
    """Rotations by the short arc, and the rest linearly. `amount` broadcasts over all but the last axis."""
    if path == "rotation":
        return slerp(start, end, amount)
    share = np.asarray(amount, np.float64)[..., None]
    straight: Floats = start * (1 - share) + end * share
    return straight


def synced_time(time: float, clip: Clip | None, fade_clip: Clip | None) -> float:
    """The time in `fade_clip` at the phase that `time` has in `clip`."""
    return time / clip.duration * fade_clip.duration if clip and fade_clip and clip.duration > 0 else 0.0


def pose_at(model: Model, clip: Clip | None = None, time: float = 0.0) -> Pose:
    pose = Pose(model)
    if clip:
        pose.apply(clip, time)
    return pose
