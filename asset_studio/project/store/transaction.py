"""One recorded change to a game's files: its stored form, and how it is made and taken back.

A step is a folder. `step.json` lists what each path held before and after. `before/` and `after/`
hold whichever version is not in the game, and `documents/` both versions of each document, such as
packs.toml. Each path is judged by what it holds and each document is merged, so a step that was cut short
is finished or undone like any other.
"""

import json
import os
import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import Any

import msgspec

from asset_studio.core.errors import AssetError
from asset_studio.core.files import disk_errors, read_file, rename_file, write_atomic
from asset_studio.project.documents.lock import STORE_NAME
from asset_studio.project.documents.revision import Rewrite
from asset_studio.project.store.phases import Phase, mark, phase_of, waiting_paths
from asset_studio.project.store.swap import ABSENT, FOLDER, digest, fingerprint, swap

FORMAT = 1
KEPT = "kept"
"""The folder of a step that holds new sources until the step is made."""


class Version(msgspec.Struct, frozen=True):
    """A path under the game folder, with its fingerprint on each side of the step."""

    path: str
    before: str
    after: str


class DocumentVersion(Version, frozen=True):
    """A document that the step changed. Its path is absolute if it lies outside the game folder."""

    kind: str


class TransactionRecord(msgspec.Struct, frozen=True):
    """What step.json holds."""

    format: int
    action: str
    label: str
    time: float
    files: tuple[Version, ...] = ()
    moves: tuple[tuple[str, str], ...] = ()
    packed: dict[str, tuple[str, ...]] = {}
    """Only in the first release's steps: the names that the same action added to each pack."""
    renamed: tuple[tuple[str, str], ...] = ()
    """The names, old and new, that the same action changed in the packs."""
    documents: tuple[DocumentVersion, ...] | None = None
    """None in the first release's steps, which have only `packed` and `renamed` to go by."""


def check_inside(path: str) -> None:
    pieces = path.split("/")
    on_windows = os.name == "nt" and (PureWindowsPath(path).drive or "\\" in path)
    if on_windows or "\0" in path or any(piece in ("", ".", "..") for piece in pieces):
        raise AssetError(
            "outside-root", "this path is not inside the game", "Use a plain relative path.", path
        )


def _damaged(folder: Path, file: Path) -> AssetError:
    remedy = f"Copy what you need from {folder / 'before'}, then delete {folder}."
    return AssetError("store-damaged", "this record cannot be read", remedy, str(file))


_Texts = tuple[bytes | None, bytes | None]


@dataclass(slots=True)
class _Survey:
    """What it takes to switch a step, given what the game holds now."""

    changes: list[tuple[str, str, str]] = field(default_factory=list)
    """Each path to change, with what it holds and what it is to hold."""
    moves: list[tuple[str, str]] = field(default_factory=list)
    left_alone: list[AssetError] = field(default_factory=list)


