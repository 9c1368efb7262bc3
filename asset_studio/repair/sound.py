"""The sound that a repair works on, and its conversion to Ogg Vorbis or WAV."""

import math
import posixpath
from dataclasses import dataclass, replace

import numpy as np

from asset_studio.core.audio import Audio, decode_audio
from asset_studio.core.sound_tags import SoundTags, read_tags
from asset_studio.repair.registry import get_repair
from asset_studio.repair.sound_encoding import LOSSY_CODECS, encode
from asset_studio.repair.work import Done, Work
from asset_studio.targets.verdict import Kind

_CODECS = {
    "mp3": "MP3",
    "flac": "FLAC",
    "opus": "Opus",
    "vorbis": "an unusual Ogg layout",
    "wav": "an unusual WAV encoding",
}
_VORBIS_RATES = range(8000, 192001)
_VORBIS_CHANNELS = 8
_CEILING = 0.99  # a lossy codec's peaks are never exact, so they are aimed a little under full scale
_CLIPS = 0.9999
_NEAR_DB = 0.1
_MOST_ENCODINGS = 5


@dataclass(frozen=True, slots=True)
class MasterSound:
    """A sound as edited so far, before any encoding. Each file is made from this, so losses do not add up."""

    audio: Audio
    tags: SoundTags
    source: bytes
    """The file before the first edit."""
    is_edited: bool = False
    is_normalised: bool = False
    named_losses: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class SoundDone(Done):
    """A sound repair's answer, which hands the master on to the next."""

    master: MasterSound | None = None


def master_of(work: Work) -> MasterSound:
    for done in reversed(work.earlier):
        if isinstance(done, SoundDone) and done.master:
            return done.master
    audio = decode_audio(work.data)
    return MasterSound(audio, read_tags(work.data, audio.codec, audio.rate, len(audio.samples)), work.data)


def convert_sound(work: Work) -> Done:
    """A .wav or .ogg keeps its suffix true. Otherwise lossless stays lossless, and the rest become Vorbis."""
    master = master_of(work)
    audio, suffix = master.audio, posixpath.splitext(work.asset.path)[1].lower()
    as_vorbis = suffix == ".ogg" or (suffix != ".wav" and audio.codec in LOSSY_CODECS)
    as_vorbis &= audio.rate in _VORBIS_RATES and audio.channels <= _VORBIS_CHANNELS
    message = f"Converted {_CODECS.get(audio.codec, audio.codec)} to {'Ogg Vorbis' if as_vorbis else 'WAV'}."
    return _store(work, master, "vorbis" if as_vorbis else "wav", message)


def store_edit(work: Work, master: MasterSound, message: str, *losses: str) -> Done:
    """In the codec that it had. If the engine lacks that one, the writing is left to the conversion."""
    master = replace(master, is_edited=True)
    may_convert = work.request.allows(get_repair("convert-sound"))
    if may_convert and work.target.judge_bytes(work.data, Kind.SOUND, work.asset.path).code == "bad-sound":
        work.written[work.asset.path] = work.data
        return SoundDone(message, losses, master=master)
    return _store(work, master, master.audio.codec, message, *losses)


def decibels(ratio: float) -> float:
    return 20 * math.log10(ratio)


def _store(work: Work, master: MasterSound, codec: str, message: str, *losses: str) -> Done:
    if master.is_edited and codec in LOSSY_CODECS:
        data, lost, gain = _levelled(master, codec)
    else:
        # A lossy source can decode to more than whole numbers hold.
        overshoots = master.is_edited and master.audio.codec in LOSSY_CODECS and master.audio.peak > 1
        gain = 1 / master.audio.peak if overshoots else 1
        data, lost = _encoded(master, codec, gain)
    if gain < 1 and not master.is_normalised:
        message += f" Lowered it by {-decibels(gain):.1f} dB, so that it does not clip."
    work.written[work.asset.path] = data
    new = tuple(loss for loss in lost if loss not in master.named_losses)
    return SoundDone(message, losses + new, master=replace(master, named_losses=master.named_losses + new))


def _encoded(master: MasterSound, codec: str, gain: float) -> tuple[bytes, list[str]]:
    audio = replace(master.audio, samples=master.audio.samples * np.float32(gain))
    return encode(audio, master.tags, codec, master.source)


def _levelled(master: MasterSound, codec: str) -> tuple[bytes, list[str], float]:
    """A lossy codec moves the peak. The master is encoded again, louder or quieter, until it is right."""
    aim = min(master.audio.peak, _CEILING) if master.is_normalised else _CEILING
    gain, tries = 1.0, []
    for _ in range(_MOST_ENCODINGS):
        data, lost = _encoded(master, codec, gain)
        peak = decode_audio(data).peak or aim
        clips = peak >= _CLIPS
        miss = abs(decibels(peak / aim)) if master.is_normalised or clips else 0
        tries.append(((clips, miss), (data, lost, gain)))
        if not clips and miss <= _NEAR_DB:
            break
        # The MP3 decoder cuts off what overshoots, so it does not show by how much.
        gain *= aim / peak * (0.95 if clips and codec == "mp3" else 1)
    return min(tries, key=lambda each: each[0])[1]
