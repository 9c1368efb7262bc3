"""What tells one file from another: its hash, and the stamp that a result carries."""

import hashlib
import io
import json
import re
import struct
from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile

from asset_studio.core.ogg import first_codec, pages, with_comments
from asset_studio.project.recipes.recipe import HASH_DIGITS, hash_of

STAMP_KEY = "assetStudioRecipe"

_TEXT_SUFFIXES = (".gltf", ".obj", ".mtl", ".svg")
_LFS_POINTER = re.compile(rb"version https://\S+\r?\n(?:.*\n)*?oid sha256:([0-9a-f]{64})")
_STAMP = STAMP_KEY.encode()
_WAV_CHUNK = b"asrc"


def file_hash(path: str, data: bytes) -> str:
    """The same whichever line ends git gave a text file, and for an LFS pointer as for its file."""
    if pointer := _LFS_POINTER.match(data[:1024]):
        return pointer[1][:HASH_DIGITS].decode()
    if path.lower().endswith(_TEXT_SUFFIXES):
        data = data.replace(b"\r\n", b"\n")
    return hashlib.sha256(data).hexdigest()[:HASH_DIGITS]


def joint_hash(hashes: list[str]) -> str:
    """Of an asset, from those of its one file or its six faces in order."""
    return hashes[0] if len(hashes) == 1 else hash_of(hashes)


def is_pointer(data: bytes) -> bool:
    return _LFS_POINTER.match(data[:1024]) is not None


def is_stamped(data: bytes) -> bool:
    if data.startswith(b"glTF"):
        return _STAMP in data[: 20 + int.from_bytes(data[12:16], "little")]
    if data.startswith(b"RIFF"):
        return _STAMP in data[-256:]
    if data.startswith(b"OggS"):
        return f"{STAMP_KEY}={_serial(data)}:".encode() in data[: 2**16]
    return data[:64].lstrip().startswith(b"{") and _STAMP in data


def stamped(files: Mapping[str, bytes], recipe: str, has_steps: bool) -> dict[str, bytes]:
    """Pictures get no stamp, nor do sounds with no steps: what is done to them is harmless done twice."""
    return {path: _stamped(data, recipe, has_steps) for path, data in files.items()}


def _stamped(data: bytes, recipe: str, has_steps: bool) -> bytes:
    with suppress(struct.error, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        if data.startswith(b"glTF"):
            end = 20 + int.from_bytes(data[12:16], "little")
            text = json.dumps(_with_stamp(data[20:end], recipe), separators=(",", ":")).encode()
            text += b" " * (-len(text) % 4)
            size = 20 + len(text) + len(data) - end
            return b"".join((data[:8], struct.pack("<II4s", size, len(text), b"JSON"), text, data[end:]))
        if data.startswith(b"{"):
            return json.dumps(_with_stamp(data, recipe), indent=1).encode()
        if has_steps and data.startswith(b"RIFF") and data[8:12] == b"WAVE":
            return _stamped_wav(data, _STAMP + b"=" + recipe.encode())
        if has_steps and first_codec(data[:512]) in ("vorbis", "opus"):
            return _stamped_ogg(data, recipe)
    return data


def _with_stamp(text: bytes, recipe: str) -> object:
    document = json.loads(text)
    extras = document["asset"].get("extras")
    others = extras if isinstance(extras, dict) else {} if extras is None else {"value": extras}
    document["asset"]["extras"] = {**others, STAMP_KEY: recipe}
    return document


def _stamped_wav(data: bytes, stamp: bytes) -> bytes:
    """In a chunk of its own after the samples, which players pass over and editors drop."""
    if int.from_bytes(data[4:8], "little") + 8 != len(data):
        return data
    head = _WAV_CHUNK + struct.pack("<I", len(stamp))
    body = data[8 : -len(head + stamp)] if data[: -len(stamp)].endswith(head) else data[8:]
    body += bytes(len(body) % 2) + head + stamp
    return b"RIFF" + struct.pack("<I", len(body)) + body


def _stamped_ogg(data: bytes, recipe: str) -> bytes:
    """A comment that names its stream. An editor that carries it over gives the stream another number."""
    header = b"".join(page.body for page in takewhile(lambda page: page.granule <= 0, list(pages(data))[1:]))
    stream = io.BytesIO(header[8 if header.startswith(b"OpusTags") else 7 :])

    def number() -> int:
        return int(struct.unpack("<I", stream.read(4))[0])

    stream.read(number())  # the encoder's name
    comments = [stream.read(number()).decode() for _ in range(number())]
    comments = [each for each in comments if not each.lower().startswith(STAMP_KEY.lower())]
    return with_comments(data, [f"{STAMP_KEY}={_serial(with_comments(data, ()))}:{recipe}", *comments])


def _serial(ogg: bytes) -> str:
    return ogg[14:18].hex()
