"""Keeps a hero as far from the ground as its source is, for its size."""

from itertools import product

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.repair.retarget.figure import Figure
from asset_studio.repair.retarget.roles import trunk_of
from asset_studio.repair.retarget.rotations import UP, unit
from asset_studio.repair.retarget.skeleton import Placed

_DIRECTIONS = unit(
    np.array([each for each in product((-2, -1, 0, 1, 2), repeat=3) if 2 in np.abs(each)], float)
)
# These are shares of a leg's length.
_SLIGHT = 0.06
_CARELESS = 0.3
"""A source that sinks less than this is meant to touch the ground. One that swims sinks more."""


class Outline:
    """The outermost points of some of a figure's joints, by which it may touch the ground."""

    def __init__(self, figure: Figure, points: dict[int, Floats]) -> None:
        self._figure, self._joints = figure, list(points)
        outer = [each[np.unique((_DIRECTIONS @ each.T).argmax(axis=1))] for each in points.values()]
        most = max(len(each) for each in outer)
        self._points = np.array([np.resize(each, (most, 3)) for each in outer])

    def lowest(self, pose: Placed) -> Floats:
        """At each time, the height of the lowest point."""
        ups = np.einsum("i,jtik->jkt", self._figure.basis[:, 1], pose.turns[self._joints])
        heights = (self._points @ ups).min(axis=1) + self._figure.height(pose.places[self._joints])
        result: Floats = heights.min(axis=0)
        return result


class Grounding:
    """Places a hero's hips, once its joints are turned."""

    def __init__(self, hero: Figure, source: Figure) -> None:
        self._hero, self._source = hero, source
        self._scale = hero.leg / source.leg
        self._soles, self._source_soles = _soles(hero), _soles(source)
        self._bulk, self._source_bones = _bulk(hero, True), _bulk(source, False)
        ours, theirs = (each.standing.places[each.thighs, 1].mean() for each in (hero, source))
        self._rise = ours / theirs if min(ours, theirs) > 0 else self._scale

    def place(self, hero: Placed, source: Placed) -> None:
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
        floor = self._scale * np.minimum(self._touching(self._source_bones.lowest(source)), 0)
        raised = self._scale * np.maximum(soles, 0)
        lift = np.max([floor - self._bulk.lowest(hero) - shift @ up, gap - raised, 0 * gap], axis=0)
        hero.places[ours.body] += shift + (upright * gap + (1 - upright) * lift)[:, None] * up

    def _touching(self, heights: Floats) -> Floats:
        return np.maximum(heights, np.minimum(2 * (heights + _CARELESS * self._source.leg), 0))


def _soles(figure: Figure) -> Outline:
    """The feet's vertices; or with none, the spots on the ground under the ankles and the toes."""
    skeleton, (turns, places) = figure.skeleton, figure.standing
    points = {}
    for ankle in figure.ankles:
        foot = [each for each in (ankle, *skeleton.below(ankle)) if each in figure.body]
        for nodes in (foot, [figure.carriers[ankle], *skeleton.children[figure.carriers[ankle]]]):
            found = {each: skeleton.flesh[each] for each in nodes if each in skeleton.flesh}
            lowest = min(
                (places[j, 1] + (each @ turns[j, 1]).min() for j, each in found.items()), default=1e30
            )
            if abs(lowest) < _SLIGHT * figure.leg:
                break
        else:
            found = {each: (-places[each, 1] * UP @ turns[each])[None] for each in foot[:2] or [ankle]}
        points |= found
    return Outline(figure, points)


def _bulk(figure: Figure, fleshed: bool) -> Outline:
    joints = [figure.roles[role] for role in trunk_of(figure.roles)] + figure.thighs
    flesh = dict(figure.skeleton.flesh) if fleshed else {}
    # A big head may sink a little, or the body would lie in the air beside it.
    if (head := figure.roles.get("head", 0)) in flesh:
        flesh[head] = (flesh[head] + flesh[head].mean(axis=0)) / 2
    return Outline(figure, {joint: flesh.get(joint, np.zeros((1, 3))) for joint in joints})
