"""Verdicts, looks and thumbnails in the cache, under keys that keep a stale one from ever being found."""

import os
import sys
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

import asset_studio
from asset_studio.core.resources import resource_path
from asset_studio.core.sources import FolderSource, Source, file_stamp, is_url
from asset_studio.jobs.cache.database import CacheDatabase
from asset_studio.jobs.cache.stamps import Stamps, unchanged
from asset_studio.project.facts import Facts
from asset_studio.targets.looks.report import LookReport
from asset_studio.targets.verdict import Asset, Verdict


@dataclass(frozen=True, slots=True)
class CacheRecord:
    """A result, with the state of the files that it was made from."""

    stamps: Stamps
    repeatable: bool
    """Whether the same files would give the same result. Only then is it cached."""


@dataclass(frozen=True, slots=True)
class VerdictRecord(CacheRecord):
    """What judging one asset found."""

    verdict: Verdict | None = None
    """None for a file that the engine ignores."""
    facts: Facts | None = None
    """None when only the verdict was wanted."""


@dataclass(frozen=True, slots=True)
class LookRecord(CacheRecord):
    """What measuring one mesh's look found."""

    look: LookReport | None = None
    """None if it cannot be measured."""


@dataclass(frozen=True, slots=True)
class ThumbnailRecord(CacheRecord):
    """One asset's thumbnail, encoded."""

    image: bytes = b""
    """Empty if the file shows nothing."""


Kept = TypeVar("Kept", bound=CacheRecord)


class RecordCache(Generic[Kept]):
    """The records of one type about one root. `scope` is all else that they depend on."""

    def __init__(self, store: CacheDatabase, source: Source, record_type: type[Kept], *scope: str) -> None:
        self._store = store
        self._source = source
        self._decoder = msgspec.msgpack.Decoder(record_type)
        # A server's files have no stamps to tell a change by.
        self._usable = not is_url(source.root)
        place = os.path.realpath(source.root)
        self._scope = "\0".join((build_token(), record_type.__name__, place, *scope))

    def find(self, assets: Sequence[Asset]) -> dict[str, Kept]:
        """By name, the records whose files have not changed. It reads no asset."""
        names = {self._key(asset): asset.name for asset in assets} if self._usable else {}
        found = {}
        for key, data in self._store.get(list(names)).items():
            try:
                record = self._decoder.decode(data)
            except msgspec.DecodeError:
                continue
            if unchanged(self._source, record.stamps):
                found[names[key]] = record
        return found

    def keep(self, records: Iterable[tuple[Asset, Kept]]) -> None:
        values = {}
        for asset, record in records:
            if self._usable and record.repeatable:
                try:
                    values[self._key(asset)] = msgspec.msgpack.encode(record)
                except (UnicodeError, OverflowError):  # a file name that is not UTF-8
                    continue
        self._store.put(values)

    def _key(self, asset: Asset) -> bytes:
        listed = "ignored" if asset.ignored else "listed"
        return "\0".join((self._scope, asset.kind, listed, asset.path, asset.name)).encode(
            errors="surrogatepass"
        )


def verdict_cache(store: CacheDatabase, source: Source, target: str) -> RecordCache[VerdictRecord]:
    # The engine's reasons quote the root as it was given.
    return RecordCache(store, source, VerdictRecord, target, source.root)


def look_cache(store: CacheDatabase, source: Source, target: str) -> RecordCache[LookRecord]:
    return RecordCache(store, source, LookRecord, target)


@cache
def build_token() -> str:
    """The version, and the state of the program's files: an install from git changes them but not it."""
    if getattr(sys, "frozen", False):
        state = [file_stamp(sys.executable)]
    else:
        shaders = FolderSource(resource_path("shaders"))
        state = list(map(shaders.stamp, shaders.walk()))
        for folder, inner, files in os.walk(Path(asset_studio.__file__).parent):
            inner[:] = sorted(set(inner) - {"__pycache__"})
            state += map(FolderSource(folder).stamp, sorted(each for each in files if each.endswith(".py")))
    return f"{asset_studio.__version__}+{zlib.crc32(repr(state).encode()):08x}"
