"""Matches names against patterns in which * stands for any text."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

_NEAR = 70  # of 100


def matches(pattern: str, *names: str) -> bool:
    """Whether it matches any of the names."""
    literal = pattern.replace("[", "[[]").replace("?", "[?]")
    return any(fnmatchcase(name, literal) for name in names)


def near_name(pattern: str, names: Sequence[str]) -> str | None:
    """The name that a pattern which matches none was probably meant for."""
    from rapidfuzz import fuzz

    typed = pattern.replace("*", "").casefold()

    def likeness(name: str) -> tuple[float, float]:
        # "Walk" is near "Armature|Walking_A", and "Wlak" near its word "Walk".
        folded = name.casefold()
        words = "".join(each if each.isalnum() else " " for each in folded).split()
        whole = fuzz.ratio(typed, folded)
        within = fuzz.partial_ratio(typed, folded) if 2 < len(typed) <= len(folded) else 0.0
        return max(whole, within * 0.85, *(fuzz.ratio(typed, word) for word in words)), whole

    best = max(names, key=likeness, default=None)
    return best if best is not None and likeness(best)[0] >= _NEAR else None
