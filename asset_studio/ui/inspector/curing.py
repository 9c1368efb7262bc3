"""Tries the repairs that the cards offer, and makes the one that is clicked."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from asset_studio.core.errors import AssetError
from asset_studio.core.text import printable
from asset_studio.jobs.cures import Cure, CureGoal, try_cure
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.workers.foreground import CONVERSION_TIME_LIMIT
from asset_studio.repair.outcome import Outcome
from asset_studio.repair.request import Request
from asset_studio.targets.verdict import Asset
from asset_studio.ui.file_changes import change_files
from asset_studio.ui.wording import explanation
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.jobs.build import Plan
    from asset_studio.project.store.originals import FileEdit

UNDO = "Undo the Repair"
_DWELL_MS = 300
"""Nothing is tried on an asset that the arrow keys only pass over."""


class Curing(QObject):
    """Tries one asset's goals in turn, and keeps each result so that a click only has to write it."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.cures: dict[CureGoal, Cure] = {}
        self.writing = False
        self._workspace, self._project = workspace, workspace.project
        self._asset: Asset | None = None
        self._goals: Sequence[CureGoal] = ()
        self._plans: dict[Request, Plan] = {}
        self._trying = False
        self._dwell = QTimer(self, singleShot=True, interval=_DWELL_MS)
        self._dwell.timeout.connect(self._try_next)
        workspace.listen(self._project.catalogue.touched, self._on_touched)
        workspace.listen(self._project.target_changed, self._start_over)
        workspace.listen(self._project.recipes.changed, self._start_over)
        workspace.listen(self._project.history.changed, self._on_history_changed)

    def aim(self, asset: Asset | None, goals: Sequence[CureGoal]) -> None:
        self._goals = goals
        if asset != self._asset:
            self._asset = asset
            self._start_over()
        elif not self._dwell.isActive():
            self._try_next()

    def make(self, goal: CureGoal) -> None:
        from asset_studio.jobs.fix import stage_fix

        cure, workspace = self.cures.get(goal), self._workspace
        if self.writing or not (cure and cure.plan and cure.outcome):
            return
        if workspace.attempt(self._project.store.check_writable):
            self.writing = True
            stage = partial(stage_fix, self._project, cure.plan)
            workspace.tasks.run(stage, partial(self._apply, cure.plan.label, cure.outcome), self._on_refused)
            self.changed.emit()

    def _start_over(self) -> None:
        self._workspace.tasks.cancel(self)
        self.cures, self._plans, self._trying = {}, {}, False
        self._dwell.start()
        self.changed.emit()

    def _on_touched(self, names: frozenset[str]) -> None:
        if self._asset and self._asset.name in names:
            self._start_over()

    def _on_history_changed(self) -> None:
        self._workspace.withdrawn.emit(UNDO)  # it would now undo something else

    def _try_next(self) -> None:
        goal = next((each for each in self._goals if each not in self.cures), None)
        asset, plans, workers = self._asset, self._plans, self._workspace.trial_workers
        if goal is None or asset is None or self._trying:
            return

        def work(progress: Progress) -> Cure:
            return try_cure(
                self._project, asset, goal, workers.runner(progress, CONVERSION_TIME_LIMIT), plans
            )

        def take(cure: Cure) -> None:
            self.cures[goal], self._trying = cure, False
            self.changed.emit()
            self._try_next()

        self._trying = True
        self._workspace.tasks.run(
            work, take, lambda error: take(Cure(why_not=explanation(error))), self, stoppable=True
        )

    def _apply(self, label: str, outcome: Outcome, edit: "FileEdit") -> None:
        workspace = self._workspace
        old, new = outcome.original.name, outcome.asset.name
        select = [new if name == old else name for name in workspace.selection.names]
        self.writing = False
        if change_files(workspace, label, edit, select):
            moved = outcome.movement.describe() if outcome.movement else ""
            told = " ".join(
                filter(None, (f"Repaired {new}.", outcome.describe_look(), moved, *outcome.losses))
            )
            workspace.offer(printable(told), UNDO, lambda: workspace.attempt(self._project.history.undo))
        self._start_over()

    def _on_refused(self, error: AssetError) -> None:
        """As when the file has changed since the trial."""
        self.writing = False
        self._workspace.report(error)
        self._start_over()
