"""The editors that list an asset's clips or materials."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
)

from asset_studio.core.gltf.model import Model
from asset_studio.core.text import listing, printable
from asset_studio.repair.clips.patterns import clip_keys, matches, picked, step_name
from asset_studio.ui.widgets.basic import set_role, text_label, tooltip
from asset_studio.ui.widgets.fields import named
from asset_studio.ui.widgets.steps.changes import fault, spelt
from asset_studio.ui.widgets.steps.editor import StepEditor
from asset_studio.ui.widgets.steps.row_filter import RowFilter
from asset_studio.ui.widgets.viewers.controls import Chooser

_MOST_ROWS = 7
_FATES = {"": "Automatic", "opaque": "Opaque", "drop": "Drop"}


class ClipEditor(StepEditor):
    """What the editors of clips share. `keys` tell apart the clips of one name."""

    needs_input = True
    noun = "clip"

    def build(self) -> None:
        self.names = self.listed_names(self.held.model) if self.held.model else []
        self.keys = clip_keys(self.names)
        value = None if fault(self.step) else self.step.value
        self.patterns: list[str] = value if isinstance(value, list) else []
        if self.keys:
            self.build_for_clips()
        else:
            self.say(f"This model has no {self.noun}s at this step.")

    def listed_names(self, model: Model) -> list[str]:
        return [step_name(clip) for clip in model.animations]

    def build_for_clips(self) -> None:
        """Fills `column`."""

    def hits(self, pattern: str) -> list[str]:
        return [self.keys[at] for at in picked(pattern, self.names)]

    def height_for(self, rows: int, header: bool = False) -> int:
        return (min(rows, _MOST_ROWS) + header) * (self.fontMetrics().height() + 5) + 6


class ClipListEditor(ClipEditor):
    """Lists the clips, under a filter if they are many."""

    def list_clips(self, name: str, columns: int, *beside: QPushButton) -> None:
        self.list = named(name, QTreeWidget(columnCount=columns))
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setHeaderHidden(columns == 1)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.rows = {clip: QTreeWidgetItem(self.list, [printable(clip)]) for clip in self.keys}
        for item in self.rows.values():
            item.setToolTip(0, tooltip(item.text(0)))
        self.filter = RowFilter(f"{self.noun}s", self.rows.items)
        self.list.setFixedHeight(self.height_for(len(self.rows), columns > 1))
        self.add_row(self.filter, *beside)
        if not beside and len(self.rows) <= _MOST_ROWS:
            self.filter.hide()
        self.column.addWidget(self.list)


class ClipTicks(ClipListEditor):
    """Ticks the clips to keep, or to drop."""

    def build_for_clips(self) -> None:
        self._keeps = self.step.code == "keep-clips"
        self.tick_all, self.tick_none = (QPushButton(text, autoDefault=False) for text in ("All", "None"))
        self.tick_all.clicked.connect(lambda: self._tick_shown(True))
        self.tick_none.clicked.connect(lambda: self._tick_shown(False))
        self.list_clips(f"{self.noun.capitalize()}s", 1, self.tick_all, self.tick_none)
        matched = {clip for pattern in self.patterns for clip in self.hits(pattern)}
        for clip, item in self.rows.items():
            _tick(item, clip in matched if self.patterns else self._keeps)
        self.count = text_label("", "dim", wrap=True)
        self.column.addWidget(self.count)
        self.list.itemChanged.connect(self._take)
        self._write_count()
        if idle := [each for each in self.patterns if not self.hits(each)]:
            self.count.setText(f"{self.count.text()} No {self.noun} matches {printable(listing(idle))}.")
            set_role(self.count, "note")

    @property
    def ticked(self) -> list[str]:
        return [clip for clip, item in self.rows.items() if item.checkState(0) is Qt.CheckState.Checked]

    def _tick_shown(self, ticked: bool) -> None:
        with QSignalBlocker(self.list):
            for item in self.rows.values():
                if not item.isHidden():
                    _tick(item, ticked)
        self.list.viewport().update()
        self._take()

    def _take(self) -> None:
        """A typed pattern stays while all that it matches is ticked: it takes in the next export's clips."""
        ticked = self.ticked
        hits = {each: set(self.hits(each)) for each in self.patterns}
        kept = [each for each, clips in hits.items() if clips and clips <= set(ticked)]
        covered = {clip for each in kept for clip in hits[each]}
        self._write_count()
        self.give(spelt([*kept, *(clip for clip in ticked if clip not in covered)]))

    def count_words(self, count: int) -> str:
        if self._keeps and not count:
            return f"Tick the {self.noun}s to keep."
        return f"{'Keeps' if self._keeps else 'Drops'} {count} of {len(self.rows)}."

    def _write_count(self) -> None:
        self.count.setText(self.count_words(len(self.ticked)))
        set_role(self.count, "note" if self._keeps and not self.ticked else "dim")


class ClipNames(ClipListEditor):
    """Takes a new name beside each clip."""

    def build_for_clips(self) -> None:
        value = None if fault(self.step) else self.step.value
        renames = value if isinstance(value, dict) else {}
        self.list_clips("Clips and their new names", 2)
        self.list.setHeaderLabels(["Clip", "New name"])
        self.list.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        for clip, item in self.rows.items():
            item.setText(1, renames.get(clip, ""))
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        for signal in (self.list.itemClicked, self.list.itemActivated):
            signal.connect(lambda item: self.list.editItem(item, 1))
        self.list.itemChanged.connect(self._take)
        self.hint = text_label("Click a clip, or press Enter, to name it.", "dim", wrap=True)
        self.column.addWidget(self.hint)

    def _take(self, changed: QTreeWidgetItem) -> None:
        if ":" in changed.text(1):
            changed.setText(1, "")
            self.hint.setText("A new name cannot hold a colon.")
            set_role(self.hint, "note")
            return
        names = {clip: item.text(1).strip() for clip, item in self.rows.items()}
        self.give(spelt(f"{old}:{new}" for old, new in names.items() if new and new != old))


class GlassEditor(StepEditor):
    """Chooses what becomes of each see-through material."""

    needs_input = True

    def build(self) -> None:
        value = None if fault(self.step) else self.step.value
        fates = value if isinstance(value, dict) else {}
        self.choosers: dict[str, Chooser] = {}
        for material in self.held.glass:
            chooser = self.choosers[material] = Chooser(printable(material), 8)
            for fate, words in _FATES.items():
                chooser.addItem(words, fate)
            matching = (fate for pattern, fate in fates.items() if matches(pattern, material))
            chooser.setCurrentIndex(chooser.findData(fates.get(material) or next(matching, "")))
            chooser.activated.connect(self._take)
            label = text_label(printable(material))
            label.setMinimumWidth(1)
            label.setToolTip(tooltip(label.text()))
            self.add_row(label, chooser)
        if not self.choosers:
            self.say("This model has no glass.")

    def _take(self) -> None:
        fates = [(name, each.currentData()) for name, each in self.choosers.items()]
        self.give(spelt(f"{_pattern_for(name)}:{fate}" for name, fate in fates if fate))


def _tick(item: QTreeWidgetItem, ticked: bool) -> None:
    item.setCheckState(0, Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)


def _pattern_for(name: str) -> str:
    """A value loses the spaces at its ends, and has one line."""
    inner = "*".join(name.strip().splitlines())
    return f"{'*' * name[:1].isspace()}{inner}{'*' * name[-1:].isspace()}"
