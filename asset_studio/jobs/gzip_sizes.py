"""What files weigh once a server has gzipped them. It is slow, so it is done on request, and cached."""

import os
import zlib
from collections.abc import Iterable
from contextlib import closing, suppress

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import Source
from asset_studio.jobs.cache.database import CacheDatabase
from asset_studio.jobs.cache.stamps import stamp_of
from asset_studio.jobs.progress import Progress

_LEVEL = 6  # gzip's own default
_BLOCK = 2**20


def gzipped_size(data: bytes, progress: Progress | None = None) -> int:
    """Never more than the data, which a server sends as it is where gzip gains nothing."""
    packer, view, size = zlib.compressobj(_LEVEL, wbits=zlib.MAX_WBITS | 16), memoryview(data), 0
    for start in range(0, len(view), _BLOCK):
        if progress:
            progress.check()
        size += len(packer.compress(view[start : start + _BLOCK]))
    return min(size + len(packer.flush()), len(data))


def gzipped_sizes(source: Source, paths: Iterable[str], progress: Progress | None = None) -> dict[str, int]:
    """By path. A file that cannot be read is left out. It blocks."""
    progress, place = progress or Progress(), os.path.realpath(source.root)
    stamps = {path: stamp_of(source, path) for path in paths}
    keys = {
        path: f"gzipped\0{place}\0{path}\0{stamp}".encode(errors="surrogatepass")
        for path, stamp in stamps.items()
        if stamp
    }
    with closing(CacheDatabase()) as store:
        kept = store.get(list(keys.values()))
        sizes = {path: int(kept[key]) for path, key in keys.items() if key in kept}
        stale = [path for path in stamps if path not in sizes]
        progress.start(len(stale), "Gzipping")
        try:
            for path in stale:
                with suppress(AssetError):
                    sizes[path] = gzipped_size(source.read(path), progress)
                progress.advance(path)
        finally:
            store.put({keys[path]: b"%d" % sizes[path] for path in stale if path in keys and path in sizes})
    return sizes
