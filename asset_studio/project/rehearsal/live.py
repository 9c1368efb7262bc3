"""The run that the user is trying out: steps of Load and Unload, replayed whenever anything changes."""

from collections.abc import Callable, Iterable

from asset_studio.core.signal import Signal
from asset_studio.project.catalogue import Catalogue
from asset_studio.project.packs.document import PackDocument
from asset_studio.project.packs.state import rename_in_steps, renames_between
from asset_studio.project.packs.steps import PackCommand, StepCommands, Verb
from asset_studio.project.rehearsal.overview import Overview
from asset_studio.project.rehearsal.replay import Replayer, Run
from asset_studio.project.rehearsal.suggestions import Suggester
from asset_studio.targets.hosting import LoadMemo
from asset_studio.targets.steps import Entry
from asset_studio.targets.target import Target


class Rehearsal:
    """Keeps the run that the user is trying out in step with the packs and the verdicts.

    Everything is worked out on first use after a change, so a burst of changes costs one replay. That goes
    through the names of only those packs that an edit has reached; the others just take their ids again.
    """

    def __init__(
        self, packs: PackDocument, catalogue: Catalogue, target_getter: Callable[[], Target], root: str
    ) -> None:
        self.changed: Signal[()] = Signal()
        self.steps: tuple[StepCommands, ...] = ()
        self.position = 0
        """How many of the steps have been played."""
        self.scenario: str | None = None
        """The saved scenario that the steps were opened from."""
        self._packs = packs
        self._catalogue = catalogue
        self._target = target_getter
        self._root = root
        self._state = packs.state
        self._replayer: Replayer | None = None
        self._suggester: Suggester | None = None
        self._overview: Overview | None = None
        self._runs: dict[int, Run] = {}
        self._memo: LoadMemo = {}
        self._memo_revision = self._revision = catalogue.revision
        packs.changed.connect(self._on_packs_changed)
        catalogue.rescanned.connect(self._on_rescanned)
        catalogue.judged.connect(self._on_judged)

    @property
    def replayer(self) -> Replayer:
        if self._replayer is None:
            self._replayer = Replayer(self._catalogue, self._target(), self._root)
        return self._replayer

    @property
    def suggester(self) -> Suggester:
        if self._suggester is None:
            self._suggester = Suggester(self.replayer)
        return self._suggester

    @property
    def overview(self) -> Overview:
        if self._overview is None:
            self._overview = Overview(self.replayer, self._packs.state)
        return self._overview

    @property
    def run(self) -> Run:
        """The run as far as `position`."""
        return self._run_of(self.position)

    @property
    def whole_run(self) -> Run:
        return self._run_of(len(self.steps))

    def entry(self, name: str) -> Entry | None:
        """The live id and clip ids of an asset, or None while it has none."""
        entry = self.run.host.entry(name)
        return None if entry is None or entry.failure else entry

    def is_loaded(self, pack: str) -> bool:
        return pack in self.run.host.manifests

    def set_loaded(self, packs: Iterable[str], loaded: bool) -> None:
        """Records one step for those of `packs` that it changes."""
        verb = Verb.LOAD if loaded else Verb.UNLOAD
        if step := tuple(PackCommand(verb, pack) for pack in packs if self.is_loaded(pack) != loaded):
            self.record(step)

    def record(self, step: StepCommands) -> None:
        """Inserts a step at `position`, and plays it."""
        at = self.position
        self.set_steps((*self.steps[:at], step, *self.steps[at:]), at + 1)

    def set_steps(self, steps: Iterable[StepCommands], position: int | None = None) -> None:
        """Plays them all, unless `position` stops earlier."""
        self.steps = tuple(steps)
        self._runs = {}
        self.seek(len(self.steps) if position is None else position)

    def seek(self, position: int) -> None:
        self.position = max(0, min(position, len(self.steps)))
        self._runs = {count: run for count, run in self._runs.items() if count == len(self.steps)}
        self.changed.emit()

    def open_scenario(self, name: str | None) -> None:
        """Takes a copy of a saved scenario's steps. None starts an empty run."""
        scenario = None if name is None else self._packs.state.scenario(name)
        self.scenario = scenario.name if scenario else None
        self.set_steps(scenario.steps if scenario else ())

    def _run_of(self, count: int) -> Run:
        if count not in self._runs:
            if self._memo_revision != self._catalogue.revision:
                self._memo, self._memo_revision = {}, self._catalogue.revision
            self._runs[count] = self.replayer.play(self._packs.state, self.steps[:count], self._memo)
        return self._runs[count]

    def _on_packs_changed(self) -> None:
        old, new = self._state, self._packs.state
        if new is old:
            return
        self._state, steps = new, self.steps
        was, now = (None if self.scenario is None else state.scenario(self.scenario) for state in (old, new))
        if was and now and was.steps == self.steps:
            at_end = self.position == len(self.steps)
            self.steps = now.steps
            self.position = len(now.steps) if at_end else min(self.position, len(now.steps))
        elif renames := renames_between(old, new):
            self.steps = rename_in_steps(self.steps, renames)
        self.scenario = now.name if now else None
        named = {command.pack for step in steps for command in step}
        untouched = all(old.pack(name) == new.pack(name) for name in named)
        if not untouched or steps != self.steps or old.capacity != new.capacity:
            self._runs = {}
        self._overview = self._overview and self._overview.after_edit(new)
        self.changed.emit()

    def _on_rescanned(self) -> None:
        self._replayer = self._suggester = self._overview = None
        self._replay()

    def _on_judged(self, names: frozenset[str]) -> None:
        if names.isdisjoint(map(self.replayer.asset_name, self._packs.state.packed)):
            return
        if self._revision != self._catalogue.revision:
            self._overview = self._overview and self._overview.after_verdicts(names)
            self._replay()
        else:
            self.changed.emit()  # looks and facts show in a pack's rows, but change no run

    def _replay(self) -> None:
        self._runs, self._revision = {}, self._catalogue.revision
        self.changed.emit()
