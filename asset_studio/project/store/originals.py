"""The store of originals: every change to a game's files goes through it, and can be taken back."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from asset_studio.core.errors import AssetError
from asset_studio.core.files import disk_errors, write_atomic
from asset_studio.core.signal import Signal
from asset_studio.project.documents.document import TextDocument
from asset_studio.project.documents.lock import STORE_NAME, WriteLock, store_folder
from asset_studio.project.documents.revision import Replay, Revision
from asset_studio.project.location import Location
from asset_studio.project.store.phases import Phase, phase_of
from asset_studio.project.store.swap import ABSENT, FOLDER, changed_at, digest, fingerprint
from asset_studio.project.store.transaction import (
    FORMAT,
    KEPT,
    DocumentVersion,
    Transaction,
    TransactionRecord,
    Version,
    check_inside,
)

_KEEP_UNDONE_SECONDS = 30 * 24 * 3600
_RECENT_STEPS = 50


@dataclass(frozen=True, slots=True)
class Write:
    """A new file, or new bytes for one."""

    path: str
    """Under the assets folder, as in the other changes."""
    data: bytes
    expect: str | None = None
    """`digest` of the bytes that `data` was made from, or `ABSENT` for a file that must be new."""
    in_game: bool = False
    """The path is under the game folder instead."""


@dataclass(frozen=True, slots=True)
class KeepSource:
    """A file for the store's sources. An undo leaves it there, since any version of a recipe may name it."""

    path: str
    """Under the game folder."""
    data: bytes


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
    """An empty folder, with those above it."""

    path: str


Change = Write | KeepSource | Delete | Move | MakeFolder


@dataclass(frozen=True, slots=True)
class FileEdit:
    """A step in one direction, as an edit for the history."""

    store: "Store"
    step: Transaction
    forward: bool
    first: bool = False
    documents: Sequence[Revision[Any] | Replay[Any]] = ()

    @property
    def label(self) -> str:
        return self.step.record.label

    def along_with(self, revision: Revision[Any]) -> "FileEdit":
        """The same step, which also changes a document: both happen, or neither."""
        return replace(self, documents=(*self.documents, revision))

    def apply(self) -> "FileEdit":
        renames = [pair if self.forward else (pair[1], pair[0]) for pair in self.step.record.renamed]
        try:
            with self.store.lock.holding(
                *(each.document.make_folder() for each in self.documents), game=True
            ):
                done = self.step.documents_are_done(self.forward)
                rewrites = [each.prepare(renames, done) for each in self.documents]
                left_alone = self.step.switch(self.forward, self.first, rewrites)
        except AssetError:
            self.discard()
            raise
        inverses = [each.finish() for each in rewrites]
        left_alone += (
            AssetError("conflict", f"{conflict}, so that is left as it is", "", str(each.document.path))
            for each in rewrites
            for conflict in each.conflicts
        )
        if left_alone:
            self.store.left_alone.emit(left_alone)
        return FileEdit(self.store, self.step, not self.forward, documents=inverses)

    def discard(self) -> None:
        """Frees the room of an edit that was prepared and is not wanted after all."""
        if self.first and self.step.phase is Phase.UNDONE:
            self.step.discard()


