"""One recorded change to a game's files: its stored form, and how it is made and taken back.

A step is a folder. `step.json` lists what each path held before and after. `before/` and `after/`
hold whichever version is not in the game. The file `applied` exists from just before the first path
changes until the last is back. Each path is judged by what it holds, so a step that was cut short is
undone like any other.
"""

import json
import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PureWindowsPath

import msgspec

from asset_studio.core.errors import AssetError
from asset_studio.core.files import write_atomic
from asset_studio.project.store.swap import ABSENT, FOLDER, disk_errors, fingerprint, swap

FORMAT = 1


class Version(msgspec.Struct, frozen=True):
    """A path under the game folder, with its fingerprint on each side of the step."""

    path: str
    before: str
    after: str


class TransactionRecord(msgspec.Struct, frozen=True):
    format: int
    action: str
    label: str
    time: float
    files: tuple[Version, ...] = ()
    moves: tuple[tuple[str, str], ...] = ()
    packed: dict[str, tuple[str, ...]] = {}
    """The names that the same action added to each pack."""
    renamed: tuple[tuple[str, str], ...] = ()
    """The names, old and new, that the same action changed in the packs."""


def check_inside(path: str) -> None:
    pieces = path.split("/")
    on_windows = os.name == "nt" and (PureWindowsPath(path).drive or "\\" in path)
    if on_windows or "\0" in path or any(piece in ("", ".", "..") for piece in pieces):
        raise AssetError(
            "outside-root", "this path is not inside the game", "Use a plain relative path.", path
        )


@dataclass(frozen=True)
class Transaction:
    game: Path
    folder: Path
    record: TransactionRecord

    @classmethod
    def read(cls, game: Path, folder: Path) -> "Transaction":
        file = folder / "step.json"
        try:
            fields = json.loads(file.read_bytes())
            if fields["format"] > FORMAT:
                raise AssetError(
                    "newer-format", "a newer Asset Studio wrote this", "Update Asset Studio.", str(file)
                )
            record = msgspec.convert(fields, TransactionRecord)
        except (OSError, ValueError, TypeError, KeyError, msgspec.ValidationError) as error:
            remedy = f"Copy what you need from {folder / 'before'}, then delete {folder}."
            raise AssetError("store-damaged", "this record cannot be read", remedy, str(file)) from error
        for path in (*(each.path for each in record.files), *(end for move in record.moves for end in move)):
            check_inside(path)
        return cls(game, folder, record)

    @property
    def applied(self) -> bool:
        return (self.folder / "applied").exists()

    def save(self) -> None:
        # json, unlike msgspec, can write a file name that is not valid Unicode.
        text = json.dumps(msgspec.to_builtins(self.record), indent=1)
        write_atomic(self.folder / "step.json", text.encode())

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def switch(self, forward: bool, strict: bool) -> list[AssetError]:
        """Makes the step or takes it back; if this raises, nothing has changed.

        A file that was changed since is an error when `strict`. Otherwise it is left alone and returned.
        """
        changes, left_alone = self._survey(forward, strict)
        moves = []
        for old, new in (move if forward else move[::-1] for move in self.record.moves):
            if os.path.lexists(self.game / old):
                self._require_free(old, new)
                moves.append((old, new))
            elif strict or not os.path.lexists(self.game / new):
                left_alone.append(AssetError("missing", "it is no longer there", "", old))
        if strict and left_alone:
            raise left_alone[0]
        was_applied = self.applied
        rollback: list[Callable[[], None]] = []
        try:
            self._mark(True)
            # What arrives comes before what goes, and a folder goes after its files.
            for path, found, wanted in sorted(change for change in changes if change[2] != ABSENT):
                self._change(path, found, wanted, forward)
                rollback.append(partial(self._change, path, wanted, found, not forward))
            for old, new in moves:
                self._move(old, new)
                rollback.append(partial(self._move, new, old))
            for path, found, wanted in sorted((each for each in changes if each[2] == ABSENT), reverse=True):
                self._change(path, found, wanted, forward)
                rollback.append(partial(self._change, path, wanted, found, not forward))
            self._mark(forward)
        except BaseException:
            # Should this fail too, the step stays marked, and a later undo finishes the job.
            for take_back in reversed(rollback):
                take_back()
            self._mark(was_applied)
            raise
        return left_alone

    def _mark(self, applied: bool) -> None:
        marker = self.folder / "applied"
        with disk_errors(str(self.folder)):
            if not applied:
                marker.unlink(missing_ok=True)
            elif not marker.exists():
                if not self.folder.exists():  # the user emptied the store since
                    self.save()
                marker.touch()

    def _survey(self, forward: bool, strict: bool) -> tuple[list[tuple[str, str, str]], list[AssetError]]:
        """The (path, found, wanted) of each path to change, and why others must stay as they are."""
        changes, left_alone = [], []
        for version in self.record.files:
            path = version.path
            expected, wanted = (version.before, version.after) if forward else (version.after, version.before)
            held = self._held(path, forward)
            with disk_errors(path):
                found = fingerprint(self.game / path)
                if found == wanted:
                    continue
                has_file = wanted not in (ABSENT, FOLDER)
                if found != expected and (strict or found != ABSENT):
                    remedy = "Try again." if strict else f"The other version is {held}." if has_file else ""
                    left_alone.append(
                        AssetError("changed", "it was changed since, so it is left as it is", remedy, path)
                    )
                elif has_file and fingerprint(held) != wanted:
                    cause = "its other version is no longer in the store, so it is left as it is"
                    left_alone.append(AssetError("store-damaged", cause, "", path))
                else:
                    changes.append((path, found, wanted))
        return changes, left_alone

    def _held(self, path: str, after: bool) -> Path:
        return self.folder / ("after" if after else "before") / path

    def _change(self, path: str, found: str, wanted: str, forward: bool) -> None:
        live = self.game / path
        with disk_errors(path):
            if wanted == FOLDER:
                live.mkdir(parents=True, exist_ok=True)
            elif found == FOLDER:
                with suppress(OSError):  # it holds files that are not this step's
                    live.rmdir()
            else:
                keep_at = None if found == ABSENT else self._held(path, not forward)
                swap(live, keep_at, None if wanted == ABSENT else self._held(path, forward))

    def _require_free(self, old: str, new: str) -> None:
        source, destination = self.game / old, self.game / new
        # Listed, because on a case-blind disk "tree" exists while "Tree" is being renamed to it.
        if os.path.lexists(destination):
            with disk_errors(new):
                same = os.path.samestat(source.lstat(), destination.lstat())
                if not same or destination.name in {each.name for each in destination.parent.iterdir()}:
                    raise AssetError(
                        "exists", "another file has this name", "Move it away and try again.", new
                    )

    def _move(self, old: str, new: str) -> None:
        with disk_errors(old):
            (self.game / new).parent.mkdir(parents=True, exist_ok=True)
            (self.game / old).rename(self.game / new)
