"""A glTF file as the web engine loads it: the core's reading, narrowed or widened to match three.js."""

import codecs
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.gltf import schema
from asset_studio.core.gltf.accessors import read_accessor
from asset_studio.core.gltf.build import build_model
from asset_studio.core.gltf.container import MAGIC, split_glb
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.extensions import is_hidden
from asset_studio.core.gltf.json_fixes import fix_json
from asset_studio.core.gltf.memory import gpu_memory
from asset_studio.core.gltf.model import Mode, Model
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.gltf.variants import variant_names
from asset_studio.core.text import listing
from asset_studio.targets.verdict import Box, ClipInfo, Verdict
from asset_studio.targets.web.names import engine_names
from asset_studio.targets.web.remedies import advise

_DRACO = "KHR_draco_mesh_compression"
_DECODERS = {
    _DRACO: "Draco",
    "EXT_meshopt_compression": "meshopt",
    "KHR_meshopt_compression": "meshopt",
    "KHR_texture_basisu": "KTX2",
}
_MAY_NEED_FIXES = re.compile(rb':\s*(null|-1)\s*[,}]|"name"\s*:\s*[-\d]')
_MUST_BE_ABSENT = re.compile(
    r"bufferView|camera|emissiveFactor|indices|inverseBindMatrices|material|matrix|max|mesh|min|mode|node"
    r"|rotation|scale|skin|source|sparse|targets|translation|uri|weights|\w+Texture|[A-Z]+(_\d+)?"
)
_SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"
_ADVISED_APART = (_SPECULAR_GLOSSINESS, "KHR_materials_variants", "KHR_node_visibility")
_AVIF = "EXT_texture_avif"
_MATERIALS = ("anisotropy", "clearcoat", "dispersion", "emissive_strength", "ior", "iridescence")
_UNDRAWN = ("KHR_materials_diffuse_transmission", "KHR_materials_volume_scatter")
_KNOWN = frozenset(
    (
        *(
            f"KHR_materials_{name}"
            for name in (
                *_MATERIALS,
                "diffuse_roughness",
                "sheen",
                "specular",
                "transmission",
                "unlit",
                "volume",
            )
        ),
        *("KHR_lights_punctual", "KHR_mesh_quantization", "KHR_texture_transform"),
        *("EXT_materials_bump", "EXT_mesh_gpu_instancing", "EXT_texture_webp", _AVIF),
    )
)


@dataclass(frozen=True, slots=True)
class WebModel:
    """A model that three.js loads, with the names that it gives."""

    model: Model
    node_names: dict[int, str]
    listed_names: tuple[str, ...]
    stored: schema.Gltf
    """The file before what the engine does not read was taken out."""

    def verdict(self) -> Verdict:
        model, bounds = self.model, pose_at(self.model).bounds()
        return Verdict(
            advice=tuple(self._advice()),
            vertices=model.vertices,
            triangles=model.triangles,
            joints=len(model.joints),
            clips=tuple(ClipInfo(clip.name, clip.duration) for clip in model.animations),
            box=Box(tuple(bounds[0].tolist()), tuple(bounds[1].tolist())) if bounds else None,
            memory=gpu_memory(model),
            node_names=self.listed_names,
        )

    def _advice(self) -> Iterator[Advice]:
        stored = self.stored
        for picture in self.model.pictures:
            if picture.error:
                finding = (
                    f"The engine leaves the texture {listing([picture.name])} unset: {picture.error.cause}"
                )
                yield advise("texture-unset", finding)
        if any(each.extensions.specular_glossiness for each in stored.materials):
            yield advise("specular-glossiness", "The engine reads no specular-glossiness colour or texture")
        yield from self._unread_advice()
        if unknown := [
            name for name in stored.extensions_required if name not in {*_KNOWN, *_ADVISED_APART, *_DECODERS}
        ]:
            yield advise(
                "unknown-extension", f"It requires {listing(unknown)}, and the engine loads it without"
            )
        if undrawn := [name for name in stored.extensions_used if name in _UNDRAWN and name not in unknown]:
            yield advise("material-extension", f"The engine draws it without {listing(undrawn)}")
        renamed = {index: name for index, name in self.node_names.items() if stored.nodes[index].name}
        if renamed:
            index, name = next(iter(renamed.items()))
            example = f"{listing([stored.nodes[index].name])} becomes {listing([name])}"
            yield advise("renamed-nodes", f"The engine renames {len(renamed):,} of its nodes: {example}")
        yield from (
            each for each in self.model.advice if each.code in ("ambiguous-clip-name", "instanced-skin")
        )

    def _unread_advice(self) -> Iterator[Advice]:
        stored = self.stored
        hidden: set[int] = set()
        shown, once = [], []
        for node in self.model.scene.walk():
            entry = stored.nodes[node.index]
            name = self.node_names.get(node.index) or node.label
            if node.index in hidden or is_hidden(entry.extensions.visibility):
                hidden.update(entry.children)
                shown += [name] if node.mesh else []
            if node.mesh and entry.extensions.instancing.attributes and not node.instances:
                once.append(name)
        if shown:
            yield advise("drawn-though-hidden", f"The engine draws {listing(shown)}, which the file hides")
        if once:
            finding = f"The engine makes no GPU instances of lines or points, and draws {listing(once)} once"
            yield advise("instanced-lines", finding)
        if names := variant_names(stored.extensions.variants):
            yield advise(
                "variants", f"The engine draws the default materials, and not those of {listing(names)}"
            )


