"""Offers that wait above the panels until they are taken or dismissed."""

from collections.abc import Callable

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from asset_studio.ui.widgets.basic import make_action, menu_text, text_label, tool_button


class Banners(QWidget):
    """Shows offers above the panels until they are taken or dismissed."""

    def __init__(self) -> None:
        super().__init__()
        self.shown: dict[str, QFrame] = {}
        self._patient: dict[str, Callable[[], object]] = {}
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(0, 0, 0, 0)
        self._layout.setSpacing(0)

    def offer(self, text: str, button: str, callback: Callable[[], object]) -> None:
        """A newer offer with the same button replaces the older."""
        self._add(text, button, callback)
        self._arrange()

    def offer_when_free(
        self, text: str, button: str, callback: Callable[[], object], on_shown: Callable[[], object]
    ) -> None:
        """For what can wait: it is in sight only while no other offer is."""
        self._add(text, button, callback)
        self._patient[button] = on_shown
        self._arrange()

    def dismiss(self, button: str) -> None:
        if button in self.shown:
            self._remove(button)
            # Another offer often follows at once.
            QTimer.singleShot(0, self, self._arrange)

    def _add(self, text: str, button: str, callback: Callable[[], object]) -> None:
        self._remove(button)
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

    def _remove(self, button: str) -> None:
        self._patient.pop(button, None)
        if banner := self.shown.pop(button, None):
            banner.hide()
            banner.deleteLater()

    def _arrange(self) -> None:
        is_free = len(self.shown) == 1
        for button, on_shown in self._patient.items():
            self.shown[button].setVisible(is_free)
            if is_free:
                on_shown()
