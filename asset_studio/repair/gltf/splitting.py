"""Replaces a part's triangles by pieces of them, with every attribute interpolated."""

from collections.abc import Mapping

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats, Ints, distinct_rows
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart, has_triangles

_STEPS = 2**20  # corners closer than one of these, as a share of their triangle, are one vertex


def split_triangles(part: DraftPart, faces: Ints, weights: Floats, apart: AnyArray | None = None) -> Ints:
    """Makes triangle i the piece of old triangle `faces[i]` whose corners have the barycentric `weights[i]`.

    `np.eye(3)` keeps a triangle whole, and one that is not in `faces` is dropped. Corners at one place on an
    old vertex or edge share a new vertex, unless their rows of `apart`, (pieces, 3, columns), differ.
    Returns the new number of each old vertex, or -1 if it is gone.
    """
    corners, shares, firsts, kinds = _new_vertices(part, faces, weights, apart)
    corners, shares = corners[firsts], shares[firsts]
    numbers = np.full(part.count, -1, np.intp)
    whole = np.flatnonzero(shares.max(axis=1, initial=0) == 1)
    numbers[corners[whole, shares[whole].argmax(axis=1)]] = whole
    blend_vertices(part, corners, shares, kinds.reshape(-1, 3))
    return numbers


def count_split(part: DraftPart, faces: Ints, weights: Floats, apart: AnyArray | None = None) -> int:
    """How many vertices `split_triangles` would leave."""
    return len(_new_vertices(part, faces, weights, apart)[2])


def blend_vertices(part: DraftPart, corners: Ints, shares: Floats, triangles: Ints) -> None:
    """Makes vertex i the mix of old vertices `corners[i]` by `shares[i]`. `triangles` counts in the new."""
    influences = _blended_influences(part, corners, shares)
    nearest = np.take_along_axis(corners, shares.argmax(axis=1)[:, None], axis=1)[:, 0]
    for group in (part.attributes, *part.targets):
        for name, array in group.items():
            if array.dtype.kind != "f" or name.startswith(("JOINTS_", "WEIGHTS_", "_BATCHID", "_FEATURE_ID")):
                group[name] = array[nearest]
                continue
            # Offsets from one corner, so that a value that all three share stays exact.
            base = array[nearest]
            offsets = np.where(shares[..., None] > 0, array[corners] - base[:, None], 0)
            group[name] = (base + np.einsum("vc,vcn->vn", shares, offsets)).astype(array.dtype)
            if name == "TANGENT":
                group[name][:, 3:] = base[:, 3:]
    part.attributes |= influences
    part.triangles = triangles


def vertex_map(draft: Draft, numbers: Mapping[DraftPart, Ints]) -> dict[tuple[int, int], Ints]:
    """For `Done`, from what `split_triangles` returned. A part that is not named kept its vertices."""
    by_entry = {id(part.entry): each for part, each in numbers.items()}
    found = {}
    for node in draft.mesh_nodes():
        entries = (entry for _, _, entry in draft.primitives([draft.json["nodes"][node]["mesh"]]))
        for place, entry in enumerate(filter(has_triangles, entries)):
            count = draft.json["accessors"][entry["attributes"]["POSITION"]]["count"]
            found[node, place] = by_entry[id(entry)] if id(entry) in by_entry else np.arange(count)
    return found


def _new_vertices(
    part: DraftPart, faces: Ints, weights: Floats, apart: AnyArray | None
) -> tuple[Ints, Floats, Ints, Ints]:
    """Each corner's old vertices and their shares, the first corner of each new vertex, and each one's."""
    steps = np.rint(weights.reshape(-1, 3).clip(0, 1) * _STEPS)
    corners = np.where(steps > 0, part.triangles[faces].repeat(3, axis=0), 0)
    order = np.argsort(np.where(steps > 0, corners, part.count), axis=1)
    corners, steps = np.take_along_axis(corners, order, axis=1), np.take_along_axis(steps, order, axis=1)
    columns = [corners, steps, *([] if apart is None else [apart.reshape(len(steps), apart.shape[-1])])]
    firsts, kinds = distinct_rows(np.hstack(columns, dtype=np.float32 if part.count < 2**24 else float))
    return corners, steps / steps.sum(axis=1, keepdims=True).clip(1), firsts, kinds


def _blended_influences(part: DraftPart, corners: Ints, shares: Floats) -> dict[str, AnyArray]:
    """A vertex between others gets their strongest joints, as many as the part has room for."""
    have = part.attributes
    sets = sorted(name[7:] for name in have if name.startswith("JOINTS_") and f"WEIGHTS_{name[7:]}" in have)
    if not sets:
        return {}
    old_joints, old_weights = (
        np.hstack([have[kind + each] for each in sets]) for kind in ("JOINTS_", "WEIGHTS_")
    )
    width, first = old_joints.shape[1], corners[np.arange(len(corners)), shares.argmax(axis=1)]
    joints, weights = old_joints[first], old_weights[first].astype(np.float32)
    mixed = np.flatnonzero(shares.max(axis=1, initial=0) < 1)
    named = old_joints[corners[mixed]].reshape(len(mixed), width * corners.shape[1])
    given = (old_weights[corners[mixed]] * shares[mixed, :, None]).reshape(named.shape)
    same = named[:, :, None] == named[:, None]
    totals = np.where(np.tril(same, -1).any(axis=2), 0, np.einsum("vij,vj->vi", same, given))
    strongest = np.argsort(-totals, axis=1, kind="stable")[:, :width]
    kept = np.take_along_axis(totals, strongest, axis=1)
    weights[mixed] = kept / kept.sum(axis=1, keepdims=True).clip(1e-30)
    joints[mixed] = np.where(weights[mixed] > 0, np.take_along_axis(named, strongest, axis=1), 0)
    return {
        kind + each: array[:, 4 * place : 4 * place + 4]
        for kind, array in (("JOINTS_", joints), ("WEIGHTS_", weights))
        for place, each in enumerate(sets)
    }
