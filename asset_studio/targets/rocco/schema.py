"""The glTF fields that the engine reads, with its types and its defaults: a missing integer is 0.

A wrong type anywhere in the file, used or not, fails the parse. Fields typed `Any` are not the engine's: we
read them only to advise, so they can fail nothing.
"""

from typing import Any

import msgspec
from msgspec import UNSET, Struct

Vec3 = tuple[float, float, float]
Vec4 = tuple[float, float, float, float]


class _Record(Struct, rename="camel", gc=False):
    pass


class Scene(_Record):
    nodes: tuple[int, ...] = ()


class Node(_Record):
    name: str | None = None
    mesh: int | None = None
    skin: int | None = None
    children: tuple[int, ...] = ()
    matrix: tuple[float, ...] | None = None
    translation: Vec3 = (0.0, 0.0, 0.0)
    rotation: Vec4 = (0.0, 0.0, 0.0, 1.0)
    scale: Vec3 = (1.0, 1.0, 1.0)
    weights: Any = None
    extensions: Any = None

    def __post_init__(self) -> None:
        if self.matrix is not None and len(self.matrix) != 16:
            raise ValueError("a matrix has 16 numbers")


class Primitive(_Record):
    attributes: dict[str, int] = {}
    indices: int | None = None
    material: int | None = None
    mode: int = 4
    targets: Any = None


class Mesh(_Record):
    primitives: tuple[Primitive, ...] = ()
    weights: Any = None
    name: Any = None


class TextureUse(_Record):
    index: int = 0
    tex_coord: int = 0
    scale: float = 1.0
    strength: float = 1.0
    extensions: Any = None


class Pbr(_Record):
    base_color_factor: Vec4 = (1.0, 1.0, 1.0, 1.0)
    base_color_texture: TextureUse | None = None
    metallic_factor: float = 1.0
    roughness_factor: float = 1.0
    metallic_roughness_texture: TextureUse | None = None


class _ExtensionValues(_Record):
    transmission_factor: float = 0.0
    emissive_strength: float = 1.0


UNLIT = "KHR_materials_unlit"
TRANSMISSION = "KHR_materials_transmission"
EMISSIVE_STRENGTH = "KHR_materials_emissive_strength"


class Material(_Record):
    name: str | None = None
    pbr: Pbr = msgspec.field(default_factory=Pbr, name="pbrMetallicRoughness")
    normal_texture: TextureUse | None = None
    occlusion_texture: TextureUse | None = None
    emissive_texture: TextureUse | None = None
    emissive_factor: Vec3 = (0.0, 0.0, 0.0)
    alpha_mode: str = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    extensions: dict[str, Any] = {}

    def __post_init__(self) -> None:
        for name in (UNLIT, TRANSMISSION, EMISSIVE_STRENGTH):
            self.extension(name)

    def extension(self, name: str) -> _ExtensionValues | None:
        """One of the three that the engine knows."""
        value = self.extensions.get(name)
        return None if value is None else msgspec.convert(value, _ExtensionValues)


class Texture(_Record):
    source: int | None = None
    sampler: int | None = None


class Image(_Record):
    buffer_view: int | None = None
    mime_type: str | None = None
    uri: Any = None
    name: Any = None


class Sampler(_Record):
    mag_filter: int | None = None
    min_filter: int | None = None
    wrap_s: int | None = None
    wrap_t: int | None = None


class Accessor(_Record):
    buffer_view: int | None = None
    byte_offset: int = 0
    component_type: int = 0
    normalized: bool = False
    count: int = 0
    type: str = ""
    sparse: Any = UNSET  # even null counts as sparse


class BufferView(_Record):
    buffer: int = 0
    byte_offset: int = 0
    byte_length: int = 0
    byte_stride: int = 0


class Skin(_Record):
    joints: tuple[int, ...] = ()
    inverse_bind_matrices: int | None = None


class ChannelTarget(_Record):
    node: int | None = None
    path: str = ""


class Channel(_Record):
    sampler: int = 0
    target: ChannelTarget = msgspec.field(default_factory=ChannelTarget)


class KeySampler(_Record):
    input: int = 0
    output: int = 0
    interpolation: str | None = None


class Animation(_Record):
    name: str | None = None
    channels: tuple[Channel, ...] = ()
    samplers: tuple[KeySampler, ...] = ()


class Gltf(_Record):
    scene: int | None = None
    scenes: tuple[Scene, ...] = ()
    nodes: tuple[Node, ...] = ()
    meshes: tuple[Mesh, ...] = ()
    materials: tuple[Material, ...] = ()
    textures: tuple[Texture, ...] = ()
    images: tuple[Image, ...] = ()
    samplers: tuple[Sampler, ...] = ()
    accessors: tuple[Accessor, ...] = ()
    buffer_views: tuple[BufferView, ...] = ()
    skins: tuple[Skin, ...] = ()
    animations: tuple[Animation, ...] = ()
    extensions_used: Any = None
    extensions: Any = None
