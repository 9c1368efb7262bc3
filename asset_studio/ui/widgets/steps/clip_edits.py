"""The editors of the steps that play clips in place, trim one, and put them in order."""

import math
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QAbstractItemView, QLineEdit, QListWidget, QListWidgetItem, QPushButton

from asset_studio.core.text import printable
from asset_studio.repair.clips.patterns import leading
from asset_studio.repair.clips.patterns import named as clips_named
from asset_studio.repair.step_values.clip_range import ClipRange
from asset_studio.ui.widgets.fields import named
from asset_studio.ui.widgets.steps.changes import fault, spelt
from asset_studio.ui.widgets.steps.editor import NumberField
from asset_studio.ui.widgets.steps.name_lists import ClipEditor, ClipTicks
from asset_studio.ui.widgets.viewers.controls import Chooser


class InPlaceTicks(ClipTicks):
    """Ticks the clips to play in place."""

    def count_words(self, count: int) -> str:
        if not count:
            return "With no tick, it takes the travel out of every clip that has any."
        return f"Takes any travel out of {count} of {len(self.rows)}."


class ClipRangeEditor(ClipEditor):
    """Picks a clip, the stretch of it to keep, and perhaps a name for that stretch."""

    def build_for_clips(self) -> None:
        self._range = ClipRange("") if fault(self.step) else ClipRange.parse(self.step.text).among(self.keys)
        self.chooser = Chooser("Clip", 8)
        self.chooser.setPlaceholderText("Choose one")
        self.chooser.addItems([printable(key) for key in self.keys])
        self.chooser.setCurrentIndex(next(iter(clips_named(self._range.name, self.names)), -1))
        self.start, self.end = (NumberField(name, " s", 0, 0, 3) for name in ("From", "To"))
        self.new = named("New name", QLineEdit(self._range.new, placeholderText="None: trim the clip itself"))
        self._show_times()
        self.chooser.activated.connect(self._take_clip)
        self.start.valueChanged.connect(lambda start: self._give(replace(self._range, start=start)))
        self.end.valueChanged.connect(self._take_end)
        self.new.editingFinished.connect(
            lambda: self._give(replace(self._range, new=self.new.text().strip()))
        )
        self.add_row("Clip", self.chooser)
        self.add_row("From", self.start, "to", self.end)
        self.add_row("Copy as", self.new)
        self.say("To trim by eye, press the scissors beside the timeline.")

    def _show_times(self) -> None:
        at, model = self.chooser.currentIndex(), self.held.model
        length = model.animations[at].duration if model and at >= 0 else 0.0
        for field, seconds in ((self.start, self._range.start), (self.end, self._range.end)):
            with QSignalBlocker(field):
                field.setSingleStep(0.01)
                field.setMaximum(length)
                field.setValue(min(seconds, length))

    def _take_clip(self, at: int) -> None:
        self._give(ClipRange(self.keys[at], new=self._range.new))
        self._show_times()

    def _take_end(self, end: float) -> None:
        # An open end stays open, so that a longer export is not cut short.
        self._give(replace(self._range, end=end if end < self.end.maximum() else math.inf))

    def _give(self, wanted: ClipRange) -> None:
        self._range = wanted
        if wanted.name:
            self.give(str(wanted))


class ClipOrder(ClipEditor):
    """Puts the clips in order, by dragging or with two buttons."""

    def build_for_clips(self) -> None:
        self.list = named("Clips in order", QListWidget())
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.list.setFixedHeight(self.height_for(len(self.keys)))
        first = [key for pattern in self.patterns for key in self.hits(pattern)]
        for key in dict.fromkeys([*first, *self.keys]):
            QListWidgetItem(printable(key), self.list).setData(Qt.ItemDataRole.UserRole, key)
        self.list.model().rowsMoved.connect(self._take)
        self.up, self.down = (QPushButton(text, autoDefault=False) for text in ("Move Up", "Move Down"))
        self.up.clicked.connect(lambda: self._shift(-1))
        self.down.clicked.connect(lambda: self._shift(1))
        self.column.addWidget(self.list)
        self.add_row(self.up, self.down)

    def _shift(self, by: int) -> None:
        row = self.list.currentRow()
        if row >= 0 and 0 <= row + by < self.list.count():
            self.list.insertItem(row + by, self.list.takeItem(row))
            self.list.setCurrentRow(row + by)
            self._take()

    def _take(self) -> None:
        order = [self.list.item(row).data(Qt.ItemDataRole.UserRole) for row in range(self.list.count())]
        self.give(spelt(leading(order, self.keys)))
