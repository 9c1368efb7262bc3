"""The geometry of a Wavefront OBJ file."""

import re
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.core.color import srgb_to_linear
from asset_studio.core.errors import AssetError
from asset_studio.formats.mesh.context import MeshContext
from asset_studio.formats.mesh.geometry import (
    UNSTATED,
    PolygonMesh,
    WeldedPart,
    from_top,
    is_sound,
    point_cloud,
    require_count,
    weld_groups,
)
from asset_studio.formats.mesh.polygons import places_in_runs
from asset_studio.formats.mesh.text import parse_numbers, places_of, respelt, word_starts, words_per_line
from asset_studio.formats.obj.statements import BulkLines, ObjStatement

_KEPT = ("o", "g", "s", "usemtl", "mtllib", "#MRGB")
_LINES_AND_CURVES = ("l", "p", "curv", "curv2", "surf")
_NO_NUMBER = re.compile(rb"(?<!\S)(?![-+]?(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?(?!\S))\S+")
_COMMENT = re.compile(rb"#[^\n]*")


class FaceOwner(NamedTuple):
    """The names that were in force at a face."""

    object_name: str = ""
    group: str = ""
    material: str = ""


def read_parts(
    bulk: dict[str, BulkLines], statements: list[ObjStatement], context: MeshContext
) -> dict[FaceOwner, WeldedPart]:
    """A file with only vertices is a point cloud."""
    vertices, widths = _table(bulk["v"], 7)
    if (widths < 3).any():
        context.lose("Its vertices of fewer than three numbers were filled up with zeros.")
    positions = np.where(np.arange(3) < widths[:, None], vertices[:, :3], 0)
    colors = _colors(vertices, widths, bulk["v"].numbers, statements, context)
    dropped = {each.keyword: None for each in statements if each.keyword not in _KEPT}
    has_curves = any(keyword in dropped for keyword in _LINES_AND_CURVES if keyword != "p")
    parts: dict[FaceOwner, WeldedPart] = {}
    if len(bulk["f"].numbers):
        owners, mesh = _polygons(bulk, statements, positions, context)
        if colors is not None:
            mesh.vertex_values["COLOR_0"] = colors
        parts = {owners[group]: part for group, part in weld_groups(mesh, context)}
    elif has_curves:
        cause = "it has only lines or curves, which are not read"
        raise AssetError("bad-obj", cause, "Turn them into a mesh, and export it again.")
    else:
        dropped.pop("p", None)
        values = {} if colors is None else {"COLOR_0": colors}
        if len(bulk["vn"].numbers) == len(positions):
            values["NORMAL"] = _table(bulk["vn"], 3)[0]
        if cloud := point_cloud(positions, values, context):
            parts = {FaceOwner(): cloud}
    if not parts:
        raise _bad("it has no face whose three corners are numbers" if len(positions) else "it has no faces")
    for keyword in dropped:
        if keyword in _LINES_AND_CURVES:
            context.lose("Its lines, points and curves were dropped.")
        else:
            context.lose("It goes without the OBJ statements {}.", keyword)
    return parts


def _table(lines: BulkLines, width: int) -> tuple[Floats, Ints]:
    """A row for each line, filled up with NaN; and how many numbers each line has."""
    require_count(len(lines.numbers), "vertices")
    text = respelt(lines.text)
    counts = words_per_line(text)
    try:
        values = parse_numbers(text).reshape(counts.sum())
    except ValueError:  # such a word costs only the faces that use it
        values = parse_numbers(_NO_NUMBER.sub(b"nan", text))
    table = np.full((len(counts), width), np.nan)
    if len(counts) and not np.ptp(counts):
        table[:, : counts[0]] = values.reshape(len(counts), counts[0])[:, :width]
    else:
        table[np.arange(width) < counts[:, None]] = values[places_in_runs(counts) < width]
    return table, counts


def _colors(
    vertices: Floats, widths: Ints, numbers: Ints, statements: list[ObjStatement], context: MeshContext
) -> Floats | None:
    """Linear RGBA, with NaN for a vertex that has none."""
    colors = np.where(widths[:, None] >= 6, vertices[:, 3:], np.nan)
    if (colors[:, :3] > 2).any():
        colors[:, :3] /= 255
    if (colors[:, 3] > 2).any():
        colors[:, 3] /= 255
    # ZBrush follows each tool's vertices with their paint, as hexadecimal mask, red, green and blue.
    blocks = defaultdict(list)
    for each in statements:
        if each.keyword == "#MRGB":
            blocks[int(np.searchsorted(numbers, each.number))].append(each.rest)
    digits = {end: "".join(lines) for end, lines in blocks.items()}
    if sum(map(len, digits.values())) == 8 * len(colors):
        digits = {len(colors): "".join(digits.values())}
    for end, block in digits.items():
        try:
            paint = np.frombuffer(bytes.fromhex(block), np.uint8).reshape(-1, 4)
            colors[max(end - len(paint), 0) : end, :3] = paint[:, 1:].reshape(min(end, len(paint)), 3) / 255
        except ValueError:
            context.lose('Its "#MRGB" colours were dropped where they do not match its vertices.')
            continue
        if (paint[:, 0] != paint[:1, 0]).any():
            context.lose('The mask in its "#MRGB" lines was dropped.')
    if np.isnan(colors).all():
        return None
    colors[:, :3] = srgb_to_linear(np.clip(colors[:, :3], 0, 1))
    return colors


