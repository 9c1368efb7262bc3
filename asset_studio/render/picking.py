"""Finds the node or joint under a pixel."""

from dataclasses import replace

import numpy as np

from asset_studio.render import guides
from asset_studio.render.device import Device
from asset_studio.render.draw_list import DrawList
from asset_studio.render.framebuffer import Framebuffer, read_pixels
from asset_studio.render.gl import GL
from asset_studio.render.meshes import draw_ids
from asset_studio.render.scene import Item

# In logical pixels:
_JOINT_REACH = 9
_MESH_REACH = 3  # so that a line or a point can be hit


def pick_joint(draw_list: DrawList, x: float, y: float) -> tuple[Item, int] | None:
    """The nearest joint that shows, if one is in reach. `y` counts from the top of its side."""
    if not guides.shows_skeleton(draw_list):
        return None
    viewport = draw_list.viewport
    found, nearest = None, _JOINT_REACH * viewport.pixel_ratio
    for item in draw_list.side.items:
        joints = sorted(item.prepared.model.joints)
        pixels = draw_list.camera.project(
            guides.node_origins(item)[joints], (viewport.width, viewport.height)
        )
        distances = np.nan_to_num(np.hypot(*(pixels - (x - viewport.x, y)).T), nan=np.inf)
        if distances.min(initial=np.inf) < nearest:
            found, nearest = (item, joints[distances.argmin()]), distances.min()
    return found


def pick_mesh(
    device: Device, canvas: Framebuffer, draw_list: DrawList, x: float, y: float
) -> tuple[Item, int] | None:
    """Draws just the pixels around the cursor, each part in a colour of its own."""
    viewport = draw_list.viewport
    reach = round(_MESH_REACH * viewport.pixel_ratio)
    size = (2 * reach + 1, 2 * reach + 1)
    canvas.bind(size)
    GL.glClearColor(0.0, 0.0, 0.0, 0.0)
    GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
    device.load(draw_list)
    shifted = replace(viewport, x=viewport.x - int(x) + reach, y=int(y) + 1 - viewport.height + reach)
    device.aim(draw_list, draw_list.view_projection, shifted)
    draw_ids(device, draw_list.draws)
    numbers = read_pixels(size).view("<u4")[..., 0] & 0xFFFFFF
    rows, columns = np.nonzero(numbers)
    if len(rows) == 0:
        return None
    nearest = np.hypot(rows - reach, columns - reach).argmin()
    draw = draw_list.draws[numbers[rows[nearest], columns[nearest]] - 1]
    return draw.item, draw.part.node.index
