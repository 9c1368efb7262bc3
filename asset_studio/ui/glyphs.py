"""Icons drawn from the Material Design font that QtAwesome ships."""

import importlib.util
from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

import msgspec
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QIconEngine, QPainter, QPixmap


class GlyphEngine(QIconEngine):
    """Paints one glyph as an icon.

    Asks for its colour each time that it paints, so that a change of theme needs no new icons.
    """

    def __init__(self, name: str, color: Callable[[bool], str]) -> None:
        super().__init__()
        if name not in _font()[1]:
            raise KeyError(f"there is no icon named {name}")
        self._name = name
        self._color = color

    def clone(self) -> QIconEngine:
        return GlyphEngine(self._name, self._color)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        side = min(rect.width(), rect.height())
        square = QRect(0, 0, side, side)
        square.moveCenter(rect.center())
        painter.drawPixmap(
            square, self.pixmap(square.size() * painter.device().devicePixelRatioF(), mode, state)
        )

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        side = max(1, min(size.width(), size.height()))
        return QPixmap(_drawn(self._name, self._color(mode != QIcon.Mode.Disabled), side))


@lru_cache(512)
def _drawn(name: str, color: str, side: int) -> QPixmap:
    family, codes = _font()
    font = QFont(family)
    font.setPixelSize(side)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    pixmap = QPixmap(side, side)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        painter.setFont(font)
        painter.setPen(QColor(color))
        painter.drawText(pixmap.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    return pixmap


@cache
def _font() -> tuple[str, dict[str, str]]:
    # Importing QtAwesome would load all eight of its fonts, and slow every start.
    spec = importlib.util.find_spec("qtawesome")
    fonts = Path(spec.origin or "" if spec else "").parent / "fonts"
    loaded = QFontDatabase.addApplicationFont(str(next(fonts.glob("materialdesignicons6*.ttf"))))
    codes = msgspec.json.decode(next(fonts.glob("materialdesignicons6*.json")).read_bytes())
    return QFontDatabase.applicationFontFamilies(loaded)[0], codes
