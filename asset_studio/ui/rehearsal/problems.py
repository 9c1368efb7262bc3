"""One list of the game's problems, grouped by cause."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from asset_studio.core.text import printable
from asset_studio.project.catalogue import Status
from asset_studio.project.looks import LOOKS_WRONG_CODE, with_looks
from asset_studio.project.problems import (
    ONLY_IN_STORE,
    STALE,
    UNKNOWN_NAME,
    Group,
    Problem,
    error_problem,
    game_problems,
    group_by_cause,
    source_problems,
)
from asset_studio.project.rehearsal.overview import Overview
from asset_studio.project.rehearsal.replay import Replayer
from asset_studio.project.source.findings import NOT_FOUND
from asset_studio.targets.findings import Severity
from asset_studio.ui.desktop import open_code_file
from asset_studio.ui.navigation import go_to
from asset_studio.ui.pack_editor import PackEditor
from asset_studio.ui.theme import colors, icon, note_icon, status_icon
from asset_studio.ui.widgets.basic import make_action, text_label, tooltip
from asset_studio.ui.widgets.cells import Cell, CellModel, Column
from asset_studio.ui.widgets.table import Table
from asset_studio.ui.workspace import Workspace

_SETTLE_MS = 250
_ASSETS_A_MS = 5
"""While verdicts stream in, a large game is gone over less often."""
_FOLD, _TEXT, _COUNT = range(3)
_LONGEST_DETAIL = 220
_ALL_WELL = (
    "No problems: every asset loads and looks right, and all that the packs and the code name is found."
)
_NOTHING = "Nothing was checked, since the game has no assets yet."


class ProblemsModel(CellModel):
    """The list's rows: each cause, followed by its problems if it is open. Failures and looks start open."""

    def __init__(self) -> None:
        super().__init__((Column("Open", 24), Column("Problem"), Column("Count", 46, numeric=True)))
        self.groups: list[Group] = []
        self.rows: list[tuple[Group, Problem | None]] = []
        self._flipped: set[tuple[Severity, str]] = set()

    def show_groups(self, groups: list[Group]) -> None:
        self.groups = groups
        self.rows = [
            (group, problem)
            for group in groups
            for problem in (None, *(group.problems * self.is_open(group)))
        ]
        self.show_rows(len(self.rows))

    def is_open(self, group: Group) -> bool:
        starts_open = group.severity is Severity.FAILS or group.code == LOOKS_WRONG_CODE
        return starts_open != ((group.severity, group.code) in self._flipped)

    def flip(self, group: Group) -> None:
        self._flipped ^= {(group.severity, group.code)}
        self.show_groups(self.groups)

    def cell(self, row: int, column: int) -> Cell:
        group, problem = self.rows[row]
        if problem:
            text = ": ".join(filter(None, (problem.subject, group.detail(problem)))) or problem.message
            return Cell(text, colors().dim, indent=22) if column == _TEXT else Cell()
        if column == _FOLD:
            is_open = self.is_open(group)
            return Cell(
                icon=icon(f"chevron-{'down' if is_open else 'right'}", colors().dim),
                tip="Open" if is_open else "Closed",
            )
        if column == _COUNT:
            return Cell(f"{len(group.problems):,}", colors().dim)
        if group.code == LOOKS_WRONG_CODE:
            return Cell(group.title, icon=status_icon(Status.LOOKS_WRONG))
        mark = {
            Severity.FAILS: status_icon(Status.FAILS),
            Severity.NOTE: note_icon(),
            Severity.ADVICE: icon("lightbulb-outline", colors().dim),
        }[group.severity]
        return Cell(group.title, icon=mark)


