"""Draws the props on their joints, and lets the mouse pick, move and turn them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from asset_studio.core.arrays import Floats
from asset_studio.render.scene import Hit, Item, Strokes
from asset_studio.ui.preview.sockets.drops import PropDrops
from asset_studio.ui.preview.sockets.handles import Handles
from asset_studio.ui.preview.sockets.props import Prop, WornProps
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.basic import tab_after
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.widgets.viewers.tool import ViewportTool
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.ui.preview.sockets.strip import PropStrip


@dataclass(frozen=True, slots=True)
class _Grip:
    """A handle that is being dragged, as it was when the drag began."""

    handles: Handles
    axis: int
    start: Floats


class PropTool(ViewportTool):
    """Shows the props of the previewed model, with handles on the chosen one."""

    def __init__(self, workspace: Workspace, controller: PreviewController, playback: Playback) -> None:
        super().__init__(controller)
        self.props = WornProps(workspace, controller, self)
        self.drops = PropDrops(workspace, controller, self.props)
        self.controls: PropStrip | None = None
        self._workspace, self._controller, self._playback = workspace, controller, playback
        self._holder = self.strip = QWidget()
        self._column = QVBoxLayout(self._holder)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._holder.hide()
        self._shows_handles = False
        self._was_drawn = False
        self._lit: int | None = None
        self._grip: _Grip | None = None
        controller.add_tool(self)
        controller.add_tool(self.drops)
        self.props.changed.connect(self._refresh)
        self.props.picked.connect(self._show_handles)
        self.viewport.clicked.connect(self._on_clicked)
        self.viewport.view_changed.connect(self._on_view_changed)

    def items(self, hero: Item, as_engine: bool) -> Sequence[Item]:
        return list(self._placed(hero).values())

    def strokes(self, hero: Item, as_engine: bool) -> Sequence[Strokes]:
        handles = self._handles(hero, 0)
        return handles.strokes(self._lit) if handles else ()

    def hover(self, point: QPointF | None) -> None:
        grip = None if point is None else self._grip_at(point)
        if (lit := grip.axis if grip else None) != self._lit:
            self._lit = lit
            self.changed.emit()

    def press(self, event: QMouseEvent) -> bool:
        self._grip = self._grip_at(event.position()) if event.button() == Qt.MouseButton.LeftButton else None
        if self._grip:
            self._lit = self._grip.axis
            self._playback.pause()
            self.viewport.hold_camera()
        return self._grip is not None

    def drag(self, event: QMouseEvent) -> None:
        if grip := self._grip:
            snap = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            self.props.slide(grip.handles.dragged(grip.axis, grip.start, _pixel(event.position()), snap))

    def release(self, event: QMouseEvent) -> None:
        if self._grip:
            self.props.end_slide(self._grip.handles.offset)
        self._grip = None
        self.hover(event.position())

    def _frame(self, hero: Item, prop: Prop) -> Floats | None:
        """In the world. None on the engine's side where it has no such socket, since it draws nothing."""
        mesh = self._controller.mesh
        nodes = self.props.nodes if mesh and hero.prepared is mesh.authored else self.props.sockets
        if prop.joint not in nodes:
            return None
        frame = self._workspace.project.target.traits.socket_rule.frame(hero.pose, nodes[prop.joint])
        frame[:3, 3] = hero.to_world(frame[None, :3, 3])[0]
        return frame if np.isfinite(frame).all() else None

    def _placed(self, hero: Item) -> dict[Prop, Item]:
        mesh, placed = self._controller.mesh, {}
        as_engine = mesh is not None and hero.prepared is not mesh.authored
        for prop in filter(None, (*self.props.drawn, self.drops.aim)):
            own, frame = self.props.previews.mesh(prop.file), self._frame(hero, prop)
            prepared = own and (own.engine if as_engine and not own.view.reason else own.authored)
            if prepared and frame is not None:
                placed[prop] = Item(prepared, prepared.rest, matrix=frame @ prop.offset.matrix)
        return placed

    def _handles(self, hero: Item, side: int) -> Handles | None:
        prop, viewport = self.props.chosen, self.viewport
        frame = self._frame(hero, prop) if prop and self._shows_handles and not self.drops.aim else None
        if prop is None or frame is None or self.controls is None:
            return None
        turning, project = self.controls.turning.isChecked(), partial(viewport.project, side=side)
        return Handles(frame, prop.offset, turning, viewport.camera, viewport.height(), project)

    def _grip_at(self, point: QPointF) -> _Grip | None:
        side = self.viewport.side_at(point)
        items = self.viewport.scene.sides[side].items
        handles = self._handles(items[0], side) if items else None
        axis = handles.axis_at(_pixel(point)) if handles else None
        return None if handles is None or axis is None else _Grip(handles, axis, _pixel(point))

    def _on_clicked(self, hit: Hit | None) -> None:
        """A click on a prop gives it the handles, and one anywhere else puts them away."""
        items = self.viewport.scene.sides[hit.side].items if hit and self.props.loose else ()
        carried = [each for each in items if each.matrix is not None]
        props = dict(zip(carried, self._placed(items[0]) if items else (), strict=False))
        if hit and items and (prop := props.get(items[hit.item])):
            self.props.choose(prop)
        elif self._shows_handles:
            self._show_handles(False)

    def _on_view_changed(self) -> None:
        if self._shows_handles and self.props.chosen:
            self.changed.emit()

    def _show_handles(self, shown: bool = True) -> None:
        self._shows_handles = shown
        self.changed.emit()

    def _refresh(self) -> None:
        if self.props.loose and self.controls is None:
            from asset_studio.ui.preview.sockets.strip import PropStrip

            self.controls = PropStrip(self._workspace, self.props)
            self._column.addWidget(self.controls)
            tab_after(self.viewport, self.controls)
        if self.controls:
            self.controls.refresh()
        self._holder.setVisible(bool(self.props.loose))
        was_drawn, self._was_drawn = self._was_drawn, bool(self.props.drawn or self.drops.aim)
        if was_drawn or self._was_drawn:
            self.changed.emit()


def _pixel(point: QPointF) -> Floats:
    return np.array([point.x(), point.y()])
