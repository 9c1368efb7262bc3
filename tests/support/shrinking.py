"""One mesh made smaller in memory, and meshes that leave room for it."""

import numpy as np

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.document import Document
from asset_studio.core.sources import MemorySource
from asset_studio.repair.shrink.pipeline import shrink
from asset_studio.targets.registry import target_for
from asset_studio.targets.verdict import Asset, Kind
from tests.support.gltf import png
from tests.support.repairs import about, terrain

TIMES = np.linspace(0, 2, 61)


class Shipped:
    """What `shrink` makes of a file, read back."""

    def __init__(self, source, target="web", *, path="m.glb", beside=(), decoders=(), **options):
        self.path = path
        self.sources = {path: source if isinstance(source, bytes) else source.glb()} | dict(beside)
        self.target, asset = target_for(target, None, frozenset(decoders)), Asset(path, Kind.MESH, path)
        old = Assets(MemorySource(self.sources))
        self.result = shrink(old, asset, self.target, **options)
        self.files = self.sources | dict(self.result.files)
        new = Assets(MemorySource(self.files))
        self.data = self.files[path]
        self.document = Document.parse(self.data, path, new.source)
        self.json = self.document.json
        self.before, self.after = old.load_model(path), new.load_model(path)
        self.verdicts = self.target.judge(old, asset), self.target.judge(new, asset)
        self.codes = {each.code for each in self.result.changes}
        self.taken_back = [each.code for each in self.result.taken_back]

    @property
    def part(self):
        return self.json["meshes"][0]["primitives"][0]

    def component_type(self, attribute):
        return self.json["accessors"][self.part["attributes"][attribute]]["componentType"]


def photograph(side=256, seed=0):
    """Smooth, with a little grain: large as a PNG."""
    x, y = np.meshgrid(*[np.linspace(0, 1, side)] * 2)
    grain = np.random.default_rng(seed).normal(0, 3, (side, side, 1))
    return (
        (np.dstack([x * 200, y * 200, np.sin(9 * x + seed) * 60 + 120]) + grain).clip(0, 255).astype(np.uint8)
    )


def painted(data=None, mime="image/png", uri=None, **keys):
    gltf = terrain(12, material=0, **keys)
    texture = {"index": gltf.texture(data or png(photograph()), mime, uri=uri)}
    gltf.add("materials", name="ground", pbrMetallicRoughness={"baseColorTexture": texture})
    return gltf


def bending():
    """A painted sheet over two joints. Its clip has 61 keys a channel: a steady turn, a rest and a hold."""
    share = np.tile(np.linspace(0, 1, 12), 12)[:, None]
    weights = np.hstack([1 - share, share, 0 * share, 0 * share])
    gltf = painted(JOINTS_0=np.where(weights > 0, [0, 1, 0, 0], 0).astype(np.uint16), WEIGHTS_0=weights)
    hip = gltf.node(name="hip", extras={"socket": True})
    knee = gltf.node(hip, name="knee")
    gltf.json["nodes"][0]["skin"] = gltf.add("skins", joints=[hip, knee])
    gltf.clip(
        "Bend",
        (knee, "rotation", TIMES, [about("z", 20 * each) for each in TIMES]),
        (knee, "scale", TIMES, [[1, 1, 1]] * 61),
        (hip, "translation", TIMES, [[0, 0.5, 0]] * 61),
    )
    return gltf


def morphing():
    """A sheet of which one target lifts three vertices, and another moves all."""
    gltf = terrain(20)
    few, every = np.zeros((400, 3)), np.random.default_rng(1).uniform(0, 0.05, (400, 3))
    few[:3, 1] = 0.25
    gltf.first_primitive["targets"] = [{"POSITION": gltf.accessor(each)} for each in (few, every)]
    gltf.json["meshes"][0]["extras"] = {"targetNames": ["lift", "shiver"]}
    gltf.clip("Stir", (0, "weights", TIMES, np.c_[TIMES / 2, 1 - TIMES / 2].ravel()))
    return gltf
