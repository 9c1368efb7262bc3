"""The rows of one pack: each name with its thumbnail, live id, memory, download, other packs and failure."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QMimeData, QModelIndex, Qt, Signal
from PySide6.QtGui import QIcon

from asset_studio.core.text import format_bytes, percent, plural
from asset_studio.project.catalogue import Status
from asset_studio.project.looks import concerns
from asset_studio.project.packs.state import Pack
from asset_studio.project.rehearsal.overview import Overview
from asset_studio.project.rehearsal.suggestions import Suggestion
from asset_studio.targets.findings import findings
from asset_studio.targets.steps import Entry, Manifest
from asset_studio.ui.pack_editor import PackEditor, import_dropped
from asset_studio.ui.packs.transfer import RowsMime, TakesNames, names_in
from asset_studio.ui.theme import colors, icon, note_icon, status_icon
from asset_studio.ui.widgets.cells import Cell, Column, Index
from asset_studio.ui.widgets.tile_painter import kind_glyph
from asset_studio.ui.workspace import Workspace

NAME, ID, MEMORY, DOWNLOAD, OTHERS, STATUS = range(6)

_Flag = Qt.ItemFlag


class RowsModel(TakesNames):
    """Gives each name of one pack a row, and takes edits and drops."""

    placed = Signal(list)
    """The names that a drop has just put in the pack, or moved."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(_columns(True))
        self.pack: Pack | None = None
        self._workspace = workspace
        self._project = workspace.project
        self._editor = PackEditor(workspace)
        self.overview = self._project.rehearsal.overview
        self._live: Manifest | None = None

    @property
    def names(self) -> tuple[str, ...]:
        return self.pack.assets if self.pack else ()

    def show_pack(self, pack: Pack | None) -> None:
        rehearsal = self._project.rehearsal
        self.pack, self.overview = pack, rehearsal.overview
        self._live = rehearsal.run.host.manifests.get(pack.name) if pack else None
        self.show_columns(_columns(self._project.target.has_ids), len(self.names))

    def suggestion(self, row: int) -> Suggestion | None:
        entry = self._entry(row)
        if entry and entry.failure in ("missing", "refused"):
            return self._project.rehearsal.suggester.suggest(entry.name)
        return None

    def fault(self, row: int) -> str | None:
        """Why the row does not load, with what to do about an unknown name."""
        entry = self._entry(row)
        if entry is None or not entry.failure:
            return None
        if entry.failure == "missing":
            return f'There is no "{entry.name}". {self._project.rehearsal.suggester.remedy(entry.name)}'
        return f"{entry.name}: {entry.reason}"

    def cell(self, row: int, column: int) -> Cell:
        name = self.names[row]
        if column == NAME:
            return Cell(name, icon=self._thumbnail(row), editable_text=name)
        if column == ID:
            return self._id_cell(row)
        if column == MEMORY:
            memory = self.overview.memory(name)
            return Cell(format_bytes(memory) if memory else "", colors().dim)
        if column == DOWNLOAD:
            return download_cell(self.overview, name)
        if column == OTHERS and self.pack:
            return Cell(", ".join(self.overview.other_holders(self.pack).get(name, ())), colors().dim)
        return self._status_cell(row)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if not index.isValid():
            return _Flag.ItemIsDropEnabled
        flags = _Flag.ItemIsEnabled | _Flag.ItemIsSelectable | _Flag.ItemIsDragEnabled
        return flags | _Flag.ItemIsEditable if index.column() == NAME else flags

    def setData(self, index: Index, value: Any, role: int = Qt.ItemDataRole.EditRole) -> bool:
        return bool(self.pack and value and self._editor.respell(self.pack.name, {index.row(): str(value)}))

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        rows = sorted({index.row() for index in indexes})
        return RowsMime(self.pack.name if self.pack else "", rows, [self.names[row] for row in rows])

    def dropMimeData(
        self, data: QMimeData, action: Qt.DropAction, row: int, column: int, parent: Index
    ) -> bool:
        before = row if row >= 0 else parent.row() if parent.isValid() else len(self.names)
        pack = self.pack.name if self.pack else self._editor.state.free_pack_name("pack")
        if import_dropped(self._workspace, data, pack, before):
            return True
        if isinstance(data, RowsMime) and data.pack == pack:
            changed = self._editor.reorder(pack, data.rows, before)
        else:
            changed = self._editor.add(pack, names_in(data), before)
        self.placed.emit(names_in(data))
        return changed

    def _live_entry(self, row: int) -> Entry | None:
        return self._live.entries[row] if self._live else None

    def _entry(self, row: int) -> Entry | None:
        """What the name has in the run, or else what it would get with its pack loaded alone."""
        if (live := self._live_entry(row)) or not self.pack:
            return live
        alone = self.overview.usage(self.pack).entries
        return alone[row] if alone else None

    def _thumbnail(self, row: int) -> QIcon:
        entry = self._entry(row)
        if entry and entry.failure in ("missing", "refused"):
            return icon("help-box-outline", colors().bad)
        pixmap = self._workspace.background.pixmap(self.overview.replayer.asset_name(self.names[row]))
        glyph = kind_glyph(self._project.target.naming.kind_of(self.names[row]), self.names[row])
        return QIcon(pixmap) if pixmap else icon(glyph, colors().dim)

    def _id_cell(self, row: int) -> Cell:
        entry = self._live_entry(row)
        if entry is None:
            return Cell("–", colors().dim, tip="Not loaded. Tick the pack to load it.")
        color = colors().bad if entry.failure else None
        if not self._project.target.has_ids:
            return Cell(
                "failed" if entry.failure else "loaded", color, tip=entry.url or "Refused: it has no URL"
            )
        clips = (
            f", with {plural(len(entry.clips), 'clip')} from id {entry.clips[0].id}" if entry.clips else ""
        )
        return Cell(str(entry.id), color, tip=f"id {entry.id}{clips}")

    def _status_cell(self, row: int) -> Cell:
        entry, palette = self._entry(row), colors()
        if entry and entry.failure:
            if near := self.suggestion(row):
                tip = f"{self.fault(row)} Click to use it."
                return Cell(f"Use {near.name}", palette.accent, icon("auto-fix", palette.accent), tip)
            text = "no such asset" if entry.failure == "missing" else entry.reason or ""
            return Cell(text, palette.bad, status_icon(Status.FAILS), self.fault(row))
        name = self.overview.replayer.asset_name(self.names[row])
        if verdict := self._project.catalogue.verdict(name):
            if self._project.catalogue.awaits_look(name):
                return Cell("measuring…", palette.dim)
            look = self._project.catalogue.look(name)
            notes = [
                each.message
                for each in concerns(findings(verdict), look, self._project.target.traits)
                if not each.harmless
            ]
            if look and look.looks_wrong:
                words = f"looks wrong · {percent(look.share)}"
                return Cell(words, palette.note, status_icon(Status.LOOKS_WRONG), "\n".join(notes))
            return Cell(notes[0], palette.dim, note_icon(), "\n".join(notes)) if notes else Cell()
        return Cell("checking…" if self._project.catalogue.get(name) else "built in", palette.dim)


def download_cell(overview: Overview, name: str) -> Cell:
    files = overview.files([name])
    text = format_bytes(sum(files.values())) if files else ""
    return Cell(text, colors().dim, tip=f"{text} in {len(files)} files" if len(files) > 1 else None)


def _columns(has_ids: bool) -> tuple[Column, ...]:
    return (
        Column("Name", 140, share=0.26 if has_ids else 0.3, icon_size=22, elide=Qt.TextElideMode.ElideMiddle),
        Column("Id" if has_ids else "Run", 56, numeric=has_ids),
        Column("Memory", 62, numeric=True),
        Column("Download", 72, numeric=True),
        Column("Also in", 76, fits=True),
        Column("Status"),
    )
