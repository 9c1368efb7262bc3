"""Finds out how many files each further repair would help, by making it."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from asset_studio.core.text import plural
from asset_studio.jobs.fix import plan_fix
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.workers.foreground import CONVERSION_TIME_LIMIT
from asset_studio.repair.outcome import Outcome
from asset_studio.repair.request import RecipeStep, Request, in_usual_order
from asset_studio.targets.findings import findings
from asset_studio.ui.workspace import Workspace

_NOTICEABLE = 0.001


class HintTrials(QObject):
    """Tries each repair that a plan names, with those that are ticked and no other.

    A plan names what would help if every lossy repair were allowed, and what might cure a finding.
    That is more than one tick does.
    """

    hinted = Signal(str, str)
    """A repair's code, and what to say beside it."""

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._workspace = workspace

    def start(self, request: Request, outcomes: Sequence[Outcome]) -> None:
        ticked = {step.code for step in request.steps}
        named: dict[str, list[Outcome]] = {}
        for outcome in outcomes:
            for code in (*outcome.skipped, *outcome.suggested):
                if code not in ticked:
                    named.setdefault(code, []).append(outcome)
        for code in named:
            self.hinted.emit(code, "may help")
        self._try_next(request, named, len(outcomes) > 1)

    def stop(self) -> None:
        self._workspace.tasks.cancel(self)

    def _try_next(self, request: Request, named: dict[str, list[Outcome]], several: bool) -> None:
        if not named:
            return
        workspace, code = self._workspace, next(iter(named))
        without = named.pop(code)
        trial = replace(request, steps=in_usual_order((*request.steps, RecipeStep(code))))

        def count(progress: Progress) -> int:
            run = workspace.trial_workers.runner(progress, CONVERSION_TIME_LIMIT)
            plan = plan_fix(workspace.project, [each.original for each in without], trial, progress, run)
            return sum(map(_is_better, plan.outcomes, without))

        def tell(helped: int) -> None:
            if helped:
                self.hinted.emit(code, f"helps {plural(helped, 'file')}" if several else "would help")
            else:
                self.hinted.emit(code, "not alone" if any(code in each.skipped for each in without) else "")
            self._try_next(request, named, several)

        workspace.tasks.run(
            count, tell, lambda _: self._try_next(request, named, several), self, stoppable=True
        )


def _is_better(new: Outcome, old: Outcome) -> bool:
    if not (new.after.loads and old.after.loads):
        return new.after.loads
    gain = (old.look_after or 0) - (new.look_after or 0)
    if abs(gain) > _NOTICEABLE:
        return gain > 0
    cured = {each.code for each in findings(old.after)} - {each.code for each in findings(new.after)}
    return bool(cured)
