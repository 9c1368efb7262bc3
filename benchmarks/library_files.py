"""Makes a library of distinct assets: `python -m benchmarks.library_files FOLDER COUNT`.

Each kit has 250: 225 small meshes (some skinned, some on a shared texture) and 25 sounds. Every other is a
zip. A quarter have an OBJ copy of each mesh, and a tenth keep each as `model.glb` beside an `info.json`.
"""

import json
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tests.support.games import tone
from tests.support.gltf import png, rig, textured_tri, tri

KIT_SIZE = 250
_SOUNDS = 25
_THEMES = "city nature dungeon space food pirate castle farm racing winter".split()  # noqa: SIM905
_QUALITIES = "old tall mossy broken golden tiny royal frozen dusty painted round iron".split()  # noqa: SIM905
_THINGS = "vase pillar barrel tower lantern mushroom bottle totem fountain bell urn wall tree".split()  # noqa: SIM905
_MARK = "Node_000000"


def make_library(folder: Path, count: int) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    meshes, sound = _meshes(), tone(0.02, 8000)
    for number in range(count // KIT_SIZE):
        name, files = f"{_THEMES[number % len(_THEMES)]}-kit-{number}", _kit(number, meshes, sound)
        if number % 2:
            with zipfile.ZipFile(
                folder / f"{name}.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1
            ) as archive:
                for path, data in files:
                    archive.writestr(path, data)
        else:
            for path, data in files:
                file = folder / name / path
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(data)
    return folder


def _kit(kit: int, meshes: list[bytes], sound: bytes) -> Iterator[tuple[str, bytes]]:
    yield "License.txt", b"CC0"
    has_folders = kit % 10 == 6
    if not has_folders:
        yield "Models/GLB format/Textures/colormap.png", png((kit % 256, 120, 40))
    for number in range(kit * KIT_SIZE, (kit + 1) * KIT_SIZE):
        quality, thing = _QUALITIES[number // 13 % len(_QUALITIES)], _THINGS[number % len(_THINGS)]
        stem = f"{quality}_{thing}_{number}"
        if number % KIT_SIZE < _SOUNDS:
            yield f"Audio/{stem}.wav", sound[:-4] + number.to_bytes(4)
            continue
        at = number % len(meshes) | has_folders  # the even ones have the texture
        mesh = meshes[at].replace(_MARK.encode(), f"Node_{number:06}".encode())
        if has_folders:
            info = {"name": f"{quality} {thing}", "category": _THEMES[number % 7], "tags": [quality, "prop"]}
            yield f"Models/{stem}/model.glb", mesh
            yield f"Models/{stem}/info.json", json.dumps(info).encode()
            continue
        yield f"Models/GLB format/{stem}.glb", mesh
        if kit % 8 < 2:
            yield f"Models/OBJ format/{stem}.obj", b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def _meshes() -> list[bytes]:
    random, found = np.random.default_rng(1), []
    for number in range(100):
        corners = random.random((60, 3)) * random.uniform(0.2, 4, 3)
        if number % 10 == 1:
            gltf = rig(corners, joints=12)
            for clip in ("Idle", "Walk", "Wobble"):
                gltf.clip(clip, (1, "translation", [0, 1], random.random((2, 3))))
        else:
            gltf = tri(corners) if number % 2 else textured_tri(uri="Textures/colormap.png")
        gltf.json["nodes"][0]["name"] = _MARK
        found.append(gltf.glb())
    return found


if __name__ == "__main__":
    make_library(Path(sys.argv[1]), int(sys.argv[2]))
