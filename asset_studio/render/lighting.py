"""The values of the `Frame` block that every shader shares, and the defines that a Look selects."""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.look import Look
from asset_studio.render.draw_list import NEAR, DrawList, PixelRect
from asset_studio.render.sky import PreparedSky


def lighting_sky(draw_list: DrawList) -> PreparedSky | None:
    return draw_list.scene.sky if draw_list.side.look.sky_lights_meshes else None


def light_defines(draw_list: DrawList) -> tuple[str, ...]:
    look = draw_list.side.look
    source = "SKY" if lighting_sky(draw_list) else "STUDIO" if look.ambient is None else "FLAT"
    return (f"LIGHT_{source}", *tone_defines(look))


def tone_defines(look: Look) -> tuple[str, ...]:
    return (f"TONE_{look.tone_map.name}", *(["TONE_EVERYTHING"] if look.tone_map_sky_and_unlit else []))


def to_sun(look: Look) -> Floats:
    length = np.linalg.norm(look.sun_direction)
    return np.negative(look.sun_direction) / length if length else np.array([0.0, 1.0, 0.0])


def frame_block(draw_list: DrawList, view_projection: Floats, viewport: PixelRect) -> Floats:
    """Laid out as frame.glsl declares it."""
    look = draw_list.side.look
    block = np.zeros((17, 4), np.float32)
    block[:4] = view_projection.T
    block[4] = (*draw_list.camera.axes[2], not draw_list.camera.orthographic)
    block[5] = (viewport.x, viewport.y, viewport.width, viewport.height)
    block[6] = (*to_sun(look), NEAR)
    block[7] = (*look.sun_color, look.exposure)
    if draw_list.draws or draw_list.prop_draws:
        block[8:, :3] = _irradiance(draw_list)
    return block


def _irradiance(draw_list: DrawList) -> Floats:
    if sky := lighting_sky(draw_list):
        return sky.light.irradiance
    return np.outer(np.eye(9)[0], draw_list.side.look.ambient or (0, 0, 0))
