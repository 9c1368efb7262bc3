"""The page for a mesh, a pack or the primitives: the view bar, the viewport and the clips."""

import math
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from asset_studio.core.text import printable
from asset_studio.jobs.preview.previews import MeshPreview, PackPreview, Preview
from asset_studio.project.catalogue import Status
from asset_studio.render import layout
from asset_studio.render.camera import Camera
from asset_studio.render.scene import Hit, Overlay, RenderScene, Shading
from asset_studio.ui.preview.backdrop import Backdrop
from asset_studio.ui.preview.clip_grid_switch import ClipGridSwitch
from asset_studio.ui.preview.clip_strip import ClipStrip
from asset_studio.ui.preview.display import SHADINGS, Display
from asset_studio.ui.preview.fade_tool import FadeTool
from asset_studio.ui.preview.lineup import Lineup, drafted_scale, height_of
from asset_studio.ui.preview.name_tags import NameTags
from asset_studio.ui.preview.scene_builder import ONE_ROW, SceneBuilder, ShownMesh
from asset_studio.ui.preview.variant_chooser import VariantChooser
from asset_studio.ui.preview_controller import PreviewController, node_label
from asset_studio.ui.widgets.basic import make_action, tool_button
from asset_studio.ui.widgets.viewers.caption import Caption
from asset_studio.ui.widgets.viewers.controls import STRETCH, Bar, Segments, local_action, menu_button
from asset_studio.ui.widgets.viewers.page import PreviewPage
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.widgets.viewers.tool import ViewportTool
from asset_studio.ui.widgets.viewers.viewport import MARGIN, Viewport
from asset_studio.ui.wording import format_length, id_text
from asset_studio.ui.workspace import Workspace

_WIDEST_NAME = 120
_UNDER_A_SKY = Camera(pitch=math.radians(9), fov=math.radians(50))
"""Lower and wider than in the studio, or only the sky's ground would be seen."""
_OVER_A_GROUP = Camera(yaw=math.radians(10), pitch=math.radians(22), fov=math.radians(50))
_BEFORE_A_ROW = Camera(yaw=0.0, pitch=math.radians(6), fov=math.radians(20))
"""Square on and from afar, so that perspective makes none look taller than it is."""


