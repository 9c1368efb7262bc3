"""The repairs that are made only when asked for: lossy ones, and those of the look."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QScrollArea, QVBoxLayout, QWidget

from asset_studio.repair.registry import REPAIRS, Grade, Repair
from asset_studio.repair.request import RecipeStep, Request, in_usual_order
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset
from asset_studio.ui.widgets.basic import text_label, tooltip

_ELSEWHERE = "Size, turn, clips and other edits are in the inspector's Recipe tab."


class OptionRow(QWidget):
    """Lets the user ask for one repair."""

    def __init__(self, repair: Repair) -> None:
        super().__init__()
        self.tick = QCheckBox(repair.title)
        self.tick.setToolTip(tooltip(repair.summary))
        self.tick.setMinimumWidth(1)
        self.hint = text_label("", "note")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.tick, 1)
        row.addWidget(self.hint)
        self.setMinimumHeight(22)


class Options(QScrollArea):
    """Lets the user allow the lossy repairs that would help, and ask for those of the look."""

    changed = Signal()

    def __init__(self, assets: Sequence[Asset], target: Target) -> None:
        super().__init__()
        self.rows: dict[str, OptionRow] = {}
        self.setAccessibleName("Further repairs")
        self.setWidgetResizable(True)
        self.setProperty("role", "ruled")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        page = QWidget()
        column = QVBoxLayout(page)
        column.setContentsMargins(0, 8, 8, 0)
        column.setSpacing(2)
        self.lossy = QCheckBox("Allow every lossy repair that helps")
        self.lossy.toggled.connect(self.changed)
        column.addWidget(self.lossy)
        kinds = {asset.kind for asset in assets}
        for grade in (Grade.LOSSY, Grade.LOOK):
            repairs = [
                r for r in REPAIRS if r.grade is grade and any(r.suits(each, target) for each in kinds)
            ]
            if repairs and grade is Grade.LOOK:
                column.addSpacing(8)
                column.addWidget(text_label("For the look, even if it is lossy", "heading"))
            for repair in repairs:
                row = self.rows[repair.code] = OptionRow(repair)
                row.tick.toggled.connect(self.changed)
                column.addWidget(row)
                row.setHidden(grade is Grade.LOSSY)
        column.addSpacing(8)
        column.addWidget(text_label(_ELSEWHERE, "dim", wrap=True))
        column.addStretch()
        self.setWidget(page)

    def request(self) -> Request:
        steps = (RecipeStep(code) for code, row in self.rows.items() if row.tick.isChecked())
        return Request(self.lossy.isChecked(), in_usual_order(steps))

    def clear_hints(self) -> None:
        for row in self.rows.values():
            row.hint.clear()

    def hint(self, code: str, words: str) -> None:
        """A lossy repair comes into sight with its first hint."""
        if row := self.rows.get(code):
            row.hint.setText(words)
            row.show()
