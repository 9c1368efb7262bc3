"""Which files a result rests on, and whether they are still as they were."""

from collections.abc import Iterable, Iterator

from asset_studio.core.errors import AssetError
from asset_studio.core.sky import face_paths
from asset_studio.core.sources import FolderEntry, Source, Stamp
from asset_studio.targets.verdict import Asset, Kind

Stamps = dict[str, Stamp | None]
"""By path under the root. None is a file that was looked for and not there."""


def own_files(asset: Asset) -> tuple[str, ...]:
    return face_paths(asset.path) if asset.kind is Kind.SKY else (asset.path,)


def stamp_of(source: Source, path: str) -> Stamp | None:
    try:
        return source.stamp(path)
    except AssetError:  # a zip that no longer opens
        return None


def stamp_all(source: Source, paths: Iterable[str]) -> Stamps:
    return {path: stamp_of(source, path) for path in paths}


def unchanged(source: Source, stamps: Stamps) -> bool:
    return all(stamp_of(source, path) == stamp for path, stamp in stamps.items())


class RecordingSource:
    """Notes the stamp of everything that is asked of a source, and reads each file once.

    A stamp is taken before the read, so a file that changes meanwhile leaves a result that is out of date
    at once, never one that looks current.
    """

    def __init__(self, source: Source) -> None:
        self.root = source.root
        self.stamps: Stamps = {}
        self.contents: dict[str, bytes] = {}
        self.repeatable = True
        """False after a failure that may pass with no change of stamp, such as a locked file."""
        self._source = source

    def read(self, path: str) -> bytes:
        if path not in self.contents:
            self.stamp(path)
            try:
                self.contents[path] = self._source.read(path)
            except AssetError as error:
                self.repeatable &= error.code != "unreadable"
                raise
        return self.contents[path]

    def entries(self, folder: str) -> list[FolderEntry]:
        return self._source.entries(folder)

    def walk(self) -> Iterator[str]:
        return self._source.walk()

    def stamp(self, path: str) -> Stamp | None:
        if path not in self.stamps:
            self.stamps[path] = stamp_of(self._source, path)
        return self.stamps[path]
