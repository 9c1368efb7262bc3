"""The `info.json` that some libraries keep beside each model, with its name, category and tags."""

import posixpath

import msgspec

from asset_studio.core.encoding import decode_text
from asset_studio.core.errors import AssetError

LARGEST_INFO = 1_000_000
"""In bytes. A larger file is something else by the same name."""
_MOST_WORDS = 200
_LONGEST_WORD = 200
_WORD_KEYS = ("name", "title", "category", "categories", "tags", "keywords")


def info_path(model_path: str) -> str:
    return posixpath.join(posixpath.dirname(model_path), "info.json")


def info_words(data: bytes) -> tuple[str, ...]:
    """The name, the categories and the tags. The file follows no standard, so all else is passed over."""
    try:
        table = msgspec.json.decode(decode_text(data))
    except (AssetError, ValueError, RecursionError):
        return ()
    if not isinstance(table, dict):
        return ()
    table = {key.lower(): value for key, value in table.items()}
    words = (text for key in _WORD_KEYS for text in _texts(table.get(key)))
    return tuple(dict.fromkeys(words))[:_MOST_WORDS]


def _texts(value: object) -> list[str]:
    """Of a text, or a list of them. Some sites write each as `{"name": "chair"}`."""
    items = value if isinstance(value, list) else [value]
    texts = (each.get("name") if isinstance(each, dict) else each for each in items)
    return [
        text for each in texts if isinstance(each, str) and (text := " ".join(each[:_LONGEST_WORD].split()))
    ]
