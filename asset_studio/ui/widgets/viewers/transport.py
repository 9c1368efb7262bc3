"""The bar that plays, scrubs and chooses clips."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from asset_studio.core.gltf.clip import Clip
from asset_studio.core.text import printable
from asset_studio.ui.widgets.basic import text_label, tool_button
from asset_studio.ui.widgets.viewers.controls import STRETCH, Bar, Chooser, PlayButton, local_action
from asset_studio.ui.widgets.viewers.playback import Playback, clip_label
from asset_studio.ui.widgets.viewers.timeline import Timeline

_SPEEDS = (0.1, 0.25, 0.5, 1.0, 1.5, 2.0, 4.0)
_ONE_ROW = 600
"""In a narrower bar the timeline has a row of its own."""
_BESIDE_THE_CLIPS = 296


class Transport(QWidget):
    """Plays, scrubs and chooses clips.

    The arrow keys step time in `keys_owner`. Without one, no second instance is offered.
    """

    def __init__(self, playback: Playback, keys_owner: QWidget | None = None) -> None:
        super().__init__()
        self._playback = playback
        self._make_actions(keys_owner or self)
        self.play_button = PlayButton(playback.play, playback.pause)
        self.timeline = Timeline(playback)
        self.clips = Chooser("Clip", letters=11)
        self.clips.activated.connect(lambda row: playback.choose(playback.clips[row - 1] if row else None))
        self.second_clips = Chooser("Clip of the second instance", letters=18)
        self.second_clips.activated.connect(lambda row: playback.choose_second(playback.clips[row]))
        self.speeds = Chooser("Speed", letters=3)
        self.speeds.addItems([f"{speed:g}×" for speed in _SPEEDS])
        self.speeds.activated.connect(lambda row: playback.set_speed(_SPEEDS[row]))
        self.reading, self._second_reading = _reading(), _reading()

        buttons = (tool_button(self.previous_key), self.play_button, tool_button(self.next_key))
        extras = [tool_button(self.second_action)] if keys_owner else []
        self._first_row = Bar(
            *buttons,
            self.clips,
            self.timeline,
            self.reading,
            self.speeds,
            tool_button(self.loop_action),
            *extras,
        )
        self._second_row = Bar(
            text_label("Second instance", "dim"), self.second_clips, self._second_reading, STRETCH
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        self._timeline_row = QHBoxLayout()
        self._timeline_row.setContentsMargins(8, 0, 8, 0)
        layout.addLayout(self._timeline_row)
        layout.addWidget(self._first_row)
        layout.addWidget(self._second_row)

        playback.clips_changed.connect(self._list_clips)
        playback.state_changed.connect(self._follow_state)
        playback.changed.connect(self._follow_time)
        self._list_clips()
        self._follow_state()

    def add_action(self, action: QAction) -> None:
        """As a button at the end of the bar."""
        if layout := self._first_row.layout():
            layout.addWidget(tool_button(action))

    def widen_timeline(self, wide: bool) -> None:
        """Handles need more room than a playhead does."""
        for chooser in (self.clips, self.speeds):
            chooser.setVisible(not wide)

    def resizeEvent(self, event: QResizeEvent) -> None:
        row, is_narrow = self._first_row.layout(), self.width() < _ONE_ROW
        if isinstance(row, QHBoxLayout) and is_narrow != bool(self._timeline_row.count()):
            for widget in (self.timeline, self.reading):
                (row if is_narrow else self._timeline_row).removeWidget(widget)
                if is_narrow:
                    self._timeline_row.addWidget(widget)
                else:
                    row.insertWidget(row.indexOf(self.speeds), widget)
            row.setStretchFactor(self.clips, int(is_narrow))
            self.timeline.show()
            self.setTabOrder(self.clips, self.timeline)
        self.clips.setMaximumWidth(max(self.width() - _BESIDE_THE_CLIPS, 80))  # or a button would wrap

    def _make_actions(self, owner: QWidget) -> None:
        playback = self._playback
        self.previous_frame = local_action(
            owner, "Previous Frame", lambda: playback.step(-1), shortcut="Left"
        )
        self.next_frame = local_action(owner, "Next Frame", lambda: playback.step(1), shortcut="Right")
        self.previous_key = local_action(
            owner, "Previous Key", lambda: playback.step_key(-1), "skip-previous", "Ctrl+Left"
        )
        self.next_key = local_action(
            owner, "Next Key", lambda: playback.step_key(1), "skip-next", "Ctrl+Right"
        )
        self.loop_action = local_action(
            owner, "Loop Clip", lambda: playback.set_loop(not playback.loop), "repeat", "L", checkable=True
        )
        self.bind_pose = local_action(
            owner, "Bind Pose", playback.toggle_bind_pose, shortcut="T", checkable=True
        )
        self.second_action = local_action(
            owner, "Second Instance", self._toggle_second, "account-multiple-outline", checkable=True
        )
        self.step_actions = (self.previous_frame, self.next_frame, self.previous_key, self.next_key)

    def _toggle_second(self) -> None:
        playback, clips = self._playback, self._playback.clips
        following = clips[(self._row_of(playback.clip) + 1) % len(clips)]
        playback.choose_second(None if playback.second else following)

    def _row_of(self, clip: Clip | None) -> int:
        return next((row for row, each in enumerate(self._playback.clips) if each is clip), -1)

    def _list_clips(self) -> None:
        labels = [printable(clip_label(clip)) for clip in self._playback.clips]
        self.clips.clear()
        self.clips.addItems(["Bind pose", *labels])
        self.second_clips.clear()
        self.second_clips.addItems(labels)

    def _follow_state(self) -> None:
        playback = self._playback
        self.play_button.set_playing(playback.playing)
        self.clips.setCurrentIndex(self._row_of(playback.clip) + 1)
        self.second_clips.setCurrentIndex(self._row_of(playback.second))
        self.speeds.setCurrentText(f"{playback.speed:g}×")
        self.bind_pose.setChecked(playback.clip is None)
        self.loop_action.setChecked(playback.loop)
        self.second_action.setChecked(playback.second is not None)
        self._second_row.setVisible(playback.second is not None)
        for action in self.step_actions:
            action.setEnabled(playback.duration > 0)
        for action in (self.loop_action, self.bind_pose, self.second_action):
            action.setEnabled(bool(playback.clips))
        # A fixed width, or the bar would be laid out again on every frame.
        for label, clip in ((self.reading, playback.clip), (self._second_reading, playback.second)):
            longest = _time_text(clip.duration if clip else 0.0, clip)
            label.setFixedSize(
                label.fontMetrics().horizontalAdvance(longest) + 10, label.fontMetrics().height()
            )
        self._follow_time()

    def _follow_time(self) -> None:
        playback = self._playback
        self.reading.setText(_time_text(playback.time, playback.clip))
        self._second_reading.setText(_time_text(playback.second_time, playback.second))


def _reading() -> QLabel:
    label = text_label("", "dim")
    label.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return label


def _time_text(seconds: float, clip: Clip | None) -> str:
    return f"{seconds:.2f} / {clip.duration if clip else 0:.2f}"
