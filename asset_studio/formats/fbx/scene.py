"""An FBX scene as plain values, in metres with Y up: what the ufbx process sends back.

Nothing here imports numpy, which would make that process take four times as long to start.
"""

from array import array
from typing import NamedTuple, TypeAlias

Doubles: TypeAlias = "array[float]"
"""Rows, one after another."""
Indices: TypeAlias = "array[int]"
Numbers = tuple[float, ...]


class FbxNode(NamedTuple):
    """One node. Every index in these records counts within the list of its own kind."""

    name: str
    parent: int | None
    translation: Numbers
    rotation: Numbers
    scale: Numbers
    to_world: Numbers
    """Four columns of three."""
    mesh: int | None
    materials: list[int]
    is_bone: bool
    is_visible: bool
    properties: dict[str, str | float | Numbers]
    """Those that the artist added."""


class FbxLayer(NamedTuple):
    """A value for each corner of a mesh."""

    name: str
    values: Doubles
    indices: Indices


class FbxCluster(NamedTuple):
    """One joint's hold on a mesh."""

    node: int
    mesh_to_joint: Numbers
    vertices: Indices
    weights: Doubles


class FbxShape(NamedTuple):
    """How far a blend shape moves some vertices."""

    name: str
    full_at: float
    """The weight of its channel at which it shows in full."""
    vertices: Indices
    offsets: Doubles
    normal_offsets: Doubles
    strengths: Doubles


class FbxChannel(NamedTuple):
    """One slider, which passes through its shapes in turn."""

    element: int
    name: str
    weight: float
    shapes: list[FbxShape]


class FbxMesh(NamedTuple):
    """Polygons, with what deforms them."""

    name: str
    positions: Doubles
    vertices: Indices
    faces: Indices
    """Rows of a first corner and a count."""
    face_materials: Indices
    normals: FbxLayer | None
    tangents: FbxLayer | None
    bitangents: FbxLayer | None
    uv_sets: list[FbxLayer]
    color_sets: list[FbxLayer]
    clusters: list[FbxCluster]
    channels: list[FbxChannel]


class FbxTexture(NamedTuple):
    """A picture in a file or in the scene, and its placement."""

    element: int
    names: tuple[str, ...]
    content: bytes
    uv_set: str
    offset: Numbers
    rotation: Numbers
    scale: Numbers
    clamped: tuple[bool, bool]


class FbxInput(NamedTuple):
    """One input of a material's shader."""

    value: Numbers = ()
    texture: FbxTexture | None = None


class FbxMaterial(NamedTuple):
    """A material, as ufbx maps every tool's shaders to one set of inputs."""

    name: str
    inputs: dict[str, FbxInput]
    features: set[str]
    textures: dict[int, str]
    """The name of each texture that is connected to it, by element."""


class FbxTake(NamedTuple):
    """A take, baked to keys between which all is linear. A key is a row of a time and a value."""

    name: str
    start: float
    end: float
    transforms: dict[tuple[int, str], Doubles]
    """By node, and glTF's name for the path."""
    percents: dict[int, Doubles]
    """By the element of a blend channel."""


class FbxScene(NamedTuple):
    """All that is carried over, and the names of the rest."""

    nodes: list[FbxNode]
    meshes: list[FbxMesh]
    materials: list[FbxMaterial]
    takes: list[FbxTake]
    passed_over: dict[str, list[str]]
    """Names, by the words for their kind."""
    faults: list[str]
    """What ufbx had to mend or leave out, in its words."""


class FbxFailure(NamedTuple):
    """Why there is no scene."""

    kind: str
    """The name of an exception."""
    message: str
