"""How what the user asks for now joins what an asset's recipe already says."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from asset_studio.repair import values
from asset_studio.repair.outcome import Outcome
from asset_studio.repair.registry import Grade
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.targets.verdict import Kind

_SIZES = frozenset(("height", "scale"))
_MEASURING = frozenset(("height", "ground"))
_KEEP = "keep-clips"
_EACH_ALONE = frozenset(("add-clips", "attach", "trim-clip"))
"""One of these may fail where another of the same code is made."""
_MAY_MISS = frozenset(("drop-clips", "rename-clips"))
"""A new export that lacks those clips is none the worse."""
_MAY_MISS_LATER = frozenset(("drop-parts", "in-place", "keep-joints", "order-clips"))
"""The same, once the step is in the recipe. Until then, a miss is a misspelling."""


def merge_steps(
    old: Sequence[RecipeStep], new: Iterable[RecipeStep], locked: int = 0
) -> tuple[RecipeStep, ...]:
    """A new code goes last. One that is there gets the new value, unless its values append.

    A size among the first `locked` steps stays, and a new one follows it, since the last counts.
    """
    steps = list(old)
    for step in new:
        if step.repair.value and step.repair.value.appends:
            steps += [step] * (step not in steps)
            continue
        rivals = _SIZES if step.code in _SIZES else {step.code}
        first = locked if step.code in _SIZES else 0
        at = next((at for at in range(first, len(steps)) if steps[at].code in rivals), len(steps))
        placing = [each for each in steps if each.code in (*_SIZES, "turn")]
        if first and at == len(steps) and placing[-1:] == [step]:
            continue
        later = [each for each in steps[at:] if each.code not in rivals]
        # Asked for again after a turn, it is meant for the model as it stands now.
        goes_last = step.code in _MEASURING and any(each.code == "turn" for each in later)
        steps[at:] = [*later, step] if goes_last else [step, *later]
    return tuple(steps)


def merge_requests(old: Request, new: Request, locked: int = 0) -> Request:
    """Allows all that either allows, so that nothing which was mended comes undone."""
    if old.only and new.only:
        return Request(old.lossy or new.lossy, merge_steps(old.steps, new.steps, locked), old.only | new.only)
    lossy = any(each.lossy and not each.only for each in (old, new))
    return Request(lossy, merge_steps(_chosen(old), _chosen(new), locked))


def suited(request: Request, kind: Kind) -> Request:
    """Without the steps that are for other kinds of asset, and with each code given once."""
    steps = (step for step in request.steps if kind in step.repair.kinds)
    return replace(request, steps=merge_steps((), steps))


def as_run(request: Request) -> Request:
    """A later keep-clips that names a clip which an earlier one dropped adds to that one's list."""
    steps: list[RecipeStep] = []
    for step in request.steps:
        if step.code != _KEEP or _only_narrows(step, steps):
            steps.append(step)
        else:
            steps = [_widened(each, step) if each.code == _KEEP else each for each in steps]
    return replace(request, steps=tuple(steps))


def _chosen(request: Request) -> list[RecipeStep]:
    """Its steps, and what `only` names that would not be made unasked."""
    return [step for step in request.named if step in request.steps or step.repair.grade is not Grade.SAFE]


def _only_narrows(keep: RecipeStep, earlier: Sequence[RecipeStep]) -> bool:
    names = values.names(keep.text)
    for step in reversed(earlier):
        if step.code in ("add-clips", "trim-clip"):  # it chooses among clips that the earlier one never saw
            return True
        if step.code == "rename-clips":
            was = {new: old for old, new in values.renames(step.text).items()}
            names = [was.get(name, name) for name in names]
        elif step.code == _KEEP:
            kept = "|".join(".*".join(map(re.escape, each.split("*"))) for each in values.names(step.text))
            return all(re.fullmatch(kept, name, re.DOTALL) for name in names)
    return True


def _widened(keep: RecipeStep, more: RecipeStep) -> RecipeStep:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(dict.fromkeys(values.names(f"{keep.text},{more.text}")))
    return RecipeStep(_KEEP, line.getvalue())


def failed_steps(
    request: Request, outcome: Outcome, recorded: Sequence[RecipeStep] = ()
) -> list[tuple[RecipeStep, str]]:
    """The steps that could not be made, each with why. One with nothing left to do has not failed."""
    failed = []
    for step in request.steps:
        is_made = step in outcome.steps_made if step.code in _EACH_ALONE else step.code in outcome.applied
        may_miss = step in recorded and step.code in _MAY_MISS_LATER
        remarks = (each for each in outcome.unrepaired if each.code == step.code)
        why = [each.message for each in remarks if not (may_miss and each.is_miss)]
        if why and not is_made and step.repair.grade is Grade.CHOICE and step.code not in _MAY_MISS:
            failed.append((step, " ".join(why)))
    return failed
