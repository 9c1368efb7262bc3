"""Decides how two rigs correspond, and pairs their joints."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from asset_studio.core.text import listing
from asset_studio.repair.retarget.figure import Figure
from asset_studio.repair.retarget.joint_map import JointMap, JointPair, RigMatch
from asset_studio.repair.retarget.limbs_by_name import FINGERS
from asset_studio.repair.retarget.namesakes import Namesakes
from asset_studio.repair.retarget.roles import ARM, ESSENTIAL, LEG, Roles, find_roles, trunk_of
from asset_studio.repair.retarget.rotations import degrees_turned, inverse
from asset_studio.repair.retarget.skeleton import Skeleton

_NOBODY = 0
"""The empty side of a correction."""
_HOW = {
    RigMatch.SAME_RIG: "The rigs are the same",
    RigMatch.HUMANOID: "The clips are fitted from another humanoid rig",
    RigMatch.BY_NAME: "The clips are fitted joint by joint from another rig",
}


@dataclass(frozen=True, slots=True)
class Pairing:
    """How the joints of a source move those of a hero."""

    joint_map: JointMap
    sources: Mapping[int, int]
    """By the hero's joint."""
    namesakes: Namesakes
    figures: tuple[Figure, Figure] | None
    """The hero's and the source's, if both are humanoids."""


class _RigRoles:
    """One rig of a match, with what is known of its body."""

    def __init__(self, skeleton: Skeleton, told: Roles) -> None:
        self.skeleton, self._told = skeleton, told
        roles = find_roles(skeleton, told)
        figure = Figure.of(skeleton, roles)
        self.is_beast = bool(figure and figure.is_on_all_fours())
        self.is_sure = bool(figure and not figure.guessed)
        self.figure = None if self.is_beast else figure
        roles = {} if self.is_beast else figure.roles if figure else roles
        self.role_of = {joint: role for role, joint in roles.items()}

    @property
    def kind(self) -> str:
        return "goes on four legs" if self.is_beast else "is not a humanoid"

    def with_role(self, role: str, joint: int) -> "_RigRoles":
        return _RigRoles(self.skeleton, self._told | {role: joint})


def match_rigs(hero: Skeleton, source: Skeleton, corrections: Iterable[tuple[str, str]]) -> Pairing:
    chosen, unknown = _read_corrections(hero, source, corrections)
    ours, theirs, namesakes = _RigRoles(hero, {}), _RigRoles(source, {}), Namesakes(hero, source)
    same = bool(namesakes.sources) and _are_same_rig(ours, theirs, namesakes)
    # A correction also tells one rig the role that the other knows.
    for joint, other in (pair for pair in chosen if all(pair) and not same):
        if joint in ours.role_of and other not in theirs.role_of:
            theirs = theirs.with_role(ours.role_of[joint], other)
        elif other in theirs.role_of and joint not in ours.role_of:
            ours = ours.with_role(theirs.role_of[other], joint)
    figures = (ours.figure, theirs.figure) if ours.figure and theirs.figure else None
    if same:
        match, sources = RigMatch.SAME_RIG, namesakes.sources
    elif figures:
        match, sources = RigMatch.HUMANOID, _by_role(*figures, namesakes.sources)
    else:
        alike = not (ours.figure or theirs.figure) and namesakes.have_same_shape()
        match, sources = RigMatch.BY_NAME, namesakes.sources if alike else {}
    for joint, other in chosen:
        sources = {j: s for j, s in sources.items() if j != joint and (joint or s != other)}
        sources |= {joint: other} if joint and other else {}
    pairs = _rows(ours, theirs, sources, chosen)
    match, message = (match, _summary(match, pairs)) if sources else (RigMatch.NONE, _refusal(ours, theirs))
    joint_map = JointMap(match, message, pairs, tuple(source.names[j] for j in source.joints), unknown)
    return Pairing(joint_map, dict(sorted(sources.items())), namesakes, figures)


def _read_corrections(
    hero: Skeleton, source: Skeleton, corrections: Iterable[tuple[str, str]]
) -> tuple[list[tuple[int, int]], tuple[str, ...]]:
    """The pairs of joints, and the names that are no joint's."""
    known = [{"": _NOBODY} | {each.names[joint]: joint for joint in each.joints} for each in (hero, source)]
    chosen, unknown = [], []
    for pair in corrections:
        missing = [name for name, joints in zip(pair, known, strict=True) if name not in joints]
        unknown += missing
        if not missing:
            chosen.append((known[0][pair[0]], known[1][pair[1]]))
    return chosen, tuple(unknown)


