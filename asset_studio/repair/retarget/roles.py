"""Finds which joint of a rig plays which part of a humanoid."""

import re
from collections.abc import Mapping
from itertools import pairwise
from typing import TypeAlias

import numpy as np

from asset_studio.repair.retarget.joint_names import SIDES, JointName, read_name
from asset_studio.repair.retarget.limbs_by_name import FINGERS, limbs_by_name
from asset_studio.repair.retarget.limbs_by_shape import JointTree, fingers_by_shape, limbs_by_shape
from asset_studio.repair.retarget.rotations import across, length, unit
from asset_studio.repair.retarget.skeleton import Skeleton

Roles: TypeAlias = dict[str, int]
"""Joints by role: "hips", "spine 1", "chest", "neck 1", "head", "left forearm", "right index 2"."""

ARM, LEG = ("upper arm", "forearm", "hand"), ("thigh", "shin", "foot")
ESSENTIAL = ("hips", *(f"{side} {limb[0]}" for side in SIDES for limb in (ARM, LEG)))
_PIVOT = "$AssimpFbx$"  # a node that holds part of the next one's transform
_TRUNK = re.compile(r"hip|pelvis|spine|chest|neck|head\b|abdomen|torso|waist")


def find_roles(skeleton: Skeleton, told: Roles) -> Roles:
    """Those `told`, and as many as names and shape tell. A humanoid has at least the `ESSENTIAL` ones."""
    names = {joint: read_name(skeleton.nodes[joint].name) for joint in _candidates(skeleton)}
    tree = JointTree(skeleton, names)
    sides = tuple(limbs_by_name(skeleton, names, side) for side in SIDES)
    if not all(_is_limb(skeleton, side, limb) for side in sides for limb in (ARM, LEG)):
        plain = JointTree(skeleton, [joint for joint, name in names.items() if not name.is_helper])
        sides = limbs_by_shape(plain) or limbs_by_shape(tree) or sides
    if _are_swapped(skeleton, *sides):
        sides = sides[::-1]
    roles = dict(told)
    for side, found in zip(SIDES, sides, strict=True):
        found |= {role.removeprefix(f"{side} "): j for role, j in told.items() if role.startswith(side)}
        if "hand" in found and not any(role.split()[0] in FINGERS for role in found):
            found |= fingers_by_shape(tree, found["hand"])
        roles |= {f"{side} {role}": joint for role, joint in found.items() if joint not in roles.values()}
    if all(role in roles for role in ESSENTIAL[1:]):
        trunk = _trunk(tree, names, roles)
        roles = {role: joint for role, joint in trunk.items() if joint not in roles.values()} | roles
    return roles


def trunk_of(roles: Roles) -> list[str]:
    """From the hips up to the head."""
    order = ("hips", "spine", "chest", "neck", "head")
    found = (role for role in roles if role.split()[0] in order)
    return sorted(found, key=lambda role: (order.index(role.split()[0]), len(role), role))


def role_parents(roles: Roles) -> dict[str, str]:
    """The role from which each hangs in a body, whatever the rig's own tree. Parents come first."""
    trunk = trunk_of(roles)
    chest = [role for role in trunk if role.split()[0] not in ("neck", "head")][-1]
    lines = [trunk]
    for side in SIDES:
        arm = [chest, *(f"{side} {part}" for part in ("shoulder", *ARM))]
        lines += [["hips", *(f"{side} {part}" for part in (*LEG, "toes"))], arm]
        lines += [[*arm, *(f"{side} {finger} {number}" for number in "123")] for finger in FINGERS]
    present = ([role for role in line if role in roles] for line in lines)
    return {child: parent for line in present for parent, child in pairwise(line)}


def _candidates(skeleton: Skeleton) -> list[int]:
    """Those that move vertices come first, so that a control does not take the role that its name tells."""
    joints = [
        joint
        for joint in skeleton.joints
        if joint not in skeleton.twins and _PIVOT not in skeleton.names[joint]
    ]
    deforming = [joint for joint in joints if re.search(r"\bDEF[-_]", skeleton.nodes[joint].name)]
    if len(deforming) >= len(ESSENTIAL) * 2:
        return deforming
    if not skeleton.skinned:
        # What is left of a mesh that was taken out lies where its parent does.
        joints = [j for j in joints if skeleton.children[j] or skeleton.distance(j, skeleton.parents[j])]
    live = {each for joint in skeleton.vertices for each in (joint, *skeleton.ancestors(joint))}
    return sorted(joints, key=lambda joint: joint not in live)


