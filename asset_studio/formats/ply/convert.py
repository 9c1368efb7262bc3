"""PLY to a self-contained `.glb`."""

import re

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.core.color import srgb_to_linear
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.formats.mesh.context import MeshContext
from asset_studio.formats.mesh.geometry import PolygonMesh, from_top, point_cloud, weld_groups
from asset_studio.formats.mesh.material import MapRole, PictureReference, StatedMap, StatedMaterial
from asset_studio.formats.mesh.writer import MeshWriter, leave_map_coordinates
from asset_studio.formats.ply.elements import PlyElement, bad_ply, read_elements, read_header
from asset_studio.formats.reading import InputFile
from asset_studio.formats.side_files import SideFileFinder

_TEXTURE = re.compile(r"\s*comment\s+texturefile\s+(\S.*)", re.IGNORECASE)
_NORMALS = ("nx ny nz", "normal_x normal_y normal_z")
_UVS = ("s t", "u v", "texture_u texture_v", "texture_s texture_t")
_COLORS = ("red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b")
_CORNERS = ("vertex_indices", "vertex_index")


def ply_pictures(file: InputFile) -> list[str]:
    finder = SideFileFinder(file.source)
    return [finder.found_or_meant(name, file.path) for name in _texture_names(file.data)]


def ply_to_glb(context: MeshContext) -> bytes:
    file = context.file
    refuse_by_signature(file.data)
    elements = read_elements(file.data)
    vertex = elements.get("vertex", PlyElement(0))
    if (positions := _take(vertex, "x y z")) is None:
        raise bad_ply("it has no vertices with an x, a y and a z")
    uvs = _take(vertex, *_UVS)
    stated = {
        "NORMAL": _take(vertex, *_NORMALS),
        "TEXCOORD_0": None if uvs is None else from_top(uvs),
        "COLOR_0": _take_colors(vertex),
    }
    values = {name: rows for name, rows in stated.items() if rows is not None}
    if mesh := _polygons(elements, positions, values, context):
        parts = dict(weld_groups(mesh, context))
    else:
        parts = {0: cloud} if (cloud := point_cloud(positions, values, context)) else {}
    if not parts:
        raise bad_ply("it has nothing to draw")
    for name, element in elements.items():
        if element.values:  # what was used has been taken out
            context.lose("It goes without the properties {}.", *(f"{name} {each}" for each in element.values))
    materials = {
        at: StatedMaterial(name, maps={MapRole.COLOR: StatedMap(PictureReference((name,), file.path))})
        for at, name in enumerate(_texture_names(file.data))
    }
    if unused := [material.name for at, material in materials.items() if at not in parts]:
        context.lose("No face uses the textures {}.", *unused)
    leave_map_coordinates(list(parts.values()), context)
    writer, plain = MeshWriter(context), StatedMaterial()
    writer.add_object(context.stem, [(part, materials.get(at, plain)) for at, part in parts.items()])
    return writer.draft.pack()


def _texture_names(data: bytes) -> list[str]:
    return [found[1].strip().strip('"') for found in map(_TEXTURE.match, read_header(data)[0]) if found]


def _take(element: PlyElement, *spellings: str) -> Floats | None:
    """Takes out the first set of properties that is whole, as columns."""
    for names in map(str.split, spellings):
        if all(name in element.values and name not in element.lengths for name in names):
            return np.stack([element.values.pop(name) for name in names], axis=1, dtype=np.float64)
    return None


def _take_colors(element: PlyElement) -> Floats | None:
    """Linear RGBA."""
    first_names = [spelling.split()[0] for spelling in _COLORS]
    kind = next((each.value_type for each in element.properties if each.name in first_names), "")
    if (colors := _take(element, *_COLORS)) is None:
        return None
    alpha = _take(element, "alpha", "diffuse_alpha", "a")
    # Wider types mostly hold 0 to 255 all the same, and floats may too.
    peak = np.nan_to_num(colors).max()
    full = 65535 if peak > 255 else 1 if kind in "efd" and peak <= 2 else 255
    alpha = np.ones((len(colors), 1)) if alpha is None else alpha / (full if (alpha > 1).any() else 1)
    rgba = np.hstack((srgb_to_linear(np.clip(colors / full, 0, 1)), alpha))
    # Blender writes four zeros for the vertices of an object that has no colours.
    return np.where(rgba.any(axis=1, keepdims=True), rgba, np.nan) if alpha.any() else rgba


def _polygons(
    elements: dict[str, PlyElement], positions: Floats, values: dict[str, Floats], context: MeshContext
) -> PolygonMesh | None:
    face = elements.get("face", PlyElement(0))
    if faces := _take_corners(face, len(positions)):
        vertices, sizes = faces
    elif strips := _take_corners(elements.get("tristrips", PlyElement(0)), len(positions), least=-1):
        face, vertices = PlyElement(0), _unstripped(*strips)
        sizes = np.full(len(vertices) // 3, 3)
    else:
        return None
    at_corners: dict[str, Floats] = {}
    if "texcoord" in face.lengths:
        uvs, lengths = face.values.pop("texcoord"), face.lengths["texcoord"]
        whole = lengths == 2 * sizes
        if lengths[~whole].any():
            context.lose("UVs that do not match their face's corners were dropped.")
        by_vertex = values.get("TEXCOORD_0", np.full((len(positions), 2), np.nan))
        rows = at_corners["TEXCOORD_0"] = by_vertex[vertices]
        rows[np.repeat(whole, sizes)] = from_top(uvs[np.repeat(whole, lengths)].reshape(-1, 2).astype(float))
    if "COLOR_0" not in values and (colors := _take_colors(face)) is not None:
        at_corners["COLOR_0"] = np.repeat(colors, sizes, axis=0)
    if "NORMAL" not in values and (normals := _take(face, *_NORMALS)) is not None:
        at_corners["NORMAL"] = np.repeat(normals, sizes, axis=0)
    textures = _take(face, "texnumber")
    groups = np.zeros(len(sizes)) if textures is None else np.clip(np.nan_to_num(textures[:, 0]), -1, 2**20)
    return PolygonMesh(positions, vertices, sizes, groups.astype(np.intp), at_corners, vertex_values=values)


def _take_corners(element: PlyElement, count: int, least: int = 0) -> tuple[Ints, Ints] | None:
    """Each corner's vertex, and each row's number of corners."""
    if (name := next((each for each in _CORNERS if each in element.lengths), None)) is None:
        return None
    vertices = element.values.pop(name)
    if len(vertices) and not (vertices.min() >= least and vertices.max() < count):
        raise bad_ply("a face names a vertex that the file does not have")
    return vertices.astype(np.intp), element.lengths[name]


def _unstripped(vertices: Ints, sizes: Ints) -> Ints:
    """The corners of the triangles of strips. Each row is a strip, and -1 starts another."""
    vertices = np.insert(vertices, np.cumsum(sizes) - sizes, -1)
    places = np.arange(len(vertices))
    in_strip = places - np.maximum.accumulate(np.where(vertices < 0, places, 0))
    ends = places[in_strip >= 3]
    odd = in_strip[ends] % 2
    triangles = np.stack((vertices[ends - 1 - odd], vertices[ends - 2 + odd], vertices[ends]), axis=1)
    # A repeated vertex only joins two strips.
    corners: Ints = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)].reshape(-1)
    return corners
