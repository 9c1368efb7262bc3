"""Questions and errors. None of them blocks: each answers through a callback."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QMessageBox,
    QVBoxLayout,
    QWidget,
)

from asset_studio.core.errors import AssetError
from asset_studio.core.text import as_sentence
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import menu_text, set_role, text_label

CANCEL = "Cancel"
_OK = QDialogButtonBox.StandardButton.Ok


def message_box(parent: QWidget | None, title: str, text: str, picture: str, role: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setText(text)
    box.setIconPixmap(icon(picture, role).pixmap(36))
    return box


def ask(
    parent: QWidget | None, title: str, text: str, buttons: Mapping[str, Callable[[], object] | None]
) -> QMessageBox:
    """The first button is the default. Esc picks "Cancel", which is added unless some button does nothing."""
    box = message_box(parent, title, text, "help-circle-outline", "accent")
    choices = dict(buttons) if CANCEL in buttons or None in buttons.values() else {**buttons, CANCEL: None}
    callbacks = {}
    for at, (label, callback) in enumerate(choices.items()):
        cancels = label == CANCEL or callback is None
        role = QMessageBox.ButtonRole.RejectRole if cancels else QMessageBox.ButtonRole.AcceptRole
        button = box.addButton(menu_text(label), role)
        callbacks[button.text()] = callback
        if cancels:
            box.setEscapeButton(button)
        if at == 0:
            set_role(button, "primary")
            box.setDefaultButton(button)

    def answer() -> None:
        clicked = box.clickedButton()
        if clicked and (callback := callbacks[clicked.text()]):
            callback()

    box.finished.connect(answer)
    box.open()
    return box


def show_error(parent: QWidget | None, error: AssetError) -> QMessageBox:
    text = "\n\n".join(part for part in (error.path, as_sentence(error.cause), error.remedy) if part)
    box = message_box(parent, "Asset Studio", text, "alert-circle-outline", "bad")
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.open()
    return box


def ok_and_cancel(dialog: QDialog) -> QDialogButtonBox:
    buttons = QDialogButtonBox(_OK | QDialogButtonBox.StandardButton.Cancel)
    buttons.button(_OK).setProperty("role", "primary")
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


class TextDialog(QDialog):
    """Asks for a line of text. `validate` gives what is wrong with the text, or None."""

    def __init__(
        self,
        parent: QWidget | None,
        title: str,
        label: str,
        text: str,
        validate: Callable[[str], str | None] | None,
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(400)
        self._validate = validate
        self.field = QLineEdit(text)
        self.field.setAccessibleName(label)
        self.field.selectAll()
        self.problem = text_label(role="bad", wrap=True)
        buttons = ok_and_cancel(self)
        self._ok = buttons.button(_OK)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 16, 16, 12)
        for widget in (text_label(label, wrap=True), self.field, self.problem, buttons):
            layout.addWidget(widget)
        self.field.textChanged.connect(self._check)
        self._check()

    def accept(self) -> None:
        if self._ok.isEnabled():
            super().accept()

    def _check(self) -> None:
        text = self.field.text()
        problem = self._validate(text) if self._validate and text else None
        self.problem.setText(problem or "")
        self._ok.setEnabled(bool(text) and not problem)


def ask_text(
    parent: QWidget | None,
    title: str,
    label: str,
    text: str,
    on_accept: Callable[[str], object],
    validate: Callable[[str], str | None] | None = None,
) -> TextDialog:
    dialog = TextDialog(parent, title, label, text, validate)
    dialog.accepted.connect(lambda: on_accept(dialog.field.text()))
    dialog.open()
    return dialog
