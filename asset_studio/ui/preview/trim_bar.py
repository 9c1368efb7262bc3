"""The row under the timeline in which a clip is trimmed, or a stretch of it cut out."""

import math
from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from asset_studio.ui.clip_editing import ClipEditing
from asset_studio.ui.clip_roster import ClipRow
from asset_studio.ui.widgets.basic import text_label
from asset_studio.ui.widgets.steps.editor import NumberField
from asset_studio.ui.widgets.viewers.controls import STRETCH, Bar, local_action
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.widgets.viewers.timeline import Timeline


class TrimBar(Bar):
    """Gives the timeline its handles, plays the stretch between them, and makes that stretch a step."""

    opened = Signal(bool)

    def __init__(
        self, editing: ClipEditing, playback: Playback, timeline: Timeline, keys_owner: QWidget
    ) -> None:
        fields = [NumberField(name, " s", 0, 0, 3) for name in ("Trim from", "Trim to")]
        buttons = [QPushButton(text, autoDefault=False) for text in ("Restore", "New Clip", "Trim")]
        super().__init__(fields[0], text_label("to", "dim"), fields[1], STRETCH, *buttons)
        self.start, self.end = fields
        self.restore_button, self.cut_button, self.trim_button = buttons
        self._editing, self._playback, self._timeline = editing, playback, timeline
        self._row: ClipRow | None = None
        self._subject: object = None
        self.action = local_action(
            keys_owner, "Trim or Cut the Clip", self._follow, "content-cut", "K", checkable=True
        )
        self.restore_button.setToolTip("Give the clip its whole length again")
        self.cut_button.setToolTip("Make the stretch between the handles a clip of its own")
        self.trim_button.setToolTip("Keep only the stretch between the handles")
        for handle, field in enumerate(fields):
            field.setSingleStep(0.01)
            field.valueChanged.connect(lambda seconds, handle=handle: timeline.move_handle(handle, seconds))
        self.restore_button.clicked.connect(self._restore)
        self.cut_button.clicked.connect(self._cut)
        self.trim_button.clicked.connect(self._trim)
        timeline.span_changed.connect(self._write)
        editing.chosen_changed.connect(self._follow)
        playback.changed.connect(self._stay_between_handles)
        self._follow()

    def _follow(self) -> None:
        chosen, duration = self._editing.chosen, self._playback.duration
        row = chosen.row if chosen else None
        self._row = row if chosen and self._editing.is_up_to_date(chosen) and duration > 0 else None
        self.action.setEnabled(row is not None)
        is_open = self.action.isChecked() and row is not None
        self.setVisible(is_open)
        self.opened.emit(is_open)
        subject = (row.number, row.keys, duration) if is_open and row and self._row else None
        if subject != self._subject:
            self._subject = subject
            self._timeline.set_span((0.0, duration) if subject else None)
        self._write()

    def _write(self) -> None:
        span, duration = self._timeline.span, self._playback.duration
        for field, seconds in zip((self.start, self.end), span or (0, duration), strict=True):
            with QSignalBlocker(field):
                field.setMaximum(duration)
                field.setValue(seconds)
            field.setEnabled(span is not None)
        for button in (self.cut_button, self.trim_button):
            button.setEnabled(span not in (None, (0, duration)))
        self.restore_button.setEnabled(bool(self._row and self._row.is_trimmed))

    def _stretch(self) -> tuple[float, float]:
        """An open end stays open, so that a longer export is not cut short."""
        start, end = self._timeline.span or (0.0, math.inf)
        return start, end if end < self._playback.duration else math.inf

    def _trim(self) -> None:
        if self._row:
            self._editing.change(self._row.narrowed(*self._stretch()))

    def _cut(self) -> None:
        if self._row:
            self._editing.cut(self._row, *self._stretch())

    def _restore(self) -> None:
        if self._row:
            self._editing.change(replace(self._row, start=0.0, end=math.inf))

    def _stay_between_handles(self) -> None:
        playback, span = self._playback, self._timeline.span
        if (
            span
            and playback.playing
            and span[1] <= playback.duration
            and not span[0] <= playback.time <= span[1]
        ):
            is_over = playback.time > span[1] and not playback.loop
            playback.seek(span[is_over])
            if is_over:
                playback.pause()
