"""Small pieces of wording that every presenter shares."""

import re
from collections.abc import Iterable

# Controls, the marks that reorder text, and the surrogates that stand for bytes which are not UTF-8.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spells out what a terminal would obey or could not encode, so that a name stays text."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def capitalised(text: str) -> str:
    """A path or a file's name at the start keeps its own case."""
    first = text.partition(" ")[0]
    return text if "/" in first or "." in first.rstrip(".") else text[:1].upper() + text[1:]


def as_sentence(text: str) -> str:
    return capitalised(text) + ("." if text and not text.endswith(".") else "")


def plural(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listing(names: Iterable[str], most: int = 3) -> str:
    """Distinct names in quotes, as in `"a", "b", "c" and 2 more`."""
    distinct = list(dict.fromkeys(names))
    shown = [f'"{name[:80]}"' for name in distinct[:most]]
    if len(distinct) > most:
        shown.append(f"{len(distinct) - most:,} more")
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def format_bytes(size: float) -> str:
    for unit in ("B", "kB", "MB"):
        if size < 999.5:
            return f"{size:.1f} {unit}" if unit != "B" and size < 9.95 else f"{size:.0f} {unit}"
        size /= 1000
    return f"{size:.1f} GB"


def percent(share: float) -> str:
    """Whole, but for a small share, where the tenths tell."""
    return f"{share:.1%}".replace(".0%", "%") if share < 0.0995 else f"{share:.0%}"
