"""Picks clips by their names, or by patterns in which * stands for any text."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.near_names import did_you_mean
from asset_studio.core.text import listing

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
    listed = f"Its {noun}s are {listing(names, 12)}." if names else f"The file has no {noun}s."
    remedy = remedy or did_you_mean(pattern.replace("*", ""), names) or listed
    whose = f' of "{of}"' if of else ""
    return AssetError("no-match", f'no {noun}{whose} matches "{pattern}"', remedy)