def load_model(document: Document, data: bytes, decoders: Collection[str] = ()) -> WebModel:
    """Raises `AssetError` where the engine's load would fail."""
    stored = document.gltf
    _require_strict_json(data)
    _require_decoders(stored, decoders)
    # An unknown extension only draws a warning from three.js, even a required one.
    materials = tuple(
        replace(each, extensions=replace(each.extensions, specular_glossiness=None))
        for each in stored.materials
    )
    gltf = _as_drawn(replace(stored, extensions_required=(), materials=materials))
    if len(gltf.scenes) > 1:  # it builds every scene, so a fault in any of them counts
        everything = schema.Scene(nodes=tuple(node for scene in gltf.scenes for node in scene.nodes))
        document.gltf = replace(gltf, scene=0, scenes=(everything,))
        build_model(document)
    document.gltf = gltf
    model = build_model(document)
    _require_whole_references(document, model)
    return WebModel(model, *engine_names(document, model.scene), stored)


def _as_drawn(gltf: schema.Gltf) -> schema.Gltf:
    """three.js reads neither visibility nor variants, and only some GPU instances."""
    plain = schema.NodeExtensions()
    nodes = tuple(node if node.extensions == plain else _node_as_drawn(gltf, node) for node in gltf.nodes)
    if gltf.extensions.variants is None:
        return replace(gltf, nodes=nodes)
    meshes = tuple(
        replace(
            mesh,
            primitives=tuple(
                replace(part, extensions=replace(part.extensions, variants=None)) for part in mesh.primitives
            ),
        )
        for mesh in gltf.meshes
    )
    return replace(gltf, nodes=nodes, meshes=meshes, extensions=replace(gltf.extensions, variants=None))


def _node_as_drawn(gltf: schema.Gltf, node: schema.Node) -> schema.Node:
    if not node.extensions.instancing.attributes or _is_drawn_once(gltf, node):
        return replace(node, extensions=schema.NodeExtensions())
    # An instanced mesh starts with no morph weights, whatever the file says.
    return replace(node, weights=(0.0,), extensions=replace(node.extensions, visibility=None))


def _is_drawn_once(gltf: schema.Gltf, node: schema.Node) -> bool:
    """three.js makes no instances of a mesh that has lines or points."""
    parts = () if node.mesh is None else schema.pick(gltf.meshes, node.mesh, "mesh").primitives
    return any(part.mode < Mode.TRIANGLES for part in parts)


def _require_strict_json(data: bytes) -> None:
    """The core forgives NUL padding, NaN, UTF-16 and null for "absent". A browser and three.js do not."""
    text = split_glb(data)[0] if data.startswith(MAGIC) else data
    try:
        msgspec.json.decode(text.removeprefix(codecs.BOM_UTF8).decode(errors="replace"), type=msgspec.Raw)
    except (msgspec.DecodeError, RecursionError) as error:
        raise AssetError("bad-json", f"a browser does not parse its JSON ({error})") from error
    if _MAY_NEED_FIXES.search(text):
        for key, dropped in fix_json(schema.parse_raw(text.removeprefix(codecs.BOM_UTF8))):
            if dropped and _MUST_BE_ABSENT.fullmatch(key):
                raise schema.invalid(f'"{key}" is null or -1, where three.js wants it left out')
            if key == "name" and not dropped:
                raise schema.invalid("a name is a number, where three.js wants text")


def _require_decoders(gltf: schema.Gltf, decoders: Collection[str]) -> None:
    needed = [name for name in gltf.extensions_required if name in _DECODERS]
    if _DRACO in gltf.extensions_used:  # three.js asks for this decoder even where there is a fallback
        needed.append(_DRACO)
    empty = {index for index, buffer in enumerate(gltf.buffers) if index and buffer.uri is None}
    packed = (
        view for view in gltf.buffer_views if view.extensions.meshopt or view.extensions.khronos_meshopt
    )
    if any(view.buffer in empty for view in packed):
        needed.append("EXT_meshopt_compression")
    images = (
        (each.source, each.extensions.webp.source, each.extensions.basisu.source) for each in gltf.textures
    )
    if any(plain is None and webp is None and ktx2 is not None for plain, webp, ktx2 in images):
        needed.append("KHR_texture_basisu")
    if lacking := [_DECODERS[name] for name in needed if _DECODERS[name].lower() not in decoders]:
        raise AssetError("needs-decoder", " and ".join(dict.fromkeys(lacking)))


def _require_whole_references(document: Document, model: Model) -> None:
    """The core passes over a texture or a channel that points at nothing. three.js throws."""
    gltf = document.gltf
    for picture in model.pictures:
        broken = isinstance(picture.data, AssetError) and picture.data.code == "bad-gltf"
        if broken and _AVIF not in gltf.extensions_used:
            raise schema.invalid(f"{picture.name} leads to no image")
    for clip in model.animations:
        animation = gltf.animations[clip.index]
        if not animation.channels and "channels" not in document.json["animations"][clip.index]:
            raise schema.invalid(f'the clip "{clip.name}" has no list of channels')
        for channel in animation.channels if clip.advice else ():
            sampler = schema.pick(animation.samplers, channel.sampler, "sampler")
            if channel.target.node is not None:
                schema.pick(gltf.nodes, channel.target.node, "node")
                read_accessor(document, sampler.output)
                if not len(read_accessor(document, sampler.input)):
                    raise schema.invalid(f'a channel of the clip "{clip.name}" has no keys')
