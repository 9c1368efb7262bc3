"""Measures how a clip carries a model over the ground, and how far its ends are from meeting."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.clip import Channel, Clip
from asset_studio.core.gltf.model import Model, Node, SceneGraph
from asset_studio.core.gltf.pose import Pose, pose_at
from asset_studio.core.gltf.transforms import compose, normalized
from asset_studio.repair.clips.resample import enough_times
from asset_studio.repair.placement import scale_factor

SPEED_KEY = "inPlaceSpeed"
"""In a clip's extras: the speed that `in-place` took out, before the scale of the recipe."""
GROUND = np.array([1.0, 0.0, 1.0])

# These are shares of the model's size.
_STILL = 0.02
_SWAY = 0.08
_STRIDE = 0.2
_JOURNEY = 0.75
_SEEN_GAP = 0.02

_SEEN_DEGREES = 5.0
_STEP_SECONDS = 0.5
_PATH_POINTS = 120
_MOST_MOVERS = 6  # the hips are among the first few, and a rope's trunk has hundreds


@dataclass(frozen=True, slots=True, eq=False)
class Travel:
    """The part of a clip's movement that a game's code should make instead."""

    nodes: tuple[int, ...]
    """Those whose translation keys hold it, from the top down."""
    times: Floats
    offsets: Floats
    """(nodes, times, 3) in the world, level and starting from 0."""
    starts: Floats
    """(nodes, 3): how far each has come already, as in a stretch that was cut from the middle of a walk."""
    distance: float

    @property
    def path(self) -> Floats:
        whole: Floats = self.offsets.sum(axis=0)
        return whole


@dataclass(frozen=True, slots=True, eq=False)
class ClipMotion:
    """What a game maker needs to know of one clip, in metres, seconds and degrees."""

    speed: float = 0.0
    """Over the ground. After `in-place`, the speed that it had."""
    in_place: bool = False
    """Its travel was taken out."""
    root: str = ""
    """The node that travels."""
    path: Floats = field(default_factory=lambda: np.empty((0, 3)))
    """(points, 3): where that node is, at even times. Empty if none travels."""
    gap_degrees: float = 0.0
    """The most by which a joint's last pose is turned from its first."""
    gap_metres: float = 0.0
    """The most by which a joint ends away from its start, travel apart."""
    ends_meet: bool = True

    @property
    def travels(self) -> bool:
        return len(self.path) > 0

    @property
    def gap_words(self) -> str:
        return f"{self.gap_degrees:.0f}° and {self.gap_metres:.2f} m"


