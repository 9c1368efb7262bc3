"""The clips that are being tried, with ticks."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QHeaderView, QPushButton, QTreeWidgetItem, QVBoxLayout, QWidget

from asset_studio.core.text import printable
from asset_studio.ui.add_clips.rows import above_list, two_columns
from asset_studio.ui.add_clips.trial import ClipTrial, TriedFile
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import tooltip
from asset_studio.ui.widgets.steps.row_filter import RowFilter


class ClipChoice(QWidget):
    """Lists the clips of a trial. Moving to a row plays its clip, and its tick says whether to add it."""

    def __init__(self, trial: ClipTrial) -> None:
        super().__init__()
        self.rows: dict[tuple[TriedFile, str], QTreeWidgetItem] = {}
        self._trial = trial
        self.filter = RowFilter("clips", lambda: ((name, row) for (_, name), row in self.rows.items()))
        self.tick_all, self.tick_none = QPushButton("All"), QPushButton("None")
        self.list = two_columns("Clips to add")
        self.list.setHeaderHidden(True)
        self.list.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        above_list(QVBoxLayout(self), self.list, self.filter, self.tick_all, self.tick_none)
        self.tick_all.clicked.connect(lambda: self._tick_shown(True))
        self.tick_none.clicked.connect(lambda: self._tick_shown(False))
        self.list.itemChanged.connect(self._take_tick)
        self.list.currentItemChanged.connect(self._play)
        self.list.itemActivated.connect(self._play)
        trial.changed.connect(self._fill)

    def _fill(self) -> None:
        trial = self._trial
        keys = [(file, name) for file in trial.files for name in file.names]
        with QSignalBlocker(self.list):
            if keys != list(self.rows):
                self.list.clear()
                self.rows = {key: QTreeWidgetItem(self.list) for key in keys}
                self.filter.setText(self.filter.text() if keys else "")
            for (file, name), row in self.rows.items():
                self._write(row, file, name)
            current = self.rows.get(trial.current) if trial.current else None
            if current and current is not self.list.currentItem():
                self.list.setCurrentItem(current)
        self.filter.narrow()

    def _write(self, row: QTreeWidgetItem, file: TriedFile, name: str) -> None:
        label, fitted = self._trial.labels.get((file, name), name), file.fitted
        clip, why_not = (fitted.clips.get(name), fitted.failures.get(name, "")) if fitted else (None, "")
        row.setText(0, printable(name if label == name else f"{name}, as {label}"))
        row.setText(1, f"{clip.duration:.2f} s" if clip else "")
        row.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        row.setIcon(1, icon("alert", "note") if why_not else QIcon())
        for column in range(2):
            row.setToolTip(column, tooltip(printable(f"{name}, from {file.title}. {why_not}".strip())))
        row.setDisabled(not file.fits(name))
        is_ticked = file.fits(name) and name not in file.unticked
        row.setCheckState(0, Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked)

    def _tick_shown(self, ticked: bool) -> None:
        self._trial.tick([key for key, row in self.rows.items() if not row.isHidden()], ticked)

    def _take_tick(self, changed: QTreeWidgetItem) -> None:
        keys = [key for key, row in self.rows.items() if row is changed]
        self._trial.tick(keys, changed.checkState(0) is Qt.CheckState.Checked)

    def _play(self, chosen: QTreeWidgetItem | None) -> None:
        if key := next((key for key, row in self.rows.items() if row is chosen), None):
            self._trial.play(*key)
