"""A model's feet: which joints they are, and how far clips and their fades sink them."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.model import Model
from asset_studio.core.gltf.pose import Pose, mixed
from asset_studio.core.gltf.transforms import compose

_SOLE, _ANKLE = 0.025, 0.12
"""Of a model's height, from its lowest point: how high a sole's vertex may be, and a foot's joint."""
_TRAILS = re.compile(
    r"tail|cape|cloak|skirt|robe|dress|weapon|sword|staff|slot|root|hip|pelvis", re.IGNORECASE
)
_MOST_FEET = 16
_IN_PHASE, _OUT_OF_PHASE = 96, 20  # samples of a clip


class BoundJoint(NamedTuple):
    """A joint of a skin, and its height in the bind pose."""

    node: int
    height: float


_bound: WeakKeyDictionary[Model, dict[str, BoundJoint]] = WeakKeyDictionary()


def bound_joints(model: Model) -> Mapping[str, BoundJoint]:
    """By name, parents first. Of joints that share a name, the first counts."""
    if model not in _bound:
        heights: dict[int, float] = {}
        for skin in reversed(model.skins):
            binds = np.linalg.pinv(np.nan_to_num(skin.inverse_binds).astype(np.float64))
            heights.update(zip(skin.joints, binds[:, 1, 3].tolist(), strict=True))
        found: dict[str, BoundJoint] = {}
        for node in model.scene.walk():
            if node.name and node.index in heights:
                found.setdefault(node.name, BoundJoint(node.index, heights[node.index]))
        _bound[model] = found
    return _bound[model]


def named_feet(model: Model, names: Iterable[str]) -> list[BoundJoint]:
    """A name that is no joint is skipped."""
    joints = bound_joints(model)
    return [joints[name] for name in names if name in joints]


def sinks(pose: Pose, names: Iterable[str]) -> Floats:
    """How far each of `named_feet` is below its height in the bind pose, before any lift."""
    feet = named_feet(pose.model, names)
    if not pose.plays_a_clip:
        return np.zeros(len(feet))
    heights = pose.world[[foot.node for foot in feet], 1, 3] - pose.lifted
    return np.nan_to_num([foot.height for foot in feet] - heights, posinf=0, neginf=0)


def ground(pose: Pose, names: Iterable[str]) -> None:
    """Lifts the whole pose out of its deepest sink. It never lowers one."""
    pose.lift(float(sinks(pose, names).max(initial=0)))


def find_feet(model: Model) -> tuple[str, ...]:
    """The joints that carry the soles at rest. So it needs no names, and passes over a rig's controls."""
    pose, carriers = Pose(model), [np.empty(0, np.intp)]
    heights: list[Floats] = [np.empty(0)]
    for node, part in model.parts:
        if node.instances:
            continue
        heights.append(pose.positions(node, part)[:, 1])
        if node.skin and part.joints is not None and part.weights is not None:
            strongest = part.joints[np.arange(len(part.joints)), part.weights.argmax(axis=1)]
            carriers.append(np.array(node.skin.joints)[strongest])
        else:
            above = (each for each in _line_of(model, node.index) if each in model.joints)
            carriers.append(np.full(len(part.positions), next(above, -1)))
    height, carrier = np.concatenate(heights), np.concatenate(carriers)
    names = {joint.node: name for name, joint in bound_joints(model).items()}
    limbs = [node for node, name in names.items() if not _TRAILS.search(name)]
    counted = np.isfinite(height) & np.isin(carrier, limbs)
    if not counted.any():
        return ()
    height, carrier = height[counted], carrier[counted]
    touching = np.unique(carrier[height <= height.min() + np.ptp(height) * _SOLE])
    # A shin may reach the ground too, but its joint is the knee, which drops at every step.
    low = touching[pose.world[touching, 1, 3] <= height.min() + np.ptp(height) * _ANKLE]
    feet = set((low if len(low) else touching).tolist())
    return tuple(name for node, name in names.items() if node in feet)[:_MOST_FEET]


def worst_sinks(
    model: Model, clips: tuple[Clip | None, Clip | None], names: Iterable[str], fades: Floats, synced: bool
) -> Floats:
    """For each of `fades`, the deepest sink while both clips loop. Out of phase, any two times can meet."""
    phases = np.linspace(0, 1, _IN_PHASE if synced else _OUT_OF_PHASE)
    lengths = [clip.duration if clip else 0.0 for clip in clips]
    times = [phases * lengths[0], phases * (0.0 if synced and not lengths[0] else lengths[1])]
    shapes = ((1, -1, 1), (1, -1, 1) if synced else (1, 1, -1))
    keyed = [{(each.node, each.path): each for each in clip.channels} if clip else {} for clip in clips]
    rest, amounts = Pose(model).local, fades[:, None, None]

    def local(node: int) -> Floats:
        """To broadcast over (fades, times, fade times)."""
        matrix = model.all_nodes[node].matrix
        if matrix is not None and not any((node, path) in each for path in rest for each in keyed):
            return matrix
        parts = []
        for path, values in rest.items():
            start, end = (
                each[node, path].sample(at).reshape(*shape, values.shape[1])
                if (node, path) in each
                else values[node]
                for each, at, shape in zip(keyed, times, shapes, strict=True)
            )
            parts.append(mixed(path, start, end, amounts))
        whole = np.broadcast_shapes(*(each.shape[:-1] for each in parts))
        return compose(*(np.broadcast_to(each, (*whole, each.shape[-1])) for each in parts))

    worst = np.zeros(len(fades))
    rows: dict[int, Floats] = {-1: np.tile((0.0, 1.0, 0.0, 0.0), (len(fades), 1, 1, 1, 1))}
    with np.errstate(all="ignore"):
        for foot in named_feet(model, names):
            for node in reversed(_line_of(model, foot.node)):
                if node not in rows:  # only the row of its matrix that gives a height
                    rows[node] = rows[int(model.parents[node])] @ local(node)
            worst = np.fmax(worst, foot.height - rows[foot.node][..., 0, 3].min(axis=(1, 2)))
    plays = ((fades < 1) & (clips[0] is not None)) | ((fades > 0) & (clips[1] is not None))
    return np.where(plays & np.isfinite(worst), worst, 0.0)


def _line_of(model: Model, node: int) -> list[int]:
    """The node, then each of its ancestors."""
    line = [node]
    while (parent := int(model.parents[line[-1]])) >= 0:
        line.append(parent)
    return line
