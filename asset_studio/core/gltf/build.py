"""Document to Model: the node tree, with its meshes and skins."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from asset_studio.core.arrays import frozen
from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.gltf import schema
from asset_studio.core.gltf.accessors import decoded_size, read_floats
from asset_studio.core.gltf.build_clips import build_clips
from asset_studio.core.gltf.build_instances import build_instances, instance_count
from asset_studio.core.gltf.build_materials import MaterialBuilder
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.extensions import check_extensions, is_hidden
from asset_studio.core.gltf.material import Material
from asset_studio.core.gltf.model import GpuInstances, Mesh, Model, Node, Primitive, SceneGraph, Skin
from asset_studio.core.gltf.primitives import build_primitive
from asset_studio.core.gltf.schema import invalid, pick
from asset_studio.core.gltf.transforms import decompose, stored_matrix
from asset_studio.core.gltf.variants import variant_materials, variant_names
from asset_studio.core.limits import (
    MAX_DRAWN_VERTICES,
    MAX_INSTANCES,
    MAX_NODES,
    MAX_PARTS,
    require_at_most,
    require_decoded_size,
)
from asset_studio.core.sources import Source
from asset_studio.core.text import listing

DROPPED_NODES = "assetStudioDroppedNodes"
"""In `asset.extras`: the start and stop of each run of node indices that was removed."""

_SPLIT = "Split it into several models."
_UNWEIGHTED = Advice.of(
    "skin-without-weights",
    "A skinned mesh has a part with no joints or weights, which is drawn rigid",
    "Give it vertex groups in Blender.",
)
_INSTANCED_SKIN = Advice.of(
    "instanced-skin",
    "A skinned mesh has GPU instances, which are drawn rigid, as three.js draws them",
    "Export each skinned copy as its own object.",
)


def decode_model(data: bytes, path: str = "", source: Source | None = None) -> Model:
    return build_model(Document.parse(data, path, source))


def build_model(document: Document) -> Model:
    gltf = document.gltf
    builder = _Builder(document)
    for advice in check_extensions(gltf):
        builder.advise(advice)
    require_at_most(len(gltf.nodes), MAX_NODES, "nodes", _SPLIT)
    if not gltf.scenes:
        raise AssetError("no-scene", "it has no scene", "Export it again with its objects in a scene.")
    scene = pick(gltf.scenes, gltf.scene, "scene")
    _require_decodable_size(gltf)
    document.read_buffers()
    nodes, roots = builder.nodes(scene)
    require_at_most(builder.vertices, MAX_DRAWN_VERTICES, "vertices", _SPLIT)
    clips = build_clips(document)
    ambiguous = (
        *_repeated((node.name for node in nodes), "node"),
        *_repeated((clip.name for clip in clips), "clip"),
    )
    return Model(
        scene=SceneGraph(scene.name, roots),
        all_nodes=nodes,
        animations=clips,
        advice=(*builder.advice, *ambiguous),
        credits=_credits(gltf.asset),
        side_files=document.side_files,
        variants=variant_names(gltf.extensions.variants),
        dropped_nodes=_dropped_nodes(gltf.asset),
    )


class _Builder:
    """Makes a model's nodes from a document, and gathers advice on the way."""

    def __init__(self, document: Document) -> None:
        self.advice: dict[Advice, None] = {}
        self.vertices = 0
        """Hidden ones count too, since engines draw them."""
        self._document = document
        self._materials = MaterialBuilder(document)
        self._meshes: dict[int, Mesh] = {}
        self._skins: dict[int, Skin] = {}
        self._parts = self._instances = 0

    def advise(self, advice: Advice) -> None:
        self.advice[advice] = None

    def nodes(self, scene: schema.Scene) -> tuple[tuple[Node, ...], tuple[Node, ...]]:
        """Every node by index, and the scene's roots. Only those in the scene get their mesh."""
        stored = self._document.gltf.nodes
        order, parents = _parents_first(stored)
        roots = dict.fromkeys(scene.nodes)
        drawn: set[int] = set()
        hidden: set[int] = set()
        for index in roots:
            pick(stored, index, "node")
        for index in order:
            if parents.get(index) in drawn:
                roots.pop(index, None)  # listed again below its own ancestor
                drawn.add(index)
            elif index in roots:
                drawn.add(index)
            if (parents.get(index) in hidden and index not in roots) or is_hidden(
                stored[index].extensions.visibility
            ):
                hidden.add(index)
        built: dict[int, Node] = {}
        for index in reversed(order):
            children = tuple(built[child] for child in stored[index].children)
            built[index] = self._node(index, children, index in drawn, index in hidden)
        return tuple(built[index] for index in range(len(stored))), tuple(built[index] for index in roots)

    def _node(self, index: int, children: tuple[Node, ...], drawn: bool, hidden: bool) -> Node:
        gltf = self._document.gltf
        stored = gltf.nodes[index]
        translation: tuple[float, ...] = stored.translation
        rotation: tuple[float, ...] = stored.rotation
        scale: tuple[float, ...] = stored.scale
        if not math.isfinite(sum(stored.matrix or (*translation, *rotation, *scale))):
            raise invalid(f"the transform of node {index} is NaN or infinite")
        matrix = None
        if stored.matrix:
            matrix = frozen(stored_matrix(stored.matrix))
            with np.errstate(all="ignore"):
                translation, rotation, scale = (tuple(part.tolist()) for part in decompose(matrix))
        mesh = skin = instances = None
        weights: tuple[float, ...] = ()
        if stored.mesh is not None:
            defaults = pick(gltf.meshes, stored.mesh, "mesh").weights
            if drawn:
                mesh = self._mesh(stored.mesh)
                instances = (
                    self._instances_of(index, mesh) if stored.extensions.instancing.attributes else None
                )
                if stored.skin is not None and instances:
                    self.advise(_INSTANCED_SKIN)
                elif stored.skin is not None:
                    skin = self._skin_for(stored.skin, mesh)
                copies = len(instances.matrices) if instances else 1
                self.vertices += copies * sum(len(part.positions) for part in mesh.primitives)
                targets = max((len(part.morphs) for part in mesh.primitives), default=0)
                weights = (*(stored.weights or defaults), *[0.0] * targets)[:targets]
        return Node(
            index,
            stored.name,
            children,
            mesh,
            skin,
            translation,
            rotation,
            scale,
            matrix,
            weights,
            stored.extras,
            instances,
            hidden,
        )

    def _mesh(self, index: int) -> Mesh:
        stored = self._document.gltf.meshes[index]
        self._parts += len(stored.primitives)
        require_at_most(self._parts, MAX_PARTS, "mesh parts", _SPLIT)
        if index not in self._meshes:
            built = (self._primitive(index, at, each) for at, each in enumerate(stored.primitives))
            parts = tuple(part for part in built if part)
            targets = max((len(part.morphs) for part in parts), default=0)
            self._meshes[index] = Mesh(stored.name, parts, _target_names(stored.extras, targets))
        return self._meshes[index]

    def _primitive(self, mesh: int, index: int, stored: schema.Primitive) -> Primitive | None:
        part = build_primitive(self._document, mesh, index, self._materials.get(stored.material), self.advise)
        if part is None or stored.extensions.variants is None:
            return part
        mapped = variant_materials(stored.extensions.variants, len(self._document.gltf.materials))
        others: dict[int | None, Material] = {
            variant: self._materials.get(material) for variant, material in mapped.items()
        }
        return replace(part, variants={None: part.material, **others})

    def _instances_of(self, node: int, mesh: Mesh) -> GpuInstances:
        count = instance_count(self._document.gltf, self._document.gltf.nodes[node])
        self._instances += count * max(len(mesh.primitives), 1)
        require_at_most(self._instances, MAX_INSTANCES, "GPU instances", _SPLIT)
        return build_instances(self._document, node, self.advise)

    def _skin_for(self, index: int, mesh: Mesh) -> Skin:
        if index not in self._skins:
            self._skins[index] = self._skin(index)
        skin = self._skins[index]
        for part in mesh.primitives:
            if part.joints is None:
                self.advise(_UNWEIGHTED)
            elif (largest := part.joints.max(initial=0)) >= len(skin.joints):
                raise invalid(f"a vertex names joint {largest}, but skin {index} has {len(skin.joints)}")
        return skin

    def _skin(self, index: int) -> Skin:
        stored = pick(self._document.gltf.skins, index, "skin")
        count = len(stored.joints)
        if not count:
            raise invalid(f"skin {index} has no joints")
        pick(self._document.gltf.nodes, max(stored.joints), "node")
        if stored.inverse_bind_matrices is None:
            return Skin(
                stored.joints, np.broadcast_to(np.eye(4, dtype=np.float32), (count, 4, 4)), stored.name
            )
        binds = read_floats(self._document, stored.inverse_bind_matrices)[:count]
        if binds.shape != (count, 16) or not np.isfinite(binds).all():
            raise invalid(f"skin {index} lacks a valid inverse bind matrix for each joint")
        return Skin(stored.joints, frozen(binds.reshape(-1, 4, 4).transpose(0, 2, 1).copy()), stored.name)


