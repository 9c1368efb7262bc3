"""One way of storing a mesh file in fewer bytes. Whether the result is good is for the pipeline to say."""

import json
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Ints
from asset_studio.core.gltf.container import data_uri, is_data_uri, pack_glb
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.model import Model
from asset_studio.core.paths import side_path
from asset_studio.core.text import plural
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import has_triangles
from asset_studio.repair.gltf.references import DRACO, INSTANCING, MESHOPT, extension, require
from asset_studio.repair.outcome import Remark
from asset_studio.repair.shrink.codecs import store_as_meshopt
from asset_studio.repair.shrink.keys import KeyWriter
from asset_studio.repair.shrink.storage import BlockStore, Use
from asset_studio.repair.shrink.textures import PictureCoder, TextureWriter
from asset_studio.repair.shrink.unread import drop_unread
from asset_studio.repair.shrink.vertices import VertexWriter
from asset_studio.repair.work import VertexMap
from asset_studio.targets.target import EngineView
from asset_studio.targets.traits import Traits

_NAMED_BY_GAMES = ("materials", "meshes", "skins", "cameras")


@dataclass(frozen=True, slots=True)
class Losses:
    """Which lossy changes an attempt may make."""

    geometry: bool = False
    pictures: bool = False


@dataclass(frozen=True, slots=True)
class SmallerMesh:
    """A mesh's files in one smaller form, not yet judged."""

    files: Mapping[str, bytes]
    changes: tuple[Remark, ...]
    made: Losses
    vertex_map: VertexMap | None
    """Given where a codec has reordered corners or triangles."""


@dataclass(frozen=True, slots=True)
class StoredMesh:
    """A mesh file that the engine loads, and what it makes of it."""

    is_binary: bool
    traits: Traits
    view: EngineView
    model: Model
    own: Collection[str]
    """The side files that may change."""
    coder: PictureCoder


def outside_buffers(document: Document) -> list[str]:
    return [side_path(document.path, uri) for uri in _outside_uris(document)]


def _outside_uris(document: Document) -> Iterator[str]:
    return (each.uri for each in document.gltf.buffers if each.uri and not is_data_uri(each.uri))


def attempt(mesh: StoredMesh, document: Document, losses: Losses) -> SmallerMesh:
    """`document` is spent on it. It has at most one buffer in a side file."""
    draft, traits = Draft(document), mesh.traits
    packed = any(
        each.extensions.meshopt or each.extensions.khronos_meshopt for each in document.gltf.buffer_views
    )
    meshopt = "meshopt" in traits.decoders and (losses.geometry or packed)
    draco = "draco" in traits.decoders and losses.geometry and not meshopt
    draft.leave_nothing_unused(but=_NAMED_BY_GAMES)
    unread = drop_unread(draft, traits, mesh.view, mesh.model)
    store = BlockStore(draft)
    vertices = VertexWriter(draft, store, traits.intake, losses.geometry, draco)
    keys = KeyWriter(draft, store, traits.intake, losses.geometry)
    textures = TextureWriter(draft, traits, mesh.coder, losses.pictures, mesh.own)
    for writer in (vertices, keys, textures):
        writer.write()
    _store_the_rest(draft, store)
    if vertices.needs_extension:
        require(draft.json, "KHR_mesh_quantization")
    vertex_map = dict(_vertex_map(draft, mesh.model, vertices.numbers)) if meshopt or draco else None
    uri = next(_outside_uris(document), None)
    binary = draft.finish()
    if meshopt:
        binary = store_as_meshopt(draft.json, binary, store.views.values())
    used = draft.json.get("extensionsUsed") or ()
    unread += ["pictures that are not drawn"] * bool(textures.blanked)
    is_coarser = vertices.quantised or keys.quantised or (losses.geometry and keys.dropped > 0)
    said = (
        (unread, "drop-unread", f"Dropped what the engine never reads: {', '.join(unread)}."),
        (vertices.welded, "drop-twins", f"Welded {plural(vertices.welded, 'twin vertex', 'twin vertices')}."),
        (keys.dropped, "drop-keys", f"Dropped {plural(keys.dropped, 'needless key')}."),
        (textures.packed, "pack-png", f"Compressed {plural(textures.packed, 'PNG')} better."),
        (is_coarser, "quantise", "Quantised its vertices and keys."),
        (textures.converted, "webp", f"Stored {plural(textures.converted, 'texture')} as WebP."),
        (MESHOPT[0] in used and meshopt, "meshopt", "Compressed it with meshopt."),
        (DRACO in used and draco and vertices.numbers, "draco", "Compressed it with Draco."),
    )
    changes = [Remark(code, message) for happened, code, message in said if happened]
    return SmallerMesh(
        _files(draft, binary, mesh.is_binary, uri) | textures.side_files,
        (*changes, Remark("repack", "Stored equal data once, and left out what nothing names.")),
        Losses(is_coarser, bool(textures.converted)),
        vertex_map,
    )


def _store_the_rest(draft: Draft, store: BlockStore) -> None:
    """So that no old buffer view stays for the sake of one accessor."""
    places = [(skin, "inverseBindMatrices") for skin in draft.all("skins")]
    for node in draft.all("nodes"):
        attributes = extension(node, INSTANCING).get("attributes") or {}
        places += ((attributes, name) for name in attributes)
    for holder, key in places:
        if holder.get(key) is not None:
            holder[key] = store.add(store.read(holder[key]), Use.OTHER)


def _vertex_map(
    draft: Draft, model: Model, numbers: Mapping[int, Ints]
) -> Iterator[tuple[tuple[int, int], Ints]]:
    for node in (each for each in model.scene.walk() if each.mesh):
        entries = draft.json["meshes"][draft.json["nodes"][node.index]["mesh"]]["primitives"]
        for place, entry in enumerate(filter(has_triangles, entries)):
            count = draft.json["accessors"][entry["attributes"]["POSITION"]]["count"]
            yield (node.index, place), numbers.get(id(entry), np.arange(count))


def _files(draft: Draft, binary: bytes, is_binary: bool, uri: str | None) -> dict[str, bytes]:
    """The file keeps its container, and its buffer stays in the side file that `uri` names."""
    path, files = draft.document.path, {}
    if not binary:
        draft.json.pop("buffers", None)
    elif uri:
        draft.json["buffers"][0]["uri"] = uri
        files[side_path(path, uri)] = binary
    elif not is_binary:
        draft.json["buffers"][0]["uri"] = data_uri(binary)
    if is_binary:
        return files | {path: pack_glb(draft.json, None if uri or not binary else binary)}
    return files | {path: json.dumps(draft.json, separators=(",", ":"), allow_nan=False).encode()}
