"""Draws a scene into the current OpenGL 3.3 context."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from asset_studio.core.errors import AssetError
from asset_studio.render import guides, layout, meshes
from asset_studio.render.backdrop import GroundShadow, draw_sky
from asset_studio.render.camera import Camera
from asset_studio.render.device import Device
from asset_studio.render.draw_list import DrawCall, DrawList, draw_lists
from asset_studio.render.framebuffer import Framebuffer, blit
from asset_studio.render.gl import GL, GLError, result_of
from asset_studio.render.glass import GlassPass
from asset_studio.render.glass_order import glass_rounds
from asset_studio.render.lines import Lines
from asset_studio.render.objects import Objects
from asset_studio.render.picking import pick_joint, pick_mesh
from asset_studio.render.quality import Quality
from asset_studio.render.scene import Color, Hit, Overlay, RenderFrame, RenderScene, Shading
from asset_studio.render.supersampling import Supersampler, mesh_area

_DIVIDER: Color = (0.5, 0.5, 0.52, 1.0)


class Renderer:
    """Draws scenes and picks in them. Every call needs the context that was current when it was made.

    It holds nothing that a scene cannot give again: when a context is lost, make another Renderer.
    """

    def __init__(self) -> None:
        self._device = Device()
        self._lines = Lines(self._device)
        self._canvases = {quality: Framebuffer() for quality in Quality}
        self._pick_canvas = Framebuffer()
        self._supersampler = Supersampler(self._device)
        self._shadows: list[GroundShadow] = []
        self._glass: dict[int, GlassPass] = {}
        self._ahead: list[tuple[object, Framebuffer]] = []
        """Each picture with the `content` of its frame."""
        self._device.leave()

    @property
    def software(self) -> bool:
        return self._device.software

    @property
    def object_count(self) -> int:
        return sum(map(len, self._own_objects())) + self._device.uploads.object_count

    def draw(
        self,
        scene: RenderScene,
        camera: Camera,
        size: tuple[int, int],
        framebuffer: int = 0,
        quality: Quality = Quality.FULL,
        pixel_ratio: float = 1.0,
    ) -> None:
        """`framebuffer` is RGBA8 with depth and one sample. It gets sRGB with premultiplied alpha."""
        if min(size) < 1:
            return
        frame = RenderFrame(scene, camera, size, pixel_ratio)
        with self._working(framebuffer):
            self._keep_only(scene)
            if picture := self._drawn_ahead(frame):
                blit(picture.bind(size), (0, 0, *size), framebuffer, size)
            else:
                self._draw(frame, framebuffer, quality)
            GL.glViewport(0, 0, *size)

    def draw_ahead(self, frames: Sequence[RenderFrame]) -> bool:
        """Keeps pictures of just these frames, for `draw` to copy. It draws one a call: False if none."""
        kept, contents = [], [frame.content for frame in frames]
        for content, picture in self._ahead:
            if content in contents:
                kept.append((content, picture))
            else:
                picture.objects.release()
        self._ahead = kept
        frame = next((each for each in frames if not self._drawn_ahead(each)), None)
        if frame:
            self._ahead.append((None, picture := Framebuffer()))  # it matches no frame until it is whole
            with self._working(result_of(GL.glGetIntegerv, GL.GL_DRAW_FRAMEBUFFER_BINDING)):
                self._draw(frame, picture.bind(frame.size), Quality.FULL)
            self._ahead[-1] = frame.content, picture
        return frame is not None

    def pick(
        self,
        scene: RenderScene,
        camera: Camera,
        size: tuple[int, int],
        point: tuple[float, float],
        pixel_ratio: float = 1.0,
    ) -> Hit | None:
        """`point` is in pixels from the top left. While the skeleton shows, a joint wins over a mesh."""
        x, y = point
        if not (0 <= x < size[0] and 0 <= y < size[1]):
            return None
        sides = draw_lists(scene, camera, size, pixel_ratio)
        index = scene.side_at(point, size)
        y -= scene.cell(index, size)[1]
        draw_list = sides[index]
        with self._working(result_of(GL.glGetIntegerv, GL.GL_DRAW_FRAMEBUFFER_BINDING)):
            found = pick_joint(draw_list, x, y) or pick_mesh(self._device, self._pick_canvas, draw_list, x, y)
        return Hit(index, draw_list.side.items.index(found[0]), found[1]) if found else None

    def finish(self) -> None:
        """Waits until all that was drawn is done, so that a frame can be timed."""
        GL.glFinish()

    def release(self) -> None:
        """Frees every OpenGL object. The Renderer is not used again."""
        self._device.uploads.keep_only(())
        self._shadows.clear()
        for objects in self._own_objects():
            objects.release()

    def _own_objects(self) -> list[Objects]:
        canvases = (*self._canvases.values(), self._pick_canvas, self._supersampler.canvas)
        canvases += tuple(picture for _, picture in self._ahead)
        glass = (each.objects for each in self._glass.values())
        return [*(each.objects for each in canvases), *glass, self._device.objects]

    def _drawn_ahead(self, frame: RenderFrame) -> Framebuffer | None:
        wanted = frame.content if self._ahead else None
        return next((picture for content, picture in self._ahead if content == wanted), None)

    def _keep_only(self, scene: RenderScene) -> None:
        items = (item for side in scene.sides for item in (*side.items, *layout.props(scene, side)))
        self._device.uploads.keep_only({*(item.prepared for item in items), scene.sky})
        for unused in self._shadows[len(scene.sides) if scene.shadow else 0 :]:
            unused.forget()
        for index in [each for each in self._glass if each >= len(scene.sides)]:
            self._release_glass(index)

    def _draw(self, frame: RenderFrame, framebuffer: int, quality: Quality) -> None:
        scene, size = frame.scene, frame.size
        has_edges = any(side.items for side in scene.sides) or Overlay.FIGURE in scene.overlays
        if quality is Quality.FULL and not has_edges:
            quality = Quality.FAST
        scale, samples = quality.sampling(self._device.software)
        # Glass shows a copy of the whole picture, which must then be as fine as the meshes.
        meshes_alone = scale > 1 and not _has_glass(scene)
        scale = 1.0 if meshes_alone else scale
        drawn = (max(round(size[0] * scale), 1), max(round(size[1] * scale), 1))
        sides = draw_lists(scene, frame.camera, drawn, frame.pixel_ratio * scale)
        direct = samples == 0 and drawn == size
        target = framebuffer if direct else self._canvases[quality].bind(drawn, samples)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, target)
        if meshes_alone:
            _clear(scene.background, GL.GL_COLOR_BUFFER_BIT)
            self._draw_supersampled(sides, size, target)
        else:
            _clear(scene.background, GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
            for index, draw_list in enumerate(sides):
                self._draw_side(draw_list, index, target)
        if not direct:
            blit(target, (0, 0, *drawn), framebuffer, size)
        _draw_dividers(scene, size, frame.pixel_ratio)

    @contextmanager
    def _working(self, framebuffer: int) -> Iterator[None]:
        self._device.enter()
        try:
            yield
        except GLError as error:
            if error.err != GL.GL_OUT_OF_MEMORY:
                raise
            self._device.uploads.keep_only(())
            remedy = "Use smaller textures, fewer vertices or a smaller picture."
            raise AssetError("too-large", "the graphics memory is full", remedy) from error
        finally:
            self._device.leave()
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)

    def _draw_side(self, draw_list: DrawList, index: int, target: int) -> None:
        shadow = self._begin_side(draw_list, index, target)
        with _faces_set_back(draw_list):
            meshes.draw_solids(self._device, draw_list)
        if sky := draw_list.scene.sky:
            draw_sky(self._device, draw_list, sky, first=False)
        if shadow:
            shadow.draw(draw_list, first=False)
        self._lines.draw(draw_list, guides.under_meshes(draw_list), test_depth=True)
        blended = self._draw_glass(draw_list, index, target)
        self._lines.draw(draw_list, guides.among_meshes(draw_list), test_depth=True)
        self._draw_over_solids(draw_list, blended)
        self._lines.draw(draw_list, guides.over_meshes(draw_list), test_depth=False)

    def _draw_supersampled(self, sides: Sequence[DrawList], size: tuple[int, int], target: int) -> None:
        """The backdrop has no edges, and lines smooth their own, so those are drawn at the picture's size."""
        device, areas = self._device, [mesh_area(draw_list) for draw_list in sides]
        self._supersampler.make_room(areas, size)
        for index, (draw_list, area) in enumerate(zip(sides, areas, strict=True)):
            self._release_glass(index)
            # The sky is first, so that other cores fill it while this one casts the shadow.
            self._aim(draw_list, target)
            if sky := draw_list.scene.sky:
                draw_sky(device, draw_list, sky, first=True)
                GL.glFlush()
            if shadow := self._begin_side(draw_list, index, target):
                shadow.draw(draw_list, first=True)
            lines = np.concatenate([guides.under_meshes(draw_list), guides.among_meshes(draw_list)])
            self._lines.draw(draw_list, lines, test_depth=False)
            self._supersampler.begin(draw_list, area)
            with _faces_set_back(draw_list):
                meshes.draw_solids(device, draw_list)
            # Again, only where they pass in front of a mesh.
            GL.glBlendFunc(GL.GL_DST_ALPHA, GL.GL_ONE_MINUS_SRC_ALPHA)
            self._lines.draw(draw_list, lines, test_depth=True)
            GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
            self._draw_over_solids(draw_list, meshes.see_through(draw_list))
            self._supersampler.lay_over(target, area)
            self._aim(draw_list, target)
            self._lines.draw(draw_list, guides.over_meshes(draw_list), test_depth=False)

    def _begin_side(self, draw_list: DrawList, index: int, target: int) -> GroundShadow | None:
        self._device.load(draw_list)
        shadow = self._cast_shadow(draw_list, index)
        self._aim(draw_list, target)
        return shadow

    def _aim(self, draw_list: DrawList, target: int) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, target)
        self._device.aim(draw_list, draw_list.view_projection, draw_list.viewport)

    def _draw_over_solids(self, draw_list: DrawList, blended: list[DrawCall]) -> None:
        device, scene = self._device, draw_list.scene
        meshes.draw_blended(device, draw_list, blended)
        if scene.shading is not Shading.WEIGHTS:
            meshes.draw_highlight(device, draw_list)
        if Overlay.WIREFRAME in scene.overlays:
            meshes.draw_wireframe(device, draw_list)
        if Overlay.NORMALS in scene.overlays:
            meshes.draw_normals(device, draw_list)

    def _draw_glass(self, draw_list: DrawList, index: int, target: int) -> list[DrawCall]:
        """With the blended draws that are behind it. Returns the other blended draws."""
        draws = meshes.see_through(draw_list)
        if not any(draw.part.geometry.glass for draw in draws):
            self._release_glass(index)
            return draws
        if index not in self._glass:
            self._glass[index] = GlassPass(self._device)
        rounds, in_front = glass_rounds(draw_list, draws)
        with _faces_set_back(draw_list):
            self._glass[index].draw(draw_list, rounds, target)
        return in_front

    def _release_glass(self, index: int) -> None:
        if unused := self._glass.pop(index, None):
            unused.objects.release()

    def _cast_shadow(self, draw_list: DrawList, index: int) -> GroundShadow | None:
        if not draw_list.scene.shadow:
            return None
        while len(self._shadows) <= index:
            self._shadows.append(GroundShadow(self._device))
        self._shadows[index].cast(draw_list)
        return self._shadows[index]


