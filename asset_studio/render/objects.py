"""OpenGL objects, made in groups that are freed together."""

from collections.abc import Callable, Sequence

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats
from asset_studio.render.gl import GL, result_of

_DATA_WIDTH = 4096  # `fetch` in mesh.vert has the same
_MOST_PADDED = 2**16
_UPLOAD_UNIT = 15  # no shader reads it, so a texture can be made in the middle of a frame


class Objects:
    """Makes OpenGL objects, and frees them together. Their context must be current for every call."""

    def __init__(self) -> None:
        self._deletions: list[Callable[[], object]] = []

    def __len__(self) -> int:
        return len(self._deletions)

    def release(self) -> None:
        while self._deletions:
            self._deletions.pop()()

    def program(self) -> int:
        name = int(GL.glCreateProgram())
        self._deletions.append(lambda: GL.glDeleteProgram(name))
        return name

    def sampler(self) -> int:
        return self._make(GL.glGenSamplers, GL.glDeleteSamplers)

    def vertex_array(self) -> int:
        """It is left bound, as are the objects below."""
        name = self._make(GL.glGenVertexArrays, GL.glDeleteVertexArrays)
        GL.glBindVertexArray(name)
        return name

    def buffer(self, target: int, data: AnyArray | None = None) -> int:
        name = self._make(GL.glGenBuffers, GL.glDeleteBuffers)
        GL.glBindBuffer(target, name)
        if data is not None:
            GL.glBufferData(target, data.nbytes, np.ascontiguousarray(data), GL.GL_STATIC_DRAW)
        return name

    def framebuffer(self) -> int:
        name = self._make(GL.glGenFramebuffers, GL.glDeleteFramebuffers)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, name)
        return name

    def renderbuffer(self) -> int:
        name = self._make(GL.glGenRenderbuffers, GL.glDeleteRenderbuffers)
        GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, name)
        return name

    def texture(self, levels: Sequence[AnyArray], srgb: bool = False) -> int:
        """Each level is (height, width, 4), of bytes or floats."""
        name = self._texture(GL.GL_TEXTURE_2D, len(levels))
        for level, texels in enumerate(levels):
            _fill(GL.GL_TEXTURE_2D, level, texels, srgb)
        return name

    def blank_texture(self, sizes: Sequence[tuple[int, int]]) -> int:
        """RGBA8 levels of these sizes, for the GPU to fill."""
        name = self._texture(GL.GL_TEXTURE_2D, len(sizes))
        for level, size in enumerate(sizes):
            GL.glTexImage2D(
                GL.GL_TEXTURE_2D, level, GL.GL_RGBA8, *size, 0, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, None
            )
        return name

    def cubemap(self, levels: Sequence[Sequence[AnyArray] | AnyArray]) -> int:
        """Each level is six faces, in OpenGL's order."""
        name = self._texture(GL.GL_TEXTURE_CUBE_MAP, len(levels))
        for level, faces in enumerate(levels):
            for face, texels in enumerate(faces):
                _fill(GL.GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, level, texels, srgb=False)
        return name

    def data_texture(self, texels: Floats) -> int:
        """A list of (n, 4) floats for a shader to index."""
        name = self._texture(GL.GL_TEXTURE_2D, 1)
        for parameter in (GL.GL_TEXTURE_MIN_FILTER, GL.GL_TEXTURE_MAG_FILTER):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, parameter, GL.GL_NEAREST)
        fill_data_texture(texels)
        return name

    def _texture(self, target: int, levels: int) -> int:
        name = self._make(GL.glGenTextures, GL.glDeleteTextures)
        bind_texture(_UPLOAD_UNIT, name, target)
        GL.glTexParameteri(target, GL.GL_TEXTURE_MAX_LEVEL, levels - 1)
        minify = GL.GL_LINEAR_MIPMAP_LINEAR if levels > 1 else GL.GL_LINEAR
        GL.glTexParameteri(target, GL.GL_TEXTURE_MIN_FILTER, minify)
        for parameter in (GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T):
            GL.glTexParameteri(target, parameter, GL.GL_CLAMP_TO_EDGE)
        return name

    def _make(self, generate: Callable[..., object], delete: Callable[..., object]) -> int:
        name = result_of(generate, 1, dtype=np.uint32)
        self._deletions.append(lambda: delete(1, np.array([name], np.uint32)))
        return name


def fill_data_texture(texels: Floats) -> None:
    """Replaces the contents of the bound one."""
    # Mesa compiles a shader anew for each mix of sides that are and are not powers of two.
    count = 1 << (len(texels) - 1).bit_length() if len(texels) < _MOST_PADDED else len(texels)
    width = min(count, _DATA_WIDTH)
    rows = np.zeros((-(-count // width), width, 4), np.float32)
    rows.reshape(-1, 4)[: len(texels)] = texels
    _fill(GL.GL_TEXTURE_2D, 0, rows, srgb=False)


def bind_texture(unit: int, name: int, target: int = GL.GL_TEXTURE_2D) -> None:
    GL.glActiveTexture(GL.GL_TEXTURE0 + unit)
    GL.glBindTexture(target, name)


def _fill(target: int, level: int, texels: AnyArray, srgb: bool) -> None:
    if texels.dtype == np.uint8:
        storage, component = GL.GL_SRGB8_ALPHA8 if srgb else GL.GL_RGBA8, GL.GL_UNSIGNED_BYTE
    else:
        storage, component = GL.GL_RGBA32F, GL.GL_FLOAT
    height, width = texels.shape[:2]
    GL.glTexImage2D(
        target, level, storage, width, height, 0, GL.GL_RGBA, component, np.ascontiguousarray(texels)
    )
