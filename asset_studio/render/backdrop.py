"""What lies behind the meshes: the sky, and their shadow on the floor."""

import math
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.render.device import Device, set_layer
from asset_studio.render.draw_list import DrawList, PixelRect
from asset_studio.render.gl import GL
from asset_studio.render.lighting import to_sun, tone_defines
from asset_studio.render.meshes import MeshPass, draw_meshes, surfaces
from asset_studio.render.objects import Objects, bind_texture
from asset_studio.render.programs import ShaderProgram, Unit
from asset_studio.render.sky import PreparedSky

_SHADOW_SIZE = 192
_SHADOW_MARGIN = 1.08  # room for the blur
_LOWEST_SUN = 0.1
# Behind a mesh the sky has a wider lens than the mesh, whose own would show only blurred ground.
_BACKDROP_FOV = math.radians(70)
_MOST_TEXELS_A_PIXEL = 1.5  # that one filtered sample takes in


def draw_sky(device: Device, draw_list: DrawList, sky: PreparedSky, first: bool) -> None:
    look, viewport = draw_list.side.look, draw_list.viewport
    bind_texture(Unit.BACKDROP, device.uploads.sky(sky).backdrop, GL.GL_TEXTURE_CUBE_MAP)
    graded = look.tone_map_sky_and_unlit or look.exposure != 1
    slope = math.tan(max(draw_list.camera.fov, _BACKDROP_FOV if draw_list.draws else 0) / 2)
    defines = ("GRADED", *tone_defines(look)) if graded else ()
    if first and len(sky.faces[0]) * slope > viewport.height * _MOST_TEXELS_A_PIXEL:
        defines += ("FOUR_SAMPLES",)
    program = device.programs.use(("sky.vert", "sky.frag"), defines)
    rays = draw_list.camera.axes * np.array([[slope * viewport.width / viewport.height], [slope], [-1]])
    GL.glUniformMatrix3fv(program["u_rays"], 1, False, rays.astype(np.float32))
    _draw_behind(device, False, first)


@dataclass(frozen=True, slots=True)
class _Patch:
    """The square of floor that holds the shadow, in the world."""

    centre: Floats
    half_side: float


class GroundShadow:
    """One side's meshes, flattened along the sunlight onto the floor, and blurred."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._sharp, self._halfway = _target(device.objects), _target(device.objects)
        self._cast_for: object = None
        self._patch: _Patch | None = None

    def cast(self, draw_list: DrawList) -> None:
        """Leaves another framebuffer bound. It does nothing while only the camera moves."""
        look = draw_list.side.look
        casters = [
            (item.prepared, item.pose, item.placement.tobytes(), item.hidden) for item in draw_list.side.items
        ]
        state = (casters, len(draw_list.prop_draws), look.sun_direction, look.sun_color)
        if state != self._cast_for:
            self._patch = self._flatten(draw_list)
            self._cast_for = state
            if self._patch:
                self._blur()

    def forget(self) -> None:
        """Lets go of the models that cast it."""
        self._cast_for = self._patch = None

    def draw(self, draw_list: DrawList, first: bool) -> None:
        if not self._patch:
            return
        centre = draw_list.from_world(self._patch.centre)
        eye_height = draw_list.camera.axes[2, 1] - (0 if draw_list.camera.orthographic else centre[1])
        if eye_height > 0:
            bind_texture(Unit.SHADOW, self._sharp[1])
            is_fine = first and draw_list.viewport.height < 2 * _SHADOW_SIZE
            program = self._device.programs.use(("ground.vert", "ground.frag"), ("FOUR_SAMPLES",) * is_fine)
            x, y, z = centre
            GL.glUniform4f(program["u_patch"], x, y, z, self._patch.half_side / draw_list.camera.distance)
            _draw_behind(self._device, True, first)

    def _flatten(self, draw_list: DrawList) -> _Patch | None:
        sun = to_sun(draw_list.side.look)
        if len(draw_list.boxes) == 0 or sun[1] < _LOWEST_SUN or not any(draw_list.side.look.sun_color):
            return None
        floor = draw_list.from_world(np.array([0.0, draw_list.floor, 0.0]))[1]
        slant = -sun[::2] / sun[1]
        shifts = (draw_list.boxes[:, :, 1:2] - floor) * slant
        low = (draw_list.boxes[:, 0, ::2] + shifts.min(axis=1)).min(axis=0)
        high = (draw_list.boxes[:, 1, ::2] + shifts.max(axis=1)).max(axis=0)
        centre, half_side = (low + high) / 2, float((high - low).max()) / 2 * _SHADOW_MARGIN
        if half_side <= 0:
            return None
        onto_floor = np.diag([0.0, 0.0, 0.0, half_side])
        onto_floor[:2] = np.column_stack([(1, 0), slant, (0, 1), -floor * slant - centre])
        height = max(float(draw_list.boxes[:, 1, 1].max() - floor), half_side / 100)

        def uniforms(program: ShaderProgram, _: object) -> None:
            GL.glUniform2f(program["u_heights"], floor, height)

        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._sharp[0])
        GL.glClearColor(0.0, 0.0, 0.0, 0.0)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)
        self._device.aim(draw_list, onto_floor / half_side, PixelRect(0, 0, _SHADOW_SIZE, _SHADOW_SIZE))
        set_layer(blend=True, write_depth=False, test_depth=False)
        GL.glBlendEquation(GL.GL_MAX)
        style = MeshPass(("mesh.vert", "shadow.frag"), cull=False, blend_cutoff=0.25, uniforms=uniforms)
        draw_meshes(self._device, surfaces([*draw_list.draws, *draw_list.prop_draws]), style)
        GL.glBlendEquation(GL.GL_FUNC_ADD)
        distance = draw_list.camera.distance
        return _Patch(
            np.array([centre[0], floor, centre[1]]) * distance + draw_list.camera.target, half_side * distance
        )

    def _blur(self) -> None:
        set_layer(blend=False, write_depth=False, test_depth=False)
        program = self._device.programs.use(("picture.vert", "blur.frag"))
        texel = 1 / _SHADOW_SIZE
        for (_, texture), (framebuffer, _), step in (
            (self._sharp, self._halfway, (texel, 0.0)),
            (self._halfway, self._sharp, (0.0, texel)),
        ):
            GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, framebuffer)
            bind_texture(Unit.SHADOW, texture)
            GL.glUniform2f(program["u_step"], *step)
            self._device.draw_quad()


def _target(objects: Objects) -> tuple[int, int]:
    """A framebuffer, and the texture that it draws into."""
    texture = objects.texture([np.zeros((_SHADOW_SIZE, _SHADOW_SIZE, 4), np.uint8)])
    framebuffer = objects.framebuffer()
    GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, GL.GL_COLOR_ATTACHMENT0, GL.GL_TEXTURE_2D, texture, 0)
    return framebuffer, texture


def _draw_behind(device: Device, blend: bool, first: bool) -> None:
    """Unless it is `first`, only where no mesh is, which saves shading those pixels twice."""
    set_layer(blend, write_depth=False, test_depth=not first)
    GL.glDepthRange(1.0, 1.0)
    device.draw_quad()
    GL.glDepthRange(0.0, 1.0)
