"""Which clip is shown, and at what time. Time follows the clock, however few frames are drawn."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QObject, Qt, QTimer, Signal

from asset_studio.core.gltf.clip import Clip, opening_clip
from asset_studio.core.gltf.feet import ground
from asset_studio.core.gltf.model import Model
from asset_studio.core.gltf.pose import Pose, pose_at, synced_time

FRAMES_A_SECOND = 30
_TICK_MS = 16
_SAME_TIME = 1e-4
"""Key times are float32, so a playhead set on one must count as on it."""


@dataclass(frozen=True, slots=True)
class FadeChoices:
    """What the user has chosen of a fade, but for its amount."""

    clip: Clip | None
    """What is mixed into the chosen clip. None is the engine's clip 0."""
    synced: bool = False
    seconds: float = 0.5
    """That a timed change takes from end to end."""
    feet: tuple[str, ...] = ()
    grounded: bool = False


class Playback(QObject):
    """Keeps the chosen clip and its time.

    `clip` is None for the bind pose. `second` is the clip of a second instance, if there is one.
    """

    changed = Signal()
    """Anything, the time included."""
    state_changed = Signal()
    """Anything but the time."""
    clips_changed = Signal()

    def __init__(self, parent: QObject | None = None, clock: Callable[[], float] = time.perf_counter) -> None:
        super().__init__(parent)
        self.clips: Sequence[Clip] = ()
        self.guests: Sequence[Clip] = ()
        """The last of `clips`, which are not in the file."""
        self.clip: Clip | None = None
        self.second: Clip | None = None
        self.time = 0.0
        self.second_time = 0.0
        self.fading: FadeChoices | None = None
        self.fade = 0.0
        """From 0, all `clip`, to 1, all the clip of `fading`."""
        self.fade_direction = 0
        """1 or -1 while a timed change runs."""
        self._fade_time = 0.0
        self.speed = 1.0
        self.loop = True
        self._clock = clock
        self._before_bind_pose: Clip | None = None
        self._ticked_at = 0.0
        self._wants_to_play = False
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    @property
    def duration(self) -> float:
        return self.clip.duration if self.clip else 0.0

    @property
    def fade_time(self) -> float:
        if self.fading and self.fading.synced:
            return synced_time(self.time, self.clip, self.fading.clip)
        return self._fade_time

    @property
    def moment(self) -> object:
        """Equal for as long as `pose` gives the same."""
        return self.clip, self.time, self.second, self.second_time, self.fading, self.fade, self.fade_time

    def pose(self, model: Model, second: bool = False) -> Pose:
        """`model` may be another reading of the file, such as the engine's, which may lack the clip."""
        clip, at = (self.second, self.second_time) if second else (self.clip, self.time)
        if second or self.fading is None:
            return pose_at(model, self.clip_of(model, clip), at)
        pose = Pose(model)
        pose.fade(
            self.clip_of(model, clip), at, self.clip_of(model, self.fading.clip), self.fade_time, self.fade
        )
        if self.fading.grounded:
            ground(pose, self.fading.feet)
        return pose

    def clip_of(self, model: Model, clip: Clip | None) -> Clip | None:
        """The model's own reading of a clip. All keep the file's nodes, so a guest fits each."""
        if clip is None or clip in self.guests:
            return clip
        return next((each for each in model.animations if each.index == clip.index), None)

    def set_guests(self, guests: Sequence[Clip]) -> None:
        """Lists clips that move the file's nodes and are not in it, until the file is read again.

        Their indices follow the file's own. The chosen clip plays on, or its namesake does.
        """
        own = self.clips[: len(self.clips) - len(self.guests)]
        self._list((*own, *guests), guests, keep=True)

    def set_clips(self, clips: Sequence[Clip], keep: bool = False) -> None:
        """With `keep`, these are the same file's clips read again, and the choice and time stay."""
        self._list(clips, (), keep)

    def _list(self, clips: Sequence[Clip], guests: Sequence[Clip], keep: bool) -> None:
        if keep and self.clips:
            self.clip = self.clip and (_counterpart(self.clip, clips) or opening_clip(clips))
            self.second = self.second and _counterpart(self.second, clips)
            self.time = min(self.time, self.duration)
            if self.fading and self.fading.clip:
                self.fading = replace(self.fading, clip=_counterpart(self.fading.clip, clips))
        else:
            self.clip, self.second, self.time = opening_clip(clips), None, 0.0
        if not (keep and self.clips and clips):
            self.fading, self.fade, self.fade_direction = None, 0.0, 0
        self.clips, self.guests, self._before_bind_pose = clips, guests, None
        self.clips_changed.emit()
        self._settle()

    def choose(self, clip: Clip | None) -> None:
        if clip is not self.clip:
            self._before_bind_pose = self.clip
            self.clip = clip
            self._rewind()
            self._settle()

    def toggle_bind_pose(self) -> None:
        self.choose(None if self.clip else self._last_clip())

    def choose_second(self, clip: Clip | None) -> None:
        self.second, self.second_time = clip, 0.0
        self._settle()

    def set_fading(self, fading: FadeChoices | None) -> None:
        if fading is None:
            self.fade, self.fade_direction = 0.0, 0
        else:
            self._fade_time = self._bounded(self.fade_time if self.fading else self.time, fading.clip)
        self.fading = fading
        self._settle()

    def set_fade(self, amount: float) -> None:
        """Ends a timed change."""
        self.fade, self.fade_direction = min(max(amount, 0.0), 1.0), 0
        self.changed.emit()

    def change(self) -> None:
        """Plays, and moves the fade to the end that shows less, or turns a change around."""
        self.fade_direction = -self.fade_direction or (-1 if self.fade > 0.5 else 1)
        if self.fade == 0:
            self._fade_time = 0.0
        elif self.fade == 1 and not self.loop and self.fading and not self.fading.synced:
            self.time = 0.0
        self._wants_to_play = True
        self._settle()

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self._settle()

    def set_loop(self, loop: bool) -> None:
        self.loop = loop
        self._settle()

    def play(self) -> None:
        if not (self.fading and self.fading.clip):
            self.clip = self.clip or self._last_clip()
        if self._has_ended():
            self._rewind()
        self._wants_to_play = True
        self._settle()

    def pause(self) -> None:
        self._wants_to_play = False
        self._settle()

    def stop(self) -> None:
        self._rewind()
        self.fade_direction = 0
        self.pause()

    def seek(self, seconds: float) -> None:
        self.time = min(max(seconds, 0.0), self.duration)
        self.second_time = self._bounded(self.time, self.second)
        self._fade_time = self._bounded(self.time, self.fading.clip if self.fading else None)
        self._ticked_at = self._clock()
        self.changed.emit()

    def step(self, frames: int) -> None:
        """Pauses, and moves to the next or previous whole frame."""
        position = self.time * FRAMES_A_SECOND
        start = math.floor(position + 1e-3) if frames > 0 else math.ceil(position - 1e-3)
        self._jump((start + frames) / FRAMES_A_SECOND, frames)

    def step_key(self, direction: int) -> None:
        """Pauses, and moves to the next or previous key."""
        keys = self.clip.key_times if self.clip else np.empty(0)
        if direction > 0:
            self._jump(min(keys[keys > self.time + _SAME_TIME], default=self.duration), direction)
        else:
            self._jump(max(keys[keys < self.time - _SAME_TIME], default=0.0), direction)

    def tick(self) -> None:
        now = self._clock()
        elapsed, self._ticked_at = (now - self._ticked_at) * self.speed, now
        self.time = self._bounded(self.time + elapsed, self.clip)
        self.second_time = self._bounded(self.second_time + elapsed, self.second)
        if self.fading:
            self._fade_time = self._bounded(self.fade_time + elapsed, self.fading.clip)
            if self.fade_direction:
                self.fade = min(
                    max(self.fade + self.fade_direction * elapsed / self.fading.seconds, 0.0), 1.0
                )
                if self.fade == max(self.fade_direction, 0):
                    self.fade_direction = 0
                    self._settle()
        if not self.loop and self._has_ended():
            self.pause()
        else:
            self.changed.emit()

    def _rewind(self) -> None:
        self.time = self.second_time = self._fade_time = 0.0

    def _has_ended(self) -> bool:
        return self.time >= self.duration and not self._fade_moves()

    def _fade_moves(self) -> bool:
        fading = self.fading
        own_clock = fading.clip if fading and not fading.synced else None
        return bool(
            self.fade_direction or (own_clock and own_clock.duration > (0 if self.loop else self._fade_time))
        )

    def _last_clip(self) -> Clip | None:
        return self._before_bind_pose or opening_clip(self.clips)

    def _jump(self, seconds: float, direction: int) -> None:
        at_edge = self.time >= self.duration - _SAME_TIME if direction > 0 else self.time <= _SAME_TIME
        if self.loop and at_edge:
            seconds = 0.0 if direction > 0 else self.duration
        self.pause()
        self.seek(float(seconds))

    def _bounded(self, seconds: float, clip: Clip | None) -> float:
        duration = clip.duration if clip else 0.0
        return seconds % duration if self.loop and seconds > duration > 0 else min(seconds, duration)

    def _settle(self) -> None:
        """The wish to play outlasts a model or clip with nothing to play, so the next one plays too."""
        moves = self.duration > 0 or (self.second is not None and self.second.duration > 0)
        if not (self._wants_to_play and (moves or self._fade_moves())):
            self._timer.stop()
        elif not self.playing:
            self._ticked_at = self._clock()
            self._timer.start()
        self.state_changed.emit()
        self.changed.emit()


def clip_label(clip: Clip) -> str:
    return clip.name or f"Clip {clip.index}"


def _counterpart(clip: Clip, clips: Sequence[Clip]) -> Clip | None:
    named = [each for each in clips if each.name == clip.name]
    return min(named, key=lambda each: abs(each.index - clip.index), default=None)
