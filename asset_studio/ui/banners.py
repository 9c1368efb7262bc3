"""Offers that wait above the panels until they are taken or dismissed."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from asset_studio.ui.widgets.basic import make_action, menu_text, text_label, tool_button


class Banners(QWidget):
    """Shows offers above the panels until they are taken or dismissed."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: dict[str, QFrame] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)

    def offer(self, text: str, button: str, callback: Callable[[], object]) -> None:
        """A newer offer with the same button replaces the older."""
        self.dismiss(button)
        banner = self.shown[button] = QFrame()
        banner.setProperty("role", "banner")
        accept = QPushButton(menu_text(button))
        accept.setProperty("role", "primary")
        accept.clicked.connect(lambda: self.dismiss(button))
        accept.clicked.connect(lambda: callback())
        row = QHBoxLayout(banner)
        row.setContentsMargins(14, 5, 8, 5)
        row.addWidget(text_label(text, wrap=True), 1)
        row.addWidget(accept)
        row.addWidget(tool_button(make_action(banner, "Dismiss", lambda: self.dismiss(button), "close")))
        self._layout.addWidget(banner)

    def dismiss(self, button: str) -> None:
        if banner := self.shown.pop(button, None):
            banner.hide()
            banner.deleteLater()
