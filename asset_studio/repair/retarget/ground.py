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
_SLIGHT = 0.06
"""Of a leg's length: a source that sinks less than this is taken to touch the ground."""


class Outline:
    """The outermost points of some of a figure's joints, by which it may touch the ground."""

    def __init__(self, figure: Figure, points: dict[int, Floats]) -> None:
        self._figure = figure
        self._points = {
            joint: each[np.unique((_DIRECTIONS @ each.T).argmax(axis=1))].T for joint, each in points.items()
        }

    def lowest(self, pose: Placed) -> Floats:
        """At each time, the height of the lowest point."""
        up = self._figure.basis[:, 1]
        heights = (
            self._figure.height(pose.places[joint]) + (up @ pose.turns[joint] @ points).min(axis=1)
            for joint, points in self._points.items()
        )
        result: Floats = np.min(list(heights), axis=0)
        return result


class Grounding:
    """Places a hero's hips, once its joints are turned."""

    def __init__(self, hero: Figure, source: Figure) -> None:
        self._hero, self._source = hero, source
        self.scale = hero.leg / source.leg
        self._soles, self._source_soles = _soles(hero), _soles(source)
        self._bulk, self._source_bones = _bulk(hero, True), _bulk(source, False)
        ours, theirs = (each.standing.places[each.thighs, 1].mean() for each in (hero, source))
        self._rise = ours / theirs if min(ours, theirs) > 0 else self.scale

    def shift(self, hero: Placed, source: Placed) -> Floats:
        """(times, 3): how far to move the hero's whole body."""
        ours, theirs = self._hero, self._source
        pelvis = (source.places[theirs.thighs].mean(axis=0) - theirs.origin) @ theirs.basis
        wanted = (pelvis * (self.scale, self._rise, self.scale)) @ ours.basis.T + ours.origin
        shift: Floats = wanted - hero.places[ours.thighs].mean(axis=0)
        up = ours.basis[:, 1]
        soles = self._source_soles.lowest(source)
        # The feet decide while they are under the body. Lying or rolling, it only has to stay above ground.
        upright = np.clip((pelvis[:, 1] - soles) / (0.15 * theirs.leg) - 1, 0, 1)
        gap = self._rise * self._touching(soles) - self._soles.lowest(hero) - shift @ up
        floor = self._rise * np.minimum(self._touching(self._source_bones.lowest(source)), 0)
        raised = self._rise * np.maximum(soles, 0)
        lift = np.max([floor - self._bulk.lowest(hero) - shift @ up, gap - raised, 0 * gap], axis=0)
        return shift + (upright * gap + (1 - upright) * lift)[:, None] * up

    def _touching(self, heights: Floats) -> Floats:
        return np.maximum(heights, np.minimum(heights + _SLIGHT * self._source.leg, 0))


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
    flesh = figure.skeleton.flesh if fleshed else {}
    return Outline(figure, {joint: flesh.get(joint, np.zeros((1, 3))) for joint in joints})
