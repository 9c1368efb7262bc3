"""Makes the clips of one model for another, one at a time."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.clip import Channel, Clip
from asset_studio.core.gltf.model import Model
from asset_studio.core.limits import require_at_most
from asset_studio.repair.retarget.joint_map import RigMatch
from asset_studio.repair.retarget.keys import continuous, needed_keys, sample_times
from asset_studio.repair.retarget.matching import match_rigs
from asset_studio.repair.retarget.rotations import length
from asset_studio.repair.retarget.skeleton import Skeleton
from asset_studio.repair.retarget.transfer import Transfer

MAX_RIG_NODES = 4_000
MAX_NODE_FRAMES = 20_000_000
_POSED_AT_ONCE = 2**17  # nodes times frames
_TURN = 5e-4
"""How far a quaternion may stray when keys are left out: about a twentieth of a degree."""
_SHARE = 1e-4
"""The same for a place, as a share of the rig's size; and ten times it for a scale or a morph weight."""


class _Track(NamedTuple):
    """The LINEAR keys of one property of one of the hero's nodes."""

    node: int
    path: str
    times: Floats
    values: Floats


class Retargeter:
    """Matches a source's rig to a hero's, and then makes the source's clips for the hero. It pickles."""

    def __init__(self, hero: Model, source: Model, corrections: Iterable[tuple[str, str]] = ()) -> None:
        for model in (hero, source):
            require_at_most(len(model.all_nodes), MAX_RIG_NODES, "nodes", "Export the character by itself.")
        with np.errstate(all="ignore"):
            self._hero, self._source = Skeleton(hero), Skeleton(source)
            pairing = match_rigs(self._hero, self._source, corrections)
            self._transfer = Transfer(self._hero, self._source, pairing) if pairing.sources else None
        self.joint_map = pairing.joint_map
        followed = {*pairing.sources.values()}
        if pairing.figures:
            followed.update(each for limb in pairing.figures[1].limbs.values() for each in limb)
        followed.update([each for joint in followed for each in self._source.ancestors(joint)])
        self._followed = {self._source.nodes[joint].index for joint in followed}
        self._same = self.joint_map.match is RigMatch.SAME_RIG
        self._copies = self._namesakes(pairing.sources)

    def require_match(self) -> Transfer:
        if self._transfer is None:
            cause, _, remedy = self.joint_map.message.partition(". ")
            raise AssetError("rigs-differ", cause[0].lower() + cause[1:], remedy)
        return self._transfer

    def clip(self, index: int, name: str, place: int = 0) -> Clip:
        """The source's clip of that index, to stand at `place` among the hero's."""
        transfer, clip = self.require_match(), self._source.model.animations[index]
        moving = [each for each in clip.channels if self._is_followed(each)]
        copied = {
            (self._copies[each.node, each.path], each.path): each
            for each in clip.channels
            if (each.node, each.path) in self._copies
        }
        if not moving and not copied:
            cause = f'the clip "{name}" moves no joint that is paired'
            raise AssetError("no-match", cause, "Leave it out, or correct the joint map.")
        with np.errstate(all="ignore"):
            tracks = [*self._posed(moving, transfer), *self._copied(copied)]
        # glTF allows no clip without a channel, and a clip ends with its last key.
        tracks = tracks or [self._still(transfer.keyed[0])]
        if max(each.times[-1] for each in tracks) < clip.duration:
            node, path, times, values = tracks[0]
            times, values = np.append(times, np.float32(clip.duration)), np.vstack([values, values[-1]])
            tracks[0] = _Track(node, path, times, values)
        if not np.isfinite(np.concatenate([each.values for each in tracks], axis=None)).all():
            cause = f'the clip "{name}" moves a joint too far to be stored'
            raise AssetError("bad-gltf", cause, "Export it again.")
        channels = [Channel(at, t.node, t.path, "LINEAR", t.times, t.values) for at, t in enumerate(tracks)]
        return Clip(place, name, channels)

    def left_out(self, index: int) -> Iterator[tuple[str, str]]:
        """What moves in a clip of the source and not on the hero: the path, and the node's name."""
        source = self._source
        for each in source.model.animations[index].channels:
            kept = self._is_followed(each) or (each.node, each.path) in self._copies
            if not kept and each.node in source.place_of:
                values = each.values[:, 1] if each.values.ndim == 3 else each.values
                if len(values) > 1 and np.abs(values - values[0]).max() > 0.01:
                    yield each.path, source.names[source.place_of[each.node]]

    def _is_followed(self, channel: Channel) -> bool:
        paths = ("translation", "rotation", "scale")[: 3 if self._same else 2]
        return channel.node in self._followed and channel.path in paths

    def _namesakes(self, sources: Iterable[int]) -> dict[tuple[int, str], int]:
        """By the source's node and path, the hero's node that takes those keys as they are."""
        hero, source = self._hero, self._source
        joints = {*hero.joints, *(each for joint in sources for each in hero.ancestors(joint))}
        ours = {
            (node.name, hero.nodes[hero.parents[at]].name): at
            for at, node in enumerate(hero.nodes)
            if node.name
        }
        shapes = {node.name: node for node in hero.nodes if node.name and node.morph_weights}
        copies = {}
        for at, node in enumerate(source.nodes):
            if node.name in shapes and len(shapes[node.name].morph_weights) == len(node.morph_weights):
                copies[node.index, "weights"] = shapes[node.name].index
            prop = ours.get((node.name, source.nodes[source.parents[at]].name))
            if self._same and prop and prop not in joints and not hero.nodes[prop].skin:
                copies |= {(node.index, path): hero.nodes[prop].index for path in hero.local}
        return copies

    def _posed(self, moving: list[Channel], transfer: Transfer) -> Iterator[_Track]:
        if not moving:
            return
        hero, times, keyed = self._hero, sample_times(moving), np.array(transfer.keyed)
        nodes = max(len(hero.nodes), len(self._source.nodes))
        require_at_most(nodes * len(times), MAX_NODE_FRAMES, "keys in one clip", "Cut it into shorter clips.")
        runs = np.array_split(times, min(len(times), 1 + nodes * len(times) // _POSED_AT_ONCE))
        parts = [transfer.local(self._source.sampled(moving, run)) for run in runs]
        size = np.ptp(hero.rest.places[keyed], axis=0).max() or 1.0
        tolerances = {
            "translation": _SHARE * size / hero.sizes[np.array(hero.parents)[keyed]].max(axis=1),
            "rotation": np.full(len(keyed), _TURN),
            "scale": 10 * _SHARE * length(hero.local["scale"][keyed]),
        }
        for path in parts[0]:
            tolerance = tolerances[path]
            values, rest = np.hstack([part[path] for part in parts]), hero.local[path][keyed][:, None]
            if path == "rotation":
                values = continuous(values)
                rest = rest * np.where((rest * values[:, :1]).sum(axis=2, keepdims=True) < 0, -1, 1)
            rows = np.flatnonzero(~(length(values - rest).max(axis=1) <= tolerance))
            values = values[rows]
            kept = needed_keys(times, values, tolerance[rows], path == "rotation")
            for node, track, keys in zip(keyed[rows], values.astype(np.float32), kept, strict=True):
                yield _Track(hero.nodes[node].index, path, times[keys], track[keys])

    def _copied(self, channels: Mapping[tuple[int, str], Channel]) -> Iterator[_Track]:
        for (node, path), channel in channels.items():
            times, spherical = sample_times([channel]), path == "rotation"
            values = channel.sample(times)[None].astype(float)
            values = continuous(values) if spherical else values
            rest = getattr(self._hero.model.all_nodes[node], "morph_weights" if path == "weights" else path)
            if not np.allclose(values, rest, atol=1e-6):
                tolerance = _TURN if spherical else 10 * _SHARE * np.ptp(values, axis=1).max()
                keys = needed_keys(times, values, np.array([tolerance]), spherical)[0]
                yield _Track(node, path, times[keys], values[0, keys].astype(np.float32))

    def _still(self, joint: int) -> _Track:
        node = self._hero.nodes[joint]
        return _Track(
            node.index, "translation", np.zeros(1, np.float32), np.array([node.translation], np.float32)
        )
