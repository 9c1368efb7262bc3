"""The editor of the steps that keep, drop or take out parts."""

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton

from asset_studio.core.text import listing, printable
from asset_studio.repair.geometry.part_outline import PartOutline
from asset_studio.ui.widgets.basic import set_role, text_label
from asset_studio.ui.widgets.fields import named
from asset_studio.ui.widgets.steps.changes import fault, spelt
from asset_studio.ui.widgets.steps.editor import StepEditor
from asset_studio.ui.widgets.steps.row_filter import RowFilter

_MOST_ROWS = 7


class PartTicks(StepEditor):
    """Ticks the parts that the step names. A tick takes the parts under it too."""

    needs_input = True

    def build(self) -> None:
        self._outline = outline = (
            PartOutline.of_model(self.held.model) if self.held.model else PartOutline({}, ())
        )
        if not outline.parts:
            self.say("This model has no parts at this step.")
            return
        value = None if fault(self.step) else self.step.value
        self._patterns: list[str] = value if isinstance(value, list) else []
        if not self._patterns and self.step.code == "keep-parts":
            self._patterns = ["*"]
        self.filter = RowFilter("parts", lambda: ((item.text(), item) for item in self.rows.values()))
        self.tick_all, self.tick_none = (QPushButton(text, autoDefault=False) for text in ("All", "None"))
        self.list = named("Parts", QListWidget())
        self.list.setUniformItemSizes(True)
        self.list.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setFixedHeight(min(len(outline.parts), _MOST_ROWS) * (self.fontMetrics().height() + 5) + 6)
        self.rows = {
            each: QListWidgetItem(printable(outline.label(each)), self.list) for each in outline.parts
        }
        self.count = text_label("", "dim", wrap=True)
        self.add_row(self.filter, self.tick_all, self.tick_none)
        self.column.addWidget(self.list)
        self.column.addWidget(self.count)
        self._show()
        self.tick_all.clicked.connect(lambda: self._tick(self._listed(), True))
        self.tick_none.clicked.connect(lambda: self._tick(self._listed(), False))
        self.list.itemChanged.connect(self._on_ticked)

    def _listed(self) -> list[int]:
        return [each for each, item in self.rows.items() if not item.isHidden()]

    def _on_ticked(self, item: QListWidgetItem) -> None:
        self._tick([self._outline.parts[self.list.row(item)]], item.checkState() is Qt.CheckState.Checked)

    def _tick(self, parts: list[int], ticked: bool) -> None:
        outline = self._outline
        matching = [each for each in self._patterns if outline.find(each)]
        self._patterns = (outline.naming if ticked else outline.sparing)(matching, parts)
        self._show()
        self.give(spelt(self._patterns))

    def _show(self) -> None:
        ticked, drops = self._outline.named(self._patterns), self.step.code == "drop-parts"
        with QSignalBlocker(self.list.model()):
            for number, item in self.rows.items():
                item.setCheckState(Qt.CheckState.Checked if number in ticked else Qt.CheckState.Unchecked)
        self.list.viewport().update()
        is_empty = len(ticked) == len(self.rows) if drops else not ticked
        text = f"{'Drops' if drops else 'Keeps'} {len(ticked):,} of {len(self.rows):,}."
        if is_empty:
            text = "Leave at least one part." if drops else "Tick the parts to keep."
        if idle := [each for each in self._patterns if not self._outline.find(each)]:
            text += f" No part matches {printable(listing(idle))}."
        self.count.setText(text)
        set_role(self.count, "note" if is_empty or idle else "dim")
