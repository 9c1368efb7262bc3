"""The name that a misspelt one was most likely meant to be, among a few."""

import re
from collections.abc import Collection

from asset_studio.core.text import listing

_MOST_LISTED = 6


def near_name(name: str, names: Collection[str]) -> str | None:
    """Also finds a name behind a prefix, as `Walk` is behind `Armature|Walk`."""
    from rapidfuzz.distance import OSA

    def edits(other: str) -> tuple[int, int]:
        typed, real = name.casefold(), other.casefold()
        least = min(OSA.distance(typed, real), OSA.distance(_last(typed), _last(real)))
        return least, OSA.distance(name, other)

    near = min(names, key=edits, default=None)
    length = len(_last(name))
    most = 0 if length < 3 else 1 if length < 6 else 2 if length < 12 else 3
    return near if near is not None and edits(near)[0] <= most else None


def pick_instead(name: str, names: Collection[str], plural_noun: str) -> str:
    """A sentence that offers the near name, or else the first few that there are."""
    if (near := near_name(name, names)) is not None:
        return f'Did you mean "{near}"?'
    return f"The {plural_noun} are {listing(names, _MOST_LISTED)}." if names else f"It has no {plural_noun}."


def _last(name: str) -> str:
    return re.split("[|:/]", name)[-1]
