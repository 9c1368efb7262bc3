"""One open game's panels, laid out."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from asset_studio.ui.add_clips.actions import AddClipsActions
from asset_studio.ui.banners import Banners
from asset_studio.ui.browser.panel import BrowserPanel
from asset_studio.ui.commands import MENUS
from asset_studio.ui.files.actions import FileActions
from asset_studio.ui.game_settings.actions import SettingsActions
from asset_studio.ui.importing.actions import ImportActions
from asset_studio.ui.importing.drop_bar import DropBar
from asset_studio.ui.inspector.panel import InspectorPanel
from asset_studio.ui.layouts.area import PanelArea
from asset_studio.ui.layouts.memory import BROWSER_MODE_KEY, LayoutState, carry_over
from asset_studio.ui.layouts.model_picker import ModelPicker
from asset_studio.ui.layouts.panel_buttons import PanelButtons
from asset_studio.ui.layouts.switcher import LayoutSwitcher
from asset_studio.ui.layouts.table import Panel, WindowLayout
from asset_studio.ui.packs.panel import PacksPanel
from asset_studio.ui.packs.saving import PackSaving
from asset_studio.ui.preview.pane import PreviewPane
from asset_studio.ui.recipes.rebuild import RecipeRebuilder
from asset_studio.ui.recipes.tab import RecipeTab
from asset_studio.ui.rehearsal.panel import RehearsalPanel
from asset_studio.ui.repair.actions import RepairActions
from asset_studio.ui.ship.actions import ShipActions
from asset_studio.ui.source.actions import SourceActions
from asset_studio.ui.status_bar import StatusBar
from asset_studio.ui.toolbar import Toolbar
from asset_studio.ui.undo import UndoActions
from asset_studio.ui.widgets.child_windows import lay_over_opengl
from asset_studio.ui.widgets.dialogs import show_error
from asset_studio.ui.workspace import Workspace

Built = TypeVar("Built")


class GameView(QWidget):
    """Lays out one open game's panels, and connects them."""

    def __init__(
        self, workspace: Workspace, open_action: QAction, parent: QWidget, layout: str | None = None
    ) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.banners = Banners()
        self.status = StatusBar(workspace)
        workspace.offered.connect(self.banners.offer)
        workspace.offered_when_free.connect(self.banners.offer_when_free)
        workspace.withdrawn.connect(self.banners.dismiss)
        workspace.reported.connect(lambda error: show_error(self, error))

        self.undo = self._group(lambda: UndoActions(workspace, self))
        self.importing = self._group(lambda: ImportActions(workspace, self))
        self.saving = self._group(lambda: PackSaving(workspace, self))
        workspace.commands.add("File", self.saving.save_action)
        workspace.commands.separate("File")
        self.game_settings = self._group(lambda: SettingsActions(workspace, self))
        self.repairs = self._group(lambda: RepairActions(workspace, self))
        self.rebuilder = self._group(lambda: RecipeRebuilder(workspace, self))
        self.files = self._group(lambda: FileActions(workspace, self))
        self.browser = self._group(lambda: BrowserPanel(workspace))
        self.preview = self._group(lambda: PreviewPane(workspace))
        self.inspector = self._group(
            lambda: InspectorPanel(workspace, self.preview.controller, self.preview.playback)
        )
        self.recipe = self._group(lambda: RecipeTab(workspace, self.preview.controller))
        self.inspector.add_editing_tab(self.recipe)
        self.add_clips = self._group(
            lambda: AddClipsActions(workspace, self.preview.controller, self.preview.playback, self)
        )
        self.add_clips.shown.connect(self._make_way_for_clips)
        self.packs = self._group(lambda: PacksPanel(workspace))
        self.rehearsal = self._group(lambda: RehearsalPanel(workspace))
        self.source = self._group(lambda: SourceActions(workspace, self))
        self.shipping = self._group(lambda: ShipActions(workspace, self, self.saving.save))
        for panel in (self.browser, self.preview):
            panel.addActions(self.files.keyed)
        self.area = PanelArea(self)
        workspace.closing.connect(self.area.shutdown)
        self._add_panels()
        self.layouts = LayoutSwitcher(workspace, self.area)
        self.panel_buttons = PanelButtons(self.layouts)
        self.status.add_corner(self.panel_buttons)
        self.model_picker = ModelPicker(workspace)
        self.toolbar = Toolbar(
            workspace,
            (open_action, self.importing.import_action, self.saving.save_action, self.shipping.ship_action),
            (self.undo.undo, self.undo.redo),
            self.layouts.layout_actions.values(),
            self.model_picker,
            self.game_settings.action,
        )
        self.toolbar.status_chosen.connect(self.browser.show_only)
        self.toolbar.problems_requested.connect(self.rehearsal.show_problems)
        self.rehearsal.problems.code_failed.connect(self.toolbar.count_code_failures)

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.toolbar)
        column.addWidget(self.banners)
        column.addWidget(self.area, 1)
        column.addWidget(self.status)
        self.drop_bar = DropBar(workspace, self, self.packs.isVisible)
        lay_over_opengl(self.drop_bar)
        self._connect_layouts()
        carry_over(workspace.settings, self.browser.tile_slider.value())
        self.layouts.start(layout)

    @property
    def busy(self) -> bool:
        return any(
            part.busy for part in (self.workspace, self.preview, self.recipe, self.rehearsal, self.toolbar)
        )

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            self.area.go_to(Panel.ASSETS if Panel.ASSETS in self.area.in_sight else self.area.in_use)

    def add_to_library(self, paths: list[str]) -> None:
        self.area.reveal(Panel.ASSETS)
        self.browser.place_actions.add(paths)

    def shutdown(self) -> None:
        self.layouts.save()
        self.preview.shutdown()
        self.workspace.close()

    def _group(self, build: Callable[[], Built]) -> Built:
        """The commands that one part adds stand together in each menu."""
        part = build()
        for menu in MENUS:
            self.workspace.commands.separate(menu)
        return part

    def _add_panels(self) -> None:
        area = self.area
        area.add(Panel.PLACES, self.browser.places)
        area.add(Panel.ASSETS, self.browser)
        area.add(Panel.PREVIEW, self.preview)
        side = area.add(Panel.INSPECTOR, self.inspector)
        side.addWidget(self.recipe.footer)
        side.addWidget(self.add_clips.holder, 1)
        area.add(Panel.PACKS, self.packs)
        area.add(Panel.IDS, self.rehearsal)
        area.add(Panel.MANIFEST, self.rehearsal.manifest_tabs)
        area.add(Panel.LOG, self.rehearsal.log_tabs)

    def _connect_layouts(self) -> None:
        workspace, area = self.workspace, self.area
        self.layouts.leaving.connect(self._note_browser)
        self.layouts.entering.connect(self._suit_layout)
        area.arranged.connect(self._offer_picker)
        area.arranged.connect(self.recipe.mark)
        for request, panel in (
            (workspace.pack_row_requested, Panel.PACKS),
            (workspace.pack_preview_requested, Panel.PREVIEW),
            (self.recipe.wanted, Panel.INSPECTOR),
            (self.toolbar.status_chosen, Panel.ASSETS),
        ):
            request.connect(lambda *_, panel=panel: area.reveal(panel))
        self.rehearsal.page_wanted.connect(area.reveal_holder)

    def _note_browser(self, state: LayoutState) -> None:
        state.browser_mode = str(self.workspace.settings.value(BROWSER_MODE_KEY))
        state.tile_step = self.browser.tile_slider.value()

    def _suit_layout(self, layout: WindowLayout, state: LayoutState) -> None:
        self.rehearsal.spread(Panel.LOG in layout.root.panels)
        mode = state.browser_mode if state.browser_mode in ("tree", "grid", "table") else layout.browser_mode
        if mode != self.workspace.settings.value(BROWSER_MODE_KEY):
            self.browser.set_mode(mode)
        self.browser.tile_slider.setValue(state.tile_step)

    def _offer_picker(self) -> None:
        in_sight = self.area.in_sight
        self.toolbar.offer_picker(Panel.PREVIEW in in_sight and Panel.ASSETS not in in_sight)

    def _make_way_for_clips(self, is_open: bool) -> None:
        if not is_open and self.area.in_use is Panel.INSPECTOR and Panel.PREVIEW in self.area.in_sight:
            self.area.go_to(Panel.PREVIEW)  # or Qt hands the keyboard to some button
        for widget in (self.inspector, self.recipe.footer):
            widget.setVisible(not is_open)
        if is_open:
            self.area.reveal(Panel.PREVIEW)
            self.area.reveal(Panel.INSPECTOR)
