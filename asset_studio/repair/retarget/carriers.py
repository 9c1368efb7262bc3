"""Mends a humanoid's tree: feet may hang from IK targets, and Rigify's limbs from nothing at all."""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.repair.retarget.roles import Roles, role_parents, trunk_of
from asset_studio.repair.retarget.rotations import length, unit
from asset_studio.repair.retarget.skeleton import Posture, Skeleton, levels


def find_carriers(skeleton: Skeleton, roles: Roles, pose: Posture, reach: float) -> list[int]:
    """What each node moves with: its parent, unless the rig's tree is not the body's.

    A joint that has vertices and no part of the body above it goes with the nearest bone within `reach`.
    """
    carriers, playing = list(skeleton.parents), {joint for role, joint in roles.items() if role != "root"}
    bones = np.array([(roles[parent], roles[role]) for role, parent in role_parents(roles).items()])
    trunk = {roles[role] for role in trunk_of(roles)}
    for parent, joint in bones.tolist():
        actual = next((each for each in skeleton.ancestors(joint) if each in playing), None)
        if actual != parent and (actual not in trunk or parent not in trunk or joint in trunk):
            carriers[joint] = parent
    settled = {each for joint in playing for each in (joint, *skeleton.ancestors(joint))}
    for joint in skeleton.joints if skeleton.skinned else ():
        is_loose = joint not in settled and playing.isdisjoint(skeleton.ancestors(joint))
        if is_loose and joint in skeleton.vertices:
            middle = pose.places[joint] + pose.turns[joint] @ skeleton.vertices[joint].mean(axis=0)
            nearest, gap, beyond = _nearest_bone(middle, *pose.places[bones.T])
            if gap < reach:
                carriers[joint] = int(bones[nearest, int(beyond)])
                settled.update(skeleton.below(joint))
    for twin, original in skeleton.twins.items():
        carriers[twin] = original
    has_loop = sum(len(nodes) for nodes, _ in levels(carriers)) < len(carriers) - 1
    return list(skeleton.parents) if has_loop else carriers


def _nearest_bone(point: Floats, starts: Floats, ends: Floats) -> tuple[int, float, bool]:
    """Which, how far it is, and whether the point lies beyond its end."""
    ways, sizes = unit(ends - starts), length(ends - starts)
    along = np.clip(((point - starts) * ways).sum(axis=1), 0, sizes)
    gaps = length(starts + ways * along[:, None] - point)
    nearest = int(gaps.argmin())
    return nearest, float(gaps[nearest]), bool(along[nearest] >= sizes[nearest])
