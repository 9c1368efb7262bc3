"""STL, binary and text."""

import re

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.color import srgb_to_linear
from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.formats.mesh.context import MeshContext
from asset_studio.formats.mesh.geometry import PolygonMesh, require_count, weld_groups
from asset_studio.formats.mesh.material import StatedMaterial
from asset_studio.formats.mesh.text import model_text, parse_numbers, respelt
from asset_studio.formats.mesh.writer import MeshWriter, leave_map_coordinates

_HEADER = 84
_FACET = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("color", "<u2")])
_SOLID = re.compile(rb"^[ \t]*solid\b(.*)", re.MULTILINE | re.IGNORECASE)
_VERTEX_OR_END = re.compile(rb"vertex\s+(\S+\s+\S+\s+\S+)|endloop")


def stl_to_glb(context: MeshContext) -> bytes:
    data = context.file.data
    refuse_by_signature(data)
    names, mesh = _read_text(data, context) if _is_text(data) else ([""], _read_binary(data, context))
    # The stated normals are often zero, and the order of the corners says the same.
    mesh.smoothing = np.zeros_like(mesh.sizes)
    parts = dict(weld_groups(mesh, context))
    if not parts:
        raise _bad("it has no triangles")
    leave_map_coordinates(list(parts.values()), context)
    context.note("STL states no unit or up axis: its numbers were taken as metres, with Y up.")
    writer, plain = MeshWriter(context), StatedMaterial()
    for solid, part in parts.items():
        writer.add_object(names[solid] or context.stem, [(part, plain)])
    return writer.draft.pack()


def _is_text(data: bytes) -> bool:
    """Binary files often begin with "solid" too, so their length and their zero bytes decide."""
    if len(data) == _HEADER + _FACET.itemsize * int.from_bytes(data[80:_HEADER], "little"):
        return False
    return b"\0" not in data[:512] or data.startswith((b"\xff\xfes\0o\0", b"\xfe\xff\0s\0o"))


def _read_binary(data: bytes, context: MeshContext) -> PolygonMesh:
    room, spare = divmod(len(data) - _HEADER, _FACET.itemsize)
    # A writer that streams cannot go back to fill in the count.
    count = int.from_bytes(data[80:_HEADER], "little") or (0 if spare else room)
    if room < 0 or count > room:
        raise _bad(
            f"it is cut off or is no STL file: it has room for {max(room, 0):,} of {count:,} triangles"
        )
    require_count(3 * count, "corners of faces")
    if room > count:
        context.lose("What follows its stated number of triangles was dropped.")
    facets = np.frombuffer(data, _FACET, count, _HEADER)
    positions = facets["corners"].reshape(-1, 3).astype(np.float64)
    mesh = PolygonMesh(positions, np.arange(3 * count), np.full(count, 3), np.zeros(count, np.intp))
    if (colors := _facet_colors(data[:80], facets["color"])) is not None:
        mesh.values["COLOR_0"] = np.repeat(srgb_to_linear(colors), 3, axis=0)
    elif count and np.ptp(facets["color"]):
        context.lose("Its triangles' attribute words, which are not marked as colours, were dropped.")
    return mesh


def _facet_colors(header: bytes, words: np.ndarray) -> Floats | None:
    """Five bits a channel. NaN stands for a triangle with no colour."""
    channels, flag = (words[:, None] >> np.array([0, 5, 10]) & 31) / 31, (words >> 15 > 0)[:, None]
    overall = header.partition(b"COLOR=")[2][:3]
    if len(overall) == 3:
        # Materialise Magics: red comes first, and the flag asks for the header's colour.
        return np.where(flag | (not words.any()), np.frombuffer(overall, np.uint8) / 255, channels)
    # VisCAM and SolidView: blue comes first, and the flag says that there is a colour.
    return np.where(flag, channels[:, ::-1], np.nan) if flag.any() else None


def _read_text(data: bytes, context: MeshContext) -> tuple[list[str], PolygonMesh]:
    _, *pieces = _SOLID.split(model_text(data))
    if not pieces:
        raise _bad("it is not an STL file")
    names, corners, sizes = [], [], []
    for name, body in zip(pieces[::2], pieces[1::2], strict=True):
        if b"facet normal" in name.lower():  # all on one line
            name, body = name[: name.lower().index(b"facet normal")], name + body
        body = body.lower()
        found = _VERTEX_OR_END.findall(body)
        ends = np.flatnonzero(np.fromiter(map(len, found), np.intp, len(found)) == 0)
        if found and found[-1]:
            raise _bad("it is cut off inside a triangle")
        if b"color " in body:
            context.lose('Its "color" statements were dropped.')
        names.append(name.strip().decode())
        corners += found
        sizes.append(np.diff(ends, prepend=-1) - 1)
    all_sizes = np.concatenate(sizes)
    if b"endsolid" not in body and b"end solid" not in body:
        context.lose('It ends with no "endsolid", so it may lack its last triangles.')
    try:
        positions = parse_numbers(respelt(b"\n".join(corners))).reshape(all_sizes.sum(), 3)
    except ValueError as error:
        raise _bad("a vertex has a value that is not a number") from error
    solids = np.repeat(np.arange(len(sizes)), list(map(len, sizes)))
    return names, PolygonMesh(positions, np.arange(len(positions)), all_sizes, solids)


def _bad(cause: str) -> AssetError:
    return AssetError("bad-stl", cause, "Export or download it again.")
