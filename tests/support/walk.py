"""A careless user: random commands, clicks, keys and answers, through the real window."""

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QFileDialog,
    QLineEdit,
    QMenu,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)

from asset_studio.ui.command_finder import menu_commands

# These leave the game, or start another program.
NEVER = ("Open", "Quit", "File Manager", "Find a Command", "Theme")
WORDS = (
    *(
        "tree",
        "crate",
        "walker",
        "flat",
        "Tree",
        "sky/day",
        "sound/hit",
        "forest",
        "cave",
        "load forest",
        "unload cave",
    ),
    *("<b>x</b>", 'a"b', "${x}", "é 木", "../up", " ", "", "65540", "-1", "is:failing", "tris>", "kind:mesh"),
)
KEYS = tuple(
    Qt.Key[f"Key_{name}"]
    for name in (
        "Up",
        "Down",
        "Left",
        "Right",
        "Space",
        "Delete",
        "F2",
        "Return",
        "Escape",
        "F",
        "5",
        "End",
        "H",
        "K",
        "M",
    )
)
CONTROLS = (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QLineEdit,
    QOpenGLWidget,
    QPlainTextEdit,
    QTabBar,
)


class Walker:
    def __init__(self, window, random, downloads=()):
        self.window = window
        self.downloads = downloads
        self.random = random

    def step(self):
        popup, dialog = QApplication.activePopupWidget(), QApplication.activeModalWidget()
        if isinstance(popup, QMenu):
            popup.close()
            self._command(popup)
        elif popup:
            popup.close()
        elif isinstance(dialog, QFileDialog) or (dialog and self.random.random() < 0.06):
            dialog.close()
        elif dialog is None and self.random.random() < 0.3:
            self._command(self.window.menuBar())
        elif dialog is None and self.downloads and self.random.random() < 0.04:
            self._drop_a_file()
        elif dialog is None and self.window.view.add_clips.holder.isVisible() and self.random.random() < 0.5:
            self._use_a_control(self.window.view.add_clips.holder)
        elif dialog is None and self.window.view.recipe.isVisible() and self.random.random() < 0.3:
            self._use_a_control(self.window.view.recipe)  # or a step would hardly ever be set and applied
        else:
            self._use_a_control(dialog or self.window)
        QApplication.processEvents()

    def close_dialogs(self):
        while top := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            top.close()
            QTest.qWait(5)

    def _command(self, menu):
        allowed = [action for name, action in menu_commands(menu) if not any(word in name for word in NEVER)]
        if allowed:
            self.random.choice(allowed).trigger()

    def _drop_a_file(self):
        """On the viewport, where it is taken for clips or for a prop."""
        if self.random.random() < 0.5:  # or a hero would hardly ever be on show
            self.window.workspace.selection.select(["hero"])
        viewport, mime = self.window.view.preview.mesh_page.viewport, QMimeData()
        mime.setUrls([QUrl.fromLocalFile(str(self.random.choice(self.downloads)))])
        held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        for kind in (QDragEnterEvent, QDropEvent) if viewport.isVisible() else ():
            event = kind(QPointF(viewport.rect().center()), Qt.DropAction.CopyAction, mime, *held)
            QApplication.sendEvent(viewport, event)

    def _use_a_control(self, scope):
        usable = [each for each in scope.findChildren(QWidget) if each.isVisible() and each.isEnabled()]
        # A kind first, or the many buttons would crowd out the few lists.
        kinds = [found for kind in CONTROLS if (found := [each for each in usable if isinstance(each, kind)])]
        control, choose = self.random.choice(self.random.choice(kinds or [[None]])), self.random.choice
        match control:
            case QAbstractButton() if not any(word in control.text() for word in NEVER):
                control.click()
            case QComboBox() if control.count():
                control.setCurrentIndex(at := self.random.randrange(control.count()))
                control.activated.emit(at)
                control.textActivated.emit(control.itemText(at))
            case QLineEdit() if not control.isReadOnly():
                control.selectAll()
                control.insert(choose(WORDS))
                QTest.keyClick(control, choose((Qt.Key.Key_Return, Qt.Key.Key_Return, Qt.Key.Key_Escape)))
            case QPlainTextEdit() if not control.isReadOnly():
                control.setPlainText(choose(WORDS))
            case QAbstractItemView():
                self._click(control.viewport())
                self._press(control)
            case QAbstractSlider() | QAbstractSpinBox() | QOpenGLWidget() | QTabBar():
                self._click(control)
                self._press(control)

    def _click(self, widget):
        # Biased to the top left, where a short list has its rows and their check boxes.
        x, y = (int(side * self.random.random() ** 2) for side in (widget.width(), widget.height()))
        held = self.random.choice(
            (*[Qt.KeyboardModifier.NoModifier] * 5, Qt.KeyboardModifier.ControlModifier)
        )
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, held, QPoint(x + 1, y + 1))

    def _press(self, widget):
        if self.random.random() < 0.4 and widget.isVisible():
            QTest.keyClick(widget, self.random.choice(KEYS))
