"""Keeps, drops and renames clips."""

import re

from asset_studio.core.text import listing, plural
from asset_studio.repair import values
from asset_studio.repair.gltf.channels import clip_name
from asset_studio.repair.work import Done, Work, cannot


def keep_clips(work: Work) -> Done | None:
    matched = _matching(work)
    if matched and not any(matched):
        # A misspelt name would otherwise cost every clip.
        raise cannot(
            f"no clip is called {listing(work.value)}", f"Its clips are {listing(_names(work), 12)}."
        )
    return _drop(work, [not each for each in matched])


def drop_clips(work: Work) -> Done | None:
    return _drop(work, _matching(work))


def rename_clips(work: Work) -> Done | None:
    renamed = []
    for animation, name in zip(work.draft.all("animations"), _names(work), strict=True):
        if work.value.get(name, name) != name:
            animation["name"] = work.value[name]
            renamed.append(f'"{name}" to "{animation["name"]}"')
    return Done(f"Renamed the clip {', '.join(renamed)}.", deliberate=True) if renamed else None


def _names(work: Work) -> list[str]:
    return [clip_name(animation, index) for index, animation in enumerate(work.draft.all("animations"))]


def _matching(work: Work) -> list[bool]:
    pattern = "|".join(".*".join(map(re.escape, name.split("*"))) for name in work.value)
    # A clip that the same request renames answers to both names, or a second run would drop it.
    renamings = (values.renames(step.text) for step in work.request.steps if step.code == "rename-clips")
    renames = {old: new for each in renamings for old, new in each.items()}
    aliases = renames | {new: old for old, new in renames.items()}
    return [
        any(re.fullmatch(pattern, each, re.DOTALL) for each in (name, aliases.get(name, name)))
        for name in _names(work)
    ]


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
