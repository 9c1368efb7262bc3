"""The thumbnails that were shown most lately, each at the sizes that were asked for."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QImage, QPixmap

from asset_studio.jobs.background.updates import THUMBNAIL_SIZE, Bitmap

_LIMIT = 48_000_000
_SIZES_KEPT = 3
_ENTRY_BYTES = 1000
_SIZE_STEP = 16


def _rounded_up(pixels: int) -> int:
    """So that resizing a panel asks for few new ones."""
    return min(THUMBNAIL_SIZE, -(-pixels // _SIZE_STEP) * _SIZE_STEP)


def to_pixmap(bitmap: Bitmap | None) -> QPixmap | None:
    if bitmap is None:
        return None
    image = QImage(bitmap.data, bitmap.width, bitmap.height, bitmap.width * 4, QImage.Format.Format_RGBA8888)
    return QPixmap.fromImage(image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))


_BySize = dict[int, QPixmap | None]


def _cost(entry: _BySize) -> int:
    return _ENTRY_BYTES + sum(size * size * 4 for size, pixmap in entry.items() if pixmap)


class Pixmaps(QObject):
    """Keeps thumbnails in memory up to `limit` bytes, dropping those unseen for longest.

    What one paint finds missing goes to `want` in one call, as names and sizes.
    """

    def __init__(
        self, parent: QObject, want: Callable[[list[tuple[str, int]]], object], limit: int = _LIMIT
    ) -> None:
        super().__init__(parent)
        self._want = want
        self._limit = limit
        self._bytes = 0
        self._entries: OrderedDict[str, _BySize] = OrderedDict()
        self._asked: dict[tuple[str, int], None] = {}
        self._closed = False

    @property
    def is_asking(self) -> bool:
        return bool(self._asked)

    def get(self, name: str, size: int) -> QPixmap | None:
        """About `size` device pixels a side. Another size stands in until it comes, so no tile blinks."""
        size, entry = _rounded_up(size), self._entries.get(name, {})
        if entry:
            self._entries.move_to_end(name)
        if size in entry:
            return entry[size]
        self.ask(name, size)
        return entry[max(entry)] if entry else None

    def ask(self, name: str, size: int) -> None:
        if not self._closed:
            if not self._asked:
                QTimer.singleShot(0, self, self._send_asked)
            self._asked[name, size] = None

    def take(self, bitmaps: Mapping[str, Mapping[int, Bitmap | None]]) -> None:
        for name, sizes in bitmaps.items():
            for size, bitmap in sizes.items():
                self._put(name, size, to_pixmap(bitmap))

    def drop(self, names: Iterable[str]) -> None:
        for name in names:
            if entry := self._entries.pop(name, None):
                self._bytes -= _cost(entry)

    def clear(self) -> None:
        self._entries.clear()
        self._bytes = 0

    def shutdown(self) -> None:
        self._closed = True
        self._asked.clear()
        self.clear()

    def _put(self, name: str, size: int, pixmap: QPixmap | None) -> None:
        kept = self._entries.get(name, {})
        self.drop([name])
        entry = dict([*kept.items(), (size, pixmap)][-_SIZES_KEPT:])
        self._entries[name] = entry
        self._bytes += _cost(entry)
        while self._bytes > self._limit and len(self._entries) > 1:
            self.drop([next(iter(self._entries))])

    def _send_asked(self) -> None:
        asked, self._asked = list(self._asked), {}
        if asked:
            self._want(asked)
