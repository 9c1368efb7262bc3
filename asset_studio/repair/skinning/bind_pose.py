"""Stands the stored vertices where the armature puts them. With no clip, rocco draws them as stored.

Joints that share a vertex can only be moved by one matrix, or the clips would change. So a file that rests
in another pose than it was bound in keeps its bind pose, but stands in the right place, at the right size.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.repair.movement import size_of
from asset_studio.repair.skinning.rig import Member, Rig
from asset_studio.repair.work import Done, Work

_SAMPLES = 500
_MOST_CANDIDATES = 100
_AT_REST = 0.12
"""The share of the model's size within which stored vertices pass for the rest pose: a fist, but no arm."""


@dataclass(frozen=True, slots=True)
class _Fit:
    """The transform that best stands a part up, and how far it misses."""

    matrix: Floats | None
    """None leaves the vertices where they are."""
    worst_gap: float


def bake_bind_pose(work: Work) -> Done | None:
    rig = Rig.read(work.draft)
    if not stand_up(rig):
        return None
    return Done("Baked the armature's turn and scale into the stored vertices.", rig.write())


def stand_up(rig: Rig) -> bool:
    """Whether it moved any vertex."""
    if not rig.members:
        return False
    tree, at_rest = rig.tree, rig.at_rest()

    islands = _islands(rig.members)
    # An island hangs from its top joint, which is the one to get right if its fingers are curled.
    fits = [
        _best_fit(members, at_rest, at_rest[sorted(joints, key=tree.depth)], 2) for joints, members in islands
    ]
    if max(fit.worst_gap for fit in fits) <= _AT_REST * size_of(rig.draft.model):
        for (joints, members), fit in zip(islands, fits, strict=True):
            if fit.matrix is not None:
                rig.transform(fit.matrix, members, joints)
        rig.rebind(rig.binds.keys() - rig.weighted())
        return any(fit.matrix is not None for fit in fits)

    by_depth = sorted(rig.binds, key=tree.depth)
    holders = [node for node in (tree.parents.get(by_depth[0]), rig.members[0].node) if node is not None]
    candidates = [*(tree.relative(node, invertible=True) for node in holders), *at_rest[by_depth[:4]]]
    if (matrix := _best_fit(rig.members, at_rest, candidates, 1.25).matrix) is not None:
        rig.transform(matrix)
    return matrix is not None


def _islands(members: list[Member]) -> list[tuple[set[int], list[Member]]]:
    """The parts, in groups that share no joint."""
    islands: list[tuple[set[int], list[Member]]] = []
    for member in members:
        joints, group = member.weighted(), [member]
        for island in [each for each in islands if each[0] & joints]:
            islands.remove(island)
            joints, group = joints | island[0], island[1] + group
        islands.append((joints, group))
    return islands


def _best_fit(members: list[Member], at_rest: Floats, candidates: Iterable[Floats], slack: float) -> _Fit:
    """The first matrix that leaves the vertices at most `slack` times as far from rest as the best does."""
    step = max(1, sum(member.part.count for member in members) // _SAMPLES)
    points = [np.c_[member.part.positions, np.ones(member.part.count)][::step] for member in members]
    posed = [
        np.einsum("vk,vkij,vj->vi", member.weights[::step], at_rest[member.joints[::step]], some)
        for member, some in zip(members, points, strict=True)
    ]
    stored, wanted = np.vstack(points), np.vstack(posed)
    usable = [np.eye(4), *(each for each in candidates if np.linalg.cond(each[:3, :3]) < 1e6)]
    gaps = np.array([np.linalg.norm(stored @ each.T - wanted, axis=1) for each in usable[:_MOST_CANDIDATES]])
    means = gaps.mean(axis=1)
    # A joint's own matrix may hold a lean of the rest pose, so a plainer one wins if it is nearly as good.
    best = int((means <= slack * means.min() + 1e-4 * np.linalg.norm(np.ptp(wanted, axis=0))).argmax())
    return _Fit(usable[best] if best else None, float(gaps[best].max()))
