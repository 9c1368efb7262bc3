"""Decides how two rigs correspond, and pairs their joints."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.text import listing
from asset_studio.repair.retarget.figure import Figure
from asset_studio.repair.retarget.joint_map import JointMap, JointPair, RigMatch
from asset_studio.repair.retarget.joint_names import same_names
from asset_studio.repair.retarget.limbs_by_name import FINGERS
from asset_studio.repair.retarget.roles import ESSENTIAL, Roles, find_roles, trunk_of
from asset_studio.repair.retarget.rotations import (
    degrees_between,
    degrees_turned,
    inverse,
    nearest_rotation,
    squared,
    turned,
    unit,
)
from asset_studio.repair.retarget.skeleton import Skeleton

_BY_HAND = "Take clips that were made for this kind of body, or pair the joints by hand in the joint map."


@dataclass(frozen=True, slots=True)
class Pairing:
    """How the joints of a source move those of a hero."""

    joint_map: JointMap
    sources: Mapping[int, int]
    """By the hero's joint."""
    figures: tuple[Figure, Figure] | None
    """The hero's and the source's, if both are humanoids."""
    facing: Floats
    """The turn from the source's world to the hero's."""


class _Rig:
    """One side of a match, with what is known of its body."""

    def __init__(self, skeleton: Skeleton, roles: Roles) -> None:
        self.skeleton, self.figure, self.roles = skeleton, None, roles
        self.lacks = "is not a humanoid"
        if all(role in roles for role in ESSENTIAL):
            figure = Figure(skeleton, roles)
            if figure.leg > 0 and all(len(limb) > 1 for limb in figure.limbs.values()):
                if figure.is_on_all_fours():
                    self.lacks, self.roles = "goes on four legs", {}
                else:
                    self.figure, self.roles = figure, figure.roles
        self.role_of = {joint: role for role, joint in self.roles.items()}


def match_rigs(hero: Skeleton, source: Skeleton, corrections: Iterable[tuple[str, str]]) -> Pairing:
    chosen, unknown = _read_corrections(hero, source, corrections)
    hero_roles, source_roles = find_roles(hero), find_roles(source)
    ours, theirs = _Rig(hero, hero_roles), _Rig(source, source_roles)
    named = _namesakes(hero, source)
    alike = bool(named) and _same_axes(ours, theirs, named)
    if not alike:
        # A correction also tells one rig the role that the other knows.
        for joint, other in (pair for pair in chosen if all(pair)):
            if joint in ours.role_of and other not in theirs.role_of:
                theirs = _Rig(source, source_roles := source_roles | {ours.role_of[joint]: other})
            elif other in theirs.role_of and joint not in ours.role_of:
                ours = _Rig(hero, hero_roles := hero_roles | {theirs.role_of[other]: joint})
    figures = (ours.figure, theirs.figure) if ours.figure and theirs.figure else None
    facing = figures[0].basis @ figures[1].basis.T if figures else _facing(hero, source, named)
    if alike:
        match, sources = RigMatch.SAME_RIG, named
    elif figures:
        match, sources = RigMatch.HUMANOID, _by_role(*figures)
        spare = {j: s for j, s in named.items() if j not in ours.role_of and s not in theirs.role_of}
        if sum(sources.get(j) == s for j, s in named.items()) > 0.8 * len(sources):
            sources |= {j: s for j, s in spare.items() if j in figures[0].body and s in figures[1].body}
    else:
        similar = (
            bool(named) and not (ours.figure or theirs.figure) and _same_shape(hero, source, named, facing)
        )
        match, sources = RigMatch.BY_NAME, named if similar else {}
    for joint, other in chosen:
        sources = {j: s for j, s in sources.items() if j != joint and (joint or s != other)}
        sources |= {joint: other} if joint and other else {}
    if not sources:
        match = RigMatch.NONE
    pairs = _rows(ours, theirs, sources, chosen)
    message = _message(match, ours, theirs, pairs)
    joint_map = JointMap(match, message, pairs, tuple(source.names[j] for j in source.joints), unknown)
    return Pairing(joint_map, sources, figures, facing)


def _read_corrections(
    hero: Skeleton, source: Skeleton, corrections: Iterable[tuple[str, str]]
) -> tuple[list[tuple[int, int]], tuple[str, ...]]:
    """The pairs of joints, with 0 for an empty side; and the names that are no joint's."""
    known = [{"": 0} | {each.names[joint]: joint for joint in each.joints} for each in (hero, source)]
    chosen, unknown = [], []
    for pair in corrections:
        missing = [name for name, joints in zip(pair, known, strict=True) if name not in joints]
        unknown += missing
        if not missing:
            chosen.append((known[0][pair[0]], known[1][pair[1]]))
    return chosen, tuple(unknown)


