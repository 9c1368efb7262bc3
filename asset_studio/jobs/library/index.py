"""The library's kits and items in SQLite. It is a cache: what is lost or damaged is indexed again."""

import dataclasses
import os
import sqlite3
import sys
import time
import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from asset_studio.core.folders import cache_folder
from asset_studio.jobs.cache.database import DisposableDatabase
from asset_studio.project.library.items import Kit, LibraryItem

FORMAT = 1
_KEPT_FOR = 30 * 24 * 3600
"""Seconds, for the kits of a place that is not in the library: one that was only opened."""

_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS kits (key BLOB PRIMARY KEY, place BLOB, written INT, count INT, value BLOB);
CREATE INDEX IF NOT EXISTS by_place ON kits (place);
CREATE TABLE IF NOT EXISTS items (kit BLOB, key BLOB, version TEXT, value BLOB, PRIMARY KEY (kit, key));
"""
_KITS, _ITEMS = msgspec.msgpack.Decoder(Kit), msgspec.msgpack.Decoder(LibraryItem)
Value = TypeVar("Value")


class LibraryIndex(DisposableDatabase):
    """Keeps kits and their items between runs. For one thread; other windows may share the file."""

    def __init__(self) -> None:
        super().__init__(cache_folder() / f"library-{FORMAT}.sqlite", _SCHEMA)

    def kits(self, place: str) -> list[tuple[Kit, int]]:
        """Each without its keys, and with the number of its items."""
        query, values = "SELECT value, count FROM kits WHERE place=?", [os.fsencode(place)]
        rows = self._attempt(lambda database: database.execute(query, values).fetchall()) or []
        return [(kit, count) for value, count in rows if (kit := _decoded(_KITS, value))]

    def items(self, kit: Kit) -> Iterable[LibraryItem]:
        """In their order, and decoded one by one."""
        query, values = "SELECT value FROM items WHERE kit=? ORDER BY rowid", [os.fsencode(kit.key)]
        rows = self._attempt(lambda database: database.execute(query, values).fetchall()) or []
        return (_sharing(item, kit) for (value,) in rows if (item := _decoded(_ITEMS, value)))

    def put(self, kit: Kit, items: Sequence[LibraryItem]) -> None:
        key, value = os.fsencode(kit.key), _encoded(replace(kit, keys=(), away=False))
        rows = [(key, os.fsencode(each.key), each.version, _encoded(each)) for each in items]

        def write(database: sqlite3.Connection) -> None:
            row = key, os.fsencode(kit.place), int(time.time()), len(items), value
            database.execute("INSERT OR REPLACE INTO kits VALUES (?, ?, ?, ?, ?)", row)
            database.execute("DELETE FROM items WHERE kit=?", [key])
            database.executemany("INSERT INTO items VALUES (?, ?, ?, ?)", rows)

        self._attempt(write)

    def update(self, items: Iterable[LibraryItem]) -> None:
        """Unless another window has put a newer version there."""
        rows = [
            (_encoded(each), os.fsencode(each.kit), os.fsencode(each.key), each.version) for each in items
        ]
        query = "UPDATE items SET value=? WHERE kit=? AND key=? AND version=?"
        self._attempt(lambda database: database.executemany(query, rows))

    def remove(self, kit: Kit) -> None:
        self._delete("key=? AND place=?", [os.fsencode(kit.key), os.fsencode(kit.place)])

    def prune(self, places: Iterable[str]) -> None:
        query, values = "SELECT DISTINCT place FROM kits WHERE written<?", [time.time() - _KEPT_FOR]
        old = self._attempt(lambda database: database.execute(query, values).fetchall()) or []
        for place in {each for (each,) in old} - set(map(os.fsencode, places)):
            self._delete("place=?", [place])

    def _delete(self, condition: str, values: Sequence[bytes]) -> None:
        def write(database: sqlite3.Connection) -> None:
            database.execute(
                f"DELETE FROM items WHERE kit IN (SELECT key FROM kits WHERE {condition})", values
            )
            database.execute(f"DELETE FROM kits WHERE {condition}", values)

        self._attempt(write)


def _sharing(item: LibraryItem, kit: Kit) -> LibraryItem:
    """With one copy of each text that many items have, such as the names of a rig's joints."""
    facts = item.facts
    if facts and len(facts.node_names) + len(facts.clip_names) > 1:
        nodes, clips = (tuple(map(sys.intern, each)) for each in (facts.node_names, facts.clip_names))
        facts = dataclasses.replace(facts, node_names=nodes, clip_names=clips)
    version, folder, *others = map(sys.intern, (item.version, item.folder, *item.side_files))
    return replace(item, kit=kit.key, version=version, folder=folder, side_files=tuple(others), facts=facts)


def _encoded(value: Kit | LibraryItem) -> bytes:
    """After its checksum, since SQLite notices a damaged index but not a damaged value."""
    try:
        data = msgspec.msgpack.encode(value)
    except (UnicodeError, OverflowError):
        return b""  # a name that is not UTF-8, whose kit is then surveyed on each run
    return zlib.crc32(data).to_bytes(4) + data


def _decoded(decoder: "msgspec.msgpack.Decoder[Value]", value: object) -> Value | None:
    with suppress(msgspec.DecodeError):
        if isinstance(value, bytes) and zlib.crc32(data := value[4:]).to_bytes(4) == value[:4]:
            return decoder.decode(data)
    return None
