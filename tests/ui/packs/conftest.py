import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QPushButton

from tests.support.games import make_game
from tests.support.packs import contents
from tests.support.waiting import activate

PACKS = """\
format = 1

# green
[packs.forest]
assets = ["tree", "walker", "sky/day"]

[packs.cave]
assets = ["crate", "tree"]
"""


class Studio:
    """The real window, used as a person would."""

    def __init__(self, window, game, settle):
        self.window, self.file = window, game / "packs.toml"
        self.workspace = window.view.workspace
        self.project = self.workspace.project
        self.editor, self.rehearsal = window.view.packs, window.view.rehearsal
        self.packs, self.rows = self.editor.packs.table, self.editor.contents.table
        self._settle = settle

    @property
    def contents(self):
        return contents(self.project.packs.state)

    def settle(self):
        self._settle(self.window)

    def show(self, page):
        panel = self.editor if self.editor.isAncestorOf(page) else self.rehearsal
        panel.tabs.show_page(page)
        QApplication.processEvents()
        return page

    def column(self, table, column):
        model = table.model()
        return [model.index(row, column).data() for row in range(model.rowCount())]

    def ids(self):
        return dict(zip(self.column(self.rows, 0), self.column(self.rows, 1), strict=True))

    def click(self, table, row, column=0, modifier=Qt.KeyboardModifier.NoModifier, x=None):
        QApplication.processEvents()
        index = table.model().index(row, column)
        table.scrollTo(index)
        rect = table.visualRect(index)
        point = rect.center() if x is None else QPoint(rect.left() + x, rect.center().y())
        table.setFocus()
        QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, modifier, point)

    def tick(self, row):
        self.click(self.packs, row, x=14)

    def press(self, keys):
        """Through the window, so that its shortcuts have their say."""
        key = QKeySequence(keys)[0]
        QTest.keyClick(self.window.windowHandle(), key.key(), key.keyboardModifiers())

    def type(self, text, widget=None):
        widget = widget or QApplication.focusWidget()
        QTest.keyClicks(widget, text)
        QTest.keyClick(widget, Qt.Key.Key_Return)
        QApplication.processEvents()

    def drop(self, table, mime, row=None, action=Qt.DropAction.CopyAction, y=6):
        QApplication.processEvents()
        viewport = table.viewport()
        point = QPointF(60, viewport.height() - 6 if row is None else table.rowViewportPosition(row) + y)
        how = action, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        for event in (
            QDragEnterEvent(point, *how),
            QDragMoveEvent(point, *how),
            QDropEvent(point, *how),
        ):
            QApplication.sendEvent(viewport, event)

    @property
    def dialog(self):
        return next((each for each in self.window.findChildren(QDialog) if each.isVisible()), None)

    def answer(self, button):
        next(each for each in self.dialog.findChildren(QPushButton) if each.text() == button).click()
        self._return_to_window()

    def fill(self, text):
        self.dialog.field.clear()
        self.type(text, self.dialog.field)
        self._return_to_window()

    def _return_to_window(self):
        QApplication.processEvents()
        if self.window.isVisible():
            activate(self.window)


@pytest.fixture
def open_studio(tmp_path, open_window, settle):
    def open_(packs=PACKS, root=None):
        game = make_game(tmp_path, packs)
        return Studio(open_window(root or game), game, settle)

    return open_
