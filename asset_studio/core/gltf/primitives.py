"""A mesh primitive's arrays, checked so that nothing out of range can reach OpenGL."""

from collections.abc import Callable, Mapping

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats, Ints, frozen
from asset_studio.core.errors import Advice
from asset_studio.core.gltf import schema
from asset_studio.core.gltf.accessors import COMPONENT_TYPES, as_floats, read_accessor, read_floats
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.material import Material
from asset_studio.core.gltf.model import Mode, MorphTarget, Primitive
from asset_studio.core.gltf.schema import invalid, pick

Advise = Callable[[Advice], None]

_WIDTHS = {
    "POSITION": (3,),
    "NORMAL": (3,),
    "TANGENT": (4,),
    "TEXCOORD": (2,),
    "COLOR": (3, 4),
    "JOINTS": (4,),
    "WEIGHTS": (4,),
}
_WEIGHT_TOLERANCE = 0.02
_UNEVEN_WEIGHTS = Advice.of(
    "weights-not-normalised",
    "Some vertices have skin weights that do not sum to 1, so they were rescaled",
    "In Blender, use Weights > Normalize All.",
)
_NOT_FINITE = Advice.of(
    "not-finite",
    "Some vertex values are NaN or infinite, and are shown as 0",
    "In Blender, use Mesh > Clean Up, and export again.",
)


def read_attributes(
    document: Document, mesh_index: int, primitive_index: int
) -> tuple[dict[str, AnyArray], Ints | None]:
    """Each attribute as (n, width) float32, or integers for joints; and the flat uint32 indices, if any."""
    primitive = document.gltf.meshes[mesh_index].primitives[primitive_index]
    draco = primitive.extensions.draco
    stored, indices = _draco(document, draco, primitive.attributes) if draco else ({}, None)
    attributes = {}
    for name, accessor in primitive.attributes.items():
        values = stored[name] if name in stored else read_accessor(document, accessor)
        normalized = pick(document.gltf.accessors, accessor, "accessor").normalized
        attributes[name] = (
            _joints(values) if name.startswith("JOINTS_") else _fitted(name, as_floats(values, normalized))
        )
    if indices is None and primitive.indices is not None:
        stored_indices = read_accessor(document, primitive.indices)
        if stored_indices.dtype.kind == "f" or stored_indices.shape[1] != 1:
            raise invalid(f"the indices of mesh {mesh_index} are not whole numbers")
        indices = np.require(stored_indices[:, 0], np.uint32, ["C", "A"])
    _check(attributes, indices, mesh_index)
    return attributes, indices


def unroll(mode: int, indices: Ints) -> tuple[Mode, Ints]:
    """Loops, strips and fans as plain lines and triangles. A trailing part of one is dropped."""
    count = len(indices)
    if mode in (0, 1, 4):
        corners = {0: 1, 1: 2, 4: 3}[mode]
        return Mode(mode), indices[: count - count % corners]
    if mode in (2, 3):
        lines = np.stack([indices, np.roll(indices, -1)], axis=1)
        return Mode.LINES, (lines if mode == 2 and count > 1 else lines[:-1]).reshape(-1)
    if mode not in (5, 6):
        raise invalid(f"a primitive has the unknown mode {mode}")
    at = np.arange(max(count - 2, 0))
    odd = at % 2
    triangles = [at, at + 1 + odd, at + 2 - odd] if mode == 5 else [at + 1, at + 2, np.zeros_like(at)]
    return Mode.TRIANGLES, indices[np.stack(triangles, axis=1).reshape(-1)]


def build_primitive(
    document: Document, mesh_index: int, primitive_index: int, material: Material, advise: Advise
) -> Primitive | None:
    """None for a primitive with no positions, which glTF says to skip."""
    stored = document.gltf.meshes[mesh_index].primitives[primitive_index]
    attributes, indices = read_attributes(document, mesh_index, primitive_index)
    if "POSITION" not in attributes:
        return None
    arrays = {name: _finite(values, advise) for name, values in attributes.items()}
    count = len(arrays["POSITION"])
    mode, indices = unroll(stored.mode, np.arange(count, dtype=np.uint32) if indices is None else indices)
    colors = arrays.get("COLOR_0")
    if colors is not None and colors.shape[1] == 3:
        colors = frozen(np.concatenate([colors, np.ones((count, 1), np.float32)], axis=1))
    joints, weights = _influences(_numbered(arrays, "JOINTS"), _numbered(arrays, "WEIGHTS"), advise)
    return Primitive(
        positions=arrays["POSITION"],
        indices=frozen(indices),
        material=material,
        mode=mode,
        normals=arrays.get("NORMAL"),
        tangents=arrays.get("TANGENT") if "NORMAL" in arrays else None,
        uvs=tuple(_numbered(arrays, "TEXCOORD")),
        colors=colors,
        joints=joints,
        weights=weights,
        morphs=tuple(_morph(document, target, count, advise) for target in stored.targets),
    )