def _require_decodable_size(gltf: schema.Gltf) -> None:
    """Adds up what the meshes declare, so that a file past the limit is refused before any is decoded."""
    parts = (part for mesh in gltf.meshes for part in mesh.primitives)
    named = (at for part in parts for group in (part.attributes, *part.targets) for at in group.values())
    size = sum(decoded_size(gltf.accessors[at]) for at in named if at < len(gltf.accessors))
    require_decoded_size(size)


def _parents_first(nodes: tuple[schema.Node, ...]) -> tuple[list[int], dict[int, int]]:
    parents: dict[int, int] = {}
    for index, node in enumerate(nodes):
        for child in node.children:
            pick(nodes, child, "node")
            if child in parents:
                raise invalid(f"node {child} has two parents, or the nodes form a cycle")
            parents[child] = index
    order = [index for index in range(len(nodes)) if index not in parents]
    for index in order:  # grows as it is walked
        order.extend(nodes[index].children)
    if len(order) < len(nodes):
        raise invalid("its nodes form a cycle")
    return order, parents


def _repeated(names: Iterable[str], what: str) -> Iterator[Advice]:
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        yield Advice.of(
            f"ambiguous-{what}-name",
            f"Several {what}s share a name ({listing(repeated)}), so a lookup by name finds only the first",
            "Give each its own name.",
        )


def _target_names(extras: object, count: int) -> tuple[str, ...]:
    stated = extras.get("targetNames") if isinstance(extras, dict) else None
    names = [*(stated[:count] if isinstance(stated, list) else ()), *[""] * count][:count]
    return tuple(name if name and isinstance(name, str) else f"Target {at}" for at, name in enumerate(names))


def _dropped_nodes(asset: schema.Asset) -> tuple[range, ...]:
    ends = asset.extras.get(DROPPED_NODES) if isinstance(asset.extras, dict) else None
    if not isinstance(ends, list) or not all(type(end) is int and 0 <= end <= MAX_NODES for end in ends):
        return ()
    return tuple(map(range, ends[::2], ends[1::2])) if ends == sorted(ends) else ()


def _credits(asset: schema.Asset) -> dict[str, str]:
    extras = asset.extras if isinstance(asset.extras, dict) else {}
    found = {
        "copyright": asset.copyright,
        **{key: extras.get(key) for key in ("author", "license", "source", "title")},
        "generator": asset.generator,
    }
    return {key: value for key, value in found.items() if value and isinstance(value, str)}
