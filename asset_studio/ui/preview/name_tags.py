"""The name, and the id or height, by each mesh of a group."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPoint, Qt

from asset_studio.core.arrays import Floats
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
        self._compared = False
        self._ends: Floats = np.empty((0, 3))
        self._tags: list[Caption] = []
        viewport.view_changed.connect(self._place)

    @property
    def shown(self) -> list[str]:
        return [tag.text() for tag in self._tags if not tag.isHidden()]

    def set_tags(self, texts: Sequence[str], items: Sequence[Item], compared: bool = False) -> None:
        """The items are those of the viewport's first side.

        The tags of `compared` meshes tell heights, so they stand over them; the first is bold.
        """
        self._texts, self._compared = texts if self._viewport.canvas else (), compared
        self._ends = np.array([_ends(item) for item in items]).reshape(-1, 3)
        self._place()

    def _place(self) -> None:
        if not (self._texts or self._tags):
            return
        viewport = self._viewport
        width, height = viewport.side_size
        shown = 0
        captions = (each for each in viewport.findChildren(Caption) if each not in self._tags)
        taken = [each.geometry() for each in captions if not each.isHidden()] if self._texts else []
        points = viewport.camera.project(self._ends, (width, height)).reshape(-1, 2, 2)
        middles = [QPoint(*map(int, each)) for each in np.nan_to_num(points.mean(axis=1)).clip(-1, 1e5)]
        for at, (text, (foot, head)) in enumerate(zip(self._texts, points, strict=False)):
            if not (0 < foot[0] < width and 0 < foot[1] < height) or shown == _MOST_TAGS:
                continue
            tag = self._tag(shown, text, bold=self._compared and not at)
            line = tag.height() + 2
            under = [(foot[0], min(foot[1] + 6 + each * line, height - line)) for each in (0, 1, -1)]
            # Farther off, a tag of two lines would seem to be another mesh's.
            for x, y in ((head[0], head[1] - 4 - line), under[0]) if self._compared else under:
                if 0 <= y < height and np.isfinite(x):
                    tag.move(int(min(max(x - tag.width() / 2, 0), width - tag.width())), int(y))
                    # Over another mesh, it would seem to tell that one's height.
                    others = middles[:at] + middles[at + 1 :] if self._compared and at else ()
                    box = tag.geometry()
                    if not any(map(box.intersects, taken)) and not any(map(box.contains, others)):
                        taken.append(tag.geometry())
                        shown += 1
                        break
        for tag in self._tags[shown:]:
            tag.hide()

    def _tag(self, at: int, text: str, bold: bool) -> Caption:
        if at == len(self._tags):
            self._tags.append(Caption(self._viewport))
            self._tags[at].setAlignment(Qt.AlignmentFlag.AlignCenter)
        tag, font = self._tags[at], self._tags[at].font()
        font.setBold(bold)
        tag.setFont(font)
        tag.show_text(text, _WIDEST)
        return tag


def _ends(item: Item) -> Floats:
    """The middle of the front edge of its footprint, and the middle of its top."""
    low, high = np.multiply(item.prepared.bounds, item.scale) + item.offset
    x, _, z = (low + high) / 2
    return np.array([(x, low[1], high[2]), (x, high[1], z)])
