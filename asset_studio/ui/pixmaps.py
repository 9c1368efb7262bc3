"""The thumbnails that were shown most lately, each at the sizes that were asked for."""

from collections import OrderedDict
from collections.abc import Iterable

from PySide6.QtGui import QImage, QPixmap

from asset_studio.jobs.background.updates import THUMBNAIL_SIZE, Bitmap

_LIMIT = 48_000_000
_SIZES_KEPT = 3
_ENTRY_BYTES = 1000
_SIZE_STEP = 16


def thumbnail_size(pixels: int) -> int:
    """Rounded up, so that resizing a panel asks for few new ones."""
    return min(THUMBNAIL_SIZE, -(-pixels // _SIZE_STEP) * _SIZE_STEP)


def to_pixmap(bitmap: Bitmap | None) -> QPixmap | None:
    if bitmap is None:
        return None
    image = QImage(bitmap.data, bitmap.width, bitmap.height, bitmap.width * 4, QImage.Format.Format_RGBA8888)
    return QPixmap.fromImage(image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))


_BySize = dict[int, QPixmap | None]


def _cost(entry: _BySize) -> int:
    return _ENTRY_BYTES + sum(size * size * 4 for size, pixmap in entry.items() if pixmap)


class Pixmaps:
    """Keeps thumbnails in memory up to `limit` bytes, dropping those unseen for longest."""

    def __init__(self, limit: int = _LIMIT) -> None:
        self._limit = limit
        self._bytes = 0
        self._entries: OrderedDict[str, _BySize] = OrderedDict()

    def get(self, name: str, size: int) -> tuple[QPixmap | None, bool]:
        """The best that is held, and whether it is final. Another size stands in, so tiles do not blink."""
        entry = self._entries.get(name)
        if entry is None:
            return None, False
        self._entries.move_to_end(name)
        if size in entry:
            return entry[size], True
        return entry[max(entry)], False

    def put(self, name: str, size: int, pixmap: QPixmap | None) -> None:
        kept = self._entries.get(name, {})
        self.drop([name])
        entry = dict([*kept.items(), (size, pixmap)][-_SIZES_KEPT:])
        self._entries[name] = entry
        self._bytes += _cost(entry)
        while self._bytes > self._limit and len(self._entries) > 1:
            self.drop([next(iter(self._entries))])

    def drop(self, names: Iterable[str]) -> None:
        for name in names:
            if entry := self._entries.pop(name, None):
                self._bytes -= _cost(entry)

    def clear(self) -> None:
        self._entries.clear()
        self._bytes = 0
