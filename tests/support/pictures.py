"""Drawing tiny models on real OpenGL, and comparing the pictures."""

import os
from pathlib import Path

import numpy as np
import PIL.Image

from asset_studio.core.color import linear_to_srgb
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.images import Image
from asset_studio.core.look import Look, ToneMap
from asset_studio.core.sky import FACES, Sky
from asset_studio.render.camera import Camera, View
from asset_studio.render.prepared import prepare
from asset_studio.render.scene import Item, RenderScene, Side
from tests.support.gltf import Gltf, png, textured_tri

ROOT = Path(__file__).resolve().parents[2]
BASELINES = ROOT / "tests" / "render" / "baselines"

SIZE = (64, 64)
BLACK = (0.0, 0.0, 0.0, 1.0)
SQUARE = [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]]
SQUARE_UVS = [[0, 1], [1, 1], [1, 0], [0, 0]]

HEAD_ON_SUN = Look(ToneMap.NONE, ambient=(0, 0, 0), sun_color=(np.pi,) * 3, sun_direction=(0, 0, -1))
FLAT_LIGHT = Look(ToneMap.NONE, ambient=(1, 1, 1), sun_color=(0, 0, 0))


def front(height=2.0, view=View.FRONT):
    """An orthographic camera on the origin that spans `height`: by default `square` just fills it."""
    camera = Camera(orthographic=True).facing(view)
    return Camera(distance=height / 2 / np.tan(camera.fov / 2), orthographic=True).facing(view)


def add_square(gltf, color=(1, 1, 1, 1), *, unlit=False, node=None, attributes=None, pbr=None, **material):
    """A matte square facing +z, 2 a side. Returns its material's JSON."""
    pbr = {"baseColorFactor": list(color), "metallicFactor": 0} | (pbr or {})
    extensions = {"extensions": {"KHR_materials_unlit": {}}} if unlit else {}
    index = gltf.add("materials", pbrMetallicRoughness=pbr, **extensions, **material)
    keys = {"TEXCOORD_0": SQUARE_UVS} | (attributes or {})
    primitive = gltf.primitive(SQUARE, indices=[0, 1, 2, 0, 2, 3], material=index, **keys)
    gltf.node(mesh=gltf.mesh(primitive), **(node or {}))
    return gltf.json["materials"][index]


def square(*args, **keys):
    gltf = Gltf()
    add_square(gltf, *args, **keys)
    return gltf


def add_layers(gltf, **extensions):
    """Gives the newest material extensions, each named without its `KHR_materials_`. Returns `gltf`."""
    for name, values in extensions.items():
        gltf.json["materials"][-1].setdefault("extensions", {})[f"KHR_materials_{name}"] = values
        if f"KHR_materials_{name}" not in gltf.json.get("extensionsUsed", ()):
            gltf.extension(f"KHR_materials_{name}")
    return gltf


def add_texture(gltf, rows, **sampler):
    """A texture reference, from rows of RGB or RGBA bytes."""
    index = gltf.texture(png(np.array(rows, np.uint8)))
    gltf.json["textures"][index]["sampler"] = gltf.add("samplers", **sampler)
    return {"index": index}


def item(gltf, clip=None, time=0.0, **keys):
    model = decode_model(gltf.glb())
    return Item(
        prepare(model), pose_at(model, None if clip is None else model.animations[clip], time), **keys
    )


def scene(*items, look=FLAT_LIGHT, **keys):
    """Of Items or Gltfs, on black, with no shadow."""
    items = tuple(item(each) if isinstance(each, Gltf) else each for each in items)
    return RenderScene((Side(items, look),), **{"background": BLACK, "shadow": False} | keys)


def plain_sky(default=(0, 0, 0), size=8, **colors):
    faces = {face: np.full((size, size, 4), (*colors.get(face, default), 255), np.uint8) for face in FACES}
    return Sky({face: Image(pixels) for face, pixels in faces.items()})


def at(pixels, x=0.5, y=0.5):
    """The RGB at shares of the width and height, from the top left."""
    return pixels[int(y * pixels.shape[0]), int(x * pixels.shape[1]), :3].astype(int).tolist()


def encoded(*linear):
    return (linear_to_srgb(np.array(linear, float)) * 255).tolist()


def lit(pixels):
    """Which pixels are not black."""
    return pixels[..., :3].any(axis=2)


def assert_matches_baseline(name, pixels):
    """Allows for other drivers: 1% of the pixels may be off by more than 12 in 255, and the mean by 1."""
    path = BASELINES / f"{name}.png"
    if os.environ.get("UPDATE_BASELINES"):
        PIL.Image.fromarray(pixels[..., :3]).save(path, optimize=True)
    with PIL.Image.open(path) as baseline:
        expected = np.asarray(baseline.convert("RGB"))
    difference = np.abs(pixels[..., :3].astype(int) - expected)
    if (difference.max(axis=2) > 12).mean() > 0.01 or difference.mean() > 1:
        strip = np.hstack([pixels[..., :3], expected, np.minimum(difference * 4, 255).astype(np.uint8)])
        (ROOT / "test-failures").mkdir(exist_ok=True)
        PIL.Image.fromarray(strip).save(ROOT / "test-failures" / f"{name}.png")
        raise AssertionError(f"see test-failures/{name}.png: actual, expected, and their difference")


def checker(side, alpha=(255, 255)):
    """Single black and white pixels, and the alpha of each."""
    squares = np.array([(0, 0, 0, alpha[0]), (255, 255, 255, alpha[1])], np.uint8)
    return squares[np.indices((side, side)).sum(axis=0) % 2]


def checkered_tri(use):
    """Its one map is a checker whose black is clear. `use` is an alpha mode, or a map's key."""
    gltf = textured_tri(png(checker(8, alpha=(0, 255))))
    material = gltf.json["materials"][0]
    if use.endswith("Texture"):
        material[use] = material["pbrMetallicRoughness"].pop("baseColorTexture")
    else:
        material["alphaMode"] = use
    return gltf


HALVED_CHECKER = {"OPAQUE": 188, "BLEND": 255, "MASK": 255, "emissiveTexture": 188, "normalTexture": 128}
"""The grey that the map of `checkered_tri` must become."""
