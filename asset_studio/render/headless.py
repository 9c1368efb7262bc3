"""Pictures without a window."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol, Self

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.model import Model
from asset_studio.core.look import Look
from asset_studio.core.sky import Sky
from asset_studio.render.camera import Camera
from asset_studio.render.egl import EglContext
from asset_studio.render.framebuffer import Framebuffer, read_pixels
from asset_studio.render.portraits import model_portrait, sky_portrait
from asset_studio.render.quality import Quality
from asset_studio.render.renderer import Renderer
from asset_studio.render.scene import TRANSPARENT, Color, RenderScene
from asset_studio.render.sky import PreparedSky


class Context(Protocol):
    """An OpenGL context for `Headless` to draw in."""

    def make_current(self) -> None: ...

    def done_current(self) -> None: ...

    def close(self) -> None: ...


class Headless:
    """Draws pictures with no window, from one thread at a time.

    It owns a context, EGL's unless one is given, which is current only during a call.
    Pictures are (height, width, 4) sRGB bytes, the top row first, with straight alpha.
    """

    def __init__(self, context: Context | None = None) -> None:
        self._context = context or EglContext()
        self._canvas = Framebuffer()
        self._context.make_current()
        try:
            self._renderer = Renderer()
        finally:
            self._context.done_current()

    @property
    def is_software_egl(self) -> bool:
        """Whether it draws on the processor, in a context that any thread may take."""
        return isinstance(self._context, EglContext) and self._renderer.software

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def current(self, size: tuple[int, int]) -> Iterator[tuple[Renderer, int]]:
        """The renderer, and a framebuffer of this size for it to draw into."""
        self._context.make_current()
        try:
            yield self._renderer, self._canvas.bind(size)
        finally:
            self._context.done_current()

    def picture(
        self, scene: RenderScene, camera: Camera, size: tuple[int, int], quality: Quality = Quality.FULL
    ) -> Pixels:
        with self.current(size) as (renderer, framebuffer):
            renderer.draw(scene, camera, size, framebuffer, quality)
            pixels = read_pixels(size)
        return pixels if scene.background[3] == 1 else _straightened(pixels)

    def portrait(
        self,
        model: Model,
        size: tuple[int, int],
        *,
        clip: Clip | None = None,
        time: float = 0.0,
        look: Look = Look(),  # noqa: B008  (a Look is frozen)
        sky: PreparedSky | None = None,
        background: Color = TRANSPARENT,
    ) -> Pixels:
        """The model framed, on its shadow."""
        scene, camera = model_portrait(
            model, size, clip=clip, time=time, look=look, sky=sky, background=background
        )
        return self.picture(scene, camera, size)

    def sky_portrait(self, sky: Sky, size: tuple[int, int]) -> Pixels:
        return self.picture(*sky_portrait(sky, size, Look()), size)

    def close(self) -> None:
        self._context.make_current()
        self._renderer.release()
        self._canvas.objects.release()
        self._context.done_current()
        self._context.close()


def _straightened(pixels: Pixels) -> Pixels:
    partial = (pixels[..., 3] > 0) & (pixels[..., 3] < 255)
    edges = pixels[partial]
    edges[:, :3] = np.minimum(np.rint(edges[:, :3] * (255 / edges[:, 3:])), 255)
    pixels[partial] = edges
    return pixels
