"""Puts the coordinates that a material samples with into the first UV set, the only one that rocco reads."""

from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.text import plural
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart
from asset_studio.repair.gltf.references import (
    TEXTURE_TRANSFORM,
    Json,
    drop_extension,
    extension,
    material_holders,
    texture_slots,
)
from asset_studio.repair.gltf.textures import core_maps
from asset_studio.repair.gltf.variants import every_holder, separate_materials
from asset_studio.repair.work import Done, Work, cannot


class _Sampling(NamedTuple):
    """The UV set and the transform that a texture is sampled with."""

    uv_set: int = 0
    offset: tuple[float, ...] = (0, 0)
    rotation: float = 0
    scale: tuple[float, ...] = (1, 1)

    @classmethod
    def of(cls, info: Json) -> "_Sampling":
        transform = extension(info, TEXTURE_TRANSFORM)
        return cls(
            transform.get("texCoord", info.get("texCoord")) or 0,
            tuple(transform.get("offset") or (0, 0)),
            transform.get("rotation") or 0,
            tuple(transform.get("scale") or (1, 1)),
        )

    def apply(self, uvs: Floats) -> Floats:
        cos, sin = np.cos(self.rotation), np.sin(self.rotation)
        moved: Floats = (uvs * self.scale) @ np.array([[cos, -sin], [sin, cos]]) + self.offset
        return moved


def bake_uvs(work: Work) -> Done | None:
    draft = work.draft
    users: dict[object, list[tuple[int, int, Json]]] = {}
    for primitive in draft.primitives(draft.every_mesh()):
        users.setdefault(primitive[2].get("material"), []).append(primitive)
    baked = 0
    for index in dict.fromkeys(entry.get("material") for _, _, entry in draft.primitives()):
        if index is None:
            continue
        material = draft.json["materials"][index]
        ways = list(dict.fromkeys(map(_Sampling.of, core_maps(material))))
        if len(ways) > 1:
            cause = f'the maps of the material "{material.get("name") or index}" use different coordinates'
            work.problems.append(cannot(cause, "The repair bake-materials puts them on one UV map."))
        if not ways or ways[0] == _Sampling():
            continue
        if all(f"TEXCOORD_{ways[0].uv_set}" in entry["attributes"] for _, _, entry in users[index]):
            _bake(draft, index, [DraftPart.read(draft, mesh, at) for mesh, at, _ in users[index]], ways[0])
            baked += 1
    return Done(f"Baked the texture coordinates of {plural(baked, 'material')}.") if baked else None


def _materials_on(draft: Draft, default: int, parts: list[DraftPart]) -> list[Json]:
    """Their default material and their variants', shared with no part whose UVs stay as they are."""
    holders = [each for part in parts for each in material_holders(part.entry)]
    ours = set(map(id, holders))
    # The copies go to variants, since a game knows a default material by its index.
    separate_materials(
        draft, (each for each in every_holder(draft) if each["material"] == default and id(each) not in ours)
    )
    return separate_materials(draft, holders)


def _bake(draft: Draft, default: int, parts: list[DraftPart], leading: _Sampling) -> None:
    materials = _materials_on(draft, default, parts)
    infos = [holder[key] for material in materials for holder, key in texture_slots(material)]
    others = [info for info in infos if _Sampling.of(info) != leading]
    for part in parts:
        sets = {int(name[9:]): uvs for name, uvs in part.attributes.items() if name.startswith("TEXCOORD_")}
        first = leading.apply(sets[leading.uv_set])
        # Maps that sample in another way go on doing so, from the old sets, each moved up by one.
        kept = [uvs for number, uvs in sorted(sets.items()) if others or number != leading.uv_set]
        part.attributes |= {f"TEXCOORD_{number}": uvs.copy() for number, uvs in enumerate([first, *kept])}
        part.write(draft)
    for info in infos:
        if (way := _Sampling.of(info)) == leading:
            info.pop("texCoord", None)
            drop_extension(info, TEXTURE_TRANSFORM)
        else:
            info["texCoord"] = way.uv_set + 1
            extension(info, TEXTURE_TRANSFORM).pop("texCoord", None)
