"""The passes that draw one side's meshes."""

import ctypes
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from asset_studio.core.gltf.material import AlphaMode, Material
from asset_studio.core.gltf.model import Mode
from asset_studio.render import layout
from asset_studio.render.device import Device, set_layer
from asset_studio.render.draw_list import DrawCall, DrawList
from asset_studio.render.geometry import COLOR
from asset_studio.render.gl import GL
from asset_studio.render.layers import layer_values, may_block_light
from asset_studio.render.lighting import light_defines
from asset_studio.render.objects import bind_texture
from asset_studio.render.programs import ShaderProgram, Unit
from asset_studio.render.scene import Color, Shading

_SOLID_ALPHA = 0.99
_VISIBLE_ALPHA = 0.004
_WIRE_COLOR: Color = (0.02, 0.03, 0.05, 0.6)
_NORMAL_COLOR: Color = (0.25, 0.8, 1.0, 0.85)
_NORMAL_LENGTH = 0.025  # of the view's height
_PIXELS_A_TRIANGLE = 20  # of its box: with fewer, a second pass over a mesh costs more than it saves
_HIDDEN_HIGHLIGHT = 0.3
_EVERY_VERTEX, _NO_VERTEX = -1, -2  # in place of a joint, as mesh.vert reads them


@dataclass(frozen=True, slots=True)
class MeshPass:
    """One way to draw meshes."""

    files: tuple[str, ...]
    defines: tuple[str, ...] = ()
    surface: bool = False
    """Whether it needs the whole material, or only the outline."""
    blended: bool = False
    """Whether a BLEND material keeps its alpha. Otherwise only what passes `blend_cutoff` draws."""
    blend_cutoff: float = _VISIBLE_ALPHA
    cull: bool = True
    only_side: int | None = None
    """GL_FRONT or GL_BACK, to draw the two sides of a double-sided material apart."""
    as_points: bool = False
    uvs: bool = False
    """Whether it shows the UVs, even of a material that has no map."""
    uniforms: Callable[[ShaderProgram, DrawCall], object] | None = None


def draw_solids(device: Device, draw_list: DrawList) -> None:
    """Blended materials and glass draw their opaque texels here, so a mesh does not show through itself."""
    set_layer(blend=False, write_depth=True)
    lit = MeshPass(
        ("mesh.vert", "lit.frag"), light_defines(draw_list), surface=True, blend_cutoff=_SOLID_ALPHA
    )
    draw_meshes(device, draw_list.prop_draws, lit)
    nearest_first = sorted(draw_list.draws, key=lambda draw: -draw.depth)
    if draw_list.scene.shading is Shading.LIT:
        solids = list(filter(_has_solid_texels, nearest_first))
        backs = _worth_two_passes(device, draw_list, solids)
        for apart, run in groupby(solids, frozenset(backs).__contains__):
            draw_meshes(device, run, replace(lit, only_side=GL.GL_FRONT) if apart else lit)
        draw_meshes(device, backs, replace(lit, only_side=GL.GL_BACK))
    else:
        defines = (f"SHOW_{draw_list.scene.shading.name}",)
        cutoff = 0.0 if draw_list.scene.shading is Shading.ALPHA else _VISIBLE_ALPHA
        files = ("mesh.vert", "channel.frag")
        uvs = draw_list.scene.shading is Shading.UV_CHECKER
        style = MeshPass(files, defines, True, blend_cutoff=cutoff, uvs=uvs, uniforms=_set_joint)
        draw_meshes(device, nearest_first, style)


def _worth_two_passes(device: Device, draw_list: DrawList, draws: Sequence[DrawCall]) -> list[DrawCall]:
    """The double-sided draws whose back faces should wait until front faces hide them from the shader."""
    if not device.software:
        return []
    two_sided = [draw for draw in surfaces(draws) if _material(draw).double_sided and not draw.part.instances]
    areas = draw_list.areas(two_sided)
    pixels = (areas[:, 2:] - areas[:, :2]).prod(axis=1) * device.viewport.width * device.viewport.height
    return [
        draw
        for draw, covered in zip(two_sided, pixels.tolist(), strict=True)
        if covered > len(draw.part.geometry.primitive.indices) / 3 * _PIXELS_A_TRIANGLE
    ]


def see_through(draw_list: DrawList) -> list[DrawCall]:
    """The glass and the blended draws. A view of one channel has none."""
    if draw_list.scene.shading is not Shading.LIT:
        return []
    return [draw for draw in draw_list.draws if draw.part.geometry.glass or is_blended(draw)]


def is_blended(draw: DrawCall) -> bool:
    return _material(draw).alpha_mode is AlphaMode.BLEND


