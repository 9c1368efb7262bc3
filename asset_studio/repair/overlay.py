"""A root with some files changed in memory, so that a repair can be judged before it is written."""

import posixpath
from collections.abc import Iterator, Mapping
from contextlib import suppress

from asset_studio.core.errors import AssetError
from asset_studio.core.files import missing
from asset_studio.core.sources import FolderEntry, MemorySource, Source, Stamp


class OverlaySource:
    """Reads a root as it would be with some files changed."""

    def __init__(
        self, below: Source, files: Mapping[str, bytes | None], seen: dict[str, bytes] | None = None
    ) -> None:
        """A path that maps to None is hidden. Each file below is read once, into `seen`."""
        self._seen = {} if seen is None else seen
        self.root = below.root
        self.below = below
        self._files = files
        self._written = MemorySource({path: data for path, data in files.items() if data is not None})

    def read(self, path: str) -> bytes:
        if path not in self._files:
            if path not in self._seen:
                self._seen[path] = self.below.read(path)
            return self._seen[path]
        if (data := self._files[path]) is None:
            raise missing(path)
        return data

    def entries(self, folder: str) -> list[FolderEntry]:
        try:
            below = self.below.entries(folder)
        except AssetError:
            if not any(path.startswith(f"{folder}/") for path in self._written.walk()):
                raise
            below = []  # the folder is yet to be made
        found = [each for each in below if posixpath.join(folder, each.name) not in self._files]
        with suppress(AssetError):
            found += self._written.entries(folder)
        return sorted({each.name: each for each in found}.values())

    def walk(self) -> Iterator[str]:
        yield from (path for path in self.below.walk() if path not in self._files)
        yield from self._written.walk()

    def stamp(self, path: str) -> Stamp | None:
        return self._written.stamp(path) if path in self._files else self.below.stamp(path)
