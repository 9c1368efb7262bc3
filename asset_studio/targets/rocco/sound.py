"""The verdict on a Sound. The engine decodes by content, and takes only WAV and Ogg Vorbis."""

from itertools import islice
from typing import NamedTuple

from asset_studio.core.audio import SoundBytes, sniff_codec
from asset_studio.core.limits import MAX_SOUND_SAMPLES, require_at_most
from asset_studio.core.ogg import links
from asset_studio.targets.loop_click import loop_advice
from asset_studio.targets.memory import sound_memory
from asset_studio.targets.rocco.remedies import advise, file_refused
from asset_studio.targets.rocco.words import FileReason
from asset_studio.targets.verdict import Verdict

_BLOCK_SAMPLES = 2**18
_MOST_VORBIS_CHANNELS = 16
_CODECS = {"opus": "Opus", "mp3": "MP3", "flac": "FLAC", "ogg": "an Ogg stream that is not Vorbis"}


class _Stream(NamedTuple):
    """How much audio a file holds."""

    frames: int
    channels: int
    rate: int


def judge_sound(data: bytes, shown: str) -> Verdict:
    """`shown` is the file's path as the engine prints it."""
    if not data:
        return file_refused(FileReason.EMPTY_SOUND, shown)
    codec = sniff_codec(data)
    # The engine looks for the sound at the first byte, and at the first stream of an Ogg file.
    is_first = data.startswith(b"OggS") and data[28:35] == b"\x01vorbis"
    stream = _wav(data) if codec == "wav" else _vorbis(data) if is_first else None
    if stream is None:
        return file_refused(FileReason.BAD_SOUND, shown, where=_fault(data, codec, is_first), data=data)
    if not stream.frames:
        return file_refused(FileReason.NO_AUDIO, shown)
    duration = stream.frames / stream.rate
    is_chained = is_first and len(list(islice(links(data), 2))) > 1
    advice = (advise("chained-sound", "It is several streams in a row, and the engine plays only the first"),)
    memory = sound_memory(duration, stream.channels)
    return Verdict(duration=duration, memory=memory, advice=advice if is_chained else loop_advice(data))


def _fault(data: bytes, codec: str | None, is_first: bool) -> str:
    if codec is None or codec in _CODECS:
        return f"It holds {_CODECS[codec]}" if codec else ""
    if codec == "vorbis" and not is_first:
        return "A tag or another stream lies before its Vorbis"
    if codec == "wav" and data.startswith(b"ID3"):
        return "A tag lies before its WAV"
    return f"Its {codec} data is damaged, or of an encoding that the engine lacks"


def _wav(data: bytes) -> _Stream | None:
    """Through miniaudio, as in the engine. Its WAV reader is called directly, lest it fall back to MP3."""
    from miniaudio import ffi, lib

    with ffi.new("ma_dr_wav *") as wav, ffi.new("float[]", _BLOCK_SAMPLES) as block:
        if not lib.ma_dr_wav_init_memory(wav, data, len(data), ffi.NULL):
            return None
        try:
            # Counted, since the header of a file that was cut off promises more than it holds.
            frames = 0
            while read := lib.ma_dr_wav_read_pcm_frames_f32(wav, _BLOCK_SAMPLES // wav.channels, block):
                frames += read
                _require_length(frames * wav.channels)
            return _Stream(frames, wav.channels, wav.sampleRate)
        finally:
            lib.ma_dr_wav_uninit(wav)


def _vorbis(data: bytes) -> _Stream | None:
    """Through libvorbis: the engine's own decoder can crash on a damaged file, and take us with it."""
    import soundfile

    try:
        with soundfile.SoundFile(SoundBytes(data)) as file:
            if file.channels > _MOST_VORBIS_CHANNELS:
                return None
            # A stream that was cut off does not say how long it is, and has to be counted.
            stated = file.frames * file.channels <= MAX_SOUND_SAMPLES
            frames = len(file.read(1, "int16"))
            while not stated and (read := len(file.read(_BLOCK_SAMPLES // file.channels, "int16"))):
                frames += read
                _require_length(frames * file.channels)
            return _Stream(file.frames if stated and frames else frames, file.channels, file.samplerate)
    except (soundfile.SoundFileError, ValueError):
        return None


def _require_length(samples: int) -> None:
    require_at_most(samples, MAX_SOUND_SAMPLES, "or more samples", "")
