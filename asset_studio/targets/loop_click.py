"""Advice on a sound that would click each time that it loops. No engine fades across the seam."""

from contextlib import suppress

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.audio import Audio, SoundBytes, decode_audio, sniff_codec
from asset_studio.core.errors import Advice, AssetError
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
    """Without `audio`, no more is decoded than is needed to reach the seam."""
    import soundfile

    if audio is not None:
        loop = read_loop(data, audio.codec, audio.rate, len(audio.samples))
        looped = audio.samples[slice(*loop or (None,))]
        return _advice(looped[-_NEAR:], looped[:_NEAR], loop, audio.rate)
    with (
        suppress(soundfile.SoundFileError, ValueError, AssetError),
        soundfile.SoundFile(SoundBytes(data)) as file,
    ):
        if file.frames > MAX_SOUND_SAMPLES:  # a stream that was cut off does not say where it ends
            return ()
        loop = read_loop(data, sniff_codec(data) or "", file.samplerate, file.frames)
        start, end = loop or (0, file.frames)
        near = min(_NEAR, end - start)
        sought = end - near
        # Seeks in Vorbis can land on the wrong frame, above all in the last page, which is read through.
        if file.format == "OGG" and loop:
            return loop_advice(data, decode_audio(data))
        if file.format == "OGG":
            sought = max(min(sought, last_page_start(data)) - _LONGEST_PACKET, 0)
        file.seek(sought)
        tail = file.read(end - sought, "float32", always_2d=True)[-near:]
        file.seek(start)
        return _advice(tail, file.read(near, "float32", always_2d=True), loop, file.samplerate)
    return ()


def _advice(tail: Floats, head: Floats, loop: tuple[int, int] | None, rate: int) -> tuple[Advice, ...]:
    tail, head = (np.nan_to_num(each).clip(-1, 1) for each in (tail, head))
    dies_away = loop is None and np.abs(tail).max(initial=0) < _AUDIBLE
    if dies_away or min(len(head), len(tail)) < 3 or not (jump := _jump(tail, head)):
        return ()
    where = f"loop points, {loop[0] / rate:.3f} s and {loop[1] / rate:.3f} s," if loop else "ends"
    finding = f"Its {where} do not meet: the wave jumps by {jump:.0%} of full scale, so a loop would click"
    return (Advice.of("loop-click", finding, _REMEDY),)


def _jump(tail: Floats, head: Floats) -> float:
    """The step across the seam, or 0 if it is too small to hear or is like the sound's own steps."""
    step = np.abs(head[0] - tail[-1])
    bend = np.abs(np.diff(np.concatenate([tail[-2:], head[:2]]), 2, axis=0)).max(axis=0)
    usual = np.abs(np.concatenate([np.diff(each, 2, axis=0) for each in (tail, head)])).max(axis=0)
    return float(step[(np.minimum(step, bend) > _AUDIBLE) & (bend > _STANDS_OUT * usual)].max(initial=0))
