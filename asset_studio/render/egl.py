"""An OpenGL context that needs no display."""

import ctypes
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from asset_studio.core.errors import AssetError
from asset_studio.render.device import DRIVER_REMEDY

_PLATFORM_SURFACELESS = 0x31DD  # Mesa's
_PLATFORM_DEVICE = 0x313F  # what NVIDIA's driver offers in its place
_MOST_DEVICES = 8


class EglContext:
    """An OpenGL context that needs no display."""

    def __init__(self) -> None:
        try:
            from OpenGL import EGL

            self._egl: Any = EGL
            self._display, self._context = self._open()
            self.make_current()  # refused on a thread where a GLX context is current
        except Exception as error:  # with no EGL library, PyOpenGL raises whatever its loader met
            cause = "no OpenGL 3.3 context could be made through EGL"
            raise AssetError("no-opengl", cause, DRIVER_REMEDY) from error

    def make_current(self) -> None:
        egl = self._egl
        egl.eglBindAPI(egl.EGL_OPENGL_API)
        egl.eglMakeCurrent(self._display, egl.EGL_NO_SURFACE, egl.EGL_NO_SURFACE, self._context)

    def done_current(self) -> None:
        egl = self._egl
        egl.eglMakeCurrent(self._display, egl.EGL_NO_SURFACE, egl.EGL_NO_SURFACE, egl.EGL_NO_CONTEXT)

    def close(self) -> None:
        # The display stays initialised: every context of the process shares it.
        self._egl.eglDestroyContext(self._display, self._context)

    def _open(self) -> tuple[Any, Any]:
        egl = self._egl
        for platform, device in self._platforms():
            with suppress(egl.EGLError):
                display = egl.eglGetPlatformDisplay(platform, device, None)
                if egl.eglInitialize(display, None, None) and (context := self._create(display)):
                    return display, context
        raise LookupError("no EGL display has OpenGL 3.3")

    def _platforms(self) -> Iterator[tuple[int, Any]]:
        yield _PLATFORM_SURFACELESS, self._egl.EGL_DEFAULT_DISPLAY
        from OpenGL.EGL.EXT.device_enumeration import eglQueryDevicesEXT

        devices, count = (self._egl.EGLDeviceEXT * _MOST_DEVICES)(), self._egl.EGLint()
        eglQueryDevicesEXT(_MOST_DEVICES, devices, ctypes.pointer(count))
        for device in devices[: count.value]:
            yield _PLATFORM_DEVICE, device

    def _create(self, display: Any) -> Any:
        egl = self._egl
        config, count = egl.EGLConfig(), egl.EGLint()
        wanted = [egl.EGL_SURFACE_TYPE, 0, egl.EGL_RENDERABLE_TYPE, egl.EGL_OPENGL_BIT, egl.EGL_NONE]
        egl.eglBindAPI(egl.EGL_OPENGL_API)
        egl.eglChooseConfig(display, wanted, ctypes.pointer(config), 1, ctypes.pointer(count))
        version = [egl.EGL_CONTEXT_MAJOR_VERSION, 3, egl.EGL_CONTEXT_MINOR_VERSION, 3, egl.EGL_NONE]
        return egl.eglCreateContext(display, config, egl.EGL_NO_CONTEXT, version)
