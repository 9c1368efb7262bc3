"""Turns a humanoid's limbs into the T pose: arms out with the palms down, legs straight, knees forward."""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.repair.retarget.joint_names import SIDES
from asset_studio.repair.retarget.limbs_by_name import FINGERS
from asset_studio.repair.retarget.roles import ARM
from asset_studio.repair.retarget.rotations import (
    FORWARD,
    LEFT,
    UP,
    across,
    degrees_between,
    degrees_turned,
    is_square,
    length,
    nearest_axis,
    swing,
    turned,
    twist,
    unit,
)
from asset_studio.repair.retarget.skeleton import Posture
from asset_studio.repair.retarget.stance import seen_from

if TYPE_CHECKING:
    from asset_studio.repair.retarget.figure import Figure

_BENT = 0.2
"""The sine of the least bend that shows which way a hinge goes."""


def t_pose(figure: "Figure", frames: Posture, turns: Floats) -> Floats:
    """`turns` are in the body's space, with the trunk upright. `frames` show how the limbs bend."""
    poser = _Poser(figure, frames, turns.copy())
    for side, outward in zip(SIDES, (LEFT, -LEFT), strict=True):
        leg = figure.limbs[f"{side} thigh"]
        foot = figure.carried(leg[-1]) if f"{side} foot" in figure.roles else []
        poser.straighten(leg, -UP, -FORWARD)
        if not figure.guessed:
            poser.turns[foot] = turns[foot]  # it was flat on the ground
        poser.straighten(figure.limbs[f"{side} upper arm"], outward, FORWARD)
        poser.open_hand(side, outward)
        if figure.guessed:
            poser.agree(side, outward)
    return poser.turns


class _Poser:
    """Turns one joint after another, each with all that it carries."""

    def __init__(self, figure: "Figure", frames: Posture, turns: Floats) -> None:
        self._figure, self._frames, self.turns = figure, frames, turns

    def straighten(self, limb: list[int], along: Floats, bends: Floats) -> None:
        for joint, following in pairwise(limb):
            self._turn(joint, swing(self._bone(joint, following), along))
            if joint == limb[0] and len(limb) == 3:
                upper, lower = unit(np.diff(self._frames.places[limb], axis=0))
                bend = across(lower, upper)
                if length(bend).max() > _BENT:
                    hinge = seen_from(self._frames, joint, bend * length(bend)[:, None])
                    self._turn(joint, twist(along, self.turns[joint] @ hinge, bends))
            self._square(joint, along)

    def open_hand(self, side: str, outward: Floats) -> None:
        roles = self._figure.roles
        thumb, *others = (
            [roles[role] for number in "123" if (role := f"{side} {finger} {number}") in roles]
            for finger in FINGERS
        )
        fingers = [each for each in others if each]
        if hand := roles.get(f"{side} hand"):
            knuckles = [self._bone(hand, finger[0]) for finger in fingers]
            if len(knuckles) > 2 or (knuckles and self._figure.guessed):
                self._turn(hand, swing(np.mean(knuckles[:3], axis=0), outward))
            if len(fingers) > 1:
                edge = self._bone(hand, fingers[0][0]) - self._bone(hand, fingers[-1][0])
                self._turn(hand, twist(outward, edge, FORWARD))
            elif thumb and degrees_between(across(self._bone(hand, thumb[-1]), outward), FORWARD) > 70:
                self._turn(hand, twist(outward, self._bone(hand, thumb[-1]), FORWARD))
            self._square(hand, outward)
        spread = unit(outward + 0.7 * FORWARD - 0.4 * UP)
        for finger, along in ((thumb, spread), *((each, outward) for each in fingers)):
            for joint, following in pairwise(finger):
                self._turn(joint, swing(self._bone(joint, following), along))
            if self._figure.guessed and len(finger) > 1:
                # The last bone has no end to point with, so it is taken to lie as the one before it does.
                bone = self.turns[finger[-1]] @ self.turns[finger[-2]].T @ along
                if degrees_between(bone, along) < 85:
                    self._turn(finger[-1], swing(bone, along))

    def agree(self, side: str, outward: Floats) -> None:
        """Riggers give an arm's joints the same axes, so one that differs from the other two is corrected."""
        roles = self._figure.roles
        upper, lower, hand = (roles.get(f"{side} {part}") for part in ARM)
        if upper and lower and hand and is_square(self.turns[lower].T @ outward):
            change = self.turns[lower] @ self.turns[hand].T
            if f"{side} index 1" not in roles and degrees_turned(change) < 80:
                self._turn(hand, change)
            change = self.turns[lower] @ self.turns[upper].T
            agreed = degrees_turned(self.turns[lower] @ self.turns[hand].T) < 30
            if agreed and degrees_turned(change) < 100 and degrees_between(change @ outward, outward) < 2:
                self.turns[upper] = self.turns[lower]

    def _bone(self, joint: int, following: int) -> Floats:
        places = self._frames.places
        return turned(self.turns[joint], seen_from(self._frames, joint, places[following] - places[joint]))

    def _square(self, joint: int, along: Floats) -> None:
        """A guess that is near one of the joint's own axes is taken to be that axis."""
        if self._figure.guessed:
            within = 46 if is_square(self.turns[joint].T @ along) else 25
            axis = nearest_axis(self.turns[joint].T @ FORWARD, within)
            self._turn(joint, twist(along, self.turns[joint] @ axis, FORWARD))

    def _turn(self, joint: int, turn: Floats) -> None:
        nodes = self._figure.carried(joint)
        self.turns[nodes] = turn @ self.turns[nodes]
