"""Keeps a hero as far from the ground as its source is, for its size."""

from itertools import product

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.repair.retarget.figure import Figure
from asset_studio.repair.retarget.roles import trunk_of
from asset_studio.repair.retarget.rotations import UP, across, length, swing, turned, unit
from asset_studio.repair.retarget.skeleton import WORLD, Posture

_DIRECTIONS = unit(
    np.array([each for each in product((-2, -1, 0, 1, 2), repeat=3) if 2 in np.abs(each)], float)
)
_MOST_BEND = 0.8
"""The tangent of how far a neck may be bent."""
# These are shares of a leg's length.
_SLIGHT = 0.06
_MOST_SUNK = 0.3
"""A source that sinks less than this is meant to touch the ground. One that swims sinks more."""


class Outline:
    """The outermost points of some of a figure's joints, by which it may touch the ground."""

    def __init__(self, figure: Figure, points: dict[int, Floats]) -> None:
        self._figure, self._joints = figure, list(points)
        outer = [each[np.unique((_DIRECTIONS @ each.T).argmax(axis=1))] for each in points.values()]
        most = max(len(each) for each in outer)
        self._points = np.array([np.resize(each, (most, 3)) for each in outer])

    def lowest(self, pose: Posture) -> Floats:
        """At each time, the height of the lowest point."""
        ups = np.einsum("i,jtik->jkt", self._figure.basis[:, 1], pose.turns[self._joints])
        heights = (self._points @ ups).min(axis=1) + self._figure.height(pose.places[self._joints])
        result: Floats = heights.min(axis=0)
        return result


class _Head:
    """Keeps a big head out of the ground by bending the neck, or the body would lie in the air beside it."""

    def __init__(self, figure: Figure, joint: int) -> None:
        vertices = figure.skeleton.vertices[joint]
        self._joint, self._nodes, self._up = joint, figure.carried(joint), figure.basis[:, 1]
        self._outline = Outline(figure, {joint: vertices})
        self._middle = (vertices.min(axis=0) + vertices.max(axis=0)) / 2

    def raise_to(self, floor: Floats, pose: Posture, share: Floats) -> Floats:
        """Bends it by a share of what is needed, and tells how deep it still is."""
        turns, places = pose
        reach = turned(turns[self._joint], self._middle)
        depth = np.maximum(floor - self._outline.lowest(pose), 0)
        bend = np.minimum(depth / (length(self._middle) or 1), _MOST_BEND) * share
        turn = swing(reach, unit(reach) + bend[:, None] * across(self._up, unit(reach)))
        turns[self._nodes] = turn @ turns[self._nodes]
        places[self._nodes] = places[self._joint] + turned(turn, places[self._nodes] - places[self._joint])
        return np.maximum(floor - self._outline.lowest(pose), 0)


class Grounding:
    """Places a hero's hips, once its joints are turned."""

    def __init__(self, hero: Figure, source: Figure) -> None:
        self._hero, self._source = hero, source
        self._scale = hero.leg / source.leg
        self._soles, self._source_soles = _soles(hero), _soles(source)
        vertices, bones = hero.skeleton.vertices, np.zeros((1, 3))
        self._source_trunk = Outline(source, dict.fromkeys(_trunk(source), bones))
        self._trunk = Outline(hero, {joint: vertices.get(joint, bones) for joint in _trunk(hero)})
        head = hero.roles.get("head", WORLD)
        self._head = _Head(hero, head) if head in vertices else None
        ours, theirs = (each.standing.places[each.thighs, 1].mean() for each in (hero, source))
        self._rise = ours / theirs if min(ours, theirs) > 0 else self._scale

    def place(self, hero: Posture, source: Posture) -> None:
        """Moves the hero's whole body."""
        ours, theirs = self._hero, self._source
        pelvis = (source.places[theirs.thighs].mean(axis=0) - theirs.origin) @ theirs.basis
        wanted = (pelvis * (self._scale, self._rise, self._scale)) @ ours.basis.T + ours.origin
        shift = wanted - hero.places[ours.thighs].mean(axis=0)
        up = ours.basis[:, 1]
        soles = self._source_soles.lowest(source)
        # The feet decide while they are under the body. Lying or rolling, it only has to stay above ground.
        upright = np.clip((pelvis[:, 1] - soles) / (0.15 * theirs.leg) - 1, 0, 1)
        gap = self._scale * self._touching(soles) - self._soles.lowest(hero) - shift @ up
        hero.places[ours.body] += shift + (upright * gap)[:, None] * up
        if upright.min() < 1:
            floor = self._scale * np.minimum(self._touching(self._source_trunk.lowest(source)), 0)
            feet_sunk = (1 - upright) * gap - self._scale * np.maximum(soles, 0)
            lift = np.maximum(np.maximum(floor - self._trunk.lowest(hero), feet_sunk), 0)
            hero.places[ours.body] += ((1 - upright) * lift)[:, None] * up
            if self._head:
                lift = self._head.raise_to(floor, hero, 1 - upright)
                hero.places[ours.body] += ((1 - upright) * lift)[:, None] * up

    def _touching(self, heights: Floats) -> Floats:
        """The source's heights, with a slight sinking into the ground taken for touching it."""
        return np.maximum(heights, np.minimum(2 * (heights + _MOST_SUNK * self._source.leg), 0))


def _soles(figure: Figure) -> Outline:
    points: dict[int, Floats] = {}
    for ankle in figure.ankles:
        foot = [ankle, *figure.skeleton.below(ankle)]
        # A leg that has no foot joint ends in the vertices of its last bone.
        shin = [figure.carriers[ankle], *figure.skeleton.children[figure.carriers[ankle]]]
        points |= _on_ground(figure, foot) or _on_ground(figure, shin) or _footprint(figure, foot[:2])
    return Outline(figure, points)


def _on_ground(figure: Figure, nodes: list[int]) -> dict[int, Floats]:
    """Their vertices, if the figure stands on them."""
    turns, places = figure.standing
    found = {each: figure.skeleton.vertices[each] for each in nodes if each in figure.skeleton.vertices}
    heights = [places[joint, 1] + (each @ turns[joint, 1]).min() for joint, each in found.items()]
    return found if heights and abs(min(heights)) < _SLIGHT * figure.leg else {}


def _footprint(figure: Figure, foot: list[int]) -> dict[int, Floats]:
    """Where the heel, the ball and the tip of a usual foot would be, for an ankle and perhaps its toes."""
    turns, places = figure.standing
    ankle, toes = foot[0], foot[-1]
    under, ball = across(places[[ankle, toes]], UP)
    spots = {toes: [ball, ball + 0.5 * (ball - under)], ankle: [under - 0.3 * (ball - under), ball]}
    return {joint: (np.array(each) - places[joint]) @ turns[joint] for joint, each in spots.items()}


def _trunk(figure: Figure) -> list[int]:
    return [figure.roles[role] for role in trunk_of(figure.roles) if role != "head"] + figure.thighs