class Problems(QWidget):
    """Lists the game's problems, worked out on a thread once edits pause: it replays every pack."""

    counted = Signal(int)
    """How many problems would fail `check --look`."""
    code_failed = Signal(int)
    """How many of the code's paths find no file."""
    step_requested = Signal(str, int)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._project = project = workspace.project
        self._of_game: list[Problem] = []
        self._of_source: list[Problem] = []
        self._source_is_stale = True
        self._revision = project.catalogue.revision
        self._overview: Overview | None = None
        """Of a snapshot of the catalogue, for the thread. It serves until the catalogue changes."""
        self.model = ProblemsModel()
        self.table = table = Table(self.model, "Problems", "Checking…", header=False)
        table.chosen.connect(self._choose)
        table.clicked.connect(self._flip)
        table.add_actions(make_action(table, "Open or Close", self._flip, None, ("Space", "Left", "Right")))
        self.remedy = text_label(wrap=True)
        self.button = QPushButton()
        self._mend: Callable[[], object] | None = None
        self.button.clicked.connect(lambda: self._mend and self._mend())
        self._detail = QWidget()
        row = QHBoxLayout(self._detail)
        row.setContentsMargins(8, 4, 8, 2)
        row.addWidget(self.remedy, 1)
        row.addWidget(self.button, 0, Qt.AlignmentFlag.AlignTop)
        self._detail.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(table, 1)
        layout.addWidget(self._detail)

        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._look)
        workspace.listen(project.packs.changed, self._on_packs_changed)
        workspace.listen(project.catalogue.rescanned, self._on_catalogue_changed)
        workspace.listen(project.catalogue.judged, lambda _: self._on_catalogue_changed())
        workspace.listen(project.catalogue.rescanned, self._reread_source)
        workspace.listen(project.recipes.statuses_changed, self._reread_source)
        workspace.listen(project.recipes.changed, self._reread_source)
        workspace.exported.connect(self._reread_source)
        workspace.closing.connect(self._timer.stop)
        self._look()

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def event(self, event: QEvent) -> bool:
        # The game's source is not watched: it is read again when the user comes back to look.
        if event.type() in (QEvent.Type.Show, QEvent.Type.WindowActivate):
            self._reread_source()
        return super().event(event)

    def _reread_source(self) -> None:
        self._source_is_stale = True
        self._look_soon()

    def _on_packs_changed(self) -> None:
        self._source_is_stale |= not self._project.packs.dirty
        self._timer.start(_SETTLE_MS)

    def _on_catalogue_changed(self) -> None:
        self._overview = None
        # The code is held against the verdicts too, once they are all in.
        catalogue = self._project.catalogue
        if catalogue.revision != self._revision and not catalogue.pending:
            self._source_is_stale, self._revision = True, catalogue.revision
        self._look_soon()

    def _look_soon(self) -> None:
        if not self._timer.isActive() and not self._workspace.closed:
            self._timer.start(max(_SETTLE_MS, len(self._project.catalogue.assets) // _ASSETS_A_MS))

    def _look(self) -> None:
        project, tasks, advice = self._project, self._workspace.tasks, self._project.packs.advice
        if self._overview is None:
            replayer = Replayer(project.catalogue.snapshot(), project.target, project.location.root)
            self._overview = Overview(replayer, project.packs.state)
        traits = project.target.traits
        overview = self._overview = self._overview.after_edit(project.packs.state)
        tasks.run(
            lambda: with_looks(overview.replayer.catalogue, game_problems(overview, advice), traits),
            self._take_game,
            key=(self, "game"),
        )
        if self._source_is_stale:
            self._source_is_stale = False
            tasks.run(partial(source_problems, project.snapshot()), self._take_source, key=(self, "source"))

    def _take_game(self, problems: list[Problem]) -> None:
        self._of_game = problems
        catalogue = self._project.catalogue
        judged = all(
            catalogue.verdict(asset.name) and not catalogue.awaits_look(asset.name)
            for asset in catalogue.assets
        )
        self.table.empty_hint = _NOTHING if not catalogue.assets else _ALL_WELL if judged else "Checking…"
        self._show()

    def _take_source(self, problems: list[Problem]) -> None:
        self._of_source = problems
        self.code_failed.emit(sum(each.fails and each.code in NOT_FOUND for each in problems))
        self._show()

    def _show(self) -> None:
        before = self._current()
        error = self._project.packs.error
        problems = [*([error_problem(error)] if error else ()), *self._of_game, *self._of_source]
        groups = group_by_cause(problems)
        groups.sort(key=lambda each: (each.severity is not Severity.FAILS, each.code != LOOKS_WRONG_CODE))
        self.model.show_groups(groups)
        if before:
            code, problem = before[0].code, before[1]
            rows = (
                row for row, each in enumerate(self.model.rows) if (each[0].code, each[1]) == (code, problem)
            )
            found = next(rows, None)
            self.table.select_rows(() if found is None else (found,))
        self.table.viewport().update()
        self._show_detail()
        self.counted.emit(sum(each.fails or each.code == LOOKS_WRONG_CODE for each in problems))

    def _current(self) -> tuple[Group, Problem | None] | None:
        return self.model.rows[self.table.rows[0]] if self.table.rows else None

    def _chosen_problems(self) -> tuple[Problem, ...]:
        current = self._current()
        return () if current is None else (current[1],) if current[1] else current[0].problems

    def _flip(self) -> None:
        if (current := self._current()) and current[1] is None:
            self.model.flip(current[0])

    def _choose(self, row: int) -> None:
        self._show_detail()
        if problem := self.model.rows[row][1]:
            go_to(self._workspace, problem.asset, problem.pack)
        self.table.scrollTo(self.table.currentIndex())

    def _show_detail(self) -> None:
        problems, current = self._chosen_problems(), self._current()
        self._detail.setVisible(bool(problems))
        if not current:
            return
        suggester, first = self._project.rehearsal.suggester, problems[0]
        if len(problems) == 1:
            text = first.what_to_do(suggester) or first.message
        else:
            text = first.remedy if len({each.remedy for each in problems}) == 1 else ""
        self.remedy.setText(printable(text if len(text) <= _LONGEST_DETAIL else text[:_LONGEST_DETAIL] + "…"))
        self.remedy.setToolTip(tooltip(text))
        label, self._mend = self._offer(problems) or ("", None)
        self.button.setText(label)
        self.button.setVisible(bool(label))
        self._detail.setVisible(bool(text or label))

    def _offer(self, problems: tuple[Problem, ...]) -> tuple[str, Callable[[], object]] | None:
        """The one thing that the studio can do about these problems, with its button's label."""
        first, project = problems[0], self._project
        if first.code == STALE:
            stale = [each.asset for each in problems]
            return "Rebuild", lambda: self._workspace.rebuild_requested.emit(stale)
        if first.code == ONLY_IN_STORE:
            return "Move into the Game…", self._workspace.move_sources_requested.emit
        if first.file and project.location.game:
            in_one = all(each.file == first.file for each in problems)
            return ("Open the file", partial(open_code_file, self._workspace, first.file)) if in_one else None
        if first.pack is None and first.asset in project.rehearsal.replayer.listed:
            names = list(dict.fromkeys(each.asset for each in problems))
            writable = project.location.assets_folder is not None
            return ("Repair…", lambda: self._workspace.repair_requested.emit(names)) if writable else None
        if len(problems) > 1:
            return None
        if first.scenario is not None:
            return "Show the step", lambda: self.step_requested.emit(first.scenario, first.step)
        if first.code == UNKNOWN_NAME and (near := project.rehearsal.suggester.suggest(first.asset or "")):
            return "Use it", lambda: self._respell(first, near.name)
        return None

    def _respell(self, problem: Problem, name: str) -> None:
        if pack := self._project.packs.state.pack(problem.pack or ""):
            rows = {row: name for row, each in enumerate(pack.assets) if each == problem.asset}
            PackEditor(self._workspace).respell(pack.name, rows)
            go_to(self._workspace, name, pack.name)
