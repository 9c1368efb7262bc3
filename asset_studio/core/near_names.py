"""The name that a misspelt one was most likely meant to be, among a few."""

import re
from collections.abc import Collection

from asset_studio.core.text import listing

_MOST_LISTED = 6


def most_edits(typed: str) -> int:
    """How many slips of the keys a name of this length may have, and still be known."""
    return 0 if len(typed) < 3 else 1 if len(typed) < 6 else 2 if len(typed) < 12 else 3


def near_name(name: str, names: Collection[str]) -> str | None:
    """A slip of the keys, else a name that holds it: `Wlak` finds `Armature|Walk`, else `Walk_A`."""
    from rapidfuzz.distance import OSA

    typed, last = name.casefold(), _last(name.casefold())
    most = most_edits(last)

    def edits_to_whole(real: str) -> int:
        return min(OSA.distance(typed, real), OSA.distance(last, _last(real)))

    def edits_to_word(real: str) -> int:
        words = re.split(r"[\W_]+", _last(real))
        return 0 if len(last) > 3 and last in _last(real) else min(OSA.distance(last, each) for each in words)

    for edits in (edits_to_whole, edits_to_word):
        near = [(count, each) for each in names if (count := edits(each.casefold())) <= most]
        if near:
            return min(near, key=lambda each: (each[0], OSA.distance(name, each[1])))[1]
    return None


def did_you_mean(name: str, names: Collection[str]) -> str:
    """A sentence that offers the near name, or nothing."""
    near = near_name(name, names)
    return "" if near is None else f'Did you mean "{near}"?'


def pick_instead(name: str, names: Collection[str], plural_noun: str) -> str:
    """A sentence that offers the near name, or else the first few that there are."""
    listed = (
        f"The {plural_noun} are {listing(names, _MOST_LISTED)}." if names else f"It has no {plural_noun}."
    )
    return did_you_mean(name, names) or listed


def _last(name: str) -> str:
    return re.split("[|:/]", name)[-1]
