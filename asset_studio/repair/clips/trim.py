"""Cuts a clip down to a stretch of time, or copies that stretch as a new clip."""

import copy

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.clip import Channel
from asset_studio.repair.clips.choose import clip_names, report_unmatched
from asset_studio.repair.clips.patterns import clip_keys, named
from asset_studio.repair.gltf.channels import is_cubic, read_keys, samplers_in_use, write_keys
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import Json
from asset_studio.repair.step_values.clip_range import ClipRange
from asset_studio.repair.work import Done, Work, cannot

_SAME_TIME = 5e-6
_ARC_PIECES = 8
"""Keys are unit quaternions, which a cubic's points are not. So a cut span is fitted in pieces."""


def trim_clip(work: Work) -> Done | None:
    draft, names = work.draft, clip_names(work)
    wanted: ClipRange = work.value.among({*names, *clip_keys(names)})
    found = named(wanted.name, names)
    if not found:
        report_unmatched(work, [wanted.name])
        return None
    is_copy = wanted.new not in ("", wanted.name)
    if is_copy and wanted.new in names:
        raise cannot(f'there is a clip called "{wanted.new}" already', "Give the new clip another name.")
    said = []
    for index in found[:1] if is_copy else found:
        animation, clip = draft.all("animations")[index], draft.model.animations[index]
        length = clip.duration
        start, end = (_as_key(min(seconds, length), clip.key_times) for seconds in (wanted.start, wanted.end))
        if start >= end:
            cause = f'the clip "{names[index]}" lasts {length:.4g} s, so nothing follows {wanted.start:g} s'
            raise cannot(cause, "Give times in seconds, within the clip.")
        stretch = f'{start:.4g} to {end:.4g} s of the clip "{names[index]}"'
        if is_copy:
            draft.append("animations", animation := copy.deepcopy(animation) | {"name": wanted.new})
            said.append(f'Copied {stretch} as "{wanted.new}".')
        elif (start, end) != (0, length):
            said.append(f"Kept {stretch}, which lasted {length:.4g} s.")
        if (start, end) != (0, length):
            _cut(draft, animation, start, end)
    return Done(" ".join(said), deliberate=True) if said else None


def _as_key(seconds: float, keys: Floats) -> float:
    """A key at 1/3 s is meant by 0.333333, and a STEP channel would show the difference."""
    near = keys[np.abs(keys - seconds) < _SAME_TIME]
    return float(near[0] if len(near) and seconds else np.float32(seconds))


def _cut(draft: Draft, animation: Json, start: float, end: float) -> None:
    for sampler, path in samplers_in_use([animation]):
        times, values = read_keys(draft, sampler)
        if is_cubic(sampler):
            curves = values.reshape(len(times), 3, -1)
            times, values = _cubic_part(times, curves, start, end, path == "rotation")
        else:
            channel = Channel(0, 0, path, sampler.get("interpolation") or "LINEAR", times, values)
            times, values = _plain_part(channel, start, end)
        write_keys(draft, sampler, times.astype(np.float64) - start, values)


def _plain_part(channel: Channel, start: float, end: float) -> tuple[Floats, Floats]:
    inner = (channel.times > start) & (channel.times <= end)
    last = [] if end in channel.times else [end]
    values = [channel.sample(start), channel.values[inner], channel.sample(last)]
    return np.concatenate([[start], channel.times[inner], last]), np.vstack(values)


def _cubic_part(keys: Floats, values: Floats, start: float, end: float, turns: bool) -> tuple[Floats, Floats]:
    """A piece of a cubic is the cubic through the piece's own ends and slopes."""
    times = np.union1d([start, end], keys[(keys > start) & (keys < end)])
    if turns:
        edges = ((start, times[:2]), (end, times[-2:]))
        pieces = [np.linspace(span[0], span[1], _ARC_PIECES + 1) for at, span in edges if at not in keys]
        times = np.unique(np.concatenate([times, *pieces]).astype(np.float32)).astype(np.float64)
    (_, arriving), (points, leaving) = (_hermite(keys, values, times, after) for after in (False, True))
    if turns:
        lengths = np.maximum(np.linalg.norm(points, axis=1, keepdims=True), 1e-12)
        points, is_new = points / lengths, ~np.isin(times, keys)
        for slopes, step in ((arriving, 1), (leaving, -1)):
            on_sphere = (slopes - points * (slopes * points).sum(axis=1, keepdims=True)) / lengths
            in_cut_span = is_new | np.roll(is_new, step)
            slopes[in_cut_span] = on_sphere[in_cut_span]
    return times, np.stack([arriving, points, leaving], axis=1)


def _hermite(keys: Floats, values: Floats, times: Floats, after: bool) -> tuple[Floats, Floats]:
    """The points at `times`, and the slopes just after or just before them. It is level outside its keys."""
    following = np.searchsorted(keys, times, side="right" if after else "left")
    left, right = np.maximum(following - 1, 0), np.minimum(following, len(keys) - 1)
    span = (keys[right].astype(np.float64) - keys[left])[:, None]
    rate = np.divide(1, span, out=np.zeros_like(span), where=span > 0)
    t = (times - keys[left])[:, None] * rate
    rise, first, last = values[right, 1] - values[left, 1], values[left, 2] * span, values[right, 0] * span
    square, cube = 3 * rise - 2 * first - last, first + last - 2 * rise
    points = values[left, 1] + t * (first + t * (square + t * cube))
    return points, (first + t * (2 * square + 3 * t * cube)) * rate
