"""Tries the repair of one concern without writing anything, to learn whether it would work."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from asset_studio.jobs.workers.running import Runner
from asset_studio.project.project import Project
from asset_studio.repair.outcome import Outcome
from asset_studio.repair.registry import Grade, Repair
from asset_studio.repair.request import RecipeStep, Request, in_usual_order
from asset_studio.targets.findings import findings
from asset_studio.targets.verdict import Asset

if TYPE_CHECKING:
    from asset_studio.jobs.build import Plan

_SAFE_ONLY, _EVERYTHING = Request(), Request(lossy=True)
_LEAST_GAIN = 0.001
"""A look that changes by less is the same look, measured again."""


@dataclass(frozen=True, slots=True)
class CureGoal:
    """What a repair must bring about: that a finding is gone or, with none named, a better look."""

    repairs: tuple[Repair, ...] = ()
    """Those that could. With none, any may."""
    finding: str = ""


@dataclass(frozen=True, slots=True)
class Cure:
    """How the trial of a goal ended."""

    plan: "Plan | None" = None
    """None if nothing works."""
    outcome: Outcome | None = None
    """The plan's, with the look before as the game has it now, and not as its source has."""
    title: str = ""
    lossy: bool = False
    why_not: str = ""


def try_cure(
    project: Project, asset: Asset, goal: CureGoal, run: Runner, plans: "dict[Request, Plan]"
) -> Cure:
    """Finds the gentlest request that works. `plans` keeps the asset's trials for its other goals."""
    from asset_studio.jobs.fix import plan_fix

    def outcome_of(request: Request) -> Outcome:
        if request not in plans:
            plans[request] = plan_fix(project, [asset], request, None, run)
        return replace(plans[request].outcomes[0], look_before=look.share if look else None)

    look = project.catalogue.look(asset.name)
    for request in _requests(goal):
        outcome = outcome_of(request)
        made = [each for each in goal.repairs if each.code in outcome.applied]
        if (made or not goal.repairs) and _reaches(outcome, goal):
            return Cure(plans[request], outcome, made[0].title if made else "", outcome.lossy)
    return Cure(why_not=_why_not(outcome, goal))


def _requests(goal: CureGoal) -> list[Request]:
    """Naming a repair allows its loss, so the safe repairs are first tried alone."""
    if not goal.repairs:
        return [_EVERYTHING]
    named = in_usual_order(RecipeStep(each.code) for each in goal.repairs if each.grade is not Grade.SAFE)
    return [_SAFE_ONLY, Request(steps=named), _EVERYTHING]


def _reaches(outcome: Outcome, goal: CureGoal) -> bool:
    if not (outcome.files and outcome.after.loads):
        return False
    if goal.finding:
        return all(each.code != goal.finding for each in findings(outcome.after))
    before, after = outcome.look_before, outcome.look_after
    return before is not None and after is not None and after < before - _LEAST_GAIN


def _why_not(outcome: Outcome, goal: CureGoal) -> str:
    codes = {each.code for each in goal.repairs}
    own = [each for each in outcome.unrepaired if each.code in codes]
    if told := own or (outcome.unrepaired if not outcome.files else ()):
        return told[0].message
    return "It would still be so afterwards." if goal.finding else "It would look no better afterwards."
