"""One asset's steps, over the editor of the one that is open."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from asset_studio.core.errors import AssetError
from asset_studio.jobs.preview.step_input import StepInput
from asset_studio.repair.request import RecipeStep, place_for
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import tab_after, text_label, tool_button
from asset_studio.ui.widgets.steps.changes import (
    SIZE_CODES,
    Steps,
    fault,
    filled,
    is_blank,
    row_of,
)
from asset_studio.ui.widgets.steps.editor import StepEditor
from asset_studio.ui.widgets.steps.menu import KIT, StepMenu, repair_for
from asset_studio.ui.widgets.steps.size import SizeEditor
from asset_studio.ui.widgets.steps.step_list import StepList
from asset_studio.ui.widgets.steps.table import form_of
from asset_studio.ui.widgets.viewers.controls import local_action
from asset_studio.ui.wording import explanation

_FROZEN = "This step is already in the file, and cannot be changed without the source."


class StepsPanel(QWidget):
    """Adds, changes, moves and removes steps. Its owner stores them, and finds out what the asset holds."""

    changed = Signal(object, object)
    """`steps` is new. With the step before and after: None if it was added, removed, or only moved."""
    input_wanted = Signal()
    """The open step's editor waits for `set_input`."""
    editor_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.steps: Steps = ()
        self.row: int | None = None
        self.editor: StepEditor | None = None
        self.added_elsewhere: dict[str, Callable[[], object]] = {}
        """By code: what its owner does in place of adding a blank step."""
        self._frozen = self._others = 0
        self._sizes_a_kit = False
        self.list = StepList()
        self.menu = StepMenu("Add Step", self.add, self)
        self.add_button = QPushButton(icon("plus"), "Add Step", autoDefault=False)
        self.add_button.clicked.connect(
            lambda: self.menu.popup(self.add_button.mapToGlobal(self.add_button.rect().bottomLeft()))
        )
        self.up = local_action(self.list, "Move Step Up", lambda: self._nudge(-1), "arrow-up", "Ctrl+Up")
        self.down = local_action(
            self.list, "Move Step Down", lambda: self._nudge(1), "arrow-down", "Ctrl+Down"
        )
        self.remove = local_action(self.list, "Remove Step", self._remove, "close", ("Del", "Backspace"))
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.bar = QHBoxLayout()
        self.card = QFrame()
        self.card.setProperty("role", "outlined")
        self.hint = text_label("", "dim", wrap=True)
        self.empty = text_label("No steps yet. Add one, and see its result at once.", "dim", wrap=True)
        self.problem = text_label("", "bad", wrap=True)
        self._lay_out()
        self.list.itemSelectionChanged.connect(lambda: self.open(self.list.row))
        self.list.dropped.connect(self._move_to)
        self.open(None)

    @property
    def open_step(self) -> RecipeStep | None:
        """None too while the step on show is frozen."""
        return None if self.row is None or self.row < self._frozen else self.steps[self.row]

    @property
    def earlier(self) -> Steps:
        """Those that run before the open step."""
        return tuple(step for step in self.steps[self._frozen : self.row] if not fault(step))

    def show_steps(self, steps: Steps, frozen: int = 0, others: int = 0) -> None:
        """The same kind of step stays open, if there is one. `others` get each change too."""
        code = step.code if (step := self.open_step) else ""
        self.steps, self._frozen, self._others = steps, frozen, others
        self.open(row_of(steps, code))

    def open(self, row: int | None) -> None:
        """Leaving a step that was never set takes it out again."""
        if row is not None:
            kept = [at for at, step in enumerate(self.steps) if at == row or not is_blank(step)]
            self.steps, row = tuple(self.steps[at] for at in kept), kept.index(row)
        else:
            self.steps = filled(self.steps)
        self.row, self._sizes_a_kit = row, False
        self._set_editor(None)
        if (step := self.open_step) is None:
            self._say("" if row is None else _FROZEN)
        elif form_of(step).editor.needs_input:
            self._say("Reading the file…")
            self.input_wanted.emit()
        else:
            self.set_input(StepInput())
        self._write()

    def set_input(self, held: StepInput | AssetError) -> None:
        if (step := self.open_step) is None:
            return
        if isinstance(held, AssetError):
            self._say(explanation(held))
            return
        kind = form_of(step).editor
        editor = kind(step, held, self._others)
        editor.edited.connect(self._replace)
        self._say(step.repair.summary if kind is StepEditor and not fault(step) else "")
        self._set_editor(editor)
        if self._sizes_a_kit and isinstance(editor, SizeEditor):
            editor.size_a_kit()

    def add(self, code: str) -> None:
        """Opens the step, which is added unless it is there."""
        if code in self.added_elsewhere:
            self.added_elsewhere[code]()
            return
        is_kit, code = code == KIT, repair_for(code).code
        new = RecipeStep(code)
        parameter, own = new.repair.value, self.steps[self._frozen :]
        repeats = parameter is not None and parameter.appends and not form_of(new).one_list
        if (row := None if repeats else row_of(own, code)) is None:
            new = RecipeStep(code, parameter.default if parameter else "")
            row = place_for(own, new)
            self.steps = (*self.steps[: self._frozen], *own[:row], new, *own[row:])
        self.open(self._frozen + row)
        self._sizes_a_kit = is_kit
        if code not in SIZE_CODES:  # a size reaches the others when it is changed
            self.changed.emit(None, self.open_step)
        self.list.setFocus()

    def _lay_out(self) -> None:
        bar = self.bar
        bar.setSpacing(0)
        bar.addWidget(self.add_button)
        bar.addStretch()
        for action in (self.up, self.down, self.remove):
            bar.addWidget(tool_button(action))
        self._inside = QVBoxLayout(self.card)
        self._inside.setContentsMargins(8, 8, 8, 8)
        self._inside.addWidget(self.hint)
        self._inside.addWidget(self.problem)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(6)
        column.addLayout(bar)
        column.addWidget(self.empty)
        column.addWidget(self.list)
        column.addWidget(self.card)

    def _say(self, text: str) -> None:
        self.hint.setText(text)
        self.hint.setVisible(bool(text))

    def _set_editor(self, editor: StepEditor | None) -> None:
        if old := self.editor:
            old.blockSignals(True)  # a field gives its value as it loses the focus
            old.hide()
            old.deleteLater()
        self.editor = editor
        if editor:
            self._inside.insertWidget(1, editor)
            editor.setHidden(editor.column.isEmpty())
            tab_after(self.list, editor)
        self.editor_changed.emit()

    def _write(self) -> None:
        step, row = self.open_step, self.row or 0
        self.list.show_steps(self.steps, self._frozen, self.row)
        self.empty.setVisible(not self.steps)
        self.card.setVisible(self.row is not None)
        error = fault(step) if step and not is_blank(step) else None
        self.problem.setText(explanation(error) if error else "")
        self.problem.setVisible(error is not None)
        self.up.setEnabled(step is not None and row > self._frozen)
        self.down.setEnabled(step is not None and row < len(self.steps) - 1)
        self.remove.setEnabled(step is not None)

    def _replace(self, new: RecipeStep) -> None:
        if (row := self.row) is not None:
            old, self.steps = self.steps[row], (*self.steps[:row], new, *self.steps[row + 1 :])
            self._write()
            self.changed.emit(old, new)

    def _remove(self) -> None:
        if (old := self.open_step) and (row := self.row) is not None:
            self.steps = (*self.steps[:row], *self.steps[row + 1 :])
            self.open(min(row, len(self.steps) - 1) if len(self.steps) > self._frozen else None)
            self.changed.emit(old, None)

    def _nudge(self, by: int) -> None:
        self._move_to((self.row or 0) + by)

    def _move_to(self, row: int) -> None:
        row = min(max(row, self._frozen), len(self.steps) - 1)
        if self.open_step and self.row is not None and row != self.row:
            steps = list(self.steps)
            steps.insert(row, steps.pop(self.row))
            self.steps = tuple(steps)
            self.open(row)
            self.changed.emit(None, None)
