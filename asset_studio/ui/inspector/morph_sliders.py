"""A slider for each morph target of one node. They move the viewport, and change no file."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QGridLayout, QLabel, QSlider, QWidget

from asset_studio.core.gltf.model import Node
from asset_studio.core.text import printable
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.basic import make_action, text_label, tool_button, tooltip
from asset_studio.ui.widgets.fields import named
from asset_studio.ui.widgets.viewers.playback import Playback

_STEPS = 100
_MOST_SLIDERS = 300
_NAME_WIDTH = 110


class MorphSliders(QWidget):
    """Sets a node's morph weights. A slider follows the clip until the user moves it."""

    def __init__(self, node: Node, controller: PreviewController, playback: Playback) -> None:
        super().__init__()
        self.node, self._controller, self._playback = node, controller, playback
        self.sliders: list[QSlider] = []
        self._values: list[QLabel] = []
        self.reset_action = make_action(self, "Reset", self._reset)
        self.reset_action.setToolTip("Gives the weights back to the file and the clip")
        grid = QGridLayout(self)
        grid.setContentsMargins(11, 4, 11, 0)
        grid.setVerticalSpacing(4)
        grid.setColumnStretch(1, 1)
        grid.addWidget(text_label("Morph targets", "strong"), 0, 0, 1, 2)
        grid.addWidget(tool_button(self.reset_action), 0, 2)
        names = [printable(name) for name in node.mesh.target_names] if node.mesh else []
        for at, name in enumerate(names[:_MOST_SLIDERS]):
            label = text_label(self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _NAME_WIDTH))
            label.setToolTip(tooltip(name))
            slider = named(name, QSlider(Qt.Orientation.Horizontal))
            slider.setMaximum(_STEPS)
            slider.valueChanged.connect(partial(self._set, at))
            self.sliders.append(slider)
            self._values.append(text_label(role="dim"))
            self._values[-1].setAlignment(Qt.AlignmentFlag.AlignCenter)
            for column, widget in enumerate((label, slider, self._values[-1])):
                grid.addWidget(widget, at + 1, column)
        notes = [f"Only the first {_MOST_SLIDERS} of {len(names):,} are shown."] * (
            len(names) > _MOST_SLIDERS
        )
        engine = controller.mesh and controller.mesh.engine
        if engine and not any(part.morphs for _, part in engine.model.parts):
            notes.append("The engine ignores them, so they show only as authored.")
        if notes:
            grid.addWidget(text_label(" ".join(notes), "dim", wrap=True), grid.rowCount(), 0, 1, 3)
        playback.changed.connect(self._show)
        controller.morphs_changed.connect(self._show)
        self._show()

    def _set(self, target: int, steps: int) -> None:
        morphs, index = self._controller.morphs, self.node.index
        self._controller.set_morphs({**morphs, index: {**morphs.get(index, {}), target: steps / _STEPS}})

    def _reset(self) -> None:
        self._controller.set_morphs({**self._controller.morphs, self.node.index: {}})

    def _show(self) -> None:
        clip, weights = self._playback.clip, list(self.node.morph_weights)
        reached = [*weights]
        for channel in clip.channels if clip else ():
            if channel.node == self.node.index and channel.path == "weights":
                weights = channel.sample([self._playback.time])[0].tolist()
                reached += (float(channel.values.min()), float(channel.values.max()))
        # Keys count from the base shape, so they are negative once a default weight has been baked.
        low = -_STEPS if min(reached) < -0.05 else 0
        by_hand = self._controller.morphs.get(self.node.index, {})
        self.reset_action.setEnabled(bool(by_hand))
        for at, (slider, value, weight) in enumerate(zip(self.sliders, self._values, weights, strict=False)):
            value.setText(f"{by_hand.get(at, weight):.2f}")
            with QSignalBlocker(slider):
                slider.setMinimum(low)
                slider.setValue(round(max(-1, min(1, by_hand.get(at, weight))) * _STEPS))
