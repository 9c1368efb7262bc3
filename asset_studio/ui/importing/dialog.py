"""The import dialog: see what a download holds, tick what is wanted, and bring it in as one step."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from asset_studio.core.text import plural
from asset_studio.jobs.importing.batch import Batch, PackPlace, stage_import
from asset_studio.jobs.importing.candidate import Candidate
from asset_studio.jobs.importing.capacity import overflow
from asset_studio.jobs.importing.conversion import holds_only_clips
from asset_studio.jobs.importing.discovery import discover
from asset_studio.jobs.importing.triage import Doubt
from asset_studio.jobs.progress import Progress
from asset_studio.project.catalogue import Status
from asset_studio.ui.importing.details import CLASH_WORDS, TileDetails
from asset_studio.ui.importing.direct import DirectImport
from asset_studio.ui.importing.grid import TileGrid
from asset_studio.ui.importing.summary import finish_import
from asset_studio.ui.importing.tiles import Tiles
from asset_studio.ui.importing.trial_queue import TrialQueue
from asset_studio.ui.widgets.basic import text_label, with_clear_button
from asset_studio.ui.widgets.fields import choice, named
from asset_studio.ui.widgets.job_dialog import JobDialog
from asset_studio.ui.widgets.tab_page import OneLine
from asset_studio.ui.widgets.tile_painter import TilePainter
from asset_studio.ui.workspace import Workspace

_DOUBTS = {
    Doubt.CLASH: (
        "name is taken by another asset",
        "names are taken by other assets",
        "keep both, replace or skip",
    ),
    Doubt.LOSSY: ("file needs lossy repairs", "files need lossy repairs", "allow them to see what is lost"),
    Doubt.PICTURE: (
        "picture may be a sky or an image",
        "pictures may be skies or images",
        "choose under Import as",
    ),
    Doubt.EXPOSURE: (
        "sky holds more light than a PNG can",
        "skies hold more light than a PNG can",
        "choose the exposure, heading and size",
    ),
}


class ImportDialog(JobDialog):
    """Lists what some files, folders or zips hold, and imports what is ticked."""

    clips_left = Signal(list, bool)
    """The candidates that hold only clips, and whether the user has asked to add them to a character."""

    def __init__(self, workspace: Workspace, parent: QWidget, what: Sequence[Path] | DirectImport) -> None:
        """Given a drop, it opens on what there is to decide."""
        super().__init__(workspace, parent, "Import")
        self._drop = what if isinstance(what, DirectImport) else None
        self._adds_clips = False
        self.tiles = Tiles(workspace.project, self)
        self.trial_queue = TrialQueue(workspace, self.tiles, self._drop.trials if self._drop else None)
        self.grid = TileGrid(self.tiles, TilePainter(), self.trial_queue.want)
        self.details = TileDetails(workspace, self.tiles, lambda: self.grid.selected)
        self.search = named("Filter", with_clear_button(QLineEdit(placeholderText="Filter")))
        self.tick_all = QPushButton("Tick All", autoDefault=False)
        self.tick_none = QPushButton("Tick None", autoDefault=False)
        self.clash = choice("If a name is taken", CLASH_WORDS.values())
        self.lossy = QCheckBox("Allow lossy repairs")
        self.lossy.setToolTip("For files that load or look right in no other way")
        self.pack = named("Add to pack", QComboBox(editable=True, minimumContentsLength=12))
        self.pack.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.pack.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        if completer := self.pack.completer():  # in line, it would type over the name of a new pack
            completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        self.pack.addItems(["", *workspace.project.packs.state.by_name])
        if field := self.pack.lineEdit():
            field.setPlaceholderText("None")
        self.reason = text_label("", wrap=True)
        self.reason.setVisible(self._drop is not None)
        if isinstance(what, DirectImport):
            self._lay_out(f"Import {what.title}")
        else:
            self._lay_out(
                f"Import from {what[0].absolute().name if len(what) == 1 else plural(len(what), 'item')}"
            )

        self.details.add_clips.clicked.connect(self._add_clips)
        self.search.textChanged.connect(self.grid.filter)
        self.tick_all.clicked.connect(lambda: self.tiles.tick(self.grid.shown, True))
        self.tick_none.clicked.connect(lambda: self.tiles.tick(self.grid.shown, False))
        self.clash.activated.connect(self._take_choices)
        self.lossy.toggled.connect(self._take_choices)
        self.grid.selectionModel().currentChanged.connect(self._show_current)
        self.grid.selectionModel().selectionChanged.connect(self.details.steps.follow_selection)
        self.grid.verticalScrollBar().valueChanged.connect(self._on_scrolled)
        self.pack.currentTextChanged.connect(self.show_ready)
        self.tiles.settled.connect(self._on_settled)
        self.finished.connect(self._shut_down)
        if isinstance(what, DirectImport):
            self._take_over(what)
        else:
            self.run(lambda progress: discover(what, None, progress, self.runner(progress)), self._show_found)

    @property
    def _pack_name(self) -> str:
        return self.pack.currentText().strip()

    def show_ready(self) -> None:
        if self.busy:
            return
        tiles = self.tiles
        count = len(tiles.chosen())
        packs_more = bool(self._pack_name and self._drop and self._drop.owned)
        clashes = sum(
            bool(tile.placement and tile.placement.clashes) for tile in tiles.tiles if tiles.is_wanted(tile)
        )
        lossy = sum(map(tiles.needs_lossy, tiles.tiles))
        refused = sum(
            tiles.status(each) is Status.FAILS and not tiles.needs_lossy(each) for each in tiles.tiles
        )
        remarks = [f"{plural(clashes, 'name is', 'names are')} taken."] * bool(clashes)
        remarks += [f"{plural(lossy, 'file needs', 'files need')} lossy repairs."] * bool(lossy)
        remarks += [f"{plural(refused, 'file')} cannot be imported."] * bool(refused)
        status = " ".join(
            (f"{count:,} of {len(tiles.tiles):,} chosen.", *remarks, "The download is never changed.")
        )
        names = (tile.placement.name for tile in tiles.chosen() if tile.placement)
        warning = overflow(self.workspace.project, self._pack_name, names) if self._pack_name else None
        self.details.add_clips.setText(
            "Import the Rest, and Add the Clips to a Character…" if count else "Add the Clips to a Character…"
        )
        self.trial_queue.set_paused(False)
        self.set_ready(
            f"Import {plural(count, 'Asset')}" if count else "Pack the Rest" if packs_more else "Import",
            bool(count) or packs_more,
            warning or status,
            bool(warning),
        )

    def go(self) -> None:
        self.details.steps.flush()
        project, pack = self.workspace.project, self._pack_name
        requests = [self.tiles.request(tile) for tile in self.tiles.chosen()]
        self.trial_queue.set_paused(True)

        def stage(progress: Progress) -> Batch:
            converter = partial(self.trial_queue.trials.convert, run=self.runner(progress))
            return stage_import(project, requests, pack or None, progress, converter)

        self.commit(stage, self._apply, Batch.discard)

    def _add_clips(self) -> None:
        if self.busy:
            return
        self._adds_clips = True
        if self.tiles.chosen():
            self.go()
        else:
            self._hand_over_clips([])
            self.reject()

    def _hand_over_clips(self, found: Sequence[Candidate]) -> None:
        """`found` are those that were first converted by the import itself."""
        tiles = self.tiles.tiles
        if clips := [each.candidate for each in tiles if each.holds_only_clips or each.candidate in found]:
            self.clips_left.emit(clips, self._adds_clips)

    def _lay_out(self, title: str) -> None:
        label = OneLine()
        label.say(title, "title")
        self.search.setFixedWidth(170)
        above = QHBoxLayout()
        above.addWidget(label, 1)
        for widget in (self.search, self.tick_all, self.tick_none):
            above.addWidget(widget)
        below = QHBoxLayout()
        for text, combo in (("If a name is taken", self.clash), ("Add to pack", self.pack)):
            below.addWidget(text_label(text))
            below.addWidget(combo)
            below.addSpacing(12)
        below.addWidget(self.lossy)
        below.addStretch()
        left = QWidget()
        column = QVBoxLayout(left)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(10)
        column.addLayout(above)
        column.addWidget(self.reason)
        column.addWidget(self.grid, 1)
        column.addLayout(below)
        columns = QSplitter(childrenCollapsible=False, handleWidth=12)
        columns.addWidget(left)
        columns.addWidget(self.details)
        columns.setSizes([676, 500])
        columns.setStretchFactor(0, 1)
        body = QVBoxLayout(self.body)
        body.setContentsMargins(0, 0, 0, 0)
        body.addWidget(columns)

    def _take_over(self, drop: DirectImport) -> None:
        found = drop.found
        counts = Counter(found.doubts.values())
        reasons = [
            f"{plural(counts[each], one, many)}: {choose}."
            for each, (one, many, choose) in _DOUBTS.items()
            if counts[each]
        ]
        many = f"That is {plural(len(found.requests), 'asset')}. Untick what you do not want."
        self.reason.setText(many if found.is_large else " ".join(reasons))
        self.bar.hide()
        self.pack.setCurrentText(drop.place.name if drop.place else "")
        self._show_found([each.conversion.candidate for each in found.requests], found.doubts)

    def _show_found(self, candidates: Sequence[Candidate], first: Container[Candidate] = ()) -> None:
        self.tiles.add(candidates, first)
        if candidates:
            self.grid.setCurrentIndex(self.tiles.index(0))
            self.grid.setFocus(Qt.FocusReason.OtherFocusReason)
        else:
            hint = "Import takes glTF, FBX, OBJ, PLY and STL models, skies, sounds and pictures."
            self.details.comparison.show_message(
                "folder-search-outline", "There is nothing here to import", hint
            )

    def _take_choices(self) -> None:
        self.tiles.lossy = self.lossy.isChecked()
        self.tiles.on_clash = list(CLASH_WORDS)[self.clash.currentIndex()]
        self.tiles.settle()

    def _show_current(self) -> None:
        self.details.show_tile(self.grid.current)
        self._try_current()

    def _on_scrolled(self) -> None:
        self.trial_queue.forget_waiting()
        self.grid.viewport().update()
        self._try_current()

    def _on_settled(self) -> None:
        self._try_current()
        self.show_ready()

    def _try_current(self) -> None:
        if tile := self.grid.current:
            self.trial_queue.want(tile, first=True)

    def _apply(self, batch: Batch) -> bool:
        drop, place = self._drop, PackPlace(batch.pack) if batch.pack else None
        if drop and drop.place and place:
            place = drop.place if drop.place.name == place.name else replace(place, others=drop.place.others)
        if not finish_import(
            self.workspace, self.parentWidget() or self, batch, place, drop.owned if drop else ()
        ):
            return False
        clips = [each for each in batch.results if holds_only_clips(each.outcome)]
        self._hand_over_clips([each.request.conversion.candidate for each in clips])
        return True

    def _shut_down(self) -> None:
        self.trial_queue.close()
        self.details.shutdown()
