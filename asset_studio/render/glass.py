"""The pass that draws glass: it copies the picture so far, and the glass shows that copy."""

from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from asset_studio.render import meshes
from asset_studio.render.device import Device, set_layer
from asset_studio.render.draw_list import DrawCall, DrawList, PixelRect
from asset_studio.render.framebuffer import blit
from asset_studio.render.gl import GL
from asset_studio.render.glass_order import Area, GlassFaces, GlassRound
from asset_studio.render.layers import blurs
from asset_studio.render.lighting import light_defines
from asset_studio.render.objects import Objects, bind_texture
from asset_studio.render.programs import ShaderProgram, Unit

_SIDES = {GlassFaces.ALL: None, GlassFaces.BACK: GL.GL_BACK, GlassFaces.FRONT: GL.GL_FRONT}


class GlassPass:
    """Draws one side's glass, and owns the copy of what is behind it."""

    def __init__(self, device: Device) -> None:
        self.objects = Objects()
        self._device = device
        self._texture = 0
        self._sizes: list[tuple[int, int]] = []
        self._framebuffers: list[int] = []
        """This and `_sizes` have one item for each mipmap level."""

    def draw(self, draw_list: DrawList, rounds: Iterable[GlassRound], target: int) -> None:
        changed: list[Area] = [(0, 0, 1, 1)]  # since the mipmaps were made
        for each in rounds:
            meshes.draw_blended(self._device, draw_list, each.blended)
            self._copy(target, draw_list.viewport)
            if any(blurs(draw.part.geometry.primitive.material) for draw, _ in each.glass):
                self._update_mipmaps(changed + each.areas if each.blended else changed)
                changed = []
            changed += each.areas
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, target)
            bind_texture(Unit.BEHIND, self._texture)
            runs = groupby(each.glass, lambda piece: (piece[1], meshes.is_blended(piece[0])))
            for (faces, blended), run in runs:
                set_layer(blend=blended, write_depth=not blended)
                style = _style(draw_list, faces, blended)
                meshes.draw_meshes(self._device, (draw for draw, _ in run), style)

    def _copy(self, target: int, view: PixelRect) -> None:
        size = (view.width, view.height)
        if self._sizes[:1] != [size]:
            self._allocate(size)
        blit(target, (view.x, view.y, view.x + view.width, view.y + view.height), self._framebuffers[0], size)

    def _update_mipmaps(self, changed: Sequence[Area]) -> None:
        """Only where the picture changed: a software driver takes 20 ms over the whole of a large one."""
        areas = np.array(changed)
        low, high = areas[:, :2].min(axis=0), areas[:, 2:].max(axis=0)
        sizes = np.array(self._sizes)
        starts = np.maximum(np.floor(low * sizes) - 1, 0).astype(int)
        scissors = np.hstack([starts, np.ceil(high * sizes).astype(int) + 1 - starts]).tolist()
        GL.glEnable(GL.GL_SCISSOR_TEST)
        for level in range(1, len(sizes)):
            GL.glScissor(*scissors[level])
            larger = (0, 0, *self._sizes[level - 1])
            blit(self._framebuffers[level - 1], larger, self._framebuffers[level], self._sizes[level])
        GL.glDisable(GL.GL_SCISSOR_TEST)

    def _allocate(self, size: tuple[int, int]) -> None:
        self._sizes, self._framebuffers = [], []
        self.objects.release()
        levels = range(max(size[1].bit_length() - 1, 1))  # no blur is as tall as the view
        sizes = [(max(size[0] >> level, 1), size[1] >> level) for level in levels]
        self._texture = self.objects.blank_texture(sizes)
        for level in levels:
            self._framebuffers.append(self.objects.framebuffer())
            GL.glFramebufferTexture2D(
                GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, self._texture, level
            )
        self._sizes = sizes


def _style(draw_list: DrawList, faces: GlassFaces, blended: bool) -> meshes.MeshPass:
    def uniforms(program: ShaderProgram, _: DrawCall) -> None:
        GL.glUniform1f(program["u_metres"], draw_list.camera.distance)

    scene = draw_list.scene
    uncovered = ["SEE_THROUGH_BACKGROUND"] if scene.background[3] < 1 and not scene.sky else []
    return meshes.MeshPass(
        ("mesh.vert", "lit.frag"),
        ("GLASS_PASS", *uncovered, *light_defines(draw_list)),
        surface=True,
        blended=blended,
        only_side=_SIDES[faces],
        uniforms=uniforms,
    )
