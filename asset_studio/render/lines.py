"""Smooth lines of any width, which core OpenGL does not draw by itself."""

import ctypes

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.render.device import Device, set_layer
from asset_studio.render.draw_list import DrawList
from asset_studio.render.gl import GL
from asset_studio.render.guides import SEGMENT_FLOATS

_VERTICES_A_SEGMENT = 6


class Lines:
    """Draws line segments, such as the guides."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._vertex_array = device.objects.vertex_array()
        self._buffer = device.objects.buffer(GL.GL_ARRAY_BUFFER)
        for location in range(SEGMENT_FLOATS // 3):
            offset = ctypes.c_void_p(location * 12)
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribPointer(location, 3, GL.GL_FLOAT, False, SEGMENT_FLOATS * 4, offset)

    def draw(self, draw_list: DrawList, segments: Floats, test_depth: bool) -> None:
        if len(segments) == 0:
            return
        ends = draw_list.from_world(segments[:, :6].reshape(-1, 3)).reshape(-1, 6)
        widths = segments[:, 6] * self._device.viewport.pixel_ratio
        staged = np.column_stack([ends, widths, segments[:, 7:]]).astype(np.float32)
        vertices = np.repeat(staged, _VERTICES_A_SEGMENT, axis=0)
        set_layer(blend=True, write_depth=False, test_depth=test_depth)
        GL.glDisable(GL.GL_CULL_FACE)
        self._device.programs.use(("line.vert", "line.frag"))
        GL.glBindVertexArray(self._vertex_array)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, self._buffer)
        GL.glBufferData(GL.GL_ARRAY_BUFFER, vertices.nbytes, vertices, GL.GL_STREAM_DRAW)
        GL.glDrawArrays(GL.GL_TRIANGLES, 0, len(vertices))
