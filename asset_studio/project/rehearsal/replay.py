"""Plays steps of Load and Unload on a fresh host. It works on known verdicts, and reads no file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from weakref import proxy

from msgspec import Struct

from asset_studio.core.errors import AssetError
from asset_studio.project.catalogue import Catalogue
from asset_studio.project.packs.state import Pack, PackSet
from asset_studio.project.packs.steps import PackCommand, StepCommands, Verb
from asset_studio.targets import steps as engine
from asset_studio.targets.hosting import BaseHost, LoadMemo
from asset_studio.targets.ids import IdTable
from asset_studio.targets.steps import Entry, LogLine
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind

FAILURE_CODES = frozenset(("missing", "failed", "full", "refused", "bad-capacity"))
"""Of the log lines that tell of a name which did not load."""
_USED = attrgetter("used")


class Played(Struct, frozen=True):
    """One step. `memory` and `slots` are the most that was held at any point in it."""

    commands: StepCommands
    result: engine.Step
    kinds: Sequence[Kind]
    readings: Sequence[Sequence[int]]
    """The memory, then the slots of each of `kinds`. A Load and then an Unload peak between the two."""

    @property
    def memory(self) -> int:
        return max(each[0] for each in self.readings)

    @property
    def slots(self) -> Mapping[Kind, int]:
        return {kind: max(each[at] for each in self.readings) for at, kind in enumerate(self.kinds, 1)}


@dataclass(frozen=True, slots=True)
class Run:
    """What playing some steps on a fresh host gave."""

    host: BaseHost
    """As the last step left it."""
    steps: Sequence[Played]
    startup: Sequence[LogLine]
    """What the engine logs before the first step."""
    error: AssetError | None = None
    """Why the engine would not start. No step is played then."""

    @property
    def log(self) -> list[LogLine]:
        return [*self.startup, *self.host.log]

    @property
    def tables(self) -> Mapping[Kind, IdTable]:
        return self.host.tables

    @property
    def entries(self) -> list[Entry]:
        """Of every Manifest, in order."""
        return [entry for step in self.steps for each in step.result.manifests for entry in each.entries]


class Replayer:
    """Plays runs over a game's files as one target lists them."""

    def __init__(self, catalogue: Catalogue, target: Target, root: str) -> None:
        self.catalogue = catalogue
        self.target = target
        self.root = root.removesuffix("/") + "/"
        self.listed: Mapping[str, Asset] = {asset.name: asset for asset in catalogue.assets}
        self.builtins = target.naming.builtins
        self.asset_name = target.naming.asset_name

    def play(self, state: PackSet, steps: Iterable[StepCommands], memo: LoadMemo | None = None) -> Run:
        """A Load of a pack that `state` lacks is left out, since there is no list to send with it."""
        startup = [LogLine(line, "scan") for line in self.catalogue.scan.log]

        readings: list[Sequence[int]] = []

        def read() -> None:
            readings.append((playing.memory, *map(_USED, playing.tables.values())))

        try:
            host = self.target.host(self.listed, self.catalogue.verdict, self.root, state.capacity, read)
        except AssetError as error:
            idle = self.target.host(self.listed, self.catalogue.verdict, self.root, {}, read)
            return Run(idle, (), (*startup, LogLine(error.cause, error.code)), error)
        # The host holds `read`. In a cycle, each replay's 10,000 entries would wait for the collector.
        playing = proxy(host)
        if memo is not None:
            host.remember_in(memo)
        played, kinds, to_engine = [], tuple(host.tables), partial(_engine_command, state)
        for step in steps:
            readings = []
            result = host.step(*filter(None, map(to_engine, step)))
            read()
            played.append(Played(step, result, kinds, readings))
        return Run(host, played, startup)

    def play_alone(self, state: PackSet, pack: Pack) -> Run:
        return self.play(state, [(PackCommand(Verb.LOAD, pack.name),)])


def _engine_command(state: PackSet, command: PackCommand) -> engine.Command | None:
    if command.verb is Verb.UNLOAD:
        return engine.Unload(command.pack)
    pack = state.pack(command.pack)
    return engine.Load(pack.name, pack.assets, pack.moment) if pack else None
