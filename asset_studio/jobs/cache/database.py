"""A bounded store of bytes in the user's cache folder. Whatever goes wrong with it only costs time."""

import logging
import sqlite3
import time
import zlib
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from asset_studio.core.folders import cache_folder

FORMAT = 1
LIMIT = 512_000_000
_MEMORY_LIMIT = 24_000_000
_KEYS_A_QUERY = 500
_LOCK_WAIT = 0.5
_USE_GRAIN = 3600
"""Seconds. An entry's last use is noted only this finely, so that most reads write nothing."""

_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, used INTEGER, checksum INTEGER, value BLOB);
CREATE INDEX IF NOT EXISTS by_use ON entries (used);
"""

_log = logging.getLogger(__name__)
Result = TypeVar("Result")


class DisposableDatabase:
    """An SQLite file that is replaced if it is damaged, and gives way to memory if it cannot be written."""

    def __init__(self, file: Path, schema: str) -> None:
        self.file: Path | None = file
        """None once the file has proved unusable."""
        self._schema = schema
        self._connection: sqlite3.Connection | None = None
        self._replaced = False

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _attempt(self, work: Callable[[sqlite3.Connection], Result]) -> Result | None:
        """Runs `work` as one transaction, on a new file or in memory if need be."""
        while True:
            try:
                with self._open() as database:
                    return work(database)
            except (sqlite3.Error, OSError, ValueError, MemoryError) as error:
                if self.file is None or getattr(error, "sqlite_errorname", "").startswith("SQLITE_BUSY"):
                    return None
                _log.info("the cache at %s cannot be used: %s", self.file, error)
                self._recover(self.file, error)

    def _open(self) -> sqlite3.Connection:
        if self._connection is None:
            if self.file:
                self.file.parent.mkdir(parents=True, exist_ok=True)
            connection = sqlite3.connect(self.file or ":memory:", timeout=_LOCK_WAIT)
            try:
                connection.executescript(self._schema)
            except BaseException:
                connection.close()
                raise
            self._connection = connection
        return self._connection

    def _recover(self, file: Path, error: Exception) -> None:
        self.close()
        name = getattr(error, "sqlite_errorname", "")
        unwritable = isinstance(error, OSError) or name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN"))
        if self._replaced or unwritable:
            self.file = None
            return
        self._replaced = True
        with suppress(OSError):
            file.unlink()


class CacheDatabase(DisposableDatabase):
    """Keeps bytes by key on disk, up to a limit.

    For one thread; other processes may share the file. The entries unused for longest go first.
    """

    def __init__(self, limit: int = LIMIT, clock: Callable[[], float] = time.time) -> None:
        super().__init__(cache_folder() / f"assets-{FORMAT}.sqlite", _SCHEMA)
        self._limit = limit
        self._clock = clock

    def get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        for start in range(0, len(keys), _KEYS_A_QUERY):
            found.update(self._get(keys[start : start + _KEYS_A_QUERY]))
        return found

    def put(self, values: Mapping[bytes, bytes]) -> None:
        now = int(self._clock())
        rows = [(key, now, _checksum(key, value), value) for key, value in values.items()]

        def write(database: sqlite3.Connection) -> None:
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)
            self._trim(database)

        if rows:
            self._attempt(write)

    def _get(self, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        query = f"SELECT key, used, checksum, value FROM entries WHERE key IN ({','.join('?' * len(keys))})"
        rows = self._attempt(lambda database: database.execute(query, keys).fetchall()) or []
        # SQLite notices a damaged index, but not a damaged value.
        whole = [
            (key, used, value)
            for key, used, checksum, value in rows
            if isinstance(used, int) and isinstance(value, bytes) and checksum == _checksum(key, value)
        ]
        now = int(self._clock())
        if aged := [(now, key) for key, used, _ in whole if now - used > _USE_GRAIN]:
            self._attempt(
                lambda database: database.executemany("UPDATE entries SET used=? WHERE key=?", aged)
            )
        return {key: value for key, _, value in whole}

    def _trim(self, database: sqlite3.Connection) -> None:
        def number(query: str) -> int:
            return int(database.execute(query).fetchone()[0])

        limit = self._limit if self.file else min(self._limit, _MEMORY_LIMIT)
        page = number("PRAGMA page_size")
        while (number("PRAGMA page_count") - number("PRAGMA freelist_count")) * page > limit:
            if not (count := number("SELECT count(*) FROM entries")):
                return
            oldest = "SELECT rowid FROM entries ORDER BY used, rowid LIMIT ?"
            database.execute(f"DELETE FROM entries WHERE rowid IN ({oldest})", (count // 10 + 1,))


def _checksum(key: bytes, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(key))