def _polygons(
    bulk: dict[str, BulkLines], statements: list[ObjStatement], positions: Floats, context: MeshContext
) -> tuple[list[FaceOwner], PolygonMesh]:
    faces = bulk["f"]
    text = _COMMENT.sub(b"", faces.text) if b"#" in faces.text else faces.text
    sizes = words_per_line(text)
    require_count(int(sizes.sum()), "corners of faces")
    stated, found = _corners(text), {}
    for column, keyword in enumerate(("v", "vt", "vn")):
        numbers, index = bulk[keyword].numbers, stated[:, column] - 1
        if (backwards := index < -1).any():
            index[backwards] += 1 + np.repeat(np.searchsorted(numbers, faces.numbers), sizes)[backwards]
        outside = (index < 0) | (index >= len(numbers))
        if keyword == "v" and outside.any():
            raise _bad("a face names a vertex that the file does not have")
        if stated[outside, column].any():
            context.lose("Faces name {} lines that the file does not have, and go without them.", keyword)
        found[keyword] = np.where(outside, -1, index)
    owners, groups, smoothing = _face_states(statements, faces.numbers)
    mesh = PolygonMesh(positions, found["v"], sizes, groups, smoothing=smoothing)
    # Index -1, for a corner that names none, finds the added row.
    if (found["vt"] >= 0).any():
        uvs, widths = _table(bulk["vt"], 2)
        uvs[widths < 2, 1] = 0
        if not (sound := is_sound(uvs)).all():
            context.lose("Its UVs that are not numbers became 0.")
        uvs[~sound] = 0
        mesh.values["TEXCOORD_0"] = np.vstack((from_top(uvs), [np.nan] * 2))[found["vt"]]
    if (found["vn"] >= 0).any():
        mesh.values["NORMAL"] = np.vstack((_table(bulk["vn"], 3)[0], [np.nan] * 3))[found["vn"]]
    return owners, mesh


def _corners(text: bytes) -> Ints:
    """(corners, 3): the position, UV and normal of each as the file numbers them, with 0 for none."""
    text = text.replace(b"//", b"/0/").replace(b"/ ", b"/0 ").replace(b"/\n", b"/0\n")
    slashes = places_of("/", text)
    counts = np.diff(np.searchsorted(slashes, word_starts(text)), append=len(slashes)) + 1
    corners = np.zeros((len(counts), 3), np.int64)
    try:
        corners[np.arange(3) < counts[:, None]] = parse_numbers(text.replace(b"/", b" "), np.int64).reshape(
            counts.sum()
        )
    except ValueError as error:
        raise _bad("a face has a corner that is not a number") from error
    return corners


def _face_states(statements: list[ObjStatement], faces: Ints) -> tuple[list[FaceOwner], Ints, Ints]:
    """The owners, and each face's owner and smoothing group."""
    owner, smoothing = FaceOwner(), UNSTATED
    smoothing_groups = {"off": 0, "0": 0, "": 0}
    numbers, owners, smoothings = [-1], [owner], [smoothing]
    for number, keyword, rest in statements:
        rest = rest.partition(" #")[0].strip()
        if keyword == "o":
            owner = FaceOwner(rest, "", owner.material)
        elif keyword == "g":
            owner = owner._replace(group=rest)
        elif keyword == "usemtl":
            owner = owner._replace(material=rest)
        elif keyword == "s":
            smoothing = smoothing_groups.setdefault(rest.lower(), len(smoothing_groups))
        numbers.append(number)
        owners.append(owner)
        smoothings.append(smoothing)
    indices = {each: at for at, each in enumerate(dict.fromkeys(owners))}
    latest = np.searchsorted(numbers, faces) - 1
    return list(indices), np.array([indices[each] for each in owners])[latest], np.array(smoothings)[latest]


def _bad(cause: str) -> AssetError:
    return AssetError("bad-obj", cause, "Export it again, as glTF Binary (.glb) if you can.")
