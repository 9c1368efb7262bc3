"""Where bytes come from. Paths use forward slashes and have passed the root rule."""

import os
import posixpath
import re
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple, Protocol

from asset_studio.core.caching import cached_property
from asset_studio.core.change_time import change_time
from asset_studio.core.errors import AssetError, naming
from asset_studio.core.files import missing, read_error, read_file
from asset_studio.core.limits import (
    MAX_FILE_BYTES,
    MAX_ZIP_BYTES,
    MAX_ZIP_ENTRIES,
    require_at_most,
    require_file_size,
)

if TYPE_CHECKING:
    import zipfile

Stamp = tuple[int, int]
"""A token that changes when the file does, and its size."""

BUILD_DATA, BUILD_TABLE = "index.data", "index.data.js"
"""The two files that hold the assets of rocco's web build."""

PRIVATE_FOLDERS = (".asset-studio", ".git")
"""Those that tools keep for themselves, which hold no assets."""

_IN_BUILD = r"(?P<outer>.*/)?index\.data(?:\.js|/(?P<inside>.*))?"


class FolderEntry(NamedTuple):
    """A file or a folder in a listing."""

    name: str
    is_dir: bool
    """True for a link to a folder too."""
    is_link: bool = False


class Source(Protocol):
    """Gives the bytes of the files under one root. It must pickle, since workers read from it too."""

    @property
    def root(self) -> str: ...

    def read(self, path: str) -> bytes: ...

    def entries(self, folder: str) -> list[FolderEntry]:
        """What lies directly in `folder`, by name. The root is ""."""

    def walk(self) -> Iterator[str]:
        """Every file. Folders that cannot be listed are passed over."""

    def stamp(self, path: str) -> Stamp | None:
        """None if there is no such file, or no way to tell that it changed."""


def file_stamp(file: str | Path) -> Stamp | None:
    """None if there is no such file on disk."""
    try:
        status = os.stat(file)  # noqa: PTH116
    except (OSError, ValueError):
        return None
    # The change time catches a copy that kept the old modification time, and a change of permissions.
    return status.st_mtime_ns ^ (change_time(file, status) >> 1), status.st_size


