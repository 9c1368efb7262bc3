"""The parts of glTF's JSON that are read, with their types. Parsing checks every one; the rest is skipped."""

import json
from collections.abc import Sequence
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, field

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.json_fixes import fix_json

Item = TypeVar("Item")
Count = Annotated[int, Meta(ge=0, le=2**53)]
Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]
Vec4 = tuple[float, float, float, float]
Mat4 = Annotated[tuple[float, ...], Meta(min_length=16, max_length=16)]


class _Object(msgspec.Struct, rename="camel", frozen=True, gc=False):
    pass


class Buffer(_Object, frozen=True):
    uri: str | None = None


class Meshopt(_Object, frozen=True):
    buffer: Count
    byte_length: Count
    byte_stride: Count
    count: Count
    mode: str
    byte_offset: Count = 0
    filter: str = "NONE"


class ViewExtensions(_Object, frozen=True):
    meshopt: Meshopt | None = field(name="EXT_meshopt_compression", default=None)
    khronos_meshopt: Meshopt | None = field(name="KHR_meshopt_compression", default=None)


class BufferView(_Object, frozen=True):
    byte_length: Count
    buffer: Count = 0
    byte_offset: Count = 0
    byte_stride: Count = 0
    extensions: ViewExtensions = ViewExtensions()


class SparsePart(_Object, frozen=True):
    buffer_view: Count
    byte_offset: Count = 0
    component_type: int = 0


class Sparse(_Object, frozen=True):
    count: Count
    indices: SparsePart
    values: SparsePart


class Accessor(_Object, frozen=True):
    component_type: int
    count: Count
    type: str
    buffer_view: Count | None = None
    byte_offset: Count = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Draco(_Object, frozen=True):
    buffer_view: Count
    attributes: dict[str, Count] = field(default_factory=dict)


class PrimitiveExtensions(_Object, frozen=True):
    draco: Draco | None = field(name="KHR_draco_mesh_compression", default=None)
    variants: Any = field(name="KHR_materials_variants", default=None)


class VariantMapping(_Object, frozen=True):
    material: int = -1
    variants: tuple[int, ...] = ()


class VariantMappings(_Object, frozen=True):
    mappings: tuple[VariantMapping, ...] = ()


class Variant(_Object, frozen=True):
    name: str = ""


class VariantList(_Object, frozen=True):
    variants: tuple[Variant, ...] = ()


class FileExtensions(_Object, frozen=True):
    variants: Any = field(name="KHR_materials_variants", default=None)


class Primitive(_Object, frozen=True):
    attributes: dict[str, Count] = field(default_factory=dict)
    indices: Count | None = None
    material: Count | None = None
    mode: int = 4
    targets: tuple[dict[str, Count], ...] = ()
    extensions: PrimitiveExtensions = PrimitiveExtensions()


class Mesh(_Object, frozen=True):
    primitives: tuple[Primitive, ...] = ()
    name: str = ""
    weights: tuple[float, ...] = ()
    extras: Any = None


class Instancing(_Object, frozen=True):
    attributes: dict[str, Count] = field(default_factory=dict)


class Visibility(_Object, frozen=True):
    visible: bool = True


class NodeExtensions(_Object, frozen=True):
    instancing: Instancing = field(name="EXT_mesh_gpu_instancing", default=Instancing())
    visibility: Any = field(name="KHR_node_visibility", default=None)


class Node(_Object, frozen=True):
    name: str = ""
    children: tuple[Count, ...] = ()
    mesh: Count | None = None
    skin: Count | None = None
    camera: Count | None = None
    matrix: Mat4 | None = None
    translation: Vec3 = (0.0, 0.0, 0.0)
    rotation: Vec4 = (0.0, 0.0, 0.0, 1.0)
    scale: Vec3 = (1.0, 1.0, 1.0)
    weights: tuple[float, ...] = ()
    extras: Any = None
    extensions: NodeExtensions = NodeExtensions()


class Scene(_Object, frozen=True):
    name: str = ""
    nodes: tuple[Count, ...] = ()


class Skin(_Object, frozen=True):
    joints: tuple[Count, ...] = ()
    inverse_bind_matrices: Count | None = None
    name: str = ""


class ChannelTarget(_Object, frozen=True):
    node: int | None = None
    path: str = ""


class Channel(_Object, frozen=True):
    sampler: int = 0
    target: ChannelTarget = ChannelTarget()


class AnimationSampler(_Object, frozen=True):
    input: int = -1
    output: int = -1
    interpolation: str = "LINEAR"


class Animation(_Object, frozen=True):
    channels: tuple[Channel, ...] = ()
    samplers: tuple[AnimationSampler, ...] = ()
    name: str = ""
    extras: Any = None


class Image(_Object, frozen=True):
    uri: str | None = None
    buffer_view: int | None = None
    mime_type: str = ""
    name: str = ""


class Sampler(_Object, frozen=True):
    mag_filter: int = 0
    min_filter: int = 0
    wrap_s: int = 0
    wrap_t: int = 0


class ImageSource(_Object, frozen=True):
    source: int | None = None


class TextureExtensions(_Object, frozen=True):
    webp: ImageSource = field(name="EXT_texture_webp", default=ImageSource())
    basisu: ImageSource = field(name="KHR_texture_basisu", default=ImageSource())


class Texture(_Object, frozen=True):
    source: int | None = None
    sampler: int | None = None
    extensions: TextureExtensions = TextureExtensions()


