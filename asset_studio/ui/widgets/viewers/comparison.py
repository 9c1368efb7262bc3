"""Shows one preview, or two side by side, of any kind of asset."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QBoxLayout, QStackedLayout, QVBoxLayout, QWidget

from asset_studio.core.gltf.pose import Pose, pose_at
from asset_studio.core.look import Look
from asset_studio.jobs.preview.previews import ImagePreview, MeshPreview, Preview, SkyPreview, SoundPreview
from asset_studio.jobs.preview.sound_player import SoundPlayer
from asset_studio.render.prepared import PreparedModel
from asset_studio.render.scene import Item, Overlay, RenderScene, Side
from asset_studio.repair.placement import scale_factor
from asset_studio.ui.widgets.basic import EmptyState, text_label
from asset_studio.ui.widgets.viewers.image_view import ImageView
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.widgets.viewers.sky_cross import SkyCross
from asset_studio.ui.widgets.viewers.sound_page import SoundPage
from asset_studio.ui.widgets.viewers.transport import Transport
from asset_studio.ui.widgets.viewers.viewport import Viewport
from asset_studio.ui.wording import sentence


@dataclass(frozen=True, slots=True)
class ComparedSide:
    """One of the previews that a comparison shows."""

    preview: Preview
    caption: str = ""
    engine_look: Look | None = None
    """Given, a mesh is drawn as the engine will draw it."""

    @property
    def prepared(self) -> PreparedModel | None:
        if not isinstance(self.preview, MeshPreview):
            return None
        return self.preview.engine if self.engine_look else self.preview.authored


class Comparison(QWidget):
    """Shows one preview, or two side by side."""

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self.compared: Sequence[ComparedSide] = ()
        self._settings = settings
        self._factor: float | None = None
        self._flat: QWidget | None = None
        self._sounds: list[SoundPage] = []
        self.playback = Playback(self)
        self.playback.changed.connect(self._pose)
        self.viewport = Viewport()
        self.sky_viewport = Viewport(inside=True)
        self._transport = Transport(self.playback)
        self._meshes = QWidget()
        column = QVBoxLayout(self._meshes)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.viewport, 1)
        column.addWidget(self._transport)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self._meshes)
        self._pages.addWidget(self.sky_viewport)

    def show_message(self, icon: str, title: str, hint: str = "") -> None:
        self._set_compared((), again=False)
        self._show_flat(EmptyState(icon, title, hint))

    def show_compared(self, compared: Sequence[ComparedSide], again: bool = False) -> None:
        """With `again`, they are the last ones made anew, and the clip and the camera stay."""
        self._set_compared(compared, again)
        first = compared[0].preview
        if any(each.prepared for each in compared):
            self._pages.setCurrentWidget(self._meshes)
            self.viewport.set_captions([each.caption for each in compared])
            (self.viewport.refit if again else self.viewport.frame)()
            if self._factor:
                self.viewport.keep_in_view()
        elif isinstance(first, SkyPreview) and len(compared) == 1 and self.sky_viewport.canvas:
            self._pages.setCurrentWidget(self.sky_viewport)
            self.sky_viewport.set_captions(["Drag to look around"])
            self.sky_viewport.set_scene(
                RenderScene((Side(look=compared[0].engine_look or Look()),), first.prepared)
            )
        else:
            self._show_flat(self._flat_page(compared))

    def set_size(self, factor: float | None) -> None:
        """Draws meshes as a `scale` step of this value would leave them, beside the figure."""
        if factor != self._factor:
            self._factor = factor
            self._pose()
            if factor:
                self.viewport.keep_in_view()

    def shutdown(self) -> None:
        self.playback.pause()
        self._set_compared((), again=False)
        self.viewport.shutdown()
        self.sky_viewport.shutdown()

    def _set_compared(self, compared: Sequence[ComparedSide], again: bool) -> None:
        while self._sounds:
            self._sounds.pop().shutdown()
        self.compared = compared
        clips = [each.prepared.model.animations for each in compared if each.prepared]
        self.playback.set_clips(next(filter(None, clips), ()), keep=again)
        self._transport.setVisible(bool(self.playback.clips))

    def _pose(self) -> None:
        sides = tuple(
            Side(
                (self._item(each.prepared, each.preview),) if each.prepared else (),
                each.engine_look or Look(),
            )
            for each in self.compared
        )
        overlays = Overlay.GRID | (Overlay.FIGURE if self._factor else Overlay.NONE)
        self.viewport.set_scene(RenderScene(sides or (Side(),), overlays=overlays), self.playback.playing)

    def _item(self, prepared: PreparedModel, preview: Preview) -> Item:
        # The engine's reading of a file lacks the mark that tells its scale.
        model = preview.model if isinstance(preview, MeshPreview) else None
        scale = self._factor / scale_factor(model) if self._factor and model else 1.0
        return Item(prepared, self._pose_of(prepared), scale=scale)

    def _pose_of(self, prepared: PreparedModel) -> Pose:
        """By name where that settles it, because dropping a clip renumbers those after it."""
        clip, own = self.playback.clip, prepared.model.animations
        named = [each for each in own if clip and each.name == clip.name]
        if len(named) == 1:
            return pose_at(prepared.model, named[0], self.playback.time)
        return (
            self.playback.pose(prepared.model) if len(own) >= len(self.playback.clips) > 0 else prepared.rest
        )

    def _show_flat(self, page: QWidget) -> None:
        if self._flat:
            self._pages.removeWidget(self._flat)
            self._flat.deleteLater()
        self._flat = page
        self._pages.setCurrentIndex(self._pages.addWidget(page))

    def _flat_page(self, compared: Sequence[ComparedSide]) -> QWidget:
        page = QWidget()
        stacked = any(isinstance(each.preview, SoundPreview) for each in compared)
        direction = QBoxLayout.Direction.TopToBottom if stacked else QBoxLayout.Direction.LeftToRight
        layout = QBoxLayout(direction, page)
        layout.setContentsMargins(0, 0, 0, 0)
        for side in compared:
            column = QVBoxLayout()
            if len(compared) > 1:
                column.addWidget(text_label(side.caption, "heading"))
            column.addWidget(self._view_of(side.preview), 1)
            layout.addLayout(column, 1)
        return page

    def _view_of(self, preview: Preview) -> QWidget:
        match preview:
            case SkyPreview():
                cross = SkyCross()
                cross.set_sky(preview)
                return cross
            case ImagePreview():
                view = ImageView()
                view.set_image(preview)
                return view
            case SoundPreview():
                self._sounds.append(SoundPage(SoundPlayer(), self._settings))
                # With `again` it stays silent: two must not both start.
                self._sounds[-1].show_preview(preview, again=len(self.compared) > 1)
                return self._sounds[-1]
        return EmptyState(
            "file-alert-outline", "Nothing to show", sentence(preview.error.cause) if preview.error else ""
        )
