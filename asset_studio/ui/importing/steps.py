"""The steps that an import makes, for the current tile and those that follow it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from asset_studio.jobs.preview.step_input import import_input
from asset_studio.jobs.workers.foreground import CONVERSION_TIME_LIMIT
from asset_studio.repair.request import RecipeStep
from asset_studio.ui.importing.tiles import Tile, Tiles
from asset_studio.ui.widgets.steps.changes import Steps, carried, fault, filled, number, row_of
from asset_studio.ui.widgets.steps.panel import StepsPanel
from asset_studio.ui.widgets.steps.size import SizeEditor
from asset_studio.ui.workspace import Workspace

_PAUSE_MS = 300


class ImportSteps(QWidget):
    """Edits the current tile's steps. Each change goes to all of its kind, or to those that are selected."""

    sized = Signal(object)
    """The factor that the size editor asks for, or None once that is closed."""

    def __init__(self, workspace: Workspace, tiles: Tiles, selected: Callable[[], Sequence[Tile]]) -> None:
        super().__init__()
        self._workspace, self._tiles, self._selected = workspace, tiles, selected
        self._tile: Tile | None = None
        self._waiting: dict[Tile, Steps] = {}
        self._sizes: dict[Tile, RecipeStep] = {}
        self._opening_factor = 1.0
        self.panel = StepsPanel()
        self.to_all = QCheckBox()
        self.to_all.setChecked(True)
        self.to_all.setToolTip("Otherwise a change goes only to the selected files.")
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 8, 8, 0)
        column.addWidget(self.panel)
        column.addStretch(1)
        self.panel.bar.insertWidget(1, self.to_all)
        self.panel.bar.insertSpacing(1, 12)
        self._pause.timeout.connect(self.flush)
        self.to_all.toggled.connect(lambda: self.show_tile(self._tile))
        self.panel.changed.connect(self._take_change)
        self.panel.input_wanted.connect(self._read_input)
        self.panel.editor_changed.connect(self._on_editor_changed)

    def show_tile(self, tile: Tile | None) -> None:
        self.flush()
        self._tile = tile
        self.setEnabled(tile is not None and not tile.candidate.problem)
        self.panel.show_steps(tile.steps if tile else (), others=len(self._others()))
        alike = sum(each.kind is tile.kind for each in self._tiles.tiles) if tile else 0
        self.to_all.setVisible(alike > 1)
        if tile:
            self.to_all.setText(f"For every {tile.kind} file")
            self.panel.menu.offer_for([tile.kind], self._workspace.project.target)

    def follow_selection(self) -> None:
        if not self.to_all.isChecked():
            self.show_tile(self._tile)

    def flush(self) -> None:
        """Gives the tiles their new steps, which has each converted again. A mistyped step is left out."""
        self._pause.stop()
        waiting, self._waiting = self._waiting, {}
        for tile, steps in waiting.items():
            tile.steps = tuple(step for step in steps if not fault(step))
        if waiting:
            self._tiles.settle()

    def shutdown(self) -> None:
        self._pause.stop()
        self._workspace.tasks.cancel(self)

    def showEvent(self, event: QShowEvent) -> None:
        self._tell_size()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.parentWidget() and self.window().isVisible():
            self._tell_size()

    def _others(self) -> list[Tile]:
        tile, among = self._tile, self._tiles.tiles if self.to_all.isChecked() else self._selected()
        return [each for each in among if tile and each is not tile and each.kind is tile.kind]

    def _steps_of(self, tile: Tile) -> Steps:
        return self._waiting.get(tile, tile.steps)

    def _read_input(self) -> None:
        if (tile := self._tile) and (step := self.panel.open_step):
            conversion, target = self._tiles.conversion(tile), self._workspace.project.target
            read = partial(import_input, conversion, target, self.panel.earlier, step.code)
            self._workspace.decode(
                lambda run: run(read, tile.candidate.paths[0]),
                self.panel.set_input,
                self.panel.set_input,
                key=self,
                time_limit=CONVERSION_TIME_LIMIT,
            )

    def _on_editor_changed(self) -> None:
        if self.panel.editor is None:
            self._workspace.tasks.cancel(self)
        elif isinstance(self.panel.editor, SizeEditor):
            self._opening_factor = self.panel.editor.factor
            self._sizes = {each: _size_step(self._steps_of(each)) for each in self._others()}
        self._tell_size()

    def _take_change(self, old: RecipeStep | None, new: RecipeStep | None) -> None:
        if (tile := self._tile) is None:
            return
        editor = self.panel.editor
        for other in self._others():
            step = new
            if isinstance(editor, SizeEditor) and new and editor.scales_equally and other in self._sizes:
                by = editor.factor / self._opening_factor
                step = replace(self._sizes[other], text=number(float(self._sizes[other].text) * by))
            self._waiting[other] = carried(self._steps_of(other), old, step)
        self._waiting[tile] = filled(self.panel.steps)
        self._pause.start()
        self._tell_size()

    def _tell_size(self) -> None:
        editor = self.panel.editor
        self.sized.emit(editor.factor if isinstance(editor, SizeEditor) and self.isVisible() else None)


def _size_step(steps: Steps) -> RecipeStep:
    row = row_of(steps, "scale")
    return RecipeStep("scale", "1") if row is None else steps[row]
