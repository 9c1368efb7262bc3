"""The repairs that are made only when asked for: lossy ones, and those by choice with their values."""

from collections import Counter
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QHBoxLayout, QLineEdit, QScrollArea, QVBoxLayout, QWidget

from asset_studio.core.text import plural
from asset_studio.repair.outcome import Outcome
from asset_studio.repair.registry import REPAIRS, Grade, Repair, choices
from asset_studio.repair.request import RecipeStep, Request, in_usual_order
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset
from asset_studio.ui.widgets.basic import text_label, tooltip


class OptionRow(QWidget):
    """Lets the user ask for one repair, and give its value."""

    def __init__(self, repair: Repair) -> None:
        super().__init__()
        self.tick = QCheckBox(repair.title)
        self.tick.setToolTip(tooltip(repair.summary))
        self.hint = text_label("", "note")
        self.value: QLineEdit | None = None
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.tick, 1)
        row.addWidget(self.hint)
        self.setMinimumHeight(26)
        if repair.value:
            self.value = QLineEdit(repair.value.default, placeholderText=repair.value.example)
            self.value.setAccessibleName(f"{repair.title}: {repair.value.label.lower()}")
            self.value.setToolTip(tooltip(f"{repair.value.label}, such as {repair.value.example}"))
            self.value.setFixedWidth(130)
            self.value.textEdited.connect(lambda text: self.tick.setChecked(bool(text)))
            self.tick.clicked.connect(self._ask_for_value)
            row.addWidget(self.value)

    def _ask_for_value(self, ticked: bool) -> None:
        if ticked and self.value and not self.value.text():
            self.value.setFocus()


class Options(QScrollArea):
    """Lets the user ask for lossy and by-choice repairs."""

    changed = Signal()

    def __init__(self, assets: Sequence[Asset], target: Target) -> None:
        super().__init__()
        self.rows: dict[str, OptionRow] = {}
        self.setAccessibleName("Further repairs")
        self.setWidgetResizable(True)
        self.setProperty("role", "ruled")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        page = QWidget()
        self._column = QVBoxLayout(page)
        self._column.setContentsMargins(0, 4, 8, 0)
        self._column.setSpacing(2)

        self._lossy_heading = text_label("Lossy", "heading")
        self._column.addWidget(self._lossy_heading)
        self._lossy_heading.setMinimumHeight(24)
        self._lossy_heading.hide()
        for repair in REPAIRS:
            if repair.grade is Grade.LOSSY:
                self._add(repair).hide()
        possible = {each for kind in {asset.kind for asset in assets} for each in choices(kind, target)}
        if possible:
            heading = text_label("By choice", "heading")
            heading.setMinimumHeight(24)
            self._column.addWidget(heading)
        # Those that cure something first, then those that change the model's place, then clips.
        for repair in sorted(
            (each for each in REPAIRS if each in possible),
            key=lambda each: (not each.cures, "clips" in each.code),
        ):
            self._add(repair)
        self._column.addStretch()
        self.setWidget(page)

    @property
    def is_empty(self) -> bool:
        return all(row.isHidden() for row in self.rows.values())

    def request(self) -> Request:
        """Raises `AssetError` for a value that makes no sense."""
        ticked = ((code, row) for code, row in self.rows.items() if row.tick.isChecked())
        steps = (RecipeStep(code, row.value.text() if row.value else "") for code, row in ticked)
        return Request(steps=in_usual_order(steps))

    def suggest(self, outcomes: Sequence[Outcome]) -> None:
        """Shows the lossy repairs that would help, and marks every repair that would."""
        helps = Counter(code for each in outcomes for code in (*each.skipped, *each.suggested))
        for code, row in self.rows.items():
            count = 0 if row.tick.isChecked() else helps[code]
            row.hint.setText(
                "" if not count else f"helps {plural(count, 'file')}" if outcomes[1:] else "would help"
            )
            if count:
                self._reveal(row)

    def ask_for(self, code: str) -> None:
        """A safe repair has no row: it is made anyway."""
        if row := self.rows.get(code):
            row.tick.setChecked(True)
            self._reveal(row)

    def _reveal(self, row: OptionRow) -> None:
        if not row.isVisibleTo(self):
            row.show()
            self._lossy_heading.show()

    def _add(self, repair: Repair) -> OptionRow:
        row = self.rows[repair.code] = OptionRow(repair)
        row.tick.toggled.connect(self.changed)
        if row.value:
            row.value.textChanged.connect(self.changed)
        self._column.addWidget(row)
        return row
