"""Which joint of a clip file moves which joint of a hero, as the user is shown it."""

from dataclasses import dataclass
from enum import StrEnum


class RigMatch(StrEnum):
    """How two rigs were matched."""

    SAME_RIG = "same-rig"
    HUMANOID = "humanoid"
    BY_NAME = "by-name"
    """Not humanoids, and not the same bone axes, but the same names and shape; or paired by hand."""
    NONE = "none"


@dataclass(frozen=True, slots=True)
class JointPair:
    """One row of a joint map. A miss has one side empty."""

    hero: str
    source: str
    role: str = ""
    """Such as "left forearm". A joint that is no part of a humanoid has none."""
    corrected: bool = False
    worth_mending: bool = False
    """A limb or the head has no partner, and the other rig has a joint to spare that might be it."""


@dataclass(frozen=True, slots=True)
class JointMap:
    """The joints of two rigs, paired. Each name is unique in its rig, and is what a correction takes."""

    match: RigMatch
    message: str
    """Whole sentences: how the rigs were matched, or why they were not and what to do."""
    pairs: tuple[JointPair, ...]
    """Every joint of the hero, parents first; then the source's that move none."""
    source_joints: tuple[str, ...]
    """What a correction can choose from, parents first."""
    unknown: tuple[str, ...] = ()
    """The names in corrections that neither rig has. Those corrections were passed over."""
