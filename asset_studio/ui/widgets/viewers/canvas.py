"""The OpenGL surface: it owns the renderer, and draws only when it is given something new."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import TYPE_CHECKING

import shiboken6
from PySide6.QtCore import QPointF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QOffscreenSurface, QOpenGLContext, QResizeEvent, QSurfaceFormat
from PySide6.QtOpenGLWidgets import QOpenGLWidget
from PySide6.QtWidgets import QWidget

from asset_studio.core.errors import AssetError
from asset_studio.render.camera import Camera
from asset_studio.render.quality import Pacer, Quality
from asset_studio.render.scene import Hit, RenderFrame, RenderScene

if TYPE_CHECKING:
    from asset_studio.render.renderer import Renderer

_GL_RENDERER = 0x1F01
_REST_MS = 160
"""With no new frame for this long, things have stopped moving."""


def _surface_format() -> QSurfaceFormat:
    wanted = QSurfaceFormat.defaultFormat()
    wanted.setVersion(3, 3)
    wanted.setProfile(QSurfaceFormat.OpenGLContextProfile.CoreProfile)
    wanted.setDepthBufferSize(24)
    wanted.setSamples(0)
    # Or the context is forward-compatible, and has no lines wider than a pixel.
    wanted.setOption(QSurfaceFormat.FormatOption.DeprecatedFunctions)
    return wanted


def has_opengl() -> bool:
    """Ask before making a `Canvas`: one that gets no context leaves its whole window black."""
    return opengl_driver() is not None


@cache
def opengl_driver() -> str | None:
    """Its GL_RENDERER, or None if there is no OpenGL 3.3."""
    context = QOpenGLContext()
    context.setFormat(_surface_format())
    if not context.create() or context.isOpenGLES():
        return None
    if (context.format().majorVersion(), context.format().minorVersion()) < (3, 3):
        return None
    surface = QOffscreenSurface()
    surface.setFormat(context.format())
    surface.create()
    driver = context.functions().glGetString(_GL_RENDERER) if context.makeCurrent(surface) else ""
    context.doneCurrent()
    return str(driver)


def load_renderer() -> type["Renderer"]:
    """The first call imports PyOpenGL, which is slow. Any thread may make it."""
    from asset_studio.render.renderer import Renderer

    return Renderer


class Canvas(QOpenGLWidget):
    """Draws scenes with OpenGL inside the window."""

    trouble_changed = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setFormat(_surface_format())
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.renderer: Renderer | None = None
        self.trouble: AssetError | None = None
        """Why the last frame could not be drawn."""
        self.pacer = Pacer()
        self.frames_drawn = 0
        self.quality = Quality.FULL
        """That of the last frame."""
        self._scene, self._camera = RenderScene(), Camera()
        self._moving = False
        self._waiting = self._resizing = False
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._come_to_rest)

    @property
    def busy(self) -> bool:
        """Whether a frame at rest is still to be drawn."""
        return self.isVisible() and self._waiting and not self._moving

    @property
    def is_still(self) -> bool:
        return self.isVisible() and not (self._waiting or self._moving)

    def frame_of(self, scene: RenderScene, camera: Camera, size: QSize) -> RenderFrame:
        """`size` is in logical pixels."""
        ratio = self.devicePixelRatioF()
        size = (size * ratio).expandedTo(QSize(1, 1))
        return RenderFrame(scene, camera, (size.width(), size.height()), ratio)

    def draw_ahead(self, frames: Sequence[RenderFrame]) -> bool:
        """As `Renderer.draw_ahead`. What goes wrong is told if that frame is ever shown."""
        with suppress(AssetError), self._current():
            return self.renderer is not None and self.renderer.draw_ahead(frames)
        return False

    def present(self, scene: RenderScene, camera: Camera, moving: bool) -> None:
        self._scene, self._camera = scene, camera
        self._moving, self._waiting = moving, True
        self.update()

    def pick(self, point: QPointF) -> Hit | None:
        if self.renderer is None:
            return None
        frame = self.frame_of(self._scene, self._camera, self.size())
        pixel = (int(point.x() * frame.pixel_ratio), int(point.y() * frame.pixel_ratio))
        with self._current():
            return self.renderer.pick(frame.scene, frame.camera, frame.size, pixel, frame.pixel_ratio)

    def release(self) -> None:
        # Qt also calls this from the widget's destructor, when the context frees everything anyway.
        if self.renderer is not None and shiboken6.isValid(self):
            self._rest.stop()
            with self._current():
                self.renderer.release()
        self.renderer = None

    def initializeGL(self) -> None:
        """Runs again with each new context, whose objects are rebuilt from the scene."""
        self.renderer = None
        self.context().aboutToBeDestroyed.connect(self.release, Qt.ConnectionType.DirectConnection)
        try:
            self.renderer = load_renderer()()
        except AssetError as error:
            self._set_trouble(error)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Qt would draw at once, before the camera or the scene has followed, and then again."""
        self._resizing = True
        try:
            super().resizeEvent(event)
        finally:
            self._resizing = False
        self.present(self._scene, self._camera, self._moving)

    def paintGL(self) -> None:
        if self._resizing:
            return
        self._waiting = False
        if self.renderer is not None:
            try:
                self._draw(self.renderer)
            except AssetError as error:
                self._set_trouble(error)
            else:
                self._set_trouble(None)

    def _draw(self, renderer: "Renderer") -> None:
        self.quality = self.pacer.quality if self._moving else Quality.FULL
        start = time.perf_counter()
        frame, target = self.frame_of(self._scene, self._camera, self.size()), self.defaultFramebufferObject()
        renderer.draw(frame.scene, frame.camera, frame.size, target, self.quality, frame.pixel_ratio)
        self.frames_drawn += 1
        if self._moving:
            renderer.finish()
            self.pacer.record(time.perf_counter() - start)
            self._rest.start()

    def _set_trouble(self, error: AssetError | None) -> None:
        last, self.trouble = self.trouble, error
        if str(last) != str(error):
            self.trouble_changed.emit()

    def _come_to_rest(self) -> None:
        if self._waiting:
            return
        self._moving = False
        if self.quality is not Quality.FULL:
            self.present(self._scene, self._camera, moving=False)

    @contextmanager
    def _current(self) -> Iterator[None]:
        self.makeCurrent()
        try:
            yield
        finally:
            self.doneCurrent()
