"""The one Skin and its Clips, checked in the engine's order."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.targets.rocco import schema
from asset_studio.targets.rocco.glb import F32, FLOAT, I8, I16, U8, U16, Glb, Refusal, Span
from asset_studio.targets.rocco.parts import LoadedPart
from asset_studio.targets.rocco.words import Reason

MAX_JOINTS = 64

_VALUE_FORMS = {
    "translation": ("VEC3", FLOAT),
    "rotation": ("VEC4", (F32, I8, U8, I16, U16)),
    "scale": ("VEC3", FLOAT),
}


class KeptChannel(NamedTuple):
    """A channel that the engine plays."""

    position: int
    """Among the file's channels of its clip."""
    node: int
    path: str
    interpolation: str
    times: Span
    values: Span


@dataclass(frozen=True, slots=True)
class KeptClip:
    """A Clip as the engine keeps it."""

    name: str
    duration: float
    channels: tuple[KeptChannel, ...]
    skipped: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class LoadedRig:
    """A Skin and its Clips that have passed the engine's checks."""

    joints: tuple[int, ...]
    skeleton: dict[int, int]
    """The parent, or -1, of each joint and each node above one. A parent comes before its children."""
    inverse_binds: Floats
    """(joints, 4, 4), to multiply column vectors."""
    clips: tuple[KeptClip, ...]


def eight_bit_weights(weights: Floats) -> Ints:
    """(n, 4) weights as the engine keeps them: each row sums to 255."""
    kept = np.where(weights > 0, np.minimum(weights, np.float32(1e30)), np.float32(0))
    total = kept.sum(axis=1, keepdims=True)
    scaled = np.floor(kept / np.where(total > 0, total, 1) * np.float32(255) + 0.5).astype(np.int16)
    scaled[np.arange(len(scaled)), kept.argmax(axis=1)] += 255 - scaled.sum(axis=1)
    return scaled


def read_rig(glb: Glb, parts: Iterable[LoadedPart]) -> LoadedRig:
    skin = glb.gltf.skins[0]
    joints = skin.joints
    if len(joints) > MAX_JOINTS:
        raise Refusal(Reason.TOO_MANY_JOINTS, f"It has {len(joints):,} joints")
    if not joints or len(set(joints)) < len(joints) or min(joints) < 0 or max(joints) >= len(glb.gltf.nodes):
        raise Refusal(Reason.BAD_SKIN, "The skin's list of joints is broken")
    skeleton = _skeleton(glb, joints)
    inverse_binds = _inverse_binds(glb, skin)
    for part in parts:
        _check_influences(glb, part, len(joints))
    reader = _ClipReader(glb, frozenset(joints))
    clips = tuple(
        reader.read(each.name or str(index), each) for index, each in enumerate(glb.gltf.animations)
    )
    return LoadedRig(joints, skeleton, inverse_binds, clips)


def _skeleton(glb: Glb, joints: tuple[int, ...]) -> dict[int, int]:
    nodes = glb.gltf.nodes
    parents: dict[int, int] = {}
    for index, node in enumerate(nodes):
        for child in node.children:
            if not 0 <= child < len(nodes) or child == index or child in parents:
                where = f'A child of "{glb.node_label(index)}" is missing, is itself, or has two parents'
                raise Refusal(Reason.BAD_NODE, where)
            parents[child] = index
    skeleton: dict[int, int] = {}
    for at in joints:
        chain: dict[int, int] = {}
        while at >= 0 and at not in skeleton:
            if at in chain:
                raise Refusal(Reason.BAD_NODE, f'"{glb.node_label(at)}" is its own ancestor')
            chain[at] = parents.get(at, -1)
            at = chain[at]
        skeleton.update(reversed(chain.items()))
    return skeleton


def _inverse_binds(glb: Glb, skin: schema.Skin) -> Floats:
    count = len(skin.joints)
    if skin.inverse_bind_matrices is None:
        return np.tile(np.identity(4, np.float32), (count, 1, 1))
    span = glb.span(skin.inverse_bind_matrices, "MAT4", FLOAT, "the inverse bind matrices")
    if span.length < count:
        raise glb.bad_accessor("the inverse bind matrices", "has fewer than the skin has joints")
    return glb.array(span)[:count].reshape(-1, 4, 4).transpose(0, 2, 1)


def _check_influences(glb: Glb, part: LoadedPart, count: int) -> None:
    if part.joints is None or part.weights is None:
        return
    past = glb.array(part.joints) >= count
    if past.any() and eight_bit_weights(glb.floats(part.weights))[past].any():
        raise Refusal(Reason.BAD_SKIN, f'A vertex of "{part.label}" is weighted to a joint past the skin')


class _ClipReader:
    """Checks a file's Clips, and keeps the channels that the engine plays."""

    def __init__(self, glb: Glb, joints: Collection[int]) -> None:
        self._glb = glb
        self._joints = joints
        self._last_times: dict[Span, float] = {}  # exporters share one list of times between channels

    def read(self, name: str, animation: schema.Animation) -> KeptClip:
        where = f'the clip "{name[:80]}"'
        kept, skipped = [], []
        duration = 0.0
        for position, channel in enumerate(animation.channels):
            if not 0 <= channel.sampler < len(animation.samplers):
                raise Refusal(Reason.BAD_CLIP, f"A channel of {where} has no sampler")
            sampler = animation.samplers[channel.sampler]
            interpolation = sampler.interpolation or "LINEAR"
            if interpolation == "CUBICSPLINE":
                raise Refusal(Reason.CUBIC_SPLINE, f"The first is {where}")
            if interpolation not in ("LINEAR", "STEP"):
                raise Refusal(Reason.BAD_CLIP, f"A sampler of {where} has an unknown interpolation")
            node, path = channel.target.node, channel.target.path
            if node is not None and path in _VALUE_FORMS and not 0 <= node < len(self._glb.gltf.nodes):
                raise Refusal(
                    Reason.BAD_CLIP, f"A channel of {where} names node {node}, which does not exist"
                )
            if node is None or path not in _VALUE_FORMS or node not in self._joints:
                skipped.append(position)
                continue
            times = self._glb.span(sampler.input, "SCALAR", FLOAT, where)
            values = self._glb.span(sampler.output, *_VALUE_FORMS[path], where)
            if not times.length or times.length != values.length:
                counts = f"{times.length:,} times and {values.length:,} values"
                raise Refusal(Reason.BAD_CLIP, f"A channel of {where} has {counts}")
            duration = max(duration, self._last_time(times, where))
            kept.append(KeptChannel(position, node, path, interpolation, times, values))
        return KeptClip(name, duration, tuple(kept), tuple(skipped))

    def _last_time(self, span: Span, where: str) -> float:
        if span not in self._last_times:
            times = self._glb.array(span)[:, 0]
            if np.isnan(times[0]) or not (times[1:] > times[:-1]).all():
                raise Refusal(Reason.BAD_CLIP, f"The key times of {where} do not rise")
            self._last_times[span] = float(times[-1])
        return self._last_times[span]
