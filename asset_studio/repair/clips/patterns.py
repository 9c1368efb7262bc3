"""Picks clips by their names, or by patterns in which * stands for any text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.text import listing

_NEAR = 70  # of 100
DROPPED_EARLIER = "An earlier step dropped it: change that step to keep it."


def matches(pattern: str, *names: str) -> bool:
    """Whether it matches any of the names."""
    literal = pattern.replace("[", "[[]").replace("?", "[?]")
    return any(fnmatchcase(name, literal) for name in names)


def step_name(clip: Clip) -> str:
    """An unnamed clip goes by its number."""
    return clip.name if clip.is_named else str(clip.index)


def clip_keys(names: Sequence[str]) -> list[str]:
    """For each clip, a text that picks it alone: its name, or NAME#2 for the second of that name.

    A name with a *, a line break or a space at an end gets its number even if it has no twin.
    """
    return list(_keys(tuple(names)))


@lru_cache(maxsize=4)
def _keys(names: tuple[str, ...]) -> list[str]:
    counts, seen, keys = Counter(names), Counter[str](), []
    for name in names:
        key = tidy = " ".join(name.strip().splitlines())
        seen[tidy] += 1
        if tidy != name or "*" in name or counts[name] > 1:
            while (key := f"{tidy}#{seen[tidy]}") in counts:
                seen[tidy] += 1
        keys.append(key)
    return keys


def named(text: str, names: Sequence[str]) -> list[int]:
    """The clip that has this key, or else all that have this name."""
    keys = clip_keys(names)
    return [keys.index(text)] if text in keys else [at for at, name in enumerate(names) if name == text]


def picked(pattern: str, names: Sequence[str], renames: Mapping[str, str] | None = None) -> list[int]:
    """The clips that a key or a pattern picks.

    One that `renames` renames answers to both names, unless the other is another clip's.
    """
    if pattern in (keys := clip_keys(names)):
        return [keys.index(pattern)]
    pairs = {**(renames or {}), **{new: old for old, new in (renames or {}).items()}}
    aliases = {name: alias for name, alias in pairs.items() if alias not in names}
    return [at for at, name in enumerate(names) if matches(pattern, name, aliases.get(name, name))]


def leading(order: Sequence[str], before: Sequence[str]) -> Sequence[str]:
    """As few of `order` as `order-clips` must name, since the rest follow as they were."""
    places = {key: at for at, key in enumerate(before)}
    turns = (at for at in range(1, len(order)) if places[order[at]] < places[order[at - 1]])
    return order[: max(turns, default=0)]


def no_match(noun: str, pattern: str, names: Sequence[str], remedy: str = "", of: str = "") -> AssetError:
    """With no `remedy`, it suggests the nearest name, or else lists them. `of` names another file."""
    if not remedy and (near := near_name(pattern, names)):
        remedy = f'Did you mean "{near}"?'
    elif not remedy:
        remedy = f"Its {noun}s are {listing(names, 12)}." if names else f"The file has no {noun}s."
    whose = f' of "{of}"' if of else ""
    return AssetError("no-match", f'no {noun}{whose} matches "{pattern}"', remedy)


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
