"""Edits the credit of one asset or of many."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QVBoxLayout, QWidget

from asset_studio.core.text import plural, printable
from asset_studio.project import labels
from asset_studio.project.credits.credit import TITLES, UNKNOWN, Credit
from asset_studio.project.words import fold
from asset_studio.targets.verdict import Asset
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.dialogs import ok_and_cancel
from asset_studio.ui.workspace import Workspace

_LICENCES = (
    "CC0-1.0",
    "CC-BY-4.0",
    "CC-BY-3.0",
    "CC-BY-SA-4.0",
    "CC-BY-NC-4.0",
    "MIT",
    "All rights reserved",
)
_HINTS = {
    "kit": "the download that it came in",
    "url": "where it was published",
    "notice": "its copyright line",
}
_VARIES = "varies; each keeps its own"


class CreditDialog(QDialog):
    """Offers what the game's credits already hold, and changes only the fields that the user touches."""

    def __init__(self, workspace: Workspace, parent: QWidget, shown: Mapping[Asset, Credit]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Credit")
        self.setMinimumWidth(460)
        self._workspace, self._assets = workspace, list(shown)
        self._changes: dict[str, str] = {}
        self.fields: dict[str, QComboBox] = {}
        known = [entry.credit for entry in workspace.project.recipes.state.entries.values()]
        form = QFormLayout()
        for name, title in TITLES.items():
            used = sorted({getattr(each, name) for each in known} - {""}, key=fold)
            choices = list(dict.fromkeys((*used, *(_LICENCES if name == "licence" else ()))))
            self.fields[name] = self._field(name, choices, {getattr(each, name) for each in shown.values()})
            form.addRow(title, self.fields[name])
        buttons = ok_and_cancel(self)
        what = printable(self._assets[0].name) if len(shown) == 1 else plural(len(shown), "asset")
        column = QVBoxLayout(self)
        column.setContentsMargins(16, 16, 16, 12)
        column.setSpacing(10)
        column.addWidget(text_label(f"Credit for {what}", "strong", wrap=True))
        column.addLayout(form)
        column.addWidget(buttons)
        self.accepted.connect(self._apply)
        workspace.closing.connect(self.reject)

    def _field(self, name: str, choices: Sequence[str], values: set[str]) -> QComboBox:
        box = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        box.setAccessibleName(TITLES[name])
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.setMinimumContentsLength(36)
        box.setCompleter(None)  # type: ignore[arg-type]  # it would turn a typed CC-BY into CC-BY-4.0
        box.addItems(choices)
        box.setCurrentIndex(-1)
        line = box.lineEdit()
        assert line
        empty = _HINTS.get(name, UNKNOWN)
        line.setPlaceholderText(_VARIES if len(values) > 1 else empty)
        line.setText("" if len(values) > 1 else values.pop())
        line.setCursorPosition(0)

        def note(text: str) -> None:
            self._changes[name] = text
            line.setPlaceholderText(empty)

        box.editTextChanged.connect(note)
        return box

    def _apply(self) -> None:
        project = self._workspace.project
        self._workspace.attempt(lambda: labels.change_credits(project, self._assets, self._changes))
