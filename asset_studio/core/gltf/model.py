"""A decoded glTF file: a read-only template that any number of instances share."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum

import numpy as np

from asset_studio.core.arrays import Floats, Ints, frozen
from asset_studio.core.caching import cached_property
from asset_studio.core.errors import Advice
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.material import Material, Picture
from asset_studio.core.gltf.variants import find_variant


class Mode(IntEnum):
    """What a primitive's indices join into.

    Strips, loops and fans are unrolled into these. The values are OpenGL's.
    """

    POINTS = 0
    LINES = 1
    TRIANGLES = 4


@dataclass(frozen=True, slots=True, eq=False)
class MorphTarget:
    """One shape that a primitive can blend towards, as offsets, each (n, 3) float32."""

    positions: Floats | None = None
    normals: Floats | None = None
    tangents: Floats | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Primitive:
    """Geometry that is drawn with one material.

    Arrays are contiguous and of one length n. Every index and joint is in range.
    """

    positions: Floats  # (n, 3) float32
    indices: Ints  # flat uint32; present even if the file has none
    material: Material
    mode: Mode = Mode.TRIANGLES
    normals: Floats | None = None  # (n, 3) float32; None shades flat
    tangents: Floats | None = None  # (n, 4) float32
    uvs: tuple[Floats, ...] = ()  # each (n, 2) float32
    colors: Floats | None = None  # (n, 4) float32, linear
    joints: Ints | None = None  # (n, 4 * sets) uint16, into the node's skin
    weights: Floats | None = None  # (n, 4 * sets) float32; each row sums to 1
    morphs: tuple[MorphTarget, ...] = ()
    variants: Mapping[int | None, Material] = field(default_factory=dict)
    """If any variant gives it a material: by the variant's index, with its default under None."""

    @property
    def triangles(self) -> int:
        return len(self.indices) // 3 if self.mode is Mode.TRIANGLES else 0

    def with_variant(self, variant: int) -> "Primitive":
        return (
            replace(self, material=self.variants.get(variant, self.variants[None])) if self.variants else self
        )


@dataclass(frozen=True, slots=True, eq=False)
class Mesh:
    """The primitives that a node draws."""

    name: str
    primitives: tuple[Primitive, ...]
    target_names: tuple[str, ...] = ()
    """One for each morph target. One that the file does not name is "Target" and its number."""


@dataclass(frozen=True, slots=True, eq=False)
class Skin:
    """The joints that move a mesh, and where they were when it was bound."""

    joints: tuple[int, ...]  # node indices
    inverse_binds: Floats  # (joints, 4, 4), to multiply column vectors
    name: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class GpuInstances:
    """The places at which one node draws its mesh, in that node's space. Every number is finite."""

    matrices: Floats  # (n, 4, 4) float32, to multiply column vectors
    colors: Floats | None = None  # (n, 3) float32, linear; they multiply the vertex colours


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """One place in a model's tree, which may draw a mesh."""

    index: int
    name: str = ""
    children: tuple["Node", ...] = field(default=(), repr=False)
    mesh: Mesh | None = None
    skin: Skin | None = None
    translation: tuple[float, ...] = (0.0, 0.0, 0.0)
    rotation: tuple[float, ...] = (0.0, 0.0, 0.0, 1.0)
    scale: tuple[float, ...] = (1.0, 1.0, 1.0)
    matrix: Floats | None = None
    """The file's own 4x4, which may shear. It holds until a clip or a caller moves the node."""
    morph_weights: tuple[float, ...] = ()
    extras: object = None
    instances: GpuInstances | None = None
    """A node that has them has no skin."""
    hidden: bool = False
    """By its own KHR_node_visibility, or an ancestor's."""

    @property
    def label(self) -> str:
        """What a report calls it. Exporters that make instances name only the mesh."""
        return self.name or (self.mesh.name if self.mesh else "") or f"node {self.index}"

    @property
    def copies(self) -> int:
        """How many times it draws its mesh, when it is not hidden."""
        return len(self.instances.matrices) if self.instances else 1


@dataclass(frozen=True, slots=True, eq=False)
class SceneGraph:
    """The roots of the nodes that a model shows."""

    name: str
    children: tuple[Node, ...]

    def walk(self) -> Iterator[Node]:
        """Depth first, a parent before its children."""
        stack = list(reversed(self.children))
        while stack:
            node = stack.pop()
            yield node
            stack.extend(reversed(node.children))


