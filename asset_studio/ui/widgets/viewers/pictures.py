"""Pixel arrays as Qt pictures."""

import numpy as np
from PySide6.QtGui import QBrush, QColor, QImage

from asset_studio.core.arrays import Pixels
from asset_studio.ui.theme import colors

_CHECK = 8


def to_qimage(pixels: Pixels) -> QImage:
    """A copy of (height, width, 4) pixels, which outlives the array."""
    height, width = pixels.shape[:2]
    rows = np.ascontiguousarray(pixels)
    image = QImage(rows.data, width, height, width * 4, QImage.Format.Format_RGBA8888)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def checkerboard() -> QBrush:
    """What shows through where a picture is transparent."""
    shades = [QColor(color).getRgb() for color in (colors().hover, colors().faint)]
    squares = np.array([shades, shades[::-1]], np.uint8)
    return QBrush(to_qimage(squares.repeat(_CHECK, axis=0).repeat(_CHECK, axis=1)))
