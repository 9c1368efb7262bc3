"""Quality levels, and the choice of one that keeps motion smooth."""

from enum import Enum, auto

_SOFTWARE = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")
_FRAME_BUDGET = 1 / 24
_SLOW_FRAMES_TO_DROP = 3  # a lone slow frame is an upload or a shader being compiled
_FAST_FRAMES_TO_RISE = 30
_ROOM_TO_RISE = 0.35  # the next level up costs two to three times as much


def is_software(driver: str) -> bool:
    """Whether the driver of this GL_RENDERER draws on the processor."""
    return any(word in driver.lower() for word in _SOFTWARE)


class Quality(Enum):
    """How much a frame may give up to be drawn sooner."""

    FULL = auto()
    """Four samples a pixel."""
    FAST = auto()
    """One."""
    DRAFT = auto()
    """One for four pixels."""

    def sampling(self, software: bool) -> tuple[float, int]:
        """The scale to draw at, and the multisamples to ask for."""
        if self is Quality.FULL:
            # Software OpenGL multisamples more slowly than it draws four times the pixels, since it then
            # shades hidden faces too, and it compiles every shader again to do it.
            return (2.0, 0) if software else (1.0, 4)
        return (0.5 if self is Quality.DRAFT else 1.0), 0


class Pacer:
    """Picks the quality for moving frames from what they cost. A frame at rest is always FULL."""

    def __init__(self) -> None:
        self.lowest = Quality.DRAFT
        self._level = 0
        self._slow = 0
        self._fast = 0

    @property
    def quality(self) -> Quality:
        return list(Quality)[self._level]

    def record(self, seconds: float) -> None:
        """Takes the cost of a frame that was drawn at `quality`."""
        self._slow = self._slow + 1 if seconds > _FRAME_BUDGET else 0
        self._fast = self._fast + 1 if seconds < _FRAME_BUDGET * _ROOM_TO_RISE else 0
        if self._slow >= _SLOW_FRAMES_TO_DROP:
            self._shift(1)
        elif self._fast >= _FAST_FRAMES_TO_RISE:
            self._shift(-1)

    def _shift(self, levels: int) -> None:
        self._level = min(max(self._level + levels, 0), list(Quality).index(self.lowest))
        self._slow = self._fast = 0
