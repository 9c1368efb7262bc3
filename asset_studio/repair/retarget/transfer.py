"""Poses a hero as its source is posed, at many times at once."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.repair.retarget.figure import Figure
from asset_studio.repair.retarget.ground import Grounding
from asset_studio.repair.retarget.joint_map import RigMatch
from asset_studio.repair.retarget.matching import Pairing
from asset_studio.repair.retarget.rotations import followed_by, inverse, length, swing, to_quaternions, turned
from asset_studio.repair.retarget.skeleton import WORLD, Posture, Skeleton, levels


class _Aim(NamedTuple):
    """A bone of the hero that points from one node of the source to another, even if those slide."""

    joint: int
    bone: Floats
    start: int
    end: int


class Transfer:
    """Turns each paired joint of the hero in the world as its source is turned, and hangs the rest on them.

    Only the joints that carry the body take a place from the source, so nothing stretches. On the same
    rig, a joint also slides and scales as far from its own rest as its source does.
    """

    def __init__(self, hero: Skeleton, source: Skeleton, pairing: Pairing) -> None:
        sources, figures, namesakes = pairing.sources, pairing.figures, pairing.namesakes
        self._hero, self._source, self._sources = hero, source, sources
        self._same = pairing.joint_map.match is RigMatch.SAME_RIG
        self._posed = self._same and namesakes.are_posed_apart()
        self._facing = figures[0].basis @ figures[1].basis.T if figures else namesakes.facing()
        self._scale = figures[0].leg / figures[1].leg if figures else namesakes.scale()
        self._carriers = [hero.twins.get(node, parent) for node, parent in enumerate(hero.parents)]
        self._relative, self._offsets = _as_carried(hero.rest, self._carriers)
        self._fits = np.empty_like(self._relative)
        """What the turn of each joint's source is multiplied by, for the hero's own axes and pose."""
        for joint, other in sources.items():
            self._fits[joint] = (self._facing @ source.rest.turns[other]).T @ hero.rest.turns[joint]
        stem = {figures[0].hips, *hero.ancestors(figures[0].hips)} if figures else namesakes.stem
        travelling = [j for j in sources if j in stem or sources.keys().isdisjoint(hero.ancestors(j))]
        self._origins = {joint: self._origin(joint, travelling[0], figures) for joint in travelling}
        """By each joint that carries the body: the hero's place for one place of the source."""
        hanging = (j for j, other in sources.items() if sources.get(hero.parents[j]) == source.parents[other])
        self._sliding = [joint for joint in hanging if joint not in travelling]
        self._aims: list[_Aim] = []
        if self._same:
            # Above the hips, one rig may have z up and the other y.
            apart = set() if self._posed or not figures else stem - {figures[0].hips}
            copied = [j for j in sources if j not in apart and np.linalg.det(self._fits[j]) > 0]
            self._fits[copied] = np.eye(3)
        elif figures:
            self._fit_bodies(*figures)
            self._aim_limbs(*figures)
        grounded = figures and figures[0].hips in sources and not (self._same and self._same_legs(*figures))
        self._grounding = Grounding(*figures) if figures and grounded else None
        self._levels = levels(self._carriers)
        self._paired = np.isin(np.arange(len(hero.nodes)), list(sources))
        self.keyed = self._keyed()
        """The hero's nodes that may need keys."""

    def local(self, sampled: dict[str, Floats]) -> dict[str, Floats]:
        """From the source's nodes, the hero's `keyed` ones. Each is (nodes, times, width), by path."""
        hero, keyed = self._hero, self.keyed
        turns, places = self._placed(self._source.placed(sampled), sampled["translation"])
        parents = [hero.parents[node] for node in keyed]
        above = np.ascontiguousarray(inverse(turns[parents]))
        local = {
            "translation": turned(above, places[keyed] - places[parents]) / hero.sizes[parents][:, None],
            "rotation": to_quaternions(above @ turns[keyed] * hero.mirrors[keyed][:, None, None]),
        }
        if self._same:
            others = [self._sources.get(hero.twins.get(node, node), WORLD) for node in keyed]
            ours, theirs = hero.local["scale"][keyed, None], self._source.local["scale"][others, None]
            played = sampled["scale"][others]
            local["scale"] = np.divide(played * ours, theirs, out=played, where=theirs * ours != 0)
        return local

    def _placed(self, source: Posture, translations: Floats) -> Posture:
        count, joints = source.turns.shape[1], list(self._sources)
        turns, places = np.empty((len(self._paired), count, 3, 3)), np.zeros((len(self._paired), count, 3))
        turns[WORLD] = np.eye(3)
        turns[joints] = followed_by(source.turns[list(self._sources.values())], self._fits[joints])
        if self._facing.trace() < 3:
            turns[joints] = self._facing @ turns[joints]
        if self._aims:
            aimed, bones, starts, ends = (np.array(each) for each in zip(*self._aims, strict=True))
            wanted = (source.places[ends] - source.places[starts]) @ self._facing.T
            turns[aimed] = swing(turned(turns[aimed], bones[:, None]), wanted) @ turns[aimed]
        offsets = np.repeat(self._offsets[:, None], count, axis=1)
        if self._sliding:
            offsets[self._sliding] += self._slides(translations)
        for nodes, carriers in self._levels:
            if (free := ~self._paired[nodes]).any():
                turns[nodes[free]] = followed_by(turns[carriers[free]], self._relative[nodes[free]])
            places[nodes] = places[carriers] + turned(turns[carriers], offsets[nodes])
            for joint in self._origins.keys() & nodes.tolist():
                ours, theirs = self._origins[joint]
                places[joint] = (
                    ours + self._scale * (source.places[self._sources[joint]] - theirs) @ self._facing.T
                )
        if self._grounding:
            self._grounding.place(Posture(turns, places), source)
        return Posture(turns, places)

    def _slides(self, translations: Floats) -> Floats:
        hero, source, joints = self._hero, self._source, self._sliding
        others = [self._sources[joint] for joint in joints]
        sizes = self._scale * source.sizes[source.parents][others, None]
        fits = inverse(self._fits[[hero.parents[joint] for joint in joints], None])
        slides = turned(fits, (translations[others] - source.local["translation"][others, None]) * sizes)
        if self._posed:
            # A joint that slides has no length to keep, and its rest is only where one frame left it.
            loose = length(np.ptp(slides, axis=1)) > 1e-3 * length(self._offsets[joints])
            slides[loose] = (translations[others] * sizes - self._offsets[joints, None])[loose]
        return slides

    def _origin(self, joint: int, top: int, figures: tuple[Figure, Figure] | None) -> tuple[Floats, Floats]:
        hero, source = self._hero, self._source
        if not self._posed:
            return hero.rest.places[joint], source.rest.places[self._sources[joint]]
        ours = hero.rest.places[hero.parents[top]]
        theirs = source.rest.places[source.parents[self._sources[top]]]
        return (figures[0].origin, figures[1].origin) if figures and length(ours - theirs) else (ours, theirs)

    def _same_legs(self, ours: Figure, theirs: Figure) -> bool:
        """Whether the same turns put both on the ground with no help, as they do feet that hang free."""
        if not all(self._hero.is_below(each, ours.hips) for each in ours.ankles):
            return True
        first, second = (
            each.standing.places[[each.hips, *each.legs[0]]] / each.leg for each in (ours, theirs)
        )
        if len(first) != len(second):
            return False
        bones = np.abs(length(np.diff(first, axis=0)) - length(np.diff(second, axis=0)))
        if ours.guessed or theirs.guessed:  # which is sure of the thigh and the shin alone
            return bool(max(*bones[1:], abs(self._scale - 1)) < 0.01)
        return bool(max(*bones, abs(first[-1, 1] - second[-1, 1])) < 0.01)

    def _fit_bodies(self, hero: Figure, source: Figure) -> None:
        self._carriers, self._sliding = hero.carriers, []
        self._origins = {joint: each for joint, each in self._origins.items() if joint not in hero.body}
        self._relative, self._offsets = _as_carried(self._hero.rest, hero.carriers)
        relative, offsets = _as_carried(hero.standing, hero.carriers)
        adopted = [node for node in hero.body if hero.carriers[node] != self._hero.parents[node]]
        self._relative[hero.body[1:]], self._offsets[adopted] = relative[hero.body[1:]], offsets[adopted]
        for joint, other in self._sources.items():
            if joint in hero.body and other in source.body:
                self._fits[joint] = source.t_pose[other].T @ hero.t_pose[joint]

    def _aim_limbs(self, hero: Figure, source: Figure) -> None:
        turns, places = hero.standing
        straight = _as_carried(Posture(hero.t_pose, places), hero.carriers)[0]
        their_limbs = {limb[0]: limb for limb in source.limbs.values()}
        for limb in hero.limbs.values():
            theirs = their_limbs.get(self._sources.get(limb[0], WORLD), [])
            if len(limb) == len(theirs) == 3:
                bones = list(zip(pairwise(limb), pairwise(theirs), strict=True))
            elif theirs:  # one of them has no elbow or knee
                self._relative[limb[1:-1]] = straight[limb[1:-1]]
                bones = [((limb[0], limb[1]), (theirs[0], theirs[-1]))]
            else:
                continue
            for (joint, end), ends in bones:
                if self._sources.get(joint) == ends[0]:
                    self._aims.append(_Aim(joint, turns[joint].T @ (places[end] - places[joint]), *ends))

    def _keyed(self) -> list[int]:
        hero, moving = self._hero, self._paired.copy()
        for nodes, carriers in self._levels:
            moving[nodes] |= moving[carriers]
        changed = np.abs(self._relative - _as_carried(hero.rest, self._carriers)[0]).max(axis=(1, 2)) > 1e-4
        own = self._paired | changed | (np.array(self._carriers) != hero.parents)
        return [at for at, node in enumerate(hero.nodes) if moving[at] and own[at] and node.index >= 0]


def _as_carried(pose: Posture, carriers: list[int]) -> tuple[Floats, Floats]:
    """Each node's turn and place as its carrier sees them."""
    above = inverse(pose.turns[carriers])
    return above @ pose.turns, turned(above, pose.places - pose.places[carriers])
