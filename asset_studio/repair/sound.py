"""MP3, FLAC and Opus to Ogg Vorbis or WAV."""

import io
import posixpath
from collections.abc import Callable, Mapping

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats
from asset_studio.core.audio import VORBIS_ORDER, Audio, decode_audio
from asset_studio.core.ogg import with_comments
from asset_studio.core.text import listing
from asset_studio.repair.sound_tags import SoundTags, read_tags, with_loop
from asset_studio.repair.work import Done, Work

_CODECS = {
    "mp3": "MP3",
    "flac": "FLAC",
    "opus": "Opus",
    "vorbis": "an unusual Ogg layout",
    "wav": "an unusual WAV encoding",
}
_LOSSY = ("mp3", "opus", "vorbis")
_BLOCK_FRAMES = 2**14  # one large write of Vorbis overflows the library's stack
_VORBIS_COMPRESSION = 0.3
_VORBIS_RATES = range(8000, 192001)
_VORBIS_CHANNELS = 8
_WAV_FIELDS = ("title", "copyright", "software", "artist", "comment", "date", "album", "tracknumber", "genre")


def convert_sound(work: Work) -> Done:
    """A .wav or .ogg keeps its suffix true. Otherwise lossless stays lossless, and the rest become Vorbis."""
    audio = decode_audio(work.data)
    suffix = posixpath.splitext(work.asset.path)[1].lower()
    as_vorbis = suffix == ".ogg" or (suffix != ".wav" and audio.codec in _LOSSY)
    as_vorbis &= audio.rate in _VORBIS_RATES and audio.channels <= _VORBIS_CHANNELS
    tags = read_tags(work.data, audio)
    data, losses = _vorbis(audio, tags) if as_vorbis else _wav(audio, tags)
    work.written[work.asset.path] = data
    message = f"Converted {_CODECS.get(audio.codec, audio.codec)} to {'Ogg Vorbis' if as_vorbis else 'WAV'}."
    return Done(message, (*losses, *("its cover picture",) * tags.has_picture))


def _vorbis(audio: Audio, tags: SoundTags) -> tuple[bytes, list[str]]:
    order = VORBIS_ORDER.get(audio.channels, range(audio.channels))
    form = {"format": "OGG", "subtype": "VORBIS", "compression_level": _VORBIS_COMPRESSION}
    data = _encode(audio, form, {}, lambda block: block[:, order])
    return with_comments(data, tags.comments()), ["a little detail, as Vorbis is a lossy codec"]


def _wav(audio: Audio, tags: SoundTags) -> tuple[bytes, list[str]]:
    is_lossless = audio.codec not in _LOSSY
    bits = 24 if is_lossless and (audio.samples * 2**15 % 1).any() else 16
    # Only the extensible header says which speaker each channel is for.
    form = {"format": "WAVEX" if audio.channels > 2 else "WAV", "subtype": f"PCM_{bits}"}
    texts = {name: "; ".join(each) for name, each in tags.texts.items()}
    # A WAV has no field for a licence.
    texts["comment"] = "\n".join(filter(None, (texts.get("comment"), texts.pop("license", ""))))
    kept = {name: texts.pop(name) for name in _WAV_FIELDS if name in texts}
    # As integers, since the library scales floats by one step less than it reads them.
    data = _encode(
        audio,
        form,
        kept,
        lambda block: (block.astype(float) * 2**31).clip(-(2**31), 2**31 - 1).astype(np.int32),
    )
    losses = [f"the tags {listing(map(str.upper, texts))}, which a WAV has no field for"] if texts else []
    return with_loop(data, tags.loop, audio.rate) if tags.loop else data, losses


def _encode(
    audio: Audio, form: Mapping[str, object], fields: Mapping[str, str], stored: Callable[[Floats], AnyArray]
) -> bytes:
    import soundfile

    output = io.BytesIO()
    with soundfile.SoundFile(output, "w", audio.rate, audio.channels, **form) as file:
        for name, text in fields.items():
            if text:
                setattr(file, name, text)
        for start in range(0, len(audio.samples), _BLOCK_FRAMES):
            file.write(stored(audio.samples[start : start + _BLOCK_FRAMES]))
    return output.getvalue()
