"""Binds a skin again in the pose that it rests in. With no clip, rocco draws the pose it was bound in.

A vertex that follows one joint plays every clip as before. One that several share drifts a little, so the
result is measured.
"""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.build import decode_model
from asset_studio.repair.motion import Frames, Motion
from asset_studio.repair.movement import measure, size_of
from asset_studio.repair.skinning.rig import Member, Rig
from asset_studio.repair.work import Done, Work, cannot

# Shares of the model's size.
_SAME_PLACE = 0.001
_SAFE_DRIFT = 0.0075  # the other safe repairs need some of the hundredth too
_LOSSY_DRIFT = 0.03

_FRAMES = 96
_VERTICES_AT_ONCE = 2000
_HOLD = 0.2


def bake_rest_pose(work: Work) -> Done | None:
    rig, before = Rig.read(work.draft), work.draft.model
    if not _settle(rig) > _SAME_PLACE * size_of(before):
        return None
    losses = rig.write()
    drift = _save_and_measure(work)
    if not drift <= (_LOSSY_DRIFT if work.request.lossy else _SAFE_DRIFT):
        remedy = "Always draw it with a clip, or allow the lossy repairs."
        raise cannot(f"its clips would change by {drift:.1%} of the model's size", remedy)
    losses += ("the pose that it was bound in",)
    return Done("Bound the skin again in its rest pose.", losses, lossy=drift > _SAFE_DRIFT)


def force_rest_pose(work: Work) -> Done | None:
    if not work.target.traits.draws_skins_as_stored or not work.draft.model.skins:
        return None
    rig, before = Rig.read(work.draft), work.draft.model
    binds, stored = dict(rig.binds), [member.part.positions for member in rig.members]
    if not _settle(rig) > _SAME_PLACE * size_of(before):
        return None
    if before.animations:
        motion = Motion(before, Frames.covering(before))
        old, new = (_skinning(rig, motion, each) for each in (binds, rig.binds))
        for member, positions in zip(rig.members, stored, strict=True):
            _refit_weights(member, positions, old, new)
    losses = [*rig.write(), "the pose that it was bound in"]
    drift = _save_and_measure(work)
    if drift > _SAME_PLACE:
        losses.append(f"the exact shape of its joints in the clips, by up to {drift:.1%} of the model's size")
    return Done(
        "Bound the skin again in its rest pose, with weights fitted to its clips.", tuple(losses), lossy=True
    )


def _save_and_measure(work: Work) -> float:
    """How far the clips have changed, as a share of the model's size."""
    data = work.written[work.asset.path] = work.draft.glb()
    return measure(work.draft.model, decode_model(data, work.asset.path, work.source)).share


def _skinning(rig: Rig, motion: Motion, binds: dict[int, Floats]) -> Floats:
    """(nodes, frames, 3, 4), at some instants from all over the clips."""
    matrices = np.zeros((len(rig.tree.nodes), _FRAMES, 3, 4), np.float32)
    for joint, bind in binds.items():
        world = motion.world(joint)
        matrices[joint] = (world[np.linspace(0, len(world) - 1, _FRAMES).astype(int)] @ bind)[:, :3]
    return matrices


def _refit_weights(member: Member, stored: Floats, old: Floats, new: Floats) -> None:
    """At rest any weights now give the same shape, so a shared vertex takes those that best keep its path."""
    shared = np.flatnonzero((member.weights > 0).sum(axis=1) > 1)
    for some in np.array_split(shared, len(shared) // _VERTICES_AT_ONCE + 1):
        joints, weights = member.joints[some], member.weights[some]
        was, now = (
            np.einsum("vkfij,vj->vkfi", matrices[joints], np.c_[points[some], np.ones(len(some))])
            for matrices, points in ((old, stored), (new, member.part.positions))
        )
        # How far off the path each joint alone would carry it. The weights mix these misses.
        misses = now - np.einsum("vk,vkfi->vfi", weights, was)[:, None]
        products = np.einsum("vkfi,vlfi->vkl", misses, misses)
        # Held towards the old weights, so that neighbours stay alike and unused slots stay so.
        hold = (
            (np.einsum("vk,vkl,vl->v", weights, products, weights)[:, None] + 1e-20)
            * _HOLD
            / weights.clip(1e-9)
        )
        system = products + hold[:, :, None] * np.eye(weights.shape[1])
        pulled, free = np.linalg.solve(system, np.stack([hold * weights, np.ones_like(weights)], axis=2)).T
        fitted = (pulled + free * (1 - pulled.sum(axis=0)) / free.sum(axis=0)).T.clip(0) * (weights > 0)
        fitted /= fitted.sum(axis=1, keepdims=True)
        worst = [
            np.square(np.einsum("vk,vkfi->vfi", each, misses)).sum(axis=2).max(axis=1)
            for each in (fitted, weights)
        ]
        member.weights[some] = np.where((worst[0] < worst[1])[:, None], fitted, weights)


def _settle(rig: Rig) -> float:
    """Stores each vertex where it rests, and binds each joint there. Returns the farthest that one went."""
    at_rest = rig.at_rest()
    rig.binds = {joint: np.linalg.inv(rig.tree.relative(joint, invertible=True)) for joint in rig.binds}
    farthest = 0.0
    for member in rig.members:
        stored = member.part.positions
        member.part.deform(np.einsum("vk,vkij->vij", member.weights, at_rest[member.joints]))
        farthest = max(farthest, float(np.abs(member.part.positions - stored).max(initial=0)))
    return farthest