def _is_limb(skeleton: Skeleton, found: Roles, parts: tuple[str, ...]) -> bool:
    """Names that only count the joints may start at the collar bone."""
    bones = [skeleton.distance(*pair) for pair in pairwise(found[part] for part in parts if part in found)]
    return parts[0] in found and min(bones, default=1) > 0.35 * max(bones, default=1)


def _are_swapped(skeleton: Skeleton, left: Roles, right: Roles) -> bool:
    """Whether the toes point backwards, as in a rig that was mirrored or named from in front."""
    if not all(role in side for side in (left, right) for role in ("thigh", "shin", "foot", "toes")):
        return False
    thighs, knees, ankles, toes = (skeleton.rest.places[[left[r], right[r]]] for r in (*LEG, "toes"))
    forward = np.cross(unit(thighs[0] - thighs[1]), unit(knees - ankles))
    return bool(((forward * unit(toes - ankles)).sum(axis=1) < -0.3).all())


def _trunk(tree: JointTree, names: Mapping[int, JointName], limbs: Roles) -> Roles:
    skeleton, places = tree.skeleton, tree.skeleton.rest.places
    thighs, arms = ([limbs[f"{side} {limb[0]}"] for side in SIDES] for limb in (LEG, ARM))
    pelvis, shoulders = places[thighs].mean(axis=0), places[arms].mean(axis=0)
    up, tall = unit(shoulders - pelvis), float(length(shoulders - pelvis))
    height = dict(zip(names, (places[list(names)] - pelvis) @ up / (tall or 1), strict=True))
    named = [
        j for j, name in names.items() if not (name.side or name.is_helper) and _TRUNK.search(name.words)
    ]
    head = next((joint for joint in named if re.search(r"\bhead\b", names[joint].words)), None)
    hips, chest = skeleton.fork((*thighs, *arms)), skeleton.fork(arms)
    if chest in names and "neck" in names[chest].words:  # as in a Biped
        chest = skeleton.parents[chest]
    if hips in names and chest in names and (height[hips] > -0.6 or len(named) < 3):
        above = skeleton.parents[hips]
        if above in named and "spine" in names[hips].words and "spine" not in names[above].words:
            hips = above  # a Biped's thighs hang from its spine
        spine = [each for each in (*skeleton.between(hips, chest), chest) if each in names and each != hips]
        head = head or _head(tree, chest, arms, height)
        neck = [each for each in skeleton.between(chest, head) if each in names] if head else []
    elif named:  # the limbs do not hang from the trunk
        hips, *line = sorted(named, key=lambda joint: height[joint])
        head = head or next((joint for joint in line[-1:] if height[joint] > 0.95), None)
        line = [each for each in line if each != head and not skeleton.is_below(each, head or -1)]
        spine = [each for each in line if height[each] < 0.95 and "neck" not in names[each].words]
        neck = [each for each in line if each not in spine]
    else:
        return {}
    roles = {"hips": hips} | {f"spine {number}": joint for number, joint in enumerate(spine[:-1], 1)}
    roles |= {"chest": spine[-1]} if spine else {}
    roles |= {f"neck {number}": joint for number, joint in enumerate(neck, 1)}
    return roles | ({"head": head} if head else {})


def _head(tree: JointTree, chest: int, arms: list[int], height: Mapping[int, float]) -> int | None:
    skeleton, places = tree.skeleton, tree.skeleton.rest.places
    sideways = unit(places[arms[0]] - places[arms[1]])
    lines = [
        tree.line(each)
        for each in tree.children[chest]
        if each not in arms and not any(skeleton.is_below(arm, each) for arm in arms) and height[each] > 0.8
    ]
    if not lines:
        return None

    def centred(line: list[int]) -> float:
        offset = places[line[0]] - places[chest]
        return float(length(across(offset, sideways)) - 3 * abs(offset @ sideways))

    line = max(lines, key=centred)[:4]
    if held := {joint: skeleton.vertices[joint] for joint in line if joint in skeleton.vertices}:
        return max(held, key=lambda joint: float(len(held[joint]) * length(held[joint].std(axis=0))))
    fork = next((joint for joint in line if len(tree.children[joint]) > 1), None)
    return fork or line[-2 if len(line) > 2 else -1]
