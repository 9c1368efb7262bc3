"""Asset names, the library's items and files, as they travel in a drag or on the clipboard."""

import json
from collections.abc import Iterable

from PySide6.QtCore import QMimeData

NAMES = "application/x-asset-studio-names"
_MODELS = "application/x-asset-studio-models"
LIBRARY_KEYS = "application/x-asset-studio-library-keys"


def names_to_mime(
    names: Iterable[str], models: Iterable[str] = (), library_keys: Iterable[str] = ()
) -> QMimeData:
    """`models` are files that the engine ignores: no pack holds one, but it may be a prop, or have clips."""
    listed = list(names)
    mime = QMimeData()
    mime.setData(NAMES, json.dumps(listed).encode())
    mime.setData(_MODELS, json.dumps(list(models)).encode())
    if keys := list(library_keys):
        mime.setData(LIBRARY_KEYS, json.dumps(keys).encode())
    mime.setText("\n".join(listed))
    return mime


def names_from_mime(mime: QMimeData) -> list[str]:
    """Empty if it holds none."""
    return _listed(mime, NAMES)


def assets_from_mime(mime: QMimeData) -> list[str]:
    """With the models that the engine ignores."""
    return _listed(mime, NAMES) + _listed(mime, _MODELS)


def library_keys_from_mime(mime: QMimeData) -> list[str]:
    """A kit or a folder travels as the keys of its items."""
    return _listed(mime, LIBRARY_KEYS)


def _listed(mime: QMimeData, kind: str) -> list[str]:
    try:
        names = json.loads(bytes(mime.data(kind).data()))
    except ValueError:
        return []
    return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []


def paths_from_mime(mime: QMimeData) -> list[str]:
    """The files of this machine that it holds."""
    return [url.toLocalFile() for url in mime.urls() if url.isLocalFile()]
