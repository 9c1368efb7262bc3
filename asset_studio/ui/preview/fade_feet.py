"""The feet of a fade in the viewport: their marks, and picking others."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu, QWidget

from asset_studio.core.gltf.feet import bound_joints, find_feet, named_feet, sinks
from asset_studio.core.text import printable
from asset_studio.render.scene import Color, Item, Strokes
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.basic import make_action, menu_text
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.widgets.viewers.tool import ViewportTool

_SUNK: Color = (1.0, 0.25, 0.25, 1.0)
_FOOT: Color = (0.35, 0.9, 0.55, 1.0)
_JOINT: Color = (0.85, 0.88, 0.95, 1.0)
_REACH = 10  # pixels
# Of the model's height:
_RING_RADIUS = 0.07
_LEAST_SINK = 0.001
_TURN = np.linspace(0, 2 * np.pi, 25)
_RING = np.column_stack([np.cos(_TURN), np.zeros_like(_TURN), np.sin(_TURN)])


class FeetTool(ViewportTool):
    """Marks each foot, with a ring where it sinks, and lets the user choose which joints are feet."""

    def __init__(
        self,
        controller: PreviewController,
        playback: Playback,
        set_feet: Callable[[tuple[str, ...]], None],
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self._controller, self._playback, self._set_feet = controller, playback, set_feet
        self.hovered: str | None = None
        self.pick_action = make_action(self, "Pick Feet in the Viewport", self._on_picking, checkable=True)
        self.find_action = make_action(self, "Find the Feet Again", lambda: set_feet(self.found()))
        self.menu = QMenu("Feet", parent)
        self.menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.menu.aboutToShow.connect(self._list_joints)
        playback.state_changed.connect(self._follow)

    @property
    def feet(self) -> tuple[str, ...]:
        return self._playback.fading.feet if self._playback.fading else ()

    def found(self) -> tuple[str, ...]:
        mesh = self._controller.mesh
        return find_feet(mesh.model) if mesh and mesh.model else ()

    def strokes(self, hero: Item, as_engine: bool) -> Sequence[Strokes]:
        if self._playback.fading is None:
            return ()
        model, origins = hero.prepared.model, hero.pose.world[:, :3, 3]
        height = hero.prepared.height
        feet = origins[[foot.node for foot in named_feet(model, self.feet)]]
        depths = sinks(hero.pose, self.feet)
        strokes = []
        if self.pick_action.isChecked():
            joints = hero.to_world(origins[[joint.node for joint in bound_joints(model).values()]])
            strokes.append(Strokes(joints, joints, _JOINT, 4.0))
        if depths.max(initial=0) > height * _LEAST_SINK:
            # The ring lies on the floor around the deepest foot, and widens with the depth.
            x, _, z = feet[depths.argmax()]
            radius = height * _RING_RADIUS + 2 * depths.max()
            ring = hero.to_world(_RING * radius + (x, hero.prepared.bounds[0][1], z))
            strokes.append(
                Strokes(ring[:-1], ring[1:], _FOOT if hero.pose.lifted else _SUNK, 2.5, on_top=False)
            )
        left = depths - hero.pose.lifted
        sunk = left > height * _LEAST_SINK
        dots, tops = hero.to_world(feet), hero.to_world(feet + left[:, None] * (0, 1, 0))
        return [
            *strokes,
            Strokes(dots[~sunk], dots[~sunk], _FOOT, 5.0),
            Strokes(dots[sunk], tops[sunk], _SUNK, 6.0),
        ]

    def press(self, event: QMouseEvent) -> bool:
        name = self._joint_at(event.position()) if event.button() == Qt.MouseButton.LeftButton else None
        if name:
            self._toggle(name)
        return name is not None

    def hover(self, point: QPointF | None) -> None:
        if (name := None if point is None else self._joint_at(point)) != self.hovered:
            self.hovered = name
            self.changed.emit()

    def _joint_at(self, point: QPointF) -> str | None:
        if not self.pick_action.isChecked():
            return None
        side = self.viewport.side_at(point)
        items = self.viewport.scene.sides[side].items
        if not items or not (joints := bound_joints(items[0].prepared.model)):
            return None
        origins = items[0].to_world(items[0].pose.world[[each.node for each in joints.values()], :3, 3])
        away = np.hypot(*(self.viewport.project(origins, side) - (point.x(), point.y())).T)
        # A rig's controls often lie on its feet, and must not hide them.
        away = np.nan_to_num(away, nan=np.inf) - 0.5 * np.array([name in self.feet for name in joints])
        return list(joints)[away.argmin()] if away.min() < _REACH else None

    def _toggle(self, name: str) -> None:
        feet = self.feet
        self._set_feet(tuple(each for each in feet if each != name) if name in feet else (*feet, name))

    def _on_picking(self, on: bool) -> None:
        self.hovered = None
        self.changed.emit()

    def _follow(self) -> None:
        if self._playback.fading is None:
            self.pick_action.setChecked(False)

    def _list_joints(self) -> None:
        mesh = self._controller.mesh
        joints = bound_joints(mesh.model) if mesh and mesh.model else {}
        self.menu.clear()
        self.menu.addActions([self.pick_action, self.find_action])
        for names in (self.feet, [name for name in joints if name not in self.feet]):
            self.menu.addSeparator()
            for name in names:
                action = self.menu.addAction(menu_text(printable(name)), partial(self._toggle, name))
                action.setCheckable(True)
                action.setChecked(name in self.feet)
