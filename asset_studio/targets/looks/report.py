"""The measured look of one mesh. Plain values: they cross processes and are cached as JSON."""

from dataclasses import dataclass
from enum import StrEnum

LOOKS_WRONG = 0.05
"""A mesh with a larger share different looks wrong."""
WORTH_MENDING = 0.01
"""Past this share, the repairs of the look are made unasked."""


class Cause(StrEnum):
    """Why a part of a mesh looks different in the engine. The values are stable codes."""

    ONE_MATERIAL = "one-material"
    VERTEX_COLORS = "vertex-colors"
    LOST_TEXTURE = "lost-texture"
    TEXTURE_COORDINATES = "texture-coordinates"
    SPECULAR_GLOSSINESS = "specular-glossiness"
    GLOW = "glow"
    CUT_OUTS = "cut-outs"
    GLASS = "glass"
    BACK_FACES = "back-faces"
    POSE = "pose"
    MORPHS = "morphs"
    INSTANCES = "instances"
    HIDDEN = "hidden"
    OTHER = "other"


@dataclass(frozen=True, slots=True)
class CauseShare:
    """One cause, and how much of what is seen it changes."""

    cause: Cause
    share: float
    message: str
    """In a user's words, as one sentence."""
    names: tuple[str, ...] = ()
    """The materials or parts concerned, worst first."""
    findings: tuple[str, ...] = ()
    """The codes of the verdict's notes and advice that tell of the same thing."""


@dataclass(frozen=True, slots=True)
class LookReport:
    """How much of what is seen from all round differs between as authored and as engine, with no clip."""

    share: float
    """From 0 to 1."""
    causes: tuple[CauseShare, ...] = ()
    """Worst first. Their shares add up to `share`."""

    @property
    def looks_wrong(self) -> bool:
        return self.share > LOOKS_WRONG


def look_json(report: LookReport | None) -> dict[str, object] | None:
    """The `look` of the commands' JSON."""
    if report is None:
        return None
    causes = [
        {
            "code": each.cause.value,
            "share": each.share,
            "message": each.message,
            "names": list(each.names),
            "findings": list(each.findings),
        }
        for each in report.causes
    ]
    return {"difference": report.share, "looks_wrong": report.looks_wrong, "causes": causes}