class MeshPage(PreviewPage):
    """Shows a mesh, alone or beside the others that are selected; or a pack, or the primitives."""

    def __init__(self, workspace: Workspace, controller: PreviewController, playback: Playback) -> None:
        super().__init__()
        self._workspace, self._project = workspace, workspace.project
        self._controller, self._playback = controller, playback
        self._mode_awaits_look = False
        self.viewport = Viewport()
        self.display = Display(self.viewport)
        self.backdrop = Backdrop(workspace)
        self.variants = VariantChooser(controller)
        self.builder = SceneBuilder(self.display, playback, self._project.catalogue.verdict)
        self.strip = ClipStrip(workspace, controller, playback, self.viewport)
        self.fades = FadeTool(workspace, controller, playback, self.viewport)
        controller.add_tool(self.fades)
        controller.add_tool(self.fades.feet)
        self.lineup = Lineup(workspace, self)
        self._key = ""
        """What the selection calls the mesh on show."""
        self._lineup_button = tool_button(self.lineup.action)
        self._lineup_button.hide()
        workspace.commands.add("View", self.lineup.action)
        self.footnote = Caption(self.viewport, "dim")
        self.viewport.view_changed.connect(self._write_footnote)  # before the tags, which keep clear of it
        self.tags = NameTags(self.viewport)
        self.frame_node_action = local_action(
            self.viewport, "Frame Selected Node", self._frame_node, shortcut="Shift+F"
        )
        self._back = tool_button(
            make_action(self, "Back to the Selection", controller.follow_selection, "arrow-left")
        )
        self.grid = ClipGridSwitch(workspace, controller, playback, self.builder, self.viewport)
        buttons, strips = QWidget(), QWidget()
        self._tool_buttons, self._tool_strips = QHBoxLayout(buttons), QVBoxLayout(strips)
        for box, spacing in ((self._tool_buttons, 4), (self._tool_strips, 0)):
            box.setContentsMargins(0, 0, 0, 0)
            box.setSpacing(spacing)
        self._tool_strips.addWidget(self.strip)
        aids = (
            menu_button(self.display.shading_menu, "circle-half-full"),
            menu_button(self.display.overlay_menu, "layers-outline"),
            tool_button(self.viewport.frame_action),
        )
        bar = Bar(
            self._back,
            Segments(self.display.modes.values()),
            self._lineup_button,
            self.grid.button,
            buttons,
            STRETCH,
            self.variants,
            self.backdrop,
            menu_button(self.display.light_menu, "white-balance-sunny"),
            *aids,
        )
        self.stack(bar, self.viewport, strips, growing=self.viewport)
        self.grid.toggled.connect(strips.setHidden)
        for widget in (buttons, self.backdrop, *aids):
            self.grid.toggled.connect(widget.setDisabled)
        self.fades.action.triggered.connect(self.grid.close)

        self.lineup.changed.connect(self._on_lineup_changed)
        self.display.changed.connect(self.fades.refresh)
        self.display.changed.connect(self._refresh)
        self.backdrop.sky_changed.connect(self._on_sky_changed)
        self.viewport.clicked.connect(self._on_clicked)
        self.viewport.double_clicked.connect(self._on_double_clicked)
        controller.node_changed.connect(self._refresh)
        controller.hidden_changed.connect(self._refresh)
        controller.morphs_changed.connect(self._draw_moving)
        controller.tool_added.connect(self._plug_in)
        for tool in controller.tools:
            self._plug_in(tool)
        controller.draft_dropped.connect(self._write_captions)
        controller.sized.connect(self._on_sized)
        playback.changed.connect(self._on_playback)
        workspace.listen(self._project.catalogue.judged, self._on_judged)
        workspace.listen(self._project.rehearsal.changed, self._write_tags)

    @property
    def busy(self) -> bool:
        return self.viewport.busy or self.lineup.busy

    @property
    def can_play(self) -> bool:
        return bool(self._playback.clips)

    @property
    def opening_camera(self) -> Camera:
        start = _OVER_A_GROUP if self.builder.is_group else _UNDER_A_SKY if self.backdrop.name else Camera()
        if self.builder.is_lineup:
            start = _BEFORE_A_ROW if len(self.builder.meshes) <= ONE_ROW else _OVER_A_GROUP
        return start.with_orthographic(self.viewport.camera.orthographic)

    def show_preview(self, preview: Preview | None, again: bool) -> None:
        was_lineup = self.builder.is_lineup
        self._key = self._workspace.selection.library_current or self._controller.name or ""
        self.builder.clear()
        if not again:
            self.grid.release()
        model = preview.model if isinstance(preview, MeshPreview) else None
        self._playback.set_clips(model.animations if model else (), keep=again)
        if model and model.animations and not model.parts and not again:
            self._playback.play()  # its motion is all that it has to show
        if isinstance(preview, PackPreview):
            self.builder.cast_group(preview)
        elif isinstance(preview, MeshPreview):
            self._cast(preview)
        other_variant = model is not None and model.variant != self.variants.shown
        self.variants.list_variants(model)
        self._back.setVisible(self.builder.is_group)
        self._show_lineup_button()
        self.backdrop.borrow(preview.sky if isinstance(preview, PackPreview) else None)
        if not again:
            self._mode_awaits_look = isinstance(preview, MeshPreview)
            self._choose_mode()
        self.display.force_engine(self.builder.engine_only)
        for action in self.viewport.camera_actions:
            action.setEnabled(preview is not None)
        if not (again and (self.builder.is_group or self.builder.is_lineup or other_variant)):
            self.viewport.hold_camera()
        self._refresh()
        if not again and was_lineup and self.builder.is_lineup:
            self.viewport.frame()  # another of the same row, from where the user stands
        elif not again:
            self._frame_afresh()

    def leave(self) -> None:
        self.show_preview(None, again=False)

    def toggle_play(self) -> None:
        if self.grid.shown:
            self.grid.shown.toggle_play()
        elif self._playback.playing:
            self._playback.pause()
        else:
            self._playback.play()

    def stop(self) -> None:
        self.grid.close()
        self._playback.stop()

    def shutdown(self) -> None:
        self._playback.pause()
        self.grid.release()
        self.viewport.shutdown()

    def _cast(self, mesh: MeshPreview) -> None:
        controller, row = self._controller, self.lineup.around(self._key)
        scales = [
            drafted_scale(each, controller.drafted_steps.get(key, ())) if each else controller.scale
            for key, each in row.items()
        ]
        self.builder.cast_mesh(controller.name or "", mesh, row, scales)

    def _show_lineup_button(self) -> None:
        self._lineup_button.setVisible(self.lineup.selected > 1 and not self.builder.is_group)

    def _on_lineup_changed(self) -> None:
        self._show_lineup_button()
        before = self.builder.meshes
        if not before or self.builder.is_group or before[0].mesh is not self._controller.mesh:
            return
        was_lineup = self.builder.is_lineup
        self._cast(before[0].mesh)
        came_or_went = self.builder.is_lineup != was_lineup
        if came_or_went:
            self._mode_awaits_look = True
            self._choose_mode()
        self._refresh()
        if came_or_went or (self.viewport.fitted and self.builder.meshes != before):
            self._frame_afresh()

    def _plug_in(self, tool: ViewportTool) -> None:
        self.viewport.add_tool(tool)
        tool.changed.connect(self._draw_moving)
        for box, widget in ((self._tool_buttons, tool.button), (self._tool_strips, tool.strip)):
            if widget is not None:
                box.addWidget(widget)

    def _draw_moving(self) -> None:
        self._draw(moving=self._playback.playing or bool(QGuiApplication.mouseButtons()))

    def _refresh(self) -> None:
        framed = _framed_things(self.viewport.scene)
        self._draw()
        self._write_captions()
        self.variants.set_usable(not all(self.builder.views))
        self.frame_node_action.setEnabled(self._controller.node is not None)
        self._write_footnote()
        self._write_tags()
        if self.grid.shown:
            self.grid.shown.refresh()
        if framed != _framed_things(self.viewport.scene):
            self.viewport.refit()
        if self._controller.sizing and self.builder.meshes:
            self.viewport.keep_in_view()

    def _draw(self, moving: bool = False) -> None:
        builder, controller = self.builder, self._controller
        if builder.meshes and not builder.is_group and builder.meshes[0].mesh is not controller.mesh:
            return  # a tool has heard of the next preview before this page
        builder.scale, builder.hidden, builder.morphs = controller.scale, controller.hidden, controller.morphs
        builder.tools = controller.tools
        sides = builder.sides(self._project.target, controller.node, self.display.mode)
        scene = self.display.scene(sides, self.backdrop.sky)
        if controller.sizing:
            scene = replace(scene, overlays=scene.overlays | Overlay.FIGURE)
        self.viewport.set_scene(scene, moving)

    def _frame_afresh(self) -> None:
        self.viewport.set_camera(self.opening_camera)
        self.viewport.frame()

    def _on_sized(self) -> None:
        overlays = self.viewport.scene.overlays
        self.lineup.follow_drafts(self._controller.drafted_steps)
        if self.builder.is_lineup:
            self._on_lineup_changed()
        self._refresh()
        if Overlay.FIGURE in overlays & ~self.viewport.scene.overlays:
            self.viewport.frame()  # the camera stood back for the figure

    def _on_sky_changed(self) -> None:
        self._refresh()
        camera = self.viewport.camera
        if self.viewport.fitted and camera.pitch in (_UNDER_A_SKY.pitch, Camera().pitch):
            self._frame_afresh()

    def _on_playback(self) -> None:
        if not self.builder.meshes or self.builder.is_group:
            return
        first = self.builder.meshes[0]
        if any(each.second for each in self.builder.meshes) != (self._playback.second is not None):
            self._cast(first.mesh)
            self._refresh()
            self.viewport.frame()
        else:
            self._draw(
                moving=self._playback.playing
                or self.strip.transport.timeline.isSliderDown()
                or self.fades.bar.slider.isSliderDown()
            )

    def _choose_mode(self) -> None:
        catalogue, name = self._project.catalogue, self._controller.name or ""
        status = catalogue.status(name) if self._mode_awaits_look else None
        self._mode_awaits_look = status is Status.PENDING or (bool(status) and catalogue.awaits_look(name))
        self.display.open_on(name, status is Status.LOOKS_WRONG and not self.builder.is_lineup)

    def _on_judged(self, names: frozenset[str]) -> None:
        # A look that comes after the preview splits it, but not once the user has taken hold of the view.
        untouched = self.viewport.fitted and not QGuiApplication.mouseButtons()
        if self._mode_awaits_look and self._controller.name in names and untouched:
            before = self.display.mode
            self._choose_mode()
            if self.display.mode is not before:
                self._refresh()
        if Overlay.BOX in self.display.overlay and any(each.name in names for each in self.builder.meshes):
            self._refresh()

    def _on_clicked(self, hit: Hit | None) -> None:
        mesh = self._controller.mesh
        if key := self._beside(hit):
            self.lineup.make_current(key)
        elif mesh and mesh.model and not (hit and hit.item >= len(self.builder.meshes)):
            self.viewport.hold_camera()
            in_file = hit and self.builder.meshes[0].shows_file(self.builder.views[hit.side])
            self._controller.select_node(
                hit.node if hit and in_file and hit.node < len(mesh.model.all_nodes) else None
            )

    def _beside(self, hit: Hit | None) -> str | None:
        shown = self.builder.meshes_on(hit.side)[hit.item :] if hit else []
        return shown[0].name if shown and shown[0].beside else None

    def _on_double_clicked(self, hit: Hit) -> None:
        if self.builder.is_group:
            name = self.builder.meshes_on(hit.side)[hit.item].name
            self._workspace.selection.select([name])
            self._controller.show_asset(name)
        else:
            self._frame_node()

    def _frame_node(self) -> None:
        item = next((item for side in self.viewport.scene.sides for item in side.items), None)
        if item and item.selected is not None:
            width, height = self.viewport.side_size
            self.viewport.set_camera(
                layout.frame_node(item, item.selected, self.viewport.camera, width / height)
            )

    def _write_captions(self) -> None:
        self.viewport.set_captions([self._caption(as_engine) for as_engine in self.builder.views])

    def _caption(self, as_engine: bool) -> str:
        mesh, target = self._controller.mesh, self._project.target
        words = [f"As {target.name}" if as_engine else "As authored" if len(self.builder.views) > 1 else ""]
        if self.builder.is_group:
            words.insert(0, printable(self._controller.name or ""))
        elif self._controller.item and as_engine:
            words = [f"As {target.name} after import", self._controller.after_remark]
        elif mesh and as_engine and mesh.view.reason:
            words.append(f"{target.wording.fails_alone}: {printable(mesh.view.reason)}")
        elif mesh and mesh.error:
            words.append(f"The studio cannot read the file itself: {printable(mesh.error.cause)}")
        elif mesh and mesh.model and not mesh.model.parts and mesh.model.hidden_meshes:
            words.append("" if as_engine else "The file hides every mesh")
        elif mesh and mesh.model and not mesh.model.parts:
            words.append(
                "Clips only: the file has no mesh"
                if mesh.model.animations
                else "The file holds nothing to draw"
            )
        if self.builder.is_lineup and len(self.builder.meshes) < self.lineup.selected:
            words.insert(0, f"{len(self.builder.meshes)} of the {self.lineup.selected:,} selected")
        if self._controller.shows_unapplied:
            words.insert(0, "Not applied yet")
        return " · ".join(word for word in words if word)

    def _write_tags(self) -> None:
        meshes = self.builder.meshes_on(0) if self.builder.is_group or self.builder.is_lineup else []
        items = self.viewport.scene.sides[0].items[: len(meshes)] if meshes else ()
        self.tags.set_tags(list(map(self._tag, meshes)), items, compared=self.builder.is_lineup)

    def _tag(self, shown: ShownMesh) -> str:
        if self.builder.is_group:
            its_id = id_text(self._project, shown.name, shown.mesh.view.reason)
            return f"{printable(shown.name)}  {its_id}".rstrip()
        key, scale = (shown.name, shown.scale) if shown.beside else (self._key, self.builder.scale)
        name = printable(self.lineup.caption(key).rpartition("/")[2])
        name = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, _WIDEST_NAME)
        return f"{name}\n{format_length(height_of(shown.mesh) * scale)}"

    def _write_footnote(self) -> None:
        mesh, node, shading = self._controller.mesh, self._controller.node, self.display.shading
        words = []
        if Overlay.GRID in self.display.overlay:
            words.append(f"Grid {format_length(layout.grid_step(self.viewport.camera))}")
        if self.viewport.camera.orthographic:
            words.append("Orthographic")
        if shading is not Shading.LIT:
            words.append(SHADINGS[shading])
        if shading is Shading.WEIGHTS and not (mesh and mesh.model and node in mesh.model.joints):
            words.append("select a joint to see its weights")
        elif mesh and mesh.model and node is not None:
            words.append(node_label(mesh.model.all_nodes[node]))
        text = " · ".join(words) if self.viewport.canvas else ""
        self.footnote.show_text(text, self.viewport.width() - 2 * MARGIN)
        self.footnote.move(MARGIN, self.viewport.height() - self.footnote.height() - MARGIN)


def _framed_things(scene: RenderScene) -> object:
    models = [item.prepared for side in scene.sides for item in side.items if item.matrix is None]
    return models, scene.overlays & (Overlay.FIGURE | Overlay.BOX)
