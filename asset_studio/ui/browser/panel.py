"""The left panel: search, filters, and the game's assets as a tree, a grid or a table."""

from functools import partial

from PySide6.QtCore import QEvent, QItemSelectionModel, QPoint, Qt, QTimer
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSlider, QStackedLayout, QToolButton, QVBoxLayout, QWidget

from asset_studio.project.catalogue import Status
from asset_studio.targets.verdict import Asset
from asset_studio.ui.browser.columns import COLUMNS, NAME
from asset_studio.ui.browser.empty import empty_state
from asset_studio.ui.browser.filters import Chips, FilterMenu
from asset_studio.ui.browser.outline import Folder
from asset_studio.ui.browser.progress_row import ProgressRow
from asset_studio.ui.browser.results import Results
from asset_studio.ui.browser.search_field import SearchField, claims_escape
from asset_studio.ui.browser.selection_link import SelectionLink
from asset_studio.ui.browser.views import AssetGrid, AssetTable, AssetTree, AssetView
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import make_action, text_label, tool_button
from asset_studio.ui.widgets.tile_painter import TilePainter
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
    """Lets the user search, filter and pick the game's assets."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Assets")
        self._workspace = workspace
        project, tile_painter = workspace.project, TilePainter(workspace)
        self.search = SearchField()
        self.places = QWidget(self)
        self.places.hide()
        self.chips = Chips(project, self.search)
        self.search_error = text_label("", "note", wrap=True)
        self.count = text_label("", "dim")
        self.tree = AssetTree(project, tile_painter)
        self.grid = AssetGrid(project, tile_painter)
        self.table = AssetTable(project, tile_painter)
        self.tile_slider = QSlider(Qt.Orientation.Horizontal)
        self.progress = ProgressRow(workspace.background)
        self._views: dict[str, AssetView] = {"tree": self.tree, "grid": self.grid, "table": self.table}
        self._results = Results(workspace, self)
        self._link = SelectionLink(workspace, list(self._views.values()), self)
        self._pages = QStackedLayout()
        self._error_delay = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._empty: QWidget | None = None
        self._shown: list[Asset] = []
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
        self._show_results(reveal=True)
        if had_focus:
            self.view.setFocus()

    def focus_search(self) -> None:
        self.search.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self.search.selectAll()

    def show_only(self, status: Status) -> None:
        """Searches for the assets of one status; or, if that is the search already, clears it."""
        text = _STATUS_SEARCHES[status]
        self.search.setText("" if self.search.text() == text else text)

    def context_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions(self._workspace.commands.actions("Asset"))
        return menu

    def event(self, event: QEvent) -> bool:
        # Both come up from a view, which has no use for Esc.
        if isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Escape and self.search.text():
            if not claims_escape(event) and event.type() == QEvent.Type.KeyPress:
                self.search.clear()
            return True
        return super().event(event)

    def _add_commands(self) -> dict[str, QAction]:
        commands, background = self._workspace.commands, self._workspace.background
        commands.add("Edit", make_action(self, "Find Assets", self.focus_search, "magnify", "Ctrl+F"))
        group, modes = QActionGroup(self), {}
        for mode, (glyph, keys) in _MODES.items():
            show = partial(self._choose_mode, mode)
            modes[mode] = group.addAction(
                make_action(self, f"Assets as a {mode.title()}", show, glyph, keys, True)
            )
            commands.add("View", modes[mode])
        commands.add("View", self.engine_view)
        sorting = QMenu("Sort the Table By", self)
        for section, column in enumerate(COLUMNS):
            sorting.addAction(column.title, partial(self._sort_by, section))
        commands.add("View", sorting.menuAction())
        refresh = partial(background.refresh, retry=True)
        commands.add("View", make_action(self, "Refresh from Disk", refresh, "refresh", "F5"))
        return modes

    def _lay_out(self) -> None:
        self.tile_slider.setRange(0, len(_TILE_SIZES) - 1)
        self.tile_slider.setPageStep(1)
        self.tile_slider.setFixedWidth(64)
        self.tile_slider.setAccessibleName("Thumbnail size")
        self.tile_slider.setToolTip("Thumbnail size (Ctrl and the wheel)")
        title = QHBoxLayout()
        title.setSpacing(2)
        title.addWidget(text_label("Assets", "heading"))
        title.addSpacing(6)
        title.addWidget(self.count, 1)
        title.addWidget(self.tile_slider)
        title.addSpacing(4)
        for action in self._mode_actions.values():
            title.addWidget(tool_button(action))

        filters = QToolButton(autoRaise=True, popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        filters.setIcon(icon("filter-variant"))
        filters.setAccessibleName("All filters")
        filters.setToolTip("All filters")
        filters.setMenu(FilterMenu(self._workspace.project, self.search))
        searching = QHBoxLayout()
        searching.setSpacing(4)
        searching.addWidget(self.search, 1)
        searching.addWidget(filters)
        searching.addWidget(tool_button(self.engine_view))

        top = QVBoxLayout()
        top.setContentsMargins(10, 6, 6, 6)
        top.setSpacing(6)
        top.addLayout(title)
        top.addLayout(searching)
        top.addWidget(self.chips)
        top.addWidget(self.search_error)
        self.search_error.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addLayout(top)
        layout.addLayout(self._pages, 1)
        layout.addWidget(self.progress)
        for view in self._views.values():
            self._pages.addWidget(view)

    def _connect(self) -> None:
        workspace, project = self._workspace, self._workspace.project
        for view in self._views.values():
            view.on_typed = self._type_into_search
            view.delegate.found_by = self._results.search.found_by
            view.customContextMenuRequested.connect(self._show_context_menu)
        self.search.textChanged.connect(self._on_search_text)
        self._error_delay.timeout.connect(self.search_error.show)
        self.search.entered.connect(self._enter_results)
        self.search.left.connect(lambda: self.view.setFocus())
        self.tile_slider.valueChanged.connect(self._set_tile_size)
        self.grid.zoomed.connect(lambda steps: self.tile_slider.setValue(self.tile_slider.value() + steps))
        self.table.resorted.connect(self._show_from_top)
        self._results.changed.connect(self._show_results)
        self._results.reweighed.connect(self._sort_again)
        workspace.background.thumbnails_ready.connect(self._repaint)
        workspace.listen(project.catalogue.judged, self._repaint)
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

    def _arranged(self) -> list[Asset]:
        assets = self._results.assets
        return list(self.table.arrange(assets)) if self.view is self.table else assets

    def _show_results(self, reveal: bool = False) -> None:
        """Only the view on show is filled."""
        view, searching = self.view, bool(self._results.query)
        scrolled = view.verticalScrollBar().value()
        self._shown = self._arranged()
        with self._link.rebuilding(reveal):
            view.show_assets(self._shown, searching)
            view.doItemsLayout()
            view.verticalScrollBar().setValue(scrolled)
        listed = len(self._workspace.project.catalogue.assets) or view.rows.root.count
        self.count.setText(f"{view.rows.root.count:,} found" if searching else f"{listed:,}")
        self._show_page(searching)

    def _show_page(self, searching: bool) -> None:
        if self._empty:
            self._pages.removeWidget(self._empty)
            self._empty.hide()
            self._empty.deleteLater()
        self._empty = None if self.view.rows.rowCount() else empty_state(self._workspace.project, searching)
        if self._empty:
            self._pages.addWidget(self._empty)
        self._pages.setCurrentWidget(self._empty or self.view)

    def _show_from_top(self) -> None:
        self._show_results()
        self.view.scrollToTop()

    def _sort_again(self) -> None:
        sorting = self.table.rows.sorting
        if self.view is self.table and sorting and sorting[0] is not NAME and self._arranged() != self._shown:
            self._show_results()

    def _repaint(self, names: frozenset[str]) -> None:
        self.view.repaint_rows(names)

    def _on_search_text(self, text: str) -> None:
        before = self._results.query
        error = self._results.set_text(text)
        self.search_error.setText(str(error or ""))
        if error:
            self._error_delay.start()
        else:
            self._error_delay.stop()
            self.search_error.hide()
        if self._results.query != before:
            self.view.scrollToTop()
            if not self._results.query:
                self._link.reveal_current()

    def _type_into_search(self, text: str) -> None:
        if text.strip() and text.isprintable():
            self.search.setFocus()
            self.search.end(False)
            self.search.insert(text)

    def _enter_results(self) -> None:
        view = self.view
        best = next((each for each in self._shown if view.rows.index_of(each.name).isValid()), None)
        if best and (self._results.query or not view.selectionModel().hasSelection()):
            self._workspace.selection.select([best.name])
        view.setFocus()

    def _show_context_menu(self, place: QPoint) -> None:
        view = self.view
        index = view.indexAt(place)
        if isinstance(folder := view.rows.entry(index), Folder):
            names = [asset.name for each in folder.walk() for asset in each.assets]
            view.selectionModel().select(
                view.rows.selection_of(names), QItemSelectionModel.SelectionFlag.ClearAndSelect
            )
        if self._workspace.selection.names:
            self.context_menu().popup(view.viewport().mapToGlobal(place))
