"""Smooth edges for a software driver: the meshes are drawn at twice the size, and nothing else is."""

from collections.abc import Sequence

import numpy as np

from asset_studio.render.device import Device, set_layer
from asset_studio.render.draw_list import DrawList, PixelRect
from asset_studio.render.framebuffer import Framebuffer
from asset_studio.render.gl import GL
from asset_studio.render.objects import bind_texture
from asset_studio.render.programs import Unit
from asset_studio.render.scene import Overlay

_MARGIN = 2  # in logical pixels, for the width of a point or a line
_ROOM_TO_GROW = 1.2  # a new canvas costs a quarter of a frame


class Supersampler:
    """A clear canvas for a side's meshes, which is then laid over its backdrop."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self.canvas = Framebuffer()
        self._size = (0, 0)
        """In the picture's pixels."""

    def make_room(self, areas: Sequence[PixelRect], size: tuple[int, int]) -> None:
        """For each of a frame's areas in turn. The canvas stays small, since all of it must be cleared."""
        needed = np.max([(area.width, area.height) for area in areas], axis=0)
        grown = np.where(needed > self._size, np.ceil(needed * _ROOM_TO_GROW), self._size)
        width, height = np.minimum(grown, size)
        self._size = (int(width), int(height))

    def begin(self, draw_list: DrawList, area: PixelRect) -> None:
        """What is drawn next goes to the canvas."""
        view = draw_list.viewport
        self.canvas.bind((2 * self._size[0], 2 * self._size[1]))
        GL.glDepthMask(True)
        GL.glClearColor(0.0, 0.0, 0.0, 0.0)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        corner = 2 * (view.x - area.x), 2 * (view.y - area.y)
        doubled = PixelRect(*corner, 2 * view.width, 2 * view.height, 2 * view.pixel_ratio)
        self._device.aim(draw_list, draw_list.view_projection, doubled)

    def lay_over(self, target: int, area: PixelRect) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, target)
        GL.glViewport(area.x, area.y, *self._size)
        GL.glScissor(area.x, area.y, area.width, area.height)
        GL.glEnable(GL.GL_SCISSOR_TEST)
        set_layer(blend=True, write_depth=False, test_depth=False)
        bind_texture(Unit.SAMPLES, self.canvas.texture)
        self._device.programs.use(("picture.vert", "resolve.frag"))
        self._device.draw_quad()
        GL.glDisable(GL.GL_SCISSOR_TEST)


def mesh_area(draw_list: DrawList) -> PixelRect:
    """The part of its viewport that a side's meshes can reach: at least a pixel."""
    view = draw_list.viewport
    if draw_list.leaves_boxes or Overlay.NORMALS in draw_list.scene.overlays:
        return view
    areas = draw_list.areas([*draw_list.draws, *draw_list.prop_draws])
    size, margin = np.array([view.width, view.height]), _MARGIN * view.pixel_ratio
    low = np.floor(areas[:, :2].min(axis=0, initial=1) * size - margin).clip(0, size - 1)
    high = np.ceil(areas[:, 2:].max(axis=0, initial=0) * size + margin).clip(low + 1, size)
    left, bottom, width, height = map(int, (*low, *(high - low)))
    return PixelRect(view.x + left, view.y + bottom, width, height)
