"""Writes samples and tags as WAV, FLAC, Vorbis, Opus or MP3."""

import io
import struct
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats
from asset_studio.core.audio import VORBIS_ORDER, Audio, SoundBytes
from asset_studio.core.ogg import with_comments
from asset_studio.core.sound_tags import OPUS_RATE, SoundTags, wav_chunks, with_loop
from asset_studio.core.text import listing, plural
from asset_studio.repair.work import cannot

LOSSY_CODECS = {"mp3": "MP3", "opus": "Opus", "vorbis": "Vorbis"}
GOOD_QUALITY = 0.7

_BLOCK_FRAMES = 2**14  # one large write of Vorbis overflows the library's stack
_BITS = {"PCM_U8": 8, "PCM_S8": 8, "PCM_16": 16, "ULAW": 16, "ALAW": 16, "PCM_24": 24, "PCM_32": 32}
_FLOATS = ("FLOAT", "DOUBLE")
_WAV_FIELDS = ("title", "copyright", "software", "artist", "comment", "date", "album", "tracknumber", "genre")
_WAV_EXTRAS = {
    b"cue ": "its markers",
    b"bext": "its broadcast notes",
    b"iXML": "its iXML notes",
    b"acid": "its tempo",
    b"inst": "its instrument settings",
}
_ID3_FRAMES = {
    "title": b"TIT2",
    "artist": b"TPE1",
    "album": b"TALB",
    "date": b"TDRC",
    "tracknumber": b"TRCK",
    "genre": b"TCON",
    "copyright": b"TCOP",
}
_QUALITY_BY_BITS = ((0.7, 1.45, 2.2, 2.9, 5.7), (0.4, 0.5, 0.7, 0.9, 1.0))
"""Bits a sample, and a quality one step above the one at which Vorbis spends as many."""
_HEADER_BYTES = 4000


def encode(audio: Audio, tags: SoundTags, codec: str, like: bytes) -> tuple[bytes, list[str]]:
    """The file, and what it lacks. `like` is the file that the sound came from, whose depth it keeps."""
    losses = ["its cover picture"] * tags.has_picture
    if audio.codec == "wav":
        losses += [_WAV_EXTRAS[name] for name, _, _ in wav_chunks(like) if name in _WAV_EXTRAS]
    if codec not in LOSSY_CODECS:
        data, lost = _flac(audio, tags, like) if codec == "flac" else _wav(audio, tags, like)
        return data, lost + losses
    detail = f"a little detail, as {LOSSY_CODECS[codec]} is a lossy codec"
    quality = _quality(like) if codec == audio.codec else GOOD_QUALITY
    data = _mp3(audio, tags, quality) if codec == "mp3" else _ogg(audio, tags, codec, quality)
    return data, [detail, *losses]


def step_of(data: bytes) -> float:
    """The least difference between two samples that the file can hold. Floats count as 16 bits."""
    return 2.0 ** (1 - _BITS.get(_stated(data)[0], 16))


def _stated(data: bytes) -> tuple[str, int]:
    """The encoding and the number of samples, if libsndfile can tell."""
    import soundfile

    with suppress(soundfile.SoundFileError, ValueError), soundfile.SoundFile(SoundBytes(data)) as file:
        return file.subtype, file.frames * file.channels
    return "", 0


def _quality(like: bytes) -> float:
    samples = _stated(like)[1]
    return float(np.interp(8 * (len(like) - _HEADER_BYTES) / samples, *_QUALITY_BY_BITS)) if samples else 1.0


def _depth(audio: Audio) -> str:
    is_fine = audio.codec not in LOSSY_CODECS and (audio.samples * 2**15 % 1).any()
    return "PCM_24" if is_fine else "PCM_16"


