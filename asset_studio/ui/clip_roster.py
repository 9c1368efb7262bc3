"""Reads what a recipe's steps make of each clip, and writes the steps for a changed list. It has no Qt."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count

from asset_studio.repair import values
from asset_studio.repair.clips.patterns import clip_keys, leading, named, picked
from asset_studio.repair.request import RecipeStep
from asset_studio.repair.step_values.clip_range import ClipRange
from asset_studio.ui.widgets.steps.changes import Steps, fault, spelt

ADD = "add-clips"
DROPPING = ("keep-clips", "drop-clips")
EDITS = ("trim-clip", "in-place", "rename-clips", "order-clips", *DROPPING)
"""In the order in which they are written. Dropping comes last, so an unticked clip keeps its edits."""


@dataclass(frozen=True, slots=True)
class ClipRow:
    """One clip, as the steps leave it."""

    number: int
    """It stays through every edit. The clips that were cut out follow the file's own."""
    origin: int
    """The number of the clip whose keys it plays."""
    name: str
    start: float = 0.0
    end: float = math.inf
    """With `start`, in the time of its origin."""
    in_place: bool = False
    kept: bool = True

    @property
    def is_cut(self) -> bool:
        return self.number != self.origin

    @property
    def is_trimmed(self) -> bool:
        return (self.start, self.end) != (0, math.inf)

    @property
    def keys(self) -> tuple[int, float, float, bool]:
        """Rows that agree in this play the same."""
        return self.origin, round(self.start, 6), round(self.end, 6), self.in_place

    def narrowed(self, start: float, end: float) -> "ClipRow":
        """To a stretch of its own time."""
        return replace(self, start=self.start + start, end=min(self.start + end, self.end))


