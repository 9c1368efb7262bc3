"""Trims, normalises and mixes sounds."""

from dataclasses import replace

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.text import listing, plural
from asset_studio.repair.sound import MasterSound, decibels, master_of, store_edit
from asset_studio.repair.sound_encoding import LOSSY_CODECS, step_of
from asset_studio.repair.work import Done, Work, cannot

_FADE_S = 0.003
_SILENCE = 10 ** (-50 / 20)  # of the peak, so that the order with normalising does not matter
_MARGIN_S = 0.005
_LEAST_SILENCE_S = 0.01
_SAME_LEVEL_DB, _SAME_LOSSY_LEVEL_DB = 0.02, 0.3
_CANCELS = 0.25  # of the power that the channels would have, were they in step
_OPPOSED = -0.5
_SURROUND_SHARES = {6: (0.707, 0.707, 1, 0, 0.5, 0.5), 8: (0.707, 0.707, 1, 0, 0.5, 0.5, 0.5, 0.5)}
"""The usual mix of 5.1 and 7.1, which leaves out the subwoofer."""


def trim_sound(work: Work) -> Done | None:
    master = master_of(work)
    audio, (first, last) = master.audio, work.value
    start, end = (round(min(each, audio.duration) * audio.rate) for each in (first, last))
    if start >= len(audio.samples):
        cause = f"it lasts only {audio.duration:.3f} s, so it has nothing after {first:g} s"
        raise cannot(cause, "Give a range that starts within it, in seconds.")
    if start == end:
        raise cannot("that range is shorter than one sample", "Give a longer one, in seconds.")
    if end - start == len(audio.samples):
        return None
    kept = f"{start / audio.rate:.3f} s to {end / audio.rate:.3f} s"
    return _cut(work, master, start, end, f"Kept {kept} of its {audio.duration:.3f} s.")


def trim_silence(work: Work) -> Done | None:
    master = master_of(work)
    audio, step = master.audio, _require_sound(master)
    threshold = max(audio.peak * _SILENCE, min(step, audio.peak / 8))
    heard = np.asarray((np.abs(audio.samples) > threshold).any(axis=1))
    margin, total = round(_MARGIN_S * audio.rate), len(heard)
    start, end = int(heard.argmax()) - margin, total - int(heard[::-1].argmax()) + margin
    if loop := master.tags.loop:  # a rest inside the loop is part of its beat
        start, end = min(start, loop[0]), max(end, loop[1])
    lead, trail = (each if each >= _LEAST_SILENCE_S * audio.rate else 0 for each in (start, total - end))
    cuts = [
        f"{each / audio.rate:.3f} s from the {side}"
        for side, each in (("start", lead), ("end", trail))
        if each
    ]
    if not cuts:
        return None
    return _cut(work, master, lead, total - trail, f"Trimmed silence: {' and '.join(cuts)}.")


def make_mono(work: Work) -> Done | None:
    master = master_of(work)
    audio = master.audio
    if audio.channels == 1:
        return None
    shares = np.array(_SURROUND_SHARES.get(audio.channels, (1,) * audio.channels), np.float32)
    shares /= shares.sum()
    message = f"Mixed {plural(audio.channels, 'channel')} into one."
    if (opposed := _opposed(audio.samples, shares)).any():
        shares[opposed] *= -1
        turned = listing(str(each + 1) for each in np.flatnonzero(opposed))
        message += (
            f" They were out of phase and would have cancelled, so channel {turned} was inverted first."
        )
    losses = ["its subwoofer channel"] * (audio.channels in _SURROUND_SHARES)
    if (audio.samples != audio.samples[:, :1]).any():
        losses.insert(0, "the difference between its channels")
    mixed = replace(_with_samples(master, audio.samples @ shares[:, None]), is_normalised=False)
    return store_edit(work, mixed, message, *losses)


def normalize(work: Work) -> Done | None:
    master = master_of(work)
    audio, step, level = master.audio, _require_sound(master), 10 ** (work.value / 20)
    if level < 2 * step:
        cause = f"at {work.value:g} dB its samples would be too coarse to hold any sound"
        raise cannot(cause, "Give a higher level.")
    change = decibels(level / audio.peak)
    is_lossy = audio.codec in LOSSY_CODECS
    is_there = abs(change) <= (_SAME_LOSSY_LEVEL_DB if is_lossy else _SAME_LEVEL_DB)
    if (
        (is_there or abs(level - audio.peak) <= step)
        and audio.peak <= 1
        and not (is_lossy and master.is_edited)
    ):
        return None
    scaled = _with_samples(master, audio.samples * np.float32(level / audio.peak))
    message = (
        f"{'Raised' if change > 0 else 'Lowered'} it by {abs(change):.1f} dB, to a peak of {work.value:g} dB."
    )
    return store_edit(work, replace(scaled, is_normalised=True), message)


def _require_sound(master: MasterSound) -> float:
    """The step between two sample values. A file that holds no more than that holds only dither."""
    step = step_of(master.source)
    if master.audio.peak <= step:
        raise cannot("it is silent throughout", "Export it again with its sound, or leave this step out.")
    return step


def _opposed(samples: Floats, shares: Floats) -> np.ndarray:
    """The channels that work against the loudest one, if the plain mix would lose most of the sound."""
    products = (samples.T @ samples).astype(float)
    levels = np.sqrt(products.diagonal())
    if shares @ products @ shares >= _CANCELS * (shares @ levels) ** 2:
        return np.zeros(len(shares), bool)
    loudest = int((levels * shares).round(3).argmax())
    return np.asarray(products[loudest] < _OPPOSED * levels * levels[loudest])


def _cut(work: Work, master: MasterSound, start: int, end: int, message: str) -> Done:
    """Each cut is faded, lest it click. A fade stops short of the loop, whose ends must still meet."""
    samples, loop = master.audio.samples[start:end].copy(), master.tags.loop
    kept = (loop[0] - start, loop[1] - start) if loop and start <= loop[0] and loop[1] <= end else None
    room = (kept[0], len(samples) - kept[1]) if kept else (len(samples) // 2,) * 2
    is_cut = (start > 0, end < len(master.audio.samples))
    for edge, most, fades in zip((samples, samples[::-1]), room, is_cut, strict=True):
        length = min(round(_FADE_S * master.audio.rate), most) * fades
        edge[:length] *= np.sin(np.linspace(0, np.pi / 2, length, endpoint=False))[:, None] ** 2
    cut = replace(_with_samples(master, samples), tags=replace(master.tags, loop=kept))
    losses = ["its loop points, as the cut runs through the loop"] * (loop is not None and kept is None)
    return store_edit(work, cut, message, *losses)


def _with_samples(master: MasterSound, samples: Floats) -> MasterSound:
    return replace(master, audio=replace(master.audio, samples=samples))
