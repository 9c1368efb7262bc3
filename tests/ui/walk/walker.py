"""A careless user: random commands, clicks, keys, drops and answers, through the real window."""

from PySide6.QtCore import QCoreApplication, QEvent, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QContextMenuEvent, QDragEnterEvent, QDropEvent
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
    QPushButton,
    QTabBar,
    QToolButton,
    QWidget,
)
from shiboken6 import isValid

from tests.ui.walk.commands import LEFT_OUT, command_of

_FRAME_MS = 500
"""A clip that played smoothly would keep the processor from the workers."""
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
    *("hero", "tag:tree", "is:favourite", "a, B", "CC0", "*.png", "1.8", "0", "1e9"),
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
    """Acts on the window, and waits for the end of all that an action starts.

    So a seed takes the same way however loaded the machine is. `is_hasty` gives that up, to find races.
    """

    def __init__(self, window, qtbot, random, downloads):
        self.window, self.random, self.downloads = window, random, downloads
        self.is_hasty = False
        self._qtbot = qtbot

    def until(self, condition):
        def check():
            view = self.window.view
            assert not (owners := self._end_pauses()), owners
            assert not self.window.busy, [each for each in (view.preview, view.workspace) if each.busy]
            assert view.rebuilder._is_current
            assert condition()

        self._qtbot.waitUntil(check)

    def settle(self):
        for _ in range(2):  # the last answer may have posted more
            self.until(lambda: True)
            QApplication.processEvents()
        QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def commands(self, scope=None):
        """Those that a key, a button or a menu would run now."""
        holders, found = [scope] if scope else _usable(self._dialog or self.window), {}
        for holder in holders:  # it grows
            for action in holder.actions():
                if action.isSeparator() or not (action.isEnabled() and action.isVisible()):
                    continue
                if not (menu := QMenu.menuInAction(action)):
                    found[action] = None
                elif menu not in holders:
                    menu.aboutToShow.emit()
                    holders.append(menu)
        return [each for each in found if command_of(each) not in LEFT_OUT]

    def step(self, panels, is_wanted):
        """It favours `panels`, and the commands that are wanted."""
        popup, dialog, roll = QApplication.activePopupWidget(), self._dialog, self.random.random()
        if popup:
            for action in self._pick(popup):
                action.trigger()
        elif isinstance(dialog, QFileDialog):
            self._choose_file(dialog)
        elif dialog and roll < 0.06:
            dialog.close()
        elif dialog:
            self._use_a_control(dialog)
        elif roll < 0.25:
            commands = self.commands()
            wanted = [each for each in commands if is_wanted(command_of(each))]
            self.random.choice(wanted if wanted and roll < 0.13 else commands).trigger()
        elif roll < 0.29:
            self._drop_a_file()
        elif roll < 0.8 and (shown := [each for each in panels if each.isVisible()]):
            self._use_a_control(self.random.choice(shown))
        else:
            self._use_a_control(self.window)
        if self.is_hasty:
            QApplication.processEvents()
        else:
            self.settle()

    def run(self, action):
        """Runs a command to its end, as one who means it."""
        action.trigger()
        self.settle()
        for _ in range(3):
            if not (dialog := self._dialog):
                break
            if isinstance(dialog, QFileDialog):
                self._choose_file(dialog)
            else:
                self._confirm(dialog)
            self.settle()
        self.close_dialogs()

    def close_dialogs(self):
        self.settle()
        while top := QApplication.activePopupWidget() or self._dialog:
            top.close()
            self.settle()

    def undo_all(self):
        self.close_dialogs()
        while label := self.window.workspace.project.history.undo_label:
            assert self.window.view.undo.undo.isEnabled(), label
            self.window.workspace.project.history.undo()
            self.close_dialogs()

    def drop(self, file, widget):
        mime = QMimeData()
        mime.setUrls([QUrl.fromLocalFile(str(file))])
        held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
        for kind in (QDragEnterEvent, QDropEvent):
            event = kind(QPointF(widget.rect().center()), Qt.DropAction.CopyAction, mime, *held)
            QApplication.sendEvent(widget, event)

    @property
    def _dialog(self):
        return QApplication.activeModalWidget()

    def _end_pauses(self):
        """Fires each timer that waits for the user to pause, and gives their owners."""
        owners = []
        for timer in self.window.findChildren(QTimer):
            if not (isValid(timer) and timer.isActive()):
                continue
            if timer.isSingleShot():
                owners.append(type(timer.parent()).__name__)
                timer.stop()
                timer.timeout.emit()
            elif timer.interval() < _FRAME_MS:
                timer.setInterval(_FRAME_MS)
        return owners

    def _confirm(self, dialog):
        usable = _usable(dialog)
        for field in usable:
            if isinstance(field, QLineEdit) and not field.text():
                field.insert("tree")
        self.settle()
        buttons = [each for each in _usable(dialog) if isinstance(each, QPushButton)]
        main = [each for each in buttons if each.property("role") == "primary" or each.isDefault()]
        if main:
            main[0].click()

    def _choose_file(self, dialog):
        wants_folder = dialog.fileMode() is QFileDialog.FileMode.Directory
        files = [each for each in sorted(self.downloads.iterdir()) if each.is_dir() == wants_folder]
        # Typed whole. After `selectFile`, Qt sometimes finds no such file, and blocks on a message box.
        field = dialog.findChild(QLineEdit, "fileNameEdit")
        field.setFocus()
        for view in dialog.findChildren(QAbstractItemView):
            view.clearSelection()
        field.setText(str(self.random.choice(files)))
        dialog.accept()
        dialog.close()

    def _pick(self, popup):
        """Closes it, and gives one of its commands if it has any."""
        commands = self.commands(popup) if isinstance(popup, QMenu) else []
        popup.close()
        return [self.random.choice(commands)] if commands else []

    def _drop_a_file(self):
        """The viewport takes it for clips or for a prop, and the window for an import."""
        viewport = self.window.view.preview.mesh_page.viewport
        files = [each for each in sorted(self.downloads.iterdir()) if each.suffix not in ("", ".zip")]
        on_model = viewport.isVisible() and self.random.random() < 0.7
        self.drop(self.random.choice(files), viewport if on_model else self.window)

    def _use_a_control(self, scope):
        usable = _usable(scope)
        # A kind first, or the many buttons would crowd out the few lists.
        kinds = [found for kind in CONTROLS if (found := [each for each in usable if isinstance(each, kind)])]
        control, choose = self.random.choice(self.random.choice(kinds or [[None]])), self.random.choice
        match control:
            case QToolButton() | QPushButton() if control.menu():
                control.menu().popup(control.mapToGlobal(QPoint()))
            case QToolButton() if command_of(control.defaultAction()) in LEFT_OUT:
                pass
            case QAbstractButton() if control.text() != "Open":  # that one leaves the game
                self._answering_menus(control.click)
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
                point = self._click(viewport := control.viewport())
                if self.random.random() < 0.15:
                    reason = QContextMenuEvent.Reason.Mouse
                    event = QContextMenuEvent(reason, point, viewport.mapToGlobal(point))
                    self._answering_menus(lambda: QApplication.sendEvent(viewport, event))
                else:
                    self._press(control)
            case QAbstractSlider() | QAbstractSpinBox() | QOpenGLWidget() | QTabBar():
                self._click(control)
                self._press(control)

    def _answering_menus(self, act):
        """Some of Qt's menus run an event loop of their own, which only a timer can reach."""
        chosen, inside = [], QTimer(interval=0)
        inside.timeout.connect(
            lambda: (popup := QApplication.activePopupWidget()) and chosen.extend(self._pick(popup))
        )
        inside.start()
        act()
        inside.stop()
        for action in filter(isValid, chosen):
            action.trigger()

    def _click(self, widget):
        # Biased to the top left, where a short list has its rows and their check boxes.
        x, y = (int(side * self.random.random() ** 2) for side in (widget.width(), widget.height()))
        held = self.random.choice(
            (*[Qt.KeyboardModifier.NoModifier] * 5, Qt.KeyboardModifier.ControlModifier)
        )
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, held, point := QPoint(x + 1, y + 1))
        return point

    def _press(self, widget):
        if self.random.random() < 0.4 and widget.isVisible():
            QTest.keyClick(widget, self.random.choice(KEYS))


def _usable(scope):
    return [each for each in (scope, *scope.findChildren(QWidget)) if each.isVisible() and each.isEnabled()]