def draw_blended(device: Device, draw_list: DrawList, draws: Iterable[DrawCall]) -> None:
    set_layer(blend=True, write_depth=False)
    style = MeshPass(("mesh.vert", "lit.frag"), light_defines(draw_list), surface=True, blended=True)
    draw_meshes(device, sorted(draws, key=lambda draw: draw.depth), style)


def draw_wireframe(device: Device, draw_list: DrawList) -> None:
    set_layer(blend=True, write_depth=False)
    GL.glPolygonMode(GL.GL_FRONT_AND_BACK, GL.GL_LINE)
    draw_meshes(
        device, surfaces(draw_list.draws), MeshPass(("mesh.vert", "flat.frag"), uniforms=_color(_WIRE_COLOR))
    )
    GL.glPolygonMode(GL.GL_FRONT_AND_BACK, GL.GL_FILL)


def draw_normals(device: Device, draw_list: DrawList) -> None:
    """One line a vertex, or one a face where the file has no normals."""
    length = _NORMAL_LENGTH * draw_list.camera.view_height / draw_list.camera.distance

    def uniforms(program: ShaderProgram, draw: DrawCall) -> None:
        GL.glUniform4f(program["u_color"], *_NORMAL_COLOR)
        GL.glUniform1f(program["u_length"], length)
        GL.glUniform1f(program["u_winding"], -1.0 if draw.mirrored else 1.0)

    set_layer(blend=True, write_depth=False)
    files = ("mesh.vert", "normals.geom", "normals.frag")
    smooth = [draw for draw in draw_list.draws if draw.part.geometry.primitive.normals is not None]
    flat = [draw for draw in surfaces(draw_list.draws) if draw.part.geometry.primitive.normals is None]
    draw_meshes(device, smooth, MeshPass(files, ("NORMALS",), as_points=True, uniforms=uniforms))
    draw_meshes(device, flat, MeshPass(files, uniforms=uniforms))


def draw_highlight(device: Device, draw_list: DrawList) -> None:
    """Tints the selected node and all below it, or what the selected joint moves; faintly where hidden."""
    for item in draw_list.side.items:
        if item.selected is None:
            continue
        below = layout.subtree(item.prepared.model, item.selected)
        joints = {
            draw: joint if (joint := _selected_joint(draw)) != _NO_VERTEX else _EVERY_VERTEX
            for draw in draw_list.draws
            if draw.item is item and (draw.part.node.index in below or _selected_joint(draw) != _NO_VERTEX)
        }
        set_layer(blend=True, write_depth=False)
        for depth_test, strength in ((GL.GL_GREATER, _HIDDEN_HIGHLIGHT), (GL.GL_LEQUAL, 1.0)):
            GL.glDepthFunc(depth_test)
            _tint(device, joints, (*draw_list.scene.accent[:3], strength))


def draw_ids(device: Device, draws: Sequence[DrawCall]) -> None:
    """Colours each draw with its place in `draws` plus one, the low byte in red."""
    numbers = {draw: number for number, draw in enumerate(draws, 1)}

    def uniforms(program: ShaderProgram, draw: DrawCall) -> None:
        red, green, blue = numbers[draw].to_bytes(3, "little")
        GL.glUniform4f(program["u_color"], red / 255, green / 255, blue / 255, 1.0)

    set_layer(blend=False, write_depth=True)
    draw_meshes(device, draws, MeshPass(("mesh.vert", "flat.frag"), uniforms=uniforms))


def draw_meshes(device: Device, draws: Iterable[DrawCall], style: MeshPass) -> None:
    program, in_use, bound, white = ShaderProgram(0), None, None, False
    for draw in draws:
        geometry = draw.part.geometry
        uploaded = device.uploads.model(draw.item.prepared).geometry(geometry)
        material = geometry.primitive.material
        defines = uploaded.surface_defines if style.surface else uploaded.outline_defines
        if style.uvs and geometry.uv_count and not geometry.uv_slots:
            defines += ("UV_COUNT 1",)
        variant = defines + ("SKINNED",) * bool(draw.part.skin) + ("MORPHED",) * bool(draw.morph_count)
        variant += ("INSTANCED",) * bool(draw.part.instances) + ("RELAY",) * device.relays
        if variant != in_use:
            program, in_use, bound = device.programs.use(style.files, style.defines + variant), variant, None
        if bound != (material, uploaded.maps):
            bound = (material, uploaded.maps)
            _set_material(program, material, style)
            for unit, texture, sampler in uploaded.maps:
                bind_texture(unit, texture)
                GL.glBindSampler(unit, sampler)
        _set_pose(program, draw, uploaded.data_texture)
        if style.uniforms:
            style.uniforms(program, draw)
        GL.glBindVertexArray(uploaded.vertex_array)
        if not white and COLOR not in geometry.attributes:
            GL.glVertexAttrib4f(COLOR, 1.0, 1.0, 1.0, 1.0)
        white = COLOR not in geometry.attributes  # an array of colours leaves that value undefined
        _issue(draw, style)


