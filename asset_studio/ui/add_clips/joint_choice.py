"""The joint map of a file that is being tried, with its misses, corrected by picking from lists."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QCheckBox, QPushButton, QTreeWidgetItem, QVBoxLayout, QWidget

from asset_studio.core.text import printable
from asset_studio.repair.retarget.joint_map import JointMap, JointPair
from asset_studio.ui.add_clips.rows import above_list, two_columns
from asset_studio.ui.add_clips.trial import ClipTrial, TriedFile
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import tooltip
from asset_studio.ui.widgets.viewers.controls import Chooser

_NONE = "none"


class JointChoice(QWidget):
    """Lists the hero's joints beside those that move them. A click on a row offers the others."""

    def __init__(self, trial: ClipTrial) -> None:
        super().__init__()
        self.pairs: tuple[JointPair, ...] = ()
        self._trial = trial
        self._file: TriedFile | None = None
        self._map: JointMap | None = None
        self._picking: JointPair | None = None
        self.only_misses = QCheckBox("Only the misses")
        self.reset = QPushButton("Reset")
        self.reset.setToolTip("Takes back every correction")
        self.list = two_columns("Joint map")
        self.list.setAccessibleDescription("Enter picks the joint that moves this one.")
        self.list.setHeaderLabels(["This model's joint", "Moved by"])
        self.picker = Chooser("Joint", 8, self.list.viewport())
        self.picker.hide()  # only its list is ever seen
        above_list(QVBoxLayout(self), self.list, self.only_misses, self.reset)
        self.only_misses.toggled.connect(self._narrow)
        self.reset.clicked.connect(lambda: self._correct(()))
        for signal in (self.list.itemClicked, self.list.itemActivated):
            signal.connect(self.offer)
        self.picker.activated.connect(self._take_pick)

    def show_file(self, file: TriedFile | None) -> None:
        joint_map = file.joint_map if file else None
        self._file = file
        self.reset.setEnabled(bool(file and file.value.joints))
        if joint_map != self._map:
            self._map, self.pairs = joint_map, joint_map.pairs if joint_map else ()
            # Rows are reused, so that the list stays where it was scrolled to.
            while self.list.topLevelItemCount() > len(self.pairs):
                self.list.takeTopLevelItem(len(self.pairs))
            for at, pair in enumerate(self.pairs):
                _write(self.list.topLevelItem(at) or QTreeWidgetItem(self.list), pair)
            self._narrow()

    def offer(self, row: QTreeWidgetItem) -> None:
        """The file's joints for one of the hero's, and the hero's for one of the file's that moves none."""
        if self._map is None:
            return
        pair = self._picking = self.pairs[self.list.indexOfTopLevelItem(row)]
        names = self._map.source_joints if pair.hero else [each.hero for each in self.pairs if each.hero]
        self.picker.clear()
        for name in ("", *names):
            self.picker.addItem(printable(name) or _NONE, name)
        self.picker.setCurrentIndex(max(self.picker.findData(pair.source), 0) if pair.hero else 0)
        self.picker.setGeometry(self.list.visualRect(self.list.indexFromItem(row, int(bool(pair.hero)))))
        self.picker.showPopup()

    def _take_pick(self) -> None:
        picked, pair = self.picker.currentData(), self._picking
        if self._file is None or pair is None or picked == (pair.source if pair.hero else ""):
            return
        hero, source = (pair.hero, picked) if pair.hero else (picked, pair.source)
        kept = (each for each in self._file.value.joints if each[0] != hero and each != ("", source))
        self._correct((*kept, (hero, source)))

    def _correct(self, joints: tuple[tuple[str, str], ...]) -> None:
        if self._file:
            self._trial.correct(self._file, joints)

    def _narrow(self) -> None:
        for at, pair in enumerate(self.pairs):
            if row := self.list.topLevelItem(at):
                is_plain = bool(pair.hero and pair.source) and not pair.corrected
                row.setHidden(self.only_misses.isChecked() and is_plain)


def _write(row: QTreeWidgetItem, pair: JointPair) -> None:
    state = "Corrected by hand." if pair.corrected else "It has no partner." if pair.worth_mending else ""
    words = f"{pair.hero or 'Nothing'} is moved by {pair.source or 'nothing'}"
    words = printable(f"{words}{f' ({pair.role})' if pair.role else ''}. {state}".strip())
    glyph = ("pencil", "accent") if pair.corrected else ("alert", "note") if pair.worth_mending else None
    for column, name in enumerate((pair.hero, pair.source)):
        font = row.font(column)
        font.setItalic(not name)
        row.setFont(column, font)
        row.setText(column, printable(name) or _NONE)
        row.setIcon(column, icon(*glyph) if glyph and column == bool(pair.hero) else QIcon())
        row.setToolTip(column, tooltip(words))
        row.setData(column, Qt.ItemDataRole.AccessibleDescriptionRole, words)
