"""A line across a page that says what is amiss."""

from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton

from asset_studio.ui.theme import icon, theme
from asset_studio.ui.widgets.basic import text_label


class Notice(QFrame):
    """Says what is amiss, across a page. Hidden while it has nothing to say."""

    def __init__(self, icon_name: str, button: str = "") -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self._icon_name = icon_name
        self._icon = QLabel()
        self.label = text_label("", wrap=True)
        self.button = QPushButton(button)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 5, 8, 5)
        layout.addWidget(self._icon)
        layout.addWidget(self.label, 1)
        layout.addWidget(self.button)
        self.button.setVisible(bool(button))
        theme().changed.connect(self._restyle)
        self.hide()

    def say(self, text: str) -> None:
        self.label.setText(text)
        self._restyle()
        self.setVisible(bool(text))

    def _restyle(self) -> None:
        if self.label.text():
            self._icon.setPixmap(icon(self._icon_name, "note").pixmap(16, 16))
