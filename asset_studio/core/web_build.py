"""rocco's web build: every asset end to end in `index.data`, with their table in `index.data.js`."""

import io
import posixpath
import re
import threading
from collections.abc import Callable, Iterator
from functools import lru_cache
from os import urandom
from pathlib import Path
from typing import IO

import msgspec

from asset_studio.core.caching import cached_property
from asset_studio.core.errors import AssetError, naming
from asset_studio.core.files import missing, read_error
from asset_studio.core.limits import MAX_ZIP_ENTRIES, require_at_most, require_file_size
from asset_studio.core.sources import (
    BUILD_DATA,
    BUILD_TABLE,
    FolderEntry,
    FolderSource,
    Source,
    Stamp,
    ZipSource,
    entries_in,
    folders_of,
    open_source,
)

_TABLE = re.compile(rb"\bvar\s+files\s*=\s*(\[.*\])")
_REMEDY = "Build the game for the web again."


class WebBuildSource:
    """The files under the folder `inside` of a web build. `outer` is where the build's own files lie."""

    def __init__(self, outer: Source, inside: str = "") -> None:
        self._outer = outer
        self._prefix = f"{inside.strip('/')}/" if inside else ""
        self._place = posixpath.join(outer.root, BUILD_DATA)
        self.root = f"{self._place}/{self._prefix}"
        self._lock = threading.Lock()
        self._opening = (outer.root, inside, urandom(8))

    def __reduce__(self) -> tuple[Callable[..., "WebBuildSource"], tuple[object, ...]]:
        return _build_copy, self._opening

    def read(self, path: str) -> bytes:
        if (span := self._spans.get(posixpath.normpath(path))) is None:
            raise missing(path)
        with naming(path):
            require_file_size(len(span))
        try:
            data = self._read_span(span)
        except OSError as error:
            raise read_error(error, self._place) from error
        if len(data) < len(span):
            raise AssetError("unreadable", f"{BUILD_DATA} ends before this file does", _REMEDY, path)
        return data

    def entries(self, folder: str) -> list[FolderEntry]:
        return entries_in(self._folders, folder)

    def walk(self) -> Iterator[str]:
        return iter(sorted(self._spans))

    def stamp(self, path: str) -> Stamp | None:
        span, whole = self._spans.get(path), self._outer.stamp(BUILD_DATA)
        return None if span is None or whole is None else (whole[0] ^ span.start, len(span))

    def _read_span(self, span: range) -> bytes:
        if isinstance(self._outer, FolderSource):
            with (self._outer.folder / BUILD_DATA).open("rb") as file:
                file.seek(span.start)
                return file.read(len(span))
        with self._lock:
            self._copy.seek(span.start)
            return self._copy.read(len(span))

    @cached_property
    def _copy(self) -> IO[bytes]:
        """Neither a deflated file nor a served one can be read from the middle."""
        if isinstance(self._outer, ZipSource):
            return self._outer.spooled(BUILD_DATA)
        return io.BytesIO(self._outer.read(BUILD_DATA))

    @cached_property
    def _spans(self) -> dict[str, range]:
        try:
            spans = _read_table(self._outer.read(BUILD_TABLE))
        except AssetError as error:
            remedy = f"Keep it beside {BUILD_DATA}: it has the names." if error.code == "missing" else _REMEDY
            raise AssetError("unreadable", error.cause, remedy, f"{self._place}.js") from error
        needed = max((span.stop for span in spans.values()), default=0)
        stamp = self._outer.stamp(BUILD_DATA)
        if stamp and stamp[1] != needed:
            cause = f"it has {stamp[1]:,} bytes, and the table in {BUILD_TABLE} is of {needed:,}"
            raise AssetError("unreadable", cause, _REMEDY, self._place)
        if needed and not stamp and self._outer.stamp(BUILD_TABLE):
            raise missing(self._place)
        prefix = self._prefix
        return {path.removeprefix(prefix): span for path, span in spans.items() if path.startswith(prefix)}

    @cached_property
    def _folders(self) -> dict[str, list[FolderEntry]]:
        return folders_of(self._spans)


def _read_table(script: bytes) -> dict[str, range]:
    """A game with no assets has an empty script."""
    if not script.strip():
        return {}
    found = _TABLE.search(script)
    try:
        rows = msgspec.json.decode(found[1] if found else b"", type=list[tuple[str, int, int]])
    except (msgspec.DecodeError, UnicodeError) as error:
        raise AssetError("unreadable", "it has no table of files that reads") from error
    require_at_most(len(rows), MAX_ZIP_ENTRIES, "files", "")
    for path, start, end in rows:
        if not 0 <= start <= end < 2**53 or {"", ".", ".."} & set(path.removeprefix("/").split("/")):
            raise AssetError("unreadable", f'its row for "{path[:200]}" is damaged')
    return {path.removeprefix("/"): range(start, end) for path, start, end in rows}


@lru_cache(maxsize=2)
def _build_copy(outer: str, inside: str, _original: bytes) -> WebBuildSource:
    """Copies of one source are one object, so a worker unpacks a build once."""
    return WebBuildSource(open_source(outer), inside)


def assets_of_build(given: str | Path) -> str | None:
    """The assets root, if `given` is a web build: its folder, its zip, or one of its two data files."""
    source = open_source(given)
    if isinstance(source, WebBuildSource):
        return source.root
    if not isinstance(source, FolderSource | ZipSource):
        return None
    folders = [""]
    if isinstance(source, ZipSource):  # often zipped with its own folder around it
        top = [entry for entry in source.entries("") if entry.name != "__MACOSX"]
        folders += [top[0].name] if len(top) == 1 else []
    for folder in folders:
        # Other tools write an index.data.js too, but with no data beside it, and not an empty one.
        if (table := source.stamp(posixpath.join(folder, BUILD_TABLE))) and (
            not table[1]
            or any(source.stamp(posixpath.join(folder, each)) for each in (BUILD_DATA, "rocco.js"))
        ):
            return str(Path(given, folder, BUILD_DATA, "assets"))
    return None
