"""What every host has: held packs, the log and the event stream."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from asset_studio.core.events import Events
from asset_studio.core.moments import Moment
from asset_studio.targets.ids import IdState, IdTable, Meaning
from asset_studio.targets.steps import (
    Command,
    Entry,
    Load,
    LogLine,
    Manifest,
    PendingEvent,
    Step,
    Unload,
    VerdictOf,
)
from asset_studio.targets.verdict import Asset, Kind

Value = TypeVar("Value")


class _Remembered(NamedTuple):
    """A part of a Load: what it rested on, gave, logged and announced."""

    given: object
    value: Any
    log: list[LogLine]
    outcomes: list[PendingEvent]


LoadMemo = dict[Hashable, _Remembered]
"""What hosts have worked out for each pack. It holds while the target, the scan and the verdicts do."""


class BaseHost(ABC):
    """One run of a game. It reads no file: it works on the names and verdicts that it is given."""

    def __init__(self, listed: Mapping[str, Asset], verdict_of: VerdictOf, root: str) -> None:
        self.root = root
        self.log: list[LogLine] = []
        self.manifests: dict[str, Manifest] = {}
        """Of the packs that are loaded now, in the order that they loaded."""
        self.memory = 0
        """An estimate of the bytes held now."""
        self.tables: Mapping[Kind, IdTable] = {}
        """Empty where the engine gives no ids."""
        self._listed = listed
        self._memo: LoadMemo | None = None
        self._verdict_of = verdict_of
        self._held: dict[str, Collection[str]] = {}
        self._events: Events | None = None
        self._outcomes: list[PendingEvent] = []
        self._announced = 0

    @property
    def assets(self) -> tuple[str, ...]:
        """The names found at startup, in order: rocco's `Config.assets`."""
        return tuple(self._listed)

    @property
    def events(self) -> Events:
        """`asset:loaded` and `asset:failed`, for the whole run. None is built until this is first used."""
        if self._events is None:
            self._events = Events()
        return self._events

    def remember_in(self, memo: LoadMemo) -> None:
        """Hosts that share a memo do not go through the names of a pack that another has been through."""
        self._memo = memo

    def holders_of(self, name: str) -> list[str]:
        """The loaded packs that hold a name, in the order that they loaded."""
        return [pack for pack, names in self._held.items() if name in names]

    def entry(self, name: str) -> Entry | None:
        """What a name has now, where the engine keeps one entry a name."""
        return None

    def explain(self, kind: Kind, asset_id: int, draw_id: int = 0) -> Meaning:
        """What the engine would do with an id now. It logs nothing."""
        return Meaning(IdState.UNKNOWN, None)

    def load(self, pack: str, assets: Sequence[str], moment: Moment = Moment.LEVEL) -> Manifest | None:
        """A step of one Load. None if the host ignores it."""
        return next(iter(self.step(Load(pack, assets, moment)).manifests), None)

    def unload(self, pack: str) -> None:
        """A step of one Unload."""
        self.step(Unload(pack))

    def step(self, *commands: Command) -> Step:
        """Runs the commands that one `init` or `step` of the game returned, as one frame."""
        first_line = len(self.log)
        self._outcomes, self._announced = [], 0
        manifests = self._run(commands)
        return Step(tuple(manifests), tuple(self.log[first_line:]), self.root, self._outcomes)

    @abstractmethod
    def _run(self, commands: Sequence[Command]) -> list[Manifest]: ...

    def _recall(
        self,
        key: Hashable,
        given: object,
        work: Callable[[], Value],
        holds: Callable[[Value], bool] = lambda _: True,
    ) -> Value:
        """Does `work`, or repeats what it gave, logged and announced for this `given`, if that `holds`."""
        if self._memo is None:
            return work()
        if (known := self._memo.get(key)) and known.given == given and holds(known.value):
            self.log += known.log
            self._outcomes += known.outcomes
        else:
            lines, outcomes = len(self.log), len(self._outcomes)
            known = self._memo[key] = _Remembered(given, work(), self.log[lines:], self._outcomes[outcomes:])
        value: Value = known.value
        return value

    def _announce(self) -> None:
        """Sends subscribers the outcomes that they have not had yet."""
        pending = range(self._announced, len(self._outcomes))
        self._announced = len(self._outcomes)
        if self._events is not None:
            for index in pending:
                self._events.emit(self._outcomes[index].event(self.root))
