"""The material variants of a draft."""

import copy
from collections.abc import Iterable

from asset_studio.core.gltf.variants import variant_names
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import (
    VARIANTS,
    Json,
    drop_extension,
    extension,
    material_holders,
    texture_slots,
)


def every_holder(draft: Draft) -> list[Json]:
    """Each object in the file whose `material` names one: primitives, and their variants' mappings."""
    return [each for _, _, entry in draft.primitives(draft.every_mesh()) for each in material_holders(entry)]


def separate_materials(draft: Draft, holders: Iterable[Json]) -> list[Json]:
    """The materials of these holders, to change freely: one that others use too is copied for them first."""
    ours = {id(each): each for each in holders}
    shared = {each["material"] for each in every_holder(draft) if id(each) not in ours} if ours else set()
    numbers = {each["material"]: each["material"] for each in ours.values()}
    for old in sorted(numbers.keys() & shared):
        material = copy.deepcopy(draft.json["materials"][old])
        numbers[old] = new = draft.append("materials", material)
        if material.get("name"):
            material["name"] += f" {new}"  # rocco's shader tool refuses two of one name
    for each in ours.values():
        each["material"] = numbers[each["material"]]
    return [draft.json["materials"][index] for index in numbers.values()]


def drop_variants(draft: Draft, entries: Iterable[Json]) -> list[str]:
    """Leaves these primitives only their default materials. Returns the names of the variants affected."""
    names = variant_names(extension(draft.json, VARIANTS))
    affected: set[int] = set()
    for entry in entries:
        affected.update(at for each in material_holders(entry) for at in each.get("variants") or ())
        drop_extension(entry, VARIANTS)
    if not any(extension(entry, VARIANTS) for _, _, entry in draft.primitives(draft.every_mesh())):
        drop_extension(draft.json, VARIANTS)
    return [name for index, name in enumerate(names) if index in affected]


def release_unused_textures(draft: Draft) -> None:
    """Materials that nothing uses stay, for their names and extras, but their pictures need not."""
    used = {each["material"] for each in every_holder(draft)}
    for index, material in enumerate(draft.all("materials")):
        if index not in used:
            for holder, key in texture_slots(material):
                del holder[key]
