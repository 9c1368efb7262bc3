"""Writes every unapplied recipe, as one step that can be undone."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from asset_studio.core.errors import AssetError
from asset_studio.core.text import plural
from asset_studio.jobs.build import Plan, plan_recipes, stage
from asset_studio.jobs.progress import Cancelled, Progress
from asset_studio.jobs.workers.foreground import CONVERSION_TIME_LIMIT
from asset_studio.project.store.originals import FileEdit
from asset_studio.repair.outcome import Outcome
from asset_studio.ui.file_changes import change_files
from asset_studio.ui.recipes.drafts import RecipeDraft, RecipeDrafts
from asset_studio.ui.recipes.live import LivePreview
from asset_studio.ui.widgets.lists import show_list
from asset_studio.ui.workspace import Workspace


def step_remarks(draft: RecipeDraft, outcome: Outcome) -> list[str]:
    """What its own steps could not do, such as match a pattern."""
    codes = {step.code for step in draft.steps}
    return [remark.message for remark in outcome.unrepaired if remark.code in codes]


class Applier(QObject):
    """Makes and writes the drafts. One that cannot be made stays a draft."""

    changed = Signal()

    def __init__(
        self, workspace: Workspace, drafts: RecipeDrafts, live: LivePreview, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.busy = False
        self._workspace, self._drafts, self._live, self._parent = workspace, drafts, live, parent

    def apply(self, then: Callable[[], object] | None = None) -> None:
        """`then` is called if nothing is left unapplied."""
        workspace, live, drafts = self._workspace, self._live, list(self._drafts.by_path.values())
        if self.busy or not drafts or not workspace.attempt(workspace.project.store.check_writable):
            return
        seen = live.outcome if drafts == [live.draft] and not live.busy else None
        self._set_busy(True)
        workspace.tasks.run(
            partial(self._stage, drafts, seen if live.is_whole else None),
            lambda staged: self._write(drafts, staged, seen is not None, then),
            self._fail,
            label="Applying the steps",
        )

    def _stage(
        self, drafts: Sequence[RecipeDraft], seen: Outcome | None, progress: Progress
    ) -> tuple[Plan, FileEdit | None] | None:
        project, run = (
            self._workspace.project,
            self._workspace.workers.runner(progress, CONVERSION_TIME_LIMIT),
        )
        requests = {draft.asset: draft.request for draft in drafts}
        skies = {draft.asset: draft.sky for draft in drafts}
        try:
            plan = (
                Plan((seen,), "Edit") if seen else plan_recipes(project, requests, progress, run, skies=skies)
            )
        except Cancelled:
            return None
        return plan, stage(project, plan) if plan.changed else None

    def _write(
        self,
        drafts: Sequence[RecipeDraft],
        staged: tuple[Plan, FileEdit | None] | None,
        was_seen: bool,
        then: Callable[[], object] | None,
    ) -> None:
        self._set_busy(False)
        if staged is None:
            return
        workspace, (plan, edit) = self._workspace, staged
        renamed = {each.original.name: each.asset.name for each in plan.changed}
        select = [renamed.get(name, name) for name in workspace.selection.names]
        if edit and not change_files(workspace, plan.label, edit, select):
            self._live.make_again()
            return
        failed = {each.original.path for each in plan.failed}
        self._drafts.forget(draft for draft in drafts if draft.asset.path not in failed)
        if edit:
            workspace.notify(
                f"Applied the steps of {plural(len(plan.changed), 'asset')}. Undo takes them back."
            )
        if not was_seen and (troubles := list(_troubles(drafts, plan, failed))):
            show_list(self._parent, "Recipe", "Not every step did what it says:", troubles)
        elif then and not self._drafts:
            then()

    def _fail(self, error: AssetError) -> None:
        self._set_busy(False)
        self._live.make_again()  # a file may have changed meanwhile
        self._workspace.report(error)

    def _set_busy(self, busy: bool) -> None:
        self.busy = busy
        self.changed.emit()


def _troubles(drafts: Sequence[RecipeDraft], plan: Plan, failed: set[str]) -> Iterator[str]:
    for draft, outcome in zip(drafts, plan.outcomes, strict=True):
        is_failed = draft.asset.path in failed
        lines = [each.message for each in outcome.unrepaired] if is_failed else step_remarks(draft, outcome)
        yield from (f"{draft.asset.name}: {line}" for line in lines)
