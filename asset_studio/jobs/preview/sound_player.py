"""Plays decoded sound through miniaudio."""

import threading
import weakref
from collections.abc import Generator, Sequence
from typing import Any

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.audio import Audio
from asset_studio.core.errors import AssetError

_PERIOD_MS = 30
"""Short enough for a smooth playhead, long enough to outlast a busy interpreter."""
_players: "weakref.WeakSet[SoundPlayer]" = weakref.WeakSet()


class SoundPlayer:
    """Plays one sound at a time. Call it from one thread; the device pulls samples on its own.

    `backends` names the miniaudio backends to try, such as "NULL". Empty means each real one.
    """

    def __init__(self, backends: Sequence[str] = ()) -> None:
        self.backends = backends
        self.loop = False
        self.volume = 1.0
        self.span: tuple[float, float] | None = None
        """The seconds to play, from and to, if not all of them."""
        self._audio: Audio | None = None
        self._device: Any = None
        self._lock = threading.Lock()
        self._frame = 0
        self._playing = False
        _players.add(self)

    @property
    def others_play(self) -> bool:
        """Whether another player of this process is being heard. Ask on the thread that makes players."""
        return any(each.playing for each in _players if each is not self)

    @property
    def playing(self) -> bool:
        return self._playing

    @property
    def time(self) -> float:
        return self._frame / self._audio.rate if self._audio else 0.0

    def load(self, audio: Audio | None) -> None:
        """Stops, and rewinds to the start of `audio`."""
        self.pause()
        self._audio, self._frame = audio, 0

    def seek(self, seconds: float) -> None:
        if self._audio:
            with self._lock:
                self._frame = min(max(round(seconds * self._audio.rate), 0), len(self._audio.samples))

    def play(self) -> None:
        """From the playhead, or from the start if that is at the end. Raises if there is no device."""
        import miniaudio

        audio = self._audio
        if audio is None or not len(audio.samples) or self._playing:
            return
        self.pause()
        first, end = self._frames(audio)
        if not first <= self._frame < end:
            self._frame = first
        feed = self._feed(audio)
        next(feed)
        try:
            self._open(audio)
            self._playing = True
            self._device.start(feed)
        except miniaudio.MiniaudioError as error:
            self.close()
            raise AssetError(
                "no-audio-device",
                "There is no audio device, so nothing is heard",
                "Connect one and press Play again.",
            ) from error

    def pause(self) -> None:
        self._playing = False
        if self._device is not None:
            self._device.stop()

    def close(self) -> None:
        self._playing = False
        if self._device is not None:
            self._device.close()
            self._device = None

    def _open(self, audio: Audio) -> None:
        import miniaudio

        device = self._device
        if device and device.sample_rate == audio.rate and device.nchannels == audio.channels:
            return
        self.close()
        # Left to choose, miniaudio may settle on its silent backend, and the user would not be told.
        real = [each.name for each in miniaudio.Backend if each.name not in ("NULL", "CUSTOM")]
        self._device = miniaudio.PlaybackDevice(
            miniaudio.SampleFormat.FLOAT32,
            audio.channels,
            audio.rate,
            _PERIOD_MS,
            backends=[miniaudio.Backend[name] for name in self.backends or real],
            app_name="Asset Studio",
        )

    def _frames(self, audio: Audio) -> tuple[int, int]:
        """The first frame to play, and the one after the last."""
        first, end = (round(min(each, audio.duration) * audio.rate) for each in self.span or (0, 0))
        return (first, end) if first < end else (0, len(audio.samples))

    def _feed(self, audio: Audio) -> Generator[bytes, int, None]:
        wanted = yield b""
        while True:
            wanted = yield self.next_block(audio, wanted).tobytes()

    def next_block(self, audio: Audio, frames: int) -> Floats:
        """What the device hears next, moving the playhead. It is short, then empty, at the end."""
        first, end = self._frames(audio)
        with self._lock:
            start = max(self._frame, first)
            if self.loop:
                block = audio.samples[first:end].take(np.arange(frames) + start - first, axis=0, mode="wrap")
                self._frame = first + (start + frames - first) % (end - first)
            else:
                block = audio.samples[start : min(start + frames, end)]
                self._frame = start + len(block)
                # Only once a whole period was silent, so that stopping the device cuts no tail.
                self._playing = self._playing and len(block) > 0
        return block * np.float32(self.volume)