class MotionGauge:
    """Measures the clips of one model. It holds no geometry, so it is cheap to hand to a worker."""

    def __init__(self, model: Model) -> None:
        self._scale = scale_factor(model)
        self._model = _bare(model)
        self._parents = model.parents.copy()
        self._parents[[node.index for node in model.scene.children]] = -1
        seen = _seen_nodes(model) or {node.index for node in model.scene.walk()}
        self._seen = np.array(sorted(seen), np.intp)
        held: dict[int, int] = {}
        for node in reversed(list(model.scene.walk())):
            held[node.index] = (node.index in seen) + sum(held[child.index] for child in node.children)
        self._body = np.array([node for node, count in held.items() if count], np.intp)
        self._trunk: list[int] = []
        """From the top down, each node that carries most of the model: a root, the hips, the spine."""
        choice = model.scene.children
        while choice := tuple(each for each in choice if 2 * held[each.index] > len(seen)):
            self._trunk.append(choice[0].index)
            choice = choice[0].children
        rest = pose_at(model)
        corners = rest.bounds() if model.parts else None
        points = rest.world[self._seen, :3, 3] if corners is None else np.array(corners)
        self._size = (float(np.ptp(points, axis=0).max()) if len(points) else 0.0) or 1.0
        heights = rest.world[:, 1, 3]
        self._is_low = heights <= heights[self._seen].min(initial=np.inf) + _STILL * self._size
        """By node: whether it rests on the ground under the model, as a root does and the hips do not."""

    def measure(self, clip: Clip) -> ClipMotion:
        if not len(self._body) or not clip.duration:
            return ClipMotion()
        first, last = ends = self._ends(clip)
        travel = self._travel(clip, ends)
        moved = (last.world - first.world)[self._seen, :3, 3] - (travel.path[-1] if travel else 0)
        turns = [normalized(pose.local["rotation"][self._body]) for pose in ends]
        degrees = np.degrees(2 * np.arccos(min(np.abs((turns[0] * turns[1]).sum(axis=1)).min(), 1)))
        metres = np.nan_to_num(np.linalg.norm(moved, axis=1)).max()
        meet = bool(degrees <= _SEEN_DEGREES and metres <= _SEEN_GAP * self._size)
        motion = ClipMotion(gap_degrees=float(degrees), gap_metres=float(metres), ends_meet=meet)
        if travel:
            node = travel.nodes[-1]
            path = self.world(clip, node, np.linspace(0, clip.duration, _PATH_POINTS))[:, :3, 3]
            label = self._model.all_nodes[node].label
            return replace(motion, speed=travel.distance / clip.duration, root=label, path=path)
        had = clip.extras.get(SPEED_KEY) if isinstance(clip.extras, dict) else None
        return replace(motion, speed=had * self._scale, in_place=True) if isinstance(had, float) else motion

    def measure_all(self, clips: Sequence[Clip]) -> list[ClipMotion]:
        return [self.measure(clip) for clip in clips]

    def travel(self, clip: Clip) -> Travel | None:
        return self._travel(clip, self._ends(clip)) if clip.duration else None

    def companions(self, clip: Clip, travel: Travel) -> Iterator[tuple[int, Floats]]:
        """Nodes beside the travelling ones that are keyed to keep up, such as IK feet, and their offsets."""
        keyed, nodes = _translations(clip), self._model.all_nodes
        beside = [(node.index, 0) for node in self._model.scene.children]
        while beside:
            node, passed = beside.pop()
            passed += node in travel.nodes
            if passed == len(travel.nodes):
                continue
            if node in keyed and node not in self._trunk:
                left = travel.offsets[passed:].sum(axis=0)
                own = self._shift(clip, keyed[node], travel.times)
                if np.linalg.norm(own - left) < 0.5 * np.linalg.norm(left):
                    yield node, left + travel.starts[passed:].sum(axis=0)
                    continue
            beside += ((child.index, passed) for child in nodes[node].children)

    def above(self, clip: Clip, node: int, times: Floats) -> Floats:
        """(times, 3, 3): from the space of a node's translation to the world's."""
        return self.world(clip, int(self._parents[node]), times)[:, :3, :3]

    def world(self, clip: Clip, node: int, times: Floats) -> Floats:
        """(times, 4, 4)."""
        matrices = np.tile(np.eye(4), (len(times), 1, 1))
        while node >= 0:
            entry = self._model.all_nodes[node]
            keyed = {each.path: each for each in clip.channels if each.node == node}
            parts = [
                keyed[path].sample(times) if path in keyed else np.tile(getattr(entry, path), (len(times), 1))
                for path in ("translation", "rotation", "scale")
            ]
            matrices = (compose(*parts) if keyed or entry.matrix is None else entry.matrix) @ matrices
            node = int(self._parents[node])
        return matrices

    def _ends(self, clip: Clip) -> tuple[Pose, Pose]:
        return pose_at(self._model, clip, 0), pose_at(self._model, clip, clip.duration)

    def _shift(self, clip: Clip, channel: Channel, times: Floats) -> Floats:
        """How far its keys have moved a node over the ground."""
        steps = np.diff(channel.sample(times), axis=0)
        moves = np.einsum("tij,tj->ti", self.above(clip, channel.node, times[1:]), steps) * GROUND
        return np.nan_to_num(np.vstack([np.zeros(3), moves.cumsum(axis=0)]))

    def _travel(self, clip: Clip, ends: tuple[Pose, Pose]) -> Travel | None:
        keyed = _translations(clip)
        movers = [keyed[node] for node in self._trunk if node in keyed][:_MOST_MOVERS]
        if not movers:
            return None
        times = np.unique(np.concatenate([key_times(each) for each in movers]).clip(0))
        shifts = [self._shift(clip, each, times) for each in movers]
        carried: dict[int, Floats] = {}
        for mover, shift in zip(movers, shifts, strict=True):
            if self._is_travel(mover.node, shift, ends, is_first=not carried):
                is_root = bool(self._is_low[mover.node])
                carried[mover.node] = self._without_sway(times, shift, is_root, mover is movers[-1])
        if not carried:
            return None
        offsets = np.array(list(carried.values()))
        path = offsets.sum(axis=0)
        length = float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())
        is_straight = np.linalg.norm(_across(path, path[-1]), axis=1).max() <= _SWAY * self._size
        net = float(np.linalg.norm(path[-1]))
        distance = net if is_straight and net > length / 2 else length
        starts = np.array([self._head_start(clip, keyed[node], path[-1]) for node in carried])
        return Travel(tuple(carried), times, offsets, starts, distance)

    def _head_start(self, clip: Clip, channel: Channel, heading: Floats) -> Floats:
        """From the node's place at rest. Hips may start a little off it, as part of a pose."""
        node, zero = channel.node, np.zeros(1)
        away = channel.sample(zero)[0] - self._model.all_nodes[node].translation
        away = self.above(clip, node, zero)[0] @ away * GROUND
        if not self._is_low[node]:
            aside = _across(away[None], heading)[0]
            parts = ((aside, _SWAY), (away - aside, 2 * _STILL))
            away = np.sum(
                [part * (np.linalg.norm(part) > least * self._size) for part, least in parts], axis=0
            )
        place = self.world(clip, node, zero)[0, :3, 3] * GROUND
        nearer: Floats = away * (np.linalg.norm(place - away) < np.linalg.norm(place))
        return nearer

    def _is_travel(self, node: int, shift: Floats, ends: tuple[Pose, Pose], is_first: bool) -> bool:
        """One who sits, falls or leans moves the hips too, but leaves the feet behind."""
        if np.linalg.norm(shift, axis=1).max() > _JOURNEY * self._size:  # a lap ends where it began
            return True
        distance = float(np.linalg.norm(shift[-1]))
        moved = (ends[1].world - ends[0].world)[:, :3, 3]
        if distance > _STRIDE * self._size and abs(moved[node, 1]) < 0.1 * distance:
            return True
        if not is_first or distance <= _STILL * self._size:
            return False
        return bool(self._is_low[node] or (moved[self._seen] @ shift[-1]).min() > 0.7 * distance**2)

    def _without_sway(self, times: Floats, shift: Floats, is_root: bool, is_last: bool) -> Floats:
        """A steady pace, with as much of the rest as is too wide to be a sway.

        Where a node below a root has keys too, the surge of each step is in those.
        """
        steady = np.outer((times - times[0]) / (times[-1] - times[0]), shift[-1])
        aside = _across(shift - steady, shift[-1])
        ahead = shift - steady - aside
        for part in (aside, ahead):
            is_wide = np.linalg.norm(part, axis=1).max() > _SWAY * self._size
            if is_root and (is_wide or (part is ahead and not is_last)):
                steady += part
            elif is_wide:
                steady += _smoothed(times, part)
        return steady


