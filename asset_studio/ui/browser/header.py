"""The controls above the browser's views."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QHBoxLayout,
    QLabel,
    QMenu,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
    QWidgetAction,
)

from asset_studio.core.text import printable
from asset_studio.ui.browser.place_list import PlacesPanel
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import menu_text, tooltip

_ONE_ROW = 600
"""From this width on, the search field stands in the title's row."""
_LIST_SIZE = QSize(270, 380)


class PlaceChooser(QToolButton):
    """Names the place on show, and drops the list of places down."""

    def __init__(self, make_list: Callable[[QWidget], PlacesPanel]) -> None:
        super().__init__(autoRaise=True, popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.list: PlacesPanel | None = None
        self._make_list = make_list
        self._title = ""
        self.setAccessibleName("Place")
        self.setIcon(icon("chevron-down"))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setLayoutDirection(Qt.LayoutDirection.RightToLeft)  # puts the arrow after the text
        self.setStyleSheet("PlaceChooser { font-weight: 600; }")
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.setMenu(menu := QMenu(self))
        menu.setLayoutDirection(Qt.LayoutDirection.LeftToRight)
        menu.aboutToShow.connect(self._fill)

    def set_title(self, title: str) -> None:
        self._title = printable(title)
        self.setToolTip(tooltip(f"{self._title}\nChoose another place: this game, the library or a kit."))
        self.updateGeometry()
        self._elide()

    def sizeHint(self) -> QSize:
        return QSize(
            min(self.fontMetrics().horizontalAdvance(self._title), 150) + 36, super().sizeHint().height()
        )

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().boundedTo(QSize(70, 100))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._elide()

    def _elide(self) -> None:
        room = min(self.width(), self.sizeHint().width()) - 34
        self.setText(
            menu_text(self.fontMetrics().elidedText(self._title, Qt.TextElideMode.ElideMiddle, room))
        )

    def _fill(self) -> None:
        menu = self.menu()
        if self.list is None:
            self.list = self._make_list(menu)
            self.list.setFixedSize(_LIST_SIZE)
            self.list.tree.picked.connect(menu.close)
            self.list.add_menu.triggered.connect(menu.close)
            holder = QWidgetAction(menu)
            holder.setDefaultWidget(self.list)
            menu.addAction(holder)
        self.list.tree.setFocus()


class BrowserHeader(QWidget):
    """Lays out the title, the search and the chips in two rows, or in three where the panel is narrow."""

    def __init__(
        self,
        title: QWidget,
        count: QLabel,
        searching: Sequence[QWidget],
        viewing: Sequence[QWidget],
        below: Sequence[QWidget],
    ) -> None:
        super().__init__()
        self._searching = QWidget()
        self._column, self._top = QVBoxLayout(self), QHBoxLayout()
        row = QHBoxLayout(self._searching)
        for each in (row, self._top):
            each.setContentsMargins(0, 0, 0, 0)
            each.setSpacing(2)
        self._column.setContentsMargins(8, 5, 6, 4)
        self._column.setSpacing(4)
        self._column.addLayout(self._top)
        self._count = count
        for widget in (title, count):
            self._top.addWidget(widget)
        self._top.addStretch(1)
        self._middle = self._top.count()
        for layout, widgets in (
            (row, searching),
            (self._top, viewing),
            (self._column, (self._searching, *below)),
        ):
            for widget in widgets:
                layout.addWidget(widget)
        self._one_row = False

    def minimumSizeHint(self) -> QSize:
        """That of three rows, so that the panel can always be made narrow again."""
        return QSize(240, super().minimumSizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (one_row := self.width() >= _ONE_ROW) != self._one_row:
            self._one_row = one_row
            # So that the field does not move while it is typed in.
            self._count.setMinimumWidth(self.fontMetrics().horizontalAdvance("8,888 found") if one_row else 0)
            self._count.setIndent(-1)  # the default, set again because a label caches its size hint
            (self._column if one_row else self._top).removeWidget(self._searching)
            if one_row:
                self._top.insertWidget(self._middle, self._searching, 30)
            else:
                self._column.insertWidget(1, self._searching)
