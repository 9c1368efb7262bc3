"""An offscreen framebuffer that follows the size asked of it."""

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.errors import AssetError
from asset_studio.render.gl import GL, result_of
from asset_studio.render.objects import Objects


class Framebuffer:
    """An offscreen place to draw, made anew when its size changes."""

    def __init__(self) -> None:
        self.objects = Objects()
        self._shape: tuple[tuple[int, int], int] | None = None
        self._framebuffer = 0
        self.texture = 0
        """It holds the colour, unless that is multisampled."""

    def bind(self, size: tuple[int, int], samples: int = 0) -> int:
        """Returns the framebuffer's name."""
        if self._shape != (size, samples):
            self._shape = None
            self.objects.release()
            self._allocate(size, samples)
            self._shape = (size, samples)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        return self._framebuffer

    def _allocate(self, size: tuple[int, int], samples: int) -> None:
        limits = (GL.GL_MAX_RENDERBUFFER_SIZE, GL.GL_MAX_TEXTURE_SIZE)
        longest = min(result_of(GL.glGetIntegerv, limit) for limit in limits)
        if max(size) > longest:
            raise AssetError(
                "too-large",
                f"this OpenGL draws at most {longest} pixels a side",
                "Ask for a smaller picture.",
            )
        self._framebuffer = self.objects.framebuffer()
        buffers = {GL.GL_DEPTH_ATTACHMENT: GL.GL_DEPTH_COMPONENT24}
        if samples:
            buffers[GL.GL_COLOR_ATTACHMENT0] = GL.GL_RGBA8
        else:
            self.texture = self.objects.blank_texture([size])
            GL.glFramebufferTexture2D(
                GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, self.texture, 0
            )
        for attachment, storage in buffers.items():
            buffer = self.objects.renderbuffer()
            GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, samples, storage, *size)
            GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, attachment, GL.GL_RENDERBUFFER, buffer)
        if GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER) != GL.GL_FRAMEBUFFER_COMPLETE:
            cause = f"this OpenGL has no room for a picture of {size[0]}x{size[1]}"
            raise AssetError("too-large", cause, "Ask for a smaller one.")


def blit(source: int, corners: tuple[int, int, int, int], destination: int, size: tuple[int, int]) -> None:
    """Stretches the colours between two corners of one framebuffer over all of another."""
    GL.glBindFramebuffer(GL.GL_READ_FRAMEBUFFER, source)
    GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, destination)
    left, bottom, right, top = corners
    smoothing = GL.GL_NEAREST if (right - left, top - bottom) == size else GL.GL_LINEAR
    GL.glBlitFramebuffer(*corners, 0, 0, *size, GL.GL_COLOR_BUFFER_BIT, smoothing)


def read_pixels(size: tuple[int, int]) -> Pixels:
    """(height, width, 4) from the bound framebuffer, the top row first."""
    pixels = np.empty((size[1], size[0], 4), np.uint8)
    GL.glReadPixels(0, 0, *size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pixels)
    return pixels[::-1].copy()
