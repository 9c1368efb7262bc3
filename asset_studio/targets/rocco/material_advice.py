"""What the engine never says about the materials of a mesh that it loads."""

import math
from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

from asset_studio.core.arrays import AnyArray
from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.gltf.container import is_data_uri
from asset_studio.core.gltf.material import Slot
from asset_studio.core.paths import side_path
from asset_studio.core.text import listing
from asset_studio.targets.rocco import schema
from asset_studio.targets.rocco.glb import Glb
from asset_studio.targets.rocco.materials import LoadedMaterials, texture_uses
from asset_studio.targets.rocco.mesh import LoadedMesh
from asset_studio.targets.rocco.parts import LoadedPart
from asset_studio.targets.rocco.remedies import advise

_SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"
_NO_TRANSFORM = {"offset": [0, 0], "rotation": 0, "scale": [1, 1]}
_LARGEST_SHEET = 4096  # triangles; leaves, cards and flags are small, and the test costs a pass over them


def material_advice(mesh: LoadedMesh) -> Iterator[Advice]:
    materials = mesh.materials
    labels = _labels(materials)
    used = {labels[index]: source for index in materials.used if (source := materials.source(index))}
    if mesh.dialect.one_material:
        yield from _one_material_advice(mesh, labels, used)
    if names := [name for name, each in used.items() if _SPECULAR_GLOSSINESS in each.extensions]:
        finding = f"The engine reads no specular-glossiness colour or texture, as in {listing(names)}"
        yield advise("specular-glossiness", finding)
    known = {schema.UNLIT, _SPECULAR_GLOSSINESS, schema.EMISSIVE_STRENGTH}
    known |= set() if mesh.dialect.one_material else {schema.TRANSMISSION}
    if unknown := [name for each in used.values() for name in each.extensions if name not in known]:
        yield advise("material-extension", f"The engine draws it without {listing(unknown)}")
    if names := [
        name for name, each in used.items() if any(map(_is_transformed, texture_uses(each).values()))
    ]:
        yield advise("texture-transform", f"The engine ignores the texture transform of {listing(names)}")
    textured = [part for part in mesh.parts if _has_maps(materials.source(part.primitive.material))]
    if names := [part.label for part in textured if not part.uvs]:
        yield advise("no-uvs", f"There are no UVs on {listing(names)}, so one texel covers it")
    if names := _culled_sheets(mesh):
        finding = f"The engine ignores double-sided here, so {listing(names)} will vanish from behind"
        yield advise("one-sided", finding)
    for name, fault in list(materials.png_faults.items())[:3]:
        yield advise("strict-png", f"The texture {listing([name])} {fault}")


def outside_textures(mesh: LoadedMesh, path: str) -> dict[str, str | None]:
    """For each picture that the file leaves outside, its path under the root, or None if it escapes."""
    found: dict[str, str | None] = {}
    for uri in mesh.materials.outside:
        if not is_data_uri(uri):
            try:
                found[uri] = side_path(path, uri)
            except AssetError:
                found[uri] = None
    return found


def outside_advice(textures: dict[str, str | None], exists: Callable[[str], bool]) -> Iterator[Advice]:
    absent = dict.fromkeys(uri for uri, path in textures.items() if path is None or not exists(path))
    if present := [uri for uri in textures if uri not in absent]:
        yield advise("outside-texture", f"The engine does not read {listing(present)} from beside the file")
    if absent:
        yield advise("missing-texture", f"It names {listing(absent)}, which is not in the assets folder")


def _labels(materials: LoadedMaterials) -> dict[int | None, str]:
    names = {index: source.name for index in materials.used if (source := materials.source(index))}
    counts = Counter(names.values())
    labels: dict[int | None, str] = {None: "no material"}
    for index, name in names.items():
        is_shared = name and counts[name] > 1
        labels[index] = f"{name} (material {index})" if is_shared else name or f"material {index}"
    return labels


def _has_maps(material: schema.Material | None) -> bool:
    return material is not None and bool(texture_uses(material))


def _one_material_advice(
    mesh: LoadedMesh, labels: dict[int | None, str], used: dict[str, schema.Material]
) -> Iterator[Advice]:
    first, *others = mesh.materials.used
    traits = mesh.materials.traits(first)
    if lost := [labels[index] for index in others if mesh.materials.traits(index) != traits]:
        finding = f"The whole mesh draws with {listing([labels[first]])}, and not with {listing(lost)}"
        yield advise("one-material", finding)
    if features := dict.fromkeys(feature for each in used.values() for feature in _newer_features(each)):
        yield advise("newer-material", f"The engine draws it without its {', '.join(features)}")
    tinted = (part for part in mesh.parts if part.colors and (mesh.glb.floats(part.colors)[:, :3] < 1).any())
    if names := [part.label for part in tinted]:
        yield advise("vertex-colors", f"The engine ignores the vertex colours of {listing(names)}")


def _newer_features(material: schema.Material) -> Iterator[str]:
    uses = texture_uses(material)
    yield from (f"{slot} map" for slot in (Slot.NORMAL, Slot.OCCLUSION) if slot in uses)
    if any(material.emissive_factor):
        yield "emission"
    if material.alpha_mode in ("MASK", "BLEND"):
        yield "transparency"


def _is_transformed(use: schema.TextureUse) -> bool:
    transform = use.extensions.get("KHR_texture_transform") if isinstance(use.extensions, dict) else None
    return isinstance(transform, dict) and any(
        transform.get(key, same) != same for key, same in _NO_TRANSFORM.items()
    )


def _culled_sheets(mesh: LoadedMesh) -> list[str]:
    """Blender marks nearly all materials double-sided, so only a node that mostly faces one way counts."""
    nodes: dict[str, list[LoadedPart]] = {}
    for part in mesh.parts:
        source = mesh.materials.source(part.primitive.material)
        if source and source.double_sided and not mesh.materials.drawn[part.primitive.material].double_sided:
            nodes.setdefault(part.label, []).append(part)
    return [label for label, parts in nodes.items() if _is_sheet(mesh.glb, parts)]


def _is_sheet(glb: Glb, parts: list[LoadedPart]) -> bool:
    if sum(part.triangles for part in parts) > _LARGEST_SHEET:
        return False
    corners = np.concatenate([_corners(glb, part) for part in parts]).reshape(-1, 3, 3)
    # (corner, axis, triangle). On rows of three, `np.cross` and `norm` took a seventh of a verdict.
    first, second, third = np.ascontiguousarray(corners.transpose(1, 2, 0))
    (ax, ay, az), (bx, by, bz) = second - first, third - first
    x, y, z = ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx
    return bool(math.hypot(x.sum(), y.sum(), z.sum()) > 0.9 * np.sqrt(x * x + y * y + z * z).sum())


def _corners(glb: Glb, part: LoadedPart) -> AnyArray:
    positions = glb.array(part.positions)
    return positions.take(glb.array(part.indices)[:, 0], axis=0) if part.indices else positions
