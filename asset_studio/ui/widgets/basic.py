"""Small pieces that every panel uses. Text given to them is never read as markup."""

import html
import textwrap
from collections.abc import Callable, Sequence
from itertools import pairwise

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtGui import QAction, QIcon, QKeySequence
from PySide6.QtWidgets import QLabel, QLineEdit, QToolButton, QVBoxLayout, QWidget

from asset_studio.ui import theme

Key = str | QKeySequence | QKeySequence.StandardKey

_TOOLTIP_COLUMNS = 72
_LAYOUT_DEPTH = 8
"""A layout that has changed asks its parent's with another event."""


def text_label(text: str = "", role: str | None = None, wrap: bool = False) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    if role:
        label.setProperty("role", role)
    return label


def set_role(widget: QWidget, role: str | None) -> None:
    """Restyles a widget that is already shown."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is HTML, so this makes it HTML that shows `text` as it is."""
    # Left to wrap it, Qt makes a narrow column that splits names.
    lines = (textwrap.fill(line, _TOOLTIP_COLUMNS, break_on_hyphens=False) for line in text.splitlines())
    wrapped = html.escape("\n".join(lines))
    return f'<p style="white-space: pre">{wrapped}</p>' if text else ""


def menu_text(text: str) -> str:
    """For a menu, tab or button, where `&` would mark a shortcut."""
    return text.replace("&", "&&")


def make_action(
    parent: QObject,
    text: str,
    slot: Callable[..., object],
    icon: str | QIcon | None = None,
    shortcut: Key | Sequence[Key] | None = None,
    checkable: bool = False,
) -> QAction:
    """`slot` gets the new state if the action is checkable, and otherwise nothing."""
    action = QAction(text, parent)
    action.setCheckable(checkable)
    if icon:
        action.setIcon(theme.icon(icon) if isinstance(icon, str) else icon)
    if shortcut:
        keys = [shortcut] if isinstance(shortcut, Key) else shortcut
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setToolTip(
            f"{action.iconText()} ({action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
        )
    action.triggered.connect(lambda: slot(action.isChecked()) if checkable else slot())
    return action


def with_clear_button(field: QLineEdit) -> QLineEdit:
    """Qt's own button searches the desktop's icon themes, which slows the start."""
    clear = make_action(field, "Clear", field.clear, theme.icon("close-circle", "dim"))
    field.addAction(clear, QLineEdit.ActionPosition.TrailingPosition)
    clear.setVisible(bool(field.text()))
    field.textChanged.connect(lambda text: clear.setVisible(bool(text)))
    return field


def set_keywords(action: QAction, words: str) -> None:
    """More words by which the command finder finds it."""
    action.setProperty("keywords", words)


def keywords(action: QAction) -> str:
    return str(action.property("keywords") or "")


def tool_button(action: QAction, with_text: bool = False) -> QToolButton:
    button = QToolButton()
    button.setDefaultAction(action)
    button.setAutoRaise(True)
    button.setAccessibleName(action.iconText())
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if with_text:
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return button


def paint_now(widget: QWidget) -> None:
    """Lays out and paints what has changed in its window, and handles no other event."""
    for _ in range(_LAYOUT_DEPTH):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    QCoreApplication.sendPostedEvents(widget.window(), QEvent.Type.UpdateRequest)


def tab_before(late: QWidget, neighbour: QWidget) -> None:
    """A widget that is added late comes last in the Tab order, after every other panel."""
    controls, each = [], late.nextInFocusChain()
    while each and each is not late:
        if late.isAncestorOf(each) and each.focusPolicy() & Qt.FocusPolicy.TabFocus:
            controls.append(each)
        each = each.nextInFocusChain()
    before = neighbour.previousInFocusChain()
    while before and not before.focusPolicy() & Qt.FocusPolicy.TabFocus:
        before = before.previousInFocusChain()
    for first, second in pairwise([before, *controls] if before else []):
        QWidget.setTabOrder(first, second)


def tab_after(first: QWidget, late: QWidget) -> None:
    """As `tab_before`, for the controls in `late` to follow `first`."""
    for each in late.findChildren(QWidget):
        takes_tab = each.focusPolicy() & Qt.FocusPolicy.TabFocus and not each.focusProxy()
        if takes_tab and each.window() is first.window():  # a combo box's list is a window of its own
            QWidget.setTabOrder(first, each)
            first = each


class EmptyState(QWidget):
    """Fills a panel that has nothing to show, and says what to do next."""

    def __init__(self, icon: str, title: str, hint: str = "") -> None:
        super().__init__()
        self._picture = QToolButton()
        self._picture.setProperty("role", "picture")
        self._picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._picture.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._picture.setIconSize(self._picture.iconSize() * 2)
        self.title = text_label(role="strong", wrap=True)
        self.hint = text_label(role="dim", wrap=True)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(20, 4, 20, 8)
        layout.setSpacing(4)
        layout.addStretch()
        layout.addWidget(self._picture, 0, Qt.AlignmentFlag.AlignHCenter)
        for label in (self.title, self.hint):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(label)
        layout.addStretch()
        self.set(icon, title, hint)

    def set(self, icon: str, title: str, hint: str = "") -> None:
        self._picture.setIcon(theme.icon(icon, "faint"))
        self._picture.setAccessibleName(title)
        self.title.setText(title)
        self.hint.setText(hint)
