"""CUBICSPLINE keys to LINEAR ones."""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.clip import Channel
from asset_studio.core.gltf.transforms import normalized
from asset_studio.core.text import plural
from asset_studio.repair.gltf.channels import is_cubic, read_keys, samplers_in_use, write_keys
from asset_studio.repair.work import Done, Work

_TOLERANCE = 1e-4
"""Of a quaternion's parts, or of the range of any other value."""
_MOST_HALVINGS = 7
_PROBES = (0.25, 0.5, 0.75)  # an ease in and out crosses the straight line in the middle


def resample_clips(work: Work) -> Done | None:
    before = after = channels = 0
    for sampler, path in samplers_in_use(work.draft.clips()):
        if is_cubic(sampler):
            keys, values = read_keys(work.draft, sampler)
            curve = Channel(0, 0, path, "CUBICSPLINE", keys, values.reshape(len(keys), 3, -1))
            times = enough_times(curve)
            write_keys(work.draft, sampler, times, _sample(curve, times))
            sampler["interpolation"] = "LINEAR"
            before, after, channels = before + len(keys), after + len(times), channels + 1
    message = f"Resampled {plural(channels, 'cubic channel')}: {plural(before, 'key')} became {after:,}."
    return Done(message) if channels else None


def _sample(curve: Channel, times: Floats) -> Floats:
    values = curve.sample(times)
    return normalized(values) if curve.path == "rotation" else values


def enough_times(curve: Channel) -> Floats:
    """Halves each span until a straight line follows the curve across it."""
    times = np.unique(curve.times)
    for _ in range(_MOST_HALVINGS):
        values = _sample(curve, times)
        line = Channel(0, 0, curve.path, "LINEAR", times, values)
        probes = (times[:-1, None] + np.diff(times)[:, None] * _PROBES).reshape(-1)
        wanted = curve.sample(probes)
        extent = 1.0 if curve.path == "rotation" else np.ptp(np.vstack([values, wanted]), axis=0).max()
        gaps = np.abs(wanted - line.sample(probes)).max(axis=1, initial=0).reshape(-1, len(_PROBES))
        rough = gaps.max(axis=1, initial=0) > max(_TOLERANCE * extent, 1e-6 * np.abs(values).max())
        if not rough.any():
            break
        times = np.union1d(times, ((times[:-1] + times[1:]) / 2)[rough])
    return times
