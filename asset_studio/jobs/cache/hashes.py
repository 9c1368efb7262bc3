"""Keeps the hashes that recipes are held against, so that no run reads a file which has not changed."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import msgspec

from asset_studio.jobs.cache.database import CacheDatabase
from asset_studio.jobs.cache.records import build_token
from asset_studio.project.project import Project


@contextmanager
def cached_hashes(project: Project) -> Iterator[None]:
    """Lends the project's surveyor what earlier runs found, and keeps what it finds meanwhile."""
    file = project.location.recipes_file
    if not (file and os.path.lexists(file) and (surveyor := project.surveyor)):
        yield
        return
    from asset_studio.project.recipes.status import SeenFiles

    key = f"{build_token()}\0hashes\0{file.absolute()}".encode(errors="surrogatepass")
    kept: SeenFiles = {}
    with closing(CacheDatabase()) as store, suppress(KeyError, msgspec.DecodeError):
        kept = msgspec.msgpack.decode(store.get([key])[key], type=SeenFiles)
    surveyor.seen.update(kept | surveyor.seen)
    yield
    if (seen := surveyor.seen.copy()) != kept:
        there = {place: each for place, each in seen.items() if os.path.lexists(place)}
        # msgpack refuses a file name that is not UTF-8.
        with closing(CacheDatabase()) as store, suppress(UnicodeError, OverflowError):
            store.put({key: msgspec.msgpack.encode(there)})