@dataclass(frozen=True, eq=False)
class Model:
    """A decoded glTF file, shared by all its instances and never changed."""

    scene: SceneGraph
    all_nodes: tuple[Node, ...] = field(repr=False)
    """By glTF index, with those outside the scene."""
    animations: tuple[Clip, ...] = ()
    advice: tuple[Advice, ...] = ()
    """What loading found. `full_advice` adds what decoding the clips and pictures finds."""
    credits: Mapping[str, str] = field(default_factory=dict)
    """Those of copyright, author, license, source, title and generator that the file has."""
    side_files: tuple[str, ...] = ()
    """Paths under the root that the file names, found or not."""
    stored_bind_pose: bool = False
    """With no clip playing, skinned vertices draw exactly as stored, as rocco draws them."""
    variants: tuple[str, ...] = ()
    """The names of its material variants."""
    variant: int | None = None
    """The one whose materials it has. None is the file's default."""
    dropped_nodes: tuple[range, ...] = ()
    """The indices that dropped parts had in the source, rising."""

    def __getstate__(self) -> dict[str, object]:
        # Pickle recurses, so it must have met a node's children before it meets the node.
        return {"_leaves_first": self._leaves_first} | vars(self)

    def with_variant(self, which: str | int) -> "Model":
        """The same geometry in the materials of a variant: by index, or the first of that name."""
        variant = find_variant(self.variants, which)
        meshes = {
            mesh: replace(mesh, primitives=tuple(part.with_variant(variant) for part in mesh.primitives))
            for mesh in {node.mesh for node in self.all_nodes if node.mesh}
        }
        changed = with_nodes(self, lambda node: replace(node, mesh=node.mesh and meshes[node.mesh]))
        return replace(changed, variant=variant)

    @cached_property
    def _leaves_first(self) -> tuple[Node, ...]:
        roots = tuple(node for node in self.all_nodes if self.parents[node.index] < 0)
        return tuple(SceneGraph("", roots).walk())[::-1]

    @cached_property
    def nodes(self) -> tuple[str, ...]:
        """The scene's name, then each node's in traversal order. Unnamed ones are left out."""
        names = (self.scene.name, *(node.name for node in self.scene.walk()))
        return tuple(name for name in names if name)

    @cached_property
    def parts(self) -> tuple[tuple[Node, Primitive], ...]:
        """What the scene draws: each primitive, once for each node that uses it and is not hidden."""
        shown = (node for node in self.scene.walk() if not node.hidden and node.copies)
        return tuple((node, part) for node in shown if node.mesh for part in node.mesh.primitives)

    @cached_property
    def hidden_meshes(self) -> tuple[Node, ...]:
        """The scene's nodes that hold a mesh and are hidden."""
        return tuple(node for node in self.scene.walk() if node.hidden and node.mesh)

    @cached_property
    def instances(self) -> int:
        """How many GPU instances the scene draws."""
        return sum(node.copies for node in {node for node, _ in self.parts if node.instances})

    @cached_property
    def materials(self) -> tuple[Material, ...]:
        return tuple(dict.fromkeys(part.material for _, part in self.parts))

    @cached_property
    def pictures(self) -> tuple[Picture, ...]:
        maps = (each for material in self.materials for each in material.declared_maps.values())
        return tuple(dict.fromkeys(each.picture for each in maps))

    @cached_property
    def skins(self) -> tuple[Skin, ...]:
        return tuple(dict.fromkeys(node.skin for node, _ in self.parts if node.skin))

    @cached_property
    def joints(self) -> frozenset[int]:
        """The indices of the nodes that are joints of a drawn skin."""
        return frozenset(joint for skin in self.skins for joint in skin.joints)

    @cached_property
    def parents(self) -> Ints:
        """Each node's parent by index, or -1."""
        parents = np.full(len(self.all_nodes), -1, np.intp)
        for node in self.all_nodes:
            for child in node.children:
                parents[child.index] = node.index
        return frozen(parents)

    @property
    def vertices(self) -> int:
        return sum(len(part.positions) * node.copies for node, part in self.parts)

    @property
    def triangles(self) -> int:
        return sum(part.triangles * node.copies for node, part in self.parts)

    def full_advice(self) -> tuple[Advice, ...]:
        """Decodes every picture and clip, so that later use is free, and lists all that was found."""
        unset = (
            Advice(error.code, f'The texture "{picture.name}" is left unset: {error}', error.remedy)
            for picture in self.pictures
            if (error := picture.error)
        )
        return (*self.advice, *unset, *(each for clip in self.animations for each in clip.advice))


def with_nodes(model: Model, change: Callable[[Node], Node]) -> Model:
    """The same tree, with each node as `change` leaves it."""
    nodes: dict[int, Node] = {}
    for node in model._leaves_first:
        nodes[node.index] = replace(change(node), children=tuple(nodes[each.index] for each in node.children))
    scene = SceneGraph(model.scene.name, tuple(nodes[root.index] for root in model.scene.children))
    return replace(model, scene=scene, all_nodes=tuple(nodes[at] for at in range(len(nodes))))
