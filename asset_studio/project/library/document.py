"""library.json: the places of the library, and the user's favourites, tags and saved searches for it."""

import json
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import msgspec

from asset_studio.core.errors import AssetError
from asset_studio.core.files import disk_errors, read_file, write_atomic
from asset_studio.core.folders import data_folder
from asset_studio.core.signal import Signal
from asset_studio.project.words import clean_tag

FORMAT = 1
_LOCK_WAIT = 3.0


@dataclass(frozen=True, slots=True)
class LibraryChoices:
    """All of the library that the user chose, and that no index could find again."""

    places: tuple[str, ...] = ()
    """The folders and zips that were added."""
    favourites: frozenset[str] = frozenset()
    tags: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By key. They stay when their item goes, since it may come back."""
    searches: Mapping[str, str] = field(default_factory=dict)


class LibraryDocument:
    """Keeps the choices in the user's data folder. A change is made to what the file holds at that moment.

    So two windows lose nothing of each other's. Each method that changes something may raise `AssetError`.
    """

    def __init__(self) -> None:
        self.file = data_folder() / "library.json"
        self.state = LibraryChoices()
        self.error: AssetError | None = None
        """Why the file cannot be read. It is then never written over."""
        self.changed: Signal[LibraryChoices] = Signal()
        """With the state before."""
        self.reread()

    def reread(self) -> None:
        try:
            state, self.error = self._read()[0], None
        except AssetError as error:
            self.error = error
        else:
            self._take(state)

    def add_places(self, paths: Iterable[str | Path]) -> list[str]:
        """Gives them as they are stored."""
        places = [_place(Path(each)) for each in paths]
        self._change(lambda now: replace(now, places=tuple(dict.fromkeys((*now.places, *places)))))
        return places

    def remove_place(self, place: str) -> None:
        self._change(lambda now: replace(now, places=tuple(each for each in now.places if each != place)))

    def set_favourite(self, keys: Iterable[str], on: bool) -> None:
        given = frozenset(keys)
        self._change(
            lambda now: replace(now, favourites=now.favourites | given if on else now.favourites - given)
        )

    def change_tags(self, keys: Iterable[str], add: Iterable[str] = (), remove: Iterable[str] = ()) -> None:
        added = [tag for each in add if (tag := clean_tag(each))]
        removed = {each.casefold() for each in remove}

        def change(now: LibraryChoices) -> LibraryChoices:
            tags = dict(now.tags)
            for key in keys:
                spellings: dict[str, str] = {}
                for tag in (*(each for each in tags.get(key, ()) if each.casefold() not in removed), *added):
                    spellings.setdefault(tag.casefold(), tag)
                tags[key] = tuple(spellings.values())
            return replace(now, tags={key: each for key, each in tags.items() if each})

        self._change(change)

    def save_search(self, name: str, text: str) -> None:
        self._change(lambda now: replace(now, searches={**now.searches, name: text}))

    def delete_search(self, name: str) -> None:
        self._change(lambda now: replace(now, searches={n: t for n, t in now.searches.items() if n != name}))

    def rename_search(self, old: str, new: str) -> None:
        def change(now: LibraryChoices) -> LibraryChoices:
            if new != old and new in now.searches:
                raise AssetError(
                    "name-taken", f'a search is already saved as "{new}"', "Choose another name."
                )
            return replace(now, searches={new if n == old else n: t for n, t in now.searches.items()})

        self._change(change)

    def _change(self, change: Callable[[LibraryChoices], LibraryChoices]) -> None:
        from filelock import FileLock, Timeout

        with disk_errors(str(self.file)):
            self.file.parent.mkdir(parents=True, exist_ok=True)
            try:
                with FileLock(self.file.with_suffix(".lock"), _LOCK_WAIT):
                    before, table = self._read()
                    if (state := change(before)) != before:
                        table |= {"format": FORMAT, **msgspec.to_builtins(state)}
                        table["favourites"] = sorted(state.favourites)
                        write_atomic(self.file, json.dumps(table, indent=1).encode())
            except Timeout as error:
                cause = "another Asset Studio is writing it, so nothing was changed"
                raise AssetError("busy", cause, "Try again.", str(self.file)) from error
        self.error = None
        self._take(state)

    def _read(self) -> tuple[LibraryChoices, dict[str, Any]]:
        """With the whole table, whose other keys are written back as they are."""
        if not os.path.lexists(self.file):
            return LibraryChoices(), {}
        try:
            table = json.loads(read_file(self.file))
            if table["format"] > FORMAT:
                cause = "it was written by a newer Asset Studio"
                raise AssetError("newer-format", cause, "Update this one.", str(self.file))
            return msgspec.convert(table, LibraryChoices), table
        except (ValueError, TypeError, KeyError, RecursionError, msgspec.ValidationError) as error:
            remedy = "Correct it, or move it away to start a new library."
            raise AssetError("library-damaged", f"it is damaged ({error})", remedy, str(self.file)) from error

    def _take(self, state: LibraryChoices) -> None:
        before, self.state = self.state, state
        if state != before:
            self.changed.emit(before)


def _place(path: Path) -> str:
    real = os.path.realpath(path)
    if not (os.path.isdir(real) or (real.lower().endswith(".zip") and os.path.isfile(real))):  # noqa: PTH112, PTH113 (never raise)
        cause = "it is neither a folder nor a zip" if os.path.lexists(real) else "it does not exist"
        raise AssetError("not-a-place", cause, "Add a folder of downloads, or a zip.", str(path))
    return real
