"""One open game's panels, laid out."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QFrame, QSplitter, QVBoxLayout, QWidget

from asset_studio.ui.add_clips.actions import AddClipsActions
from asset_studio.ui.banners import Banners
from asset_studio.ui.browser.panel import BrowserPanel
from asset_studio.ui.commands import MENUS
from asset_studio.ui.files.actions import FileActions
from asset_studio.ui.importing.actions import ImportActions
from asset_studio.ui.inspector.panel import InspectorPanel
from asset_studio.ui.packs.panel import PacksPanel
from asset_studio.ui.packs.saving import PackSaving
from asset_studio.ui.preview.pane import PreviewPane
from asset_studio.ui.recipes.rebuild import RecipeRebuilder
from asset_studio.ui.recipes.tab import RecipeTab
from asset_studio.ui.rehearsal.panel import RehearsalPanel
from asset_studio.ui.repair.actions import RepairActions
from asset_studio.ui.source.actions import SourceActions
from asset_studio.ui.status_bar import StatusBar
from asset_studio.ui.toolbar import Toolbar
from asset_studio.ui.undo import UndoActions
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.widgets.dialogs import show_error
from asset_studio.ui.workspace import Workspace

Built = TypeVar("Built")

# Each splitter's sizes, and the one child that takes up a change in the window's size.
_LAYOUT = {"top": ([290, 830, 320], 1), "bottom": ([880, 560], 0), "rows": ([570, 240], 0)}


class GameView(QWidget):
    """Lays out one open game's panels, and connects them."""

    def __init__(self, workspace: Workspace, open_action: QAction, parent: QWidget) -> None:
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
        for panel in (self.browser, self.preview):
            panel.addActions(self.files.keyed)
        self.toolbar = Toolbar(
            workspace,
            (open_action, self.importing.import_action, self.saving.save_action),
            (self.undo.undo, self.undo.redo),
        )
        self.toolbar.status_chosen.connect(self.browser.show_only)

        # From the outside in: Qt restyles all that a widget holds each time that it gets a new parent.
        rows = _splitter(Qt.Orientation.Vertical, self)
        top = _splitter(Qt.Orientation.Horizontal, rows, self.browser, self.preview, self.inspector)
        self._put_below(self.inspector, self.recipe.footer, self.add_clips.holder)
        bottom = _splitter(Qt.Orientation.Horizontal, rows, self.packs, self.rehearsal)
        self._splitters = {"top": top, "bottom": bottom, "rows": rows}
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.toolbar)
        column.addWidget(self.banners)
        column.addWidget(rows, 1)
        column.addWidget(self.status)
        self._add_view_commands()
        self.reset_layout()
        self._restore_layout()

    @property
    def busy(self) -> bool:
        return any(
            part.busy for part in (self.workspace, self.preview, self.recipe, self.rehearsal, self.toolbar)
        )

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            _focus(self.browser)

    def reset_layout(self) -> None:
        for name, (sizes, stretchy) in _LAYOUT.items():
            self._splitters[name].setSizes(sizes)
            self._splitters[name].setStretchFactor(stretchy, 1)
        self._splitters["bottom"].setStretchFactor(1, 1)

    def shutdown(self) -> None:
        for name, splitter in self._splitters.items():
            self.workspace.settings.setValue(f"layout/{name}", splitter.saveState())
        self.preview.shutdown()
        self.workspace.close()

    def _group(self, build: Callable[[], Built]) -> Built:
        """The commands that one part adds stand together in each menu."""
        part = build()
        for menu in MENUS:
            self.workspace.commands.separate(menu)
        return part

    def _put_below(self, panel: QWidget, footer: QWidget, stand_in: QWidget) -> None:
        if (frame := panel.parentWidget()) and isinstance(column := frame.layout(), QVBoxLayout):
            column.setSpacing(0)
            column.setStretchFactor(panel, 1)
            column.addWidget(footer)
            column.addWidget(stand_in, 1)

    def _make_way_for_clips(self, is_open: bool) -> None:
        for widget in (self.inspector, self.recipe.footer):
            widget.setVisible(not is_open)
        if is_open and not self._splitters["top"].sizes()[-1]:
            self._splitters["top"].setSizes(_LAYOUT["top"][0])

    def _add_view_commands(self) -> None:
        for at, (text, panel) in enumerate(
            (
                ("Assets", self.browser),
                ("Preview", self.preview),
                ("Inspector", self.inspector),
                ("Packs", self.packs),
                ("Ids", self.rehearsal),
            ),
            1,
        ):
            action = make_action(self, f"Go to {text}", lambda to=panel: _focus(to), shortcut=f"Alt+{at}")
            self.workspace.commands.add("View", action)
        self.workspace.commands.add("View", make_action(self, "Reset Layout", self.reset_layout))

    def _restore_layout(self) -> None:
        for name, splitter in self._splitters.items():
            if isinstance(state := self.workspace.settings.value(f"layout/{name}"), QByteArray):
                splitter.restoreState(state)


def _splitter(orientation: Qt.Orientation, parent: QWidget, *panels: QWidget) -> QSplitter:
    splitter = QSplitter(orientation, parent)
    splitter.setHandleWidth(3)
    for panel in panels:
        frame = QFrame()
        frame.setProperty("role", "panel")
        splitter.addWidget(frame)
        layout = QVBoxLayout(frame)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(panel)
    return splitter


def _focus(panel: QWidget) -> None:
    """Gives the keyboard to the panel's largest control, which is its list or its viewport."""
    controls = [
        each
        for each in panel.findChildren(QWidget)
        if each.isVisible() and each.isEnabled() and each.focusPolicy() & Qt.FocusPolicy.TabFocus
    ]
    if controls:
        max(controls, key=lambda each: each.width() * each.height()).setFocus(
            Qt.FocusReason.ShortcutFocusReason
        )
