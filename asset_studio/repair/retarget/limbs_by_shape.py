"""Finds the joints of arms, legs and fingers from how they branch, where names say nothing."""

from collections.abc import Collection, Iterator
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from asset_studio.repair.retarget.limbs_by_name import FINGERS
from asset_studio.repair.retarget.rotations import FORWARD, across, degrees_between, length, unit
from asset_studio.repair.retarget.skeleton import Skeleton

_MOST_BRANCHES = 16


class _Limb(NamedTuple):
    """A line of joints from a fork to an end, and the three of them that make its two long bones."""

    line: list[int]
    joints: list[int]
    size: float


class JointTree:
    """Some of a skeleton's joints, each under its nearest ancestor among them."""

    def __init__(self, skeleton: Skeleton, joints: Collection[int]) -> None:
        self.skeleton = skeleton
        self.children: dict[int, list[int]] = {joint: [] for joint in sorted(joints)}
        for joint in self.children:
            if parent := next((each for each in skeleton.ancestors(joint) if each in self.children), None):
                self.children[parent].append(joint)
        self._reach: dict[int, tuple[float, int]] = {}
        for joint, children in reversed(self.children.items()):
            ways = ((self._reach[each][0] + skeleton.distance(joint, each), each) for each in children)
            self._reach[joint] = max(ways, default=(0.0, 0))

    def line(self, joint: int) -> list[int]:
        """The longest way down from it."""
        found = [joint]
        while following := self._reach[found[-1]][1]:
            found.append(following)
        return found


def limbs_by_shape(tree: JointTree) -> tuple[dict[str, int], dict[str, int]] | None:
    """The left side's and the right side's joints by role, if it has two pairs of limbs."""
    skeleton, pairs = tree.skeleton, list(_pairs(tree))
    longest = max((pair[0].size for _, pair in pairs), default=0)
    bodies = [
        (legs, arms, hips)
        for hips, legs in pairs
        for chest, arms in pairs
        if skeleton.is_below(chest, hips)
        and min(legs[0].size, arms[0].size) > 0.3 * longest
        and not any(limb.line[0] in (chest, *skeleton.ancestors(chest)) for limb in legs)
    ]
    if not bodies:
        return None
    # Controls for the feet make a pair too, but hang from above the hips.
    legs, arms, _ = max(bodies, key=lambda each: (each[1][0].size, each[2], each[0][0].size))
    places = skeleton.rest.places
    thighs, shoulders = (places[[limb.joints[0] for limb in pair]] for pair in (legs, arms))
    up, sideways = unit(shoulders.sum(axis=0) - thighs.sum(axis=0)), unit(thighs[0] - thighs[1])
    ahead = 1e-3 * legs[0].size * FORWARD
    for limb in legs:
        thigh, knee, ankle = places[limb.joints]
        ahead = ahead + across(places[limb.line[-1]] - ankle + (knee - thigh), unit(ankle - thigh))
    left = sideways * (1 if np.cross(up, ahead) @ sideways > 0 else -1)
    by_side = (sorted(pair, key=lambda limb: -places[limb.joints[0]] @ left) for pair in (legs, arms))
    first, second = (_roles(leg, arm) for leg, arm in zip(*by_side, strict=True))
    return first, second


def fingers_by_shape(tree: JointTree, hand: int) -> dict[str, int]:
    """The thumb starts nearest to the wrist, and the others follow in order from it."""
    lines = [line for each in tree.children[hand] if len(line := tree.line(each)) > 1]
    if not 2 <= len(lines) <= len(FINGERS):
        return {}
    distance = tree.skeleton.distance
    thumb = min(lines, key=lambda line: distance(hand, line[0]) + distance(hand, line[1]))
    # A bone of the palm is longer than the way to it.
    others = [
        line[len(line) > 3 and distance(*line[:2]) > distance(hand, line[0]) :]
        for line in lines
        if line is not thumb
    ]
    others.sort(key=lambda line: distance(thumb[1], line[0]))
    return {
        f"{finger} {number}": joint
        for finger, line in zip(FINGERS, (thumb, *others), strict=False)
        for number, joint in enumerate(line[:3], 1)
    }


def _roles(leg: _Limb, arm: _Limb) -> dict[str, int]:
    names = ("thigh", "shin", "foot", "upper arm", "forearm", "hand")
    roles = dict(zip(names, (*leg.joints, *arm.joints), strict=True))
    if beyond := leg.line[leg.line.index(roles["foot"]) + 1 :]:
        roles["toes"] = beyond[0]
    if arm.line[0] != roles["upper arm"]:
        roles["shoulder"] = arm.line[0]
    return roles


def _pairs(tree: JointTree) -> Iterator[tuple[int, tuple[_Limb, _Limb]]]:
    """Each fork, with two of its limbs that are alike."""
    for fork, children in tree.children.items():
        limbs = [limb for each in children if len(children) > 1 and (limb := _limb(tree, each))]
        for first, second in combinations(sorted(limbs, key=lambda limb: -limb.size)[:_MOST_BRANCHES], 2):
            end_alike = first.line.index(first.joints[2]) == second.line.index(second.joints[2])
            if end_alike and second.size > 0.9 * first.size:
                yield fork, (first, second)


def _limb(tree: JointTree, top: int) -> _Limb | None:
    line = tree.line(top)
    branches = (sum(bool(tree.children[child]) for child in tree.children[joint]) for joint in line)
    forks = [at for at, count in enumerate(branches) if count > 1]
    places = tree.skeleton.rest.places[line[: forks[0] + 1 if forks else None]]
    best: tuple[float, _Limb | None] = (0.0, None)
    # With a stride of two, a twist joint lies half way along each bone.
    for stride in (1, 2):
        for start in range(min(3, len(places) - 2 * stride)):
            run = places[start : start + 2 * stride + 1]
            upper, lower = (float(each) for each in length(np.diff(run[::stride], axis=0)))
            halves = list(pairwise(np.diff(run, axis=0)))[::2] if stride == 2 else []
            if any(degrees_between(a, b) > 3 or abs(length(a) - length(b)) > 0.2 * upper for a, b in halves):
                continue
            score = min(upper, lower) - 0.3 * abs(upper - lower)
            if forks and start + 2 * stride == forks[0]:
                score *= 1.5
            if score > best[0]:
                best = score, _Limb(line, line[start : start + 2 * stride + 1 : stride], upper + lower)
    return best[1]
