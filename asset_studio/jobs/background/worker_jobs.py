"""The jobs that a worker process runs. They take and give plain values."""

from dataclasses import dataclass
from functools import lru_cache

from asset_studio.core.sources import Source, open_source
from asset_studio.jobs.cache.records import ThumbnailRecord, VerdictRecord
from asset_studio.jobs.judging import examine
from asset_studio.jobs.preview.thumbnails import draw_thumbnail
from asset_studio.project.catalogue import builtin_asset
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Asset


@dataclass(frozen=True, slots=True)
class WorkerJob:
    root: str
    edition: int
    """Changes when the root may have, so that a worker opens a zip again."""
    target: str
    asset: Asset

    def report(self) -> VerdictRecord:
        return examine(_source(self.root, self.edition), get_target(self.target), self.asset, with_facts=True)

    def thumbnail(self, opener: str) -> ThumbnailRecord:
        return draw_thumbnail(_source(self.root, self.edition), get_target(self.target), self.asset, opener)


WARM_UP = WorkerJob("", 0, "rocco", builtin_asset("primitive/cube"))
"""Its thumbnail makes a worker import everything and start OpenGL, and reads no file."""


@lru_cache(maxsize=1)
def _source(root: str, _edition: int) -> Source:
    return open_source(root)