def _namesakes(hero: Skeleton, source: Skeleton) -> dict[int, int]:
    """The joints that share a name, if those are most of one rig and hang together in the same way."""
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


def _bones(hero: Skeleton, source: Skeleton, named: Mapping[int, int]) -> tuple[list[int], list[int]]:
    """The joints on each side that end a bone which both rigs have. The hips' place is no bone."""
    forks = [j for j in named if sum(each in named for each in hero.children[j]) > 1]
    loose = {*forks[:1], *(hero.ancestors(forks[0]) if forks else ())}
    small = [1e-3 * np.ptp(each.rest.places, axis=0).max() for each in (hero, source)]
    ends = [
        joint
        for joint, other in named.items()
        if named.get(hero.parents[joint]) == source.parents[other]
        and joint not in loose
        and hero.distance(joint, hero.parents[joint]) > small[0]
        and source.distance(other, source.parents[other]) > small[1]
    ]
    return ends, [named[joint] for joint in ends]


def size_ratio(hero: Skeleton, source: Skeleton, named: Mapping[int, int]) -> float:
    """How many times longer the hero's usual bone is."""
    pairs = zip(*_bones(hero, source, named), strict=True)
    ratios = [hero.distance(j, hero.parents[j]) / source.distance(s, source.parents[s]) for j, s in pairs]
    return float(np.median(ratios)) if ratios else 1.0


def rests_apart(hero: Skeleton, source: Skeleton, named: Mapping[int, int]) -> Floats:
    """For each joint that ends a bone, the degrees between its two turns at rest."""
    ours, theirs = _bones(hero, source, named)
    cosines = np.abs((hero.local["rotation"][ours] * source.local["rotation"][theirs]).sum(axis=1))
    return np.append(np.degrees(2 * np.arccos(np.minimum(cosines, 1))), [0.0] * (not ours))


def _same_axes(ours: _Rig, theirs: _Rig, named: Mapping[int, int]) -> bool:
    """Whether one's turns can be copied to the other as they are."""
    hero, source = ours.skeleton, theirs.skeleton
    ends, others = _bones(hero, source, named)
    gaps = np.append(degrees_between(hero.local["translation"][ends], source.local["translation"][others]), 0)
    if ours.figure and theirs.figure:
        first, second = ours.figure, theirs.figure
        main = [
            j for role, j in first.roles.items() if j in named and role != "root" and not _is_finger(role)
        ]
        limbs = {each for limb in first.limbs.values() for each in limb[1:]}
        apart = degrees_turned(inverse(first.t_pose[main]) @ second.t_pose[[named[j] for j in main]])
        return bool(
            all(named.get(first.roles[role]) == second.roles[role] for role in ESSENTIAL)
            and all(named.get(hero.parents[j]) == source.parents[named[j]] for j in limbs if j in named)
            and all(
                gap < 4
                for end, gap in zip(ends, gaps, strict=False)
                if end in limbs and hero.parents[end] in main
            )
            and (np.quantile(apart, 0.75) < 25 if first.guessed or second.guessed else apart.max() < 15)
        )
    if (ours.figure or theirs.figure) and np.quantile(gaps, 0.9) > 2:
        return False
    if np.quantile(gaps, 0.75) > 15:
        return False
    # Bones that all lie along y may still be rolled apart, which only the turns at rest can show.
    posed = may_be_posed(hero) or may_be_posed(source)
    return bool(
        np.quantile(rests_apart(hero, source, named), 0.75) < 20 or (posed and np.quantile(gaps, 0.9) < 15)
    )


def may_be_posed(skeleton: Skeleton) -> bool:
    bound = skeleton.bound()
    return bound is None or bool(degrees_turned(inverse(bound.turns) @ skeleton.rest.turns).max() > 5)


def _directions(skeleton: Skeleton, ends: list[int]) -> Floats:
    return unit(skeleton.rest.places[ends] - skeleton.rest.places[[skeleton.parents[each] for each in ends]])


