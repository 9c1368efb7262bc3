"""What an FBX material means in glTF, and which pictures a file names."""

import math
import ntpath
import re
from collections.abc import Iterator

import numpy as np

from asset_studio.formats.fbx.scene import FbxInput, FbxMaterial, FbxTexture
from asset_studio.formats.mesh.context import MeshContext
from asset_studio.formats.mesh.material import (
    MapPlacement,
    MapRole,
    PictureReference,
    Rgb,
    StatedMap,
    StatedMaterial,
    share,
)
from asset_studio.formats.reading import InputFile
from asset_studio.formats.side_files import SideFileFinder

# Of two inputs for one role, the first here is taken.
_ROLES = {
    "base_color": MapRole.COLOR,
    "opacity": MapRole.OPACITY,
    "transparency_color": MapRole.OPACITY,
    "transparency_factor": MapRole.OPACITY,
    "glossiness": MapRole.ROUGHNESS,
    "roughness": MapRole.ROUGHNESS,
    "metalness": MapRole.METALLIC,
    "emission_color": MapRole.EMISSION,
    "normal_map": MapRole.BUMP,
    "bump": MapRole.BUMP,
    "ambient_occlusion": MapRole.OCCLUSION,
}
_EFFECTS = {
    "subsurface_factor": "subsurface scattering",
    "specular_anisotropy": "anisotropy",
    "thin_film_thickness": "thin film",
}
_NAMED_FILE = re.compile(rb'(?:RelativeFilename|FileName)(?:S(..)\0\0|: *"([^"\n]*)")', re.DOTALL)


def fbx_pictures(file: InputFile) -> Iterator[str]:
    """By a search of the bytes, so that listing a kit starts no process for each model."""
    finder = SideFileFinder(file.source)
    names = (
        file.data[each.end() : each.end() + int.from_bytes(each[1], "little")] if each[1] else each[2]
        for each in _NAMED_FILE.finditer(file.data)
    )
    for name in dict.fromkeys(each.decode(errors="replace") for each in names):
        if name and not name.lower().endswith(".tak"):  # each take names a file that was never written
            yield finder.found_or_meant(name, file.path)


def stated_material(stated: FbxMaterial, context: MeshContext) -> StatedMaterial:
    material = StatedMaterial(
        stated.name,
        _color(stated, "base_color", 0.8),
        _number(stated, "base_factor", 1),
        _opacity(stated),
        _number(stated, "metalness", 0),
        _number(stated, "roughness", 1),
        _color(stated, "emission_color", 0),
        _number(stated, "emission_factor", 1),
        double_sided="double_sided" in stated.features,
        is_tinted_by_vertices=True,
    )
    if "unlit" in stated.features:
        material.extensions["KHR_materials_unlit"] = {}
    if "pbr" in stated.features:
        _add_effects(material, stated, context)
    elif "blender" not in stated.features:
        highlight = np.multiply(_color(stated, "specular_color", 0), _number(stated, "specular_factor", 1))
        if not highlight.any():
            material.roughness = 1
        elif np.ptp(highlight) > 0.05:
            context.lose("The materials {} go without the tint of their highlights.", stated.name)
    unused = dict(stated.textures)
    for name, role in _ROLES.items():
        if (texture := stated.inputs[name].texture) and role not in material.maps:
            # In a Phong material it is a map of shininess, but Blender puts its roughness map there.
            is_gloss = name == "glossiness" or (
                name == "roughness" and not stated.features & {"pbr", "blender"}
            )
            material.maps[role] = _stated_map(
                texture, context.file.path, is_gloss, "blender" in stated.features
            )
            unused.pop(texture.element, None)
    if MapRole.BUMP in material.maps and "blender" in stated.features:
        material.normal_scale = _number(stated, "bump_factor", 1)
    used = {ntpath.basename(name) for each in material.maps.values() for name in each.picture.names}
    if names := [name for name in map(ntpath.basename, unused.values()) if name not in used]:
        context.lose("It goes without the textures {}, for which glTF's material has no place.", *names)
    return material


def _add_effects(material: StatedMaterial, stated: FbxMaterial, context: MeshContext) -> None:
    material.add_coat(_number(stated, "coat_factor", 0), _number(stated, "coat_roughness", 0))
    red, green, blue = np.multiply(_color(stated, "sheen_color", 1), _number(stated, "sheen_factor", 0))
    material.add_sheen((red, green, blue), _number(stated, "sheen_roughness", 0.5))
    if passed := share(_number(stated, "transmission_factor", 0)):
        material.extensions["KHR_materials_transmission"] = {"transmissionFactor": passed}
        material.extensions["KHR_materials_ior"] = {"ior": max(_number(stated, "specular_ior", 1.5), 1)}
    for name, effect in _EFFECTS.items():
        if _number(stated, name, 0):
            context.lose(f"The materials {{}} go without their {effect}.", stated.name)


def _opacity(stated: FbxMaterial) -> float:
    if stated.inputs["opacity"].value and "pbr" in stated.features:
        return float(np.mean(_color(stated, "opacity", 1)))
    if "stated_opacity" in stated.inputs:
        return _number(stated, "stated_opacity", 1)
    # Maya puts the amount in the colour, and other tools in the factor.
    factor = _number(stated, "transparency_factor", 0)
    return 1 - (
        factor if 0 < factor < 1 else factor * float(np.mean(_color(stated, "transparency_color", 0)))
    )


def _stated_map(texture: FbxTexture, beside: str, is_gloss: bool, is_from_blender: bool) -> StatedMap:
    (u, v, _), (width, height, _) = np.nan_to_num([texture.offset, texture.scale]).clip(-1e9, 1e9).tolist()
    radians = 2 * math.atan2(*np.nan_to_num(texture.rotation[2:]))
    if is_from_blender:  # which writes the inverse of both
        width, height, radians = 1 / (round(width, 9) or 1), 1 / (round(height, 9) or 1), -radians
    placement = MapPlacement((u, v), (width, height), radians, texture.clamped, texture.uv_set)
    picture = PictureReference(texture.names, beside, texture.content)
    return StatedMap(picture, placement, levels=(1, -1) if is_gloss else (0, 1))


def _number(stated: FbxMaterial, name: str, default: float) -> float:
    return _color(stated, name, default)[0]


def _color(stated: FbxMaterial, name: str, default: float) -> Rgb:
    value = stated.inputs.get(name, FbxInput()).value
    if not value or not all(abs(each) < 1e9 for each in value):
        value = (default,)
    red, green, blue = value[:3] if len(value) >= 3 else value[:1] * 3
    return red, green, blue
