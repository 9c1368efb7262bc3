"""Stands the stored vertices where the armature puts them. With no clip, rocco draws them as stored."""

from collections.abc import Iterator

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.repair.skinning.rig import Rig
from asset_studio.repair.work import Done, Work

_SAMPLES = 500


def bake_bind_pose(work: Work) -> Done | None:
    rig = Rig.read(work.draft)
    if not stand_up(rig):
        return None
    return Done("Baked the armature's turn and scale into the stored vertices.", rig.write())


def stand_up(rig: Rig) -> bool:
    """Whether it moved them. One matrix moves all, so a T-pose stays a T-pose and every clip is exact."""
    if not rig.members:
        return False
    at_rest = np.zeros((len(rig.tree.nodes), 4, 4))
    for joint, bind in rig.binds.items():
        at_rest[joint] = rig.tree.relative(joint, invertible=True) @ bind
    stored, posed = [], []
    step = max(1, sum(member.part.count for member in rig.members) // _SAMPLES)
    for member in rig.members:
        points = np.c_[member.part.positions, np.ones(member.part.count)][::step]
        stored.append(points)
        posed.append(
            np.einsum("vk,vkij,vj->vi", member.weights[::step], at_rest[member.joints[::step]], points)
        )
    before, wanted = np.vstack(stored), np.vstack(posed)
    candidates = [each for each in _candidates(rig, at_rest) if np.linalg.cond(each[:3, :3]) < 1e6]
    gaps = np.array([np.linalg.norm(before @ each.T - wanted, axis=1).mean() for each in candidates])
    # A joint's own matrix may hold a lean of the rest pose, so a plainer one wins if it is nearly as good.
    good = gaps <= 1.25 * gaps.min() + 1e-4 * np.linalg.norm(np.ptp(wanted, axis=0))
    if good[0] or not good.any():
        return False
    rig.transform(candidates[int(good.argmax())])
    return True


def _candidates(rig: Rig, at_rest: Floats) -> Iterator[Floats]:
    tree = rig.tree
    yield np.eye(4)
    tops = [joint for joint in rig.binds if rig.joint_above(joint) is None]
    yield from (tree.relative(tree.parents[top], invertible=True) for top in tops[:1] if top in tree.parents)
    yield tree.relative(rig.members[0].node, invertible=True)
    yield from at_rest[[*tops, *sorted(rig.weighted())][:100]]