def _facing(hero: Skeleton, source: Skeleton, named: Mapping[int, int]) -> Floats:
    """For rigs that are not humanoids: the quarter turns that make their bones point most alike."""
    ends, others = _bones(hero, source, named)
    ours, theirs = _directions(hero, ends), _directions(source, others)
    best = squared(nearest_rotation(ours.T @ theirs + 1e-3 * np.eye(3)), 90)
    if not ends:
        return np.eye(3)
    plain, fitted = (degrees_between(ours, turned(each, theirs)).mean() for each in (np.eye(3), best))
    return best if fitted < min(plain / 2, 25) else np.eye(3)


def _same_shape(hero: Skeleton, source: Skeleton, named: Mapping[int, int], facing: Floats) -> bool:
    ends, others = _bones(hero, source, named)
    gaps = degrees_between(_directions(hero, ends), turned(facing, _directions(source, others)))
    return bool(len(gaps) and gaps.mean() < 25)


def _by_role(hero: Figure, source: Figure) -> dict[int, int]:
    sources = {
        j: source.roles[role]
        for role, j in hero.roles.items()
        if role in source.roles and "spine" not in role
    }
    ours, theirs = _spine(hero), _spine(source)
    if "chest" in hero.roles and "chest" not in source.roles:
        return sources
    # Each joint of the shorter spine takes the nearest of the other's that leaves enough for the rest.
    few, many = (ours, theirs) if len(ours) <= len(theirs) else (theirs, ours)
    start, choices = 0, list(many)
    for at, (joint, height) in enumerate(few.items()):
        other = min(choices[start : len(many) - len(few) + at + 1], key=lambda each: abs(many[each] - height))
        start = choices.index(other) + 1
        sources |= {joint: other} if few is ours else {other: joint}
    return sources


def _spine(figure: Figure) -> dict[int, float]:
    """By joint: the height of its bone's middle, as a share of the way from the pelvis to the shoulders."""
    trunk, heights = trunk_of(figure.roles), figure.standing.places[:, 1]
    low, high = heights[figure.thighs].mean(), heights[figure.arms].mean()
    bones = [
        (figure.roles[a], figure.roles[b]) for a, b in zip(trunk, trunk[1:], strict=False) if "spine" in a
    ]
    return {bone[0]: float((heights[list(bone)].mean() - low) / (high - low)) for bone in bones}


def _is_finger(role: str) -> bool:
    return any(finger in role for finger in FINGERS)


def _rows(
    ours: _Rig, theirs: _Rig, sources: Mapping[int, int], chosen: list[tuple[int, int]]
) -> tuple[JointPair, ...]:
    hero, source, used = ours.skeleton, theirs.skeleton, set(sources.values())
    rows = []
    for joint in hero.joints:
        first = hero.twins.get(joint, joint)
        other = sources.get(joint) or sources.get(first, 0)
        corrected = any(joint == each for each, _ in chosen)
        rows.append(JointPair(hero.names[joint], source.names[other], ours.role_of.get(first, ""), corrected))
    for joint in source.joints:
        if joint not in used:
            rows.append(
                JointPair("", source.names[joint], theirs.role_of.get(joint, ""), (0, joint) in chosen)
            )
    return tuple(rows)


def _message(match: RigMatch, ours: _Rig, theirs: _Rig, pairs: Iterable[JointPair]) -> str:
    if match is RigMatch.NONE:
        if not ours.skeleton.skinned and not ours.figure:
            return "This model has no skeleton for the clips to move. Rig it first, or choose a rigged model."
        if ours.figure and theirs.figure:
            return "No joint is paired. Pair some in the joint map."
        if ours.figure:
            return f"The rigs do not match: this model is a humanoid, and the clips' rig {theirs.lacks}. {_BY_HAND}"
        if theirs.figure:
            return f"The rigs do not match: the clips are for a humanoid, and this model {ours.lacks}. {_BY_HAND}"
        return f"The rigs do not match: they are neither one rig nor two humanoids. {_BY_HAND}"
    rows = [pair for pair in pairs if pair.hero]
    how = {
        RigMatch.SAME_RIG: "The rigs are the same",
        RigMatch.HUMANOID: "The clips are fitted from another humanoid rig",
        RigMatch.BY_NAME: "The clips are fitted joint by joint from another rig",
    }[match]
    counts = f"{sum(bool(pair.source) for pair in rows)} of this model's {len(rows)} joints are paired"
    limbs = [
        p.hero
        for p in rows
        if not p.source and p.role.startswith(("left", "right", "head")) and not _is_finger(p.role)
    ]
    return f"{how}: {counts}." + (f" Nothing moves {listing(limbs)}." if limbs else "")