@dataclass
class Transaction:
    """One step of the store, which it makes and takes back. The caller holds the write lock."""

    game: Path
    folder: Path
    record: TransactionRecord
    _texts: list[_Texts] | None = None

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
            raise _damaged(folder, file) from error
        inside = (each for each in record.documents or () if not Path(each.path).is_absolute())
        paths = (each.path for each in (*record.files, *inside))
        for path in (*paths, *(end for move in record.moves for end in move)):
            check_inside(path)
        return cls(game, folder, record)

    @property
    def phase(self) -> Phase:
        return phase_of(self.folder)

    def texts(self) -> list[_Texts]:
        """Each document's bytes before and after; None where there was no file."""
        if self._texts is None:
            self._texts = [
                (self._text(f"{index}.before", each.before), self._text(f"{index}.after", each.after))
                for index, each in enumerate(self.record.documents or ())
            ]
        return self._texts

    def documents_are_done(self, forward: bool) -> bool:
        """Whether they were already switched that way: doing it twice could erase a later edit."""
        if forward:
            return self.phase is Phase.APPLIED
        return self.folder.exists() and self.phase in (Phase.UNDONE, Phase.WAITING)

    def is_blocked(self) -> bool:
        """Whether its undo waits for files, none of which can be put back yet."""
        if self.phase is not Phase.WAITING:
            return False
        try:
            survey = self._survey(forward=False, strict=False)
        except AssetError:
            return True
        files = [change for change in survey.changes if FOLDER not in change[1:]]
        return bool(survey.left_alone) and not files and not survey.moves

    def save(self) -> None:
        for index, texts in enumerate(self.texts()):
            for side, data in zip(("before", "after"), texts, strict=True):
                if data is not None:
                    write_atomic(self.folder / "documents" / f"{index}.{side}", data)
        # json, unlike msgspec, can write a file name that is not valid Unicode.
        text = json.dumps(msgspec.to_builtins(self.record), indent=1)
        write_atomic(self.folder / "step.json", text.encode())

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def switch(self, forward: bool, strict: bool, rewrites: Sequence[Rewrite[Any]] = ()) -> list[AssetError]:
        """Makes the step or takes it back; if this raises, nothing has changed.

        A file that was changed since is an error when `strict`. Otherwise it is left alone and returned.
        """
        was, waited = self.phase, waiting_paths(self.folder)
        if was is Phase.UNDONE and not forward and self.folder.exists():
            return []  # another process was quicker
        survey = self._survey(forward, strict)
        if strict and survey.left_alone:
            raise survey.left_alone[0]
        if forward and rewrites and was in (Phase.UNDONE, Phase.WAITING):
            self._record(rewrites)
        elif not self.folder.exists():  # the user emptied the store since
            self.save()
        rollback: list[Callable[[], None]] = []
        try:
            if forward or was is not Phase.WAITING:
                mark(self.folder, Phase.APPLYING if forward else Phase.UNDOING)
            if forward:
                self._place_sources()
            self._switch_files(survey, forward, rollback)
            for rewrite in rewrites:
                rewrite.write()
                rollback.append(rewrite.take_back)
            waiting = {error.path for error in survey.left_alone}
            mark(
                self.folder, Phase.APPLIED if forward else Phase.WAITING if waiting else Phase.UNDONE, waiting
            )
        except BaseException:
            # Should this fail too, the step stays marked as cut short, and can be finished later.
            for take_back in reversed(rollback):
                take_back()
            mark(self.folder, was, waited or ())
            raise
        return survey.left_alone

    def _place_sources(self) -> None:
        """First, so that no recipe ever names a source that is not there."""
        kept = self.folder / KEPT
        for staged in [each for each in kept.rglob("*") if each.is_file()]:
            path = staged.relative_to(kept)
            if path.is_relative_to(f"{STORE_NAME}/sources"):
                with disk_errors(str(path)):
                    swap(self.game / path, None, staged)
        shutil.rmtree(kept, ignore_errors=True)

    def _switch_files(self, survey: _Survey, forward: bool, rollback: list[Callable[[], None]]) -> None:
        # What arrives comes before what goes, and a folder goes after its files.
        for path, found, wanted in sorted(each for each in survey.changes if each[2] != ABSENT):
            self._change(path, found, wanted, forward)
            rollback.append(partial(self._change, path, wanted, found, not forward))
        for old, new in survey.moves:
            self._move(old, new)
            rollback.append(partial(self._move, new, old))
        for path, found, wanted in sorted(
            (each for each in survey.changes if each[2] == ABSENT), reverse=True
        ):
            self._change(path, found, wanted, forward)
            rollback.append(partial(self._change, path, wanted, found, not forward))

    def _record(self, rewrites: Sequence[Rewrite[Any]]) -> None:
        self._texts = [(each.old.data, each.new.data) for each in rewrites]
        documents = tuple(
            DocumentVersion(
                self._spell(each.document.require_path()),
                ABSENT if each.old.data is None else digest(each.old.data),
                ABSENT if each.new.data is None else digest(each.new.data),
                each.document.format.kind,
            )
            for each in rewrites
        )
        self.record = msgspec.structs.replace(self.record, documents=documents)
        self.save()

    def _spell(self, document: Path) -> str:
        file, game = document.parent.resolve() / document.name, self.game.resolve()
        return file.relative_to(game).as_posix() if file.is_relative_to(game) else str(file)

    def _text(self, name: str, expected: str) -> bytes | None:
        if expected == ABSENT:
            return None
        file = self.folder / "documents" / name
        with suppress(AssetError):
            if digest(data := read_file(file)) == expected:
                return data
        raise _damaged(self.folder, file)

    def _survey(self, forward: bool, strict: bool) -> _Survey:
        survey = _Survey()
        # What an undo has already put back is the user's again.
        waiting = None if forward else waiting_paths(self.folder)
        for version in self.record.files:
            if waiting is None or version.path in waiting or version.after == FOLDER:
                with disk_errors(version.path):
                    self._survey_file(survey, version, forward, strict)
        for old, new in (move if forward else move[::-1] for move in self.record.moves):
            if waiting is not None and old not in waiting:
                continue
            if os.path.lexists(self.game / old):
                self._require_free(old, new)
                survey.moves.append((old, new))
            elif strict or not os.path.lexists(self.game / new):
                survey.left_alone.append(AssetError("missing", "it is no longer there", "", old))
        return survey

    def _survey_file(self, survey: _Survey, version: Version, forward: bool, strict: bool) -> None:
        path, held = version.path, self._held(version.path, forward)
        expected, wanted = (version.before, version.after) if forward else (version.after, version.before)
        found, has_file = fingerprint(self.game / path), wanted not in (ABSENT, FOLDER)
        # A file that another writer has just put there is that writer's, even with the same bytes.
        if found == wanted and (found == expected or not (strict and has_file)):
            return
        if found != expected and (strict or found != ABSENT):
            remedy = "Try again." if strict else f"The other version is {held}." if has_file else ""
            cause = "it was changed since, so it is left as it is"
            survey.left_alone.append(AssetError("changed", cause, remedy, path))
        elif has_file and fingerprint(held) != wanted:
            cause = "its other version is no longer in the store, so it is left as it is"
            survey.left_alone.append(AssetError("store-damaged", cause, "", path))
        else:
            survey.changes.append((path, found, wanted))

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
            rename_file(self.game / old, self.game / new)
