"""The one row of controls for a fade."""

from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QDoubleSpinBox, QMenu, QVBoxLayout, QWidget

from asset_studio.core.text import printable
from asset_studio.ui.preview.fade_slider import FadeSlider
from asset_studio.ui.widgets.basic import make_action, text_label, tool_button
from asset_studio.ui.widgets.viewers.controls import Bar, Chooser, local_action, menu_button
from asset_studio.ui.widgets.viewers.playback import Playback, clip_label


class FadeBar(QWidget):
    """Chooses the second clip of a fade, its amount, its length, phase sync and grounding."""

    def __init__(self, playback: Playback, keys_owner: QWidget, more: QMenu) -> None:
        super().__init__()
        self._playback = playback
        self.clips = Chooser("The clip to fade to", letters=9)
        self.clips.activated.connect(lambda row: self.choose(clip=playback.clips[row - 1] if row else None))
        self.slider = FadeSlider(playback)
        self.seconds = QDoubleSpinBox(minimum=0.05, maximum=9.95, singleStep=0.05, suffix=" s")
        self.seconds.setAccessibleName("Length of the change")
        self.seconds.setToolTip("How long the change takes")
        self.seconds.setFixedWidth(self.fontMetrics().horizontalAdvance("0.00 s") + 42)
        self.seconds.setKeyboardTracking(False)
        self.seconds.valueChanged.connect(lambda seconds: self.choose(seconds=seconds))
        self.change_action = local_action(
            keys_owner, "Change to the Other Clip", playback.change, "swap-horizontal", "Shift+M"
        )
        self.sync_action = self._switch("Phase Sync", "Sync", "synced")
        self.sync_action.setToolTip("Phase sync: the second clip keeps in step with the first, at its period")
        self.ground_action = self._switch("Grounding", "Ground", "grounded")
        self.ground_action.setToolTip("Grounding: lift the mesh until no foot is below its bind height")
        switches = [tool_button(action) for action in (self.sync_action, self.ground_action)]
        for button in switches:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
            button.setProperty("role", "chip")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(
            Bar(
                text_label("Fade to", "dim"),
                self.clips,
                self.slider,
                tool_button(self.change_action),
                self.seconds,
                *switches,
                menu_button(more, "dots-horizontal"),
            )
        )
        self._listed: object = None
        playback.state_changed.connect(self._follow)
        self._follow()

    def choose(self, **changes: Any) -> None:
        """Fields of `FadeChoices`."""
        if self._playback.fading:
            self._playback.set_fading(replace(self._playback.fading, **changes))

    def _switch(self, text: str, short: str, field: str) -> QAction:
        action = make_action(self, text, lambda on: self.choose(**{field: on}), checkable=True)
        action.setIconText(short)
        return action

    def _follow(self) -> None:
        fading, clips = self._playback.fading, self._playback.clips
        self.setVisible(fading is not None)
        self.change_action.setEnabled(fading is not None)
        self.sync_action.setEnabled(fading is not None)
        self.ground_action.setEnabled(bool(fading and fading.feet))
        if fading is None:
            self._listed = None
            return
        if self._listed is not clips:
            self._listed = clips
            self.clips.clear()
            self.clips.addItems(["No clip", *(printable(clip_label(clip)) for clip in clips)])
        self.clips.setCurrentIndex(clips.index(fading.clip) + 1 if fading.clip else 0)
        self.sync_action.setChecked(fading.synced)
        self.ground_action.setChecked(fading.grounded)
        with QSignalBlocker(self.seconds):
            self.seconds.setValue(fading.seconds)
