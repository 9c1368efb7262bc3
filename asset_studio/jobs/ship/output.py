"""The folder that a ship writes. Only what an earlier ship wrote there is ever replaced or removed."""

import hashlib
import itertools
import os
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.files import disk_errors, remove_file, replace_file
from asset_studio.core.folders import cache_folder
from asset_studio.core.text import listing
from asset_studio.jobs.ship.record import FORMAT, RecordedAsset, ShipRecord, read_record, write_record
from asset_studio.targets.bookkeeping import is_bookkeeping
from asset_studio.targets.target import Target

ASSETS = "assets"
CREDITS_FILE = "CREDITS.md"

_STAGING = ".ship-staging"


class OutputFolder:
    """Stages a ship's files, then swaps them in. Paths are under the folder. Any thread may `stage`."""

    def __init__(self, folder: Path, record: ShipRecord) -> None:
        self.folder = folder
        self.record = record
        self._found: dict[str, str | None] = {}
        self._staged: dict[str, tuple[Path, str]] = {}
        self._numbers = itertools.count()

    def holds(self, path: str) -> bool:
        """Whether the file is as the last ship left it."""
        return [self._hash_at(path)] == self.record.files.get(path)

    def require_free(self, paths: Iterable[str]) -> None:
        """Raises if writing one of them would cost a file that is not ours."""
        # By any path's hash, since a disk that ignores letter case finds a renamed file under its new name.
        ours = {found for hashes in self.record.files.values() for found in hashes}
        for path in paths:
            file = self.folder / path
            if not self._is_inside(path):
                cause, remedy = "a link leads to it, and a ship writes through none", "Remove the link."
            elif not os.path.lexists(file) or self._hash_at(path) in ours:
                continue
            elif path in self.record.files:
                cause, remedy = "it was changed since it was shipped", "Move it away, or delete it."
            else:
                cause, remedy = "no ship wrote it, and the game has a file of that name", "Move it away."
            raise AssetError("not-ours", f"{cause}, so nothing was written", remedy, str(file))

    def stage(self, path: str, data: bytes) -> None:
        found = hashlib.sha256(data).hexdigest()
        if self.holds(path) and self._hash_at(path) == found:
            return
        file = self.folder / _STAGING / str(next(self._numbers))
        with disk_errors(str(self.folder / path)):
            file.write_bytes(data)
        self._staged[path] = file, found

    def commit(
        self, paths: Collection[str], assets: Mapping[str, RecordedAsset], target: Target
    ) -> list[str]:
        """Makes `paths` the whole output, and returns those that it removed.

        The record owns both versions meanwhile, so the next ship finishes one that was killed.
        """
        old, staging = self.record.files, self.folder / _STAGING
        new = {path: [self._staged[path][1]] if path in self._staged else old[path] for path in sorted(paths)}
        self._found.clear()  # minutes may have passed
        self.require_free(self._staged)
        gone = [path for path in old if path not in new and self._hash_at(path) in old[path]]
        if self._staged:
            both = {path: sorted({*old.get(path, ()), *new.get(path, ())}) for path in (*old, *new)}
            write_record(self.folder, ShipRecord(files=both), staging)
        for path in gone:
            self._remove(path)
        for path, (file, _) in self._staged.items():
            with disk_errors(str(self.folder / path)):
                (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
                replace_file(file, self.folder / path)
        decoders = tuple(sorted(target.traits.decoders))
        if (record := ShipRecord(FORMAT, target.name, decoders, new, dict(assets))) != self.record:
            write_record(self.folder, record, staging)
        return gone

    def _remove(self, path: str) -> None:
        with disk_errors(str(self.folder / path)):
            remove_file(self.folder / path)
        with suppress(OSError):  # rocco would list an empty folder as a sky
            for folder in Path(path).parents[:-2]:
                (self.folder / folder).rmdir()

    def _is_inside(self, path: str) -> bool:
        plain = os.path.normcase(Path(os.path.realpath(self.folder), *path.split("/")))
        return os.path.normcase(os.path.realpath(self.folder / path)) == plain

    def _hash_at(self, path: str) -> str | None:
        if path not in self._found:
            found = None
            with suppress(OSError, ValueError):
                if self._is_inside(path) and (self.folder / path).is_file():
                    with (self.folder / path).open("rb") as file:
                        found = hashlib.file_digest(file, "sha256").hexdigest()
            self._found[path] = found
        return self._found[path]


def check_output(folder: Path, assets_folder: Path) -> ShipRecord:
    """The earlier ship's record, or an empty one. Raises for a folder that no ship may write to."""
    real, own = Path(os.path.realpath(folder)), Path(os.path.realpath(assets_folder))
    shipped = Path(os.path.realpath(folder / ASSETS))
    if _lies_in(real, own) or _lies_in(shipped, own) or _lies_in(own, shipped):
        cause = "what ships there would lie among the game's own assets"
        raise AssetError("in-assets", cause, "Name a folder outside the assets folder.", str(folder))
    if not os.path.lexists(folder):
        return ShipRecord()
    if not folder.is_dir():
        raise AssetError("not-ours", "it is not a folder", "Name a new or an empty folder.", str(folder))
    if record := read_record(folder):
        return record
    with disk_errors(str(folder)):
        names = sorted(each.name for each in folder.iterdir())
    if held := [name for name in names if name not in (_STAGING, ".git") and not is_bookkeeping(name)]:
        cause = f"it holds {listing(held)}, which no ship wrote"
        raise AssetError("not-ours", cause, "Name a new or an empty folder.", str(folder))
    return ShipRecord()


@contextmanager
def writing_to(folder: Path, assets_folder: Path) -> Iterator[OutputFolder]:
    """One ship at a time. One that stops before its commit leaves the folder as it was."""
    with _locked(folder), ExitStack() as cleanup:
        record, staging = check_output(folder, assets_folder), folder / _STAGING
        for made in reversed([each for each in (folder, *folder.parents) if not os.path.lexists(each)]):
            cleanup.callback(_remove_if_empty, made)
        shutil.rmtree(staging, ignore_errors=True)  # a killed ship's
        with disk_errors(str(folder)):
            staging.mkdir(parents=True)
        cleanup.callback(shutil.rmtree, staging, ignore_errors=True)
        yield OutputFolder(folder, record)


def _lies_in(path: Path, folder: Path) -> bool:
    """By identity too, since some disks ignore letter case."""
    there = (each for each in (path, *path.parents) if os.path.lexists(each))
    with suppress(OSError):
        return path.is_relative_to(folder) or any(map(folder.samefile, there))
    return False


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """The lock lies in the cache, so that it does not ship. With no cache to write to there is none."""
    from filelock import FileLock, Timeout

    name = hashlib.sha256(os.fsencode(os.path.realpath(folder))).hexdigest()[:16]
    with ExitStack() as held:
        try:
            held.enter_context(FileLock(cache_folder() / f"ship-{name}.lock").acquire(0))
        except Timeout as error:
            cause = "another ship is writing here"
            raise AssetError("busy", cause, "Try again when it has finished.", str(folder)) from error
        except OSError:
            pass
        yield
