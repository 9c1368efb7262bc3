"""The Ship dialog's tables."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QVBoxLayout, QWidget

from asset_studio.core.text import as_sentence, capitalised, format_bytes, printable
from asset_studio.jobs.cache.stamps import own_files
from asset_studio.jobs.ship.plan import PlannedAsset
from asset_studio.jobs.ship.shrinking import ShippedAsset
from asset_studio.jobs.ship.wording import measured, saving
from asset_studio.project.credits.credit import UNKNOWN, Credit
from asset_studio.project.problems import Problem
from asset_studio.ui.theme import colors, icon
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.cells import Cell, CellModel, Column
from asset_studio.ui.widgets.table import Table

Row = TypeVar("Row")

_ASSET = Column("Asset", 200, share=0.28, elide=Qt.TextElideMode.ElideMiddle)
_SIZE = Column("Size", 90, numeric=True)
PLANNED_COLUMNS = (_ASSET._replace(share=0.4), _SIZE, Column("Side files"))
SHIPPED_COLUMNS = (
    _ASSET._replace(share=0.24),
    *(Column(title, 68, numeric=True) for title in ("Before", "After", "Saved")),
    Column("Measured", 120, fits=True),
    Column("Changes"),
)


class ShipRows(CellModel, Generic[Row]):
    """A list of values, each of which `cells` turns into a row."""

    def __init__(self, columns: Sequence[Column], cells: Callable[[Row], Sequence[Cell]]) -> None:
        super().__init__(columns)
        self.rows: Sequence[Row] = ()
        self._cells_of = cells

    def set_rows(self, rows: Sequence[Row], columns: Sequence[Column] | None = None) -> None:
        self.rows = rows
        self.show_columns(columns or self.columns, len(rows))

    def cell(self, row: int, column: int) -> Cell:
        return self._cells_of(self.rows[row])[column]


def size_rows() -> ShipRows[PlannedAsset | ShippedAsset]:
    def cells(row: PlannedAsset | ShippedAsset) -> Sequence[Cell]:
        if isinstance(row, PlannedAsset):
            sides = [path for path in (*row.paths, *row.shared) if path not in own_files(row.asset)]
            return Cell(row.asset.name), Cell(format_bytes(row.size)), Cell(", ".join(sides), colors().dim)
        remarks = _remarks(row)
        warning = icon("information-outline", "note") if row.taken_back else None
        return (
            Cell(row.name),
            Cell(format_bytes(row.before)),
            Cell(format_bytes(row.after)),
            Cell(saving(row.before, row.after)),
            Cell(measured(row)),
            Cell(" ".join(remarks), colors().dim, warning, "\n".join(remarks)),
        )

    return ShipRows(PLANNED_COLUMNS, cells)


def size_detail(row: PlannedAsset | ShippedAsset) -> str:
    return " ".join(_remarks(row)) if isinstance(row, ShippedAsset) else ""


def _remarks(row: ShippedAsset) -> list[str]:
    return [each.message for each in (*row.taken_back, *row.changes)] or ["Copied as it is."]


def left_out_rows() -> ShipRows[tuple[str, int]]:
    columns = _ASSET._replace(title="File that no pack and no code names", share=0.4), _SIZE
    return ShipRows(columns, lambda row: (Cell(row[0]), Cell(format_bytes(row[1]))))


def credit_rows() -> ShipRows[tuple[str, Credit]]:
    def cells(row: tuple[str, Credit]) -> Sequence[Cell]:
        name, credit = row
        licence = (
            Cell(credit.licence) if credit.licence else Cell(UNKNOWN, None, icon("alert-outline", "note"))
        )
        author = Cell(credit.author or UNKNOWN, None if credit.author else colors().dim)
        return Cell(name), licence, author, Cell(credit.kit)

    return ShipRows((_ASSET, Column("Licence", 150), Column("Author"), Column("Kit")), cells)


def failure_rows() -> ShipRows[Problem]:
    def cells(row: Problem) -> Sequence[Cell]:
        return Cell(row.subject, None, icon("close-circle", "bad")), Cell(capitalised(row.message))

    return ShipRows((_ASSET._replace(title="Where"), Column("What fails")), cells)


def failure_detail(row: Problem) -> str:
    return f"{as_sentence(row.message)} {row.remedy}"


class DetailedTable(QWidget, Generic[Row]):
    """A table, and under it in full what the selected row has no room for."""

    def __init__(self, model: ShipRows[Row], name: str, detail: Callable[[Row], str]) -> None:
        super().__init__()
        self._model, self._detail_of = model, detail
        self.table = Table(model, name)
        self.detail = text_label(wrap=True)
        self.detail.setContentsMargins(8, 2, 8, 2)
        self.detail.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.detail.hide()
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.table, 1)
        column.addWidget(self.detail)
        self.table.selectionModel().selectionChanged.connect(self._show_detail)
        model.dataChanged.connect(self._show_detail)
        model.modelReset.connect(self._show_detail)

    def _show_detail(self) -> None:
        rows = [self._model.rows[at] for at in self.table.rows if at < len(self._model.rows)]
        self.detail.setText(printable(self._detail_of(rows[0])) if rows else "")
        self.detail.setVisible(bool(self.detail.text()))
