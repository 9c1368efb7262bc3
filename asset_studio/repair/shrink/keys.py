"""Stores a draft's clips without the keys that blending gives anyway."""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats
from asset_studio.core.gltf.transforms import IDENTITY
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import Json
from asset_studio.repair.retarget.keys import continuous, needed_keys
from asset_studio.repair.shrink.quantise import quantised_rotations
from asset_studio.repair.shrink.storage import BlockStore, DataBlock, Use
from asset_studio.targets.intake import Intake

_SAFE, _LOSSY = 1e-5, 1e-4
"""How far a key may be from what blending gives, as a share of its track's largest value."""
_TIMES_JSON = 110  # bytes of one more accessor


@dataclass(slots=True, eq=False)
class _SamplerKeys:
    """The keys of a sampler, and of all others that hold the same."""

    times: DataBlock
    values: DataBlock
    path: str
    interpolation: str
    still: tuple[float, ...] | None = None
    """Its one value, if it has no other."""


class KeyWriter:
    """Rewrites every clip of a draft. Each keeps its name, its place and its length."""

    def __init__(self, draft: Draft, store: BlockStore, intake: Intake, lossy: bool) -> None:
        self.dropped = 0
        self.quantised = False
        self._draft, self._store, self._intake, self._lossy = draft, store, intake, lossy
        self._tolerance = _LOSSY if lossy else _SAFE
        self._tracks: dict[object, _SamplerKeys] = {}
        self._samplers: dict[_SamplerKeys, Json] = {}
        self._times: dict[DataBlock, int] = {}

    def write(self) -> None:
        clips = [
            (clip, [self._track(clip, each) for each in clip["channels"]]) for clip in self._draft.clips()
        ]
        before = sum(len(track.times.values) for _, tracks in clips for track in tracks)
        groups: dict[object, list[_SamplerKeys]] = defaultdict(list)
        for track in filter(_can_thin, self._tracks.values()):
            shape = track.values.values.shape
            groups[track.times.values.tobytes(), track.path, track.interpolation, shape].append(track)
        for group in groups.values():
            self._thin(group)
        self.dropped = before - sum(self._write_clip(*each) for each in clips)

    def _track(self, clip: Json, channel: Json) -> _SamplerKeys:
        sampler = clip["samplers"][channel["sampler"]]
        times, values = self._store.read(sampler["input"]), self._store.read(sampler["output"])
        how = channel["target"].get("path"), sampler.get("interpolation") or "LINEAR"
        key = (times.values.tobytes(), values.values.tobytes(), values.values.dtype, *how)
        if key not in self._tracks:
            self._tracks[key] = _SamplerKeys(times, values, *how)
        return self._tracks[key]

    def _thin(self, tracks: list[_SamplerKeys]) -> None:
        first = tracks[0]
        times = first.times.floats[:, 0]
        values = np.stack([each.values.floats for each in tracks]).reshape(len(tracks), len(times), -1)
        if not (np.isfinite(values).all() and (np.diff(times) > 0).all()):
            return
        kept = self._needed(times, values.astype(float), first)
        is_still = kept.sum(axis=1) == 1
        kept[:, -1] = True  # a clip lasts until its latest key
        ends = replace(first.times, values=first.times.values[[0, -1]][: len(times)])
        for track, rows, still, row in zip(tracks, kept, is_still, values, strict=True):
            keys = track.values.values.reshape(len(times), -1)
            if still:
                track.times, track.still, keys = ends, tuple(row[0].tolist()), keys[[0] * len(ends.values)]
            elif keys[~rows].nbytes > 4 * rows.sum() + _TIMES_JSON:  # it pays for times of its own
                track.times, keys = replace(track.times, values=track.times.values[rows]), keys[rows]
            track.values = replace(track.values, values=keys.reshape(-1, track.values.values.shape[1]))

    def _needed(self, times: Floats, values: Floats, example: _SamplerKeys) -> AnyArray:
        if example.interpolation == "STEP":
            changes = (values[:, 1:] != values[:, :-1]).any(axis=2)
            return np.column_stack([np.ones(len(values), bool), changes])
        turns = example.path == "rotation"
        values = continuous(values) if turns else values
        return needed_keys(times, values, self._tolerance * np.abs(values).max(axis=(1, 2)) + 1e-12, turns)

    def _write_clip(self, clip: Json, tracks: list[_SamplerKeys]) -> int:
        """Returns how many keys its channels have now."""
        pairs = list(zip(clip["channels"], tracks, strict=True))
        if not self._intake.needs_rest_channels:
            # Of those that last longest, one that moves if there is one.
            last = max(pairs, key=lambda each: (each[1].times.values[-1, 0], not self._rests(*each)))
            pairs = [each for each in pairs if each is last or not self._rests(*each)]
        old = clip["samplers"]
        samplers: list[Json] = []
        places: dict[object, int] = {}
        for channel, track in pairs:
            labels = {key: value for key, value in old[channel["sampler"]].items() if key.startswith("ext")}
            key = (track, repr(labels))
            if key not in places:
                places[key] = len(samplers)
                samplers.append(self._sampler(track) | labels)
            channel["sampler"] = places[key]
        clip |= {"channels": [channel for channel, _ in pairs], "samplers": samplers}
        return sum(len(track.times.values) for _, track in pairs)

    def _rests(self, channel: Json, track: _SamplerKeys) -> bool:
        if track.still is None or track.path not in IDENTITY or channel["target"].get("node") is None:
            return False
        node = self._draft.json["nodes"][channel["target"]["node"]]
        rest = node.get(track.path) or IDENTITY[track.path]
        gap = max(abs(one - other) for one, other in zip(rest, track.still, strict=True))
        return "matrix" not in node and gap <= self._tolerance * max(map(abs, rest))

    def _sampler(self, track: _SamplerKeys) -> Json:
        if track not in self._samplers:
            values = track.values
            if self._lossy and track.path == "rotation" and track.interpolation != "CUBICSPLINE":
                values = quantised_rotations(values)
                self.quantised |= values is not track.values
            if track.times not in self._times:
                self._times[track.times] = self._store.add(track.times, Use.TIMES, bounds=True)
            sampler = {"input": self._times[track.times], "output": self._store.add(values, Use.OTHER)}
            how = {} if track.interpolation == "LINEAR" else {"interpolation": track.interpolation}
            self._samplers[track] = sampler | how
        return self._samplers[track]


def _can_thin(track: _SamplerKeys) -> bool:
    keys, rows = len(track.times.values), len(track.values.values)
    matches = keys > 0 and (
        rows == keys if track.path in IDENTITY else track.path == "weights" and rows % keys == 0
    )
    return matches and track.interpolation in ("LINEAR", "STEP")
