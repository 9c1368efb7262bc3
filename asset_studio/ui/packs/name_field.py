"""Typing an asset's name, with completion."""

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QCompleter, QLineEdit, QWidget

from asset_studio.project.packs.pasting import pasted_names
from asset_studio.project.rehearsal.live import Rehearsal


class NameField(QLineEdit):
    """Takes an asset's name, and completes it."""

    entered = Signal(list)
    """One typed name, or several pasted ones."""

    def __init__(self, rehearsal: Rehearsal, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setToolTip("Type an asset's name to add it, or paste several, one a line")
        self._rehearsal = rehearsal
        self._offered: tuple[str, ...] = ()
        self._names = QStringListModel(self)
        self.completion = QCompleter(self._names, self)
        self.completion.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.completion.setFilterMode(Qt.MatchFlag.MatchContains)
        # Not `setCompleter`, which would write the chosen name back after the field has been cleared.
        self.completion.setWidget(self)
        self.completion.activated.connect(self._enter)
        self.textEdited.connect(self._complete)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        popup = self.completion.popup()
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            if popup and popup.isVisible() and popup.currentIndex().isValid():
                event.ignore()  # the completer takes it
            else:
                self._enter(self.text().strip())
        elif event.matches(QKeySequence.StandardKey.Paste) and len(names := _on_clipboard()) > 1:
            self.entered.emit(names)
        else:
            super().keyPressEvent(event)

    def _complete(self, text: str) -> None:
        if (names := self._rehearsal.suggester.names) is not self._offered:
            self._offered = names
            self._names.setStringList(list(names))
        self.completion.setCompletionPrefix(text.strip())
        if text.strip():
            self.completion.complete()
        else:
            self._close_popup()

    def _enter(self, name: str) -> None:
        self._close_popup()
        self.clear()
        if name:
            self.entered.emit([name])

    def _close_popup(self) -> None:
        if popup := self.completion.popup():
            popup.hide()


def _on_clipboard() -> list[str]:
    return pasted_names(QApplication.clipboard().text())