def _ogg(audio: Audio, tags: SoundTags, codec: str, quality: float) -> bytes:
    order = VORBIS_ORDER.get(audio.channels, range(audio.channels))
    compression = 1 - quality
    if codec == "opus":
        compression = 1 - quality / 2  # its scale runs to twice the bit rate that anyone can hear
        if tags.loop:
            start, end = (frame * OPUS_RATE // audio.rate for frame in tags.loop)
            tags = replace(tags, loop=(start, end))
    form = {"format": "OGG", "subtype": codec.upper(), "compression_level": compression}
    return with_comments(_written(audio, form, {}, lambda block: block[:, order]), tags.comments())


def _mp3(audio: Audio, tags: SoundTags, quality: float) -> bytes:
    form = {"format": "MP3", "bitrate_mode": "VARIABLE", "compression_level": 0.6 * (1 - quality)}
    frames = b""
    for name, _, text in (each.partition("=") for each in tags.comments()):
        frame = _ID3_FRAMES.get(name.lower())
        body = b"\3" + (text if frame else f"{name}\0{text}").encode(errors="replace")
        frames += (frame or b"TXXX") + _id3_size(len(body)) + b"\0\0" + body
    tag = b"ID3\4\0\0" + _id3_size(len(frames)) + frames if frames else b""
    return tag + _written(audio, form, {}, lambda block: block)


def _id3_size(size: int) -> bytes:
    return bytes(size >> shift & 0x7F for shift in (21, 14, 7, 0))


def _flac(audio: Audio, tags: SoundTags, like: bytes) -> tuple[bytes, list[str]]:
    data = _whole_numbers(audio, "FLAC", _stated(like)[0] or _depth(audio), {})
    at, is_last = 4, False
    while not is_last:
        is_last, at = data[at] >= 0x80, at + 4 + int.from_bytes(data[at + 1 : at + 4])
    texts = [each.encode(errors="replace") for each in tags.comments()]
    listed = b"".join(struct.pack("<I", len(each)) + each for each in texts)
    comments = struct.pack("<II", 0, len(texts)) + listed
    # The stream's description, then the comments as the last block before the sound.
    return b"fLaC\0" + data[5:42] + b"\x84" + len(comments).to_bytes(3) + comments + data[at:], []


def _wav(audio: Audio, tags: SoundTags, like: bytes) -> tuple[bytes, list[str]]:
    texts = {name: "; ".join(each) for name, each in tags.texts.items()}
    # A WAV has no field for a licence.
    texts["comment"] = "\n".join(filter(None, (texts.get("comment"), texts.pop("license", ""))))
    kept = {name: texts.pop(name) for name in _WAV_FIELDS if name in texts}
    losses = [f"the tags {listing(map(str.upper, texts))}, which a WAV has no field for"] if texts else []
    subtype = _stated(like)[0].replace("PCM_S8", "PCM_U8")
    if subtype in ("PCM_32", "DOUBLE"):
        losses.append("the detail of its samples past 24 bits")
    elif subtype not in (*_BITS, *_FLOATS):
        # ADPCM is stored in whole blocks, so it could not end where it was cut.
        losses += ["its ADPCM compression, as it is now 16-bit PCM"] * ("ADPCM" in subtype)
        subtype = "PCM_16" if audio.codec == "wav" and subtype else _depth(audio)
    # Only the extensible header says which speaker each channel is for.
    layout = "WAVEX" if audio.channels > 2 else "WAV"
    if subtype in _FLOATS:
        data = _undated(_written(audio, {"format": layout, "subtype": subtype}, kept, lambda block: block))
    else:
        data = _whole_numbers(audio, layout, subtype, kept)
    return with_loop(data, tags.loop, audio.rate) if tags.loop else data, losses


def _undated(wav: bytes) -> bytes:
    """The library puts the time of day in a float WAV, and then no two builds would be the same."""
    at = next((at + 4 for name, at, _ in wav_chunks(wav) if name == b"PEAK"), None)
    return wav if at is None else wav[:at] + bytes(4) + wav[at + 4 :]


def _whole_numbers(audio: Audio, layout: str, subtype: str, fields: Mapping[str, str]) -> bytes:
    """Rounded here, since the library scales floats by one step less than it reads them."""
    top = 2 ** (_BITS[subtype] - 1)

    def stored(block: Floats) -> AnyArray:
        rounded = (block.astype(float) * top).round().clip(-top, top - 1)
        return np.asarray(rounded * (2**31 // top), np.int32)

    return _written(audio, {"format": layout, "subtype": subtype}, fields, stored)


def _written(
    audio: Audio, form: Mapping[str, object], fields: Mapping[str, str], stored: Callable[[Floats], AnyArray]
) -> bytes:
    import soundfile

    output = io.BytesIO()
    try:
        with soundfile.SoundFile(output, "w", audio.rate, audio.channels, **form) as file:
            for name, text in fields.items():
                if text:
                    setattr(file, name, text)
            for start in range(0, len(audio.samples), _BLOCK_FRAMES):
                file.write(stored(audio.samples[start : start + _BLOCK_FRAMES]))
    except soundfile.SoundFileError as error:
        cause = f"{plural(audio.channels, 'channel')} at {audio.rate} Hz cannot be written in its codec"
        raise cannot(cause, "Export it as WAV, and import that.") from error
    return output.getvalue()