class ClipRoster:
    """Every clip that an asset's steps start from or make, dropped ones too, in their final order."""

    def __init__(self, steps: Steps, names: Sequence[str], added_late: Sequence[Sequence[str]] = ()) -> None:
        """`names` are the clips with no edit made.

        `added_late` is what each `add-clips` that follows an edit calls its clips there.
        """
        self._steps, self.names = steps, names
        self._read: list[int] = []
        """The places of the steps that `rows` stands for."""
        self._cuts = count(len(names))
        self._renames = {
            old: new for each in self._of("rename-clips") for old, new in values.renames(each).items()
        }
        self.rows: list[ClipRow] = []
        first = next((at for at, step in enumerate(steps) if step.code in EDITS), len(steps))
        late = [list(each) for each in added_late]
        self._admit(names[: len(names) - sum(map(len, late))])
        for at, step in enumerate(steps[first:], first):
            if step.code == ADD:
                self._admit(late.pop(0))
            elif step.code in EDITS and not fault(step) and self._follow(step):
                self._read.append(at)

    def cut(self, row: ClipRow, start: float, end: float) -> ClipRow:
        """A new row for a stretch of `row`, under a name that is free."""
        taken = {*self.names, *(each.name for each in self.rows)}
        stem = " ".join(row.name.replace(":", " ").split())
        name = next(name for at in count(2) if (name := f"{stem}_{at}") not in taken)
        return replace(row.narrowed(start, end), number=len(self.rows), name=name, kept=True)

    def steps_for(self, rows: Sequence[ClipRow]) -> Steps:
        """The recipe that makes `rows`. Its other steps keep their order."""
        rest = [step for at, step in enumerate(self._steps) if at not in self._read]
        after_adds = max((at + 1 for at, step in enumerate(rest) if step.code == ADD), default=0)
        place = next(
            (at for at in range(after_adds, len(rest)) if fault(rest[at]) or not rest[at].repair.leads),
            len(rest),
        )
        return (*rest[:place], *self._edits(rows), *rest[place:])

    def _of(self, code: str) -> list[str]:
        return [step.text or "*" for step in self._steps if step.code == code and not fault(step)]

    def _admit(self, names: Sequence[str]) -> None:
        first = sum(not row.is_cut for row in self.rows)
        self.rows += (ClipRow(at, at, name) for at, name in enumerate(names, first))

    def _follow(self, step: RecipeStep) -> bool:
        """False for a step that does nothing, which is then left for the user to see and mend."""
        live = [row for row in self.rows if row.kept]
        names = [row.name for row in live]
        if step.code == "trim-clip":
            wanted = ClipRange.parse(step.text).among({*names, *clip_keys(names)})
            changed = [live[at].narrowed(wanted.start, wanted.end) for at in named(wanted.name, names)]
            if changed and wanted.new not in ("", wanted.name):
                if wanted.new not in names:
                    self.rows.append(replace(changed[0], number=next(self._cuts), name=wanted.new))
                return wanted.new not in names
        elif step.code == "rename-clips":
            pairs = values.renames(step.text).items()
            changed = [replace(live[at], name=new) for old, new in pairs for at in named(old, names)]
        else:
            found = (picked(each, names, self._renames) for each in values.names(step.text or "*"))
            changed = [live[at] for at in dict.fromkeys(chain(*found))]
            if step.code == "order-clips":
                self.rows = list(dict.fromkeys((*changed, *self.rows)))
            elif step.code == "in-place":
                changed = [replace(row, in_place=True) for row in changed]
            elif changed:
                keeps, hit = step.code == "keep-clips", set(changed)
                changed = [replace(row, kept=(row in hit) == keeps) for row in live]
        by_number = {row.number: row for row in changed}
        self.rows = [by_number.get(row.number, row) for row in self.rows]
        return bool(changed)

    def _edits(self, rows: Sequence[ClipRow]) -> Iterator[RecipeStep]:
        made = sorted(rows, key=lambda row: row.number)
        names = list(self.names)
        for row in made[len(names) :]:
            # Under its final name, unless a clip has that still.
            spare = (f"{row.name}_{at}" for at in count(2))
            new = next(name for name in chain([row.name], spare) if name not in names)
            yield RecipeStep(
                "trim-clip", str(ClipRange(clip_keys(names)[row.origin], row.start, row.end, new))
            )
            names.append(new)
        for row, key in zip(made, clip_keys(names), strict=True):
            if row.is_trimmed and not row.is_cut:
                yield RecipeStep("trim-clip", str(ClipRange(key, row.start, row.end)))
        renamings = list(_renamings(names, [row.name for row in made]))
        renames = {old: new for each in renamings for old, new in each.items()}
        yield from self._picking("in-place", names, [row.in_place for row in made], renames)
        for each in renamings:
            yield RecipeStep("rename-clips", spelt(f"{old}:{new}" for old, new in each.items()))
        keys = dict(zip(made, clip_keys([row.name for row in made]), strict=True))
        if first := leading([keys[row] for row in rows], list(keys.values())):
            yield RecipeStep("order-clips", spelt(first))
        kept = [row.kept for row in rows]
        keeps = any(kept) and not all(kept) and bool(self._of("keep-clips"))
        picks = kept if keeps else [not each for each in kept]
        yield from self._picking(DROPPING[not keeps], [row.name for row in rows], picks, renames)

    def _picking(
        self, code: str, names: list[str], wanted: list[bool], renames: dict[str, str]
    ) -> Iterator[RecipeStep]:
        """A typed pattern stays while all that it matches is wanted: it takes in the next export's clips."""
        typed = (each for text in self._of(code) for each in values.names(text) if "*" in each)
        hits = {each: picked(each, names, renames) for each in typed}
        patterns = [each for each, found in hits.items() if found and all(wanted[at] for at in found)]
        covered = {at for each in patterns for at in hits[each]}
        keys = [key for at, key in enumerate(clip_keys(names)) if wanted[at] and at not in covered]
        if patterns or keys:
            step = RecipeStep(code, spelt([*patterns, *keys]))
            yield RecipeStep(code) if step == RecipeStep("in-place", "*") else step


def without_edits_of(steps: Sequence[RecipeStep], clips: Iterable[str]) -> Iterator[RecipeStep]:
    """For clips that are no longer added. Those that were cut out of them go too."""
    gone = set(clips)
    for step in steps:
        if step.code not in EDITS or not step.text or fault(step):
            yield step
        elif step.code == "trim-clip":
            if (wanted := ClipRange.parse(step.text)).name in gone:
                gone.add(wanted.new)
            else:
                yield step
        else:
            if step.code == "rename-clips":
                pairs = values.renames(step.text)
                left = [f"{old}:{new}" for old, new in pairs.items() if old not in gone]
                gone = gone - {*pairs, *pairs.values()} | {new for old, new in pairs.items() if old in gone}
            else:
                left = [each for each in values.names(step.text) if each not in gone]
            if len(left) == len(values.names(step.text)) or (not left and step.code == "keep-clips"):
                yield step
            elif left:
                yield RecipeStep(step.code, spelt(left))


def _renamings(old: Sequence[str], new: Sequence[str]) -> Iterator[dict[str, str]]:
    """One step may not give a name that it takes away too, so a swap goes by way of spare names."""
    changed = [at for at in range(len(old)) if old[at] != new[at]]
    keys = clip_keys(old)
    spare = (name for at in count() if (name := f"renamed_{at}") not in (*old, *new))
    leaving = {keys[at] for at in changed}
    halfway = list(new)
    for at in changed:
        if new[at] in leaving:
            halfway[at] = next(spare)
    if changed:
        yield {keys[at]: halfway[at] for at in changed}
    if halfway != list(new):
        yield {halfway[at]: new[at] for at in changed if halfway[at] != new[at]}
