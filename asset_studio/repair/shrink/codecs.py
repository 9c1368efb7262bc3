"""Draco and meshopt, for a game that has their decoders."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from asset_studio.core.arrays import AnyArray, Ints, distinct_rows
from asset_studio.core.gltf.compression import decode_draco
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import DRACO, MESHOPT, Json, require
from asset_studio.repair.shrink.storage import DataBlock, SharedView, Use, describe

_DRACO_JSON, _MESHOPT_JSON = 200, 150  # bytes
_DRACO_KINDS = {0: "POSITION", 1: "NORMAL", 3: "TEXCOORD_0"}
_FIRST_GENERIC = 8
_MODES = {Use.TRIANGLES: "TRIANGLES", Use.OTHER_INDICES: "INDICES"}


def store_as_draco(draft: Draft, entry: Json, blocks: Mapping[str, DataBlock], corners: Ints) -> Ints | None:
    """The new number of each vertex, or -1. None, with nothing changed, where Draco does not suit or pay."""
    import DracoPy

    plain = sum(each.values.nbytes for each in blocks.values()) + 2 * len(corners)
    exponent = blocks["POSITION"].exponent if "POSITION" in blocks else None
    if exponent is None or len(corners) % 3 or any(each.values.shape[1] > 4 for each in blocks.values()):
        return None
    # Its encoder takes no signed integers, and quantises these three in its own way.
    blocks = {
        name: replace(each, values=each.floats, normalized=False)
        if name in _DRACO_KINDS.values() or each.values.dtype.kind == "i"
        else each
        for name, each in blocks.items()
    }
    ids = {name: at for at, name in enumerate(blocks, _FIRST_GENERIC) if name not in _DRACO_KINDS.values()}
    points, step = blocks["POSITION"].values, 2.0**exponent
    origin = points.min(axis=0)
    bits = max(int(np.ptp(points, axis=0).max() / step).bit_length(), 1)
    normals, uvs = (
        blocks[name].values.astype(float) if name in blocks else None for name in ("NORMAL", "TEXCOORD_0")
    )
    try:
        stream = DracoPy.encode(
            points,
            corners.astype(np.uint32).reshape(-1, 3),
            quantization_bits=bits,
            quantization_range=(2**bits - 1) * step,
            quantization_origin=origin.tolist(),
            compression_level=7,
            normals=normals,
            normal_quantization_bits=10,
            tex_coord=uvs,
            tex_coord_quantization_bits=14 + (0 if uvs is None else min(int(np.ptp(uvs)).bit_length(), 10)),
            generic_attributes={at: np.ascontiguousarray(blocks[name].values) for name, at in ids.items()}
            or None,
        )
    except DracoPy.EncodingFailedException:  # as where no triangle has an area
        return None
    if len(stream) + _DRACO_JSON >= plain:
        return None
    found, triangles = decode_draco(memoryview(stream))
    ids |= {_DRACO_KINDS[each.kind]: at for at, each in found.items() if each.kind in _DRACO_KINDS}
    decoded = {
        name: replace(each, values=found[ids[name]].stored_as(each.values.dtype))
        for name, each in blocks.items()
    }
    if triangles is None or not len(triangles):
        return None
    for name, block in decoded.items():
        entry["attributes"][name] = draft.append("accessors", describe(block, name == "POSITION"))
    indices = DataBlock(triangles.astype("u2" if triangles.max() < 65535 else "u4")[:, None], "SCALAR")
    entry["indices"] = draft.append("accessors", describe(indices))
    packed = {"bufferView": draft.add_view(stream), "attributes": ids}
    entry["extensions"] = (entry.get("extensions") or {}) | {require(draft.json, DRACO): packed}
    return _matched(blocks, decoded, step)


def _matched(old: Mapping[str, DataBlock], new: Mapping[str, DataBlock], step: float) -> Ints:
    """For each old vertex, a new one that lies and is weighted as it was, or -1."""

    def rows(blocks: Mapping[str, DataBlock]) -> AnyArray:
        rig = (each.values for name, each in blocks.items() if name.startswith(("JOINTS", "WEIGHTS")))
        return np.hstack([np.rint(blocks["POSITION"].values / step), *rig], dtype=np.float32)

    count = len(new["POSITION"].values)
    firsts, kinds = distinct_rows(np.vstack([rows(new), rows(old)]))
    matches = firsts[kinds[count:]]
    return np.where(matches < count, matches, -1)


def store_as_meshopt(json: Json, binary: bytes, views: Iterable[SharedView]) -> bytes:
    """The buffer of a finished draft, with each view encoded where that pays. It edits `json` to match."""
    by_entry = {id(each.entry): each for each in views}
    packed, unpacked = bytearray(), 0
    for entry in json.get("bufferViews") or ():
        data = binary[entry["byteOffset"] :][: entry["byteLength"]]
        packed += bytes(-len(packed) % 4)
        entry["byteOffset"] = len(packed)
        coded, keys = _encoded(by_entry[id(entry)]) if id(entry) in by_entry else (data, {})
        if keys and len(coded) + _MESHOPT_JSON < len(data):
            place = {"buffer": 0, "byteOffset": len(packed), "byteLength": len(coded)}
            entry |= {"buffer": 1, "byteOffset": unpacked, "extensions": {MESHOPT[0]: place | keys}}
            data, unpacked = coded, unpacked + len(data) + -len(data) % 4
        packed += data
    if unpacked:
        fallback = {"byteLength": unpacked, "extensions": {require(json, MESHOPT[0]): {"fallback": True}}}
        json["buffers"] = [json["buffers"][0] | {"byteLength": len(packed)}, fallback]
    return bytes(packed)


def _encoded(view: SharedView) -> tuple[bytes, Json]:
    import meshopt

    mode, count = _MODES.get(view.use, "ATTRIBUTES"), len(view.data) // view.stride
    keys = {"byteStride": view.stride, "count": count, "mode": mode}
    if mode != "ATTRIBUTES" and view.stride > 1:
        indices = np.frombuffer(view.data, f"<u{view.stride}").astype(np.uint32)
        return bytes(meshopt.encode_gltf_buffer(indices, mode)), keys
    if view.stride % 4 or view.stride > 256:
        return b"", {}
    words: AnyArray = np.frombuffer(view.data, "<u4")
    if view.exponents:
        exponents = np.repeat(*np.array(view.exponents, np.int32).T)
        words = np.ldexp(words.view("<f4"), -exponents).astype(np.int32) & 0xFFFFFF | exponents << 24
        keys["filter"] = "EXPONENTIAL"
    return bytes(meshopt.encode_gltf_buffer(words.reshape(count, -1), "ATTRIBUTES")), keys
