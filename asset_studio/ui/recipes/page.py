"""The contents of the Recipe tab: the source, the steps, the report, and Apply."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from asset_studio.core.text import listing, plural, printable
from asset_studio.repair.registry import REPAIRS, Grade
from asset_studio.repair.request import RecipeStep
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.recipes.applying import Applier, step_remarks
from asset_studio.ui.recipes.drafts import RecipeDrafts
from asset_studio.ui.recipes.live import LivePreview
from asset_studio.ui.recipes.source_line import SourceLine
from asset_studio.ui.recipes.subjects import EditedAssets
from asset_studio.ui.widgets.basic import set_role, text_label, tooltip
from asset_studio.ui.widgets.report import ReportView, scrolled
from asset_studio.ui.widgets.sky_fields import SkyFields
from asset_studio.ui.widgets.steps.changes import filled
from asset_studio.ui.widgets.steps.clip_file import ClipFileEditor
from asset_studio.ui.widgets.steps.editor import SpanEditor
from asset_studio.ui.widgets.steps.menu import repair_for
from asset_studio.ui.widgets.steps.panel import StepsPanel
from asset_studio.ui.widgets.steps.size import SizeEditor
from asset_studio.ui.wording import explanation
from asset_studio.ui.workspace import Workspace

_WITH_LOSSY_REPAIRS = {kind for each in REPAIRS if each.grade is Grade.LOSSY for kind in each.kinds}
_MARGIN = 12
_SETTLE_MS = 30
"""Until a new editor is laid out."""


class RecipePage(QWidget):
    """Edits the recipes of the selection, and previews them. Nothing is written until Apply."""

    def __init__(self, workspace: Workspace, controller: PreviewController, drafts: RecipeDrafts) -> None:
        super().__init__()
        self._workspace, self._project, self._controller = workspace, workspace.project, controller
        self.drafts = drafts
        self.live = LivePreview(workspace, controller, self.drafts)
        self.applier = Applier(workspace, self.drafts, self.live, self)
        self._assets = EditedAssets(workspace, controller, self.drafts)
        self._step_to_add = ""
        self._opening_factor = 1.0
        self.source = SourceLine()
        self.scope = text_label("", "dim", wrap=True)
        self.sky = SkyFields(self)
        self._sky_form = QWidget()
        self.steps = StepsPanel()
        self.lossy = QCheckBox("Allow lossy repairs")
        self.lossy.setToolTip(
            "The steps are followed by the repairs that the engine needs. Some lose detail."
        )
        self.report = ReportView(self._project.target)
        self.trouble = text_label("", "bad", wrap=True)
        self.status = text_label("", "dim", wrap=True)
        self.revert_button, self.apply_button = QPushButton("Revert"), QPushButton("Apply")
        self.apply_button.setProperty("role", "primary")
        for button in (self.revert_button, self.apply_button):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # they vanish, and would take the keyboard along
        self._reading = QTimer(self, singleShot=True, interval=0)
        self._lay_out()
        self._connect()
        self._show_recipe()

    @property
    def busy(self) -> bool:
        return self.live.busy or self._reading.isActive()

    def add_step(self, code: str) -> None:
        """To the selection, once its recipes are read."""
        self._step_to_add = code
        self._read_soon()

    def revert(self) -> None:
        self.drafts.forget(self.drafts.by_path.values())
        self._show_recipe()

    def showEvent(self, event: QShowEvent) -> None:
        self.live.set_reporting(True)
        self._read_soon()
        self._follow_editor()

    def hideEvent(self, event: QHideEvent) -> None:
        self.live.set_reporting(False)
        self._follow_editor()

    def _lay_out(self) -> None:
        form = QFormLayout(self._sky_form)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Exposure", self.sky.exposure)
        form.addRow("Heading", self.sky.heading)
        form.addRow("Size", self.sky.face_size)
        self._body = QWidget()
        column = QVBoxLayout(self._body)
        column.setContentsMargins(_MARGIN, 8, _MARGIN, 8)
        column.setSpacing(8)
        for widget in (self.source, self.scope, self._sky_form, self.steps, self.lossy, self.report):
            column.addWidget(widget)
        column.addStretch(1)
        self.scroll_area = scrolled(self._body, "Recipe")
        self.footer = QFrame(self)
        """Its owner lays it out, where it stays in sight beside the other tabs."""
        self.footer.setProperty("role", "ruled")
        buttons = QHBoxLayout()
        buttons.addWidget(self.status, 1)
        buttons.addWidget(self.revert_button)
        buttons.addWidget(self.apply_button)
        below = QVBoxLayout(self.footer)
        below.setContentsMargins(_MARGIN, 6, _MARGIN, 6)
        below.addWidget(self.trouble)
        below.addLayout(buttons)
        for label in (self.trouble, self.status):
            label.setMinimumWidth(1)
        whole = QVBoxLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.setSpacing(0)
        whole.addWidget(self.scroll_area, 1)

    def _connect(self) -> None:
        workspace, project = self._workspace, self._project
        self._reading.timeout.connect(lambda: self._assets.read(self._add_waiting_step))
        workspace.closing.connect(self._reading.stop)
        workspace.selection.changed.connect(self._read_soon)
        self._controller.changed.connect(self._read_soon)
        self._controller.range_dragged.connect(self._drag_range)
        for signal in (project.recipes.changed, project.recipes.statuses_changed, project.target_changed):
            workspace.listen(signal, self._read_soon)
        workspace.listen(project.catalogue.touched, self._on_touched)
        self._assets.changed.connect(self._show_recipe)
        self.steps.changed.connect(self._take_change)
        self.steps.added_elsewhere["add-clips"] = lambda: workspace.add_clips_requested.emit([])
        self.steps.input_wanted.connect(self._read_input)
        self.steps.editor_changed.connect(self._on_editor_changed)
        self.source.remove_button.clicked.connect(self._remove_absent)
        self.sky.changed.connect(self._assets.change_sky)
        self.lossy.clicked.connect(self._assets.allow_loss)
        self.revert_button.clicked.connect(self.revert)
        self.apply_button.clicked.connect(lambda: self.applier.apply())
        self.live.changed.connect(self._show_result)
        self.drafts.changed.connect(self._follow_drafts)
        for part in (self.drafts, self.applier):
            part.changed.connect(self._write_footer)

    def _read_soon(self) -> None:
        if (self.isVisible() or self._step_to_add) and not self._workspace.closed:
            self._reading.start()

    def _on_touched(self, names: frozenset[str]) -> None:
        """A new export may have other clips, or another height."""
        if (draft := self._assets.draft) and draft.asset.name in names:
            self.steps.open(self.steps.row)

    def _add_waiting_step(self) -> None:
        draft = self._assets.draft
        if self._step_to_add and not (self._controller.loading or self._reading.isActive()):
            code, self._step_to_add = self._step_to_add, ""
            if draft and repair_for(code).suits(draft.asset.kind, self._project.target):
                self.steps.add(code)

    def _show_recipe(self) -> None:
        draft, others = self._assets.draft, len(self._assets.statuses) - 1
        if draft is None:
            self.steps.show_steps(())
        else:
            self.source.show_status(draft.status_now)
            self.steps.menu.offer_for([draft.asset.kind], self._project.target)
            self.steps.show_steps(draft.steps, draft.locked, others)
            self.lossy.setChecked(draft.lossy)
            self.lossy.setVisible(draft.lossy or draft.asset.kind in _WITH_LOSSY_REPAIRS)
            self.scope.setText(f"Each change goes to the {others + 1:,} selected {draft.asset.kind} files.")
        if sky := draft and draft.sky_options:
            self.sky.show_options(sky)
        self._sky_form.setVisible(bool(sky))
        self.scope.setVisible(others > 0)
        self._body.setVisible(draft is not None)  # last, since it moves the focus through the steps
        self._show_result()

    def _follow_drafts(self) -> None:
        """Other panels change them too."""
        self._controller.set_drafted_steps(self.drafts.placing_steps)
        if (draft := self._assets.draft) and draft.steps != filled(self.steps.steps):
            self._show_recipe()

    def _remove_absent(self) -> None:
        if draft := self._assets.draft:
            left = (step for step in draft.steps if step.file not in draft.status.absent_files)
            self.drafts.put([replace(draft, steps=tuple(left))])

    def _read_input(self) -> None:
        if (step := self.steps.open_step) and self._assets.statuses:
            self._assets.read_input(self.steps.earlier, step.code, self.steps.set_input)

    def _take_change(self, old: RecipeStep | None, new: RecipeStep | None) -> None:
        editor = self.steps.editor
        if not self._assets.statuses:
            return
        if isinstance(editor, SizeEditor) and new and editor.scales_equally:
            self._assets.scale_equally(self.steps.steps, editor.factor / self._opening_factor)
        else:
            self._assets.change(self.steps.steps, old, new)
        self._follow_editor()

    def _on_editor_changed(self) -> None:
        if isinstance(editor := self.steps.editor, SizeEditor):
            self._opening_factor = editor.factor
        elif isinstance(clips := editor, ClipFileEditor):
            clips.reopen.clicked.connect(lambda: self._workspace.clip_step_opened.emit(clips.step))
            clips.reopen.show()
        if editor is None:
            self._assets.drop_input()
        else:
            QTimer.singleShot(_SETTLE_MS, self, self._reveal_editor)
        self._follow_editor()

    def _reveal_editor(self) -> None:
        self.scroll_area.verticalScrollBar().setValue(0)
        self.scroll_area.ensureWidgetVisible(self.steps.card, 0, 4)

    def _follow_editor(self) -> None:
        """The viewport lends itself to the open editor: the figure to a size, the waveform to a range."""
        editor = self.steps.editor if self.isVisible() and not self._workspace.closed else None
        is_shown = (draft := self._assets.draft) is not None and draft.asset == self._controller.asset
        if isinstance(editor, SizeEditor) and is_shown:
            self._controller.set_size(True, None if self.live.error else editor.factor)
        else:
            self._controller.set_size(False)
        span = editor if isinstance(editor, SpanEditor) and is_shown else None
        self.live.show_instead(span.held.sound if span else None)
        self._controller.set_sound_range(span.span if span else None)

    def _drag_range(self, start: float, end: float) -> None:
        if isinstance(self.steps.editor, SpanEditor):
            self.steps.editor.set_span(start, end)

    def _show_result(self) -> None:
        if self.live.outcome is None:
            self.report.clear()
        elif self.live.is_whole:
            self.report.show_edit(self.live.outcome)
        self._follow_editor()
        self._write_footer()

    def _write_footer(self) -> None:
        live, names = self.live, self.drafts.names
        error = self._assets.error or live.error
        made = live.outcome if live.draft and not live.busy else None
        remarks = step_remarks(live.draft, made) if live.draft and made else []
        more = f" And {len(remarks) - 1} more, in the report." if remarks[1:] else ""
        self.trouble.setText(explanation(error) if error else printable("".join(remarks[:1])) + more)
        set_role(self.trouble, "bad" if error else "note")
        self.trouble.setVisible(bool(self.trouble.text()))
        if self.applier.busy or live.busy:
            status = "Applying…" if self.applier.busy else "Previewing…"
        elif len(names) == 1 and live.draft:
            status = "Not applied yet"
        else:
            status = f"{plural(len(names), 'asset')} changed" if names[1:] else f"{listing(names)} changed"
        self.status.setText(printable(status) if names else "")
        self.status.setToolTip(tooltip(printable(listing(names, 20))))
        self.revert_button.setEnabled(bool(names) and not self.applier.busy)
        self.apply_button.setEnabled(self.revert_button.isEnabled() and not (error and len(names) == 1))
        self.apply_button.setText("Apply All" if names[1:] else "Apply")
        self.footer.setVisible(bool(names or error))
