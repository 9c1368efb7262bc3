"""How meshes are shown: the mode, the overlays, the shading and the light, as actions."""

from collections.abc import Mapping
from dataclasses import replace
from enum import Enum
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSlider, QWidget, QWidgetAction

from asset_studio.core.look import Look, ToneMap
from asset_studio.render.scene import Overlay, RenderScene, Shading, Side
from asset_studio.render.sky import PreparedSky
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.viewers.controls import local_action

Choice = TypeVar("Choice")


class ViewMode(Enum):
    """Whether a mesh is shown as authored, as the engine draws it, or both."""

    AUTHORED = "As authored"
    ENGINE = "As engine"
    SPLIT = "Split"

    @property
    def views(self) -> tuple[bool, ...]:
        """For each side, whether it is the engine's."""
        return (False, True) if self is ViewMode.SPLIT else (self is ViewMode.ENGINE,)


_OVERLAYS = {
    Overlay.GRID: ("Grid", "G"),
    Overlay.AXES: ("Axes", "X"),
    Overlay.FIGURE: ("1.8 m Figure", "H"),
    Overlay.WIREFRAME: ("Wireframe", "W"),
    Overlay.NORMALS: ("Normals", "N"),
    Overlay.SKELETON: ("Skeleton", "S"),
    Overlay.BOX: ("Engine's Box", "B"),
}
SHADINGS = {
    Shading.LIT: "Lit",
    Shading.BASE_COLOR: "Base colour",
    Shading.ALPHA: "Alpha",
    Shading.METALLIC: "Metallic",
    Shading.ROUGHNESS: "Roughness",
    Shading.NORMAL: "Normal",
    Shading.OCCLUSION: "Occlusion",
    Shading.EMISSIVE: "Emissive",
    Shading.VERTEX_COLOR: "Vertex colour",
    Shading.UV_CHECKER: "UV checker",
    Shading.WEIGHTS: "Joint weights",
}
_TONE_MAPS = {ToneMap.NEUTRAL: "Neutral", ToneMap.ACES: "ACES", ToneMap.NONE: "None"}
_STEPS_A_STOP = 4
_STOPS = 4


class Display(QObject):
    """Holds the user's choices of how meshes are shown.

    The single keys work while `owner`, or something in it, has the focus.
    """

    changed = Signal()

    def __init__(self, owner: QWidget) -> None:
        super().__init__(owner)
        self._owner = owner
        self._usual = self._wanted = ViewMode.AUTHORED
        self._by_hand: dict[str | None, ViewMode] = {}
        self._name: str | None = None
        self._looks_wrong = self._forced = False
        self.modes = self._one_of({mode: mode.value for mode in ViewMode})
        for action in self.modes.values():
            action.triggered.connect(self._on_mode_chosen)
        self.shadings = self._one_of(SHADINGS)
        self.tone_maps = self._one_of(_TONE_MAPS)
        self.overlays = {
            overlay: local_action(owner, text, self.changed.emit, shortcut=key, checkable=True)
            for overlay, (text, key) in _OVERLAYS.items()
        }
        self.overlays[Overlay.GRID].setChecked(True)
        self.shadow = local_action(owner, "Ground Shadow", self.changed.emit, checkable=True)
        self.shadow.setChecked(True)

        self.exposure = QSlider(Qt.Orientation.Horizontal)
        self.exposure.setAccessibleName("Exposure")
        self.exposure.setRange(-_STOPS * _STEPS_A_STOP, _STOPS * _STEPS_A_STOP)
        self.exposure.valueChanged.connect(lambda: self.changed.emit())
        self.exposure_actions = [
            local_action(owner, "Brighter", lambda: self._expose(2), shortcut="]"),
            local_action(owner, "Darker", lambda: self._expose(-2), shortcut="["),
            local_action(owner, "Reset Exposure", lambda: self.exposure.setValue(0), shortcut="0"),
        ]
        self.overlay_menu = QMenu("Overlays", owner)
        self.overlay_menu.addActions(list(self.overlays.values()))
        self.shading_menu = QMenu("Shading", owner)
        self.shading_menu.addActions(list(self.shadings.values()))
        self.light_menu = self._make_light_menu()

    @property
    def mode(self) -> ViewMode:
        return next(mode for mode, action in self.modes.items() if action.isChecked())

    @property
    def shading(self) -> Shading:
        return next(shading for shading, action in self.shadings.items() if action.isChecked())

    @property
    def overlay(self) -> Overlay:
        return Overlay(sum(overlay.value for overlay, action in self.overlays.items() if action.isChecked()))

    @property
    def stops(self) -> float:
        return self.exposure.value() / _STEPS_A_STOP

    def scene(self, sides: tuple[Side, ...], sky: PreparedSky | None) -> RenderScene:
        shadow = self.shadow.isChecked()
        return RenderScene(sides, sky, overlays=self.overlay, shading=self.shading, shadow=shadow)

    def opening_mode(self, name: str | None, looks_wrong: bool) -> ViewMode:
        """A mesh that looks wrong opens in Split, or in the mode that the user last chose for it."""
        return self._by_hand.get(name, ViewMode.SPLIT) if looks_wrong else self._usual

    def open_on(self, name: str | None, looks_wrong: bool) -> None:
        self._name, self._looks_wrong = name, looks_wrong
        self._wanted = self.opening_mode(name, looks_wrong)
        self.force_engine(self._forced)

    def force_engine(self, forced: bool) -> None:
        """For when there is no file to show as authored. The user's mode comes back afterwards."""
        self._forced = forced
        for each, action in self.modes.items():
            action.setEnabled(each is ViewMode.ENGINE or not forced)
        self.modes[ViewMode.ENGINE if forced else self._wanted].setChecked(True)

    def authored_look(self) -> Look:
        tone_map = next(each for each, action in self.tone_maps.items() if action.isChecked())
        return self.exposed(Look(tone_map))

    def exposed(self, look: Look) -> Look:
        return replace(look, exposure=look.exposure * 2**self.stops)

    def _on_mode_chosen(self) -> None:
        if not self._forced:
            self._wanted = self._by_hand[self._name] = self.mode
            if not self._looks_wrong:
                self._usual = self.mode

    def _expose(self, steps: int) -> None:
        self.exposure.setValue(self.exposure.value() + steps)

    def _one_of(self, texts: Mapping[Choice, str]) -> dict[Choice, QAction]:
        group = QActionGroup(self)
        actions = {
            value: group.addAction(local_action(self._owner, text, self.changed.emit, checkable=True))
            for value, text in texts.items()
        }
        next(iter(actions.values())).setChecked(True)
        return actions

    def _make_light_menu(self) -> QMenu:
        row = QWidget()
        layout = QHBoxLayout(row)
        layout.setContentsMargins(12, 6, 12, 6)
        reading = text_label("+0.00", "dim")
        self.exposure.valueChanged.connect(lambda: reading.setText(f"{self.stops:+.2f}"))
        self.exposure.setMinimumWidth(110)
        for widget in (text_label("Exposure"), self.exposure, reading):
            layout.addWidget(widget)
        menu = QMenu("Light", self._owner)
        slider = QWidgetAction(menu)
        slider.setDefaultWidget(row)
        menu.addAction(slider)
        menu.addActions(self.exposure_actions)
        menu.addSeparator()
        menu.addMenu("Tone Map, as Authored").addActions(list(self.tone_maps.values()))
        menu.addAction(self.shadow)
        return menu
