"""Draws the meshes that were read ahead, so that an arrow key has only to show a picture."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, QTimer
from PySide6.QtGui import QGuiApplication

from asset_studio.jobs.preview.previews import MeshPreview
from asset_studio.project.catalogue import Status
from asset_studio.render.scene import RenderFrame
from asset_studio.ui.preview.scene_builder import SceneBuilder
from asset_studio.ui.read_ahead import ReadAhead
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.ui.preview.mesh_page import MeshPage

_IDLE_MS = 80
"""Longer than a held key takes to repeat."""
_MOST_TRIANGLES, _MOST_PARTS, _MOST_BYTES = 30_000, 50, 12_000_000
"""Past these, a software driver would hold up the window for much longer than a plain frame does."""


class DrawAhead(QObject):
    """Works out the frame on which each light neighbour will open, and has it drawn while nothing moves.

    A wrong guess shows nothing wrong: the renderer uses such a picture only for a frame that is the same.
    """

    def __init__(self, workspace: Workspace, read_ahead: ReadAhead, page: "MeshPage") -> None:
        super().__init__(page)
        self._project, self._read_ahead, self._page = workspace.project, read_ahead, page
        self._playback = Playback(self)
        self._idle = QTimer(self, singleShot=True)
        self._idle.timeout.connect(self._draw_next)
        read_ahead.changed.connect(lambda: self._idle.start(_IDLE_MS))
        workspace.closing.connect(self._idle.stop)

    def _draw_next(self) -> None:
        canvas = self._page.viewport.canvas
        if canvas is None or not (canvas.renderer and canvas.renderer.software):
            return  # a graphics card draws the frame in less time than the window takes to show it
        is_idle = canvas.is_still and not (self._read_ahead.paused or QGuiApplication.mouseButtons())
        held = self._read_ahead.held.items() if is_idle else ()
        frames = [
            self._opening_frame(asset.name, read.preview)
            for asset, read in held
            if isinstance(read.preview, MeshPreview) and _is_light(read.preview)
        ]
        if canvas.draw_ahead(frames):
            self._idle.start(0)

    def _opening_frame(self, name: str, mesh: MeshPreview) -> RenderFrame:
        page, catalogue = self._page, self._project.catalogue
        self._playback.set_clips(mesh.model.animations if mesh.model else ())
        builder = SceneBuilder(page.display, self._playback, catalogue.verdict)
        builder.cast_mesh(name, mesh, {}, ())
        mode = page.display.opening_mode(name, catalogue.status(name) is Status.LOOKS_WRONG)
        scene = page.display.scene(builder.sides(self._project.target, None, mode), page.backdrop.sky)
        width, height = page.viewport.width(), page.height() - page.viewport.y()
        if self._playback.clips:
            height -= page.strip.transport.heightForWidth(width)
        self._playback.set_clips(())
        return page.viewport.fitted_frame(scene, page.opening_camera, QSize(width, height))


def _is_light(mesh: MeshPreview) -> bool:
    model = mesh.model
    is_small = model is not None and model.triangles <= _MOST_TRIANGLES and len(model.parts) <= _MOST_PARTS
    return is_small and mesh.memory <= _MOST_BYTES
