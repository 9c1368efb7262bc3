"""The open packs.toml."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from asset_studio.project.documents.document import TextDocument
from asset_studio.project.documents.format import Merged, Precedence, Snapshot
from asset_studio.project.documents.lock import WriteLock
from asset_studio.project.packs.reader import read_packs
from asset_studio.project.packs.state import PackSet


class PacksFormat:
    """The `DocumentFormat` of packs.toml. A command that only reads imports neither writer nor merge."""

    kind = "packs"

    def __init__(self, found: PackSet | None = None) -> None:
        self.empty = found or PackSet()
        """What was found of a game stands until it has a file, and the first write records it."""

    def read(self, data: bytes, path: str, known: Sequence[PackSet] = ()) -> Snapshot[PackSet]:
        return read_packs(data, path, known)

    def write(self, authored: Snapshot[PackSet], state: PackSet, path: str) -> Snapshot[PackSet]:
        from asset_studio.project.packs.writer import write_packs

        return write_packs(authored, state, path)

    def merge(self, base: PackSet, ours: PackSet, theirs: PackSet, side: Precedence) -> Merged[PackSet]:
        from asset_studio.project.packs.merge import merge_packs

        if side is Precedence.BOTH and ours is self.empty:
            # The step that made the file is undone. What was written since still needs its target and root.
            ours = replace(base, capacity={}, packs=(), scenarios=())
        return merge_packs(base, ours, theirs, side)

    def follow_rename(self, state: PackSet, old: str, new: str, wanted: PackSet) -> PackSet:
        return state.rename_asset(old, new, but_in=set(wanted.holders(old)))


class PackDocument(TextDocument[PackSet]):
    """A game's packs as edited, and the packs.toml that they are saved to."""

    def __init__(
        self, path: Path | None, lock: WriteLock | None = None, found: PackSet | None = None
    ) -> None:
        super().__init__(PacksFormat(found), path, lock)

    def follow_found(self, found: PackSet) -> None:
        """Takes what is found of the game now, unless it has a file or unsaved edits."""
        if not (self.exists or self.dirty):
            self.format, self.base = PacksFormat(found), found
            self.disk = self._authored = Snapshot(found)
            self.set_state(found)
