"""Finds the clips that the previewed asset's steps start from, and keeps those that they drop."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from PySide6.QtCore import QObject, Signal

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.clip import Clip, Decoded
from asset_studio.core.gltf.model import Model
from asset_studio.repair.clips.patterns import step_name
from asset_studio.repair.geometry.part_outline import node_numbers
from asset_studio.ui.clip_roster import ADD, EDITS, ClipRoster, ClipRow
from asset_studio.ui.widgets.steps.changes import Steps
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.jobs.preview.step_input import StepInput


class ClipSources(QObject):
    """Gives the roster of the draft's steps. What the preview cannot tell, it asks of a worker."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self._steps = workspace.steps
        self._name: str | None = None
        self._model: Model | None = None
        self._adds: Steps = ()
        self._clips_after: dict[Steps, tuple[Clip, ...]] = {}
        """By the steps that were made."""
        self._edited: dict[object, Clip] = {}
        """By `ClipRow.keys`."""
        self._asked: set[Hashable] = set()
        self._numbers: WeakKeyDictionary[Clip, list[int]] = WeakKeyDictionary()
        """What the nodes of each clip's model were in the source. Dropping parts shifts their indices."""
        self._shown_numbers: list[int] = []
        self._renumbered: dict[Clip, Clip] = {}
        workspace.listen(workspace.project.catalogue.touched, self._on_touched)

    def roster(self, shown: Model) -> ClipRoster | None:
        """None until it is known."""
        steps = self._steps.open
        adds = tuple(step for step in steps if step.code == ADD)
        if self._steps.name != self._name:
            self._name, self._clips_after, self._edited, self._asked = self._steps.name, {}, {}, set()
        if adds != self._adds:
            self._adds, self._edited = adds, {}
        first_edit = next((at for at, step in enumerate(steps) if step.code in EDITS), None)
        if first_edit is None and shown is not self._model:
            self._clips_after[adds] = shown.animations
            self._asked.discard(adds)
        if shown is not self._model:
            self._model, self._shown_numbers, self._renumbered = shown, self._note_numbers(shown), {}
        if first_edit is not None or adds not in self._clips_after:
            self._ask(adds, adds, partial(self._take_clips, adds))
        late = [
            at
            for at, step in enumerate(steps)
            if step.code == ADD and first_edit is not None and at > first_edit
        ]
        runs = [(steps[:at], steps[: at + 1]) for at in late]
        for run in chain(*runs):
            self._ask(run, run, partial(self._take_clips, run))
        if not all(run in self._clips_after for run in (adds, *chain(*runs))):
            return None
        added = [_names(self._clips_after[after][len(self._clips_after[before]) :]) for before, after in runs]
        return ClipRoster(steps, _names(self._clips_after[adds]), added)

    def clip(self, row: ClipRow) -> Clip | None:
        """One with the row's keys, under any name, that moves the nodes of the model on show."""
        clips = self._clips_after.get(self._adds, ())
        if row.is_trimmed or row.in_place:
            clip = self._edited.get(row.keys)
        else:
            clip = clips[row.origin] if row.origin < len(clips) else None
        if clip is None or self._numbers[clip] == self._shown_numbers:
            return clip
        if clip not in self._renumbered:
            self._renumbered[clip] = _renumbered(clip, self._numbers[clip], self._shown_numbers)
        return self._renumbered[clip]

    def remember(self, rows: Mapping[Clip, ClipRow]) -> None:
        self._edited |= {
            row.keys: clip for clip, row in rows.items() if row.kept and (row.is_trimmed or row.in_place)
        }

    def make(self, roster: ClipRoster) -> None:
        """Has the trims of the dropped clips made too."""
        rows = [replace(row, kept=True) for row in roster.rows]
        steps = tuple(step for step in roster.steps_for(rows) if step.code in (ADD, *EDITS))

        def take(clips: tuple[Clip, ...]) -> None:
            if len(clips) == len(rows):
                self.remember(dict(zip(clips, rows, strict=True)))

        self._ask((self._adds, frozenset(row.keys for row in rows)), steps, take)

    def _ask(self, key: Hashable, steps: Steps, then: Callable[[tuple[Clip, ...]], object]) -> None:
        def take(found: "StepInput | AssetError") -> None:
            if not isinstance(found, AssetError) and found.model:
                self._note_numbers(found.model)
                then(found.model.animations)
                self.changed.emit()

        if key not in self._asked and self._steps.keeper:
            self._asked.add(key)
            self._steps.keeper.read_input(steps, EDITS[0], take, (self, key))

    def _note_numbers(self, model: Model) -> list[int]:
        numbers = node_numbers(model)
        self._numbers.update(dict.fromkeys(model.animations, numbers))
        return numbers

    def _take_clips(self, run: Steps, clips: tuple[Clip, ...]) -> None:
        self._clips_after[run] = clips

    def _on_touched(self, names: frozenset[str]) -> None:
        """A new export may have other clips. The old ones stand in until it is read."""
        if self._name in names:
            self._asked, self._edited = set(), {}


def _renumbered(clip: Clip, old: list[int], new: list[int]) -> Clip:
    def channels() -> Decoded:
        places = {number: index for index, number in enumerate(new)}
        left = (each for each in clip.channels if old[each.node] in places)
        return [replace(each, node=places[old[each.node]]) for each in left], ()

    made = Clip(clip.index, clip.name, channels)
    made.duration, made.is_named, made.extras = clip.duration, clip.is_named, clip.extras
    return made


def _names(clips: Iterable[Clip]) -> list[str]:
    return [step_name(clip) for clip in clips]
