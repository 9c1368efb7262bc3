"""Sorts what is said of an asset by its look: each cause with its findings, and what is harmless."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from asset_studio.core.text import percent
from asset_studio.project.catalogue import Catalogue
from asset_studio.project.problems import Problem
from asset_studio.targets.findings import Finding, Severity
from asset_studio.targets.looks.harmless import is_harmless
from asset_studio.targets.looks.report import WORTH_MENDING, Cause, CauseShare, LookReport
from asset_studio.targets.traits import Traits

LOOKS_WRONG_CODE = "looks-wrong"


@dataclass(frozen=True, slots=True)
class Concern:
    """One cause of a wrong look, with the findings that tell of it; or a finding that no cause explains."""

    cause: CauseShare | None
    findings: tuple[Finding, ...]
    harmless: bool = False

    @property
    def code(self) -> str:
        return f"look:{self.cause.cause}" if self.cause else self.findings[0].code

    @property
    def message(self) -> str:
        return self.cause.message if self.cause else self.findings[0].message


def concerns(found: Sequence[Finding], look: LookReport | None, traits: Traits) -> list[Concern]:
    """The causes, worst first, then the other findings, then what is harmless. No finding is told twice."""
    left, listed = list(found), []
    telling = _telling_causes(look)
    for cause in look.causes if look else ():
        harmless = cause not in telling
        own = [
            each
            for each in left
            if each.code in cause.findings and (not harmless or is_harmless(each.code, look, traits))
        ]
        left = [each for each in left if each not in own]
        listed.append(Concern(cause, tuple(own), harmless))
    listed += [
        Concern(None, tuple(each), is_harmless(each[0].code, look, traits)) for each in _alike(left, traits)
    ]
    return sorted(listed, key=lambda concern: concern.harmless)


def _look_problems(catalogue: Catalogue) -> Iterator[Problem]:
    """One for each mesh that looks wrong, worst first."""
    wrong = [
        (look, each.name)
        for each in catalogue.assets
        if (look := catalogue.look(each.name)) and look.looks_wrong
    ]
    for look, name in sorted(wrong, key=lambda pair: -pair[0].share):
        message = " ".join(
            (f"{percent(look.share)} differs.", *(each.message for each in _telling_causes(look)))
        )
        yield Problem(
            LOOKS_WRONG_CODE, Severity.NOTE, name, message, "", "A mesh looks wrong in the engine", name
        )


def with_looks(catalogue: Catalogue, problems: Iterable[Problem], traits: Traits) -> list[Problem]:
    return [*_look_problems(catalogue), *without_quiet(catalogue, problems, traits)]


def without_quiet(catalogue: Catalogue, problems: Iterable[Problem], traits: Traits) -> list[Problem]:
    """Leaves out the harmless findings, and those that the causes of a wrong look already tell."""

    def is_quiet(problem: Problem) -> bool:
        if problem.fails or problem.asset is None or problem.subject != problem.asset:
            return False
        if catalogue.awaits_look(problem.asset):
            return True
        look = catalogue.look(problem.asset)
        covered = (
            look and look.looks_wrong and any(problem.code in each.findings for each in _telling_causes(look))
        )
        return bool(covered) or is_harmless(problem.code, look, traits)

    return [each for each in problems if not is_quiet(each)]


def _alike(found: Sequence[Finding], traits: Traits) -> list[list[Finding]]:
    """Each finding alone, but for advice that tells of the same as a note before it, which joins the note."""
    groups: list[list[Finding]] = []
    by_causes: dict[tuple[Cause, ...], list[Finding]] = {}
    for finding in found:
        causes = traits.look_findings.get(finding.code, ())
        if finding.severity is Severity.ADVICE and causes in by_causes:
            by_causes[causes].append(finding)
        else:
            groups.append([finding])
            if causes and finding.severity is Severity.NOTE:
                by_causes.setdefault(causes, groups[-1])
    return groups


def _telling_causes(look: LookReport | None) -> list[CauseShare]:
    """A mesh that looks wrong has at least one, however many small causes add up to it."""
    if look is None:
        return []
    return [each for each in look.causes if each.share > WORTH_MENDING] or list(
        look.causes * look.looks_wrong
    )
