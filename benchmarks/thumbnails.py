"""256 px pictures of every corpus mesh from one process, beside F3D."""

import os
import tempfile
from pathlib import Path
from unittest.mock import patch

from benchmarks.harness import Row, main
from benchmarks.rendering import race, render_commands


def run(corpus: Path) -> list[Row]:
    files = sorted((corpus / "game" / "assets" / "meshes").glob("*.glb"))
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        commands = render_commands(files, (256, 256), folder)
        # Mesa keeps compiled shaders on disk, so the first run on a machine is the slow one for both.
        with patch.dict(os.environ, MESA_SHADER_CACHE_DIR=name):
            first_ours, first_peer = race(1, *commands)
            ours, peer = race(3, *commands)
        drawn, peer_drawn = (len(list((folder / maker).iterdir())) for maker in ("ours", "f3d"))
    what, peer_name = f"Thumbnails of {drawn} meshes", f"F3D, {peer_drawn} meshes"
    first = f"{what}, with no shader in the driver's cache"
    return [
        Row(what, ours, peer, "s", peer_name, "at most 0.33", ours <= 0.33 * peer),
        Row(first, first_ours, first_peer, "s", peer_name, "at most 0.5", first_ours <= 0.5 * first_peer),
    ]


if __name__ == "__main__":
    main(run)