def _issue(draw: DrawCall, style: MeshPass) -> None:
    primitive = draw.part.geometry.primitive
    copies = draw.part.copies
    run = range(len(primitive.indices)) if draw.indices is None else draw.indices
    if style.as_points:
        used = primitive.indices[run.start : run.stop]
        low, end = (0, len(primitive.positions)) if draw.indices is None else (used.min(), used.max() + 1)
        GL.glDrawArraysInstanced(GL.GL_POINTS, int(low), int(end - low), copies)
        return
    GL.glFrontFace(GL.GL_CW if draw.mirrored else GL.GL_CCW)
    two_sided = (primitive.material.double_sided or not style.cull) and style.only_side is None
    back_first = two_sided and style.blended and primitive.mode is Mode.TRIANGLES
    (GL.glDisable if two_sided and not back_first else GL.glEnable)(GL.GL_CULL_FACE)
    for side in (GL.GL_BACK, GL.GL_FRONT) if back_first else (style.only_side or GL.GL_FRONT,):
        GL.glCullFace(GL.GL_BACK if side == GL.GL_FRONT else GL.GL_FRONT)
        GL.glDrawElementsInstanced(
            int(primitive.mode), len(run), GL.GL_UNSIGNED_INT, ctypes.c_void_p(run.start * 4), copies
        )


def _set_material(program: ShaderProgram, material: Material, style: MeshPass) -> None:
    cutoff = style.blend_cutoff if material.alpha_mode is AlphaMode.BLEND else material.alpha_cutoff
    values = ((material.metallic, material.roughness, style.blended), material.emissive)
    GL.glUniform3fv(program["u_material"], 2, np.array(values, np.float32))
    GL.glUniform4f(program["u_base_color"], *material.base_color)
    if (location := program["u_scales"]) >= 0:
        GL.glUniform3f(location, material.normal_scale, material.occlusion_strength, cutoff)
    if (location := program["u_layers"]) >= 0:
        GL.glUniform4fv(location, 5, layer_values(material.layers))


def _set_pose(program: ShaderProgram, draw: DrawCall, data_texture: int) -> None:
    part, geometry = draw.part, draw.part.geometry
    if not part.skin:
        GL.glUniform4fv(program["u_model"], 3, draw.matrix)
    if part.skin or draw.morph_count or part.instances:
        bind_texture(Unit.VERTEX_DATA, data_texture)
        vertices = len(geometry.primitive.positions)
        first_instance = part.instances.first_texel if part.instances else 0
        GL.glUniform4i(
            program["u_layout"], vertices, geometry.influence_texels, geometry.morph_streams, first_instance
        )
        GL.glUniform4i(program["u_palette"], draw.first_joint, draw.first_morph, draw.morph_count, 0)


def _tint(device: Device, joints: dict[DrawCall, int], color: Color) -> None:
    def uniforms(program: ShaderProgram, draw: DrawCall) -> None:
        GL.glUniform4f(program["u_color"], *color)
        GL.glUniform1i(program["u_joint"], joints[draw])

    draw_meshes(device, joints, MeshPass(("mesh.vert", "highlight.frag"), surface=True, uniforms=uniforms))


def _color(color: Color) -> Callable[[ShaderProgram, DrawCall], object]:
    return lambda program, _: GL.glUniform4f(program["u_color"], *color)


def _set_joint(program: ShaderProgram, draw: DrawCall) -> None:
    GL.glUniform1i(program["u_joint"], _selected_joint(draw))


def _selected_joint(draw: DrawCall) -> int:
    """Its place in the part's skin."""
    skin, selected = draw.part.skin, draw.item.selected
    return skin.joints.index(selected) if skin and selected in skin.joints else _NO_VERTEX


def _material(draw: DrawCall) -> Material:
    return draw.part.geometry.primitive.material


def _has_solid_texels(draw: DrawCall) -> bool:
    material, geometry = _material(draw), draw.part.geometry
    if geometry.glass and not may_block_light(material, geometry.uv_slots):
        return False
    return material.alpha_mode is not AlphaMode.BLEND or material.base_color[3] >= _SOLID_ALPHA


def surfaces(draws: Iterable[DrawCall]) -> list[DrawCall]:
    return [draw for draw in draws if draw.part.geometry.primitive.mode is Mode.TRIANGLES]
