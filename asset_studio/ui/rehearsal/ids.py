"""One kind's id table, live, and what the engine would make of any id."""

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QButtonGroup, QLineEdit, QToolButton

from asset_studio.core.text import printable
from asset_studio.project.rehearsal.replay import Run
from asset_studio.targets.ids import CAPACITY_FIELDS, IdSlot, IdState, IdTable, Meaning
from asset_studio.targets.traits import Wording
from asset_studio.targets.verdict import Kind
from asset_studio.ui.navigation import go_to
from asset_studio.ui.theme import colors, icon, note_icon
from asset_studio.ui.widgets.basic import set_role, text_label, with_clear_button
from asset_studio.ui.widgets.cells import Cell, CellModel, Column
from asset_studio.ui.widgets.tab_page import OneLine, Strip, TabPage
from asset_studio.ui.widgets.table import Table
from asset_studio.ui.workspace import Workspace

_SLOT, _GENERATION, _ID, _NAME, _HOLDERS = range(5)
_KINDS = (Kind.MESH, Kind.SKY, Kind.SOUND, Kind.IMAGE, Kind.SHADER)
_COLUMNS = (
    Column("Slot", 66, numeric=True),
    Column("Gen", 40, numeric=True),
    Column("Id", 62, numeric=True),
    Column("Name"),
    Column("Held by"),
)


class IdsModel(CellModel):
    """Gives one id table its rows.

    Every slot that has been used, then the stale ids. A slot that the last change touched is marked.
    """

    def __init__(self, run: Run) -> None:
        super().__init__(_COLUMNS)
        self._run = self._before = run
        self._kind = Kind.MESH
        self._stale: list[tuple[int, str]] = []
        self._last_held: dict[int, str] = {}

    def show_run(self, run: Run, kind: Kind) -> None:
        if run is not self._run:
            self._before, self._run = self._run, run
        self._kind = kind
        table = run.tables.get(kind)
        self._stale = [] if table is None else list(table.stale.items())
        self._last_held = {self._table.slot_of(stale).slot: name for stale, name in self._stale}
        self.show_rows(0 if table is None else len(table) + len(self._stale))

    def name(self, row: int) -> str | None:
        return (
            self._table.slot(row).name if row < len(self._table) else self._stale[row - len(self._table)][1]
        )

    def changed(self, row: int) -> bool:
        before = self._before.tables.get(self._kind)
        if before is None or not self._table.reserved <= row < len(self._table):
            return False
        return row >= len(before) or before.slot(row) != self._table.slot(row)

    def cell(self, row: int, column: int) -> Cell:
        if row >= len(self._table):
            return self._stale_cell(*self._stale[row - len(self._table)], column)
        slot, marked = self._table.slot(row), self.changed(row)
        held = slot.name is not None and row >= self._table.reserved
        text = self._text(slot, column)
        dot = icon("circle-medium", colors().good) if marked and column == _SLOT else None
        color = None if held and column in (_ID, _NAME) else colors().dim
        return Cell(text, color, dot, f"{text}, just changed" if dot else None, marked)

    @property
    def _table(self) -> IdTable:
        return self._run.tables[self._kind]

    def _text(self, slot: IdSlot, column: int) -> str:
        reserved = slot.slot < self._table.reserved
        if column == _NAME:
            was = self._last_held.get(slot.slot)
            return slot.name or ("none" if reserved else f"free, was {was}" if was else "free")
        if column == _HOLDERS:
            return "the engine" if reserved else ", ".join(self._run.host.holders_of(slot.name or ""))
        if column == _ID and not reserved and slot.name is None:
            return "–"
        return str((slot.slot, slot.generation, slot.id)[column])

    def _stale_cell(self, stale: int, name: str, column: int) -> Cell:
        was = self._table.slot_of(stale)
        text = (str(was.slot), str(was.generation), str(stale), f"was {name}", "stale")[column]
        return Cell(text, colors().note, note_icon() if column == _HOLDERS else None)


