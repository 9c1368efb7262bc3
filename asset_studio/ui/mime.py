"""Asset names, as they travel in a drag or on the clipboard."""

import json
from collections.abc import Iterable

from PySide6.QtCore import QMimeData

NAMES = "application/x-asset-studio-names"


def names_to_mime(names: Iterable[str]) -> QMimeData:
    listed = list(names)
    mime = QMimeData()
    mime.setData(NAMES, json.dumps(listed).encode())
    mime.setText("\n".join(listed))
    return mime


def names_from_mime(mime: QMimeData) -> list[str]:
    """Empty if it holds none."""
    try:
        names = json.loads(bytes(mime.data(NAMES).data()))
    except ValueError:
        return []
    return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []
