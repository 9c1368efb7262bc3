"""Names that a file can carry on every system that a game is checked out on."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import count

_FORBIDDEN = re.compile('[\x00-\x1f\x7f/\\\\<>:"|?*\ud800-\udfff]')
_URL_MARKS = re.compile("[%#]")
_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
_MOST_BYTES = 200


def stem_fault(stem: str) -> str | None:
    """Why a file cannot have this name, or None if it can."""
    if not stem.strip():
        return "A file needs a name"
    if found := _FORBIDDEN.search(stem):
        return f"A file name cannot hold {found[0]!r}"
    if stem != stem.strip(" ."):
        return "A file name cannot start or end with a dot or a space"
    if _DEVICES.fullmatch(stem):
        return "Windows keeps this name for a device"
    return "This name is too long" if len(stem.encode()) > _MOST_BYTES else None


def safe_stem(wanted: str, for_url: bool = False) -> str:
    """The nearest name that has no fault, with accents composed as a keyboard types them."""
    stem = _FORBIDDEN.sub("_", unicodedata.normalize("NFC", wanted))
    if for_url:
        stem = _URL_MARKS.sub("_", stem)
    stem = stem.encode()[: _MOST_BYTES - 8].decode(errors="ignore").strip(" .")
    return f"_{stem.strip()}" if stem_fault(stem) else stem


def numbered(name: str) -> Iterator[str]:
    """The names to try in turn until one is free: `tree`, `tree-2`, `tree-3` and so on."""
    yield name
    yield from (f"{name}-{number}" for number in count(2))


def name_key(name: str) -> str:
    """Equal for two names that are one file on macOS or Windows."""
    return unicodedata.normalize("NFC", name).casefold()
