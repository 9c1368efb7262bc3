"""An open document: its content as edited, kept in step with a file that others change too."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.files import (
    disk_errors,
    is_read_only,
    read_file,
    read_only_error,
    remove_file,
    write_atomic,
)
from asset_studio.core.signal import Signal
from asset_studio.project.documents.format import DocumentFormat, Precedence, Snapshot, State
from asset_studio.project.documents.lock import STORE_NAME, WriteLock
from asset_studio.project.history import Edit


class ConflictError(AssetError):
    """Stops an edit that would overwrite a later change. After `settle`, the same edit goes through."""

    def __init__(self, path: str, conflicts: Sequence[str], settle: Callable[[Precedence], object]) -> None:
        super().__init__("conflict", "; ".join(conflicts), "Choose which to keep.", path)
        self.conflicts = conflicts
        self.settle = settle


class TextDocument(Generic[State]):
    """Holds a document's unsaved edits, and merges into them whatever is written to its file.

    A file that does not read leaves `error` set, and is never overwritten. For one thread.
    """

    def __init__(
        self, format: DocumentFormat[State], path: Path | None, lock: WriteLock | None = None
    ) -> None:
        self.format = format
        self.path = path
        self.lock = lock or WriteLock()
        self.changed: Signal[()] = Signal()
        """The state, `dirty`, `conflicts` or `error` may have changed."""
        self.error: AssetError | None = None
        self.conflicts: tuple[str, ...] = ()
        """What was changed both here and in the file. Nothing is written until `resolve`."""
        self.disk = Snapshot(format.empty)
        """The file as it was last read or written."""
        self.base = self.state = format.empty
        """`base` is the version of the file that the unsaved edits in `state` were made to."""
        # Every save is laid over the file as its author last left it, so that an entry which is
        # deleted, saved and brought back by undo has its comments again.
        self._authored = self.disk
        self._folder_is_new = path is not None and not os.path.lexists(path.parent)
        self.reread()

    @property
    def dirty(self) -> bool:
        return self.state != self.disk.state

    @property
    def exists(self) -> bool:
        return self.disk.data is not None or self.error is not None

    @property
    def saved(self) -> State:
        return self.disk.state

    @property
    def advice(self) -> tuple[Advice, ...]:
        return self.disk.advice

    def edit(self, state: State) -> Edit:
        """The change from the present state to this one. It reads and writes no file."""
        return _StateEdit(self, self.state, state)

    def set_state(self, state: State) -> None:
        self.state = state
        self.changed.emit()

    def reread(self) -> bool:
        """Merges in a change made outside, unless it conflicts. Tells whether the file says something new."""
        disk, before = self.disk, (self.error, self.conflicts)
        try:
            if (data := self._read()) != disk.data:
                self._adopt(self.parse(data, self.saved, self.base))
            self.error = None
        except AssetError as error:
            self.error = error
        state, self.conflicts = self.state, ()
        # A file that is gone may be about to come back, as some editors and git do it.
        if self.disk.data is not None and self.base is not self.saved and not self.error:
            self._merge_in()
        if self.disk is not disk or self.state is not state or (self.error, self.conflicts) != before:
            self.changed.emit()
        return self.saved != disk.state

    def resolve(self) -> State:
        """Ends the conflicts in favour of the edits here. Gives the state that would favour the file."""
        ours, theirs = (
            self.format.merge(self.base, self.state, self.saved, side).state
            for side in (Precedence.OURS, Precedence.THEIRS)
        )
        self.base, self.conflicts = self.saved, ()
        self.set_state(ours)
        return theirs

    def save(self) -> None:
        """Applies the unsaved edits to what the file holds now. If it raises, nothing was written."""
        with self.lock.holding(self.make_folder()):
            self.require_current()
            written = self.format.write(self._authored, self.state, str(self.path))
            self.put(self.disk.data, written.data)
            self.disk, self.base = written, written.state
        self.changed.emit()

    def move_to(self, path: Path) -> None:
        """From now on it is saved to another file. What that file says already is kept."""
        if self.path is None or path.name != self.path.name:
            self.base = self.format.empty  # not the same file in a new place, so nothing was removed from it
        self.path, self._folder_is_new = path, False

    def require_path(self) -> Path:
        if self.path is None:
            cause = f"a zip or a URL has no {self.format.kind}.toml"
            raise AssetError("read-only", cause, "Name one with --packs FILE.")
        return self.path

    def make_folder(self) -> Path:
        """Gives the path. Its folder is made only if it was never there, as with `--packs new/a.toml`."""
        path = self.require_path()
        if self._folder_is_new and (self.lock.game is None or self.lock.game.is_dir()):
            with disk_errors(str(path)):
                path.parent.mkdir(parents=True, exist_ok=True)
            self._folder_is_new = False
        return path

    def require_current(self) -> None:
        """Before a write, with the lock held."""
        self.reread()
        if self.error:
            raise self.error
        if self.conflicts:
            cause = f"another program changed it too: {'; '.join(self.conflicts)}"
            remedy = "Try again; in the window, first save and choose which to keep."
            raise AssetError(f"{self.format.kind}-changed", cause, remedy, str(self.path))

    def parse(self, data: bytes | None, *known: State) -> Snapshot[State]:
        return Snapshot(self.format.empty) if data is None else self.format.read(data, str(self.path), known)

    def put(self, expected: bytes | None, data: bytes | None) -> None:
        """Replaces the file, with the lock held. None is no file."""
        if data == expected or self.path is None:
            return
        if is_read_only(self.path):
            raise read_only_error(str(self.path))
        if self._read() != expected:  # a text editor takes no lock
            raise AssetError(
                "changed", "it was changed meanwhile, so nothing was written", "Try again.", str(self.path)
            )
        if data is None:
            with disk_errors(str(self.path)):
                remove_file(self.path.resolve(), missing_ok=True)
        else:
            # Where git ignores it, should a kill leave the temporary file behind.
            store = self.path.resolve().with_name(STORE_NAME)
            write_atomic(self.path, data, store if store.is_dir() else None)

    def accept(self, written: Snapshot[State], state: State) -> None:
        """Takes note of what `put` wrote for a step of the store, and of the state that goes with it."""
        still_gone = written.data is None and self.disk.data is None
        if written.data != self.disk.data:
            self._adopt(written)
        if not still_gone:
            self.base = self.saved
        self.set_state(state)

    def _merge_in(self) -> None:
        if self.state == self.base:
            self.state = self.base = self.saved
            return
        merged = self.format.merge(self.base, self.state, self.saved, Precedence.OURS)
        self.conflicts = merged.conflicts
        if not merged.conflicts:
            self.state, self.base = merged.state, self.saved

    def _adopt(self, found: Snapshot[State]) -> None:
        authored, disk = self._authored, self.disk
        self.disk = found
        if found.data is None:
            return  # a save writes it again, comments and all
        self._authored = found
        if authored.data and disk.data and authored.data != disk.data:
            from asset_studio.project.documents.merging import merge_lines

            with suppress(AssetError):
                carried = self.parse(
                    merge_lines(disk.data, authored.data, found.data), authored.state, found.state
                )
                if self.format.write(carried, found.state, str(self.path)).data == found.data:
                    self._authored = carried

    def _read(self) -> bytes | None:
        if self.path is None:
            return None
        try:
            return read_file(self.path)
        except AssetError as error:
            if error.code == "missing":
                return None
            raise


@dataclass(slots=True)
class _StateEdit(Generic[State]):
    """Makes the change from `old` to `new` in whatever the document holds by then."""

    document: TextDocument[State]
    old: State
    new: State
    side: Precedence | None = None

    def apply(self) -> "_StateEdit[State]":
        document, before, state = self.document, self.document.state, self.new
        if before is not self.old:
            merged = document.format.merge(self.old, self.new, before, self.side or Precedence.THEIRS)
            if merged.conflicts and self.side is None:
                raise ConflictError(str(document.path or ""), merged.conflicts, self._settle)
            state = merged.state
        document.set_state(state)
        return _StateEdit(document, state, before)

    def _settle(self, side: Precedence) -> None:
        self.side = side
