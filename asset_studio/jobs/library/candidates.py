"""From an item of the library back to its files. Nothing is opened until they are read."""

from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from msgspec.structs import astuple

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import FolderSource, MountedSource, Source, StillFolderSource, ZipSource
from asset_studio.jobs.importing.candidate import Candidate
from asset_studio.project.library.items import Kit, LibraryItem


def candidate_of(item: LibraryItem, kit: Kit) -> Candidate:
    """As discovery would have found it. It pickles."""
    problem = AssetError(*astuple(item.problem)) if item.problem else None
    if kit.away:
        problem = AssetError("away", f'"{kit.place}" cannot be reached', "Plug its drive in.")
    source = source_of(kit, item.zips, is_still=False)
    found = Candidate(source, item.paths, item.caption, item.kind, item.origin, item.copies)
    return replace(found, can_be_sky=item.can_be_sky, problem=problem, kit=kit.name)


def source_of(kit: Kit, zips: tuple[str, ...] = (), is_still: bool = True) -> Source:
    """One that `is_still` is for indexing, which starts again if the kit changes."""
    return _source(kit.root, kit.is_zip, zips, is_still, kit.stamp)


@lru_cache(maxsize=8)
def _source(root: str, is_zip: bool, zips: tuple[str, ...], is_still: bool, _stamp: str) -> Source:
    """One object for one state of a kit, so that a worker lists a zip once."""
    inner = ZipSource(root) if is_zip else None
    source: Source = inner or (StillFolderSource if is_still else FolderSource)(root)
    above = ""
    for path in zips:
        inner = inner.nested(path.removeprefix(above)) if inner else ZipSource(Path(root, path))
        source, above = MountedSource(source, path, inner), f"{path}/"
    return source
