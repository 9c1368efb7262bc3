"""A sky's six faces unfolded as they are stored, with their faults pointed out."""

from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from asset_studio.jobs.preview.previews import SkyPreview
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.plots import pen
from asset_studio.ui.widgets.viewers.caption import paint_backing
from asset_studio.ui.widgets.viewers.pictures import to_qimage
from asset_studio.ui.wording import sky_faults

_MARGIN = 14
_CELLS = {"py": (1, 0), "nx": (0, 1), "pz": (1, 1), "px": (2, 1), "nz": (3, 1), "ny": (1, 2)}
# The faces that meet each one at its left, top, right and bottom.
_NEIGHBOURS = {
    "px": ("pz", "py", "nz", "ny"),
    "nx": ("nz", "py", "pz", "ny"),
    "py": ("nx", "nz", "px", "pz"),
    "ny": ("nx", "pz", "px", "nz"),
    "pz": ("nx", "py", "px", "ny"),
    "nz": ("px", "py", "nx", "ny"),
}


class SkyCross(QWidget):
    """Shows a sky's faces unfolded, and points out their faults."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAccessibleName("The sky's faces, unfolded")
        self.setMinimumSize(160, 120)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._sky: SkyPreview | None = None
        self._faces: dict[str, QImage] = {}

    def set_sky(self, sky: SkyPreview | None) -> None:
        self._sky = sky
        self._faces = {face: to_qimage(pixels) for face, pixels in sky.faces.items()} if sky else {}
        self.setAccessibleDescription(sky_faults(sky) if sky else "")
        self.update()

    def face_rect(self, face: str) -> QRectF:
        side = min((self.width() - 2 * _MARGIN) // 4, (self.height() - 2 * _MARGIN) // 3)
        column, row = _CELLS[face]
        left, top = (self.width() - 4 * side) // 2, (self.height() - 3 * side) // 2
        return QRectF(left + column * side, top + row * side, side, side)

    def edge(self, face: str, towards: str) -> QLineF:
        rect = self.face_rect(face).adjusted(1.5, 1.5, -1.5, -1.5)
        corners = (rect.bottomLeft(), rect.topLeft(), rect.topRight(), rect.bottomRight(), rect.bottomLeft())
        side = _NEIGHBOURS[face].index(towards)
        return QLineF(corners[side], corners[side + 1])

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(colors().viewport))
            if self._sky is None:
                return
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for face in _CELLS:
                self._paint_face(painter, face, self._sky.faults.get(face))
            seams = [self.edge(*pair[::way]) for pair in self._sky.bad_seams for way in (1, -1)]
            for stroke in (pen(colors().panel, 5), pen(colors().note, 3, Qt.PenStyle.DotLine)):
                painter.setPen(stroke)
                painter.drawLines(seams)

    def _paint_face(self, painter: QPainter, face: str, fault: str | None) -> None:
        rect = self.face_rect(face)
        if face in self._faces:
            painter.drawImage(rect, self._faces[face])
        else:
            painter.fillRect(rect, QBrush(QColor(colors().dim), Qt.BrushStyle.BDiagPattern))
        self._paint_label(painter, rect.adjusted(6, 6, 0, 0), Qt.AlignmentFlag.AlignTop, face, colors().text)
        if fault:
            painter.setPen(pen(colors().bad, 3))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(rect.adjusted(1.5, 1.5, -1.5, -1.5))
            self._paint_label(painter, rect, Qt.AlignmentFlag.AlignCenter, fault, colors().bad)

    def _paint_label(
        self, painter: QPainter, rect: QRectF, align: Qt.AlignmentFlag, text: str, color: str
    ) -> None:
        flags = align | Qt.TextFlag.TextWordWrap
        box = painter.boundingRect(rect.adjusted(5, 2, -5, -2), flags, text)
        paint_backing(painter, box.adjusted(-5, -2, 5, 2))
        painter.setPen(QColor(color))
        painter.drawText(box, flags, text)
