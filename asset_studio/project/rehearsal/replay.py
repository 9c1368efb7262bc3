"""Plays steps of Load and Unload on a fresh host. It works on known verdicts, and reads no file."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from asset_studio.core.errors import AssetError
from asset_studio.project.catalogue import Catalogue
from asset_studio.project.packs.state import Pack, PackSet
from asset_studio.project.packs.steps import PackCommand, StepCommands, Verb
from asset_studio.targets import steps as engine
from asset_studio.targets.hosting import BaseHost
from asset_studio.targets.ids import IdTable
from asset_studio.targets.steps import Entry, LogLine
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind

FAILURE_CODES = frozenset(("missing", "failed", "full", "refused", "bad-capacity"))
"""Of the log lines that tell of a name which did not load."""


@dataclass(frozen=True, slots=True)
class Played:
    """One step. `memory` and `slots` are the most that was held at any point in it."""

    commands: StepCommands
    result: engine.Step
    memory: int
    slots: Mapping[Kind, int]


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

    def play(self, state: PackSet, steps: Iterable[StepCommands]) -> Run:
        """A Load of a pack that `state` lacks is left out, since there is no list to send with it."""
        startup = [LogLine(line, "scan") for line in self.catalogue.scan.log]
        gauge = _Gauge()
        try:
            host = self._host(state.capacity, gauge)
        except AssetError as error:
            return Run(self._host({}, gauge), (), (*startup, LogLine(error.cause, error.code)), error)
        played = []
        for step in steps:
            gauge.reset(host)
            result = host.step(*filter(None, (_engine_command(state, command) for command in step)))
            gauge.read()
            played.append(Played(step, result, gauge.memory, gauge.slots))
        return Run(host, played, startup)

    def play_alone(self, state: PackSet, pack: Pack) -> Run:
        return self.play(state, [(PackCommand(Verb.LOAD, pack.name),)])

    def _host(self, capacity: Mapping[str, int], gauge: "_Gauge") -> BaseHost:
        return self.target.host(self.listed, self.catalogue.verdict, self.root, capacity, gauge.read)


class _Gauge:
    """Keeps the highest readings of one step: a Load and then an Unload peak between the two."""

    def reset(self, host: BaseHost) -> None:
        self._host = host
        self.memory = 0
        self.slots: dict[Kind, int] = {}

    def read(self) -> None:
        self.memory = max(self.memory, self._host.memory)
        for kind, table in self._host.tables.items():
            self.slots[kind] = max(self.slots.get(kind, 0), table.used)


def _engine_command(state: PackSet, command: PackCommand) -> engine.Command | None:
    if command.verb is Verb.UNLOAD:
        return engine.Unload(command.pack)
    pack = state.pack(command.pack)
    return engine.Load(pack.name, pack.assets, pack.moment) if pack else None