def key_times(channel: Channel) -> Floats:
    """Those between which a straight line follows it."""
    return (enough_times(channel) if channel.interpolation == "CUBICSPLINE" else channel.times).astype(float)


def offsets_at(times: Floats, known: Floats, offsets: Floats) -> Floats:
    return np.stack([np.interp(times, known, column) for column in offsets.T], axis=1)


def _across(points: Floats, direction: Floats) -> Floats:
    """The part of each that is at right angles to `direction`."""
    rest: Floats = points - np.outer(points @ direction, direction) / max(float(direction @ direction), 1e-18)
    return rest


def _smoothed(times: Floats, wander: Floats) -> Floats:
    """Averaged over the time of a step. It is 0 at both ends, and stays so."""
    even = np.linspace(times[0], times[-1], min(4 * len(times) + 32, 4096))
    half = int(min(_STEP_SECONDS / (even[1] - even[0]), len(even) / 4) / 2)
    padded = np.pad(offsets_at(even, times, wander), ((half, half), (0, 0)), "reflect", reflect_type="odd")
    means = np.lib.stride_tricks.sliding_window_view(padded, 2 * half + 1, axis=0).mean(axis=-1)
    return offsets_at(times, even, means)


def _translations(clip: Clip) -> dict[int, Channel]:
    moving = (
        each
        for each in clip.channels
        if each.path == "translation" and each.times[-1] > max(each.times[0], 0)
    )
    return {each.node: each for each in moving if (each.values != each.values[0]).any()}


def _seen_nodes(model: Model) -> set[int]:
    """The joints that move a vertex, and the rigid meshes."""
    seen: set[int] = set()
    for node, part in model.parts:
        if node.skin and part.joints is not None and part.weights is not None:
            used = np.flatnonzero(np.bincount(part.joints[part.weights > 0]))
            seen.update(node.skin.joints[slot] for slot in used)
        else:
            seen.add(node.index)
    return seen


def _bare(model: Model) -> Model:
    nodes: dict[int, Node] = {}
    roots = tuple(node for node in model.all_nodes if model.parents[node.index] < 0)
    for node in reversed(list(SceneGraph("", roots).walk())):
        children = tuple(nodes[child.index] for child in node.children)
        nodes[node.index] = replace(
            node, name=node.label, children=children, mesh=None, skin=None, instances=None
        )
    scene = SceneGraph("", tuple(nodes[root.index] for root in model.scene.children))
    return Model(scene, tuple(nodes[at] for at in range(len(nodes))))
