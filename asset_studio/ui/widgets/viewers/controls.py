"""The small controls that the preview's bars are made of."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QFrame,
    QHBoxLayout,
    QMenu,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolButton,
    QWidget,
)

from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import make_action, tool_button
from asset_studio.ui.widgets.wrapping_row import WrappingRow

STRETCH = None


def local_action(
    owner: QWidget,
    text: str,
    slot: Callable[[], object],
    icon_name: str | None = None,
    shortcut: str | Sequence[str] | None = None,
    checkable: bool = False,
) -> QAction:
    """An action whose key works only while `owner` has the focus, so a single key never fires in a list."""
    action = make_action(
        owner, text, lambda *_: slot(), icon=icon_name, shortcut=shortcut, checkable=checkable
    )
    action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    owner.addAction(action)
    return action


def menu_button(menu: QMenu, icon_name: str, name: str = "") -> QToolButton:
    """It goes by the menu's title, unless it is given a name."""
    button = QToolButton(autoRaise=True)
    button.setToolTip(name or menu.title())
    button.setAccessibleName(name or menu.title())
    button.setIcon(icon(icon_name))
    button.setMenu(menu)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button


class Bar(QWidget):
    """A row of controls above or below a picture. `STRETCH` pushes the rest to the right, or below."""

    def __init__(self, *widgets: QWidget | None) -> None:
        super().__init__()
        layout = WrappingRow(self)
        layout.setContentsMargins(8, 4, 8, 4)
        layout.setSpacing(4)
        for widget in widgets:
            if widget is None:
                layout.addStretch()
            else:
                layout.addWidget(widget)


class Segments(QFrame):
    """Exclusive actions, as one strip of text buttons."""

    def __init__(self, actions: Iterable[QAction]) -> None:
        super().__init__()
        self.setProperty("role", "card")
        layout = QHBoxLayout(self)
        layout.setContentsMargins(2, 2, 2, 2)
        layout.setSpacing(2)
        for action in actions:
            button = tool_button(action)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
            layout.addWidget(button)


class Chooser(QComboBox):
    """A combo box as wide as `letters`, however long the names from a file are."""

    def __init__(self, name: str, letters: int, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setMaxVisibleItems(16)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Qt would cut a long name off in the middle of a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        control = QStyle.ComplexControl.CC_ComboBox
        room = self.style().subControlRect(control, option, QStyle.SubControl.SC_ComboBoxEditField, self)
        taken = 2 if option.currentIcon.isNull() else self.iconSize().width() + 4
        option.currentText = self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, room.width() - taken
        )
        with (painter := QStylePainter(self)):
            painter.drawComplexControl(control, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 32, 480))
        super().showPopup()


class PlayButton(QToolButton):
    """Plays or pauses, and shows which it would do."""

    def __init__(self, play: Callable[[], object], pause: Callable[[], object]) -> None:
        super().__init__()
        self._playing = False
        self.setAutoRaise(True)
        self.clicked.connect(lambda: pause() if self._playing else play())
        self._relabel()

    def set_playing(self, playing: bool) -> None:
        if playing != self._playing:
            self._playing = playing
            self._relabel()

    def _relabel(self) -> None:
        name = "Pause" if self._playing else "Play"
        self.setIcon(icon(name.lower(), "accent"))
        self.setAccessibleName(name)
        self.setToolTip(f"{name} (Space)")
