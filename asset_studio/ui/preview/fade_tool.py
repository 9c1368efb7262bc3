"""A fade between two clips on the mesh page: its switch, its bar, and what it does to the feet."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.feet import bound_joints, named_feet, sinks, worst_sinks
from asset_studio.core.text import printable
from asset_studio.project.source.fade_lines import fade_source
from asset_studio.render.prepared import PreparedModel
from asset_studio.render.scene import Item, Strokes
from asset_studio.ui.preview.fade_bar import FadeBar
from asset_studio.ui.preview.fade_feet import FeetTool
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.basic import make_action, tool_button
from asset_studio.ui.widgets.viewers.caption import Caption
from asset_studio.ui.widgets.viewers.controls import local_action
from asset_studio.ui.widgets.viewers.playback import FadeChoices, Playback
from asset_studio.ui.widgets.viewers.tool import ViewportTool
from asset_studio.ui.widgets.viewers.viewport import MARGIN, Viewport
from asset_studio.ui.workspace import Workspace

_FADES = np.linspace(0, 1, 21)
_NEXT_GAIT = {"idle": ("walk", "run"), "walk": ("run", "jog", "idle"), "run": ("walk", "idle")}
# Of the model's height:
_DEEP_SINK = 0.025  # it fills the slider
_BOUND_ELSEWHERE = 0.02


class FadeTool(ViewportTool):
    """Turns a fade on and off, and says how far it sinks the feet."""

    def __init__(
        self, workspace: Workspace, controller: PreviewController, playback: Playback, viewport: Viewport
    ) -> None:
        super().__init__(viewport)
        self._workspace, self._controller, self._playback = workspace, controller, playback
        self._last: dict[str | None, FadeChoices] = {}
        self._measured: object = None
        self._worst: Floats = np.zeros(len(_FADES))
        self._hero: Item | None = None
        self.action = local_action(
            viewport, "Fade Between Two Clips", self._toggle, "transition", "M", checkable=True
        )
        self.copy_action = make_action(self, "Copy the Fade as Roc", self._copy, "content-copy")
        self.feet = FeetTool(controller, playback, lambda feet: self.bar.choose(feet=feet), viewport)
        more = QMenu("Feet, and the Game's Code", viewport)
        more.addMenu(self.feet.menu)
        more.addAction(self.copy_action)
        self.strip = self.bar = FadeBar(playback, viewport, more)
        self.button = tool_button(self.action)
        bar = self.bar
        self.actions = (self.action, bar.change_action, bar.sync_action, bar.ground_action, self.copy_action)
        self.reading, self.remark = Caption(viewport), Caption(viewport, "note")
        # After the frame's last side, and once however many there are.
        self._writing = QTimer(self, singleShot=True, interval=0)
        self._writing.timeout.connect(self._write_reading)
        viewport.view_changed.connect(self._place_reading)
        playback.clips_changed.connect(self._check_feet)
        playback.state_changed.connect(self.refresh)
        self.refresh()

    @property
    def _is_rocco(self) -> bool:
        return self._workspace.project.target.traits.language == "roc"

    def strokes(self, hero: Item, as_engine: bool) -> Sequence[Strokes]:
        """It draws nothing itself. In Split, the reading is that of the engine's side, which comes last."""
        if self._playback.fading:
            self._hero = hero
            self._writing.start()
        return ()

    def _toggle(self) -> None:
        playback, name = self._playback, self._controller.name
        if playback.fading:
            self._last[name] = replace(playback.fading, clip=None)
            playback.set_fading(None)
            return
        choices = self._last.get(name) or FadeChoices(None, feet=self.feet.found())
        playback.set_fading(replace(choices, clip=likely_partner(playback.clip, playback.clips)))
        self._check_feet()
        playback.set_fade(0.5)

    def _check_feet(self) -> None:
        """A repair may have dropped one."""
        mesh = self._controller.mesh
        if self._playback.fading and mesh and mesh.model:
            left = tuple(name for name in self.feet.feet if name in bound_joints(mesh.model))
            if left != self.feet.feet:
                self.bar.choose(feet=left or self.feet.found())

    def refresh(self) -> None:
        """The reading then waits for the next frame, which may have no hero."""
        fading = self._playback.fading
        self.action.setEnabled(bool(self._playback.clips))
        self.action.setChecked(fading is not None)
        self.copy_action.setEnabled(fading is not None and self._is_rocco)
        if self.button:
            self.button.setHidden(not self._playback.clips)
        self._hero = None
        if fading is None:
            self._measured = None
            self.reading.hide()
            self.remark.hide()
        else:
            self._writing.start()

    def _measure(self, prepared: PreparedModel, fading: FadeChoices) -> None:
        playback, model = self._playback, prepared.model
        clips = (playback.clip_of(model, playback.clip), playback.clip_of(model, fading.clip))
        if (state := (model, clips, fading.feet, fading.synced)) != self._measured:
            self._measured = state
            self._worst = worst_sinks(model, clips, fading.feet, _FADES, fading.synced)
        self.bar.slider.set_depths(self._worst / max(self._worst.max(), prepared.height * _DEEP_SINK, 1e-9))

    def _write_reading(self) -> None:
        fading, hero = self._playback.fading, self._hero
        words, remark = [], ""
        if fading and hero:
            self._measure(hero.prepared, fading)
            rules = "" if self._is_rocco else " by rocco's rules"
            words = [f"Fade {self._playback.fade:.0%}{rules}", self._sink_text(hero, fading)]
            remark = self._remark(hero)
        for caption, text in ((self.reading, " · ".join(words)), (self.remark, remark)):
            caption.show_text(text, self.viewport.width() - 2 * MARGIN)
        self._place_reading()

    def _sink_text(self, hero: Item, fading: FadeChoices) -> str:
        if not named_feet(hero.prepared.model, fading.feet):
            return "no feet" if hero.prepared.model.joints else "no skin, so no feet"
        now = float(sinks(hero.pose, fading.feet).max(initial=0))
        worst = float(np.interp(self._playback.fade, _FADES, self._worst)) if hero.pose.plays_a_clip else 0
        now_cm, worst_cm = now * hero.scale * 100, max(worst, now) * hero.scale * 100
        return f"{'lifted' if fading.grounded else 'feet sink'} {now_cm:.1f} cm, at most {worst_cm:.1f} cm"

    def _remark(self, hero: Item) -> str:
        prepared = hero.prepared
        if self.feet.pick_action.isChecked():
            if name := self.feet.hovered:
                return f"Click to {'drop' if name in self.feet.feet else 'add'} {printable(name)}"
            return "Click a joint to add it to the feet, or to drop it"
        feet = named_feet(prepared.model, self.feet.feet)
        apart = (abs(foot.height - prepared.rest.world[foot.node, 1, 3]) for foot in feet)
        if max(apart, default=0) > prepared.height * _BOUND_ELSEWHERE:
            return "The feet are bound at another height than they rest at, and the sink counts from there"
        return ""

    def _place_reading(self) -> None:
        """Both keep clear of the feet."""
        right, bottom = self.viewport.width() - MARGIN, self.viewport.height() - MARGIN
        self.reading.move(right - self.reading.width(), bottom - self.reading.height())
        self.remark.move(right - self.remark.width(), 4 * MARGIN)

    def _copy(self) -> None:
        playback, name = self._playback, self._controller.title
        if (fading := playback.fading) and name:
            mesh = self._controller.mesh
            # The engine has its own name for an unnamed clip.
            model = mesh.engine.model if mesh and mesh.engine else None
            first, second = (
                (model and playback.clip_of(model, clip)) or clip for clip in (playback.clip, fading.clip)
            )
            names = (first.name if first else None, second.name if second else None)
            feet = fading.feet if fading.grounded else ()
            QGuiApplication.clipboard().setText(fade_source(name, names, fading.seconds, fading.synced, feet))
            self._workspace.notify("Copied the fade's lines for loaded, step and view")


def likely_partner(clip: Clip | None, clips: Sequence[Clip]) -> Clip | None:
    """The plainest clip of the next gait, or else the next in the list."""
    gaits = next((gaits for word, gaits in _NEXT_GAIT.items() if clip and word in clip.name.lower()), ())
    for gait in gaits:
        if named := [each for each in clips if gait in each.name.lower() and each is not clip]:
            return min(named, key=lambda each: len(each.name))
    following = clips[(clips.index(clip) + 1 if clip else 0) % len(clips)] if clips else None
    return None if following is clip else following
