"""Turns any channels into values at shared times, and those into as few LINEAR keys as follow them."""

from collections.abc import Sequence

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats
from asset_studio.core.gltf.clip import Channel

_FRAME = 1 / 30
_LONG_GAP = 1 / 20
_MOST_PIECES = 120
_CUBIC_PIECES = 3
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
        if each.interpolation == "STEP" and each.values[1:].tobytes() != each.values[:-1].tobytes():
            jumps.append(each.times[1:][(each.values[1:] != each.values[:-1]).any(axis=1)])
    before = np.concatenate([times[:1], *jumps]) - np.float32(_JUMP)
    return np.union1d(filled, before[before > times[0]])


def sample_into(values: Floats, channel: Channel, times: Floats) -> None:
    """As `Channel.sample`, but with no arithmetic for the keys that exporters bake."""
    keys = channel.values
    if channel.interpolation == "CUBICSPLINE":
        values[:] = channel.sample(times)
    elif keys[1:].tobytes() == keys[:-1].tobytes():
        values[:] = keys[0]
    else:
        values[:] = keys if channel.times.tobytes() == times.tobytes() else channel.sample(times)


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
    count, seconds = len(times), times.astype(float)
    kept = np.zeros(values.shape[:2], bool)
    rows = np.flatnonzero(np.linalg.norm(values - values[:, :1], axis=2).max(axis=1) > tolerances)
    kept[:, 0] = kept[rows, -1] = True
    flat, marks = values.reshape(-1, values.shape[2]), kept.reshape(-1)
    # The keys that are still in doubt, and the kept ones on either side of each.
    at = (rows[:, None] * count + np.arange(1, count - 1)).reshape(-1)
    left = at - at % count
    right = left + count - 1
    while len(at):
        start = seconds[left % count]
        share = (seconds[at % count] - start) / (seconds[right % count] - start)
        errors = _errors(flat[left], flat[right], flat[at], share, spherical)
        opens = np.diff(left, prepend=-1) != 0
        starts, span = np.flatnonzero(opens), np.cumsum(opens) - 1
        # Favouring the middle keeps the rounds few where a long clip repeats itself.
        scores = errors * (1 + 4 * share * (1 - share))
        best = np.where(scores >= np.maximum.reduceat(scores, starts)[span], at, 0)
        chosen = np.maximum.reduceat(best, starts)[span]
        rough = np.maximum.reduceat(errors, starts)[span] > tolerances[at // count]
        marks[chosen[rough]] = True
        left, right = np.where(at > chosen, chosen, left), np.where(at < chosen, chosen, right)
        doubtful = rough & (at != chosen)
        at, left, right = at[doubtful], left[doubtful], right[doubtful]
    return kept


def _errors(start: Floats, end: Floats, wanted: Floats, share: Floats, spherical: bool) -> Floats:
    first, second, too_far = 1 - share, share, np.zeros(len(share))
    if spherical:
        cosine = np.einsum("ij,ij->i", start, end)
        angle = np.arccos(np.clip(cosine, 0, 1 - 1e-12))
        first, second = np.sin(first * angle) / np.sin(angle), np.sin(second * angle) / np.sin(angle)
        too_far += cosine < 0.1  # near half a turn, a player may go the other way round
    gap = start * first[:, None] + end * second[:, None] - wanted
    result: Floats = np.sqrt(np.einsum("ij,ij->i", gap, gap)) + too_far
    return result
