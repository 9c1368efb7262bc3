"""What every pass shares in one OpenGL context."""

from contextlib import suppress

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.material import Slot
from asset_studio.render.draw_list import DrawList, PixelRect
from asset_studio.render.gl import GL, GLError, poll_for_errors, result_of, text_of
from asset_studio.render.lighting import frame_block, lighting_sky
from asset_studio.render.objects import Objects, bind_texture, fill_data_texture
from asset_studio.render.programs import FRAME_BINDING, Programs, Unit
from asset_studio.render.quality import is_software
from asset_studio.render.uploads import Uploads
from asset_studio.render.wgl import follow_toolkit

DRIVER_REMEDY = "Update the graphics driver; on Debian or Ubuntu, install libegl1 and libgl1-mesa-dri."

_POINT_SIZE = 2.0
_MOST_RELAYED_INDICES = 90_000  # beyond that, the varyings cost the vertices more than they save the pixels
_THUMBNAIL_PIXELS = 256 * 256  # so few save less than a second kind of shader takes to compile
_MAP_UNITS = tuple(int(Unit[slot.name]) for slot in Slot)


class Device:
    """What the drawing passes share of one OpenGL context."""

    def __init__(self) -> None:
        follow_toolkit()
        poll_for_errors()
        _require_version()
        self.software = is_software(text_of(GL.glGetString(GL.GL_RENDERER)))
        self._wide_lines = _has_wide_lines()
        self.objects = Objects()
        self.programs = Programs(self.objects)
        self.uploads = Uploads(self._anisotropy())
        self.viewport = PixelRect(0, 0, 1, 1)
        """What was last aimed at."""
        self.relays = False
        """Whether the loaded side's shaders take RELAY: see uniforms.glsl."""
        self._no_vertices = self.objects.vertex_array()
        self._frame = self.objects.buffer(GL.GL_UNIFORM_BUFFER)
        self._palette = self.objects.data_texture(np.zeros((1, 4), np.float32))

    def enter(self) -> None:
        """Sets all the state that the passes assume: a toolkit may have painted in this context."""
        GL.glGetError()  # or PyOpenGL would blame our next call for the toolkit's
        for capability in (GL.GL_SCISSOR_TEST, GL.GL_STENCIL_TEST, GL.GL_DITHER, GL.GL_BLEND):
            GL.glDisable(capability)
        for capability in (GL.GL_DEPTH_TEST, GL.GL_TEXTURE_CUBE_MAP_SEAMLESS, GL.GL_MULTISAMPLE):
            GL.glEnable(capability)
        GL.glColorMask(True, True, True, True)
        GL.glDepthMask(True)
        GL.glDepthFunc(GL.GL_LEQUAL)
        GL.glClearDepth(1.0)
        GL.glBlendEquation(GL.GL_FUNC_ADD)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        GL.glPixelStorei(GL.GL_UNPACK_ROW_LENGTH, 0)
        GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, FRAME_BINDING, self._frame)

    def leave(self) -> None:
        """Puts back the defaults that a toolkit assumes."""
        for capability in (GL.GL_DEPTH_TEST, GL.GL_CULL_FACE, GL.GL_BLEND):
            GL.glDisable(capability)
        GL.glDepthMask(True)
        GL.glFrontFace(GL.GL_CCW)
        for unit in _MAP_UNITS:
            GL.glBindSampler(unit, 0)
        GL.glActiveTexture(GL.GL_TEXTURE0)
        GL.glBindVertexArray(0)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, 0)
        GL.glUseProgram(0)

    def load(self, draw_list: DrawList) -> None:
        """Hands the shaders a side's joints, morph weights and light."""
        parts = (draw.part for draw in draw_list.draws)
        indices = sum(len(part.geometry.primitive.indices) * part.copies for part in parts)
        pixels = draw_list.viewport.width * draw_list.viewport.height * len(draw_list.scene.sides)
        self.relays = self.software and indices <= _MOST_RELAYED_INDICES and pixels > _THUMBNAIL_PIXELS
        if (palette := draw_list.palette) is not None:
            bind_texture(Unit.PALETTE, self._palette)
            fill_data_texture(palette)
        if (draw_list.draws or draw_list.prop_draws) and (sky := lighting_sky(draw_list)):
            bind_texture(Unit.SKY_LIGHT, self.uploads.sky(sky).light, GL.GL_TEXTURE_CUBE_MAP)

    def aim(self, draw_list: DrawList, view_projection: Floats, viewport: PixelRect) -> None:
        block = frame_block(draw_list, view_projection, viewport)
        GL.glBindBuffer(GL.GL_UNIFORM_BUFFER, self._frame)
        GL.glBufferData(GL.GL_UNIFORM_BUFFER, block.nbytes, block, GL.GL_STREAM_DRAW)
        GL.glViewport(viewport.x, viewport.y, viewport.width, viewport.height)
        GL.glPointSize(_POINT_SIZE * viewport.pixel_ratio)
        if self._wide_lines:
            GL.glLineWidth(max(viewport.pixel_ratio, 1.0))
        self.viewport = viewport

    def draw_quad(self) -> None:
        """Four vertices, which the vertex shader places by their number."""
        GL.glDisable(GL.GL_CULL_FACE)
        GL.glBindVertexArray(self._no_vertices)
        GL.glDrawArrays(GL.GL_TRIANGLE_STRIP, 0, 4)

    def _anisotropy(self) -> float:
        """Sharper textures at a slant, where that is nearly free."""
        if self.software:
            return 1.0
        count = result_of(GL.glGetIntegerv, GL.GL_NUM_EXTENSIONS)
        extensions = {text_of(GL.glGetStringi(GL.GL_EXTENSIONS, index)) for index in range(count)}
        return 8.0 if "GL_EXT_texture_filter_anisotropic" in extensions else 1.0


def set_layer(blend: bool, write_depth: bool, test_depth: bool = True) -> None:
    (GL.glEnable if blend else GL.glDisable)(GL.GL_BLEND)
    (GL.glEnable if test_depth else GL.glDisable)(GL.GL_DEPTH_TEST)
    GL.glDepthMask(write_depth)


def _has_wide_lines() -> bool:
    """A forward-compatible context refuses them, and macOS has no other kind."""
    with suppress(GLError):
        GL.glLineWidth(2.0)
    GL.glGetError()  # PyOpenGL does not always see the refusal at once
    return result_of(GL.glGetIntegerv, GL.GL_LINE_WIDTH) == 2


def _require_version() -> None:
    version = text_of(GL.glGetString(GL.GL_VERSION)) or "none"
    major, _, rest = version.partition(".")
    if not (major.isdigit() and (int(major), rest[:1]) >= (3, "3")):
        raise AssetError("no-opengl", f"OpenGL 3.3 is needed, and this system has {version}", DRIVER_REMEDY)
