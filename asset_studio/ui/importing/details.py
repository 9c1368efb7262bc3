"""One tile of the import dialog, close up: its preview, its name and choices, and its report."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from asset_studio.core.assets import Assets
from asset_studio.core.text import printable
from asset_studio.jobs.importing.destination import OnClash
from asset_studio.jobs.importing.trials import Trial
from asset_studio.jobs.preview.loading import load_preview
from asset_studio.jobs.preview.previews import Preview
from asset_studio.targets.verdict import Kind
from asset_studio.ui.importing.steps import ImportSteps
from asset_studio.ui.importing.tiles import Tile, Tiles
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.fields import choice, named
from asset_studio.ui.widgets.report import ReportView, scrolled
from asset_studio.ui.widgets.sky_fields import SkyFields
from asset_studio.ui.widgets.viewers.comparison import ComparedSide, Comparison
from asset_studio.ui.workspace import Workspace

CLASH_WORDS = {OnClash.RENAME: "Keep both", OnClash.REPLACE: "Replace", OnClash.SKIP: "Skip"}
_PICTURE_KINDS = (Kind.SKY, Kind.IMAGE)


class TileDetails(QWidget):
    """Shows the current tile, and takes the choices that are its own."""

    def __init__(self, workspace: Workspace, tiles: Tiles, selected: Callable[[], Sequence[Tile]]) -> None:
        super().__init__()
        self.tile: Tile | None = None
        self._workspace = workspace
        self._tiles = tiles
        self._shown: Trial | None = None
        self.comparison = Comparison(workspace.settings)
        self.report = ReportView(workspace.project.target)
        self.steps = ImportSteps(workspace, tiles, selected)
        self.steps.sized.connect(self.comparison.set_size)
        self.tabs = named("About this file", QTabWidget(documentMode=True))
        self.tabs.tabBar().setAccessibleName("Report or steps")
        self.name = named("Name", QLineEdit())
        self.engine_name = text_label("", "dim")
        self.engine_name.setMinimumWidth(1)
        self.kind = choice("Import as", [kind.capitalize() for kind in _PICTURE_KINDS])
        self.clash = choice("Its name is taken", CLASH_WORDS.values())
        self.sky = SkyFields(self)
        self.lossy = QCheckBox("Allow lossy repairs for this file")
        self.lossy.clicked.connect(self._take_choices)
        self.add_clips = QPushButton(autoDefault=False)
        """For a file that holds only clips. The dialog words it."""
        self._sky_row = QHBoxLayout()
        self._form = QFormLayout()
        self._lay_out()

        self.name.textEdited.connect(self._take_choices)
        self.clash.activated.connect(self._take_clash)
        self.kind.activated.connect(self._take_choices)
        self.sky.changed.connect(self._take_sky)
        tiles.settled.connect(self._follow)
        self.show_tile(None)

    def show_tile(self, tile: Tile | None) -> None:
        self.tile, self._shown = tile, None
        self._workspace.tasks.cancel(self)
        self.report.clear()
        self.steps.show_tile(tile)
        if tile is None:
            self.comparison.show_message("cube-scan", "Select a file to see it")
        else:
            self.comparison.show_message("timer-sand", "Converting…")
            self.name.setText(printable(tile.stem))
            self.lossy.setChecked(tile.lossy)
            self.kind.setCurrentIndex(int(tile.kind is Kind.IMAGE))
            self.sky.show_options(tile.sky)
        self._follow()

    def shutdown(self) -> None:
        self._workspace.tasks.cancel(self)
        self.steps.shutdown()
        self.comparison.shutdown()

    def _lay_out(self) -> None:
        self._sky_row.addWidget(self.sky.exposure, 1)
        for label, widget in (("Heading", self.sky.heading), ("Size", self.sky.face_size)):
            self._sky_row.addWidget(text_label(label))
            self._sky_row.addWidget(widget, 1)
        self._form.addRow("Name", self.name)
        self._form.addRow("", self.engine_name)
        self._form.addRow("Name is taken", self.clash)
        self._form.addRow(self.lossy)
        self._form.addRow("Import as", self.kind)
        self._form.addRow("Exposure", self._sky_row)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(10)
        column.addWidget(self.comparison, 5)
        column.addLayout(self._form)
        column.addWidget(self.add_clips)
        self.report.setContentsMargins(0, 8, 0, 0)
        self.tabs.addTab(scrolled(self.report, "Report"), "Report")
        self.tabs.addTab(scrolled(self.steps, "Steps"), "Size and Steps")
        column.addWidget(self.tabs, 4)

    def _take_choices(self) -> None:
        if tile := self.tile:
            tile.lossy = self.lossy.isChecked()
            tile.stem = self.name.text() or tile.candidate.stem
            if tile.candidate.can_be_sky:
                tile.kind = _PICTURE_KINDS[self.kind.currentIndex()]
            self._tiles.settle()

    def _take_sky(self, change: Mapping[str, Any]) -> None:
        if self.tile:
            self.tile.sky = replace(self.tile.sky, **change)
            self._take_choices()

    def _take_clash(self, row: int) -> None:
        if self.tile:
            self.tile.on_clash = list(CLASH_WORDS)[row]
            self._tiles.settle()

    def _follow(self) -> None:
        tile = self.tile
        only_clips = bool(tile and tile.holds_only_clips)
        self.add_clips.setVisible(only_clips)
        placement = tile.placement if tile and not (tile.candidate.problem or only_clips) else None
        self._form.setRowVisible(self.name, placement is not None)
        self._form.setRowVisible(self.engine_name, placement is not None)
        self._form.setRowVisible(self.clash, bool(placement and placement.clashes))
        would_help = bool(tile and (tile.lossy or (tile.trial and tile.trial.outcome.skipped)))
        self._form.setRowVisible(self.lossy, would_help and not self._tiles.lossy)
        self._form.setRowVisible(self.kind, bool(tile and tile.candidate.can_be_sky))
        self._form.setRowVisible(self._sky_row, bool(tile and placement and tile.kind is Kind.SKY))
        if tile and placement:
            self.clash.setCurrentText(CLASH_WORDS[self._tiles.request(tile).on_clash])
            self.engine_name.setText(
                "It is skipped." if placement.skipped else f'The game will call it "{placement.name}".'
            )
        if tile and tile.trial and tile.trial is not self._shown and self._tiles.is_tried(tile):
            self._show_trial(tile.trial)

    def _show_trial(self, trial: Trial) -> None:
        again = self._shown is not None and self._shown.outcome.after.loads
        self._shown = trial
        target = self._workspace.project.target
        self.report.show_import(trial.outcome)

        def compare(preview: Preview) -> None:
            if trial.outcome.after.loads:
                self.comparison.show_compared(
                    [ComparedSide(preview, f"As {target.name} draws it", target.look)], again
                )
            else:
                self.comparison.show_compared([ComparedSide(preview, "As authored")], again)

        load = partial(load_preview, Assets(trial.root), target, trial.asset.name, trial.asset)
        self._workspace.decode(load, compare, lambda error: compare(Preview(error=error)), key=self)
