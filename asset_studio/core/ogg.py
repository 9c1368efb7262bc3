"""The Ogg container: the sounds that one file holds, and the comments of a Vorbis or Opus stream."""

import struct
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from asset_studio.core.limits import require_at_most

CODECS = {b"\x01vorbis": "vorbis", b"OpusHead": "opus", b"\x7fFLAC": "flac"}
"""By the start of a stream's first packet."""

_HEADER = struct.Struct("<4sBBqIIIB")
_CONTINUED, _FIRST = 1, 2
MOST_LINKS = 10_000
_REVERSED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


class OggPage(NamedTuple):
    """One page of one stream."""

    flags: int
    granule: int
    serial: int
    lacing: bytes
    """The length of each piece of the body. One under 255 ends a packet."""
    body: memoryview
    stored: memoryview
    """The whole page, as it is in the file."""


def pages(data: bytes) -> Iterator[OggPage]:
    """Whatever lies between pages, such as a tag, is passed over."""
    view, at = memoryview(data), 0
    while 0 <= (at := data.find(b"OggS", at)) <= len(data) - _HEADER.size:
        _, _, flags, granule, serial, _, _, pieces = _HEADER.unpack_from(data, at)
        start = at + _HEADER.size + pieces
        lacing = data[at + _HEADER.size : start]
        end = start + sum(lacing)
        yield OggPage(flags, granule, serial, lacing, view[start:end], view[at:end])
        at = end


def first_codec(data: bytes) -> str | None:
    """Of the first sound, which may come after a video's or an index's first page."""
    for page in pages(data):
        if not page.flags & _FIRST:
            break
        if codec := _codec(page):
            return codec
    return None


def links(data: bytes) -> Iterator[tuple[str, bytes]]:
    """The codec and the bytes of each sound that plays after the last, as a file of one stream.

    Joining two files end to end makes such a chain, and so does recording a radio stream.
    """
    sound: OggPage | None = None
    kept: list[memoryview] = []
    for count, (are_first, run) in enumerate(groupby(pages(data), lambda page: page.flags & _FIRST)):
        require_at_most(count // 2, MOST_LINKS, "or more chained streams", "Export it again as one stream.")
        if are_first:
            if sound and (codec := _codec(sound)):
                yield codec, b"".join(kept)
            sound = next(filter(_codec, run), None)
            kept = [sound.stored] if sound else []
        elif sound:
            kept += [page.stored for page in run if page.serial == sound.serial]
    if sound and (codec := _codec(sound)):
        yield codec, b"".join(kept)


def last_page_start(data: bytes) -> int:
    """The frame at which a stream's last page starts, if that is quickly found. Otherwise 0."""
    at = data.rfind(b"OggS\0", 0, max(data.rfind(b"OggS\0"), 0))
    return max(int.from_bytes(data[at + 6 : at + 14], "little", signed=True), 0) if at > 0 else 0


def with_comments(data: bytes, comments: Sequence[str]) -> bytes:
    """A file fresh from the Vorbis or Opus encoder, with only these `KEY=value` comments."""
    first, *rest = pages(data)
    # The encoder starts the sound on a fresh page, so only the comments and Vorbis's setup lie before it.
    count = next((at for at, page in enumerate(rest) if page.granule > 0), len(rest))
    lacing, body = (
        b"".join(page.lacing for page in rest[:count]),
        b"".join(page.body for page in rest[:count]),
    )
    old_length = sum(lacing[: len(lacing) - len(lacing.lstrip(b"\xff")) + 1])
    mark, ending = (8, b"") if body.startswith(b"OpusTags") else (7, b"\x01")
    vendor_end = mark + 4 + int.from_bytes(body[mark : mark + 4], "little")
    texts = [each.encode(errors="replace") for each in comments]
    listed = b"".join(struct.pack("<I", len(each)) + each for each in texts)
    packet = body[:vendor_end] + struct.pack("<I", len(texts)) + listed + ending
    headers = (page for each in (packet, body[old_length:]) if each for page in _paged(each, first))
    # The encoder picks the stream's number at random, and then no two builds would be the same.
    serial = zlib.crc32(rest[-1].body)
    return _stream(page._replace(serial=serial) for page in (first, *headers, *rest[count:]))


def _codec(page: OggPage) -> str | None:
    return next((codec for mark, codec in CODECS.items() if page.body[: len(mark)] == mark), None)


def _paged(packet: bytes, like: OggPage) -> Iterator[OggPage]:
    lacing = b"\xff" * (len(packet) // 255) + bytes([len(packet) % 255])
    for start in range(0, len(lacing), 255):
        yield like._replace(
            flags=_CONTINUED if start else 0,
            granule=0 if start + 255 >= len(lacing) else -1,
            lacing=lacing[start : start + 255],
            body=memoryview(packet)[start * 255 : (start + 255) * 255],
        )


def _stream(ordered: Iterable[OggPage]) -> bytes:
    """Numbers the pages, and gives each its checksum."""
    stored = []
    for number, page in enumerate(ordered):
        header = _HEADER.pack(b"OggS", 0, page.flags, page.granule, page.serial, number, 0, len(page.lacing))
        whole = header + page.lacing + page.body
        # Ogg's checksum is zlib's with the bits of every byte in the other order, and nothing inverted.
        mirrored = zlib.crc32(whole.translate(_REVERSED), 0xFFFFFFFF) ^ 0xFFFFFFFF
        stored += [whole[:22], mirrored.to_bytes(4, "big").translate(_REVERSED), whole[26:]]
    return b"".join(stored)
