"""Sounds, decoded to float samples."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from asset_studio.core import ogg
from asset_studio.core.arrays import Floats, frozen
from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.core.limits import MAX_SOUND_SAMPLES, require_at_most

_REMEDY = "Export it again as WAV or Ogg Vorbis."
_BLOCK_SAMPLES = 2**21
_UNKNOWN_LENGTH = 2**62
_WAV_TAGS = (1, 2, 3, 6, 7, 0x11, 0x31, 0xFFFE)
"""The encodings that libsndfile reads."""
_XING = re.compile(rb"(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}(.{4})", re.DOTALL)
"""With both counts: of the frames, and of the bytes."""
_LEAST_MP3 = 256
_PADDING = re.compile(rb"\0*")

VORBIS_ORDER = {
    3: (0, 2, 1),
    5: (0, 2, 1, 3, 4),
    6: (0, 2, 1, 4, 5, 3),
    7: (0, 2, 1, 5, 6, 4, 3),
    8: (0, 2, 1, 6, 7, 4, 5, 3),
}
"""By the number of channels: which of WAV's each of Vorbis's and Opus's is."""


@dataclass(frozen=True, slots=True, eq=False)
class Audio:
    """A decoded sound."""

    samples: Floats = field(repr=False)
    """(frames, channels) float32; full scale is 1. Channels are in WAV's order, whatever the codec."""
    rate: int
    codec: str

    @property
    def duration(self) -> float:
        return len(self.samples) / self.rate

    @property
    def channels(self) -> int:
        return int(self.samples.shape[1])

    @property
    def peak(self) -> float:
        return float(max(self.samples.max(initial=0), -self.samples.min(initial=0)))


def sniff_codec(data: bytes) -> str | None:
    """By content, whatever the suffix says: wav, vorbis, opus, mp3, flac, or ogg with another codec."""
    start = _after_tags(data)
    head = data[start : start + 12]
    if head[:4] in (b"RIFF", b"RIFX", b"RF64") and head[8:12] == b"WAVE":
        return "wav"
    if head.startswith(b"OggS"):
        return ogg.first_codec(data[start : start + 2**18]) or "ogg"
    if head.startswith(b"fLaC"):
        return "flac"
    if data.startswith(b"ID3") or (
        len(head) > 1 and head[0] == 0xFF and head[1] & 0xE6 in (0xE2, 0xE4, 0xE6)
    ):
        return "mp3"
    return None


def _after_tags(data: bytes, at: int = 0) -> int:
    """Taggers put ID3 tags, and padding, in front of a sound of any codec."""
    for _ in range(16):
        at = padding.end() if (padding := _PADDING.match(data, at)) else at
        if data[at : at + 3] != b"ID3" or len(data) < at + 10:
            break
        size = sum(
            (byte & 0x7F) << shift for byte, shift in zip(data[at + 6 : at + 10], (21, 14, 7, 0), strict=True)
        )
        at += size + (20 if data[at + 5] & 0x10 else 10)
    return min(at, len(data))


class SoundBytes(io.BytesIO):
    """A sound's bytes as a file.

    For libsndfile, which seeks before the start of a damaged file. Raising there prints a traceback.
    """

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        return super().seek(max(offset, 0) if whence == io.SEEK_SET else offset, whence)


def decode_audio(data: bytes) -> Audio:
    """All that a browser would play."""
    refuse_by_signature(data)
    codec, body = sniff_codec(data), data[_after_tags(data) :]
    if body.startswith(b"OggS"):
        audio = _joined(_ogg_link(*link) for link in ogg.links(body))
    elif codec == "mp3":
        audio = _joined(_mp3_links(body))
    elif codec == "flac":
        audio = _flac(body)
    else:
        # An MP3 has no header, so it may start after anything.
        audio = _by_libsndfile(body, codec) or (None if codec else _mp3(body))
    if audio is None:
        raise _undecoded(codec, body)
    return replace(audio, samples=frozen(np.nan_to_num(audio.samples, copy=False)))


def _undecoded(codec: str | None, data: bytes) -> AssetError:
    if (
        codec == "wav"
        and data[12:16] == b"fmt "
        and (tag := int.from_bytes(data[20:22], "little")) not in _WAV_TAGS
    ):
        cause = f"it is a WAV of encoding {tag:#x}, which is not read"
    elif codec == "ogg":
        cause = "it is an Ogg file with no Vorbis, Opus or FLAC in it"
    else:
        cause = f"its {codec} data is damaged" if codec else "it is not a WAV, Ogg, MP3 or FLAC sound"
    return AssetError("bad-sound", cause, _REMEDY)


