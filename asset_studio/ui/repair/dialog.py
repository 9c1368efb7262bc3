"""The repair dialog: before and after, what changes and what is lost, and nothing written until asked."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QSplitter, QVBoxLayout, QWidget

from asset_studio.core.text import plural, printable
from asset_studio.jobs.build import Plan
from asset_studio.jobs.fix import plan_fix, stage_fix
from asset_studio.jobs.preview.loading import load_preview
from asset_studio.jobs.preview.previews import MeshPreview, Preview
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.workers.running import Runner
from asset_studio.project.store.originals import FileEdit
from asset_studio.repair.outcome import Outcome
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.file_changes import change_files
from asset_studio.ui.repair.hints import HintTrials
from asset_studio.ui.repair.options import Options
from asset_studio.ui.repair.outcome_list import OutcomeList
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.fields import choice
from asset_studio.ui.widgets.job_dialog import JobDialog
from asset_studio.ui.widgets.report import ReportView, scrolled
from asset_studio.ui.widgets.viewers.comparison import ComparedSide, Comparison
from asset_studio.ui.workspace import Workspace

_TICKING_PAUSE_MS = 200
# Whether the left side, and the right, is drawn as the engine will draw it.
_VIEWS = {
    "As authored, then as engine": (False, True),
    "Both as authored": (False, False),
    "Both as engine": (True, True),
}


class RepairDialog(JobDialog):
    """Plans the repairs of some assets, shows each before and after, and writes those that are ticked."""

    def __init__(
        self,
        workspace: Workspace,
        parent: QWidget,
        assets: Sequence[Asset],
        only_failing: bool,
    ) -> None:
        super().__init__(workspace, parent, "Repair")
        self._assets = assets
        self._only_failing = only_failing
        self._target = workspace.project.target
        self._previews: Sequence[Preview] = ()
        self._previewed: str | None = None
        self.title = text_label("Repair", "title")
        self.files = OutcomeList(self._target)
        self.comparison = Comparison(workspace.settings)
        self.report = ReportView(self._target)
        self._report_area = scrolled(self.report, "Report")
        self.options = Options(assets, self._target)
        self._hints = HintTrials(workspace, self)
        self._hints.hinted.connect(self.options.hint)
        self.views = choice("How each side is drawn", _VIEWS)
        self._replan = QTimer(self, singleShot=True, interval=_TICKING_PAUSE_MS)
        self._lay_out()

        self._replan.timeout.connect(self._plan)
        self.options.changed.connect(self._on_options_changed)
        self.files.currentRowChanged.connect(self._show_current)
        self.files.ticks_changed.connect(self.show_ready)
        self.views.currentIndexChanged.connect(lambda: self._compare(self._previews))
        self.finished.connect(self._shut_down)
        self.comparison.show_message("timer-sand", "Working out the repairs…", "Nothing is written yet.")
        (self.files if len(assets) > 1 else self._report_area).setFocus()
        self._plan()

    @property
    def busy(self) -> bool:
        return super().busy or self._replan.isActive()

    def show_ready(self) -> None:
        if self.busy:
            return
        ticked, outcomes = self.files.ticked, self.files.outcomes
        failing = sum(not each.before.loads for each in outcomes) - sum(
            each.after.loads and not each.before.loads for each in ticked
        )
        status = (
            "Nothing is written until you repair. The originals are kept." if ticked else "Nothing to change."
        )
        if failing and len(outcomes) > 1:
            status = f"{plural(failing, 'file')} will still fail. {status}"
        self.set_ready(f"Repair {len(ticked):,} Files" if len(ticked) > 1 else "Repair", bool(ticked), status)

    def go(self) -> None:
        self._hints.stop()
        plan = Plan(tuple(self.files.ticked))
        self.commit(
            lambda _: stage_fix(self.workspace.project, plan),
            lambda edit: self._apply(plan, edit),
            FileEdit.discard,
        )

    def on_commit_failed(self) -> None:
        self._plan()  # a file may have changed meanwhile

    def _lay_out(self) -> None:
        heading = QHBoxLayout()
        heading.addWidget(self.title, 1)
        heading.addWidget(self.views)
        self.title.setMinimumWidth(1)
        side = QSplitter(Qt.Orientation.Vertical)
        side.addWidget(self._report_area)
        side.addWidget(self.options)
        side.setSizes([370, 230])
        side.setHandleWidth(9)
        columns = QSplitter(childrenCollapsible=False, handleWidth=12)
        for widget in (self.files, self.comparison, side):
            columns.addWidget(widget)
        columns.setSizes([240, 620, 350])
        columns.setStretchFactor(1, 1)
        self.files.setVisible(len(self._assets) > 1)
        column = QVBoxLayout(self.body)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(10)
        column.addLayout(heading)
        column.addWidget(columns, 1)

    def _on_options_changed(self) -> None:
        self.stop()
        self._hints.stop()
        self.go_button.setEnabled(False)
        self._replan.start()

    def _plan(self) -> None:
        request = self.options.request()
        project, assets = self.workspace.project, self._assets

        def work(progress: Progress) -> Plan:
            return plan_fix(project, assets, request, progress, self.runner(progress))

        self.run(work, self._show_plan)

    def _show_plan(self, plan: Plan) -> None:
        outcomes = [each for each in plan.outcomes if not (self._only_failing and each.before.loads)]
        self._assets = [each.original for each in outcomes]
        self.files.set_outcomes(outcomes)
        self.options.clear_hints()
        self._hints.start(self.options.request(), outcomes)
        self._show_current()
        self.show_ready()

    def _show_current(self) -> None:
        if (outcome := self.files.current) is None:
            self.comparison.show_message("check-circle-outline", "No asset fails")
            return
        self.title.setText(printable(outcome.original.name))
        self.views.setVisible(outcome.original.kind is Kind.MESH)
        self.report.show_repair(outcome)
        self.workspace.decode(partial(self._load, outcome), self._compare, key=self)

    def _load(self, outcome: Outcome, run: Runner) -> list[Preview]:
        assets = self.workspace.project.assets
        previews = [load_preview(assets, self._target, outcome.original.name, outcome.original, run)]
        if outcome.files:
            previews.append(
                load_preview(
                    outcome.assets_after(assets), self._target, outcome.asset.name, outcome.asset, run
                )
            )
        return previews

    def _compare(self, previews: Sequence[Preview]) -> None:
        if not previews or (outcome := self.files.current) is None:
            return
        is_mesh = outcome.original.kind is Kind.MESH
        moments = ("Before", "After") if len(previews) > 1 else ("Now", "Now")
        compared = []
        for preview, moment, as_engine in zip(
            (previews[0], previews[-1]), moments, _VIEWS[self.views.currentText()], strict=True
        ):
            how = f"as {self._target.name} draws it" if as_engine else "as authored"
            if as_engine and isinstance(preview, MeshPreview) and preview.view.reason:
                how = "the fallback cube" if preview.engine else "not drawn"
            caption = f"{moment}, {how}" if is_mesh else moment
            compared.append(ComparedSide(preview, caption, self._target.look if as_engine else None))
        again = self._previewed == outcome.original.name
        self._previews, self._previewed = previews, outcome.original.name
        self.comparison.show_compared(compared if is_mesh else compared[: len(previews)], again)

    def _apply(self, plan: Plan, edit: FileEdit) -> bool:
        workspace = self.workspace
        renamed = {each.original.name: each.asset.name for each in plan.changed}
        select = [renamed.get(name, name) for name in workspace.selection.names]
        if not change_files(workspace, plan.label, edit, select):
            return False
        workspace.notify(f"Repaired {plural(len(plan.changed), 'file')}. Undo restores the originals.")
        return True

    def _shut_down(self) -> None:
        self._replan.stop()
        self._hints.stop()
        self.workspace.tasks.cancel(self)
        self.comparison.shutdown()
