"""Advice on a sound that would click each time that it loops. No engine fades across the seam."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.audio import Audio, SoundBytes, sniff_codec
from asset_studio.core.errors import Advice
from asset_studio.core.limits import MAX_SOUND_SAMPLES
from asset_studio.core.ogg import last_page_start
from asset_studio.core.sound_tags import read_loop

_REMEDY = (
    "If it is meant to loop, trim a little off both ends, which fades them, or mend it in a sound editor."
)
_NEAR = 256  # frames on each side of the seam
_LONGEST_PACKET = 8192  # frames, of Vorbis
_AUDIBLE = 0.02  # of full scale: -34 dB
_STANDS_OUT = 2  # times the sharpest bend of the wave nearby


def loop_advice(data: bytes, audio: Audio | None = None) -> tuple[Advice, ...]:
    """Without `audio`, only the frames at the seam are decoded."""
    if audio is not None:
        samples = audio.samples
        return _advice(data, audio.rate, len(samples), lambda start, count: samples[start : start + count])
    import soundfile

    with suppress(soundfile.SoundFileError, ValueError), soundfile.SoundFile(SoundBytes(data)) as file:

        def read(start: int, count: int) -> Floats:
            # A seek into an Ogg stream's last page lands on the wrong frame, so that page is read through.
            safe = (
                max(min(start, last_page_start(data)) - _LONGEST_PACKET, 0) if file.format == "OGG" else start
            )
            if safe != file.tell():
                file.seek(safe)
            return np.asarray(file.read(start - safe + count, "float32", always_2d=True))[-count:]

        # A stream that was cut off does not say where it ends.
        if file.frames <= MAX_SOUND_SAMPLES:
            return _advice(data, file.samplerate, file.frames, read)
    return ()


def _advice(data: bytes, rate: int, frames: int, read: Callable[[int, int], Floats]) -> tuple[Advice, ...]:
    loop = read_loop(data, sniff_codec(data) or "", rate, frames)
    start, end = loop or (0, frames)
    near = min(_NEAR, end - start)
    if near < 3:
        return ()
    head, tail = (np.nan_to_num(read(at, near)).clip(-1, 1) for at in (start, end - near))
    dies_away = loop is None and np.abs(tail).max(initial=0) < _AUDIBLE
    if dies_away or min(len(head), len(tail)) < near or not (jump := _jump(tail, head)):
        return ()
    where = f"loop points, {start / rate:.3f} s and {end / rate:.3f} s," if loop else "ends"
    finding = f"Its {where} do not meet: the wave jumps by {jump:.0%} of full scale, so a loop would click"
    return (Advice.of("loop-click", finding, _REMEDY),)


def _jump(tail: Floats, head: Floats) -> float:
    """The step across the seam, or 0 if it is too small to hear or is like the sound's own steps."""
    step = np.abs(head[0] - tail[-1])
    bend = np.abs(np.diff(np.concatenate([tail[-2:], head[:2]]), 2, axis=0)).max(axis=0)
    usual = np.abs(np.concatenate([np.diff(each, 2, axis=0) for each in (tail, head)])).max(axis=0)
    return float(step[(np.minimum(step, bend) > _AUDIBLE) & (bend > _STANDS_OUT * usual)].max(initial=0))
