"""Fits the joint limit by folding the least moving leaves into their parents."""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.text import plural
from asset_studio.repair.motion import Frames, Motion
from asset_studio.repair.skinning.bind_pose import stand_up
from asset_studio.repair.skinning.keep_joints import kept_joints
from asset_studio.repair.skinning.rig import Rig
from asset_studio.repair.work import Done, Work, cannot, the_named

_PROBES = 12
_MOST_FRAMES = 240
_MOST_NEIGHBOURS = 8
_MOST_SQUASHED = 20  # joints that cancel out flatten a vertex, which cannot be undone


def fold_joints(work: Work) -> Done | None:
    rig = Rig.read(work.draft)
    most = work.target.traits.most_joints
    if len(rig.binds) <= most:
        return None
    stand_up(rig)
    kept = kept_joints(work, rig)
    rig.add_joints(rig.moving_ancestors(rig.weighted() | kept))
    if (staying := len(rig.tree.with_ancestors(kept) & rig.binds.keys())) > most:
        cause = f"the joints to keep and those above them are {staying}, and only {most} fit"
        raise cannot(cause, "Name fewer joints in keep-joints and in the game's source.")
    heirs = _Folding(rig).fold_to(most, kept)
    _hand_over(rig, heirs)
    rig.remove_joints(set(heirs))
    losses = the_named("own motion of the joint", map(rig.tree.name, heirs)) + rig.write()
    message = f"Folded {plural(len(heirs), 'joint')} into others, which leaves {most}."
    return Done(message, losses)


def _hand_over(rig: Rig, heirs: dict[int, int]) -> None:
    """A folded joint stays bent as it rests, and does not spring back to how it was bound."""
    at_rest, earlier = rig.at_rest(), [member.joints for member in rig.members]
    rig.renumber(heirs)
    for member, joints in zip(rig.members, earlier, strict=True):
        old, new = (
            np.einsum("vk,vkij->vij", member.weights, at_rest[each]) for each in (joints, member.joints)
        )
        bent = np.flatnonzero(~np.isclose(old, new, atol=1e-5 * np.abs(old).max(initial=0)).all(axis=(1, 2)))
        bent = bent[np.linalg.cond(new[bent, :3, :3]) < _MOST_SQUASHED]
        if len(bent):
            corrections = np.tile(np.eye(4), (len(old), 1, 1))
            corrections[bent] = np.linalg.solve(new[bent], old[bent])
            member.part.deform(corrections)


class _Folding:
    """Chooses the joints to fold.

    A fold costs the farthest that it moves a vertex in any clip, counting the folds before it.
    """

    def __init__(self, rig: Rig) -> None:
        frames = Frames.covering(rig.draft.model)
        motion = Motion(rig.draft.model, frames)
        rows = np.unique(np.linspace(0, frames.count - 1, _MOST_FRAMES).astype(int))
        self._matrices = {
            joint: (np.broadcast_to(motion.world(joint), (frames.count, 4, 4))[rows] @ bind)[:, :3]
            for joint, bind in rig.binds.items()
        }
        self._at_rest = rig.at_rest()
        self._places = {joint: motion.world(joint)[0, :3, 3] for joint in rig.binds}
        self._probes = {joint: _probes(rig, joint) for joint in rig.binds}
        self._parents = {joint: rig.joint_above(joint) for joint in rig.binds}
        self._carried = {joint: [joint] for joint in rig.binds}

    def fold_to(self, most: int, kept: set[int]) -> dict[int, int]:
        """Each folded joint, and the one that takes its weights."""
        best: dict[int, tuple[float, int]] = {}
        while len(self._carried) > most:
            inner = {self._parents[joint] for joint in self._carried}
            for leaf in self._carried.keys() - inner - kept - best.keys():
                best[leaf] = min((self._cost(leaf, heir), heir) for heir in self._possible_heirs(leaf))
            leaf = min(best, key=lambda joint: (best[joint][0], -joint))
            heir = best[leaf][1]
            self._carried[heir] += self._carried.pop(leaf)
            best = {
                joint: fold for joint, fold in best.items() if joint not in (leaf, heir) and fold[1] != leaf
            }
        return {joint: heir for heir, joints in self._carried.items() for joint in joints[1:]}

    def _possible_heirs(self, leaf: int) -> list[int]:
        if (parent := self._parents[leaf]) is not None:
            return [parent]
        # Some exporters flatten the skeleton, and then a leaf has only neighbours.
        others = self._carried.keys() - {leaf}
        distances = {each: float(np.linalg.norm(self._places[each] - self._places[leaf])) for each in others}
        return sorted(distances, key=distances.__getitem__)[:_MOST_NEIGHBOURS]

    def _cost(self, leaf: int, heir: int) -> float:
        moves = self._matrices[heir] @ np.linalg.pinv(self._at_rest[heir])
        gaps = (
            (self._matrices[each] - moves @ self._at_rest[each]) @ self._probes[each]
            for each in self._carried[leaf]
        )
        return max(float(np.linalg.norm(gap, axis=1).max(initial=0)) for gap in gaps)


def _probes(rig: Rig, joint: int) -> Floats:
    """(4, n): the vertices that the joint pulls hardest, near and far, each times its weight."""
    found = [np.empty((0, 4))]
    for member in rig.members:
        vertices, slots = np.nonzero((member.joints == joint) & (member.weights > 0))
        points = np.c_[member.part.positions[vertices], np.ones(len(vertices))]
        found.append(points * member.weights[vertices, slots][:, None])
    weighted = np.vstack(found)
    if len(weighted) > _PROBES:
        local = weighted @ rig.binds[joint].T
        farthest = np.argsort(np.linalg.norm(local[:, :3], axis=1))[-4:]
        weighted = weighted[np.unique([*local.argmin(axis=0), *local.argmax(axis=0), *farthest])]
    return weighted.T
