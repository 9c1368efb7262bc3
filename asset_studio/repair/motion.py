"""Where nodes are at many instants at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.clip import Channel, Clip
from asset_studio.core.gltf.model import Model, Node
from asset_studio.core.gltf.transforms import compose

_MOST_FRAMES = 3000
_MOST_MATRICES = 500_000
_FEWEST_A_CLIP = 8


@dataclass(frozen=True, slots=True)
class Frames:
    """The instants at which a model is measured.

    Frame 0 is the rest pose. Each clip's instants follow, in the file's order.
    """

    times: Sequence[Floats]

    @classmethod
    def covering(cls, *models: Model) -> "Frames":
        """The keys of models with the same clips, and the middle of each span. Long clips are thinned."""
        budget = min(_MOST_FRAMES, _MOST_MATRICES // max(len(models[0].all_nodes), 1))
        most = max(_FEWEST_A_CLIP, budget // max(len(models[0].animations), 1))
        return cls(
            [_instants(clips, most) for clips in zip(*(each.animations for each in models), strict=True)]
        )

    @property
    def count(self) -> int:
        return 1 + sum(map(len, self.times))

    def clip_at(self, frame: int) -> int | None:
        return int(np.searchsorted(np.cumsum([len(each) for each in self.times]), frame)) if frame else None


def _instants(clips: Sequence[Clip], most: int) -> Floats:
    keys = np.unique(np.concatenate([[0.0], *(clip.key_times for clip in clips)]))
    times = np.sort(np.concatenate([keys, (keys[1:] + keys[:-1]) / 2]))
    thinned: Floats = times[np.linspace(0, len(times) - 1, min(most, len(times))).round().astype(int)]
    return thinned


class Motion:
    """Places a model's nodes at many instants at once.

    Each array has a row for every frame, or a single row if it never changes.
    """

    def __init__(self, model: Model, frames: Frames) -> None:
        self._model = model
        self._frames = frames
        self._world: dict[int, Floats] = {}
        self._roots = {root.index for root in model.scene.children}
        self._channels: dict[tuple[int, str], list[tuple[slice, Floats, Channel]]] = {}
        start = 1
        for clip, times in zip(model.animations, frames.times, strict=True):
            rows = slice(start, start := start + len(times))
            for channel in clip.channels:
                self._channels.setdefault((channel.node, channel.path), []).append((rows, times, channel))

    def world(self, node: int) -> Floats:
        """(frames, 4, 4)."""
        chain = []
        above = node
        while above >= 0 and above not in self._world:
            chain.append(above)
            above = -1 if above in self._roots else int(self._model.parents[above])
        matrix = self._world[above] if above >= 0 else np.eye(4)[None]
        for each in reversed(chain):
            matrix = self._world[each] = matrix @ self._local(self._model.all_nodes[each])
        return matrix

    def morph_weights(self, node: Node) -> Floats:
        """(frames, targets)."""
        return self._track(node.index, "weights", node.morph_weights)

    def _local(self, node: Node) -> Floats:
        tracks = [
            self._track(node.index, path, getattr(node, path))
            for path in ("translation", "rotation", "scale")
        ]
        rows = max(map(len, tracks))
        if rows == 1 and node.matrix is not None:
            return node.matrix[None]
        return compose(*(np.broadcast_to(track, (rows, track.shape[1])) for track in tracks))

    def _track(self, node: int, path: str, rest: tuple[float, ...]) -> Floats:
        channels = self._channels.get((node, path), ())
        values = np.tile(np.array(rest, float), (self._frames.count if channels else 1, 1))
        for rows, times, channel in channels:
            still = channel.interpolation != "CUBICSPLINE" and (channel.values == channel.values[0]).all()
            values[rows] = channel.values[0] if still else channel.sample(times)
        return values
