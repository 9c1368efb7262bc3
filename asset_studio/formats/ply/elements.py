"""The elements of a PLY file as arrays, whether it is text or binary."""

import re
import struct
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from asset_studio.core.arrays import AnyArray, Ints
from asset_studio.core.errors import AssetError
from asset_studio.formats.mesh.geometry import require_count
from asset_studio.formats.mesh.polygons import places_in_runs
from asset_studio.formats.mesh.text import model_text, parse_numbers, respelt

_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*ply[ \t]*(\r\n|\n|\r)", re.IGNORECASE)
_ORDERS = {"ascii": "", "binary_little_endian": "<", "binary_big_endian": ">"}
_TYPES = {
    "char": "b",
    "uchar": "B",
    "short": "h",
    "ushort": "H",
    "int": "i",
    "uint": "I",
    "int8": "b",
    "uint8": "B",
    "int16": "h",
    "uint16": "H",
    "int32": "i",
    "uint32": "I",
    "int64": "q",
    "uint64": "Q",
    "half": "e",
    "float": "f",
    "double": "d",
    "float16": "e",
    "float32": "f",
    "float64": "d",
}
_LONGEST_HEADER = 2**20


class PlyProperty(NamedTuple):
    """One column of an element. The types are `struct`'s letters."""

    name: str
    value_type: str
    length_type: str = ""
    """Empty unless it is a list."""


@dataclass(slots=True)
class PlyElement:
    """One table of a PLY file, such as its vertices."""

    count: int
    properties: list[PlyProperty] = field(default_factory=list)
    values: dict[str, AnyArray] = field(default_factory=dict)
    """By property. The lists of all rows follow one another."""
    lengths: dict[str, Ints] = field(default_factory=dict)
    """Of each row's list, by property."""


def bad_ply(cause: str) -> AssetError:
    return AssetError("bad-ply", cause, "Export or download it again.")


def read_header(data: bytes) -> tuple[list[str], int]:
    """Its lines between "ply" and "end_header", and where the body starts."""
    if (start := _START.match(data)) is None:
        raise bad_ply("it is not a PLY file")
    # Only the header's own line ending is skipped: a binary body may begin with such a byte.
    ending = rb"\r" if start[1] == b"\r" else rb"\r?\n"
    end = re.search(rb"[\r\n][ \t]*end_header[ \t]*" + ending, data[:_LONGEST_HEADER])
    if end is None:
        raise bad_ply("its header has no end")
    return model_text(data[start.end() : end.start()]).decode().split("\n"), end.end()


def read_elements(data: bytes) -> dict[str, PlyElement]:
    lines, at = read_header(data)
    order, elements = _declared(lines)
    if not order:
        # Text is read as a binary body in which every value is a double.
        try:
            data, at = parse_numbers(respelt(data[at:].rstrip(b"\0\x1a"))).tobytes(), 0
        except ValueError as error:
            raise bad_ply("it has a value that is not a number") from error
    for name, element in elements.items():
        require_count(element.count, f'rows of "{name[:40]}"')
        layout = [
            PlyProperty(label, order + value, length and order + length)
            if order
            else PlyProperty(label, "=d", length and "=d")
            for label, value, length in element.properties
        ]
        try:
            at = _read_rows(element, layout, data, at)
        except (struct.error, ValueError, OverflowError) as error:
            raise bad_ply(f'it is cut off, or its "{name[:40]}" rows do not match its header') from error
    return elements


def _declared(lines: list[str]) -> tuple[str, dict[str, PlyElement]]:
    order, elements, element = None, dict[str, PlyElement](), PlyElement(0)
    for line in lines:
        match line.lower().split():
            case ["format", form, *_] if form in _ORDERS:
                order = _ORDERS[form]
            case ["element", name, count] if re.fullmatch("[0-9]{1,18}", count) and name not in elements:
                element = elements[name] = PlyElement(int(count))
            case ["property", "list", length, value, name] if {length, value} <= _TYPES.keys():
                element.properties.append(PlyProperty(name, _TYPES[value], _TYPES[length]))
            case ["property", value, name] if value in _TYPES:
                element.properties.append(PlyProperty(name, _TYPES[value]))
            case ["format" | "element" | "property", *_]:
                cause = f'its header has a line that cannot be read: "{line.strip()[:60]}"'
                raise AssetError("bad-ply", cause, "Open it in MeshLab or Blender, and export it again.")
    if order is None:
        raise bad_ply("its header states no format")
    if any(len({each.name for each in one.properties}) < len(one.properties) for one in elements.values()):
        raise bad_ply("its header names a property twice")
    return order, elements


def _read_rows(element: PlyElement, layout: list[PlyProperty], data: bytes, at: int) -> int:
    """Fills the element in, and gives where the next starts."""
    if not element.count or not layout:
        return at
    lists = [each for each in layout if each.length_type]
    first, _ = _list_lengths(layout, data, at, 1)
    lengths = dict(zip((each.name for each in lists), first[0].tolist(), strict=True))
    fields: list[Any] = []
    for name, value, length in layout:
        fields += [(f"{name} length", length), (name, value, (lengths[name],))] if length else [(name, value)]
    row = np.dtype(fields)
    # Nearly always every row has the first one's shape, and then numpy reads them all at once.
    if at + row.itemsize * element.count <= len(data):
        rows = np.frombuffer(data, row, element.count, at)
        if all((rows[f"{name} length"] == length).all() for name, length in lengths.items()):
            element.values = {each.name: rows[each.name].reshape(-1) for each in layout}
            element.lengths = {name: np.full(element.count, length) for name, length in lengths.items()}
            return at + rows.nbytes
    if not lists:
        raise ValueError
    return _read_uneven_rows(element, layout, data, at)


def _read_uneven_rows(element: PlyElement, layout: list[PlyProperty], data: bytes, at: int) -> int:
    lengths, end = _list_lengths(layout, data, at, element.count)
    element.lengths = dict(zip((each.name for each in layout if each.length_type), lengths.T, strict=True))
    counts = [element.lengths.get(each.name, np.ones(element.count, np.intp)) for each in layout]
    sizes = [(struct.calcsize(each.length_type), struct.calcsize(each.value_type)) for each in layout]
    row_sizes = np.sum(
        [head + size * count for (head, size), count in zip(sizes, counts, strict=True)], axis=0
    )
    places = at + np.cumsum(row_sizes) - row_sizes
    for each, count, (head, size) in zip(layout, counts, sizes, strict=True):
        require_count(int(count.sum()), "values in one property")
        # A view in which a value starts at every byte.
        anywhere: AnyArray = np.ndarray(max(len(data) - size + 1, 0), each.value_type, data, strides=1)
        element.values[each.name] = anywhere[np.repeat(places + head, count) + size * places_in_runs(count)]
        places = places + head + size * count
    return end


def _list_lengths(layout: list[PlyProperty], data: bytes, at: int, rows: int) -> tuple[Ints, int]:
    """(rows, lists), and where the rows end. Only a row's own lengths say where the next starts."""
    steps, gap = [], 0
    for _, value, length in layout:
        if length:
            steps.append(
                (gap, struct.Struct(length).unpack_from, struct.calcsize(length), struct.calcsize(value))
            )
        gap = 0 if length else gap + struct.calcsize(value)
    lengths = []
    for _ in range(rows):
        for before, unpack, head, size in steps:
            if (count := int(unpack(data, at + before)[0])) < 0:
                raise ValueError
            lengths.append(count)
            at += before + head + count * size
        at += gap
    if at > len(data):
        raise ValueError
    return np.array(lengths, np.intp).reshape(rows, len(steps)), at
