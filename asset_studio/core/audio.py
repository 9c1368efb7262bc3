"""Sounds, decoded to float samples."""

import io
from dataclasses import dataclass, field

import numpy as np

from asset_studio.core.arrays import Floats, frozen
from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.core.limits import MAX_SOUND_SAMPLES, require_at_most

_REMEDY = "Export it again as WAV or Ogg Vorbis."
_BLOCK_SAMPLES = 2**21
_UNKNOWN_LENGTH = 2**62


@dataclass(frozen=True, slots=True, eq=False)
class Audio:
    """A decoded sound."""

    samples: Floats = field(repr=False)
    """(frames, channels) float32; full scale is 1."""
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


def sniff_codec(data: bytes | memoryview) -> str | None:
    """By content, whatever the suffix says: wav, vorbis, opus, mp3, flac, or ogg with another codec."""
    head = bytes(data[:320])
    if head[:4] in (b"RIFF", b"RIFX", b"RF64") and head[8:12] == b"WAVE":
        return "wav"
    if head.startswith(b"OggS") and len(head) > 26:
        packet = head[27 + head[26] :]
        codecs = {b"\x01vorbis": "vorbis", b"OpusHead": "opus", b"\x7fFLAC": "flac"}
        return next((codec for mark, codec in codecs.items() if packet.startswith(mark)), "ogg")
    if head.startswith(b"fLaC"):
        return "flac"
    if head.startswith(b"ID3") or (len(head) > 1 and head[0] == 0xFF and head[1] & 0xE6 in (0xE2, 0xE4)):
        return "mp3"
    return None


class SoundBytes(io.BytesIO):
    """A sound's bytes as a file.

    For libsndfile, which seeks before the start of a damaged file. Raising there prints a traceback.
    """

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        return super().seek(max(offset, 0) if whence == io.SEEK_SET else offset, whence)


def decode_audio(data: bytes) -> Audio:
    import soundfile

    refuse_by_signature(data)
    codec = sniff_codec(data)
    try:
        with soundfile.SoundFile(SoundBytes(data)) as file:
            if file.frames < _UNKNOWN_LENGTH:
                _require_length(file.frames * file.channels)
                samples = file.read(file.frames, dtype="float32", always_2d=True)
            else:
                # A stream that was cut off does not say how long it is.
                blocks = [np.empty((0, file.channels), np.float32)]
                while len(block := file.read(_BLOCK_SAMPLES // file.channels, "float32", always_2d=True)):
                    blocks.append(block)
                    _require_length(len(blocks) * _BLOCK_SAMPLES)
                samples = np.concatenate(blocks)
            return Audio(
                frozen(np.nan_to_num(samples, copy=False)), file.samplerate, codec or file.format.lower()
            )
    except (soundfile.SoundFileError, ValueError) as error:
        cause = f"its {codec} data is damaged" if codec else "it is not a WAV, Ogg, MP3 or FLAC sound"
        raise AssetError("bad-sound", cause, _REMEDY) from error


def _require_length(samples: int) -> None:
    require_at_most(samples, MAX_SOUND_SAMPLES, "samples", "Cut it into shorter sounds.")
