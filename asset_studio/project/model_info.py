"""The `info.json` that some libraries keep beside each model, with its name, category and tags."""

import posixpath
from dataclasses import dataclass

import msgspec

from asset_studio.core.encoding import decode_text
from asset_studio.core.errors import AssetError

LARGEST_INFO = 1_000_000
"""In bytes. A larger file is something else by the same name."""
_MOST_WORDS = 200
_LONGEST_WORD = 200
_NAME_KEYS = ("name", "title")
_WORD_KEYS = (*_NAME_KEYS, "category", "categories", "tags", "keywords")


@dataclass(frozen=True, slots=True)
class ModelInfo:
    """What an `info.json` says that helps to find its model."""

    name: str = ""
    words: tuple[str, ...] = ()
    """The name, the categories and the tags."""


def info_path(model_path: str) -> str:
    return posixpath.join(posixpath.dirname(model_path), "info.json")


def read_info(data: bytes) -> ModelInfo:
    """The file follows no standard, so whatever is not understood is passed over."""
    try:
        table = msgspec.json.decode(decode_text(data)) if len(data) <= LARGEST_INFO else None
    except (AssetError, ValueError, RecursionError):
        return ModelInfo()
    if not isinstance(table, dict):
        return ModelInfo()
    table = {key.lower(): value for key, value in table.items()}
    names, words = (
        [text for key in keys for text in _texts(table.get(key))] for keys in (_NAME_KEYS, _WORD_KEYS)
    )
    return ModelInfo(names[0] if names else "", tuple(dict.fromkeys(words))[:_MOST_WORDS])


def _texts(value: object) -> list[str]:
    """Of a text, or a list of them. Some sites write each as `{"name": "chair"}`."""
    items = value if isinstance(value, list) else [value]
    texts = (each.get("name") if isinstance(each, dict) else each for each in items)
    return [
        text for each in texts if isinstance(each, str) and (text := " ".join(each[:_LONGEST_WORD].split()))
    ]
