"""Keeps, drops, renames and orders clips, and reports each name or pattern that matches none."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain

from asset_studio.core.errors import AssetError
from asset_studio.core.text import listing, plural
from asset_studio.repair import values
from asset_studio.repair.clips.patterns import DROPPED_EARLIER, named, no_match, picked
from asset_studio.repair.gltf.channels import clip_name
from asset_studio.repair.work import Done, Work, the_named


def keep_clips(work: Work) -> Done | None:
    matched, idle = matching(work)
    work.problems += (_unmatched(work, pattern) for pattern in idle)
    # A misspelt name would otherwise cost every clip.
    return _drop(work, [not each for each in matched]) if any(matched) else None


def drop_clips(work: Work) -> Done | None:
    matched, idle = matching(work)
    report_unmatched(work, idle)
    return _drop(work, matched)


def rename_clips(work: Work) -> Done | None:
    names, renamed = clip_names(work), []
    found = {old: named(old, names) for old in work.value}
    # A clip that has its new name already was renamed by an earlier run.
    report_unmatched(work, (old for old, new in work.value.items() if not found[old] and new not in names))
    for at, new in sorted((at, new) for old, new in work.value.items() for at in found[old]):
        if new != names[at]:
            work.draft.all("animations")[at]["name"] = new
            renamed.append(f'"{names[at]}" to "{new}"')
    return Done(f"Renamed the clip {', '.join(renamed)}.", deliberate=True) if renamed else None


def order_clips(work: Work) -> Done | None:
    names, animations = clip_names(work), work.draft.all("animations")
    hits = _hits(work, names)
    report_unmatched(work, (pattern for pattern, found in hits.items() if not found))
    order = list(dict.fromkeys(chain(*hits.values(), range(len(names)))))
    if order == sorted(order):
        return None
    # An unnamed clip goes by its number, which it must not lose.
    work.draft.json["animations"] = [animations[at] | {"name": names[at]} for at in order]
    return Done(f"Put the clips in the order {listing([names[at] for at in order])}.", deliberate=True)


def clip_names(work: Work) -> list[str]:
    return [clip_name(animation, index) for index, animation in enumerate(work.draft.all("animations"))]


def matching(work: Work) -> tuple[list[bool], list[str]]:
    """For each clip, whether a pattern of the step matches it; and the patterns that match none."""
    names = clip_names(work)
    hits = _hits(work, names)
    matched = set(chain(*hits.values()))
    return [at in matched for at in range(len(names))], [each for each, found in hits.items() if not found]


def report_unmatched(work: Work, patterns: Iterable[str]) -> None:
    """What an earlier step dropped is gone as was wished."""
    work.problems += (_unmatched(work, each) for each in patterns if not _was_dropped(work, each))


def _hits(work: Work, names: Sequence[str]) -> dict[str, list[int]]:
    renames = _renames(work)
    return {pattern: picked(pattern, names, renames) for pattern in work.value}


def _renames(work: Work) -> dict[str, str]:
    """A clip that the same request renames answers to both names, or a second run would drop it."""
    renamings = (values.renames(step.text) for step in work.request.steps if step.code == "rename-clips")
    return {old: new for each in renamings for old, new in each.items()}


def _was_dropped(work: Work, pattern: str) -> bool:
    """For a pattern that matches no clip now: whether it matched one before the first step."""
    with suppress(AssetError):
        clips = work.first_document().json.get("animations") or ()
        return bool(picked(pattern, [clip_name(each, at) for at, each in enumerate(clips)], _renames(work)))
    return False


def _unmatched(work: Work, pattern: str) -> AssetError:
    return no_match("clip", pattern, clip_names(work), DROPPED_EARLIER * _was_dropped(work, pattern))


def _drop(work: Work, unwanted: list[bool]) -> Done | None:
    if not any(unwanted):
        return None
    clips = list(zip(work.draft.all("animations"), clip_names(work), unwanted, strict=True))
    # An unnamed clip goes by its number, which it must not lose when others go.
    kept = [animation | {"name": name} for animation, name, dropped in clips if not dropped]
    if kept:
        work.draft.json["animations"] = kept
    else:
        del work.draft.json["animations"]
    losses = the_named("clip", (name for _, name, dropped in clips if dropped))
    message = f"Dropped {plural(sum(unwanted), 'clip')}, which leaves {len(kept)}."
    return Done(message, losses, deliberate=True)
