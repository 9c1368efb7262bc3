"""Turns any channels into values at shared times, and those into as few LINEAR keys as follow them."""

import math
from collections.abc import Sequence

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats, Ints
from asset_studio.core.gltf.clip import Channel
from asset_studio.repair.retarget.rotations import length

_FRAME = 1 / 30
_LONG_GAP = 1 / 20
_MOST_PIECES = 120
_CUBIC_PIECES = 3
_NOISE = 1e-5
_JUMP = 1e-3  # the seconds that a step takes


def sample_times(channels: Sequence[Channel]) -> Floats:
    """Every key's time, one just before each step, and enough between them to follow a curve."""
    keys = {id(each.times): each.times for each in channels}.values()
    times = np.unique(np.maximum(np.concatenate(list(keys)), 0))
    gaps = np.diff(times).astype(float)
    pieces = np.where(gaps > _LONG_GAP, np.minimum(np.ceil(gaps / _FRAME - 0.01), _MOST_PIECES), 1)
    if any(each.interpolation == "CUBICSPLINE" for each in channels):
        pieces *= _CUBIC_PIECES
    ends = np.concatenate([[0], np.cumsum(pieces)])
    filled = np.interp(np.arange(ends[-1] + 1), ends, times).astype(np.float32)
    repeating = [each for each in keys if len(each) > 2 and (each[1:] == each[:-1]).any()]
    jumps = [each[1:][each[1:] == each[:-1]] for each in repeating]
    for each in channels:
        if each.interpolation == "STEP" and not _is_still(each):
            jumps.append(each.times[1:][(each.values[1:] != each.values[:-1]).any(axis=1)])
    before = np.concatenate([times[:1], *jumps]) - np.float32(_JUMP)
    return np.union1d(filled, before[before > times[0]])


def sample_into(values: Floats, channel: Channel, times: Floats) -> None:
    """As `Channel.sample`, but with no arithmetic for the keys that exporters bake."""
    if _is_still(channel):
        values[:] = channel.values[0]
    elif channel.values.ndim == 2 and channel.times.tobytes() == times.tobytes():
        values[:] = channel.values
    else:
        values[:] = channel.sample(times)


def _is_still(channel: Channel) -> bool:
    """Exporters give a joint that does not move two keys, which differ by rounding."""
    if len(channel.times) > 2 or channel.interpolation == "CUBICSPLINE":
        return False
    keys = channel.values.tolist()
    return math.dist(keys[0], keys[-1]) <= _NOISE * math.hypot(*keys[0])


def continuous(quaternions: Floats) -> Floats:
    """(tracks, times, 4), each with the sign that is nearer to the one before it."""
    flips = np.where((quaternions[:, 1:] * quaternions[:, :-1]).sum(axis=2) < 0, -1.0, 1.0)
    signs = np.cumprod(np.hstack([np.where(quaternions[:, :1, 3] < 0, -1.0, 1.0), flips]), axis=1)
    result: Floats = quaternions * signs[..., None]
    return result


def needed_keys(times: Floats, values: Floats, tolerances: Floats, spherical: bool) -> AnyArray:
    """(tracks, times): the keys between which blending stays within each track's tolerance of `values`.

    Each round adds the worst key of every span, in all tracks at once. A still track keeps its first.
    """
    kept = np.zeros(values.shape[:2], bool)
    rows = np.flatnonzero(length(values - values[:, :1]).max(axis=1) > tolerances)
    kept[:, 0] = True
    if not len(rows):
        return kept
    count, values = len(times), values[rows]
    seconds, limits = np.tile(times.astype(float), len(rows)), np.repeat(tolerances[rows], count)
    flat, marks = values.reshape(-1, values.shape[2]), np.ones(len(seconds), bool)

    def errors_between(left: Ints, at: Ints, right: Ints) -> tuple[Floats, Floats]:
        start = seconds[left]
        share = (seconds[at] - start) / (seconds[right] - start)
        first, wanted, last = (flat.take(each, axis=0) for each in (left, at, right))
        return _errors(first, last, wanted, share, spherical) / limits[at], share

    # A key that its own neighbours cannot stand in for is kept at once, which saves most rounds.
    at = np.arange(len(marks)).reshape(-1, count)[:, 1:-1].reshape(-1)
    marks[at] = errors_between(at - 1, at, at + 1)[0] > 1
    at, keys = np.flatnonzero(~marks), np.flatnonzero(marks)
    after = np.searchsorted(keys, at)
    left, right = keys[after - 1], keys[after]
    while len(at):
        errors, share = errors_between(left, at, right)
        opens = at == left + 1
        starts, span = np.flatnonzero(opens), np.cumsum(opens) - 1
        # Favouring the middle keeps the rounds few where a long clip repeats itself.
        scores = errors * (1 + 4 * share * (1 - share))
        best = at * (scores >= np.maximum.reduceat(scores, starts)[span])
        chosen = np.maximum.reduceat(best, starts)[span]
        rough = np.maximum.reduceat(errors, starts)[span] > 1
        marks[chosen[rough]] = True
        doubtful = np.flatnonzero(rough & (at != chosen))
        at, left, right, chosen = at[doubtful], left[doubtful], right[doubtful], chosen[doubtful]
        left, right = np.where(at > chosen, chosen, left), np.where(at < chosen, chosen, right)
    kept[rows] = marks.reshape(-1, count)
    return kept


def _errors(start: Floats, end: Floats, wanted: Floats, share: Floats, spherical: bool) -> Floats:
    first, second, too_far = 1 - share, share, np.zeros(len(share))
    if spherical:
        cosine = np.einsum("ij,ij->i", start, end)
        angle = np.arccos(np.clip(cosine, 0, 1 - 1e-12))
        first, second = np.sin(first * angle) / np.sin(angle), np.sin(second * angle) / np.sin(angle)
        too_far += cosine < 0.1  # near half a turn, a player may go the other way round
    gap = start * first[:, None] + end * second[:, None] - wanted
    result: Floats = length(gap) + too_far
    return result
