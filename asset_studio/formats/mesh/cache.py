"""Converted models on disk, so that each is converted once. Any entry may be deleted at any time.

An entry is its format number, a CRC-32 of the rest and the length of a JSON record, as three little-endian
32-bit integers; then that record, and then the `.glb`.
"""

import hashlib
import os
import struct
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from asset_studio import __version__
from asset_studio.core.errors import AssetError
from asset_studio.core.files import write_atomic
from asset_studio.core.folders import cache_folder
from asset_studio.core.sources import FolderSource
from asset_studio.formats.mesh.context import MeshContext, SideFileLookup
from asset_studio.formats.reading import InputFile, Reading

MOST_BYTES = 2**30
MOST_ENTRIES = 2000

_FORMAT = 1
_HEAD = struct.Struct("<III")


class _EntryRecord(msgspec.Struct):
    """What an entry says beside its `.glb`."""

    lookups: list[SideFileLookup]
    losses: tuple[str, ...]
    notes: tuple[str, ...]


def read_cached(file: InputFile, convert: Callable[[MeshContext], bytes]) -> Reading:
    """What `convert` gave for this content, path and side files. It is called only if that is not kept."""
    # The path counts, because nodes and clips are named after it.
    key = hashlib.sha256(ascii((converter_version(), file.path)).encode())
    key.update(file.data)
    entry = cache_folder() / "models" / key.hexdigest()
    if reading := _load(entry, file):
        return reading
    context = MeshContext(file)
    glb = context.run(convert)
    reading = Reading(glb, context.losses, context.notes)
    # A full disk, or a name that is not Unicode, costs only the time to convert again.
    with suppress(AssetError, OSError, UnicodeError):
        _store(entry, _EntryRecord(list(context.lookups.values()), reading.losses, reading.notes), glb)
    return reading


@cache
def converter_version() -> str:
    """A checkout changes between releases, so the readers' own files count too."""
    readers = FolderSource(Path(__file__).parents[1])
    return f"{__version__} {[readers.stamp(path) for path in readers.walk() if path.endswith('.py')]}"


def _load(entry: Path, file: InputFile) -> Reading | None:
    try:
        with entry.open("rb") as stream:
            stated_format, checksum, size = _HEAD.unpack(stream.read(_HEAD.size))
            if stated_format != _FORMAT or size > os.fstat(stream.fileno()).st_size:
                return None
            text, glb = stream.read(size), stream.read()
        record = msgspec.json.decode(text, type=_EntryRecord)
    except (OSError, struct.error, ValueError, msgspec.DecodeError):
        return None
    context = MeshContext(file)
    if checksum != zlib.crc32(glb, zlib.crc32(text)) or any(
        context.look_up(each.named, each.beside) != each for each in record.lookups
    ):
        return None
    with suppress(OSError):
        os.utime(entry)  # the entries used longest ago go first
    return Reading(glb, record.losses, record.notes)


def _store(entry: Path, record: _EntryRecord, glb: bytes) -> None:
    if len(glb) > MOST_BYTES // 2:
        return
    text = msgspec.json.encode(record)
    write_atomic(entry, _HEAD.pack(_FORMAT, zlib.crc32(glb, zlib.crc32(text)), len(text)) + text + glb)
    with os.scandir(entry.parent) as listing:
        entries = [(each.stat().st_mtime_ns, each.stat().st_size, each.path) for each in listing]
    total = 0
    for count, (_, size, path) in enumerate(sorted(entries, reverse=True), 1):
        total += size
        if total > MOST_BYTES or count > MOST_ENTRIES:
            Path(path).unlink(missing_ok=True)
