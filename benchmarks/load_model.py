"""`load_model` beside trimesh, and how its cost grows with the model."""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import trimesh

from asset_studio.core import Assets
from asset_studio.core.gltf.pose import pose_at
from asset_studio.jobs.workers.pool import give_memory_back
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Asset, Kind
from benchmarks.harness import Row, best_of, main
from tests.support.gltf import tri


def run(corpus: Path) -> list[Row]:
    return [*_beside_trimesh(corpus / "game" / "assets" / "meshes"), *_growth()]


def _beside_trimesh(folder: Path) -> list[Row]:
    assets, times = Assets(folder), {}
    for file in sorted(folder.glob("*.glb")):
        try:
            peer = best_of(5, partial(trimesh.load, file, process=False))
        except Exception:
            continue  # only the files that both read count
        times[file.name] = np.array([best_of(5, partial(assets.load_model, file.name)), peer]) * 1000
    slowest = max(times, key=lambda name: times[name][1])
    return [
        Row(f"`load_model`, {what}", ours, peer, "ms", "trimesh", "at most 0.5", bool(ours <= peer / 2))
        for what, (ours, peer) in ((f"{len(times)} meshes", sum(times.values())), (slowest, times[slowest]))
    ]


def _growth() -> list[Row]:
    (small_time, small_memory), (time, memory) = _cost(200_000), _cost(2_000_000)
    what, peer, goal = "Load, pose and judge 2,000,000 triangles", "200,000 triangles", "about 10, under 15"
    return [
        Row(f"{what}: time", time, small_time, "ms", peer, goal, time < 15 * small_time),
        Row(f"{what}: peak memory", memory, small_memory, "MB", peer, goal, memory < 15 * small_memory),
    ]


def _cost(triangles: int) -> tuple[float, float]:
    positions = np.random.default_rng(0).random((triangles // 2, 3), np.float32)
    indices = (np.arange(triangles)[:, None] // 2 + [0, 1, 2]) % len(positions)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "big.glb").write_bytes(tri(positions, indices=indices, NORMAL=positions).glb())
        assets = Assets(folder)

        def work() -> None:
            pose_at(assets.load_model("big.glb")).bounds()
            get_target("web").judge(assets, Asset("big.glb", Kind.MESH, "big.glb"))

        def on_fresh_memory() -> float:
            # Or the small model would reuse the last run's pages, while the large one must ask for new ones.
            give_memory_back()
            return best_of(1, work)

        seconds = min(on_fresh_memory() for _ in range(5))
        tracemalloc.start()
        work()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    return seconds * 1000, peak / 1e6


if __name__ == "__main__":
    main(run)
