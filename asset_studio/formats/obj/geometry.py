"""The geometry of a Wavefront OBJ file, as indexed triangles."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.core.color import srgb_to_linear
from asset_studio.core.errors import AssetError
from asset_studio.formats.polygons import polygon_normals, triangulate

_CORNER = re.compile(r"(-?\d{1,15})(?:/(-?\d{1,15})?)?(?:/(-?\d{1,15})?)?")
_TWO_SLASHES = re.compile(r"/[^ /]*/")
_SCAN_FACES = 20_000
"""With more faces than this, and no word on normals or smoothing, a mesh is a scan and is shaded smooth."""
_UNSTATED = -1


@dataclass(frozen=True, slots=True, eq=False)
class FaceGroup:
    """The faces of one object that share a material."""

    object_name: str
    material: str
    attributes: dict[str, Floats]
    """By glTF name."""
    indices: Ints


@dataclass(slots=True)
class _Faces:
    """The face lines of one group, before they are parsed."""

    lines: list[str] = field(default_factory=list)
    states: list[tuple[int, int, int, int]] = field(default_factory=list)
    """At each face: how many positions, UVs and normals came before it, and its smoothing group."""


def read_groups(text: str) -> tuple[list[FaceGroup], bool]:
    """The parts, and whether lines, points or curves were passed over."""
    rows: dict[str, list[str]] = {"v": [], "vt": [], "vn": []}
    groups: dict[tuple[str, str], _Faces] = defaultdict(_Faces)
    smoothing_groups = {"off": 0, "0": 0}
    object_name, material, smoothing, passed_over = "", "", _UNSTATED, False
    for line in text.replace("\\\n", " ").replace("\t", " ").split("\n"):
        keyword, _, rest = line.strip().partition(" ")
        if keyword in rows:
            rows[keyword].append(rest.partition("#")[0])
        elif keyword == "f":
            faces = groups[object_name, material]
            faces.lines.append(rest.partition("#")[0])
            faces.states.append((len(rows["v"]), len(rows["vt"]), len(rows["vn"]), smoothing))
        elif keyword == "o" or (keyword == "g" and not object_name):
            object_name = rest.strip()
        elif keyword == "usemtl":
            material = rest.strip()
        elif keyword == "s":
            smoothing = smoothing_groups.setdefault(rest.strip(), len(smoothing_groups))
        elif keyword in ("l", "p", "curv", "surf"):
            passed_over = True
    tables = _Tables(rows)
    is_scan = sum(len(faces.lines) for faces in groups.values()) > _SCAN_FACES
    parts = [part for key, faces in groups.items() if (part := _part(*key, faces, tables, is_scan))]
    if not parts:
        raise _bad("it has no faces")
    return parts, passed_over


class _Tables:
    """The vertex values that faces refer to by number."""

    def __init__(self, rows: dict[str, list[str]]) -> None:
        vertices = _numbers(rows["v"], 6, fill=1.0)
        self.positions = vertices[:, :3]
        colored = any(len(row.split()) >= 6 for row in rows["v"][:1] + rows["v"][-1:])
        colors = vertices[:, 3:] / (255 if vertices[:, 3:].max(initial=0) > 2 else 1)
        self.colors = srgb_to_linear(np.clip(colors, 0, 1)) if colored and colors.min() < 1 else None
        # OBJ counts V from the bottom, glTF from the top.
        self.uvs = _numbers(rows["vt"], 2) * (1, -1) + (0, 1)
        self.normals = _numbers(rows["vn"], 3)


def _numbers(rows: Sequence[str], width: int, fill: float = 0.0) -> Floats:
    words = " ".join(rows).split()
    counts = np.fromiter(map(len, map(str.split, rows)), np.intp, len(rows))
    try:
        values = np.array(words, np.float64)
    except ValueError as error:
        raise _bad("a vertex has a value that is not a number") from error
    table = np.full((len(rows), max(width, min(counts.max(initial=0), 8))), fill)
    column = np.arange(len(values)) - np.repeat(np.cumsum(counts) - counts, counts)
    kept = column < table.shape[1]
    table[np.repeat(np.arange(len(rows)), counts)[kept], column[kept]] = values[kept]
    # Exporters write "nan" for the normals of faces with no area.
    numbers: Floats = np.clip(np.nan_to_num(table[:, :width]), -1e18, 1e18)
    return numbers


def _part(object_name: str, material: str, faces: _Faces, tables: _Tables, is_scan: bool) -> FaceGroup | None:
    sizes = np.fromiter(map(len, map(str.split, faces.lines)), np.intp, len(faces.lines))
    states = np.repeat(np.array(faces.states), sizes, axis=0)
    corners = _corners(faces.lines, states[:, :3], tables)
    whole = np.repeat(sizes >= 3, sizes)
    corners, smoothing, sizes = corners[whole], states[whole, 3], sizes[sizes >= 3]
    if not len(sizes):
        return None
    vertex, uv, normal = corners.T
    positions = tables.positions[vertex]
    smoothing = np.where(smoothing == _UNSTATED, int(is_scan), smoothing)
    # Index -1, for a corner that names none, finds the added row.
    normals = np.vstack((tables.normals, (0, 0, 0)))[normal]
    if (unset := ~normals.any(axis=1)).any():
        normals[unset] = _made_normals(positions, sizes, vertex, smoothing)[unset]
    attributes = {"POSITION": positions, "NORMAL": _unit(normals)}
    if (uv >= 0).any():
        attributes["TEXCOORD_0"] = np.vstack((tables.uvs, (0, 0)))[uv]
    if tables.colors is not None:
        attributes["COLOR_0"] = tables.colors[vertex]
    rows = np.hstack(list(attributes.values())).astype(np.float32)
    _, first, shared = np.unique(rows.view(f"V{rows[0].nbytes}"), return_index=True, return_inverse=True)
    welded = {name: values[first].astype(np.float32) for name, values in attributes.items()}
    return FaceGroup(
        object_name, material, welded, shared.reshape(-1)[triangulate(positions, sizes)].reshape(-1)
    )


def _corners(lines: Sequence[str], seen: Ints, tables: _Tables) -> Ints:
    """(corners, 3): the position, UV and normal of each, from 0, or -1 for none."""
    stated = _stated_corners(" ".join(lines), len(seen))
    corners: Ints = np.where(stated < 0, stated + seen, stated - 1)
    lengths = np.array([len(tables.positions), len(tables.uvs), len(tables.normals)])
    outside = (corners < 0) | (corners >= lengths)
    if outside[:, 0].any():
        raise _bad("a face names a vertex that the file does not have")
    corners[outside] = -1
    return corners


def _stated_corners(text: str, count: int) -> Ints:
    """(count, 3) as the file numbers them, with 0 for none."""
    slashes = text.split(None, 1)[0].count("/") if count else 0
    numbers = text.replace("//", "/0/").replace("/", " ")
    # Nearly always every corner has one form, which numpy reads ten times as fast as a pattern does.
    if (
        slashes < 3
        and text.count("/") == slashes * count
        and (slashes != 1 or _TWO_SLASHES.search(text) is None)
    ):
        with suppress(ValueError):
            table = np.fromstring(numbers, np.int64, sep=" ").reshape(count, slashes + 1)
            return np.pad(table, ((0, 0), (0, 2 - slashes)))
    found = _CORNER.findall(text)
    if len(found) != count:
        raise _bad("a face has a corner that is not a number")
    words = np.array(found, "S16").reshape(-1, 3)
    words[words == b""] = b"0"
    return words.astype(np.int64)


def _made_normals(positions: Floats, sizes: Ints, vertex: Ints, smoothing: Ints) -> Floats:
    """Each corner's: its face's, or in a smoothing group the sum over the faces around its vertex."""
    flat = np.repeat(polygon_normals(positions, sizes), sizes, axis=0)
    _, shared = np.unique(vertex * (smoothing.max() + 1) + smoothing, return_inverse=True)
    sums = np.stack([np.bincount(shared, axis) for axis in flat.T], axis=1)
    return np.where((smoothing > 0)[:, None], sums[shared], flat)


def _unit(normals: Floats) -> Floats:
    lengths = np.linalg.norm(normals, axis=1, keepdims=True)
    return np.where(lengths > 0, normals / np.where(lengths > 0, lengths, 1), (0, 1, 0))


def _bad(cause: str) -> AssetError:
    return AssetError("bad-obj", cause, "Export it again, as glTF Binary (.glb) if you can.")