class FolderSource:
    """The files under a folder on disk."""

    def __init__(self, folder: str | Path) -> None:
        self.root = os.fspath(folder)
        self.folder = Path(folder)

    def read(self, path: str) -> bytes:
        return read_file(self.folder / path, path)

    def entries(self, folder: str) -> list[FolderEntry]:
        return [FolderEntry(each.name, _is_dir(each), each.is_symlink()) for each in self._list(folder)]

    def walk(self) -> Iterator[str]:
        pending: list[tuple[str, frozenset[str]]] = [("", frozenset())]
        while pending:
            folder, above = pending.pop()
            real = os.path.realpath(self.folder / folder)
            if real in above or posixpath.basename(folder[:-1]) in PRIVATE_FOLDERS:
                continue  # a link back up, or a tool's own files
            try:
                entries = self._list(folder)
            except AssetError:
                continue
            yield from [folder + each.name for each in entries if not _is_dir(each)]
            pending += [(f"{folder}{each.name}/", above | {real}) for each in entries[::-1] if _is_dir(each)]

    def stamp(self, path: str) -> Stamp | None:
        return file_stamp(os.path.join(self.root, path))  # noqa: PTH118 (pathlib triples the cost)

    def _list(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            with os.scandir(self.folder / folder) as listing:
                return sorted(listing, key=attrgetter("name"))
        except (OSError, ValueError) as error:
            raise read_error(error, folder or self.root) from error


class StillFolderSource(FolderSource):
    """A folder that is taken not to change while this is in use, so each of its folders is listed once."""

    def __init__(self, folder: str | Path) -> None:
        super().__init__(folder)
        self._listings: dict[str, list[FolderEntry]] = {}

    def entries(self, folder: str) -> list[FolderEntry]:
        if folder not in self._listings:
            self._listings[folder] = super().entries(folder)
        return self._listings[folder]


def _is_dir(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:
        return False


def folders_of(paths: Iterable[str]) -> dict[str, list[FolderEntry]]:
    """Each folder's entries, for a source that holds only a flat list. A trailing slash marks a folder."""
    folders: dict[str, set[FolderEntry]] = {"": set()}
    for path in paths:
        *above, name = path.split("/")
        folder = ""
        for piece in above:
            folders[folder].add(FolderEntry(piece, True))
            folder = posixpath.join(folder, piece)
            folders.setdefault(folder, set())
        if name:
            folders[folder].add(FolderEntry(name, False))
    return {folder: sorted(entries) for folder, entries in folders.items()}


def entries_in(folders: Mapping[str, list[FolderEntry]], folder: str) -> list[FolderEntry]:
    if (entries := folders.get(folder.strip("/"))) is None:
        raise missing(folder)
    return entries


class MemorySource:
    """Files that are held in memory, by path."""

    def __init__(self, files: Mapping[str, bytes], root: str = "") -> None:
        self.root = root
        self._files = files

    def read(self, path: str) -> bytes:
        if (data := self._files.get(posixpath.normpath(path))) is None:
            raise missing(path)
        return data

    def entries(self, folder: str) -> list[FolderEntry]:
        return entries_in(folders_of(self._files), folder)

    def walk(self) -> Iterator[str]:
        return iter(sorted(self._files))

    def stamp(self, path: str) -> Stamp | None:
        data = self._files.get(path)
        return None if data is None else (zlib.crc32(data), len(data))


class ZipSource:
    """A zip, or the folder `inside` it. Members that would escape are left out.

    It is listed on first use, and is open only during a read, since Windows replaces no open file.
    """

    def __init__(
        self, file: str | Path, inside: str = "", within: "tuple[ZipSource, str] | None" = None
    ) -> None:
        """`within` is the zip that holds this one, and its path there."""
        self._file = Path(file)
        self._within = within
        self._prefix = f"{inside.strip('/')}/" if inside else ""
        self._lock = threading.Lock()
        self._listed: Stamp | None = None
        self.root = f"{os.fspath(file)}/{self._prefix}"
        self._opening = (file, inside, within, os.urandom(8))

    def __reduce__(self) -> tuple[Callable[..., "ZipSource"], tuple[object, ...]]:
        return _zip_copy, self._opening

    def read(self, path: str) -> bytes:
        with self._opened(path, MAX_FILE_BYTES) as file:
            declared = self._members[posixpath.normpath(path)].file_size
            return file.read(declared + 1)  # a bomb is never expanded further

    def spooled(self, path: str, limit: int = MAX_ZIP_BYTES) -> IO[bytes]:
        """A copy to seek in. It is on disk if it is large, since a bundle may hold many kits, all open."""
        from tempfile import SpooledTemporaryFile

        copy = SpooledTemporaryFile(2**20)  # noqa: SIM115 (it lives as long as its reader)
        with self._opened(path, limit) as file:
            while block := file.read(2**20):
                copy.write(block)
        return copy

    @contextmanager
    def _opened(self, path: str, limit: int) -> Iterator[IO[bytes]]:
        if (member := self._members.get(posixpath.normpath(path))) is None:
            raise missing(path)
        with naming(path):
            require_file_size(member.file_size, limit)
            if member.flag_bits & 1:
                raise AssetError("unreadable", "the zip is encrypted", "Unpack it with its password first.")
            try:
                with self._lock, self._reopened() as archive, archive.open(member) as file:
                    yield file
            except NotImplementedError as error:
                method = "Deflate64" if member.compress_type == 9 else f"method {member.compress_type}"
                cause = f"the zip is packed with {method}, which is not read"
                raise AssetError("unreadable", cause, "Unpack it, and use that folder.") from error
            except Exception as error:  # each compression method has errors of its own
                if self._listed != file_stamp(self._file):
                    cause = "the zip was replaced or removed after it was opened"
                    raise AssetError("unreadable", cause, "Open it again.", str(self._file)) from error
                raise self._damaged(error) from error

    @contextmanager
    def _reopened(self) -> Iterator["zipfile.ZipFile"]:
        """Should the zip have changed, a member's checksum tells."""
        archive = self._archive
        with nullcontext(archive.fp) if self._within else self._file.open("rb") as archive.fp:
            yield archive

    def entries(self, folder: str) -> list[FolderEntry]:
        return entries_in(self._folders, folder)

    def walk(self) -> Iterator[str]:
        return (path for path in sorted(self._members) if not path.endswith("/"))

    def stamp(self, path: str) -> Stamp | None:
        member = self._members.get(path)
        return None if member is None else (member.CRC, member.file_size)

    def nested(self, path: str) -> "ZipSource":
        """The zip at `path` in this one."""
        return ZipSource(f"{self.root}{path}", within=(self, path))

    @property
    def sizes(self) -> list[int]:
        """Of each file, once unpacked."""
        return [each.file_size for each in self._members.values()]

    @cached_property
    def _archive(self) -> "zipfile.ZipFile":
        import zipfile

        try:
            if self._within:
                outer, path = self._within
                return zipfile.ZipFile(outer.spooled(path, MAX_FILE_BYTES))
            self._listed = file_stamp(self._file)
            with self._file.open("rb") as file:
                return zipfile.ZipFile(file)
        except OSError as error:
            raise read_error(error, str(self._file)) from error
        except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
            raise self._damaged(error) from error

    @cached_property
    def _members(self) -> dict[str, "zipfile.ZipInfo"]:
        members = self._archive.infolist()
        with naming(str(self._file)):
            require_zip_limits(len(members), sum(each.file_size for each in members))
        named = ((_member_path(each), each) for each in members)
        return {
            path.removeprefix(self._prefix): each
            for path, each in named
            if path and path != self._prefix and path.startswith(self._prefix)
        }

    @cached_property
    def _folders(self) -> dict[str, list[FolderEntry]]:
        return folders_of(self._members)

    def _damaged(self, error: Exception) -> AssetError:
        cause = f"the zip is damaged, or is no zip ({error})"
        return AssetError("unreadable", cause, "Download or pack it again.", str(self._file))


class MountedSource:
    """A root in which one file, a zip, reads as the folder of what it holds."""

    def __init__(self, outer: Source, path: str, inner: Source) -> None:
        self.root = outer.root
        self._outer, self._path, self._inner = outer, path, inner

    def read(self, path: str) -> bytes:
        source, there = self._place(path)
        return source.read(there)

    def entries(self, folder: str) -> list[FolderEntry]:
        source, there = self._place(folder)
        return [
            FolderEntry(each.name, True) if posixpath.join(folder, each.name) == self._path else each
            for each in source.entries(there)
        ]

    def walk(self) -> Iterator[str]:
        yield from (path for path in self._outer.walk() if path != self._path)
        yield from (f"{self._path}/{path}" for path in self._inner.walk())

    def stamp(self, path: str) -> Stamp | None:
        source, there = self._place(path)
        return source.stamp(there)

    def _place(self, path: str) -> tuple[Source, str]:
        is_inside = f"{path}/".startswith(f"{self._path}/")
        return (self._inner, path[len(self._path) + 1 :]) if is_inside else (self._outer, path)


def require_zip_limits(files: int, size: int) -> None:
    remedy = "Unpack the part that you need, and use that folder."
    require_at_most(files, MAX_ZIP_ENTRIES, "files", remedy)
    require_at_most(size, MAX_ZIP_BYTES, "bytes unpacked", remedy)


@lru_cache(maxsize=8)
def _zip_copy(
    file: str | Path, inside: str, within: tuple[ZipSource, str] | None, _original: bytes
) -> ZipSource:
    """Copies of one source are one object, so a worker lists a zip once, and again for a newer source."""
    return ZipSource(file, inside, within)


def _member_path(member: "zipfile.ZipInfo") -> str | None:
    name = member.filename
    if not member.flag_bits & 0x800:
        # macOS and Linux tools write UTF-8 without setting the flag that says so.
        try:
            name = name.encode("cp437").decode("utf-8")
        except UnicodeError:
            name = member.filename
    name = name.replace("\\", "/")
    path = posixpath.normpath(name)
    if path == "." or path.startswith("/") or path[1:2] == ":" or ".." in name.split("/"):
        return None
    return path + "/" if name.endswith("/") else path


def is_url(root: str) -> bool:
    return root.lower().startswith(("http://", "https://"))


def open_source(root: str | Path) -> Source:
    """A folder, a URL, a `.zip`, a folder in one (`build.zip/assets`), or the assets in rocco's `index.data`.

    Nothing is read yet.
    """
    text = os.fspath(root)
    if BUILD_DATA in text and (found := re.fullmatch(_IN_BUILD, text.replace(os.sep, "/"))):
        from asset_studio.core.web_build import WebBuildSource

        outer = found["outer"] or ""
        if not os.path.isdir(outer + BUILD_DATA):  # noqa: PTH112 (never raises)
            return WebBuildSource(open_source(outer), found["inside"] or "assets")
    if is_url(text):
        from asset_studio.core.http import HttpSource

        return HttpSource(text)
    path = Path(text)
    for candidate in (path, *path.parents):
        if candidate.suffix.lower() == ".zip" and not os.path.isdir(candidate):  # noqa: PTH112 (never raises)
            return ZipSource(candidate, "" if candidate == path else path.relative_to(candidate).as_posix())
    return FolderSource(root)
