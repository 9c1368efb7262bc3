"""Small game folders, built in code."""

import io

import numpy as np
import soundfile

from asset_studio.core.sky import FACES
from tests.support.gltf import box, png, rig, tri


def tone(seconds=0.1, rate=48000, channels=1, format="WAV", subtype=None):
    wave = 0.5 * np.sin(np.arange(round(seconds * rate)) * 2 * np.pi * 440 / rate)
    output = io.BytesIO()
    soundfile.write(output, np.tile(wave[:, None], channels), rate, format=format, subtype=subtype)
    return output.getvalue()


def walker():
    """A skinned triangle whose clips are Slide (1 s, along x) and Rise (2 s, along y)."""
    gltf = rig()
    gltf.clip("Slide", (1, "translation", [0, 1], [[0, 0, 0], [1, 0, 0]]))
    gltf.clip("Rise", (1, "translation", [0, 2], [[0, 0, 0], [0, 1, 0]]))
    return gltf


def write_files(folder, files):
    for path, data in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def make_game(folder, packs=None):
    """Returns `folder / "game"`. Under rocco, only `broken` and `flat` (no normals) get id 0."""
    assets = {
        "meshes/broken.glb": b"not a model at all",
        "meshes/crate.glb": box((0.8, 0.05, 0.05, 1)).glb(),
        "meshes/flat.glb": tri(normals=False).glb(),
        "meshes/tree.glb": box((0.05, 0.8, 0.05, 1), 2).glb(),
        "meshes/walker.glb": walker().glb(),
        "sound/hit.wav": tone(),
        **{f"sky/day/{face}.png": png((90, 150, 230), (8, 8)) for face in FACES},
    }
    write_files(folder / "game" / "assets", assets)
    return write_files(folder / "game", {} if packs is None else {"packs.toml": packs})
