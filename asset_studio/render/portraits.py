"""The scene and camera for a picture of one asset. CPU work, for any thread."""

import math

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.material import decoding_once
from asset_studio.core.gltf.model import Model
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.look import Look
from asset_studio.core.resizing import resized
from asset_studio.core.sky import Sky
from asset_studio.render import layout
from asset_studio.render.camera import Camera, View
from asset_studio.render.prepared import MAX_TEXTURE, prepare
from asset_studio.render.scene import Color, Item, RenderScene, Side
from asset_studio.render.sky import MAX_FACE, PreparedSky, prepare_backdrop

_TEXELS_A_PIXEL = 2  # a small picture has no use for a large texture
_SMALLEST_TEXTURE = 512


def model_portrait(
    model: Model,
    size: tuple[int, int],
    *,
    clip: Clip | None,
    time: float,
    look: Look,
    sky: PreparedSky | None,
    background: Color,
    view: View = View.DEFAULT,
) -> tuple[RenderScene, Camera]:
    wanted = 2 ** math.ceil(math.log2(max(size) * _TEXELS_A_PIXEL))
    with decoding_once():
        prepared = prepare(model, min(max(wanted, _SMALLEST_TEXTURE), MAX_TEXTURE))
    pose = pose_at(model, clip, time) if clip else prepared.rest
    scene = RenderScene((Side((Item(prepared, pose),), look),), sky, background)
    return scene, layout.frame(scene, Camera().facing(view), size)


def sky_portrait(
    sky: Sky, size: tuple[int, int], look: Look, view: View = View.DEFAULT
) -> tuple[RenderScene, Camera]:
    """From inside. A named view looks the way that it would look at a model."""
    backdrop = prepare_backdrop(sky, min(size[1] * _TEXELS_A_PIXEL, MAX_FACE))
    camera = Camera.inside((0.0, 0.15, -1.0), math.radians(80))
    return RenderScene((Side(look=look),), backdrop), camera if view is View.DEFAULT else camera.facing(view)


def picture_portrait(pixels: Pixels, size: tuple[int, int], background: Color) -> Pixels:
    """As large as fits, in its own shape, over the background."""
    import PIL.Image

    scale = min(size[0] / pixels.shape[1], size[1] / pixels.shape[0])
    width, height = (max(round(side * scale), 1) for side in pixels.shape[1::-1])
    canvas = PIL.Image.new("RGBA", size, tuple(round(each * 255) for each in background))
    corner = (size[0] - width) // 2, (size[1] - height) // 2
    canvas.alpha_composite(PIL.Image.fromarray(resized(pixels, width, height)), corner)
    return np.asarray(canvas)
