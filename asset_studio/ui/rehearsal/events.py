"""The web target's event stream: what each moment asked for, and what arrived."""

from typing import NamedTuple

from asset_studio.core.events import AssetEvent
from asset_studio.core.moments import Moment
from asset_studio.project.catalogue import Status
from asset_studio.project.packs.state import PackSet
from asset_studio.project.packs.steps import Verb
from asset_studio.project.rehearsal.replay import Played, Run
from asset_studio.ui.navigation import go_to
from asset_studio.ui.theme import colors, status_icon
from asset_studio.ui.widgets.cells import URL_COLUMN, Cell, CellModel, Column
from asset_studio.ui.widgets.tab_page import TabPage
from asset_studio.ui.widgets.table import Table
from asset_studio.ui.workspace import Workspace

_STEP, _EVENT, _PATH, _URL = range(4)
_COLUMNS = (Column("Step", 96), Column("Event", 112), Column("Path"), URL_COLUMN)
_PHASES = {Moment.GAME: "initialise", Moment.LEVEL: "open level", Moment.TICK: "tick"}


class _Row(NamedTuple):
    """One event, with the step that it belongs to."""

    step: str
    played: Played
    event: AssetEvent
    again: bool
    """Whether the run has fetched this path before: the engine keeps no cache."""


class EventsModel(CellModel):
    """Gives each event of a run a row."""

    def __init__(self) -> None:
        super().__init__(_COLUMNS)
        self.events: list[_Row] = []

    def show_run(self, run: Run, state: PackSet) -> None:
        self.events = []
        fetched: set[str] = set()
        for number, played in enumerate(run.steps, 1):
            packs = (state.pack(pack) for verb, pack in played.commands if verb is Verb.LOAD)
            step = f"{number}  {', '.join(dict.fromkeys(_PHASES[pack.moment] for pack in packs if pack))}"
            for event in played.result.events:
                self.events.append(_Row(step, played, event, event.path in fetched))
                if event.reason is None:
                    fetched.add(event.path)
        self.show_rows(len(self.events))

    def cell(self, row: int, column: int) -> Cell:
        step, _, event, again = self.events[row]
        palette = colors()
        if column == _STEP:
            return Cell(step, palette.dim)
        if column == _EVENT and event.reason is not None:
            return Cell(event.event, palette.bad, status_icon(Status.FAILS), f"{event.event}: {event.reason}")
        if column == _EVENT:
            return Cell(event.event, icon=status_icon(Status.FINE))
        if column == _PATH:
            note = event.reason or ("fetched again, since the engine keeps no cache" if again else None)
            return Cell(f"again: {event.path}" if again else event.path, tip=note and f"{event.path}: {note}")
        return Cell(event.url, palette.dim) if event.url else Cell("empty: refused", palette.bad)


class EventsPage(TabPage):
    """Shows a run's events, where the engine gives no ids."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.model = EventsModel()
        hint = "Tick a pack to play it at its moment: initialise, open level or tick."
        self.table = Table(self.model, "Event stream", hint)
        self.table.chosen.connect(self._choose)
        self.body.addWidget(self.table)

    def refresh(self) -> None:
        before = self.model.rowCount()
        self.model.show_run(self.rehearsal.run, self.workspace.project.packs.state)
        if self.model.rowCount() > before:
            self.table.scrollToBottom()

    def _choose(self, row: int) -> None:
        _, played, event, _ = self.model.events[row]
        askers = (each for each in played.result.manifests if any(entry.name == event.path for entry in each))
        go_to(self.workspace, event.path, next((each.pack for each in askers), None))