def _draco(
    document: Document, draco: schema.Draco, accessors: Mapping[str, int]
) -> tuple[dict[str, AnyArray], Ints | None]:
    """Each attribute in its accessor's type, since that type decides what `normalized` divides by."""
    from asset_studio.core.gltf.compression import decode_draco

    by_id, indices = decode_draco(document.view(draco.buffer_view))
    document.spend(sum(each.values.size * 4 for each in by_id.values()))
    if any(unique not in by_id or by_id[unique].values.ndim != 2 for unique in draco.attributes.values()):
        raise invalid("its Draco data lacks an attribute that the mesh names")
    stored = {}
    for name in draco.attributes.keys() & accessors.keys():
        dtype = COMPONENT_TYPES.get(pick(document.gltf.accessors, accessors[name], "accessor").component_type)
        if dtype is None:
            raise invalid(f"accessor {accessors[name]} has an unknown type")
        stored[name] = by_id[draco.attributes[name]].stored_as(dtype)
    return stored, indices


def _joints(values: AnyArray) -> Ints:
    if values.dtype.kind != "u" or values.itemsize > 2:
        values = np.clip(np.nan_to_num(values.astype(np.float64)), 0, 65535)
    return np.require(values, np.uint16, ["C", "A"])


def _fitted(name: str, values: Floats) -> Floats:
    """Some converters write UVs with a third coordinate, and tangents with no handedness."""
    if values.shape[1] == 3 and name.startswith("TEXCOORD_"):
        return np.ascontiguousarray(values[:, :2])
    if values.shape[1] == 3 and name == "TANGENT":
        return np.hstack([values, np.ones((len(values), 1), np.float32)])
    return values


def _check(attributes: Mapping[str, AnyArray], indices: Ints | None, mesh_index: int) -> None:
    if "POSITION" not in attributes:
        return
    count = len(attributes["POSITION"])
    for name, values in attributes.items():
        widths = _WIDTHS.get(name.partition("_")[0])
        if widths and values.shape[1] not in widths:
            raise invalid(
                f"the {name} of mesh {mesh_index} has {values.shape[1]} components, not {widths[0]}"
            )
        if widths and len(values) != count:
            raise invalid(f"mesh {mesh_index} has {count:,} positions, but {len(values):,} of {name}")
    if indices is not None and indices.size and indices.max() >= count:
        raise invalid(f"mesh {mesh_index} names vertex {indices.max():,}, but has {count:,}")


def _finite(values: AnyArray, advise: Advise) -> AnyArray:
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        advise(_NOT_FINITE)
        values = np.nan_to_num(values, nan=0, posinf=0, neginf=0)
    return frozen(values)


def _numbered(arrays: Mapping[str, AnyArray], semantic: str) -> list[AnyArray]:
    sets: list[AnyArray] = []
    while (name := f"{semantic}_{len(sets)}") in arrays:
        sets.append(arrays[name])
    return sets


def _influences(
    joint_sets: list[Ints], weight_sets: list[Floats], advise: Advise
) -> tuple[Ints | None, Floats | None]:
    sets = min(len(joint_sets), len(weight_sets))
    if not sets:
        return None, None
    joints = np.concatenate(joint_sets[:sets], axis=1)
    weights = np.clip(np.concatenate(weight_sets[:sets], axis=1), 0, 1e30)
    totals = weights @ np.ones(4 * sets, np.float32)
    if np.abs(totals - 1).max(initial=0) > _WEIGHT_TOLERANCE:
        advise(_UNEVEN_WEIGHTS)
        unweighted = totals < 1e-30
        weights[unweighted, 0] = totals[unweighted] = 1
    weights /= totals[:, None]
    # Exporters leave any number beside a weight of 0, and a shader would still look it up.
    joints *= weights > 0
    return frozen(joints), frozen(weights)


def _morph(document: Document, target: Mapping[str, int], count: int, advise: Advise) -> MorphTarget:
    def offsets(name: str) -> Floats | None:
        if name not in target:
            return None
        values = read_floats(document, target[name])
        if len(values) != count or values.shape[1] < 3:
            raise invalid(f"the {name} of a morph target does not match its mesh")
        return _finite(np.ascontiguousarray(values[:, :3]), advise)

    return MorphTarget(offsets("POSITION"), offsets("NORMAL"), offsets("TANGENT"))
