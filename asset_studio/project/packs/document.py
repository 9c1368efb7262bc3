"""The open packs.toml: the packs as edited, and the file as last read or written."""

from dataclasses import dataclass, replace
from pathlib import Path

from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.files import read_file, write_atomic, write_error
from asset_studio.core.signal import Signal
from asset_studio.project.history import Edit
from asset_studio.project.packs.reader import PacksFile, read_packs
from asset_studio.project.packs.state import PackSet


class PackDocument:
    """A file that does not read leaves `error` set, and is never overwritten."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.changed: Signal[()] = Signal()
        """The state, `dirty` or `error` may have changed."""
        self.error: AssetError | None = None
        self._disk = PacksFile()
        # Every save is laid over the file as its author last left it, so that a pack which is
        # deleted, saved and brought back by undo has its comments again.
        self._authored = self._disk
        self.state = self._disk.state
        self.reread()
        self.state = self._disk.state

    @property
    def dirty(self) -> bool:
        return self.state != self._disk.state

    @property
    def exists(self) -> bool:
        return self._disk.data is not None or self.error is not None

    @property
    def saved(self) -> PackSet:
        """What the file held when it was last read or written."""
        return self._disk.state

    @property
    def advice(self) -> tuple[Advice, ...]:
        return self._disk.advice

    def edit(self, state: PackSet, save: bool = False) -> Edit:
        """With `save`, for a file action: the change reaches the disk in the same step, or not at all."""
        if save and self.path and state != self.state:
            return _ReplaceAndSave(self, state)
        return _Replace(self, state)

    def reread(self) -> bool:
        """Takes note of a change made outside, and tells whether the file's packs are now different.

        `state` is left alone: whoever asks decides between it and `saved`.
        """
        before, had_error = self._disk, self.error is not None
        try:
            data = self._read()
            if data is None and before.data is not None:
                self._disk = PacksFile()
            elif data is not None and data != before.data:
                self._adopt(read_packs(data, str(self.path)))
            self.error = None
        except AssetError as error:
            self.error = error
        if self._disk is not before or had_error or self.error:
            self.changed.emit()
        return self._disk.state != before.state

    def save(self) -> None:
        """Raises, with nothing written, if the file does not read or its packs were changed outside."""
        self._write(self.state)
        self.changed.emit()

    def _write(self, state: PackSet) -> None:
        from asset_studio.project.packs.writer import write_packs

        if self.path is None:
            raise AssetError("read-only", "a zip or a URL has no packs.toml", "Name one with --packs FILE.")
        self._require_unchanged(self.path)
        written = write_packs(self._authored, state, str(self.path))
        self._put(self.path, written)

    def _require_unchanged(self, path: Path) -> None:
        data = self._read()
        if data is None or data == self._disk.data:
            return
        found = read_packs(data, str(path))
        if found.state != self._disk.state:
            cause = "it was changed by another program since it was read"
            raise AssetError("packs-changed", cause, "Reload it, or choose to keep your version.", str(path))
        self._adopt(found)

    def _adopt(self, found: PacksFile) -> None:
        """Takes a version written by someone else. Its packs are the ones already known by those names."""
        known = self.saved.by_name
        packs = tuple(
            replace(pack, identity=known[pack.name].identity) if pack.name in known else pack
            for pack in found.state.packs
        )
        self._disk = self._authored = replace(found, state=replace(found.state, packs=packs))

    def _put(self, path: Path, version: PacksFile) -> None:
        if version.data is not None:
            write_atomic(path, version.data)
        else:
            try:
                path.unlink(missing_ok=True)
            except OSError as error:
                raise write_error(error, str(path)) from error
        self._disk, self.error = version, None

    def _read(self) -> bytes | None:
        if self.path is None:
            return None
        try:
            return read_file(self.path)
        except AssetError as error:
            if error.code == "missing":
                return None
            raise

    def _replace(self, state: PackSet) -> PackSet:
        before, self.state = self.state, state
        self.changed.emit()
        return before


@dataclass(frozen=True, slots=True)
class _Replace:
    document: PackDocument
    state: PackSet

    def apply(self) -> "_Replace":
        return _Replace(self.document, self.document._replace(self.state))


@dataclass(frozen=True, slots=True)
class _ReplaceAndSave:
    document: PackDocument
    state: PackSet
    swap: tuple[PacksFile, PacksFile] | None = None
    """For an inverse: what its step wrote, and the file from before, which comes back byte for byte."""

    def apply(self) -> "_ReplaceAndSave":
        document, before = self.document, self.document._disk
        if self.swap and document.path and document._read() == self.swap[0].data:
            document._put(document.path, self.swap[1])
        else:
            document._write(self.state)
        return _ReplaceAndSave(document, document._replace(self.state), (document._disk, before))
