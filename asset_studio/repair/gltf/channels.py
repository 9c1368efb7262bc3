"""Reads, writes and removes the keys of a draft's clips."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.accessors import read_floats
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import Json


def clip_name(animation: Json, index: int) -> str:
    return str(animation.get("name") or index)


def samplers_in_use(animations: Iterable[Json]) -> Iterator[tuple[Json, str]]:
    """Each sampler that a channel names, once, with that channel's path."""
    for animation in animations:
        paths = {each.get("sampler") or 0: each["target"].get("path", "") for each in animation["channels"]}
        yield from ((animation["samplers"][index], path) for index, path in paths.items())


def own_sampler(animation: Json, channel: Json) -> Json:
    """The channel's sampler, copied first if another channel uses it too."""
    samplers: list[Json] = animation["samplers"]
    index = channel.get("sampler") or 0
    if sum((each.get("sampler") or 0) == index for each in animation["channels"]) > 1:
        samplers.append(dict(samplers[index]))
        index = channel["sampler"] = len(samplers) - 1
    return samplers[index]


def is_cubic(sampler: Json) -> bool:
    return sampler.get("interpolation") == "CUBICSPLINE"


def read_keys(draft: Draft, sampler: Json) -> tuple[Floats, Floats]:
    """The times, and a row of values for each."""
    times = read_floats(draft.document, sampler["input"]).reshape(-1)
    return times, read_floats(draft.document, sampler["output"]).reshape(len(times), -1)


def write_keys(draft: Draft, sampler: Json, times: Floats, values: Floats) -> None:
    width = read_floats(draft.document, sampler["output"]).shape[1]
    sampler["input"] = draft.add_accessor(times, bounds=True, like=sampler["input"])
    sampler["output"] = draft.add_accessor(values.reshape(-1, width), like=sampler["output"])


def drop_channels(draft: Draft, unwanted: Callable[[Json], bool], still_node: int) -> int:
    """Removes the channels whose target is `unwanted`, and counts them. Every clip keeps its length.

    A clip that would be left empty holds `still_node` at rest instead.
    """
    dropped = 0
    for animation in draft.clips():
        kept = [each for each in animation["channels"] if not unwanted(each["target"])]
        if len(kept) == len(animation["channels"]):
            continue
        dropped += len(animation["channels"]) - len(kept)
        samplers = animation["samplers"]
        end = max(_end(draft, samplers[each.get("sampler") or 0]) for each in animation["channels"])
        used = sorted({each.get("sampler") or 0 for each in kept})
        animation["samplers"] = [samplers[index] for index in used]
        animation["channels"] = [each | {"sampler": used.index(each.get("sampler") or 0)} for each in kept]
        if not kept:
            _hold_at_rest(draft, animation, still_node, end)
        elif all(_end(draft, each) < end for each in animation["samplers"]):
            _hold_until(draft, animation["samplers"][0], end)
    return dropped


def _end(draft: Draft, sampler: Json) -> float:
    return float(read_floats(draft.document, sampler["input"]).max(initial=0))


def _hold_at_rest(draft: Draft, animation: Json, node: int, end: float) -> None:
    entry = draft.json["nodes"][node]
    if entry.get("matrix"):  # such a node may not be keyed
        entry["children"] = [*(entry.get("children") or ()), node := draft.append("nodes", {})]
        entry = {}
    keys = {
        "input": draft.add_accessor(np.array([end]), bounds=True),
        "output": draft.add_accessor(np.array([entry.get("translation") or (0, 0, 0)], float)),
    }
    animation["samplers"] = [keys]
    animation["channels"] = [{"sampler": 0, "target": {"node": node, "path": "translation"}}]


def _hold_until(draft: Draft, sampler: Json, end: float) -> None:
    times, values = read_keys(draft, sampler)
    values = np.vstack([values, values[-1:]])
    if is_cubic(sampler):
        tangents = values.reshape(len(values), 3, -1)
        tangents[-2, 2] = tangents[-1, 0] = tangents[-1, 2] = 0
    write_keys(draft, sampler, np.append(times, end), values)
