"""The Manifests of the packs that are loaded, the newest first."""

from bisect import bisect_right
from itertools import accumulate

from asset_studio.core.text import plural
from asset_studio.project.catalogue import Status
from asset_studio.targets.steps import Entry, Manifest
from asset_studio.ui.theme import colors, status_icon
from asset_studio.ui.widgets.cells import URL_COLUMN, Cell, CellModel, Column
from asset_studio.ui.widgets.tab_page import TabPage
from asset_studio.ui.widgets.table import Table
from asset_studio.ui.workspace import Workspace

_PACK, _NAME, _ID, _MORE = range(4)
_WITH_IDS = (
    Column("Pack", 84, fits=True),
    Column("Name", 150, fits=True),
    Column("Id", 62, numeric=True, fits=True),
    Column("Clips, length or size"),
)
_WITH_URLS = (Column("Pack", 84, fits=True), Column("Path"), URL_COLUMN)
_CLIPS_SHOWN = 12


class ManifestModel(CellModel):
    """Gives each entry of some Manifests a row."""

    def __init__(self) -> None:
        super().__init__(_WITH_IDS)
        self._manifests: list[Manifest] = []
        self._starts = [0]

    def show_manifests(self, manifests: list[Manifest], has_ids: bool) -> None:
        self._manifests = manifests
        self._starts = list(accumulate(map(len, manifests), initial=0))
        self.show_columns(_WITH_IDS if has_ids else _WITH_URLS, self._starts[-1])

    def place(self, row: int) -> tuple[Manifest, int]:
        at = bisect_right(self._starts, row) - 1
        return self._manifests[at], row - self._starts[at]

    def cell(self, row: int, column: int) -> Cell:
        manifest, index = self.place(row)
        entry = manifest.entries[index]
        color = colors().bad if entry.failure else None
        if column == _PACK:
            return Cell(manifest.pack, colors().dim)
        if column == _NAME:
            return Cell(entry.name, color, status_icon(Status.FAILS) if entry.failure else None)
        if column == _ID:
            return Cell(str(entry.id) if self.columns == _WITH_IDS else entry.url or "empty: refused", color)
        clips = "\n".join(
            f"{clip.id}  {clip.name}, {clip.duration:.2f} s" for clip in entry.clips[:_CLIPS_SHOWN]
        )
        more = f"\nand {len(entry.clips) - _CLIPS_SHOWN} more" if len(entry.clips) > _CLIPS_SHOWN else ""
        return Cell(_more(entry), colors().dim, tip=clips + more or None)


def _more(entry: Entry) -> str:
    if entry.clips:
        first, last = entry.clips[0].id, entry.clips[-1].id
        return f"{plural(len(entry.clips), 'clip')}, " + (
            f"id {first}" if first == last else f"ids {first}–{last}"
        )
    if entry.duration:
        return f"{entry.duration:.2f} s"
    return "{} × {}".format(*entry.size) if any(entry.size) else entry.reason or ""


class Manifests(TabPage):
    """Shows what the Loads of the loaded packs returned."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.model = ManifestModel()
        self.table = Table(self.model, "Manifests", "Tick a pack to see what its Load returns.")
        self.table.chosen.connect(self._choose)
        self.body.addWidget(self.table)

    def refresh(self) -> None:
        manifests = list(reversed(self.rehearsal.run.host.manifests.values()))
        self.model.show_manifests(manifests, self.workspace.project.target.has_ids)

    def _choose(self, row: int) -> None:
        manifest, index = self.model.place(row)
        self.workspace.pack_row_requested.emit(manifest.pack, index)
