"""The selected node's channels in the chosen clip, as curves under a moving playhead."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QButtonGroup, QFrame, QHBoxLayout, QLabel, QRadioButton, QVBoxLayout

from asset_studio.core.arrays import Floats, Ints
from asset_studio.core.gltf.clip import Channel
from asset_studio.core.text import printable
from asset_studio.ui.theme import colors, icon
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.plots import Plot, pen, pyqtgraph, series_color, series_pen
from asset_studio.ui.widgets.viewers.playback import Playback

_HEIGHT = 112
_SAMPLES = 400
_MOST_CURVES = 8
_NAME_ROOM = (0.25, 0.3)
_MOST_DOTS = 120
_PATHS = ("translation", "rotation", "scale", "weights")


class Curves(QFrame):
    """Plots the selected node's channels. Making one imports pyqtgraph."""

    def __init__(self, playback: Playback) -> None:
        super().__init__()
        self.setFixedHeight(_HEIGHT)
        self._playback = playback
        self._channels: dict[str, Channel] = {}
        self._skipped: Collection[int] = ()
        self._target = ""
        self._morph_names: Sequence[str] = ()
        self.title = text_label("", "heading")
        self.title.setFixedWidth(150)
        self.legend = QLabel(textFormat=Qt.TextFormat.RichText)
        self.paths = {path: QRadioButton(path.capitalize()) for path in _PATHS}
        self._group = QButtonGroup(self)
        side = QVBoxLayout()
        side.setSpacing(1)
        side.addWidget(self.title)
        for button in self.paths.values():
            self._group.addButton(button)
            side.addWidget(button)
        side.addStretch()
        side.addWidget(self.legend)
        self._group.buttonClicked.connect(self._draw)

        self.plot = Plot("Curves of the selected node")
        self.plot.item.getAxis("left").setWidth(44)
        self.plot.restyled.connect(self._draw)
        self.playhead: Any = pyqtgraph().InfiniteLine(movable=True)
        self.playhead.sigDragged.connect(lambda: playback.seek(self.playhead.value()))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(12, 6, 8, 2)
        layout.addLayout(side)
        layout.addWidget(self.plot, 1)
        playback.changed.connect(self._follow_time)

    def set_channels(
        self,
        node: str,
        channels: Sequence[Channel],
        skipped: Collection[int],
        target: str,
        morph_names: Sequence[str] = (),
    ) -> None:
        """`skipped` holds the `index` of each channel that `target` does not play."""
        self._channels = {channel.path: channel for channel in channels}
        self._skipped, self._target, self._morph_names = skipped, target, morph_names
        self.title.setText(self.title.fontMetrics().elidedText(node, Qt.TextElideMode.ElideMiddle, 140))
        for path, button in self.paths.items():
            channel = self._channels.get(path)
            button.setVisible(channel is not None)
            mark = " (skipped)" if channel and channel.index in skipped else ""
            button.setText(path.capitalize() + mark)
        if self._chosen() is None:
            liveliest = max(channels, key=lambda channel: float(np.ptp(channel.values, axis=0).max()))
            self.paths[liveliest.path].setChecked(True)
        self._draw()

    def _chosen(self) -> Channel | None:
        return next((self._channels.get(path) for path, each in self.paths.items() if each.isChecked()), None)

    def _draw(self) -> None:
        item, channel = self.plot.item, self._chosen()
        item.clear()
        if channel is None:
            return
        duration = self._playback.duration or 1.0
        # Just before each key too, so that a STEP channel rises straight.
        times = np.union1d(np.linspace(0, duration, _SAMPLES), [channel.times, channel.times - 1e-5])
        values, at_keys = channel.sample(times), channel.sample(channel.times)
        columns = _liveliest(at_keys) if channel.path == "weights" else np.arange(values.shape[1])
        values, at_keys = values[:, columns], at_keys[:, columns]
        for axis, curve in enumerate(values.T):
            item.plot(times, curve, pen=series_pen(axis), antialias=True)
            if len(at_keys) <= _MOST_DOTS:
                dots = {"symbol": "o", "symbolSize": 4, "symbolPen": None, "symbolBrush": series_color(axis)}
                item.plot(channel.times, at_keys[:, axis], pen=None, **dots)
        low, high = float(values.min()), float(values.max())
        margin = max((high - low) * 0.1, 0.01)
        item.setRange(xRange=(0, duration), yRange=(low - margin, high + margin), padding=0.01)
        if channel.path == "weights":
            self._name_curves(columns, times / duration, (values - low + margin) / (high - low + 2 * margin))
        self.playhead.setPen(pen(colors().text))
        self.playhead.setHoverPen(pen(colors().accent, 2))
        item.addItem(self.playhead)
        self._label(channel, values.shape[1])
        self._follow_time()

    def _name_curves(self, targets: Ints, across: Floats, heights: Floats) -> None:
        """Each name stands on its curve, clear of the others. Places are shares of the plot."""
        item, clear = self.plot.item, np.ones(heights.shape)
        left, right = item.viewRange()[0]
        bottom, top = item.viewRange()[1]
        for at, target in enumerate(targets.tolist()):
            apart = np.abs(np.delete(heights, at, 1) - heights[:, [at]]).min(axis=1, initial=0.5)
            is_outside = np.abs(across - 0.5) > 0.47
            best = int(np.argmax(4 * clear[:, at] + apart + 0.1 * heights[:, at] - 9 * is_outside))
            x, y = float(across[best]), float(heights[best, at])
            gaps = np.maximum(
                np.abs(across - x)[:, None] / _NAME_ROOM[0], np.abs(heights - y) / _NAME_ROOM[1]
            )
            clear = np.minimum(clear, gaps)
            name = self._morph_names[target] if target < len(self._morph_names) else f"Target {target}"
            text = self.fontMetrics().elidedText(printable(name), Qt.TextElideMode.ElideMiddle, 120)
            label = pyqtgraph().TextItem(text, series_color(at), anchor=(x, int(y < 0.6)))
            label.setPos(left + x * (right - left), bottom + y * (top - bottom))
            item.addItem(label, ignoreBounds=True)

    def _label(self, channel: Channel, count: int) -> None:
        keys = [f'<b style="color: {series_color(at)}">{name}</b>' for at, name in enumerate("xyzw"[:count])]
        if channel.path == "weights":
            keys = [f"{count} of {channel.values.shape[-1]}"] * (count < channel.values.shape[-1])
        self.legend.setText(f"{' '.join(keys)} &nbsp; {channel.interpolation}")
        for path, button in self.paths.items():
            skipped = path in self._channels and self._channels[path].index in self._skipped
            button.setIcon(icon("alert", "note") if skipped else QIcon())
            button.setToolTip(f"{self._target} skips this channel" if skipped else "")

    def _follow_time(self) -> None:
        if not self.isHidden():
            self.playhead.setValue(self._playback.time)


def _liveliest(weights: Floats) -> Ints:
    """The morph targets that move most, in their order. A face has dozens, and a clip moves a few."""
    spans = np.ptp(weights, axis=0) + 1e-3 * np.abs(weights).max(axis=0)
    count = min(max(np.count_nonzero(spans), 1), _MOST_CURVES)
    return np.sort(np.argsort(-spans, kind="stable")[:count])
