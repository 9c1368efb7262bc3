"""What plugs into the viewport: it adds to the picture, and may take the mouse and drops."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QMimeData, QObject, QPointF, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from asset_studio.core.arrays import Floats
from asset_studio.render.scene import Item, Strokes

if TYPE_CHECKING:
    from asset_studio.ui.widgets.viewers.viewport import Viewport


@dataclass(frozen=True, slots=True)
class DropOffer:
    """What a tool would do with the thing that is being dragged over the viewport."""

    label: str
    """Shown during the drag, such as "Add its clips to Knight"."""
    take: Callable[[], object]
    """Called once the drag has ended, so it may open a dialog."""
    rank: int = 0
    """The highest of the offers wins."""


class ViewportTool(QObject):
    """The base of the tools of the mesh page. Each overrides only what it needs.

    A `hero` is the previewed mesh on one side, in its final pose. A pack and the fallback cube are none.
    """

    changed = Signal()
    """Asks for the picture to be made again."""
    viewport: "Viewport"
    """Set when the tool is added."""
    button: QWidget | None = None
    """For the bar above the viewport. The tool shows and hides it."""
    strip: QWidget | None = None
    """For the space under the viewport. The tool shows and hides it."""

    def items(self, hero: Item, as_engine: bool) -> Sequence[Item]:
        """Asked for every frame. Each has a `matrix`."""
        return ()

    def strokes(self, hero: Item, as_engine: bool) -> Sequence[Strokes]:
        """Asked for every frame."""
        return ()

    def framed(self, hero: Item) -> Floats:
        """(n, 3) points in the world that framing takes in too. Here `hero` may be any first item."""
        return np.zeros((0, 3))

    def press(self, event: QMouseEvent) -> bool:
        """True takes `drag` and `release` too, and neither the camera nor the selection sees them."""
        return False

    def drag(self, event: QMouseEvent) -> None:
        pass

    def release(self, event: QMouseEvent) -> None:
        pass

    def hover(self, point: QPointF | None) -> None:
        """The mouse moves with no button down, or leaves."""

    def offer(self, mime: QMimeData, point: QPointF) -> DropOffer | None:
        """Asked at each move of a drag, and at the drop. `mime` does not outlive the call."""
        return None

    def drag_ended(self) -> None:
        """The drag has left, or has been dropped."""
