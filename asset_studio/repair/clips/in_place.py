"""Takes the travel out of clips, so that the game's code can move the model instead."""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.clip import Clip
from asset_studio.repair.clips.choose import clip_names, matching, report_unmatched
from asset_studio.repair.clips.motion import SPEED_KEY, MotionGauge, key_times, offsets_at
from asset_studio.repair.gltf.channels import own_sampler, write_keys
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.placement import scale_factor
from asset_studio.repair.work import Done, Work

_MOST_NAMED = 12


def play_in_place(work: Work) -> Done | None:
    draft, (matched, idle) = work.draft, matching(work)
    report_unmatched(work, idle)
    gauge, speeds = MotionGauge(draft.model), []
    for clip, name, is_wanted in zip(draft.model.animations, clip_names(work), matched, strict=True):
        if not (travel := gauge.travel(clip) if is_wanted else None):
            continue
        for node, offsets in (
            *zip(travel.nodes, travel.offsets + travel.starts[:, None], strict=True),
            *gauge.companions(clip, travel),
        ):
            _hold_back(draft, gauge, clip, node, travel.times, offsets)
        speed, animation = travel.distance / clip.duration, draft.all("animations")[clip.index]
        if isinstance(extras := animation.get("extras") or {}, dict):
            animation["extras"] = extras | {SPEED_KEY: speed / scale_factor(draft.model)}
        speeds.append(f'"{name}" ({speed:.2f} m/s)')
    if not speeds:
        return None
    more = f" and {len(speeds) - _MOST_NAMED} more" if speeds[_MOST_NAMED:] else ""
    resized = any(step.code in ("height", "scale") for step in work.request.steps)
    when = " That is at its size at this step; inspect gives the final speed." if resized else ""
    return Done(f"Took the travel out of {', '.join(speeds[:_MOST_NAMED])}{more}.{when}", deliberate=True)


def _hold_back(
    draft: Draft, gauge: MotionGauge, clip: Clip, node: int, known: Floats, offsets: Floats
) -> None:
    """Subtracts `offsets`, which are in the world at the times `known`, from a node's translation."""
    channel = [each for each in clip.channels if (each.node, each.path) == (node, "translation")][-1]
    resampled, times = channel.interpolation == "CUBICSPLINE", key_times(channel)
    if channel.interpolation != "STEP" and not np.isin(known, times).all():
        times, resampled = np.union1d(times, known), True
    values = channel.sample(times) if resampled else channel.values
    steps = np.diff(offsets_at(times, known, offsets), axis=0, prepend=0)
    local = np.einsum("tij,tj->ti", np.linalg.pinv(gauge.above(clip, node, times)), steps).cumsum(axis=0)
    animation = draft.all("animations")[clip.index]
    sampler = own_sampler(animation, animation["channels"][channel.index])
    write_keys(draft, sampler, times, values - local)
    if resampled:
        sampler["interpolation"] = "LINEAR"
