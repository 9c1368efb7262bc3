"""Keeps, drops and renames clips, and reports each name or pattern that matches none."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.document import Document
from asset_studio.core.text import listing, plural
from asset_studio.repair import values
from asset_studio.repair.clips.patterns import matches, near_name
from asset_studio.repair.gltf.channels import clip_name
from asset_studio.repair.overlay import OverlaySource
from asset_studio.repair.work import Done, Work


def keep_clips(work: Work) -> Done | None:
    matched, idle = _matching(work)
    work.problems += (_unmatched(work, pattern) for pattern in idle)
    # A misspelt name would otherwise cost every clip.
    return _drop(work, [not each for each in matched]) if any(matched) else None


def drop_clips(work: Work) -> Done | None:
    matched, idle = _matching(work)
    # What an earlier step dropped is gone as was wished.
    work.problems += (_unmatched(work, each) for each in idle if not _was_dropped(work, each))
    return _drop(work, matched)


def rename_clips(work: Work) -> Done | None:
    names, renamed = _names(work), []
    # A clip that has its new name already was renamed by an earlier run.
    idle = [old for old, new in work.value.items() if old not in names and new not in names]
    work.problems += (_unmatched(work, old) for old in idle if not _was_dropped(work, old))
    for animation, name in zip(work.draft.all("animations"), names, strict=True):
        if work.value.get(name, name) != name:
            animation["name"] = work.value[name]
            renamed.append(f'"{name}" to "{animation["name"]}"')
    return Done(f"Renamed the clip {', '.join(renamed)}.", deliberate=True) if renamed else None


def _names(work: Work) -> list[str]:
    return [clip_name(animation, index) for index, animation in enumerate(work.draft.all("animations"))]


def _matching(work: Work) -> tuple[list[bool], list[str]]:
    """For each clip, whether a pattern matches it; and the patterns that match none."""
    clips = _with_aliases(work, _names(work))
    hits = {pattern: [matches(pattern, *each) for each in clips] for pattern in work.value}
    matched = [any(column) for column in zip(*hits.values(), strict=True)]
    return matched, [pattern for pattern, row in hits.items() if not any(row)]


def _with_aliases(work: Work, names: Iterable[str]) -> list[Sequence[str]]:
    """A clip that the same request renames answers to both names, or a second run would drop it."""
    renamings = (values.renames(step.text) for step in work.request.steps if step.code == "rename-clips")
    renames = {old: new for each in renamings for old, new in each.items()}
    aliases = renames | {new: old for old, new in renames.items()}
    return [(name, aliases.get(name, name)) for name in names]


def _was_dropped(work: Work, pattern: str) -> bool:
    """For a pattern that matches no clip now: whether it matched one before the first step."""
    source = work.assets.source
    if isinstance(source, OverlaySource):
        with suppress(AssetError):
            first = Document.parse(source.below.read(work.asset.path), work.asset.path, source.below).json
            names = (clip_name(each, index) for index, each in enumerate(first.get("animations") or ()))
            return any(matches(pattern, *each) for each in _with_aliases(work, names))
    return False


def _unmatched(work: Work, pattern: str) -> AssetError:
    names = _names(work)
    if _was_dropped(work, pattern):
        remedy = "An earlier step dropped it: change that step to keep it."
    elif not names:
        remedy = "The file has no clips."
    elif near := near_name(pattern, names):
        remedy = f'Did you mean "{near}"?'
    else:
        remedy = f"Its clips are {listing(names, 12)}."
    return AssetError("no-match", f'no clip matches "{pattern}"', remedy)


def _drop(work: Work, unwanted: list[bool]) -> Done | None:
    if not any(unwanted):
        return None
    clips = list(zip(work.draft.all("animations"), _names(work), unwanted, strict=True))
    # An unnamed clip goes by its number, which it must not lose when others go.
    kept = [animation | {"name": name} for animation, name, dropped in clips if not dropped]
    if kept:
        work.draft.json["animations"] = kept
    else:
        del work.draft.json["animations"]
    names = listing(name for _, name, dropped in clips if dropped)
    message = f"Dropped {plural(sum(unwanted), 'clip')}, which leaves {len(kept)}."
    return Done(message, (f"the clips {names}",), deliberate=True)


def order_clips(work: Work) -> Done | None:
    raise NotImplementedError
