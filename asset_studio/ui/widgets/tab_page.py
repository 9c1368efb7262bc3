"""The frame that the packs and rehearsal panels share: tabs, each page's tools beside them, and a footer."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSizePolicy, QStackedWidget, QTabBar, QVBoxLayout, QWidget

from asset_studio.core.text import printable
from asset_studio.ui.widgets.basic import set_role, tooltip
from asset_studio.ui.workspace import Workspace

BAR_HEIGHT = 32
FOOTER_HEIGHT = 22


class TabPage(QWidget):
    """One page of a tabbed panel.

    Follows the rehearsal, but only while it can be seen. A subclass gives `refresh`.
    """

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.rehearsal = workspace.project.rehearsal
        self.body = QVBoxLayout(self)
        self.body.setContentsMargins(0, 0, 0, 0)
        self.body.setSpacing(0)
        workspace.listen(self.rehearsal.changed, self.refresh_if_shown)

    def refresh(self) -> None:
        raise NotImplementedError

    def refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()


class Tabs(QWidget):
    """Shows one of several pages, with that page's tools beside the tabs."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.bar = QTabBar()
        self.bar.setAccessibleName(name)
        self.bar.setDrawBase(False)
        self.bar.setExpanding(False)
        self._pages = QStackedWidget()
        self._tools: list[QWidget | None] = []
        top = Strip(self.bar, margin=0)
        self._top = top.row
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(top)
        layout.addWidget(self._pages, 1)
        self.bar.currentChanged.connect(self._turn_to)

    def add(self, page: QWidget, title: str, tools: QWidget | None = None) -> None:
        self._pages.addWidget(page)
        self._tools.append(tools)
        if tools:
            self._top.addWidget(tools, 1)
        self.bar.addTab(title)
        self._turn_to(self.bar.currentIndex())

    def hand_over(self, page: QWidget, other: "Tabs") -> None:
        """Of a page without tools. It becomes the other's last."""
        at = self._pages.indexOf(page)
        title = self.bar.tabText(at)
        self._pages.removeWidget(page)
        del self._tools[at]
        self.bar.removeTab(at)
        other.add(page, title)

    def holds(self, page: QWidget) -> bool:
        return self._pages.indexOf(page) >= 0

    def add_corner(self, widget: QWidget | None) -> None:
        """A control at the right end, whatever the page. With None, the tabs only keep to the left."""
        self._top.addStretch(1)
        if widget:
            self._top.addWidget(widget)
            self._top.addSpacing(8)

    @property
    def current(self) -> QWidget | None:
        return self._pages.currentWidget()

    def show_page(self, page: QWidget) -> None:
        self.bar.setCurrentIndex(self._pages.indexOf(page))

    def set_title(self, page: QWidget, title: str) -> None:
        self.bar.setTabText(self._pages.indexOf(page), title)

    def offer(self, page: QWidget, offered: bool) -> None:
        self.bar.setTabVisible(self._pages.indexOf(page), offered)

    def _turn_to(self, index: int) -> None:
        self._pages.setCurrentIndex(index)
        for each, tools in enumerate(self._tools):
            if tools:
                tools.setVisible(each == index)


class Strip(QWidget):
    """A row of controls. None among them takes the spare room."""

    def __init__(self, *widgets: QWidget | None, height: int = BAR_HEIGHT, margin: int = 8) -> None:
        super().__init__()
        self.setFixedHeight(height)
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(margin, 0, margin, 0)
        self.row.setSpacing(4)
        for widget in widgets:
            if widget is None:
                self.row.addStretch(1)
            else:
                self.row.addWidget(widget)


class OneLine(QLabel):
    """Plain text that is cut short to fit, and whole in its tooltip. It never widens its panel."""

    def __init__(self, role: str = "dim") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setProperty("role", role)

    def say(self, text: str, role: str = "dim") -> None:
        self.setText(printable(text))
        self.setToolTip(tooltip(text))
        set_role(self, role)

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.contentsRect()
        with QPainter(self) as painter:
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room.width())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)
