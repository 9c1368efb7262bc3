"""Clips, and sampling their channels."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from asset_studio.core.arrays import Floats, Ints, frozen
from asset_studio.core.caching import cached_property
from asset_studio.core.errors import Advice
from asset_studio.core.gltf.transforms import normalized, slerp


@dataclass(frozen=True, slots=True, eq=False)
class Channel:
    """The keys that move one property of one node."""

    index: int
    """Its place among the file's channels of this clip."""
    node: int
    path: str
    """translation, rotation, scale or weights."""
    interpolation: str
    """LINEAR, STEP or CUBICSPLINE."""
    times: Floats = field(repr=False)
    """(keys,) float32, never falling."""
    values: Floats = field(repr=False)
    """(keys, width), or (keys, 3, width) with the in tangent, value and out tangent of a CUBICSPLINE."""

    def sample(self, times: ArrayLike) -> Floats:
        """(len(times), width). Times outside the keys take the first or the last."""
        at = np.atleast_1d(np.asarray(times, np.float32))
        after = np.searchsorted(self.times, at, side="right")
        last = len(self.times) - 1
        return _blend(self, self.times, self.values, np.maximum(after - 1, 0), np.minimum(after, last), at)


class ChannelGroup:
    """Channels of one path, interpolation and width, laid end to end so that one search samples them all."""

    def __init__(self, channels: Sequence[Channel]) -> None:
        self._example = channels[0]
        self.path = channels[0].path
        self.nodes = np.array([channel.node for channel in channels])
        counts = np.array([len(channel.times) for channel in channels])
        self._last = np.cumsum(counts) - 1
        self._first = self._last - counts + 1
        self._times = np.concatenate([channel.times for channel in channels])
        self._values = np.concatenate([channel.values for channel in channels])
        # Complex numbers sort by their real part first, here the channel, and then by the time.
        self._order = np.arange(len(channels), dtype=np.float64)
        self._keys = np.repeat(self._order, counts) + 1j * self._times

    def sample(self, time: float) -> Floats:
        """(channels, width)."""
        # Keys are float32, so a time typed as a key's own must round the same way to land on it.
        at = np.float32(np.clip(time, -1e30, 1e30))
        after = np.searchsorted(self._keys, self._order + 1j * float(at), side="right")
        left, right = np.maximum(after - 1, self._first), np.minimum(after, self._last)
        return _blend(self._example, self._times, self._values, left, right, at)


def _blend(kind: Channel, times: Floats, values: Floats, left: Ints, right: Ints, at: ArrayLike) -> Floats:
    if kind.interpolation == "STEP":
        return np.take(values, left, axis=0)
    start = times[left].astype(np.float64)
    span = times[right] - start
    share = np.divide(np.asarray(at) - start, span, out=np.zeros_like(span), where=span > 0)
    if kind.interpolation == "LINEAR" and kind.path == "rotation":
        return slerp(values[left], values[right], share)
    t = share[:, None]
    if kind.interpolation == "LINEAR":
        straight: Floats = values[left] * (1 - t) + values[right] * t
        return straight
    ease = t * t * (3 - 2 * t)
    tangents = values[left, 2] * (t * (1 - t) ** 2) - values[right, 0] * (t * t * (1 - t))
    blended: Floats = values[left, 1] * (1 - ease) + values[right, 1] * ease + tangents * span[:, None]
    return normalized(blended) if kind.path == "rotation" else blended


Decoded = tuple[Sequence[Channel], Sequence[Advice]]


class Clip:
    """A named animation. Given a function in place of channels, it decodes them on first use."""

    def __init__(self, index: int, name: str, channels: Sequence[Channel] | Callable[[], Decoded]) -> None:
        self.index = index
        self.name = name
        self.is_named = True
        """False where the file gives it no name, so that `name` is made from its index."""
        self.extras: object = None
        self._source = channels

    def __repr__(self) -> str:
        return f"Clip({self.index}, {self.name!r})"

    def __reduce__(self) -> tuple[object, ...]:
        """A copy is decoded already, and needs no file."""
        known = {"duration": self.duration, "channel_count": self.channel_count}
        said = {"is_named": self.is_named, "extras": self.extras}
        return (
            Clip,
            (self.index, self.name, partial(_split, *_joined(self.channels), self.advice)),
            known | said,
        )

    @cached_property
    def channel_count(self) -> int:
        return len(self.channels)

    @cached_property
    def channels(self) -> tuple[Channel, ...]:
        return tuple(self._decoded[0])

    @property
    def advice(self) -> tuple[Advice, ...]:
        """Why a channel of the file is missing from `channels`."""
        return tuple(self._decoded[1])

    @cached_property
    def duration(self) -> float:
        """Seconds from 0 to the latest key."""
        return max([0.0, *(float(channel.times[-1]) for channel in self.channels)])

    @cached_property
    def key_times(self) -> Floats:
        """Every time at which some channel has a key, rising."""
        return frozen(np.unique(np.concatenate([np.empty(0, np.float32), *(c.times for c in self.channels)])))

    @cached_property
    def groups(self) -> tuple[ChannelGroup, ...]:
        alike: dict[tuple[str, str, int], list[Channel]] = {}
        for channel in self.channels:
            alike.setdefault((channel.path, channel.interpolation, channel.values.shape[-1]), []).append(
                channel
            )
        return tuple(ChannelGroup(channels) for channels in alike.values())

    @cached_property
    def _decoded(self) -> Decoded:
        return self._source() if callable(self._source) else (self._source, ())


_Layout = list[tuple[int, int, str, str, tuple[int, ...]]]


def _joined(channels: Sequence[Channel]) -> tuple[_Layout, Floats, Floats]:
    """All times and all values as two arrays. Pickling a rig's thousands one by one takes half a second."""
    nothing = np.empty(0, np.float32)
    return (
        [(each.index, each.node, each.path, each.interpolation, each.values.shape) for each in channels],
        np.concatenate([nothing, *(each.times for each in channels)]),
        np.concatenate([nothing, *(each.values for each in channels)], axis=None),
    )


def _split(layout: _Layout, times: Floats, values: Floats, advice: Sequence[Advice]) -> Decoded:
    channels = []
    times, values = frozen(times), frozen(values)
    for index, node, path, interpolation, shape in layout:
        keys, size = shape[0], math.prod(shape)
        channels.append(Channel(index, node, path, interpolation, times[:keys], values[:size].reshape(shape)))
        times, values = times[keys:], values[size:]
    return channels, advice


def opening_clip(clips: Sequence[Clip]) -> Clip | None:
    """A character looks most like itself when idle, and a file's first clip is often a death."""
    idle = [clip for clip in clips if "idle" in clip.name.lower()]
    return min(idle, key=lambda clip: len(clip.name)) if idle else next(iter(clips), None)
