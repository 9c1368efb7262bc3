"""Divides a rectangle by weight into parts that are near to squares (Bruls, Huizing and van Wijk)."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF


def squarify(weights: Sequence[float], area: QRectF) -> list[QRectF]:
    """A rectangle for each weight. They must be positive and largest first, and `area` not empty."""
    left, top, width, height = area.x(), area.y(), area.width(), area.height()
    scale = width * height / (sum(weights) or 1)
    sizes = [weight * scale for weight in weights]
    rects: list[QRectF] = []
    while (start := len(rects)) < len(sizes):
        side = max(min(width, height), 1e-9)
        end, total = start + 1, sizes[start]
        while end < len(sizes):
            longer = _worst_ratio(sizes[start], sizes[end], total + sizes[end], side)
            if longer > _worst_ratio(sizes[start], sizes[end - 1], total, side):
                break
            end, total = end + 1, total + sizes[end]
        depth, along = total / side, 0.0
        for size in sizes[start:end]:
            length = size / depth
            upright = QRectF(left, top + along, depth, length)
            rects.append(upright if width >= height else QRectF(left + along, top, length, depth))
            along += length
        if width >= height:
            left, width = left + depth, width - depth
        else:
            top, height = top + depth, height - depth
    return rects


def _worst_ratio(largest: float, least: float, total: float, side: float) -> float:
    squared_depth = (total / side) ** 2
    return max(largest / squared_depth, squared_depth / least)
