"""Small synthesised sounds, as mono samples."""

import numpy as np

RATE = 32000


def clock(seconds: float) -> np.ndarray:
    return np.arange(round(seconds * RATE)) / RATE


def arrange(seconds: float, notes: list[tuple[float, np.ndarray]]) -> np.ndarray:
    """Mixes (start, samples) pairs, and fades the end so that it does not click."""
    track = np.zeros(round(seconds * RATE))
    for start, samples in notes:
        part = track[round(start * RATE) :][: len(samples)]
        part += samples[: len(part)]
    return track * np.minimum(1, clock(seconds)[::-1] / 0.04) * 0.7 / np.abs(track).max()


def bell(semitones: int, seconds: float = 1.4) -> np.ndarray:
    """A music box's tooth, this far above middle C."""
    t = clock(seconds)
    turn = 2 * np.pi * 261.63 * 2 ** (semitones / 12) * t
    tone = (
        np.sin(turn) + 0.3 * np.sin(2 * turn) * np.exp(-6 * t) + 0.12 * np.sin(5.4 * turn) * np.exp(-25 * t)
    )
    return tone * np.exp(-5.5 * t / seconds) * np.minimum(1, t / 0.003)


def glide(start: float, end: float, seconds: float) -> np.ndarray:
    t = clock(seconds) / seconds
    return np.sin(2 * np.pi * np.cumsum(start + (end - start) * t) / RATE) * np.sin(np.pi * t) ** 2


def step() -> np.ndarray:
    t = clock(0.16)
    rustle = np.convolve(np.random.default_rng(1).normal(size=len(t)), np.hanning(14), "same")
    return arrange(
        0.16, [(0, glide(190, 70, 0.07)), (0, 0.07 * rustle * np.exp(-35 * t) * np.minimum(1, t / 0.004))]
    )


def pickup() -> np.ndarray:
    return arrange(0.8, [(0.07 * beat, bell(note, 0.6)) for beat, note in enumerate((12, 16, 19, 24))])


def birds() -> np.ndarray:
    calls = [(start + 0.13 * beat, glide(2600, 3700, 0.09)) for start in (0, 2.3) for beat in range(3)]
    calls += [(1.0 + 0.06 * beat, 0.5 * glide(4300 - 90 * beat, 3500, 0.05)) for beat in range(9)]
    return arrange(4, [*calls, (3.0, 0.7 * glide(3100, 2900, 0.22)), (3.3, 0.7 * glide(2500, 2350, 0.32))])


def crickets() -> np.ndarray:
    chirps = [
        (start + 0.045 * pulse, loudness * glide(pitch, pitch - 120, 0.035))
        for pitch, loudness, first, gap in ((4200, 1, 0, 0.5), (3700, 0.4, 0.22, 0.75))
        for start in np.arange(first, 2.8, gap)
        for pulse in range(4)
    ]
    return arrange(3, chirps) / 2


def lullaby() -> np.ndarray:
    tune = (16, 19, 21, 19, 16, 12, 14, 16, 14, 9, 12, 14, 16, 14, 12)
    notes = [(0.36 * beat, bell(note)) for beat, note in enumerate(tune)]
    notes += [(1.44 * bar, 0.6 * bell(note, 2.2)) for bar, note in enumerate((0, -3, -7, -5))]
    return arrange(6.5, notes)


SOUNDS = {
    "step.wav": step,
    "pickup.wav": pickup,
    "birds.ogg": birds,
    "crickets.ogg": crickets,
    "lullaby.ogg": lullaby,
}
