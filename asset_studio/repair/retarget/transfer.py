"""Poses a hero as its source is posed, at many times at once."""

from itertools import pairwise

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.repair.retarget.ground import Grounding
from asset_studio.repair.retarget.joint_map import RigMatch
from asset_studio.repair.retarget.matching import Pairing, may_be_posed, rests_apart, size_ratio
from asset_studio.repair.retarget.rotations import inverse, length, swing, to_quaternions, turned
from asset_studio.repair.retarget.skeleton import WORLD, Placed, Skeleton, levels


class Transfer:
    """Turns each paired joint of the hero in the world as its source is turned, and hangs the rest on them.

    No joint takes a place from the source but those that carry the body, so nothing stretches. On the same
    rig, a joint also slides and scales as far from its own rest as its source does.
    """

    def __init__(self, hero: Skeleton, source: Skeleton, pairing: Pairing) -> None:
        self._hero, self._source, self._facing = hero, source, pairing.facing
        self._sources = sources = dict(pairing.sources)
        self._joints, self._others = list(sources), list(sources.values())
        self._same = pairing.joint_map.match is RigMatch.SAME_RIG
        self._figures = figures = pairing.figures
        self._scale = figures[0].leg / figures[1].leg if figures else size_ratio(hero, source, sources)
        self._posed = rests_apart(hero, source, sources).max() > 5 and (
            may_be_posed(hero) or may_be_posed(source)
        )
        self._grounding = Grounding(*figures) if figures and not (self._same and self._same_legs()) else None
        self._aims: list[tuple[int, Floats, int, int]] = []
        self._travelling = [j for j in sources if sources.keys().isdisjoint(hero.ancestors(j))]
        self._sliding = [j for j, s in sources.items() if sources.get(hero.parents[j]) == source.parents[s]]
        self._sliding = [joint for joint in self._sliding if joint not in self._travelling]
        self._carriers = [hero.twins.get(node, parent) for node, parent in enumerate(hero.parents)]
        self._relative, self._offsets = _relative(hero.rest, self._carriers)
        ours, theirs = hero.rest.turns[self._joints], self._facing @ source.rest.turns[self._others]
        self._fits = inverse(theirs) @ ours
        """What each source's turn is multiplied by, for the hero's own axes and pose."""
        self._mirrored = np.linalg.det(self._fits) < 0
        if self._same:
            self._fits[~self._mirrored] = np.eye(3)
        elif figures:
            self._fit_humanoid()
        self._levels = levels(self._carriers)
        self._free = np.ones(len(hero.nodes), bool)
        self._free[self._joints] = False
        moving = ~self._free
        for nodes, carriers in self._levels:
            moving[nodes] |= moving[carriers]
        unchanged = _relative(hero.rest, self._carriers)[0]
        own = (
            ~self._free
            | (np.array(self._carriers) != hero.parents)
            | ~np.isclose(self._relative, unchanged, atol=1e-4).all(axis=(1, 2))
        )
        self.keyed = [at for at, node in enumerate(hero.nodes) if moving[at] and own[at] and node.index >= 0]
        """The hero's nodes that may need keys."""

    def local(self, sampled: dict[str, Floats]) -> dict[str, Floats]:
        """From the source's nodes, the hero's `keyed` ones. Each is (nodes, times, width), by path."""
        hero, keyed = self._hero, self.keyed
        turns, places = self._placed(sampled, self._source.placed(sampled))
        parents = [hero.parents[node] for node in keyed]
        above = inverse(turns[parents])
        scales = np.repeat(hero.local["scale"][:, None], turns.shape[1], axis=1)
        if self._same:
            ours, theirs = scales[self._joints], self._source.local["scale"][self._others][:, None]
            played = sampled["scale"][self._others]
            scales[self._joints] = np.divide(played * ours, theirs, out=played, where=theirs * ours != 0)
        return {
            "translation": turned(above, places[keyed] - places[parents]) / hero.sizes[parents][:, None],
            "rotation": to_quaternions(above @ turns[keyed] * hero.mirrors[keyed][:, None, None]),
            "scale": scales[keyed],
        }

    def _placed(self, sampled: dict[str, Floats], source: Placed) -> Placed:
        count = source.turns.shape[1]
        turns = np.empty((len(self._free), count, 3, 3))
        turns[WORLD] = np.eye(3)
        turns[self._joints] = self._facing @ source.turns[self._others] @ self._fits[:, None]
        if self._aims:
            joints, bones, starts, ends = (np.array(each) for each in zip(*self._aims, strict=True))
            wanted = (source.places[ends] - source.places[starts]) @ self._facing.T
            turns[joints] = swing(turned(turns[joints], bones[:, None]), wanted) @ turns[joints]
        offsets = np.repeat(self._offsets[:, None], count, axis=1)
        self._slide(offsets, sampled["translation"])
        places = np.zeros((len(self._free), count, 3))
        travel = {joint: self._travel(joint, source) for joint in self._travelling}
        for nodes, carriers in self._levels:
            free = self._free[nodes]
            turns[nodes[free]] = turns[carriers[free]] @ self._relative[nodes[free], None]
            places[nodes] = places[carriers] + turned(turns[carriers], offsets[nodes])
            for joint in travel.keys() & nodes.tolist():
                places[joint] = travel[joint]
        if self._grounding and self._figures and self._figures[0].hips in self._sources:
            places[self._figures[0].body] += self._grounding.shift(Placed(turns, places), source)
        return Placed(turns, places)

    def _travel(self, joint: int, source: Placed) -> Floats:
        """Where a joint goes that has no paired one above it."""
        other = self._sources[joint]
        ours, theirs = self._hero.rest.places[joint], self._source.rest.places[other]
        if self._same and self._posed:  # neither rest says where it stands
            ours, theirs = self._hero.rest.places[self._hero.parents[joint]], np.zeros(3)
        result: Floats = ours + self._scale * (source.places[other] - theirs) @ self._facing.T
        return result

    def _slide(self, offsets: Floats, translations: Floats) -> None:
        hero, source, joints = self._hero, self._source, self._sliding
        others = [self._sources[joint] for joint in joints]
        parents, above = [hero.parents[j] for j in joints], [source.parents[s] for s in others]
        sizes = self._scale * source.sizes[above][:, None]
        slid = (translations[others] - source.local["translation"][others][:, None]) * sizes
        if not self._same:
            slid = turned(inverse(self._fits[[self._joints.index(each) for each in parents]])[:, None], slid)
        elif self._posed:
            # A joint that slides has no length to keep, and its rest is only where one frame left it.
            loose = np.ptp(slid, axis=1).max(axis=1, initial=0) > 1e-3 * length(offsets[joints, 0])
            if self._figures:
                loose = np.array([not hero.is_below(each, self._figures[0].hips) for each in joints], bool)
            slid[loose] = (translations[others] * sizes - offsets[joints])[loose]
        offsets[joints] += slid

    def _same_legs(self) -> bool:
        """Whether the same turns put both on the ground, with no help."""
        hero, source, sources = self._hero, self._source, self._sources
        figure = self._figures[0] if self._figures else None
        assert figure
        feet = [figure.roles.get(f"{side} toes") for side in ("left", "right")]
        ends = {each for j in (*figure.ankles, *feet) if j for each in (j, *hero.ancestors(j))}
        if not all(hero.is_below(each, figure.hips) for each in figure.ankles):
            return True
        return all(
            abs(
                hero.distance(j, hero.parents[j])
                - self._scale * source.distance(sources[j], source.parents[sources[j]])
            )
            < 0.005 * figure.leg
            for j in ends
            if j in sources and hero.is_below(j, figure.hips)
        )

    def _fit_humanoid(self) -> None:
        assert self._figures
        hero, source = self._figures
        self._carriers, self._sliding = hero.carriers, []
        self._travelling = [each for each in self._travelling if each not in hero.body]
        at_rest, _ = _relative(self._hero.rest, hero.carriers)
        self._relative, self._offsets = _relative(hero.standing, hero.carriers)
        own = np.array(hero.carriers) == self._hero.parents
        self._offsets[own] = _relative(self._hero.rest, hero.carriers)[1][own]
        outside = [node for node in range(len(own)) if node not in hero.body[1:]]
        self._relative[outside] = at_rest[outside]
        for at, (joint, other) in enumerate(self._sources.items()):
            if joint in hero.body and other in source.body:
                self._fits[at] = source.t_pose[other].T @ hero.t_pose[joint]
        straight = _relative(Placed(hero.t_pose, hero.standing.places), hero.carriers)[0]
        their_limbs = {limb[0]: limb for limb in source.limbs.values()}
        for limb in hero.limbs.values():
            theirs = their_limbs.get(self._sources.get(limb[0], WORLD))
            if not theirs:
                continue
            if len(limb) == 3 == len(theirs) and self._sources.get(limb[1]) == theirs[1]:
                bones = list(zip(pairwise(limb), pairwise(theirs), strict=True))
            else:  # one of them has no elbow or knee
                self._relative[limb[1:-1]] = straight[limb[1:-1]]
                bones = [((limb[0], limb[1]), (theirs[0], theirs[-1]))] * (
                    len(limb) != len(theirs) or len(limb) == 2
                )
            turns, places = hero.standing
            self._aims += [(j, turns[j].T @ (places[end] - places[j]), *ends) for (j, end), ends in bones]


def _relative(pose: Placed, carriers: list[int]) -> tuple[Floats, Floats]:
    """Each node's turn and place as its carrier sees them."""
    above = inverse(pose.turns[carriers])
    return above @ pose.turns, turned(above, pose.places - pose.places[carriers])