class Store:
    """Changes a game's files and `documents` in steps, and keeps what it takes to undo each later."""

    def __init__(
        self, location: Location, lock: WriteLock | None = None, documents: Sequence[TextDocument[Any]] = ()
    ) -> None:
        self._location = location
        self.lock = lock or WriteLock(location.game)
        self._documents = {each.format.kind: each for each in documents}
        self.left_alone: Signal[Sequence[AssetError]] = Signal()
        """An undo or redo passed over these files or entries, because they were changed since."""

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
        renamed: Iterable[tuple[str, str]] = (),
    ) -> FileEdit:
        """Writes the new files into the store, on any thread. The game changes when the edit is applied.

        `action` is a word such as "fix" or "import". `changes` is read once, and names a path once.
        `renamed` has the old and the new name of each asset that the step renames.
        """
        self.check_writable()
        with disk_errors(str(self._folder)):
            folder = self._new_step_folder()
        try:
            files: dict[str, Version] = {}
            moves = []
            kept: dict[str, Path] = {}
            for change in self._respelt(changes):
                with disk_errors(change.path):
                    if isinstance(change, KeepSource):
                        self._stage_source(change, folder, kept)
                    else:
                        files.update((version.path, version) for version in self._stage(change, folder))
                if isinstance(change, Move):
                    moves.append((self._under_game(change.path), self._under_game(change.to)))
            record = TransactionRecord(
                FORMAT,
                action,
                label,
                time.time(),
                tuple(files.values()),
                tuple(moves),
                renamed=tuple(renamed),
                documents=(),
            )
            step = Transaction(self._game, folder, record)
            step.save()
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise
        return FileEdit(self, step, forward=True, first=True)

    def writing(self) -> AbstractContextManager[None]:
        """Keeps other writers out, as between choosing a step and applying it."""
        return self.lock.holding(game=True)

    def undo_last(self, action: str | None = None) -> FileEdit | None:
        """The edit that takes back the newest step still in force, whichever run made it.

        An undo that waits for a file is passed over until it can go on, or is the only one left.
        """
        blocked = None
        later: list[TransactionRecord] = []
        for folder in reversed(self._step_folders()):
            if phase_of(folder) is not Phase.UNDONE:
                step = Transaction.read(self._game, folder)
                if action not in (None, step.record.action):
                    later.append(step.record)
                elif step.is_blocked():
                    blocked = blocked or step
                else:
                    self._require_not_moved(step.record, later)
                    return self._stored_edit(step, forward=False)
        return self._stored_edit(blocked, forward=False) if blocked else None

    def cut_short(self) -> list[FileEdit]:
        """The edits that finish each step or undo that a kill interrupted, oldest first."""
        unfinished = (Phase.APPLYING, Phase.UNDOING)
        folders = [each for each in self._step_folders() if phase_of(each) in unfinished]
        if not folders or not self.writable:
            return []
        with self.writing():  # one that is only under way has ended by then
            steps = (Transaction.read(self._game, each) for each in folders if phase_of(each) in unfinished)
            return [self._stored_edit(step, step.phase is Phase.APPLYING) for step in steps]

    def put_back(self) -> set[Path]:
        """The files that are as a recent undo left them."""
        found: set[Path] = set()
        for folder in self._step_folders()[-_RECENT_STEPS:]:
            # An undo takes a marker out of the step's folder after it has moved the files.
            if phase_of(folder) is not Phase.APPLIED and (folder / "before").exists():
                with suppress(AssetError):
                    files = (
                        self._game / each.path for each in Transaction.read(self._game, folder).record.files
                    )
                    found.update(file for file in files if changed_at(file) <= changed_at(folder))
        return found

    def _require_not_moved(self, record: TransactionRecord, later: Sequence[TransactionRecord]) -> None:
        """The undo would miss a file that has another name now, or put its original beside it."""
        movers = {
            old: each for each in later for old, _ in each.moves if not os.path.lexists(self._game / old)
        }
        for version in record.files:
            # A sky is moved as a folder.
            if mover := movers.get(version.path) or movers.get(version.path.rpartition("/")[0]):
                cause = f'"{mover.label}" came after "{record.label}", so nothing was taken back'
                remedy = "Take that back first, with Edit > Restore Originals, or rename the file again."
                raise AssetError("moved-since", cause, remedy, version.path)

    def _stored_edit(self, step: Transaction, forward: bool) -> FileEdit:
        replays = [
            Replay(document, *(texts if forward else (texts[1], texts[0])))
            for version, texts in zip(step.record.documents or (), step.texts(), strict=True)
            if (document := self._document(version))
        ]
        return FileEdit(self, step, forward, documents=replays)

    def _document(self, version: DocumentVersion) -> TextDocument[Any] | None:
        """The one that the step changed, which need not be the one that is open."""
        path, opened = self._game / version.path, self._documents.get(version.kind)
        if opened is None:
            cause = "a newer Asset Studio changed this"
            raise AssetError("newer-format", cause, "Update Asset Studio.", str(path))
        if opened.path and os.path.realpath(opened.path) == os.path.realpath(path):
            return opened
        other = TextDocument(opened.format, path, self.lock)
        # A record comes with the game, so outside it only a file that is plainly of this kind is changed.
        foreign = Path(version.path).is_absolute() and not other.error and other.state == other.format.empty
        return None if foreign else other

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

    def _respelt(self, changes: Iterable[Change]) -> Iterator[Change]:
        """On a disk that ignores letter case, to write x.glb and then delete x.GLB would lose both."""
        written: dict[str, str] = {}
        for change in changes:
            if isinstance(change, Write) and not change.in_game:
                written[change.path.casefold()] = change.path
            twin = written.get(change.path.casefold()) if isinstance(change, Delete) else None
            is_one_file = twin and _are_one_file(self._assets / twin, self._assets / change.path)
            yield Move(change.path, twin) if twin and is_one_file else change

    def _stage(self, change: Change, folder: Path) -> Iterator[Version]:
        check_inside(change.path)
        path = change.path if isinstance(change, Write) and change.in_game else self._under_game(change.path)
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

    def _stage_source(self, source: KeepSource, folder: Path, kept: dict[str, Path]) -> None:
        """The models of a kit share their texture, which takes room once where the disk has links."""
        check_inside(source.path)
        staged, content = folder / KEPT / source.path, digest(source.data)
        if staged.exists() or fingerprint(self._game / source.path) == content:
            return
        staged.parent.mkdir(parents=True, exist_ok=True)
        try:
            os.link(kept[content], staged)
        except (KeyError, OSError, NotImplementedError):
            write_atomic(staged, source.data)
            kept[content] = staged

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
        if self._location.assets_folder is None:
            return []
        with suppress(FileNotFoundError, NotADirectoryError):
            folders = (each for each in (self._folder / "steps").iterdir() if each.name.isdecimal())
            return sorted(folders, key=lambda each: int(each.name))
        return []

    def _new_step_folder(self) -> Path:
        (store_folder(self._game) / "steps").mkdir(exist_ok=True)
        earlier = self._step_folders()
        for folder in earlier[:-1]:
            with suppress(FileNotFoundError):  # another process has just discarded it
                _remove_if_spent(folder)
        numbers = count(int(earlier[-1].name) + 1 if earlier else 1)
        while True:
            folder = self._folder / "steps" / f"{next(numbers):06}"
            with suppress(FileExistsError):  # another process took this number
                folder.mkdir()
                return folder


def _are_one_file(first: Path, second: Path) -> bool:
    try:
        return os.path.samestat(first.lstat(), second.lstat())
    except OSError:
        return False


def _remove_if_spent(folder: Path) -> None:
    """Clears a step that was undone long ago, unless it still holds an original."""
    if phase_of(folder) is not Phase.UNDONE or time.time() - folder.stat().st_mtime < _KEEP_UNDONE_SECONDS:
        return
    if not any(files for _, _, files in os.walk(folder / "before")):
        shutil.rmtree(folder, ignore_errors=True)
