"""The import dialog's tiles: what was found, what the user chose for each, and how it would turn out."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QAbstractListModel, QModelIndex, QObject, Qt, Signal
from PySide6.QtGui import QPixmap

from asset_studio.core.text import percent, printable
from asset_studio.formats.table import suffix_of
from asset_studio.jobs.importing.batch import ImportRequest
from asset_studio.jobs.importing.candidate import Candidate, Conversion
from asset_studio.jobs.importing.conversion import holds_only_clips, obstacle
from asset_studio.jobs.importing.destination import Destination, OnClash, Placement
from asset_studio.jobs.importing.trials import Trial
from asset_studio.jobs.step_files import game_access
from asset_studio.project.catalogue import Status, status_of
from asset_studio.project.project import Project
from asset_studio.repair.request import RecipeStep
from asset_studio.repair.sky.make import SkyOptions
from asset_studio.targets.looks.report import WORTH_MENDING
from asset_studio.targets.verdict import Kind
from asset_studio.ui.widgets.basic import tooltip
from asset_studio.ui.widgets.cells import Index


@dataclass(eq=False, slots=True)
class Tile:
    """One candidate, with what the user chose for it."""

    candidate: Candidate
    kind: Kind
    stem: str
    ticked: bool = True
    on_clash: OnClash | None = None
    """None follows the dialog's choice."""
    lossy: bool = False
    """Lossy repairs are allowed for it, whatever the dialog says of all."""
    sky: SkyOptions = field(default_factory=SkyOptions)
    steps: tuple[RecipeStep, ...] = ()
    tried: Conversion | None = None
    trial: Trial | None = None
    """Of `tried`, which may be out of date."""
    pixmap: QPixmap | None = None
    placement: Placement | None = None

    @property
    def holds_only_clips(self) -> bool:
        return self.trial is not None and holds_only_clips(self.trial.outcome)


class Tiles(QAbstractListModel):
    """Holds an import's candidates, and works out how each would fare."""

    settled = Signal()
    """A tick, a name, a choice or a trial has changed."""

    def __init__(self, project: Project, parent: QObject) -> None:
        super().__init__(parent)
        self.tiles: list[Tile] = []
        self.lossy = False
        self.on_clash = OnClash.RENAME
        self._target, self._game = project.target, game_access(project.location.game)
        self._destination = Destination(project.catalogue.scan, project.target.naming)

    def add(self, candidates: Sequence[Candidate], first: Container[Candidate] = ()) -> None:
        tiles = [Tile(each, each.kind, each.stem) for each in candidates]
        self.beginResetModel()
        self.tiles = sorted(
            tiles, key=lambda tile: (tile.candidate not in first, self.status(tile) is Status.FAILS)
        )
        self.endResetModel()
        self.settle()

    def conversion(self, tile: Tile) -> Conversion:
        lossy = self.lossy or tile.lossy
        return Conversion(tile.candidate, tile.kind, lossy, tile.sky, tile.steps, game=self._game)

    def request(self, tile: Tile) -> ImportRequest:
        return ImportRequest(self.conversion(tile), tile.stem, tile.on_clash or self.on_clash)

    def is_tried(self, tile: Tile) -> bool:
        return tile.trial is not None and tile.tried == self.conversion(tile)

    def status(self, tile: Tile) -> Status:
        if tile.trial and self.is_tried(tile):
            outcome = tile.trial.outcome
            return status_of(outcome.after, outcome.asset.kind, outcome.look_after)
        return Status.FAILS if obstacle(self.conversion(tile), self._target) else Status.PENDING

    def needs_lossy(self, tile: Tile) -> bool:
        return tile.trial is not None and self.is_tried(tile) and tile.trial.outcome.needs_lossy

    def is_wanted(self, tile: Tile) -> bool:
        return tile.ticked and self.status(tile) is not Status.FAILS

    def chosen(self) -> list[Tile]:
        return [
            tile
            for tile in self.tiles
            if self.is_wanted(tile) and tile.placement and not tile.placement.skipped
        ]

    def settle(self) -> None:
        """Hands out the names again. Call it after changing a tile or a choice."""
        self._destination.start_over()
        for tile in self.tiles:
            tile.placement = self.request(tile).placement(self._destination)
            if self.is_wanted(tile) and not tile.placement.skipped:
                self._destination.claim(tile.placement)
        self.repaint()
        self.settled.emit()

    def take_trial(self, tile: Tile, conversion: Conversion, trial: Trial) -> None:
        was_wanted = self.is_wanted(tile)
        tile.tried, tile.trial = conversion, trial
        if self.is_wanted(tile) != was_wanted:
            self.settle()  # its name is free for another
        else:
            self.repaint()
            self.settled.emit()

    def repaint(self) -> None:
        if self.tiles:
            self.dataChanged.emit(self.index(0), self.index(len(self.tiles) - 1))

    def hint(self, tile: Tile) -> str:
        """The tile's second line."""
        if self.needs_lossy(tile):
            return "Needs lossy"
        if self.status(tile) is Status.FAILS:
            return "Left out"
        if tile.placement and tile.placement.clashes:
            return (
                "Taken: skipped"
                if tile.placement.skipped
                else "Replaces"
                if tile.placement.replaces
                else "Taken: renamed"
            )
        paths = (tile.candidate.paths[0], *tile.candidate.copies)
        formats = ", ".join(
            dict.fromkeys(suffix_of(path)[1:].upper().replace("GLTF", "glTF") for path in paths)
        )
        look = tile.trial.outcome.look_after if tile.trial and self.is_tried(tile) else None
        about = f"{percent(look)} differs" if look and look > WORTH_MENDING else tile.kind.capitalize()
        return f"{about} · {formats}"

    def title(self, tile: Tile) -> str:
        return (
            tile.placement.base.rpartition("/")[2] if tile.placement and self.is_wanted(tile) else tile.stem
        )

    def rowCount(self, parent: Index = QModelIndex()) -> int:  # noqa: B008 (Qt's signature)
        return 0 if parent.isValid() else len(self.tiles)

    def flags(self, index: Index) -> Qt.ItemFlag:
        can_tick = index.isValid() and self.status(self.tiles[index.row()]) is not Status.FAILS
        return super().flags(index) | (
            Qt.ItemFlag.ItemIsUserCheckable if can_tick else Qt.ItemFlag.NoItemFlags
        )

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if not index.isValid():
            return None
        tile = self.tiles[index.row()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return printable(self.title(tile))
            case Qt.ItemDataRole.CheckStateRole:
                return Qt.CheckState.Checked if self.is_wanted(tile) else Qt.CheckState.Unchecked
            case Qt.ItemDataRole.AccessibleDescriptionRole:
                return self.hint(tile)
            case Qt.ItemDataRole.ToolTipRole:
                return tooltip(printable(tile.candidate.origin))
        return None

    def setData(self, index: Index, value: object, role: int = Qt.ItemDataRole.EditRole) -> bool:
        if not index.isValid() or role != Qt.ItemDataRole.CheckStateRole:
            return False
        self.tick([self.tiles[index.row()]], Qt.CheckState(value) is Qt.CheckState.Checked)
        return True

    def tick(self, tiles: Sequence[Tile], ticked: bool) -> None:
        for tile in tiles:
            tile.ticked = ticked
        self.settle()