@contextmanager
def _faces_set_back(draw_list: DrawList) -> Iterator[None]:
    """Faces step back a little, so that what is drawn on them does not fight for the same depth."""
    selected = any(item.selected is not None for item in draw_list.side.items)
    if selected or Overlay.WIREFRAME in draw_list.scene.overlays:
        GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)
        GL.glPolygonOffset(1.0, 2.0)
    try:
        yield
    finally:
        GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)


def _has_glass(scene: RenderScene) -> bool:
    models = {item.prepared for side in scene.sides for item in side.items}
    return any(part.geometry.glass for model in models for part in model.parts)


def _clear(color: Color, buffers: int) -> None:
    red, green, blue, alpha = color
    GL.glClearColor(red * alpha, green * alpha, blue * alpha, alpha)
    GL.glClear(buffers)


def _draw_dividers(scene: RenderScene, size: tuple[int, int], pixel_ratio: float) -> None:
    half_width = max(round(pixel_ratio), 1)
    if scene.rows > 1:
        return  # whoever shows so many frames them
    for index in range(1, scene.columns):
        GL.glEnable(GL.GL_SCISSOR_TEST)
        GL.glScissor(size[0] * index // scene.columns - half_width, 0, 2 * half_width, size[1])
        _clear(_DIVIDER, GL.GL_COLOR_BUFFER_BIT)
        GL.glDisable(GL.GL_SCISSOR_TEST)
