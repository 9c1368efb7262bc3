"""A document's part in a step of the store: written to the file at once, beside the unsaved edits."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Generic

from asset_studio.core.errors import AssetError
from asset_studio.project.documents.document import TextDocument
from asset_studio.project.documents.format import Merged, Precedence, Snapshot, State

Renames = Sequence[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Rewrite(Generic[State]):
    """A revision that has been worked out for the file as it is now, under the lock."""

    document: TextDocument[State]
    old: Snapshot[State]
    new: Snapshot[State]
    state: State
    """What the document holds afterwards, unsaved edits included."""
    conflicts: tuple[str, ...] = ()

    def write(self) -> None:
        self.document.put(self.old.data, self.new.data)

    def take_back(self) -> None:
        self.document.put(self.new.data, self.old.data)

    def finish(self) -> "Replay[State]":
        """Once the whole step has been made. Gives the inverse."""
        before = self.document.state
        self.document.accept(self.new, self.state)
        return Replay(self.document, self.new.data, self.old.data, (self.state, before))


@dataclass(frozen=True, slots=True)
class Revision(Generic[State]):
    """Changes a document by a function, which is given whatever the file says when the step is made."""

    document: TextDocument[State]
    change: Callable[[State], State]

    def prepare(self, renames: Renames, file_is_done: bool) -> Rewrite[State]:
        document = self.document
        document.require_current()
        old = document.disk
        if file_is_done:
            return Rewrite(document, old, old, document.state)
        new = _saying(document, old, self.change(old.state))
        return Rewrite(document, old, new, self.change(document.state) if document.dirty else new.state)


@dataclass(frozen=True, slots=True)
class Replay(Generic[State]):
    """Makes the change between two versions of a file in whatever it holds now. Later edits stand."""

    document: TextDocument[State]
    old: bytes | None
    new: bytes | None
    states: tuple[State, State] | None = None
    """The same change with the edits that were unsaved then, if this run made it."""

    def prepare(self, renames: Renames, file_is_done: bool) -> Rewrite[State]:
        """`renames` are the assets that the step renames: entries that were added since follow too."""
        document = self.document
        document.require_current()
        found = document.disk
        written, conflicts = (found, ()) if file_is_done else self._replay_text(found, renames)
        old, new = self.states or (found.state, written.state)
        return Rewrite(
            document, found, written, self._carry(old, new, document.state, renames).state, conflicts
        )

    def _replay_text(
        self, found: Snapshot[State], renames: Renames
    ) -> tuple[Snapshot[State], tuple[str, ...]]:
        from asset_studio.project.documents.merging import merge_lines

        document = self.document
        if found.data in (self.old, self.new):
            return document.parse(self.new, found.state), ()
        old = document.parse(self.old, found.state)
        merged = self._carry(old.state, document.parse(self.new, old.state).state, found.state, renames)
        written = _saying(document, found, merged.state)
        if written is not found and self.old and self.new and found.data:
            # By lines, comments and spelling come back too. It counts only if it says the very same.
            with suppress(AssetError):
                by_lines = document.parse(merge_lines(self.old, self.new, found.data), merged.state)
                written = by_lines if by_lines.table == written.table else written
        return written, merged.conflicts

    def _carry(self, old: State, new: State, now: State, renames: Renames) -> Merged[State]:
        if now is old:
            return Merged(new)
        format = self.document.format
        for was, name in renames:
            old, now = (format.follow_rename(each, was, name, new) for each in (old, now))
        return format.merge(old, new, now, Precedence.BOTH)


def _saying(document: TextDocument[State], found: Snapshot[State], state: State) -> Snapshot[State]:
    return found if state == found.state else document.format.write(found, state, str(document.path))
