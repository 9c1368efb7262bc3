"""The store of originals: every change to a game's files goes through it, and can be taken back."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path, PurePosixPath

from asset_studio.core.errors import AssetError
from asset_studio.core.files import write_atomic
from asset_studio.core.signal import Signal
from asset_studio.project.location import Location
from asset_studio.project.store.swap import ABSENT, FOLDER, digest, disk_errors, fingerprint
from asset_studio.project.store.transaction import (
    FORMAT,
    Transaction,
    TransactionRecord,
    Version,
    check_inside,
)

STORE_NAME = ".asset-studio"
_KEEP_UNDONE_SECONDS = 30 * 24 * 3600


@dataclass(frozen=True, slots=True)
class Write:
    path: str
    """Under the assets folder, as in the other changes."""
    data: bytes
    expect: str | None = None
    """`digest` of the bytes that `data` was made from, or `ABSENT` for a file that must be new."""


@dataclass(frozen=True, slots=True)
class Delete:
    """A file, or a folder with all that it holds."""

    path: str


@dataclass(frozen=True, slots=True)
class Move:
    """A file or a folder, to a path that is free."""

    path: str
    to: str


@dataclass(frozen=True, slots=True)
class MakeFolder:
    path: str


Change = Write | Delete | Move | MakeFolder


@dataclass(frozen=True, slots=True)
class FileEdit:
    """A step in one direction, as an edit for the history."""

    store: "Store"
    step: Transaction
    forward: bool
    first: bool = False

    @property
    def label(self) -> str:
        return self.step.record.label

    def apply(self) -> "FileEdit":
        try:
            left_alone = self.step.switch(self.forward, strict=self.first)
        except AssetError:
            self.discard()
            raise
        if left_alone:
            self.store.left_alone.emit(left_alone)
        return FileEdit(self.store, self.step, not self.forward)

    def discard(self) -> None:
        """Frees the room of an edit that was prepared and is not wanted after all."""
        if self.first and not self.step.applied:
            self.step.discard()


class Store:
    def __init__(self, location: Location) -> None:
        self._location = location
        self.left_alone: Signal[Sequence[AssetError]] = Signal()
        """An undo or redo passed over these files, because they were changed since."""

    @property
    def writable(self) -> bool:
        folder = self._location.assets_folder
        return folder is not None and (os.access(folder, os.W_OK) or not folder.exists())

    def check_writable(self) -> None:
        if not self.writable:
            remedy = "Copy or unpack it to a folder of your own, and open that."
            raise AssetError("read-only", "it is read-only", remedy, self._location.root)

    def edit(
        self,
        action: str,
        label: str,
        changes: Iterable[Change],
        packed: Mapping[str, Sequence[str]] | None = None,
        renamed: Iterable[tuple[str, str]] = (),
    ) -> FileEdit:
        """Writes the new files into the store, on any thread. The game changes when the edit is applied.

        `action` is "fix", "import", "rename", "delete" or "folders". `changes` is read once, and names a
        path once. `packed` and `renamed` note what the action does to packs, and are read after it.
        """
        self.check_writable()
        with disk_errors(str(self._folder)):
            folder = self._new_step_folder()
        try:
            files: dict[str, Version] = {}
            moves = []
            for change in changes:
                with disk_errors(change.path):
                    files.update((version.path, version) for version in self._stage(change, folder))
                if isinstance(change, Move):
                    moves.append((self._under_game(change.path), self._under_game(change.to)))
            packs = {pack: tuple(names) for pack, names in (packed or {}).items()}
            record = TransactionRecord(
                FORMAT, action, label, time.time(), tuple(files.values()), tuple(moves), packs, tuple(renamed)
            )
            step = Transaction(self._game, folder, record)
            step.save()
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return FileEdit(self, step, forward=True, first=True)

    def undo_edits(self) -> Iterator[FileEdit]:
        """The edit that takes back each step still in force, newest first, whichever run made it."""
        if self._location.assets_folder is not None:
            for folder in reversed(self._step_folders()):
                if (folder / "applied").exists():
                    yield FileEdit(self, Transaction.read(self._game, folder), forward=False)

    def undo_last(self, action: str) -> FileEdit | None:
        """The edit that takes back the newest step of `action` still in force."""
        self.check_writable()
        return next((edit for edit in self.undo_edits() if edit.step.record.action == action), None)

    @property
    def _assets(self) -> Path:
        return self._location.assets_folder or Path(self._location.root)

    @property
    def _game(self) -> Path:
        return self._location.game or self._assets

    @property
    def _folder(self) -> Path:
        return self._game / STORE_NAME

    def _under_game(self, path: str) -> str:
        check_inside(path)
        return (self._assets.relative_to(self._game) / path).as_posix()

    def _stage(self, change: Change, folder: Path) -> Iterator[Version]:
        path = self._under_game(change.path)
        match change:
            case Write():
                yield from self._new_folders(PurePosixPath(path).parent)
                yield self._stage_file(change, path, folder / "after" / path)
            case Delete():
                yield from self._removals(path)
            case Move():
                yield from self._new_folders(PurePosixPath(self._under_game(change.to)).parent)
            case MakeFolder():
                yield from self._new_folders(PurePosixPath(path))

    def _stage_file(self, write: Write, path: str, staged: Path) -> Version:
        live = self._game / path
        found = fingerprint(live)
        if found == FOLDER:
            raise AssetError("exists", "a folder has this name", "Move it away and try again.", path)
        content = fingerprint(live.resolve()) if live.is_symlink() and live.exists() else found
        if write.expect not in (None, content):
            raise AssetError(
                "changed", "it was changed meanwhile, so nothing was written", "Try again.", path
            )
        try:
            write_atomic(staged, write.data)
        except AssetError as error:  # name the game's file, not its copy in the store
            raise AssetError(error.code, error.cause, error.remedy, path) from error
        if live.exists():
            with suppress(OSError):  # some disks have no modes
                shutil.copymode(live, staged)
        return Version(path, found, digest(write.data))

    def _new_folders(self, path: PurePosixPath) -> Iterator[Version]:
        for each in (path, *path.parents):
            if each.parts and not os.path.lexists(self._game / each):
                yield Version(str(each), ABSENT, FOLDER)

    def _removals(self, path: str) -> Iterator[Version]:
        found = fingerprint(self._game / path)
        if found == ABSENT:
            raise AssetError("missing", "it is no longer there", "", path)
        yield Version(path, found, ABSENT)
        if found == FOLDER:
            for child in (self._game / path).iterdir():
                yield from self._removals(f"{path}/{child.name}")

    def _step_folders(self) -> list[Path]:
        with suppress(FileNotFoundError, NotADirectoryError):
            folders = (each for each in (self._folder / "steps").iterdir() if each.name.isdecimal())
            return sorted(folders, key=lambda each: int(each.name))
        return []

    def _new_step_folder(self) -> Path:
        self._folder.mkdir(exist_ok=True)
        if not (self._folder / ".gitignore").exists():
            write_atomic(self._folder / ".gitignore", b"*\n")
        (self._folder / "steps").mkdir(exist_ok=True)
        earlier = self._step_folders()
        for folder in earlier[:-1]:
            _remove_if_spent(folder)
        numbers = count(int(earlier[-1].name) + 1 if earlier else 1)
        while True:
            folder = self._folder / "steps" / f"{next(numbers):06}"
            with suppress(FileExistsError):  # another process took this number
                folder.mkdir()
                return folder


def _remove_if_spent(folder: Path) -> None:
    """Clears a step that was undone long ago, unless it still holds an original."""
    if (folder / "applied").exists() or time.time() - folder.stat().st_mtime < _KEEP_UNDONE_SECONDS:
        return
    if not any(files for _, _, files in os.walk(folder / "before")):
        shutil.rmtree(folder, ignore_errors=True)
