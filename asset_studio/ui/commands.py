"""The actions that panels offer, by menu."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction

MENUS = ("File", "Edit", "View", "Asset", "Packs", "Playback", "Help")


class Commands(QObject):
    """Collects the actions that panels offer, for the menus."""

    added = Signal(str, QAction)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._actions: dict[str, list[QAction]] = {menu: [] for menu in MENUS}

    def add(self, menu: str, action: QAction) -> QAction:
        self._actions[menu].append(action)
        self.added.emit(menu, action)
        return action

    def separate(self, menu: str) -> None:
        """Draws a line before what is added next. A menu shows no line at either end, and never two."""
        line = QAction(self)
        line.setSeparator(True)
        self.add(menu, line)

    def actions(self, menu: str) -> list[QAction]:
        return list(self._actions[menu])
