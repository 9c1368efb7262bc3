"""The jobs that a background worker runs. They take and give plain values."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from asset_studio.core.sources import MemorySource, Source
from asset_studio.jobs.cache.records import LookRecord, ThumbnailRecord, VerdictRecord
from asset_studio.jobs.judging import examine, examine_look
from asset_studio.jobs.preview.thumbnails import Opener, draw_thumbnail
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind

_BATCH_SECONDS = 0.1
"""What the user asks for next waits no longer for a worker."""
_TRIANGLE = b"""{
"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 0}}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
"bufferViews": [{"buffer": 0, "byteLength": 36}],
"buffers": [{"byteLength": 36, "uri": "data:;base64,AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/"}]
}"""


@dataclass(frozen=True)  # with slots, a batch of them is slow to pickle
class WorkerJob:
    """One asset to judge, measure or draw, with all that a worker needs for it."""

    source: Source
    target: Target
    asset: Asset
    as_engine: bool = False
    """Whether its thumbnail is of the engine's view."""

    def look(self) -> LookRecord:
        return examine_look(self.source, self.target, self.asset)

    def thumbnail(self, opener: Opener) -> ThumbnailRecord:
        return draw_thumbnail(self.source, self.target, self.asset, opener, self.as_engine)


def examine_some(jobs: Sequence[WorkerJob], with_facts: bool) -> list[VerdictRecord]:
    """Of the first, and of as many more as there is time for."""
    records, end = [], time.monotonic() + _BATCH_SECONDS
    for job in jobs:
        records.append(examine(job.source, job.target, job.asset, with_facts))
        if time.monotonic() > end:
            break
    return records


def warm_up_job(target: Target) -> WorkerJob:
    """Its thumbnail makes a worker import everything and start OpenGL, and reads no file."""
    path = "triangle.gltf"
    return WorkerJob(MemorySource({path: _TRIANGLE}), target, Asset(path, Kind.MESH, path))