class TextureTransform(_Object, frozen=True):
    offset: Vec2 = (0.0, 0.0)
    rotation: float = 0.0
    scale: Vec2 = (1.0, 1.0)
    tex_coord: Count | None = None


class TextureInfoExtensions(_Object, frozen=True):
    transform: TextureTransform = field(name="KHR_texture_transform", default=TextureTransform())


class TextureInfo(_Object, frozen=True):
    index: int = 0
    tex_coord: Count = 0
    scale: float = 1.0
    strength: float = 1.0
    extensions: TextureInfoExtensions = TextureInfoExtensions()


class MetallicRoughness(_Object, frozen=True):
    base_color_factor: Vec4 = (1.0, 1.0, 1.0, 1.0)
    base_color_texture: TextureInfo | None = None
    metallic_factor: float = 1.0
    roughness_factor: float = 1.0
    metallic_roughness_texture: TextureInfo | None = None


class SpecularGlossiness(_Object, frozen=True):
    diffuse_factor: Vec4 = (1.0, 1.0, 1.0, 1.0)
    diffuse_texture: TextureInfo | None = None
    specular_factor: Vec3 = (1.0, 1.0, 1.0)
    glossiness_factor: float = 1.0
    specular_glossiness_texture: TextureInfo | None = None


class EmissiveStrength(_Object, frozen=True):
    emissive_strength: float = 1.0


class Present(_Object, frozen=True):
    """An extension that says everything by being there."""


class MaterialExtensions(_Object, frozen=True):
    unlit: Present | None = field(name="KHR_materials_unlit", default=None)
    emissive: EmissiveStrength = field(name="KHR_materials_emissive_strength", default=EmissiveStrength())
    specular_glossiness: SpecularGlossiness | None = field(
        name="KHR_materials_pbrSpecularGlossiness", default=None
    )
    ior: Any = field(name="KHR_materials_ior", default=None)
    specular: Any = field(name="KHR_materials_specular", default=None)
    transmission: Any = field(name="KHR_materials_transmission", default=None)
    volume: Any = field(name="KHR_materials_volume", default=None)
    sheen: Any = field(name="KHR_materials_sheen", default=None)
    clearcoat: Any = field(name="KHR_materials_clearcoat", default=None)


class Material(_Object, frozen=True):
    name: str = ""
    pbr_metallic_roughness: MetallicRoughness = MetallicRoughness()
    normal_texture: TextureInfo | None = None
    occlusion_texture: TextureInfo | None = None
    emissive_texture: TextureInfo | None = None
    emissive_factor: Vec3 = (0.0, 0.0, 0.0)
    alpha_mode: str = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    extensions: MaterialExtensions = MaterialExtensions()


class Asset(_Object, frozen=True):
    version: str | float = ""
    copyright: Any = None
    generator: Any = None
    extras: Any = None


class Gltf(_Object, frozen=True):
    asset: Asset = Asset()
    extensions_used: tuple[str, ...] = ()
    extensions_required: tuple[str, ...] = ()
    scene: int = 0
    scenes: tuple[Scene, ...] = ()
    nodes: tuple[Node, ...] = ()
    meshes: tuple[Mesh, ...] = ()
    skins: tuple[Skin, ...] = ()
    animations: tuple[Animation, ...] = ()
    accessors: tuple[Accessor, ...] = ()
    buffer_views: tuple[BufferView, ...] = ()
    buffers: tuple[Buffer, ...] = ()
    materials: tuple[Material, ...] = ()
    textures: tuple[Texture, ...] = ()
    images: tuple[Image, ...] = ()
    samplers: tuple[Sampler, ...] = ()
    extensions: FileExtensions = FileExtensions()


_DECODER = msgspec.json.Decoder(Gltf, strict=False)


def invalid(cause: str) -> AssetError:
    return AssetError("bad-gltf", cause, "Export it again from the program that made it.")


def pick(items: Sequence[Item], index: int, what: str) -> Item:
    if not 0 <= index < len(items):
        raise invalid(f"it names {what} {index}, but has {len(items)}")
    return items[index]


def optional(value: object, kind: type[Item]) -> Item:
    """An extension that engines pass over. A malformed one counts as absent, since they load the file."""
    try:
        return kind() if value is None else msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError):  # half a surrogate pair, where a number is wanted
        return kind()


def parse_raw(text: bytes) -> dict[str, Any]:
    try:
        raw = json.loads(text.decode(errors="replace"))
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise AssetError(
            "bad-json", f"its JSON does not parse: {cause}", "Mend it there, or export it again."
        ) from error
    if not isinstance(raw, dict):
        raise AssetError("not-gltf", "its JSON is not a glTF object", "Export it as glTF 2.0.")
    return raw


def parse_typed(text: bytes) -> Gltf:
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError):
        pass
    # Some exporters write null or -1 for what is absent, NaN in bounds, or names that are not UTF-8.
    raw = parse_raw(text)
    asset = raw.get("asset")
    require_version_2(asset.get("version") if isinstance(asset, dict) else None)
    try:
        fix_json(raw)
        return msgspec.convert(raw, Gltf, strict=False)
    except (ValueError, RecursionError) as error:
        raise invalid(f"its JSON is not valid glTF: {error}") from error


def require_version_2(version: object) -> None:
    if not version:
        raise AssetError("not-gltf", "it has no asset.version, so it is not glTF", "Export it as glTF 2.0.")
    if str(version).partition(".")[0] != "2":
        raise AssetError("old-gltf", f"it is glTF {version}, not glTF 2.0", "Export it as glTF 2.0.")
