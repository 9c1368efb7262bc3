"""The joints that two rigs have in common by name, and how alike that makes them."""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.repair.retarget.joint_names import same_names
from asset_studio.repair.retarget.rotations import (
    degrees_between,
    degrees_turned,
    inverse,
    length,
    nearest_rotation,
    squared,
    turned,
    unit,
)
from asset_studio.repair.retarget.skeleton import Skeleton


class Namesakes:
    """Pairs joints by name, if those are most of one rig and hang together in the same way in both."""

    def __init__(self, hero: Skeleton, source: Skeleton) -> None:
        self._hero, self._source = hero, source
        self.sources = _pairs(hero, source)
        """By the hero's joint."""
        forks = [j for j in self.sources if sum(each in self.sources for each in hero.children[j]) > 1]
        self.stem = {*forks[:1], *(hero.ancestors(forks[0]) if forks else ())} & self.sources.keys()
        """The joints from the top down to the first fork, which carry the body about."""
        small = [1e-3 * np.ptp(each.rest.places, axis=0).max() for each in (hero, source)]
        self.ends = [
            joint
            for joint, other in self.sources.items()
            if self.sources.get(hero.parents[joint]) == source.parents[other]
            and joint not in self.stem
            and hero.distance(joint, hero.parents[joint]) > small[0]
            and source.distance(other, source.parents[other]) > small[1]
        ]
        """The hero's joints that end a bone which both rigs have."""
        self._others = [self.sources[joint] for joint in self.ends]
        self.axis_gaps = degrees_between(*self._local("translation"))
        """For each of `ends`, how differently its parents see it. No pose changes that."""
        cosines = np.abs(np.einsum("ij,ij->i", *self._local("rotation")))
        self._rest_gaps = np.degrees(2 * np.arccos(np.minimum(cosines, 1)))

    def have_same_axes(self) -> bool:
        """Whether one's turns can be copied to the other as they are."""
        if not self.ends:
            return bool(self.sources)
        # Bones that all lie along y may still be rolled apart, which only the turns at rest can show.
        unrolled = np.quantile(self._rest_gaps, 0.75) < 20 or self.are_posed_apart()
        return bool(np.quantile(self.axis_gaps, 0.75) < 15 and unrolled)

    def are_posed_apart(self) -> bool:
        """Whether the rests differ because one is a frame of some clip."""
        return self._rest_gaps.max(initial=0) > 5 and any(map(_may_be_posed, (self._hero, self._source)))

    def have_same_shape(self) -> bool:
        return bool(self.ends) and self._misfit(self.facing()) < 25

    def facing(self) -> Floats:
        """The quarter turns that make the source's bones point most as the hero's do."""
        ours, theirs = (unit(each) for each in self._bones())
        best = squared(nearest_rotation(ours.T @ theirs + 1e-3 * np.eye(3)), 90)
        return best if self.ends and self._misfit(best) < self._misfit(np.eye(3)) / 2 else np.eye(3)

    def scale(self) -> float:
        """How many times longer the hero's usual bone is."""
        ours, theirs = self._bones()
        return float(np.median(length(ours) / length(theirs))) if self.ends else 1.0

    def _misfit(self, facing: Floats) -> float:
        ours, theirs = self._bones()
        return float(degrees_between(ours, turned(facing, theirs)).mean())

    def _local(self, path: str) -> tuple[Floats, Floats]:
        return self._hero.local[path][self.ends], self._source.local[path][self._others]

    def _bones(self) -> list[Floats]:
        sides = ((self._hero, self.ends), (self._source, self._others))
        return [rig.rest.places[ends] - rig.rest.places[rig.parents][ends] for rig, ends in sides]


def _pairs(hero: Skeleton, source: Skeleton) -> dict[int, int]:
    ours, theirs = ({j: s.nodes[j].name for j in s.joints if j not in s.twins} for s in (hero, source))
    if not any(ours.values()) and not any(theirs.values()) and hero.parents == source.parents:
        return {joint: joint for joint in ours if joint in theirs}
    named = same_names(ours, theirs)
    taken = set(named.values())
    agreeing = sum(
        named.get(next((each for each in hero.ancestors(joint) if each in named), 0))
        == next((each for each in source.ancestors(other) if each in taken), None)
        for joint, other in named.items()
    )
    enough = len(named) >= max(0.6 * min(len(ours), len(theirs)), min(2, len(ours)))
    return named if enough and agreeing >= 0.8 * len(named) else {}


def _may_be_posed(skeleton: Skeleton) -> bool:
    bound = skeleton.bound
    return bound is None or bool(degrees_turned(inverse(bound.turns) @ skeleton.rest.turns).max() > 5)
