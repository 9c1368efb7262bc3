"""Key times that rise strictly, as the engine demands."""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.text import plural
from asset_studio.repair.gltf.channels import read_keys, samplers_in_use, write_keys
from asset_studio.repair.work import Done, Work, cannot


def part_keys(work: Work) -> Done | None:
    """Two keys at one time are a jump, and stay one. Keys that go back in time have no meaning to keep."""
    changed = 0
    for sampler, _ in samplers_in_use(work.draft.clips()):
        times, values = read_keys(work.draft, sampler)
        if not (np.diff(times) >= 0).all():
            remedy = "In Blender, export it again with Sampling Animations ticked."
            raise cannot("a clip's key times go backwards or are not numbers", remedy)
        if (np.diff(times) == 0).any():
            times, values = _parted(times, values)
            write_keys(work.draft, sampler, times, values)
            changed += 1
    return Done(f"Parted the keys that shared a time, in {plural(changed, 'channel')}.") if changed else None


def _parted(times: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Of the keys at one time, the last stays there, and the first goes just before it."""
    last = np.append(np.diff(times) > 0, True)
    first = np.append(True, last[:-1])
    earlier = np.nextafter(times, np.float32(-np.inf))
    has_room = earlier > np.append(0, times[:-1])
    kept = last | (first & has_room)
    return np.where(last, times, earlier)[kept], values[kept]
