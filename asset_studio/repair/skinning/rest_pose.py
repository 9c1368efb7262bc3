"""Binds a skin again in the pose that it rests in. With no clip, rocco draws the pose it was bound in.

A vertex that follows one joint plays every clip as before. One that several share drifts a little, so the
result is measured.
"""

import numpy as np

from asset_studio.core.gltf.build import decode_model
from asset_studio.repair.movement import measure, size_of
from asset_studio.repair.skinning.rig import Rig
from asset_studio.repair.work import Done, Work, cannot

# Shares of the model's size.
_SAME_PLACE = 0.001
_SAFE_DRIFT = 0.0075  # the other safe repairs need some of the hundredth too
_LOSSY_DRIFT = 0.03


def bake_rest_pose(work: Work) -> Done | None:
    rig, before = Rig.read(work.draft), work.draft.model
    if not _settle(rig) > _SAME_PLACE * size_of(before):
        return None
    losses = rig.write()
    data = work.written[work.asset.path] = work.draft.glb()
    drift = measure(before, decode_model(data, work.asset.path, work.assets.source)).share
    if not drift <= (_LOSSY_DRIFT if work.request.lossy else _SAFE_DRIFT):
        remedy = "Always draw it with a clip, or " + (
            "allow the lossy repairs."
            if drift <= _LOSSY_DRIFT
            else "in Blender, use Apply Pose as Rest Pose."
        )
        raise cannot(f"its clips would change by {drift:.1%} of the model's size", remedy)
    return Done("Bound the skin again in its rest pose.", (*losses, "the pose that it was bound in"))


def _settle(rig: Rig) -> float:
    """Stores each vertex where it rests, and binds each joint there. Returns the farthest that one went."""
    at_rest = np.zeros((len(rig.tree.nodes), 4, 4))
    for joint, bind in rig.binds.items():
        world = rig.tree.relative(joint, invertible=True)
        at_rest[joint], rig.binds[joint] = world @ bind, np.linalg.inv(world)
    farthest = 0.0
    for member in rig.members:
        stored = member.part.positions
        member.part.deform(np.einsum("vk,vkij->vij", member.weights, at_rest[member.joints]))
        farthest = max(farthest, float(np.abs(member.part.positions - stored).max(initial=0)))
    return farthest


def force_rest_pose(work: Work) -> Done | None:
    return None
