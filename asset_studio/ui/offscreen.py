"""A headless renderer on any system. OpenGL is imported on first use, and Qt only where there is no EGL."""

import os
import sys
from typing import TYPE_CHECKING

from asset_studio.core.errors import AssetError
from asset_studio.ui.display import allow_software_opengl

if TYPE_CHECKING:
    from asset_studio.render.headless import Headless


def open_headless() -> "Headless":
    """Call it on the process's main thread, which Qt needs."""
    from asset_studio.render.headless import Headless

    if sys.platform not in ("win32", "darwin"):  # where an EGL library is some other program's
        try:
            return Headless()
        except AssetError:
            # With no display, Qt would abort the process.
            if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
                raise
    return Headless(QtContext())


class QtContext:
    """An OpenGL context with no window, for systems that have no EGL."""

    def __init__(self) -> None:
        from PySide6.QtGui import QGuiApplication, QOffscreenSurface, QOpenGLContext, QSurfaceFormat

        from asset_studio.render.device import DRIVER_REMEDY

        # On macOS, each worker would get an icon in the Dock.
        os.environ["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"] = "1"
        allow_software_opengl()
        self._application = QGuiApplication.instance() or QGuiApplication(["asset-studio"])
        wanted = QSurfaceFormat()
        wanted.setVersion(3, 3)
        wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
        wanted.setOption(QSurfaceFormat.FormatOption.DeprecatedFunctions)  # for lines wider than a pixel
        self._surface = QOffscreenSurface()
        self._surface.setFormat(wanted)
        self._surface.create()
        self._context = QOpenGLContext()
        self._context.setFormat(wanted)
        if not (self._context.create() and self._context.makeCurrent(self._surface)):
            raise AssetError("no-opengl", "no OpenGL 3.3 context could be made", DRIVER_REMEDY)

    def make_current(self) -> None:
        self._context.makeCurrent(self._surface)

    def done_current(self) -> None:
        self._context.doneCurrent()

    def close(self) -> None:
        del self._context
        self._surface.destroy()
