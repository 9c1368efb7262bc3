"""Works out how a humanoid stands, from a file that holds it only in mid-action."""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.repair.retarget.joint_names import SIDES
from asset_studio.repair.retarget.roles import ARM, LEG, Roles, trunk_of
from asset_studio.repair.retarget.rotations import (
    FORWARD,
    LEFT,
    UP,
    degrees_between,
    degrees_turned,
    frame,
    inverse,
    is_square,
    length,
    nearest_axis,
    nearest_rotation,
    squared,
    swing,
    turned,
    unit,
)
from asset_studio.repair.retarget.skeleton import Posture

_FOOT_PITCHES = (20.0, 35.0, 50.0)
"""The least, the usual and the greatest slope from the ankle down to the toes, in degrees."""
_NEAR_SQUARE = 20.0  # degrees


def seen_from(frames: Posture, joint: int, vectors: Floats) -> Floats:
    """The mean of a vector for each frame, along a joint's own axes."""
    result: Floats = turned(inverse(frames.turns[joint]), vectors).mean(axis=0)
    return result


def mean_turn(frames: Posture, joint: int, carrier: int) -> Floats:
    """How a joint is turned from another, on average."""
    turns = inverse(frames.turns[carrier]) @ frames.turns[joint]
    return nearest_rotation(turns.mean(axis=0), np.linalg.det(turns[0]))


def upright_trunk(frames: Posture, roles: Roles) -> dict[int, Floats]:
    """The turns of the trunk's joints when it is straight.

    No pose moves a joint's children as it sees them, and riggers lay the trunk's axes along the body's.
    """
    places = frames.places
    trunk = [roles[role] for role in trunk_of(roles)]
    thighs, arms = ([roles[f"{side} {limb[0]}"] for side in SIDES] for limb in (LEG, ARM))
    collars = [roles.get(f"{side} shoulder", arm) for side, arm in zip(SIDES, arms, strict=True)]
    collar_gap, arm_gap = (length(places[left, 0] - places[right, 0]) for left, right in (collars, arms))
    wide = collar_gap > 0.02 * arm_gap
    low, high = (unit(places[left] - places[right]) for left, right in (thighs, collars if wide else arms))
    chest = trunk.index(roles.get("chest", roles["hips"]))
    tall = places[arms].mean(axis=0) - places[thighs].mean(axis=0)
    turns: dict[int, Floats] = {}
    for at, joint in enumerate(trunk):
        if at > chest:
            below = turns[trunk[at - 1]]
            change = mean_turn(frames, joint, trunk[at - 1])
            # Most rigs give the neck and the head the axes of the chest.
            alike = degrees_turned(change) < 60 and is_square(below)
            turns[joint] = below if alike else squared(below @ change, 35)
            continue
        bone = places[trunk[at + 1]] - places[joint] if trunk[at + 1 :] else tall
        if length(bone[0]) < 0.05 * length(tall[0]) or degrees_between(bone, tall).mean() > 60:
            bone = tall
        share = at / max(chest, 1)
        up, left = (seen_from(frames, joint, each) for each in (bone, low * (1 - share) + high * share))
        turn = frame(up, left).T
        turn[2] *= np.sign(np.linalg.det(frames.turns[joint, 0]))
        turns[joint] = squared(turn, 25)
    return turns


def along_body(frames: Posture, joint: int, child: int, turn: Floats) -> Floats:
    """Axes that do not follow their bone were laid along the body's, so a turn near that is taken for it."""
    bone = unit(seen_from(frames, joint, frames.places[child] - frames.places[joint]))
    return turn if is_square(bone) else squared(turn, _NEAR_SQUARE)


def flat_toes(turn: Floats) -> Floats:
    """Toes lie on the ground, so one of their axes is upright."""
    return swing(turn @ nearest_axis(turn.T @ UP, _NEAR_SQUARE), UP) @ turn


def flat_foot(frames: Posture, foot: int, toes: int, turn: Floats, leg: float) -> tuple[Floats, float]:
    """A foot's turn when it is flat on the ground, from one that is near it, and its ankle's height."""
    bones = frames.places[toes] - frames.places[foot]
    heights = frames.places[toes] @ UP
    planted = (heights < heights.min() + 0.015 * leg) & (np.abs(heights) < 0.1 * leg)
    least, pitch, most = _FOOT_PITCHES
    if planted.any():
        pitch = np.clip(np.degrees(np.arcsin(-unit(bones[planted]) @ UP)).min(), least, most)
    bone, angle = turn @ seen_from(frames, foot, bones), np.radians(pitch)
    ahead = unit(FORWARD + LEFT * np.clip(unit(bone) @ LEFT, -0.2, 0.2))
    sole = max(heights.min(), 0) if planted.any() else 0.0
    flat = along_body(frames, foot, toes, swing(bone, ahead * np.cos(angle) - UP * np.sin(angle)) @ turn)
    return flat, float(-flat @ seen_from(frames, foot, bones) @ UP) + sole