class Ids(TabPage):
    """Shows the id tables, and what the engine would make of any id."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.kind = Kind.MESH
        self.is_beside_log = False
        self._position = 0
        self.model = IdsModel(self.rehearsal.run)
        self.table = Table(self.model, "Id table")
        self.table.chosen.connect(lambda row: go_to(workspace, self.model.name(row)))
        group = QButtonGroup(self)
        self.chips = {kind: self._chip(kind, group) for kind in _KINDS}
        self.field = QLineEdit()
        self.field.setPlaceholderText("Try an id")
        self.field.setAccessibleName("An id, to see what the engine would draw for it")
        self.field.setValidator(QRegularExpressionValidator(QRegularExpression(r"\s*[0-9]{0,10}\s*"), self))
        self.field.setMaximumWidth(110)
        with_clear_button(self.field)
        self.field.textChanged.connect(self._explain)
        self.field.returnPressed.connect(self._show_drawn)
        self.answer = text_label(wrap=True)
        self.answer.setProperty("padded", True)
        self.body.addWidget(Strip(*self.chips.values(), None, self.field, height=30))
        self.body.addWidget(self.answer)
        self.body.addWidget(self.table, 1)
        self.newest_line = OneLine("note")
        self.newest_line.setAccessibleName("The newest line of the engine's log")
        self.newest_line.setContentsMargins(8, 3, 8, 0)
        self.body.addWidget(self.newest_line)

    def refresh(self) -> None:
        run = self.rehearsal.run
        if self.kind not in run.tables:
            self.kind = Kind.MESH
        for kind, chip in self.chips.items():
            table = run.tables.get(kind)
            # Shaders are rare, and a fifth chip does not fit a narrow panel.
            chip.setVisible(
                table is not None and (kind is not Kind.SHADER or len(table) > 1 or kind is self.kind)
            )
            if table is not None:
                chip.setText(f"{_title(kind)} {table.used}/{table.capacity}{' full' if table.full else ''}")
        self.chips[self.kind].setChecked(True)
        self.model.show_run(run, self.kind)
        self.newest_line.setVisible(bool(run.host.log) and not self.is_beside_log)
        self.newest_line.say(run.log[-1].text if run.host.log else "", "note")
        if self._position != self.rehearsal.position:
            self._position = self.rehearsal.position
            self._scroll_to_changes()
        self._explain()

    def show_kind(self, kind: Kind) -> None:
        self.kind = kind
        self.table.clearSelection()
        self.refresh()

    def try_id(self, kind: Kind, asset_id: int) -> None:
        self.show_kind(kind)
        self.field.setText(str(asset_id))

    def _chip(self, kind: Kind, group: QButtonGroup) -> QToolButton:
        chip = QToolButton()
        chip.setCheckable(True)
        chip.setProperty("role", "chip")
        chip.setAccessibleName(f"{_title(kind)} table")
        chip.setToolTip("Slots in use, of the capacity")
        chip.clicked.connect(lambda: self.show_kind(kind))
        group.addButton(chip)
        return chip

    def _scroll_to_changes(self) -> None:
        first = next(filter(self.model.changed, range(self.model.rowCount())), None)
        if first is not None:
            self.table.scroll_to(first)

    def _meaning(self) -> Meaning | None:
        text, host = self.field.text().strip(), self.rehearsal.run.host
        return host.explain(self.kind, int(text)) if text and self.kind in host.tables else None

    def _explain(self) -> None:
        meaning = self._meaning()
        self.answer.setVisible(meaning is not None)
        if meaning:
            self.answer.setText(
                printable(_sentence(meaning, self.kind, self.workspace.project.target.wording))
            )
            set_role(self.answer, "good" if meaning.state is IdState.LIVE else "note")

    def _show_drawn(self) -> None:
        if meaning := self._meaning():
            go_to(self.workspace, meaning.name)


def _sentence(meaning: Meaning, kind: Kind, wording: Wording) -> str:
    if meaning.state is IdState.LIVE:
        verb = {Kind.SOUND: "plays", Kind.SHADER: "uses"}.get(kind, "draws")
        return f"The engine {verb} {meaning.name}."
    why = {
        IdState.ZERO: "Id 0 names no asset",
        IdState.STALE: f"Stale: it was {meaning.was}"
        if meaning.was
        else "Stale: its slot has another generation",
        IdState.UNKNOWN: "Not in the table",
    }[meaning.state]
    return f"{why}. The engine {wording.instead[kind]}."


def _title(kind: Kind) -> str:
    return CAPACITY_FIELDS.get(kind, "shaders").title()
