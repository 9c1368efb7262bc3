"""The part of the window that the panels share."""

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QVBoxLayout, QWidget

from asset_studio.ui.layouts.arrangement import Arrangement, Seam
from asset_studio.ui.layouts.memory import LayoutState
from asset_studio.ui.layouts.table import STUDIO, WIDE_WINDOW, Panel, WindowLayout

_SMALLEST = {
    Panel.PLACES: QSize(150, 160),
    Panel.ASSETS: QSize(250, 220),
    Panel.PREVIEW: QSize(360, 260),
    Panel.INSPECTOR: QSize(320, 220),
    Panel.PACKS: QSize(560, 150),
    Panel.IDS: QSize(380, 150),
    Panel.MANIFEST: QSize(360, 150),
    Panel.LOG: QSize(240, 150),
}
"""Wrapped text and tables would agree to any size, and be of no use."""


class SeamHandle(QFrame):
    """Lets the user drag one seam."""

    dragged = Signal(object)

    def __init__(self, parent: QWidget, seam: Seam) -> None:
        super().__init__(parent)
        self.setProperty("role", "seam")
        self.seam = self._pressed = seam
        self._start = QPoint()

    def follow(self, seam: Seam) -> None:
        self.seam = seam
        self.setCursor(Qt.CursorShape.SplitHCursor if seam.pane.is_row else Qt.CursorShape.SplitVCursor)
        self.setGeometry(seam.place)
        self.show()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed, self._start = self.seam, event.globalPosition().toPoint()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            moved = event.globalPosition().toPoint() - self._start
            self.dragged.emit(self._pressed.dragged(moved.x() if self._pressed.pane.is_row else moved.y()))


class PanelArea(QWidget):
    """Holds the panels, and places them as a layout says.

    A panel is only ever moved, shown and hidden. With a new parent, as splitters would need, Qt would
    restyle all that it holds, and could take the viewport's OpenGL context away.
    """

    arranged = Signal()
    """Other panels are in sight than before."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.frames: dict[Panel, QFrame] = {}
        self.handles: list[SeamHandle] = []
        self.window_layout, self.state = STUDIO, LayoutState()
        self.filling: Panel | None = None
        self.in_sight: list[Panel] = []
        self._last_used: Panel | None = None
        self._minimums: dict[Panel, QSize] = {}
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.connect(self._follow_focus)

    @property
    def panels(self) -> list[Panel]:
        """Those that this layout has a place for."""
        return self.window_layout.root.panels

    @property
    def in_use(self) -> Panel:
        """The one that has the keyboard, or last had it."""
        return self._last_used if self._last_used in self.in_sight else self._wanted()[0]

    def add(self, panel: Panel, widget: QWidget) -> QVBoxLayout:
        # From the outside in: Qt restyles all that a widget holds each time that it gets a new parent.
        frame = self.frames[panel] = QFrame(self)
        frame.setProperty("role", "panel")
        frame.hide()
        column = QVBoxLayout(frame)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(widget, 1)
        return column

    def use(self, layout: WindowLayout, state: LayoutState) -> None:
        self.window_layout, self.state, self.filling = layout, state, None
        self._arrange()
        self.arranged.emit()

    def reveal(self, panel: Panel) -> None:
        if panel in self.panels and panel not in self.in_sight:
            self.filling = None
            self._arrange()
            if panel not in self.in_sight:
                self.state.show(panel, True)
                self._arrange()

    def reveal_holder(self, widget: QWidget) -> None:
        if panel := self._panel_of(widget):
            self.reveal(panel)

    def put_away(self, panel: Panel) -> None:
        """The last panel stays."""
        if self._wanted() != [panel]:
            self.filling = None
            self.state.show(panel, False)
            self._arrange()
        self.arranged.emit()

    def fill_with(self, panel: Panel | None) -> None:
        """None brings the others back."""
        self.filling = panel
        self._arrange()
        self.arranged.emit()

    def go_to(self, panel: Panel) -> None:
        """Gives the keyboard to the panel's largest control, which is its list or its viewport."""
        self.reveal(panel)
        frame = self.frames[panel]
        controls = [
            each
            for each in frame.findChildren(QWidget)
            if each.isVisible() and each.isEnabled() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
        ]
        largest = max(controls, key=lambda each: each.width() * each.height(), default=frame)
        largest.setFocus(Qt.FocusReason.ShortcutFocusReason)

    def shutdown(self) -> None:
        """The focus may change while the panels are being destroyed."""
        if isinstance(app := QApplication.instance(), QApplication):
            app.focusChanged.disconnect(self._follow_focus)

    def minimumSizeHint(self) -> QSize:
        return QSize(760, 420)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def event(self, event: QEvent) -> bool:
        is_request = event.type() == QEvent.Type.LayoutRequest
        if is_request and any(self._minimum(each) != size for each, size in self._minimums.items()):
            self._arrange()
        return super().event(event)

    def _wanted(self) -> list[Panel]:
        layout, shown, panels = self.window_layout, self.state.shown, self.panels
        asked = [Panel(name) for name in reversed(shown) if name in panels]
        extra = layout.in_wide_window if self.width() >= WIDE_WINDOW else ()
        ranked = dict.fromkeys((*asked, *layout.main, *extra))
        return [each for each in ranked if each in panels and shown.get(each, True)] or [layout.main[0]]

    def _minimum(self, panel: Panel) -> QSize:
        needed = self.frames[panel].minimumSizeHint()
        if panel is Panel.INSPECTOR:
            needed.setHeight(0)  # its cards fit themselves to the height that it has
        return needed.expandedTo(_SMALLEST[panel])

    def _arrange(self) -> None:
        if not self.testAttribute(Qt.WidgetAttribute.WA_Resized):
            return
        wanted = [self.filling] if self.filling else self._wanted()
        minimums = self._minimums = {each: self._minimum(each) for each in wanted}
        made = Arrangement(self.window_layout.root, wanted, self.state.sizes, minimums, self.size())
        before, self.in_sight = self.in_sight, list(made.places)
        focused = self._panel_of(QApplication.focusWidget())
        for panel, place in made.places.items():
            self.frames[panel].setGeometry(place)
            self.frames[panel].show()
        # Before it is hidden, or Qt would hand the keyboard to whatever comes next.
        if focused and focused not in made.places:
            self.go_to(wanted[0])
        for panel in self.frames.keys() - made.places.keys():
            self.frames[panel].hide()
        self._place_handles(made.seams)
        if before != self.in_sight:
            self.arranged.emit()

    def _place_handles(self, seams: list[Seam]) -> None:
        for seam in seams[len(self.handles) :]:
            self.handles.append(SeamHandle(self, seam))
            self.handles[-1].dragged.connect(self._resize_panes)
        for handle, seam in zip(self.handles, seams, strict=False):
            handle.follow(seam)
        for handle in self.handles[len(seams) :]:
            handle.hide()

    def _resize_panes(self, sizes: dict[str, int]) -> None:
        self.state.sizes |= {str(name): size for name, size in sizes.items()}
        self._arrange()

    def _panel_of(self, widget: QWidget | None) -> Panel | None:
        return next(
            (name for name, each in self.frames.items() if widget and each.isAncestorOf(widget)), None
        )

    def _follow_focus(self, _: QWidget | None, new: QWidget | None) -> None:
        """A command that gives the keyboard to a hidden panel, as Find Assets does, thereby shows it."""
        if panel := self._panel_of(new):
            self._last_used = panel
            self.reveal(panel)
