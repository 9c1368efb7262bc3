"""The GPU's copies of models and skies: made on first use, freed once a frame no longer holds them."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from asset_studio.core.caching import cached_property
from asset_studio.core.gltf.material import LINEAR_MIPMAP_LINEAR, NEAREST, AlphaMode, Sampler, Slot
from asset_studio.core.gltf.model import Mode
from asset_studio.render.geometry import TANGENT, Geometry
from asset_studio.render.gl import GL
from asset_studio.render.layers import layer_defines
from asset_studio.render.objects import Objects
from asset_studio.render.prepared import PreparedModel
from asset_studio.render.programs import Unit
from asset_studio.render.sky import PreparedSky

_MAX_ANISOTROPY = 0x84FE  # GL_TEXTURE_MAX_ANISOTROPY_EXT


@dataclass(frozen=True, slots=True, eq=False)
class GpuGeometry:
    """The OpenGL objects and shader variant that draw one geometry."""

    vertex_array: int
    data_texture: int
    maps: tuple[tuple[int, int, int], ...]
    """(unit, texture, sampler), the base colour's first."""
    outline_defines: tuple[str, ...]
    """What decides which pixels it covers."""
    surface_defines: tuple[str, ...]
    """Those, and what decides their colour."""


class GpuModel:
    """One model's objects on the GPU, each uploaded on first use."""

    def __init__(self, prepared: PreparedModel, anisotropy: float) -> None:
        self.objects = Objects()
        self._prepared = prepared
        self._anisotropy = anisotropy
        self._samplers: dict[Sampler, int] = {}
        self._textures: dict[object, int] = {}
        self._geometries: dict[Geometry, GpuGeometry] = {}

    def geometry(self, geometry: Geometry) -> GpuGeometry:
        if geometry not in self._geometries:
            self._geometries[geometry] = self._upload(geometry)
        return self._geometries[geometry]

    def _upload(self, geometry: Geometry) -> GpuGeometry:
        vertex_array = self.objects.vertex_array()
        for location, values in geometry.attributes.items():
            self.objects.buffer(GL.GL_ARRAY_BUFFER, values)
            GL.glEnableVertexAttribArray(location)
            GL.glVertexAttribPointer(location, values.shape[1], GL.GL_FLOAT, False, 0, None)
        indices = np.ascontiguousarray(geometry.primitive.indices, np.uint32)
        self.objects.buffer(GL.GL_ELEMENT_ARRAY_BUFFER, indices)
        data_texture = self.objects.data_texture(geometry.texels) if len(geometry.texels) else 0
        maps = tuple(self._map(geometry, slot) for slot in geometry.uv_slots)
        return GpuGeometry(vertex_array, data_texture, maps, *_defines(geometry))

    def _map(self, geometry: Geometry, slot: Slot) -> tuple[int, int, int]:
        texture = geometry.primitive.material.declared_maps[slot]
        key = (texture.picture, slot.srgb)
        if key not in self._textures:
            self._textures[key] = self.objects.texture(self._prepared.textures[key], slot.srgb)
        if texture.sampler not in self._samplers:
            self._samplers[texture.sampler] = self._sampler(texture.sampler)
        return int(Unit[slot.name]), self._textures[key], self._samplers[texture.sampler]

    def _sampler(self, sampler: Sampler) -> int:
        name = self.objects.sampler()
        GL.glSamplerParameteri(name, GL.GL_TEXTURE_MAG_FILTER, sampler.mag_filter)
        GL.glSamplerParameteri(name, GL.GL_TEXTURE_MIN_FILTER, sampler.min_filter)
        GL.glSamplerParameteri(name, GL.GL_TEXTURE_WRAP_S, sampler.wrap_s)
        GL.glSamplerParameteri(name, GL.GL_TEXTURE_WRAP_T, sampler.wrap_t)
        smooth = sampler.min_filter == LINEAR_MIPMAP_LINEAR and sampler.mag_filter != NEAREST
        if smooth and self._anisotropy > 1:
            GL.glSamplerParameterf(name, _MAX_ANISOTROPY, self._anisotropy)
        return name


class GpuSky:
    """One sky's cubemaps on the GPU, each uploaded on first use."""

    def __init__(self, sky: PreparedSky) -> None:
        self.objects = Objects()
        self._sky = sky

    @cached_property
    def backdrop(self) -> int:
        return self.objects.cubemap([self._sky.faces])

    @cached_property
    def light(self) -> int:
        return self.objects.cubemap(self._sky.light.levels)


class Uploads:
    """Keeps the GPU's copies of the models and skies that are being drawn."""

    def __init__(self, anisotropy: float) -> None:
        self._anisotropy = anisotropy
        self._models: dict[PreparedModel, GpuModel] = {}
        self._skies: dict[PreparedSky, GpuSky] = {}

    @property
    def object_count(self) -> int:
        return sum(len(each.objects) for held in (self._models, self._skies) for each in held.values())

    def model(self, prepared: PreparedModel) -> GpuModel:
        if prepared not in self._models:
            self._models[prepared] = GpuModel(prepared, self._anisotropy)
        return self._models[prepared]

    def sky(self, sky: PreparedSky) -> GpuSky:
        if sky not in self._skies:
            self._skies[sky] = GpuSky(sky)
        return self._skies[sky]

    def keep_only(self, wanted: Collection[object]) -> None:
        for prepared in [each for each in self._models if each not in wanted]:
            self._models.pop(prepared).objects.release()
        for sky in [each for each in self._skies if each not in wanted]:
            self._skies.pop(sky).objects.release()


def _defines(geometry: Geometry) -> tuple[tuple[str, ...], tuple[str, ...]]:
    primitive, material = geometry.primitive, geometry.primitive.material
    has_normals, is_surface = primitive.normals is not None, primitive.mode is Mode.TRIANGLES
    maps = {slot: f"{slot.name}_UV {index}" for slot, index in geometry.uv_slots.items()}
    uv_count = [f"UV_COUNT {geometry.uv_count}"] if maps else []
    base_color = [*uv_count, *([maps.pop(Slot.BASE_COLOR)] if Slot.BASE_COLOR in maps else [])]
    cutout = [] if material.alpha_mode is AlphaMode.OPAQUE else ["CUTOUT"]
    flags = {
        "NORMALS": has_normals,
        "TANGENTS": TANGENT in geometry.attributes,
        "UNLIT": material.unlit or not (has_normals or is_surface),
    }
    surface = (*cutout, *base_color, *maps.values(), *(name for name, wanted in flags.items() if wanted))
    surface += layer_defines(material, geometry.uv_slots, geometry.glass)
    if geometry.glass:  # its shadow depends on what it lets through
        return surface, surface
    return (*cutout, *base_color) if cutout else (), surface