def _are_same_rig(ours: _RigRoles, theirs: _RigRoles, namesakes: Namesakes) -> bool:
    hero, source, named = ours.figure, theirs.figure, namesakes.sources
    if not (hero and source):
        # A beast may have a humanoid's names, and part of a humanoid may be no humanoid.
        upright = any(each.figure and each.is_sure for each in (ours, theirs))
        beast = any(each.is_beast and each.is_sure for each in (ours, theirs))
        return namesakes.have_same_axes() and not (
            upright and (beast or (namesakes.axis_gaps > 2).mean() > 0.1)
        )
    if any(named.get(hero.roles[role]) != source.roles[role] for role in ESSENTIAL):
        return False
    main = [j for role, j in hero.roles.items() if j in named and role != "root" and not _is_finger(role)]
    apart = degrees_turned(inverse(hero.t_pose[main]) @ source.t_pose[[named[joint] for joint in main]])
    gaps = dict(zip(namesakes.ends, namesakes.axis_gaps, strict=True))
    ends = (each for limb in hero.limbs.values() for each in limb[1:] if each in named)
    return all(gaps.get(each, 0) < 4 for each in ends) and bool(
        np.quantile(apart, 0.75) < 25 if hero.guessed or source.guessed else apart.max() < 15
    )


def _by_role(hero: Figure, source: Figure, named: Mapping[int, int]) -> dict[int, int]:
    shared = (role for role in hero.roles if role in source.roles and "spine" not in role)
    sources = {hero.roles[role]: source.roles[role] for role in shared}
    ours, theirs = _spine(hero), _spine(source)
    # Each joint of the shorter spine takes the nearest of the other's that leaves enough for the rest.
    few, many = (ours, theirs) if len(ours) <= len(theirs) else (theirs, ours)
    start, choices = 0, list(many)
    for at, (joint, height) in enumerate(few.items()):
        other = min(choices[start : len(many) - len(few) + at + 1], key=lambda j: abs(many[j] - height))
        start = choices.index(other) + 1
        sources |= {joint: other} if few is ours else {other: joint}
    # Where the names agree on the body, they can be trusted for a tail or a cape too.
    if sum(named.get(joint) == other for joint, other in sources.items()) > 0.8 * len(sources):
        spare = [set(each.body).difference(each.roles.values()) for each in (hero, source)]
        sources |= {joint: other for joint, other in named.items() if joint in spare[0] and other in spare[1]}
    return sources


def _spine(figure: Figure) -> dict[int, float]:
    """By joint: the height of its bone's middle, as a share of the way from the pelvis to the shoulders."""
    roles, heights = figure.roles, figure.standing.places[:, 1]
    low, high = heights[figure.thighs].mean(), heights[figure.arms].mean()
    bones = ([roles[start], roles[end]] for start, end in pairwise(trunk_of(roles)) if "spine" in start)
    return {bone[0]: float((heights[bone].mean() - low) / (high - low)) for bone in bones}


def _is_finger(role: str) -> bool:
    return any(finger in role for finger in FINGERS)


def _rows(
    ours: _RigRoles, theirs: _RigRoles, sources: Mapping[int, int], chosen: list[tuple[int, int]]
) -> tuple[JointPair, ...]:
    hero, source, rows = ours.skeleton, theirs.skeleton, []
    for joint in hero.joints:
        first = hero.twins.get(joint, joint)
        name = source.names[sources.get(joint) or sources.get(first, _NOBODY)]
        corrected = any(joint == each for each, _ in chosen)
        rows.append(JointPair(hero.names[joint], name, ours.role_of.get(first, ""), corrected))
    for joint in sorted(set(source.joints).difference(sources.values())):
        rows.append(
            JointPair("", source.names[joint], theirs.role_of.get(joint, ""), (_NOBODY, joint) in chosen)
        )
    # By whether they are the hero's. A spare joint with a role is known to be another part.
    spare = {bool(each.hero) for each in rows if not (each.role or (each.hero and each.source))}
    return tuple(
        replace(each, worth_mending=not each.corrected and _is_lost_limb(each) and (not each.hero) in spare)
        for each in rows
    )


def _is_lost_limb(pair: JointPair) -> bool:
    return not (pair.hero and pair.source) and pair.role.endswith((*ARM, *LEG, "head"))


def _summary(match: RigMatch, pairs: Iterable[JointPair]) -> str:
    rows = [pair for pair in pairs if pair.hero]
    counts = f"{sum(bool(pair.source) for pair in rows)} of this model's {len(rows)} joints are paired"
    stiff = [pair.hero for pair in rows if _is_lost_limb(pair)]
    return f"{_HOW[match]}: {counts}." + (f" The clips do not bend {listing(stiff, 4)}." if stiff else "")


def _refusal(ours: _RigRoles, theirs: _RigRoles) -> str:
    if not ours.skeleton.skinned and not ours.figure:
        return "This model has no skeleton for the clips to move. Rig it first, or choose a rigged model."
    if ours.figure and theirs.figure:
        why = "no joint is paired"
    elif ours.figure:
        why = f"this model is a humanoid, and the clips' rig {theirs.kind}"
    elif theirs.figure:
        why = f"the clips are for a humanoid, and this model {ours.kind}"
    else:
        why = "they are neither one rig nor two humanoids"
    remedy = "Take clips that were made for this kind of body, or pair the joints by hand in the joint map."
    return f"The rigs do not match: {why}. {remedy}"
