"""One glTF primitive, checked in the engine's order."""

from dataclasses import dataclass

from asset_studio.targets.rocco.glb import F32, FLOAT, U8, U16, U32, Glb, Refusal, Span
from asset_studio.targets.rocco.schema import Primitive
from asset_studio.targets.rocco.words import Reason

MAX_VERTICES = 65535

_TRIANGLES = 4
_MODES = ("points", "lines", "a line loop", "a line strip", "", "a triangle strip", "a triangle fan")


@dataclass(frozen=True, slots=True, eq=False)
class LoadedPart:
    """A primitive that has passed the engine's checks."""

    primitive: Primitive
    label: str
    """The first node that draws it."""
    positions: Span
    normals: Span
    uvs: Span | None
    tangents: Span | None
    colors: Span | None
    joints: Span | None
    weights: Span | None
    indices: Span | None

    @property
    def vertices(self) -> int:
        return self.positions.length

    @property
    def triangles(self) -> int:
        return (self.indices or self.positions).length // 3


def require_room(vertices: int, label: str) -> None:
    if vertices > MAX_VERTICES:
        raise Refusal(Reason.TOO_MANY_VERTICES, f'With "{label}" the merged mesh has {vertices:,} vertices')


def read_part(glb: Glb, primitive: Primitive, label: str, skinned: bool, vertices_before: int) -> LoadedPart:
    attributes = primitive.attributes
    if primitive.mode != _TRIANGLES:
        mode = _MODES[primitive.mode] if 0 <= primitive.mode < len(_MODES) else "of an unknown mode"
        raise Refusal(Reason.NOT_TRIANGLES, f'A part of "{label}" is {mode}')
    for name, reason in (("POSITION", Reason.NO_POSITION), ("NORMAL", Reason.NO_NORMAL)):
        if name not in attributes:
            raise Refusal(reason, f'A part of "{label}" has no {name}{glb.compression_hint()}')
    positions = glb.span(attributes["POSITION"], "VEC3", FLOAT, f'POSITION in "{label}"')

    def required(name: str, shape: str, components: tuple[int, ...] = FLOAT) -> Span:
        what = f'{name} in "{label}"'
        span = glb.span(attributes[name], shape, components, what)
        if span.length != positions.length:
            raise glb.bad_accessor(what, f"has {span.length:,} elements for {positions.length:,} vertices")
        return span

    normals = required("NORMAL", "VEC3")
    require_room(vertices_before + positions.length, label)
    uvs = required("TEXCOORD_0", "VEC2") if "TEXCOORD_0" in attributes else None
    tangents = required("TANGENT", "VEC4") if "TANGENT" in attributes else None
    colors = (
        required("COLOR_0", *_color_form(glb, attributes["COLOR_0"])) if "COLOR_0" in attributes else None
    )
    joints = weights = None
    if skinned:
        if "JOINTS_0" not in attributes or "WEIGHTS_0" not in attributes:
            raise Refusal(Reason.NO_WEIGHTS, f'A part of "{label}" has no weights')
        joints = required("JOINTS_0", "VEC4", (U8, U16))
        weights = required("WEIGHTS_0", "VEC4", (U8, U16, F32))
    if primitive.material is not None and not 0 <= primitive.material < len(glb.gltf.materials):
        raise Refusal(Reason.BAD_MATERIAL, f'A part of "{label}" names material {primitive.material}')
    indices = _indices(glb, primitive, positions.length, label)
    return LoadedPart(primitive, label, positions, normals, uvs, tangents, colors, joints, weights, indices)


def _color_form(glb: Glb, index: int) -> tuple[str, tuple[int, ...]]:
    """Three or four plain floats, or normalised unsigned integers."""
    if not 0 <= index < len(glb.gltf.accessors):
        return "VEC4", FLOAT
    accessor = glb.gltf.accessors[index]
    return "VEC3" if accessor.type == "VEC3" else "VEC4", (U8, U16) if accessor.normalized else FLOAT


def _indices(glb: Glb, primitive: Primitive, vertices: int, label: str) -> Span | None:
    span = None
    if primitive.indices is not None:
        span = glb.span(primitive.indices, "SCALAR", (U8, U16, U32), f'the indices in "{label}"')
    corners = span.length if span else vertices
    if corners % 3:
        raise Refusal(Reason.BAD_INDEX, f'A part of "{label}" has {corners:,} corners')
    if span and corners and (largest := int(glb.array(span).max())) >= vertices:
        raise Refusal(Reason.BAD_INDEX, f'A part of "{label}" names vertex {largest:,} of {vertices:,}')
    return span
