"""Sparse, quantised, Draco and meshopt data to plain numbers."""

from collections.abc import Iterator

from asset_studio.core.gltf.accessors import read_floats
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart, is_misshapen, is_plain
from asset_studio.repair.gltf.references import DRACO, INSTANCING, MESHOPT, Json, extension, undeclare
from asset_studio.repair.work import Done, Work


def expand_data(work: Work) -> Done | None:
    draft = work.draft
    found = set()
    if any(extension(view, name) for view in draft.all("bufferViews") for name in MESHOPT):
        found.add("meshopt")  # saving a draft decodes it
    for mesh, index, entry in draft.primitives(draft.every_mesh()):
        if forms := set(_packed_forms(draft, entry)):
            DraftPart.read(draft, mesh, index).write(draft)
            found |= forms
    samplers = [each for clip in draft.clips() for each in clip["samplers"]]
    for holders, key in (
        (draft.all("skins"), "inverseBindMatrices"),
        (samplers, "input"),
        (samplers, "output"),
    ):
        for holder in holders:
            if (old := holder.get(key)) is not None and not draft.is_stored_plainly(old):
                holder[key] = draft.add_accessor(
                    read_floats(draft.document, old), bounds=key == "input", like=old
                )
                found.add("sparse")
    if not found:
        return None
    _expand_instances(draft)
    undeclare(draft.json, "KHR_mesh_quantization")
    return Done(f"Expanded {' and '.join(sorted(found))} data.")


def _expand_instances(draft: Draft) -> None:
    """Without KHR_mesh_quantization, only their rotations may be integers."""
    for node in draft.all("nodes"):
        attributes = extension(node, INSTANCING).get("attributes") or {}
        for name, old in attributes.items():
            if name in ("TRANSLATION", "SCALE") and not is_plain(draft, name, old):
                attributes[name] = draft.add_accessor(read_floats(draft.document, old), like=old)


def _packed_forms(draft: Draft, entry: Json) -> Iterator[str]:
    if extension(entry, DRACO):
        yield "Draco"
        return
    if any(is_misshapen(draft, *each) for each in entry["attributes"].items()):
        yield "misshapen"
    for group in (entry["attributes"], *(entry.get("targets") or ())):
        for name, accessor in group.items():
            if not is_plain(draft, name, accessor):
                yield "quantised" if draft.is_stored_plainly(accessor) else "sparse"
    if entry.get("indices") is not None and not draft.is_stored_plainly(entry["indices"]):
        yield "sparse"
