"""The pieces that rows and tiles are painted from."""

from collections.abc import Callable

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QIcon, QPainter, QPen, QPixmap, QTransform
from PySide6.QtWidgets import QStyle, QStyleOptionViewItem, QWidget

from asset_studio.core.text import printable
from asset_studio.formats.table import format_of, suffix_of
from asset_studio.project.catalogue import Status
from asset_studio.project.library.items import ImportStatus
from asset_studio.targets.verdict import Kind
from asset_studio.ui.theme import colors, icon, status_icon
from asset_studio.ui.widgets.cells import LEFT

KIND_ICONS = {
    Kind.MESH: "cube-outline",
    Kind.SKY: "weather-partly-cloudy",
    Kind.SOUND: "waveform",
    Kind.IMAGE: "image-outline",
    Kind.SHADER: "code-braces",
    Kind.FILE: "file-outline",
}
_DIMMED = 0.45
_State = QStyle.StateFlag


def kind_glyph(kind: Kind, path: str = "") -> str:
    """What stands for a file that has no thumbnail."""
    if kind is Kind.FILE and format_of(path).is_text:
        return "code-json" if suffix_of(path).startswith(".json") else "file-document-outline"
    return KIND_ICONS[kind]


def badge_icon(status: Status | ImportStatus) -> QIcon:
    if status is ImportStatus.NEEDS_LOSSY:
        return icon("approximately-equal-box", "note")
    return status_icon(Status(status))


def tint(color: str, alpha: float) -> QColor:
    tinted = QColor(color)
    tinted.setAlphaF(alpha)
    return tinted


class TilePainter:
    """Paints the thumbnails, badges and text of rows and tiles.

    Shared by a panel's views, so that each glyph is rasterised once.
    """

    def __init__(self) -> None:
        self._glyphs: dict[tuple[object, ...], QPixmap] = {}

    def highlight(self, painter: QPainter, option: QStyleOptionViewItem, rect: QRect, radius: float) -> None:
        """Selection, hover, and a ring for the keyboard's place."""
        state, palette = option.state, colors()
        hovered = palette.raised if state & _State.State_MouseOver else palette.panel
        fill = QColor(palette.selected if state & _State.State_Selected else hovered)
        ring = radius and state & _State.State_HasFocus and state & _State.State_KeyboardFocusChange
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, bool(radius))
        painter.setPen(QPen(QColor(palette.accent), 1) if ring else Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        inset = 0.5 if radius else 0
        painter.drawRoundedRect(QRectF(rect).adjusted(inset, inset, -inset, -inset), radius, radius)

    def card(
        self,
        painter: QPainter,
        rect: QRect,
        pixmap: QPixmap | None,
        kind: Kind,
        radius: float,
        dimmed: bool = False,
        path: str = "",
    ) -> None:
        """The kind's glyph stands in until the picture comes, or if there is none."""
        painter.save()
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(colors().text, 0.07))
        painter.drawRoundedRect(rect, radius, radius)
        painter.setOpacity(_DIMMED if dimmed else 1)
        if pixmap is None:
            painter.setOpacity(painter.opacity() * 0.7)
            self.glyph(painter, rect, kind_glyph(kind, path), colors().dim, max(16, rect.width() // 24 * 8))
        elif kind is Kind.SKY:
            fill, scale = QBrush(pixmap), rect.width() / pixmap.width()
            fill.setTransform(QTransform(scale, 0, 0, scale, rect.x(), rect.y()))
            painter.setBrush(fill)
            painter.drawRoundedRect(rect, radius, radius)
        else:
            room = rect.width() * (1 if kind in (Kind.MESH, Kind.SOUND) else 0.86)
            place = QRectF(pixmap.rect())
            place.setSize(place.size().scaled(room, room, Qt.AspectRatioMode.KeepAspectRatio))
            place.moveCenter(QRectF(rect).center())
            painter.drawPixmap(place, pixmap, QRectF(pixmap.rect()))
        painter.restore()

    def badge(self, painter: QPainter, rect: QRect, status: Status | ImportStatus) -> None:
        self._draw_icon(painter, rect, (status, colors().text), lambda: badge_icon(status), 16)

    def glyph(self, painter: QPainter, rect: QRect, name: str, color: str, size: int = 16) -> None:
        self._draw_icon(painter, rect, (name, color), lambda: icon(name, color), size)

    def drag_card(self, view: QWidget, label: str, pixmap: QPixmap | None, kind: Kind) -> QPixmap:
        """What follows the cursor."""
        rect = QRect(0, 0, min(view.fontMetrics().horizontalAdvance(label), 200) + 52, 36)
        card = QPixmap(rect.size() * view.devicePixelRatioF())
        card.setDevicePixelRatio(view.devicePixelRatioF())
        card.fill(Qt.GlobalColor.transparent)
        with QPainter(card) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(view.font())
            painter.setPen(QColor(colors().accent))
            painter.setBrush(QColor(colors().raised))
            painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            self.card(painter, QRect(4, 4, 28, 28), pixmap, kind, 4)
            self.text(painter, rect.adjusted(40, 0, -8, 0), label, colors().text)
        return card

    @staticmethod
    def text(
        painter: QPainter,
        rect: QRect,
        text: str,
        color: str,
        align: Qt.AlignmentFlag = LEFT,
        elide: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle,
    ) -> int:
        """Returns the width that it took. Kits number their pieces at the end, so names lose their middle."""
        metrics = painter.fontMetrics()
        shown = metrics.elidedText(printable(text), elide, rect.width())
        painter.setPen(QColor(color))
        painter.drawText(rect, align, shown)
        return metrics.horizontalAdvance(shown)

    def _draw_icon(
        self, painter: QPainter, rect: QRect, key: tuple[object, ...], make: Callable[[], QIcon], size: int
    ) -> None:
        ratio = painter.device().devicePixelRatioF()
        key = (*key, size, ratio)
        if key not in self._glyphs:
            self._glyphs[key] = make().pixmap(QRect(0, 0, size, size).size(), ratio)
        left, top = rect.x() + (rect.width() - size) // 2, rect.y() + (rect.height() - size) // 2
        painter.drawPixmap(QRect(left, top, size, size), self._glyphs[key])
