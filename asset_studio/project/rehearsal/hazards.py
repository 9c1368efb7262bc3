"""The mistakes that only an order of Loads and Unloads shows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from asset_studio.core.text import format_bytes, listing, plural
from asset_studio.project.packs.state import PackSet
from asset_studio.project.packs.steps import Verb
from asset_studio.project.rehearsal.overview import slots_needed
from asset_studio.project.rehearsal.replay import Replayer, Run
from asset_studio.targets.ids import CAPACITY_FIELDS
from asset_studio.targets.memory import memory_together
from asset_studio.targets.steps import Manifest
from asset_studio.targets.verdict import Kind


@dataclass(frozen=True, slots=True)
class Hazard:
    """A mistake in the order of a run's Loads and Unloads."""

    code: str
    step: int
    """Counted from 0."""
    pack: str
    message: str
    fails: bool = False
    """Whether a name gets id 0 by it, or the step cannot be played."""


@dataclass(frozen=True)
class _Stay:
    """One stay of a pack in the host. Its ends are (step, place in the step)."""

    manifest: Manifest
    start: tuple[int, int]
    end: tuple[int, int] | None = None

    @property
    def pack(self) -> str:
        return self.manifest.pack

    @cached_property
    def held(self) -> set[str]:
        return {entry.name for entry in self.manifest.entries if not entry.failure}

    def covers(self, moment: tuple[int, int]) -> bool:
        return self.start < moment and (self.end is None or moment < self.end)


def find_hazards(replayer: Replayer, state: PackSet, run: Run) -> list[Hazard]:
    hazards = list(_unknown_packs(state, run))
    if run.tables:
        stays = _stays(run)
        for stay in stays:
            hazards += _overflows(replayer, run, stay, stays)
            hazards += _early_unload(replayer, stay, stays)
    return sorted(hazards, key=lambda hazard: hazard.step)


def _unknown_packs(state: PackSet, run: Run) -> Iterator[Hazard]:
    for index, step in enumerate(run.steps):
        for verb, pack in step.commands:
            if verb is Verb.LOAD and not state.pack(pack):
                message = f'There is no pack "{pack}" to load. Create it, or correct the step.'
                yield Hazard("unknown-pack", index, pack, message, fails=True)


def _stays(run: Run) -> list[_Stay]:
    stays: list[_Stay] = []
    loaded: dict[str, int] = {}
    for index, step in enumerate(run.steps):
        # Only the Loads that the host accepted have a Manifest, and those come in order.
        manifests = list(reversed(step.result.manifests))
        for place, (verb, pack) in enumerate(step.commands):
            if verb is Verb.UNLOAD and pack in loaded:
                at = loaded.pop(pack)
                stays[at] = _Stay(stays[at].manifest, stays[at].start, (index, place))
            elif verb is Verb.LOAD and pack not in loaded and manifests and manifests[-1].pack == pack:
                loaded[pack] = len(stays)
                stays.append(_Stay(manifests.pop(), (index, place)))
    return stays


def _overflows(replayer: Replayer, run: Run, stay: _Stay, stays: Sequence[_Stay]) -> Iterator[Hazard]:
    """A pack that is too large even alone is left out: that is no fault of the order."""
    refused = {entry.name for entry in stay.manifest.entries if entry.failure == "full"}
    if not refused:
        return
    asked = {entry.name for entry in stay.manifest.entries}
    beside = [other for other in stays if other.covers(stay.start)]
    leaving = [other for other in beside if other.end]
    alone = slots_needed(replayer, asked)
    lasting = slots_needed(replayer, asked.union(*(other.held for other in beside if not other.end)))
    peak = slots_needed(replayer, asked.union(*(other.held for other in beside)))
    lost = slots_needed(replayer, refused)
    for kind, table in run.tables.items():
        room = table.capacity - table.reserved
        if not lost[kind] or alone[kind] > room:
            continue
        passing = bool(leaving) and lasting[kind] <= room
        others = listing([other.pack for other in (leaving if passing else beside)])
        when = f"only while {others} and" if passing else f"with {others} and"
        message = (
            f'The {table.noun} table overflows {when} "{stay.pack}" {"are " if passing else ""}loaded '
            f"together, and id 0 goes to {plural(lost[kind], 'name')}. "
            f"{capacity_remedy(kind, peak[kind] + table.reserved)}"
        )
        yield Hazard(
            "switch-overflow" if passing else "packs-overflow", stay.start[0], stay.pack, message, True
        )


def capacity_remedy(kind: Kind, needed: int) -> str:
    if kind not in CAPACITY_FIELDS:
        return "Load fewer at a time."
    return f"Raise capacity.{CAPACITY_FIELDS[kind]} to {needed}, or load fewer at a time."


def _early_unload(replayer: Replayer, old: _Stay, stays: Sequence[_Stay]) -> Iterator[Hazard]:
    if old.end is None or not old.held:
        return
    step = old.end[0]
    staying = [other for other in stays if other.covers(old.end)]
    new = next((other for other in stays if other.start > old.end), None)
    freed = {
        name for name in old.held.difference(*(other.held for other in staying)) if name in replayer.listed
    }
    if freed and old.start[0] == step:
        message = (
            f'"{old.pack}" is unloaded in the step that loads it, so its ids are stale before any frame. '
            "Send the Unload in a later step."
        )
        yield Hazard("unload-in-same-step", step, old.pack, message)
    elif freed and new:
        # A pack that was loaded after this one is taken for its successor: the game has ids to draw with.
        succeeded = any(other.start[0] > old.start[0] for other in staying)
        frames = 0 if succeeded else new.start[0] - step
        reloaded = freed & new.held if new.pack != old.pack else set()
        if new.pack != old.pack and (costs := _costs(replayer, frames, len(freed), reloaded)):
            message = (
                f'"{old.pack}" is unloaded before "{new.pack}" is loaded, which {costs}. '
                f'Load "{new.pack}" first, and unload "{old.pack}" in a later step.'
            )
            yield Hazard("unload-before-load", step, old.pack, message)


def _costs(replayer: Replayer, frames: int, freed: int, reloaded: set[str]) -> str:
    costs = []
    if frames:
        costs.append(f"leaves {plural(frames, 'frame')} with {plural(freed, 'stale id')}")
    if reloaded:
        memory = memory_together(filter(None, map(replayer.catalogue.verdict, reloaded)))
        what = f"{listing(sorted(reloaded))}, {format_bytes(memory)}"
        costs.append(f"reloads {plural(len(reloaded), 'shared asset')} ({what})")
    return " and ".join(costs)
