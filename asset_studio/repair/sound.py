"""MP3, FLAC and Opus to Ogg Vorbis or WAV."""

import io
import posixpath
from contextlib import suppress

import numpy as np

from asset_studio.core.audio import Audio, SoundBytes, decode_audio
from asset_studio.repair.work import Done, Work

_CODECS = {"mp3": "MP3", "flac": "FLAC", "opus": "Opus", "wav": "an unusual WAV encoding"}
_BLOCK_FRAMES = 2**14  # one large write of Vorbis overflows the library's stack
_VORBIS_COMPRESSION = 0.3
_VORBIS_RATES = range(8000, 192001)
_VORBIS_CHANNELS = 8


def convert_sound(work: Work) -> Done:
    """A .wav or .ogg keeps its suffix true. Otherwise lossless stays lossless, and the rest become Vorbis."""
    audio = decode_audio(work.data)
    suffix = posixpath.splitext(work.asset.path)[1].lower()
    as_vorbis = suffix == ".ogg" or (suffix != ".wav" and audio.codec in ("mp3", "opus"))
    as_vorbis &= audio.rate in _VORBIS_RATES and audio.channels <= _VORBIS_CHANNELS
    work.written[work.asset.path] = _encode(audio, as_vorbis, _tags(work.data))
    message = f"Converted {_CODECS.get(audio.codec, audio.codec)} to {'Ogg Vorbis' if as_vorbis else 'WAV'}."
    return Done(message, ("a little detail, as Vorbis is a lossy codec",) if as_vorbis else ())


def _tags(data: bytes) -> dict[str, str]:
    import soundfile

    with soundfile.SoundFile(SoundBytes(data)) as file:
        return dict(file.copy_metadata())


def _encode(audio: Audio, as_vorbis: bool, tags: dict[str, str]) -> bytes:
    import soundfile

    if as_vorbis:
        form = {"format": "OGG", "subtype": "VORBIS", "compression_level": _VORBIS_COMPRESSION}
    else:
        deep = audio.codec not in ("mp3", "opus") and (audio.samples * 2**15 % 1).any()
        form = {"format": "WAV", "subtype": "PCM_24" if deep else "PCM_16"}
        # A WAV has no field for a licence.
        tags["comment"] = "\n".join(filter(None, (tags.get("comment"), tags.pop("license", ""))))
    output = io.BytesIO()
    with soundfile.SoundFile(output, "w", audio.rate, audio.channels, **form) as file:
        for name, text in tags.items():
            with suppress(soundfile.SoundFileError):  # the format has no such field
                if text:
                    setattr(file, name, text)
        for start in range(0, len(audio.samples), _BLOCK_FRAMES):
            block = audio.samples[start : start + _BLOCK_FRAMES]
            # As integers, since the library scales floats by one step less than it reads them.
            file.write(
                block
                if as_vorbis
                else (block.astype(float) * 2**31).clip(-(2**31), 2**31 - 1).astype(np.int32)
            )
    return output.getvalue()
