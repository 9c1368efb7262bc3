"""The name, and the id or height, under each mesh of a group."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QRect, Qt

from asset_studio.render.scene import Item
from asset_studio.ui.widgets.viewers.caption import Caption
from asset_studio.ui.widgets.viewers.viewport import Viewport

_WIDEST = 220
_MOST_TAGS = 80


class NameTags:
    """Labels the meshes of a group.

    A tag that would cover another moves by a line, or is left out until the camera makes room.
    """

    def __init__(self, viewport: Viewport) -> None:
        self._viewport = viewport
        self._texts: Sequence[str] = ()
        self._marks_first = False
        self._feet = np.empty((0, 3))
        self._tags: list[Caption] = []
        viewport.view_changed.connect(self._place)

    @property
    def shown(self) -> list[str]:
        return [tag.text() for tag in self._tags if not tag.isHidden()]

    def set_tags(self, texts: Sequence[str], items: Sequence[Item], marks_first: bool = False) -> None:
        """The items are those of the viewport's first side."""
        self._marks_first = marks_first
        self._texts = texts if self._viewport.canvas else ()
        self._feet = np.array([_foot(item) for item in items]).reshape(-1, 3)
        self._place()

    def _place(self) -> None:
        width, height = self._viewport.side_size
        taken: list[QRect] = []
        points = self._viewport.camera.project(self._feet, (width, height))
        for at, (text, (x, y)) in enumerate(zip(self._texts, points, strict=False)):
            if not (0 < x < width and 0 < y < height) or len(taken) == _MOST_TAGS:
                continue
            if len(taken) == len(self._tags):
                self._tags.append(Caption(self._viewport))
            tag = self._tags[len(taken)]
            font = tag.font()
            font.setBold(self._marks_first and not at)
            tag.setFont(font)
            tag.setAlignment(Qt.AlignmentFlag.AlignCenter)
            tag.show_text(text, _WIDEST)
            for line in (0, 1, -1):
                top = min(y + 6 + line * (tag.height() + 2), height - tag.height())
                tag.move(int(x - tag.width() / 2), int(top))
                if not any(tag.geometry().intersects(other) for other in taken):
                    taken.append(tag.geometry())
                    break
        for tag in self._tags[len(taken) :]:
            tag.hide()


def _foot(item: Item) -> tuple[float, float, float]:
    """The middle of the front edge of its footprint."""
    low, high = item.prepared.bounds
    x, y, z = item.offset
    return x + float(low[0] + high[0]) / 2, y + float(low[1]), z + float(high[2])
