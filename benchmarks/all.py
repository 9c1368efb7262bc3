"""Runs every benchmark beside its peer, and prints one table: `packaging/bench`."""

import compileall
import importlib
import sys
from collections.abc import Iterator
from pathlib import Path

import asset_studio
from benchmarks.harness import Row, main

BENCHMARKS = (
    "load_model",
    "mesh_formats",
    "retarget",
    "check_speed",
    "ship",
    "pack_edit",
    "frame_rate",
    "clip_grid",
    "glass",
    "thumbnails",
    "preview",
    "clicks",
    "browse",
    "library",
)


def run(corpus: Path) -> Iterator[Row]:
    # An installed program has its bytecode, and so do the peers.
    compileall.compile_dir(Path(asset_studio.__file__).parent, quiet=1)
    for name in BENCHMARKS:
        print(f"{name}...", file=sys.stderr)
        yield from importlib.import_module(f"benchmarks.{name}").run(corpus)


if __name__ == "__main__":
    main(run)
