"""The Ship dialog's tables."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from PySide6.QtCore import Qt

from asset_studio.core.text import format_bytes
from asset_studio.jobs.ship.plan import PlannedAsset
from asset_studio.jobs.ship.shrinking import ShippedAsset
from asset_studio.jobs.ship.wording import measured, saving
from asset_studio.project.credits.credit import UNKNOWN, Credit
from asset_studio.project.problems import Problem
from asset_studio.ui.theme import colors, icon
from asset_studio.ui.widgets.cells import Cell, CellModel, Column

Row = TypeVar("Row")

_ASSET = Column("Asset", 200, share=0.28, elide=Qt.TextElideMode.ElideMiddle)


class ShipRows(CellModel, Generic[Row]):
    """A list of values, each of which `cells` turns into a row."""

    def __init__(self, columns: Sequence[Column], cells: Callable[[Row], Sequence[Cell]]) -> None:
        super().__init__(columns)
        self.rows: Sequence[Row] = ()
        self._cells_of = cells

    def set_rows(self, rows: Sequence[Row]) -> None:
        self.rows = rows
        self.show_rows(len(rows))

    def cell(self, row: int, column: int) -> Cell:
        return self._cells_of(self.rows[row])[column]


def size_rows() -> ShipRows[PlannedAsset | ShippedAsset]:
    def cells(row: PlannedAsset | ShippedAsset) -> Sequence[Cell]:
        if isinstance(row, PlannedAsset):
            return Cell(row.asset.name), Cell(format_bytes(row.size)), *[Cell()] * 4
        remarks = [each.message for each in (*row.changes, *row.taken_back)]
        return (
            Cell(row.name),
            Cell(format_bytes(row.before)),
            Cell(format_bytes(row.after)),
            Cell(saving(row.before, row.after)),
            Cell(measured(row)),
            Cell(" ".join(remarks) or "Copied as it is.", colors().dim, tip="\n".join(remarks)),
        )

    numbers = (Column(title, 72, numeric=True) for title in ("Before", "After", "Saved"))
    return ShipRows((_ASSET, *numbers, Column("Measured", 120, fits=True), Column("Changes")), cells)


def left_out_rows() -> ShipRows[tuple[str, int]]:
    columns = Column("File that no pack and no code names"), Column("Size", 90, numeric=True)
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
        return Cell(row.subject, None, icon("close-circle", "bad")), Cell(row.message), Cell(row.remedy)

    return ShipRows((Column("Where", 200), Column("What fails"), Column("What to do")), cells)
