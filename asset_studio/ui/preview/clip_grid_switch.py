"""Puts the grid of clips in the viewport's place, and takes it away."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QVBoxLayout

from asset_studio.core.gltf.clip import Clip
from asset_studio.ui.clip_editing import ClipEditing
from asset_studio.ui.preview.scene_builder import SceneBuilder
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.basic import tab_before, tool_button
from asset_studio.ui.widgets.viewers.controls import local_action
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.widgets.viewers.viewport import Viewport
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.ui.preview.clip_grid import ClipGrid


class ClipGridSwitch(QObject):
    """Opens and closes the grid of clips. It is made on first use, and keeps its place for one asset."""

    toggled = Signal(bool)

    def __init__(
        self,
        workspace: Workspace,
        controller: PreviewController,
        playback: Playback,
        builder: SceneBuilder,
        viewport: Viewport,
    ) -> None:
        super().__init__(viewport)
        self._workspace, self._controller, self._playback = workspace, controller, playback
        self._builder, self._viewport = builder, viewport
        self._grid: ClipGrid | None = None
        self.shown: ClipGrid | None = None
        self.action = local_action(
            viewport, "Grid of Clips", self._toggle, "view-grid-outline", "A", checkable=True
        )
        self.button = tool_button(self.action)
        controller.grid_requested.connect(self.open)
        playback.state_changed.connect(self._follow)
        self._follow()

    def open(self) -> None:
        if self.shown or not self.action.isEnabled():
            return
        self._playback.pause()
        self.shown = self._grid = self._grid or self._make()
        self._swap()

    def close(self) -> None:
        if self.shown:
            self.shown = None
            self._swap()

    def release(self) -> None:
        """Lets go of the model, and of its copy in the graphics memory."""
        self.close()
        if self._grid:
            self._grid.view.shutdown()
            self._grid.deleteLater()
            self._grid = None

    def _make(self) -> "ClipGrid":
        from asset_studio.ui.preview.clip_grid import ClipGrid

        workspace, page = self._workspace, self._viewport.parentWidget()
        editing = ClipEditing.of(workspace, self._controller, self._playback)
        grid = ClipGrid(self._playback, lambda: self._builder.hero_at_rest(workspace.project.target), editing)
        grid.opened.connect(self._open_clip)
        grid.view.addAction(self.action)
        if page and isinstance(box := page.layout(), QVBoxLayout):
            box.insertWidget(box.indexOf(self._viewport), grid, stretch=1)
        tab_before(grid, self._viewport)
        return grid

    def _swap(self) -> None:
        if self._grid is None:
            return
        leaving, coming = (self._viewport, self._grid) if self.shown else (self._grid, self._viewport)
        focused = leaving.window().focusWidget()
        takes_focus = self.shown or (focused is not None and leaving.isAncestorOf(focused))
        leaving.hide()
        self.toggled.emit(self.shown is not None)
        coming.show()
        self.action.setChecked(self.shown is not None)
        if takes_focus:
            (self._grid.view if self.shown else self._viewport).setFocus()

    def _toggle(self) -> None:
        self.close() if self.shown else self.open()

    def _open_clip(self, clip: Clip | None) -> None:
        self.close()
        if clip:
            self._playback.choose(clip)
            self._playback.play()

    def _follow(self) -> None:
        usable = self._viewport.canvas is not None and len(self._playback.clips) > 1
        self.action.setEnabled(usable or self.shown is not None)
        self.button.setHidden(not self.action.isEnabled())
        if self._playback.playing or not self._playback.clips:
            self.close()
