"""A sound's outline at any zoom, for a cost that does not grow with its length."""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.audio import Audio

_BLOCK = 256
"""Frames in each stored low and high."""
_FULL_SCALE = 32767 / 32768
_FULL_SCALE_8_BIT = 127 / 128
_CLIPPED_RUN = 3
"""A normalised sound touches full scale once; a clipped one stays there."""


class Waveform:
    """A sound with its outline, for drawing. Build it off the GUI thread: it reads every sample once."""

    def __init__(self, audio: Audio) -> None:
        self.audio = audio
        self.peak = audio.peak
        starts = np.arange(0, len(audio.samples), _BLOCK)
        self._lows, self._highs = _extremes(audio.samples, audio.samples, starts)
        self.clipped_times = self._find_clipping()
        """The second at which each stretch of clipping starts."""

    def outline(self, start: float, end: float, columns: int) -> tuple[Floats, Floats, Floats]:
        """Times (n,) with the lowest and highest sample (n, channels) from each to the next; n <= columns."""
        samples, rate = self.audio.samples, self.audio.rate
        first = min(max(int(start * rate), 0), len(samples))
        last = min(max(int(end * rate) + 2, first), len(samples))
        step = _BLOCK if last - first >= columns * _BLOCK else 1
        lows, highs = (self._lows, self._highs) if step > 1 else (samples, samples)
        first, last = first // step, -(-last // step)
        starts = np.linspace(0, last - first, min(columns, last - first), endpoint=False).astype(np.intp)
        return (first + starts) * (step / rate), *_extremes(lows[first:last], highs[first:last], starts)

    def _find_clipping(self) -> Floats:
        if self.peak < _FULL_SCALE_8_BIT:
            return np.empty(0)
        frames = []
        for channel in self.audio.samples.T:
            level = np.abs(channel)
            edges = np.diff(
                (level >= _FULL_SCALE) | (level == _FULL_SCALE_8_BIT), prepend=False, append=False
            )
            runs = np.flatnonzero(edges).reshape(-1, 2)
            frames.append(runs[runs[:, 1] - runs[:, 0] >= _CLIPPED_RUN, 0])
        times: Floats = np.unique(np.concatenate(frames)) / self.audio.rate
        return times


def _extremes(lows: Floats, highs: Floats, starts: np.ndarray) -> tuple[Floats, Floats]:
    if not len(starts):
        return lows[:0], highs[:0]
    # One channel at a time: numpy reduces down the rows of a narrow array ten times slower.
    low = np.stack([np.minimum.reduceat(channel, starts) for channel in lows.T], axis=1)
    high = np.stack([np.maximum.reduceat(channel, starts) for channel in highs.T], axis=1)
    return low, high
