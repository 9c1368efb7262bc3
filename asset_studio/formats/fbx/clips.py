"""FBX takes as glTF animations."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.transforms import normalized, slerp
from asset_studio.formats.fbx.meshes import shape_weights
from asset_studio.formats.fbx.scene import FbxChannel, FbxScene, FbxTake
from asset_studio.formats.mesh.context import MeshContext
from asset_studio.formats.mesh.glb import GlbDraft, JsonObject

_DEFAULT_NAMES = ("mixamo.com", "take 001")
_SHORTEST = 1e-4
"""Seconds. Keys nearer than this to a take's end are that end."""


class _KeyedPath(NamedTuple):
    """One channel of a clip."""

    node: int
    path: str
    times: Floats
    values: Floats
    is_at_rest: bool


def add_clips(
    scene: FbxScene,
    nodes: Mapping[int, int],
    morphing: Mapping[int, Sequence[FbxChannel]],
    draft: GlbDraft,
    context: MeshContext,
) -> None:
    """`nodes` gives the draft's node for each of the scene's, and `morphing` the draft's nodes' sliders."""
    names: set[str] = set()
    inputs: dict[bytes, int] = {}
    for take in scene.takes:
        span = _span(take, context, is_alone=len(scene.takes) == 1)
        keyed = [*_transforms(take, scene, nodes, span), *_weights(take, morphing, span)]
        # One channel is kept even if nothing moves, since a take of the rest pose still has a length.
        if not (kept := [each for each in keyed if not each.is_at_rest] or keyed[:1]):
            context.lose("It goes without the takes {}, which move no node or blend shape.", take.name)
            continue
        animation: JsonObject = {
            "name": _clip_name(take.name, context.stem, names),
            "channels": [],
            "samplers": [],
        }
        for at, (node, path, times, values, _) in enumerate(kept):
            if times.tobytes() not in inputs:
                inputs[times.tobytes()] = draft.add_accessor(times, bounded=True)
            output = draft.add_accessor(values.reshape(-1) if path == "weights" else values)
            animation["samplers"].append({"input": inputs[times.tobytes()], "output": output})
            animation["channels"].append({"sampler": at, "target": {"node": node, "path": path}})
        draft.add("animations", animation)


def _clip_name(stated: str, stem: str, taken: set[str]) -> str:
    # Blender hands such a take on as "Armature|mixamo.com|Layer0".
    is_default = not stated or any(piece.strip().lower() in _DEFAULT_NAMES for piece in stated.split("|"))
    name = base = stem if is_default else stated
    count = 1
    while name in taken:
        count += 1
        name = f"{base}-{count}"
    taken.add(name)
    return name


def _span(take: FbxTake, context: MeshContext, is_alone: bool) -> tuple[float, float]:
    """The take's stated start and end, or failing those its keys'."""
    rows = [_rows(keys, path) for (_, path), keys in take.transforms.items()]
    rows += [_rows(keys, "") for keys in take.percents.values()]
    moving = [each[[0, -1], 0] for each in rows if len(each) and np.ptp(each[:, 1:], axis=0).any()]
    first, last = (float(np.min(moving)), float(np.max(moving))) if moving else (take.start, take.start)
    if not take.end > take.start or (moving and (first >= take.end or last <= take.start)):
        return first, last
    # Several takes are often cut from one timeline, and then each has the others' keys.
    if is_alone and (first < take.start - 0.05 or last > take.end + 0.05):
        context.lose("It goes without the keys that lie outside the stated start and end of {}.", take.name)
    return take.start, take.end


def _rows(keys: Sequence[float], path: str) -> Floats:
    rows = np.reshape(keys, (-1, 5 if path == "rotation" else 4))
    finite: Floats = rows[(np.abs(rows) < 1e18).all(axis=1)]
    return finite


def _times(stated: Floats, span: tuple[float, float]) -> Floats:
    """From the take's start: its two ends and the keys between, rising even as 32-bit floats."""
    times, length = stated - span[0], span[1] - span[0]
    inside = times[(times > _SHORTEST) & (times < length - _SHORTEST)]
    return np.unique(np.concatenate(([0.0], inside, [length])).astype(np.float32))


def _transforms(
    take: FbxTake, scene: FbxScene, nodes: Mapping[int, int], span: tuple[float, float]
) -> list[_KeyedPath]:
    keyed = []
    for (node, path), keys in take.transforms.items():
        if node not in nodes or not len(rows := _rows(keys, path)):
            continue
        times = _times(rows[:, 0], span)
        place = np.interp(times.astype(float) + span[0], rows[:, 0], np.arange(len(rows)))
        before = place.astype(np.intp)
        start, end, amount = rows[before, 1:], rows[np.minimum(before + 1, len(rows) - 1), 1:], place - before
        rest = np.array(getattr(scene.nodes[node], path))
        if path == "rotation":
            values = slerp(normalized(start), normalized(end), amount)
            rest *= -1 if rest @ values[0] < 0 else 1
        else:
            values = start + (end - start) * amount[:, None]
        keyed.append(_KeyedPath(nodes[node], path, times, values, bool(np.abs(values - rest).max() < 1e-6)))
    return keyed


def _weights(
    take: FbxTake, morphing: Mapping[int, Sequence[FbxChannel]], span: tuple[float, float]
) -> list[_KeyedPath]:
    """glTF keys all of a node's targets together."""
    keyed = []
    for node, channels in morphing.items():
        curves = {
            each.element: _with_stops(each, rows[:, 0], rows[:, 1] / 100)
            for each in channels
            if len(rows := _rows(take.percents.get(each.element, ()), ""))
        }
        if not curves:
            continue
        times = _times(np.concatenate([stated for stated, _ in curves.values()]), span)
        columns = [
            shape_weights(
                each,
                np.interp(times.astype(float) + span[0], *curves.get(each.element, ([0], [each.weight]))),
            )
            for each in channels
        ]
        keyed.append(_KeyedPath(node, "weights", times, np.hstack(columns), False))
    return keyed


def _with_stops(channel: FbxChannel, times: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """Adds a key wherever the slider passes an in-between shape, since the targets' weights bend there."""
    crossings = [times]
    for stop in [0, *(each.full_at for each in channel.shapes)] if len(channel.shapes) > 1 else ():
        amount = (stop - weights[:-1]) / np.diff(weights)
        crossings.append((times[:-1] + amount * np.diff(times))[(amount > 0) & (amount < 1)])
    merged = np.unique(np.concatenate(crossings))
    return merged, np.interp(merged, times, weights)
