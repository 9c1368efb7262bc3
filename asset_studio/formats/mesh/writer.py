"""The one glTF writer of the mesh readers: welded parts and stated materials go in, a `.glb` comes out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from asset_studio.core.arrays import AnyArray
from asset_studio.formats.mesh.context import MeshContext
from asset_studio.formats.mesh.geometry import WeldedPart, far_offset
from asset_studio.formats.mesh.glb import INDEX_DATA, VERTEX_DATA, GlbDraft, JsonObject
from asset_studio.formats.mesh.material import MapRole, StatedMap, StatedMaterial, share
from asset_studio.formats.mesh.textures import ChannelSource, MapPicture, TexturePacker

_POINTS = 0
_SOFT_SHARE = 0.1
"""An opacity map with more than this share of half-clear texels is blended, and any other is a cut-out."""

ShadedPart = tuple[WeldedPart, StatedMaterial]


class _FoundMap(NamedTuple):
    """A map whose picture was read."""

    picture: MapPicture
    stated: StatedMap
    uv_set: int

    def channel(self, default: int) -> ChannelSource:
        return (
            self.picture,
            default if self.stated.channel is None else self.stated.channel,
            self.stated.levels,
        )

    def colors(self) -> list[ChannelSource]:
        return [(self.picture, channel, self.stated.levels) for channel in range(3)]


class MeshWriter:
    """Adds meshes to a draft, with their materials and textures, and names what they go without."""

    def __init__(self, context: MeshContext) -> None:
        self.draft = GlbDraft()
        self._context = context
        self._textures = TexturePacker(self.draft, context)
        self._materials: dict[tuple[StatedMaterial, tuple[str, ...], int], int] = {}

    def add_mesh(self, name: str, parts: Sequence[ShadedPart], uv_sets: Sequence[str] = ()) -> int:
        """`uv_sets` names `TEXCOORD_0` and those after it, in a format whose maps choose among them."""
        primitives = [self._primitive(part, material, uv_sets) for part, material in parts]
        return self.draft.add("meshes", {"name": name, "primitives": primitives})

    def add_object(self, name: str, parts: Sequence[ShadedPart], parent: int | None = None) -> int:
        """A node with a mesh of its own."""
        node: JsonObject = {"name": name}
        if (offset := move_to_origin([part for part, _ in parts])).any():
            node["translation"] = offset.tolist()
        return self.draft.add_node(node | {"mesh": self.add_mesh(name, parts)}, parent)

    def _primitive(self, part: WeldedPart, material: StatedMaterial, uv_sets: Sequence[str]) -> JsonObject:
        draft, attributes = self.draft, dict(part.attributes)
        sets = tuple(name for at, name in enumerate(uv_sets or ("",)) if f"TEXCOORD_{at}" in attributes)
        maps = self._found_maps(material, sets)
        if (colors := attributes.pop("COLOR_0", None)) is not None:
            colors = self._vertex_colors(colors, material, MapRole.COLOR in maps)
        if colors is not None:
            attributes["COLOR_0"] = colors
        if not maps.keys() & {MapRole.NORMAL, MapRole.BUMP}:
            attributes.pop("TANGENT", None)
        key = (material, sets, 0 if colors is None else colors.shape[1])
        if key not in self._materials:
            self._materials[key] = draft.add("materials", self._material(material, maps, key[2]))
        primitive = {"attributes": self._accessors(attributes), "material": self._materials[key]}
        if part.targets:
            primitive["targets"] = [self._accessors(target) for target in part.targets]
        if part.indices is None:
            return primitive | {"mode": _POINTS}
        narrow = len(attributes["POSITION"]) <= 0xFFFF
        indices = part.indices.astype(np.uint16 if narrow else np.uint32)
        return primitive | {"indices": draft.add_accessor(indices, INDEX_DATA)}

    def _accessors(self, arrays: dict[str, AnyArray]) -> JsonObject:
        add = self.draft.add_accessor
        return {name: add(values, VERTEX_DATA, name == "POSITION") for name, values in arrays.items()}

    def _found_maps(self, material: StatedMaterial, uv_sets: tuple[str, ...]) -> dict[MapRole, _FoundMap]:
        if material.maps and not uv_sets:
            self._context.lose("The textures of {} are not drawn on parts that have no UVs.", material.name)
            return {}
        maps = {}
        for role, stated in material.maps.items():
            if (picture := self._textures.picture(stated)) is None:
                continue
            normals = material.maps.get(MapRole.NORMAL)
            if role is MapRole.BUMP and (normals or not picture.holds_normals):
                if not normals or normals.picture != stated.picture:
                    self._context.lose(
                        "It goes without the bump maps {}: glTF has only normal maps.", picture.name
                    )
                continue
            wanted = stated.placement.uv_set
            maps[role] = _FoundMap(picture, stated, uv_sets.index(wanted) if wanted in uv_sets else 0)
        return maps

    def _vertex_colors(self, colors: AnyArray, material: StatedMaterial, is_mapped: bool) -> AnyArray | None:
        """None where they would add nothing, or would darken a colour map that shows the same."""
        if not (colors < 1).any():
            return None
        if is_mapped:
            self._context.lose("Its vertex colours were dropped where a colour map takes their place.")
            return None
        plain = (1, 1, 1) if material.is_tinted_by_vertices else material.color
        colors = np.clip(np.where(np.isnan(colors), (*plain, 1)[: colors.shape[1]], colors), 0, 1)
        # An alpha of zero throughout is a column that its writer never filled.
        return colors if 0 < colors[:, 3:].sum() < len(colors) else colors[:, :3]

    def _material(
        self, stated: StatedMaterial, maps: dict[MapRole, _FoundMap], color_width: int
    ) -> JsonObject:
        is_painted = color_width > 0 and not stated.is_tinted_by_vertices
        color = stated.color
        if is_painted or MapRole.COLOR in maps:
            if np.ptp(color) > 0.01:
                self._context.lose("A map or vertex colours take the place of the colour of {}.", stated.name)
            color = (1, 1, 1)
        opacity = share(stated.opacity)
        if not opacity:
            opacity = 1.0
            if MapRole.OPACITY not in maps:
                self._context.lose("It draws {} opaque, though the file says wholly clear.", stated.name)
        surface: JsonObject = {
            "baseColorFactor": [*(share(each * stated.brightness) for each in color), opacity],
            "metallicFactor": 1.0 if MapRole.METALLIC in maps else share(stated.metallic),
            "roughnessFactor": 1.0 if MapRole.ROUGHNESS in maps else share(stated.roughness),
        }
        material: JsonObject = {"name": stated.name} if stated.name else {}
        material["pbrMetallicRoughness"] = surface
        self._add_color(material, maps.get(MapRole.COLOR), maps.get(MapRole.OPACITY))
        if opacity < 1 or (is_painted and color_width == 4):
            material["alphaMode"] = "BLEND"
        rough, metal = maps.get(MapRole.ROUGHNESS), maps.get(MapRole.METALLIC)
        if rough or metal:
            channels = [None, rough and rough.channel(1), metal and metal.channel(2)]
            surface["metallicRoughnessTexture"] = self._texture(channels, rough, metal)
        if normals := maps.get(MapRole.NORMAL) or maps.get(MapRole.BUMP):
            material["normalTexture"] = self._texture(normals.colors(), normals) | {
                "scale": stated.normal_scale
            }
        if occlusion := maps.get(MapRole.OCCLUSION):
            channels = [occlusion.channel(0), *occlusion.colors()[1:]]
            material["occlusionTexture"] = self._texture(channels, occlusion)
        self._add_emission(material, stated, maps.get(MapRole.EMISSION))
        if stated.double_sided:
            material["doubleSided"] = True
        for name, extension in stated.extensions.items():
            self.draft.extend(material, name, extension)
        return material

    def _add_color(self, material: JsonObject, color: _FoundMap | None, opacity: _FoundMap | None) -> None:
        channels: list[ChannelSource] = color.colors() if color else [None, None, None]
        if opacity:
            channels.append(opacity.channel(3 if opacity.picture.has_alpha else 1))
            # Tools connect the colour map as the opacity map whether or not it has an alpha.
            is_same = color and color.picture is opacity.picture and opacity.stated.channel is None
            if is_same and not opacity.picture.has_alpha:
                channels, opacity = channels[:3], None
        elif color and color.picture.has_alpha:
            self._context.lose("The alpha of {} is not drawn, as it is no opacity map.", color.picture.name)
        if color or opacity:
            material["pbrMetallicRoughness"]["baseColorTexture"] = self._texture(channels, color, opacity)
        if opacity:
            alpha = self._textures.packed(channels).pixels()[..., 3]
            is_soft = np.mean((alpha > 25) & (alpha < 230)) > _SOFT_SHARE
            material["alphaMode"] = "BLEND" if is_soft else "MASK"

    def _add_emission(self, material: JsonObject, stated: StatedMaterial, glow: _FoundMap | None) -> None:
        light = np.array((1, 1, 1) if glow else stated.emission) * stated.emission_strength
        light = np.clip(np.nan_to_num(light), 0, 1e6)
        if glow:
            material["emissiveTexture"] = self._texture(glow.colors(), glow)
        if (peak := float(light.max())) > 0:
            material["emissiveFactor"] = (light / max(peak, 1)).tolist()
        if peak > 1:
            self.draft.extend(material, "KHR_materials_emissive_strength", {"emissiveStrength": peak})

    def _texture(self, channels: Sequence[ChannelSource], *sources: _FoundMap | None) -> JsonObject:
        """Maps that share one of glTF's textures lie as the first of them does."""
        first, *others = filter(None, sources)
        for other in others:
            if (other.stated.placement[:4], other.uv_set) != (first.stated.placement[:4], first.uv_set):
                sentence = "The maps {} lose their own placement, as each shares a texture with another."
                self._context.lose(sentence, other.picture.name)
        return self._textures.texture(self._textures.packed(channels), first.stated.placement, first.uv_set)


def move_to_origin(parts: Sequence[WeldedPart]) -> AnyArray:
    """Moves parts that lie very far away. Gives where they were, or zeros."""
    offset = far_offset(np.vstack([part.attributes["POSITION"] for part in parts]))
    for part in parts if offset.any() else ():
        part.attributes["POSITION"] = part.attributes["POSITION"] - offset
    return offset


def leave_map_coordinates(parts: Sequence[WeldedPart], context: MeshContext) -> None:
    """For a whole model. Engines draw in 32-bit floats, so even a node could not hold it out there."""
    if (offset := move_to_origin(parts)).any():
        place = ", ".join(f"{each + 0:.0f}" for each in offset)
        context.lose(f"It was moved to the origin from ({place}), where 32-bit floats would lose its shape.")
