"""The browser: search, filters, and the assets of the game or the library as a tree, a grid or a table."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QEvent, QModelIndex, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent
from PySide6.QtWidgets import QMenu, QSlider, QStackedLayout, QVBoxLayout, QWidget

from asset_studio.jobs.preview.motion import TileSubject
from asset_studio.project.catalogue import Status
from asset_studio.project.query import Field, TextTerm
from asset_studio.ui.browser.columns import COLUMNS, NAME
from asset_studio.ui.browser.context_menu import selection_menu
from asset_studio.ui.browser.empty import empty_state
from asset_studio.ui.browser.entries import Entries
from asset_studio.ui.browser.filters import Chips, FilterMenu
from asset_studio.ui.browser.grid import AssetGrid
from asset_studio.ui.browser.groups import GroupMenu, grouped
from asset_studio.ui.browser.header import BrowserHeader, PlaceChooser
from asset_studio.ui.browser.labelling import LabelActions
from asset_studio.ui.browser.outline import Entry, Folder, name_of
from asset_studio.ui.browser.place_actions import PlaceActions
from asset_studio.ui.browser.place_list import PlacesPanel
from asset_studio.ui.browser.places import Place, Scope
from asset_studio.ui.browser.progress_row import ProgressRow
from asset_studio.ui.browser.results import Results
from asset_studio.ui.browser.search_field import SearchField, claims_escape
from asset_studio.ui.browser.selection_link import SelectionLink
from asset_studio.ui.browser.views import AssetTable, AssetTree, AssetView
from asset_studio.ui.widgets.basic import make_action, text_label, tool_button
from asset_studio.ui.widgets.hover_play import HoverPlay
from asset_studio.ui.widgets.tile_painter import TilePainter
from asset_studio.ui.widgets.viewers.controls import menu_button
from asset_studio.ui.workspace import Workspace

_MODES = {
    "tree": ("file-tree", "Ctrl+1"),
    "grid": ("view-grid-outline", "Ctrl+2"),
    "table": ("table", "Ctrl+3"),
}
_TILE_SIZES = (52, 66, 88, 112, 132, 176, 256)
_STATUS_SEARCHES = {
    Status.LOADS: "is:loads -is:fine -is:looks-wrong",
    Status.FINE: "is:fine",
    Status.LOOKS_WRONG: "is:looks-wrong",
    Status.FAILS: "is:failing",
    Status.IGNORED: "is:ignored",
}
_TYPING_PAUSE_MS = 500
"""Every filter is wrong while it is half typed, so an error waits for a pause."""
_MODE_KEY, _TILE_KEY = "browser/view", "browser/tile_size"


class BrowserPanel(QWidget):
    """Lets the user search, filter and pick the assets of a place."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Assets")
        self._workspace = workspace
        self._entries = entries = Entries(workspace)
        project, tile_painter = workspace.project, TilePainter()
        self.search = SearchField()
        self.place_actions = PlaceActions(workspace, self.search, self)
        make_list = partial(PlacesPanel, entries, tile_painter, self.place_actions)
        self.places = make_list(None)
        """A panel of its own, for the layout to place."""
        self.chooser = PlaceChooser(make_list)
        self.labels = LabelActions(entries, self)
        self.grouping = GroupMenu(workspace.settings, self)
        self.chips = Chips(project, self.search)
        self.search_error = text_label("", "note", wrap=True)
        self.count = text_label("", "dim")
        self.tree = AssetTree(entries, tile_painter)
        self.grid = AssetGrid(entries, tile_painter)
        self.hover = HoverPlay(workspace, self.grid, self._subject_at)
        self.table = AssetTable(entries, tile_painter)
        self.tile_slider = QSlider(Qt.Orientation.Horizontal)
        self.progress = ProgressRow(workspace)
        self._views: dict[str, AssetView] = {"tree": self.tree, "grid": self.grid, "table": self.table}
        self._results = Results(workspace, self.place_actions.outline, self)
        self._link = SelectionLink(workspace, list(self._views.values()), self)
        self._pages = QStackedLayout()
        self._error_delay = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._empty: QWidget | None = None
        self._unmatched_in: Place | None = None
        self._shown: Sequence[Entry] = []
        background = workspace.background
        self.engine_view = make_action(
            self,
            "Thumbnails as the Engine Draws Them",
            background.show_engine_view,
            "gamepad-variant-outline",
            checkable=True,
        )
        self.engine_view.setChecked(background.shows_engine_view)
        self._mode_actions = self._add_commands()
        self._lay_out()
        self._connect()
        self._show_place()
        self._restore()

    @property
    def view(self) -> AssetView:
        return self._link.view

    def set_mode(self, mode: str) -> None:
        """One of tree, grid and table."""
        had_focus = self.view.hasFocus()
        self._link.view = self._views[mode]
        self._mode_actions[mode].setChecked(True)
        self.tile_slider.setVisible(mode == "grid")
        self._workspace.settings.setValue(_MODE_KEY, mode)
        self._show_results(reveal=True, keep_place=False)
        if had_focus:
            self.view.setFocus()

    def focus_search(self) -> None:
        self.search.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self.search.selectAll()

    def show_only(self, status: Status) -> None:
        """Searches for the assets of one status; or, if that is the search already, clears it."""
        text, game = _STATUS_SEARCHES[status], Place(Scope.GAME)
        again = self.search.text() == text and self.place_actions.place == game
        self.place_actions.go_to(game)
        self.search.setText("" if again else text)

    def context_menu(self) -> QMenu:
        return selection_menu(self._workspace, self.place_actions, self)

    def event(self, event: QEvent) -> bool:
        # Both come up from a view, which has no use for Esc.
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and self.search.text():
            if not claims_escape(event) and event.type() == QEvent.Type.KeyPress:
                self.search.clear()
            return True
        return super().event(event)

    def _add_commands(self) -> dict[str, QAction]:
        commands = self._workspace.commands
        commands.add("Edit", make_action(self, "Find Assets", self.focus_search, "magnify", "Ctrl+F"))
        commands.add("Edit", self.place_actions.save_search)
        group, modes = QActionGroup(self), {}
        for mode, (glyph, keys) in _MODES.items():
            show = partial(self._choose_mode, mode)
            modes[mode] = group.addAction(
                make_action(self, f"Assets as a {mode.title()}", show, glyph, keys, True)
            )
            commands.add("View", modes[mode])
        for action in (self.engine_view, self.hover.models_action, self.hover.sounds_action):
            commands.add("View", action)
        commands.add("View", self.grouping.menuAction())
        sorting = QMenu("Sort the Table By", self)
        for section, column in enumerate(COLUMNS):
            sorting.addAction(column.title, partial(self._sort_by, section))
        commands.add("View", sorting.menuAction())
        commands.add("View", make_action(self, "Refresh from Disk", self._refresh, "refresh", "F5"))
        return modes

    def _lay_out(self) -> None:
        self.tile_slider.setRange(0, len(_TILE_SIZES) - 1)
        self.tile_slider.setPageStep(1)
        self.tile_slider.setFixedWidth(64)
        self.tile_slider.setAccessibleName("Thumbnail size")
        self.tile_slider.setToolTip("Thumbnail size (Ctrl and the wheel)")
        filters = FilterMenu(self._workspace, self.search, self.place_actions.save_search)
        header = BrowserHeader(
            self.chooser,
            self.count,
            (
                self.search,
                menu_button(filters, "filter-variant", "All filters, and saving the search"),
                menu_button(self.grouping, "format-list-group", "Group by kit, folder, kind or tag"),
                tool_button(self.engine_view),
            ),
            (self.tile_slider, *map(tool_button, self._mode_actions.values())),
            (self.chips, self.search_error),
        )
        self.search_error.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(header)
        layout.addLayout(self._pages, 1)
        layout.addWidget(self.progress)
        for view in self._views.values():
            self._pages.addWidget(view)

    def _connect(self) -> None:
        workspace, project = self._workspace, self._workspace.project
        for view in self._views.values():
            view.on_typed = self._type_into_search
            view.delegate.found_by = self._results.found_by
            view.doubleClicked.connect(self._bring)
            view.customContextMenuRequested.connect(self._show_context_menu)
        self.search.textChanged.connect(self._on_search_text)
        self._error_delay.timeout.connect(self.search_error.show)
        self.search.entered.connect(self._enter_results)
        self.search.left.connect(lambda: self.view.setFocus())
        self.tile_slider.valueChanged.connect(self._set_tile_size)
        self.grid.zoomed.connect(lambda steps: self.tile_slider.setValue(self.tile_slider.value() + steps))
        self.grid.delegate.playing = self.hover.picture
        self.grid.starred.connect(lambda entry: self.labels.toggle_favourite([entry]))
        self.table.resorted.connect(self._show_from_top)
        self.grouping.changed.connect(self._regroup)
        self.place_actions.place_changed.connect(self._go_to_place)
        self._results.relabelled.connect(self._show_labels)
        workspace.library.thumbnails_ready.connect(self._repaint)
        workspace.library.changed.connect(self._repaint)
        workspace.library.progressed.connect(self._renew_empty_page)
        workspace.listen(project.history.changed, self._renew_empty_page)  # a folder may have been made
        workspace.selection.changed.connect(self._follow_selection)
        self._results.changed.connect(self._show_results)
        self._results.replaced.connect(self._show_anew)
        self._results.reweighed.connect(self._sort_again)
        workspace.background.thumbnails_ready.connect(self._repaint)
        workspace.listen(project.catalogue.judged, self._repaint_judged)
        workspace.listen(project.catalogue.rescanned, self.chips.follow_game)
        workspace.listen(project.packs.changed, self.chips.follow_game)

    def _restore(self) -> None:
        settings = self._workspace.settings
        sizes = [str(size) for size in _TILE_SIZES]
        size, mode = str(settings.value(_TILE_KEY)), str(settings.value(_MODE_KEY))
        self.tile_slider.setValue(sizes.index(size) if size in sizes else 2)
        self._set_tile_size(self.tile_slider.value())
        self.set_mode(mode if mode in _MODES else "tree")

    def _choose_mode(self, mode: str, *_: object) -> None:
        self.set_mode(mode)
        self.view.setFocus()

    def _sort_by(self, section: int) -> None:
        self.set_mode("table")
        self.table.sort_by(section)

    def _set_tile_size(self, step: int) -> None:
        self.grid.set_tile_size(_TILE_SIZES[step])
        self._workspace.settings.setValue(_TILE_KEY, _TILE_SIZES[step])

    def _refresh(self) -> None:
        self._workspace.background.refresh(retry=True)
        self._workspace.library.service.refresh(retry=True)

    def _show_place(self) -> None:
        place = self.place_actions.place
        self.chooser.set_title(self.place_actions.outline.title(place))
        self.chips.set_for_game(place.scope is Scope.GAME)

    def _go_to_place(self) -> None:
        self._show_place()
        self._results.set_place(self.place_actions.place)

    def _follow_selection(self) -> None:
        """A file that is selected by name, in a folder that is no game, shows only among all its files."""
        if self._workspace.selection.current and self.place_actions.place.scope is Scope.OPENED:
            self.place_actions.go_to(Place(Scope.GAME))

    def _arranged(self) -> Sequence[Entry]:
        entries = self._results.entries
        return self.table.arrange(entries) if self.view is self.table else entries

    def _show_results(self, reveal: bool = False, keep_place: bool = True) -> None:
        """Only the view on show is filled."""
        view, results, searching = self.view, self._results, bool(self._results.query)
        self._shown = self._arranged()
        groups = (
            [] if view is self.table else grouped(self._entries, self._shown, self.grouping.by, searching)
        )
        if view is self.tree and results.primitives and not groups:
            self._shown = [*self._shown, *results.primitives]
        with self._link.rebuilding(reveal), view.keeping_place(keep_place):
            view.show_entries(self._shown, groups, searching)
        self.count.setText(f"{view.rows.root.count:,} found" if searching else f"{results.total:,}")
        self._show_page(searching)

    def _show_page(self, searching: bool) -> None:
        unmatched = searching and self._results.total > 0 and not self.view.rows.rowCount()
        before, self._unmatched_in = self._unmatched_in, self._results.place if unmatched else None
        if unmatched and before == self._unmatched_in:
            return  # one more letter that finds nothing
        had_focus = self._empty is not None and self._empty.isAncestorOf(self.window().focusWidget() or self)
        if self._empty:
            self._pages.removeWidget(self._empty)
            self._empty.hide()
            self._empty.deleteLater()
        self._empty = None
        if not self.view.rows.rowCount():
            self._empty = empty_state(self._workspace, self.place_actions, unmatched)
            self._pages.addWidget(self._empty)
        self._pages.setCurrentWidget(self._empty or self.view)
        if had_focus:
            (self._empty or self.view).setFocus()

    def _show_anew(self) -> None:
        """A search shows its best first. Without one, what is selected comes back into sight."""
        self._show_results(reveal=not self._results.query, keep_place=False)

    def _show_from_top(self) -> None:
        self._show_results(keep_place=False)

    def _regroup(self) -> None:
        if self.view is self.table:
            self.set_mode("grid")
        self._show_results(reveal=True, keep_place=False)

    def _show_labels(self) -> None:
        if self.grouping.follows_labels:
            self._show_results()
        self.view.viewport().update()

    def _renew_empty_page(self) -> None:
        if self._empty and not self._workspace.library.service.indexing:
            self._show_page(bool(self._results.query))

    def _sort_again(self) -> None:
        sorting = self.table.rows.sorting
        if self.view is self.table and sorting and sorting[0] is not NAME and self._arranged() != self._shown:
            self._show_results()

    def _repaint(self, names: frozenset[str]) -> None:
        self.view.repaint_rows(names)

    def _repaint_judged(self, names: frozenset[str]) -> None:
        if self._results.place.scope is Scope.GAME:
            self._repaint(names)
        else:
            self.view.viewport().update()  # by its facts, an item is known to be in the game

    def _subject_at(self, index: QModelIndex) -> TileSubject | None:
        entry = self.grid.rows.entry(index)
        if entry is None or isinstance(entry, Folder):
            return None
        sought = (each for each in self._results.query if isinstance(each, TextTerm) and not each.negated)
        return self._entries.subject(entry, next((e.values[0] for e in sought if e.field is Field.CLIP), ""))

    def _bring(self, index: QModelIndex) -> None:
        library = self._workspace.library.contents
        if isinstance(key := self.view.rows.entry(index), str) and not (
            library.opened or library.in_game(key)
        ):
            self._workspace.bring_requested.emit([key], None)

    def _on_search_text(self, text: str) -> None:
        error = self._results.set_text(text)
        self.search_error.setText(str(error or ""))
        if error:
            self._error_delay.start()
        else:
            self._error_delay.stop()
            self.search_error.hide()

    def _type_into_search(self, text: str) -> None:
        if text.strip() and text.isprintable():
            self.search.setFocus()
            self.search.end(False)
            self.search.insert(text)

    def _enter_results(self) -> None:
        view = self.view
        if self._shown and (self._results.query or not view.selectionModel().hasSelection()):
            self._link.select([best := name_of(self._shown[0])], best)
        view.setFocus()

    def _show_context_menu(self, place: QPoint) -> None:
        view, selection = self.view, self._workspace.selection
        if folder := view.folder_at(place):
            view.select_entries(folder.entries())
        if selection.names or selection.library_keys:
            self.context_menu().popup(view.viewport().mapToGlobal(place))