def _joined(links: Iterable[Audio | None]) -> Audio | None:
    """One after another, as far as they decode, at the rate of the first and with the most channels."""
    kept: list[Audio] = []
    total = 0
    for audio in links:
        if audio is None:
            break
        kept.append(audio)
        _require_length(total := total + audio.samples.size)
    if len(kept) < 2:
        return kept[0] if kept else None
    rate, channels = kept[0].rate, max(each.channels for each in kept)
    _require_length(round(sum(each.duration for each in kept) * rate * channels))
    return replace(kept[0], samples=np.concatenate([_converted(each, rate, channels) for each in kept]))


def _ogg_link(codec: str, data: bytes) -> Audio | None:
    if codec == "flac":
        return _flac(data)
    if (audio := _by_libsndfile(data, codec)) and audio.channels in VORBIS_ORDER:
        return replace(audio, samples=audio.samples[:, np.argsort(VORBIS_ORDER[audio.channels])])
    return audio


def _mp3_links(data: bytes) -> Iterator[Audio | None]:
    """The decoder stops where a Xing frame says that the file ends, though another may be joined to it."""
    at = 0
    for _ in range(ogg.MOST_LINKS):
        xing = _XING.search(data, at, at + 64)
        size = int.from_bytes(xing[1]) if xing else 0
        is_last = not 0 < size < len(data) - at - _LEAST_MP3
        yield _mp3(data[at:] if is_last else data[at : at + size])
        if is_last:
            return
        at = _after_tags(data, at + size + (128 if data.startswith(b"TAG", at + size) else 0))


def _converted(audio: Audio, rate: int, channels: int) -> Floats:
    if (audio.rate, audio.channels) == (rate, channels) or not len(audio.samples):
        return audio.samples.reshape(-1, channels)
    import miniaudio

    form = miniaudio.SampleFormat.FLOAT32
    stored = audio.samples.tobytes()
    frames = miniaudio.convert_frames(form, audio.channels, audio.rate, stored, form, channels, rate)
    return np.frombuffer(frames, np.float32).reshape(-1, channels)


def _by_libsndfile(data: bytes, codec: str | None) -> Audio | None:
    import soundfile

    try:
        with soundfile.SoundFile(SoundBytes(data)) as file:
            # A stream that was cut off does not say how long it is.
            if file.frames < _UNKNOWN_LENGTH:
                _require_length(file.frames * file.channels)
            samples = _gathered(lambda frames: file.read(frames, "float32", always_2d=True), file.channels)
            return Audio(samples, file.samplerate, codec or file.format.lower())
    except (soundfile.SoundFileError, ValueError):
        return None


def _mp3(data: bytes) -> Audio | None:
    """Through miniaudio: libsndfile guesses the length from the first frame, and stops there."""
    from miniaudio import ffi, lib

    with ffi.new("ma_dr_mp3 *") as mp3:
        if not lib.ma_dr_mp3_init_memory(mp3, data, len(data), ffi.NULL):
            return None
        try:
            samples = _from_miniaudio(lib.ma_dr_mp3_read_pcm_frames_f32, mp3, mp3.channels)
            return Audio(samples, mp3.sampleRate, "mp3") if len(samples) else None
        finally:
            lib.ma_dr_mp3_uninit(mp3)


def _flac(data: bytes) -> Audio | None:
    """Through miniaudio: libsndfile refuses 20 bits, Ogg, and a stream that does not state its length."""
    from miniaudio import ffi, lib

    flac = lib.ma_dr_flac_open_memory(data, len(data), ffi.NULL)
    if not flac:
        return None
    try:
        _require_length(flac.totalPCMFrameCount * flac.channels)
        samples = _from_miniaudio(lib.ma_dr_flac_read_pcm_frames_f32, flac, flac.channels)
        return Audio(samples, flac.sampleRate, "flac") if flac.sampleRate else None
    finally:
        lib.ma_dr_flac_close(flac)


def _from_miniaudio(read: Callable[[object, int, object], int], decoder: object, channels: int) -> Floats:
    from miniaudio import ffi

    def block(frames: int) -> Floats:
        samples = np.empty((frames, channels), np.float32)
        return samples[: read(decoder, frames, ffi.from_buffer("float[]", samples))]

    return _gathered(block, channels)


def _gathered(read: Callable[[int], Floats], channels: int) -> Floats:
    blocks = [np.empty((0, channels), np.float32)]
    while len(block := read(_BLOCK_SAMPLES // channels)):
        blocks.append(block)
        _require_length(sum(each.size for each in blocks))
    return np.concatenate(blocks)


def _require_length(samples: int) -> None:
    require_at_most(samples, MAX_SOUND_SAMPLES, "samples", "Cut it into shorter sounds.")
