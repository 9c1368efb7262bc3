"""Makes a game of any number of distinct assets: `python -m benchmarks.big_game FOLDER COUNT`.

Of each 100, 84 are meshes of 200 to 2,000 triangles (some textured, skinned or refused), 15 are sounds and
one is a sky. One pack in every 50 assets holds 20 of them.
"""

import io
import json
import sys
import wave
from pathlib import Path

import numpy as np

from asset_studio.core.sky import FACES
from tests.support.gltf import png, rig, tri

_QUALITIES = ["old", "tall", "mossy", "broken", "golden", "tiny", "royal", "frozen", "dusty", "painted"]
_THINGS = [
    "vase",
    "pillar",
    "barrel",
    "tower",
    "lantern",
    "mushroom",
    "bottle",
    "totem",
    "fountain",
    "bell",
    "urn",
]
_CLIPS = ["Idle", "Walk", "Wobble"]


def make_big_game(folder: Path, count: int) -> Path:
    random = np.random.default_rng(count)
    names = []
    for number in range(count):
        stem = f"{_QUALITIES[number // 3 % len(_QUALITIES)]}-{_THINGS[number % len(_THINGS)]}-{number}"
        if number % 100 == 0:
            name = f"sky/{stem}"
            files = {f"{name}/{face}.png": _noise(random, 64) for face in FACES}
        elif number % 100 <= 15:
            name = f"sound/{stem}"
            files = {f"{name}.wav": _sound(random)}
        else:
            name = stem
            files = {f"meshes/{stem}.glb": _mesh(random, number)}
        names.append(name)
        for path, data in files.items():
            file = folder / "assets" / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
    packs = (
        f"[packs.level-{number}]\nassets = {json.dumps(random.choice(names, 20, replace=False).tolist())}\n"
        for number in range(count // 50)
    )
    (folder / "packs.toml").write_text("format = 1\n\n" + "\n".join(packs))
    return folder


def _noise(random: np.random.Generator, size: int) -> bytes:
    return png((random.integers(40, 200, 3) + random.integers(0, 12, (size, size, 3))).astype(np.uint8))


def _sound(random: np.random.Generator) -> bytes:
    times = np.arange(random.integers(2000, 8000)) / 22050
    samples = np.sin(times * random.uniform(1000, 6000)) * np.exp(-times * random.uniform(2, 20)) * 20000
    output = io.BytesIO()
    with wave.open(output, "wb") as file:
        file.setparams((1, 2, 22050, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return output.getvalue()


def _mesh(random: np.random.Generator, number: int) -> bytes:
    """A wavy outline, turned on a lathe."""
    rings, sides = random.integers(11, 33, 2)
    up, around = np.meshgrid(np.linspace(0, 1, rings), np.linspace(0, 1, sides), indexing="ij")
    radius = 0.3 + random.uniform(0.05, 0.25) * np.sin(up * random.uniform(3, 12) + random.uniform(0, 6))
    cosine, sine = np.cos(around * 2 * np.pi), -np.sin(around * 2 * np.pi)
    positions = np.stack([radius * cosine, up, radius * sine], axis=2).reshape(-1, 3)
    normals = np.stack([cosine, -np.gradient(radius, 1 / rings, axis=0), sine], axis=2).reshape(-1, 3)
    corners = np.arange(rings * sides).reshape(rings, sides)[:-1, :-1].reshape(-1, 1)
    keys = {
        "indices": corners + np.array([0, 1, sides + 1, 0, sides + 1, sides]),
        "material": 0,
        "normals": False,
        "TEXCOORD_0": np.stack([around, up], axis=2).reshape(-1, 2),
    }
    if number % 23:
        keys["NORMAL"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
    gltf = tri(positions, **keys) if number % 10 else rig(positions, joints=12, **keys)
    gltf.json["nodes"][0]["name"] = f"Body_{number}"
    for clip in () if number % 10 else _CLIPS:
        gltf.clip(clip, (1, "translation", [0, random.uniform(0.5, 3)], random.random((2, 3))))
    surface = {"baseColorFactor": [*random.uniform(0.05, 0.9, 3), 1], "metallicFactor": 0}
    if number % 4 == 0:
        surface["baseColorTexture"] = {"index": gltf.texture(_noise(random, 32))}
    gltf.add("materials", pbrMetallicRoughness=surface, doubleSided=True)
    return gltf.glb()


if __name__ == "__main__":
    make_big_game(Path(sys.argv[1]), int(sys.argv[2]))
