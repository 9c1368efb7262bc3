"""Which findings cost a mesh nothing that a player would see."""

from asset_studio.targets.looks.report import WORTH_MENDING, LookReport
from asset_studio.targets.traits import Traits

_HIDES_THE_REST = 0.5
"""Where more than this differs, a cause may measure nothing only because another covers it."""


def is_harmless(code: str, report: LookReport | None, traits: Traits) -> bool:
    """Whether a note or advice tells only of the look, and what it tells of measures next to nothing.

    One about clips, lost weights or the file itself never is, and nor is any while the look is not known.
    """
    causes = traits.look_findings.get(code)
    if report is None or causes is None:
        return False
    if causes and report.share > _HIDES_THE_REST:
        return False
    return sum(each.share for each in report.causes if each.cause in causes) <= WORTH_MENDING
