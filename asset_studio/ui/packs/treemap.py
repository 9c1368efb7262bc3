"""A picture of what takes the room: each asset is a tile whose area is its bytes."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from asset_studio.core.text import format_bytes, percent, plural, printable
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.theme import colors, icon
from asset_studio.ui.widgets.basic import tooltip
from asset_studio.ui.widgets.squarify import squarify
from asset_studio.ui.widgets.tile_painter import kind_glyph
from asset_studio.ui.workspace import Workspace

_LEAST_AREA = 200
"""In pixels. Smaller tiles could not be hit, and are drawn as one."""
_GAP, _PADDING, _RADIUS, _LEAST_PICTURE, _MOST_PICTURE = 1.0, 5, 3.0, 22, 128
_STEPS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter


class TreemapGroup(NamedTuple):
    """The assets that are drawn together, with their bytes. One with no title has no heading."""

    title: str
    sizes: dict[Asset, int]
    pack: str | None = None


class TreemapTile(NamedTuple):
    """One rectangle: an asset, several small ones, or a group's heading."""

    rect: QRectF
    label: str
    size: int
    assets: tuple[Asset, ...]
    group: TreemapGroup
    is_heading: bool = False


class Treemap(QWidget):
    """Shows assets by size. A click selects one, and a click on a pack's heading that pack."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("What takes the room")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.empty_hint = ""
        self.tiles: list[TreemapTile] = []
        self._workspace = workspace
        self._groups: Sequence[TreemapGroup] = ()
        self._hovered: TreemapTile | None = None
        workspace.selection.changed.connect(self.update)
        workspace.selection.pack_changed.connect(self.update)
        workspace.background.thumbnails_ready.connect(self._on_thumbnails)

    def show_groups(self, groups: Sequence[TreemapGroup]) -> None:
        self._groups = groups
        self._lay_out()

    def minimumSizeHint(self) -> QSize:
        return QSize(80, 40)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            tile = self._tile_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip(self._describe(tile)) if tile else "", self)
            return True
        if event.type() is QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(event.key() in _STEPS)
            return True
        return super().event(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._hover(self._tile_at(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        tile, selection = self._tile_at(event.position()), self._workspace.selection
        if tile is None or event.button() != Qt.MouseButton.LeftButton:
            return
        names = [asset.name for asset in tile.assets]
        if tile.is_heading and tile.group.pack is not None:
            selection.select_pack(tile.group.pack)
        elif not event.modifiers() & (
            Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.ShiftModifier
        ):
            selection.select(names, names[0])
        elif set(names) <= set(selection.names):
            selection.select(sorted(set(selection.names) - set(names)))
        else:
            selection.select((*selection.names, *names), names[0])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The arrows go from the largest asset to the smallest."""
        names = [asset.name for tile in self.tiles if not tile.is_heading for asset in tile.assets]
        step, current = _STEPS.get(Qt.Key(event.key())), self._workspace.selection.current
        if step is None or not names:
            super().keyPressEvent(event)
            return
        at = min(max(names.index(current) + step, 0), len(names) - 1) if current in names else 0
        self._workspace.selection.select([names[at]])
        self.setAccessibleDescription(names[at])

    def paintEvent(self, event: QPaintEvent) -> None:
        selected = set(self._workspace.selection.names)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            if not self.tiles:
                painter.setPen(QColor(colors().dim))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(16, 4, -16, -4), flags, self.empty_hint)
            for tile in self.tiles:
                if tile.is_heading:
                    self._paint_heading(painter, tile)
                else:
                    self._paint_tile(painter, tile, any(asset.name in selected for asset in tile.assets))

    def _lay_out(self) -> None:
        self.tiles, self._hovered = [], None
        area = QRectF(self.rect()).adjusted(5, 0, -5, -1)
        totals = [(total, group) for group in self._groups if (total := sum(group.sizes.values()))]
        totals.sort(key=lambda pair: -pair[0])
        if not area.isEmpty():
            for (total, group), rect in zip(
                totals, squarify([each for each, _ in totals], area), strict=True
            ):
                self._lay_out_group(group, total, rect)
        self.update()

    def _lay_out_group(self, group: TreemapGroup, total: int, rect: QRectF) -> None:
        assets = sorted(filter(group.sizes.get, group.sizes), key=lambda asset: -group.sizes[asset])
        margin, line = min(2.0, rect.width() / 4, rect.height() / 4), self.fontMetrics().height() + 2
        rect = rect.adjusted(margin, margin, -margin, -margin)
        if group.title and min(rect.height(), rect.width()) <= 2 * line:
            # With no heading, its assets would seem to belong to the group above.
            self.tiles.append(TreemapTile(rect, group.title, total, tuple(assets), group))
            return
        if group.title:
            heading = QRectF(rect.left(), rect.top(), rect.width(), line)
            self.tiles.append(TreemapTile(heading, group.title, total, tuple(assets), group, True))
            rect.setTop(heading.bottom())
        least = total * _LEAST_AREA / (rect.width() * rect.height())
        large = sum(group.sizes[asset] >= least for asset in assets)
        parts: list[tuple[Asset, ...]] = [(asset,) for asset in assets[:large]]
        parts += [tuple(assets[large:])] if assets[large:] else []
        sized = sorted(
            ((sum(map(group.sizes.__getitem__, part)), part) for part in parts), key=lambda p: -p[0]
        )
        for (size, part), place in zip(sized, squarify([size for size, _ in sized], rect), strict=True):
            label = part[0].name.rpartition("/")[2] if len(part) == 1 else plural(len(part), "small file")
            self.tiles.append(TreemapTile(place, label, size, part, group))

    def _paint_heading(self, painter: QPainter, tile: TreemapTile) -> None:
        is_current = tile.group.pack is not None and tile.group.pack == self._workspace.selection.pack
        rect, size = tile.rect.adjusted(2, 0, -2, 0), f"  {format_bytes(tile.size)}"
        taken = self._paint_text(painter, rect, tile.label, colors().accent if is_current else colors().text)
        if taken + self.fontMetrics().horizontalAdvance(size) < rect.width():
            self._paint_text(painter, rect.adjusted(taken, 0, 0, 0), size, colors().dim)

    def _paint_tile(self, painter: QPainter, tile: TreemapTile, is_selected: bool) -> None:
        palette, rect = colors(), tile.rect.adjusted(_GAP, _GAP, -_GAP, -_GAP)
        if rect.isEmpty():
            return
        asset = tile.assets[0] if len(tile.assets) == 1 else None
        fill = _kind_color(asset.kind if asset and not asset.ignored else Kind.FILE)
        fill.setAlpha(120 if is_selected else 90 if tile is self._hovered else 56)
        painter.setBrush(fill)
        outline = QPen(QColor(palette.accent if self.hasFocus() else palette.text), 1.5)
        painter.setPen(outline if is_selected else QPen(Qt.PenStyle.NoPen))
        painter.drawRoundedRect(rect, _RADIUS, _RADIUS)

        inner, line = rect.adjusted(_PADDING, 2, -_PADDING + 2, -2), self.fontMetrics().height()
        size = format_bytes(tile.size)
        if inner.width() >= self.fontMetrics().horizontalAdvance(size):
            for text, color in ((tile.label, palette.text), (size, palette.dim)):
                if inner.height() >= line:
                    color = palette.text if is_selected or tile is self._hovered else color
                    self._paint_text(painter, QRectF(inner.x(), inner.y(), inner.width(), line), text, color)
                    inner.setTop(inner.top() + line)
        else:
            inner = rect.adjusted(1, 1, -1, -1)
        side = min(inner.width(), inner.height(), _MOST_PICTURE)
        if asset and side >= _LEAST_PICTURE:
            self._paint_picture(painter, asset, inner.center(), side)

    def _paint_picture(self, painter: QPainter, asset: Asset, centre: QPointF, side: float) -> None:
        pixmap = self._workspace.background.pixmap(asset.name, round(side * self.devicePixelRatioF()))
        side = side if pixmap else _LEAST_PICTURE
        square = QRectF(centre.x() - side / 2, centre.y() - side / 2, side, side)
        if pixmap:
            painter.drawPixmap(square, pixmap, QRectF(pixmap.rect()))
        else:
            icon(kind_glyph(asset.kind, asset.path), colors().dim).paint(painter, square.toRect())

    def _paint_text(self, painter: QPainter, rect: QRectF, text: str, color: str) -> int:
        """Gives the width that it took."""
        shown = self.fontMetrics().elidedText(printable(text), Qt.TextElideMode.ElideRight, int(rect.width()))
        painter.setPen(QColor(color))
        painter.drawText(rect, _LEFT, shown)
        return self.fontMetrics().horizontalAdvance(shown)

    def _describe(self, tile: TreemapTile) -> str:
        whole = sum(each.size for each in self.tiles if not each.is_heading)
        is_one = len(tile.assets) == 1 and not tile.is_heading
        lines = [
            tile.assets[0].name if is_one else tile.label,
            f"{format_bytes(tile.size)}, {percent(tile.size / whole)} of all that is shown",
        ]
        if is_one and (memory := self._workspace.project.rehearsal.overview.memory(tile.assets[0].name)):
            lines.append(f"{format_bytes(memory)} in memory")
        if is_one and tile.assets[0].ignored:
            lines.append("The engine ignores this file")
        if not tile.is_heading and tile.group.title:
            lines.append(f"In {tile.group.title}" if tile.group.pack else tile.group.title)
        return "\n".join(lines)

    def _tile_at(self, point: QPointF) -> TreemapTile | None:
        return next((tile for tile in self.tiles if tile.rect.contains(point)), None)

    def _hover(self, tile: TreemapTile | None) -> None:
        if tile is not self._hovered:
            self._hovered = tile
            self.setCursor(Qt.CursorShape.PointingHandCursor if tile else Qt.CursorShape.ArrowCursor)
            self.update()

    def _on_thumbnails(self, _names: frozenset[str]) -> None:
        self.update()


def _kind_color(kind: Kind) -> QColor:
    palette = colors()
    shades = {
        Kind.MESH: palette.accent,
        Kind.SOUND: palette.good,
        Kind.IMAGE: palette.note,
        Kind.SKY: "#a58af0",
    }
    return QColor(shades.get(kind, palette.faint))
