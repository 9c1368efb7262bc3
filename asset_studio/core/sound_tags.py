"""What a sound file holds beside its samples: its tags and its loop."""

import io
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field

_VORBIS_NAMES = {"track": "tracknumber", "year": "date", "disc": "discnumber"}
_NOT_TAGS = ("filename", "filesize", "duration", "channels", "bitrate", "bitdepth", "samplerate")
_OF_THE_ENCODING = ("encoder", "encoded_by", "encoder_settings", "mime_type", "is_lossless")
_LOOP_TAG = re.compile(r"loop[_-]?(start|length|end)")
OPUS_RATE = 48000
"""Opus counts frames at this rate, whatever it was made from."""
_TAG_REACH = 2**16
_SAMPLER = struct.Struct("<9I6I")
"""A WAV's `smpl` chunk, with one loop."""


@dataclass(frozen=True, slots=True)
class SoundTags:
    """A sound's tags, whatever format they were stored in."""

    texts: dict[str, list[str]] = field(default_factory=dict)
    """By Vorbis's name for each, in lower case."""
    loop: tuple[int, int] | None = None
    """The first frame, and the one after the last."""
    has_picture: bool = False

    def comments(self) -> list[str]:
        """As Vorbis comments."""
        comments = [f"{name.upper()}={text}" for name, texts in self.texts.items() for text in texts]
        if self.loop:
            comments += [f"LOOPSTART={self.loop[0]}", f"LOOPLENGTH={self.loop[1] - self.loop[0]}"]
        return comments


def read_tags(data: bytes, codec: str, rate: int, frames: int) -> SoundTags:
    from tinytag import TinyTag, TinyTagException

    try:
        tag = TinyTag.get(file_obj=io.BytesIO(data), duration=False, image=True)
    except TinyTagException:
        return SoundTags()
    texts = {
        _VORBIS_NAMES.get(name, name): [str(each) for each in (value if isinstance(value, list) else [value])]
        for name, value in tag.as_dict().items()
        if name not in _NOT_TAGS + _OF_THE_ENCODING
    }
    marks = {found[1]: name for name in texts if (found := _LOOP_TAG.fullmatch(name))}
    scale = rate / OPUS_RATE if codec == "opus" else 1
    loop = _tagged_loop({key: texts[name][0] for key, name in marks.items()}, scale, frames)
    if loop:
        texts = {name: each for name, each in texts.items() if name not in marks.values()}
    if codec == "wav":
        loop = loop or _sampler_loop(data, frames)
    return SoundTags(texts, loop, tag.images.any is not None)


def read_loop(data: bytes, codec: str, rate: int, frames: int) -> tuple[int, int] | None:
    """As `read_tags` gives it, but quick for the many files that have none."""
    if b"loop" in (data[:_TAG_REACH] + data[-_TAG_REACH:]).lower():
        return read_tags(data, codec, rate, frames).loop
    return _sampler_loop(data, frames) if codec == "wav" else None


def wav_chunks(data: bytes) -> Iterator[tuple[bytes, int, int]]:
    """Each chunk's name, and the start and size of its body."""
    at = 12
    while at + 8 <= len(data):
        name, size = struct.unpack_from("<4sI", data, at)
        if not size:
            return
        yield name, at + 8, size
        at += 8 + size + size % 2


def with_loop(wav: bytes, loop: tuple[int, int], rate: int) -> bytes:
    """With a `smpl` chunk, which names the last frame of the loop."""
    middle_c, period = 60, round(1e9 / rate)
    body = _SAMPLER.pack(0, 0, period, middle_c, 0, 0, 0, 1, 0, 0, 0, loop[0], loop[1] - 1, 0, 0)
    chunks = wav[8:] + b"\0" * (len(wav) % 2) + b"smpl" + struct.pack("<I", len(body)) + body
    return b"RIFF" + struct.pack("<I", len(chunks)) + chunks


def _tagged_loop(marks: dict[str, str], scale: float, total: int) -> tuple[int, int] | None:
    """None unless they count frames, as RPG Maker's do. Any other form stays a tag like the rest."""
    if not marks or not all(re.fullmatch(r"\s*[0-9]{1,18}\s*", each) for each in marks.values()):
        return None
    frames = {key: round(int(each) * scale) for key, each in marks.items()}
    start = frames.get("start", 0)
    end = start + frames["length"] if frames.get("length") else frames.get("end") or total
    return _within(start, end, total)


def _sampler_loop(data: bytes, total: int) -> tuple[int, int] | None:
    for name, at, size in wav_chunks(data):
        if name == b"smpl" and min(size, len(data) - at) >= _SAMPLER.size:
            *_, start, last, _, _ = _SAMPLER.unpack_from(data, at)
            return _within(start, last + 1, total)
    return None


def _within(start: int, end: int, total: int) -> tuple[int, int] | None:
    end = min(end, total)
    return (start, end) if start < end else None
