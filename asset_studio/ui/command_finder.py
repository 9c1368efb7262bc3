"""Finds any menu command by typing."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QLineEdit,
    QMenu,
    QMenuBar,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from asset_studio.ui.widgets.basic import keywords


def menu_commands(menu: QMenu | QMenuBar, above: str = "") -> Iterator[tuple[str, QAction]]:
    """Each command that can run now, with the menus that lead to it."""
    for action in menu.actions():
        if action.isSeparator() or not action.isEnabled() or not action.isVisible():
            continue
        name = above + action.text().replace("&&", "\0").replace("&", "").replace("\0", "&")
        if submenu := QMenu.menuInAction(action):
            yield from menu_commands(submenu, f"{name} › ")
        else:
            yield name, action


def _distance(words: list[str], name: str) -> int:
    """The start of a word beats its middle, and the command's own name beats the menus above it."""
    own = name.rpartition(" › ")[2]
    return sum(2 * (f" {word}" not in f" {name}") + (word not in own) for word in words)


class CommandFinder(QDialog):
    """Finds and runs a menu command from a few typed letters."""

    def __init__(self, menus: QMenuBar, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Find a Command")
        self.resize(560, 400)
        self._commands = list(menu_commands(menus))
        self._shown: list[QAction] = []
        self.field = QLineEdit(placeholderText="Type a command")
        self.field.setAccessibleName("Command")
        self.results = QTreeWidget(columnCount=2)
        self.results.setHeaderHidden(True)
        self.results.setRootIsDecorated(False)
        self.results.setAccessibleName("Commands")
        self.results.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.results.header().setStretchLastSection(False)
        self.results.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.results.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        layout = QVBoxLayout(self)
        layout.addWidget(self.field)
        layout.addWidget(self.results)
        self.field.textChanged.connect(self._filter)
        self.field.returnPressed.connect(self._run)
        self.results.itemClicked.connect(self._run)
        self._filter("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Up: -1, Qt.Key.Key_Down: 1}.get(Qt.Key(event.key()))
        if step and self._shown:
            row = (self.results.currentIndex().row() + step) % len(self._shown)
            self.results.setCurrentIndex(self.results.model().index(row, 0))
        else:
            super().keyPressEvent(event)

    def _filter(self, text: str) -> None:
        words = text.casefold().split()
        found = [
            (name, action)
            for name, action in self._commands
            if all(word in f"{name} {keywords(action)}".casefold() for word in words)
        ]
        found.sort(key=lambda each: _distance(words, each[0].casefold()))
        self._shown = [action for _, action in found]
        self.results.clear()
        for name, action in found:
            QTreeWidgetItem(
                self.results, [name, action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)]
            )
        self.results.setCurrentIndex(self.results.model().index(0, 0))

    def _run(self) -> None:
        if self._shown:
            action = self._shown[self.results.currentIndex().row()]
            self.accept()
            action.trigger()
