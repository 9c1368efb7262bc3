"""What the statements of an .mtl material mean in glTF."""

import math

import numpy as np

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
from asset_studio.formats.obj.library import MapStatement, MtlEntry, mtl_numbers

# Of two maps for one role, the first here is taken.
_ROLES = {
    "map_kd": MapRole.COLOR,
    "map_d": MapRole.OPACITY,
    "map_opacity": MapRole.OPACITY,
    "map_pr": MapRole.ROUGHNESS,
    "map_ns": MapRole.ROUGHNESS,
    "map_pm": MapRole.METALLIC,
    "map_ke": MapRole.EMISSION,
    "norm": MapRole.NORMAL,
    "map_kn": MapRole.NORMAL,
    "map_normal": MapRole.NORMAL,
    "map_bump": MapRole.BUMP,
    "bump": MapRole.BUMP,
    "map_ao": MapRole.OCCLUSION,
}
_BLENDER_ROLES = _ROLES | {"map_refl": MapRole.METALLIC, "refl": MapRole.METALLIC}
_CHANNELS = {"r": 0, "g": 1, "l": 1, "b": 2, "m": 3}
_READ = ("kd", "ke", "ns", "d", "tr", "pr", "pm", "pc", "pcr", "ps")
# What exporters write for a material that has none of the effect, or glTF's own amount of it.
_PLAIN_VALUES = {
    "ka": (0, 1),
    "ks": (0, 0.5),
    "ni": (0, 1, 1.45, 1.5),
    "tf": (0, 1),
    "illum": (1, 2),
    "aniso": (0,),
    "anisor": (0,),
}
_PLAIN_OPTIONS = {"blendu": "on", "blendv": "on", "cc": "off"}


def stated_material(entry: MtlEntry, context: MeshContext) -> StatedMaterial:
    """Blender's reading of the format: a map replaces its value, and Ns runs to 1000."""
    values = {keyword: numbers for keyword, text in entry.values.items() if (numbers := mtl_numbers(text))}

    def number(keyword: str, default: float) -> float:
        return values.get(keyword, [default])[0]

    def color(keyword: str, default: float) -> Rgb:
        stated = values.get(keyword, [default])
        red, green, blue = stated[:3] if len(stated) >= 3 else stated[:1] * 3
        return red, green, blue

    material = StatedMaterial(
        entry.name,
        color("kd", 0.8),
        opacity=number("d", 1 - number("tr", 0)),
        metallic=number("pm", 0),
        roughness=number("pr", 1 - math.sqrt(share(number("ns", 0) / 1000))),
        emission=color("ke", 0),
    )
    material.add_coat(number("pc", 0), number("pcr", 0))
    material.add_sheen(color("ps", 0), 0.5)
    kept = {keyword for keyword in values if keyword in _READ}
    # Maya states transparency only as Tf, and 3ds Max repeats it there.
    if not np.ptp(passed := color("tf", 1)):
        if passed[0] > 0 and not kept & {"d", "tr"}:
            material.opacity = passed[0]
        if "tf" in values and math.isclose(passed[0], material.opacity, abs_tol=0.01):
            kept.add("tf")
    if "ka" in values and values["ka"] == values.get("kd"):
        kept.add("ka")
    kept |= {
        keyword
        for keyword, numbers in values.items()
        if len(set(numbers)) == 1 and numbers[0] in _PLAIN_VALUES.get(keyword, ())
    }
    kept |= _add_maps(material, entry, context)
    for keyword, spelling in entry.spellings.items():
        if keyword not in kept:
            context.lose("Its materials go without the statements {}.", spelling)
    return material


def _add_maps(material: StatedMaterial, entry: MtlEntry, context: MeshContext) -> set[str]:
    """Gives the keywords that were carried over."""
    taken: dict[MapRole, str] = {}
    kept = set()
    # 3ds Max writes the colour map as the ambient one too, and the bump map under both its keywords.
    roles = (_BLENDER_ROLES if entry.is_from_blender else _ROLES) | {"map_ka": MapRole.COLOR}
    for keyword, role in roles.items():
        if (statement := entry.maps.get(keyword)) is None:
            continue
        if role not in taken and keyword != "map_ka":
            taken[role] = statement.name
            # Shininess is the opposite of roughness, but Blender writes its roughness map there as it is.
            is_gloss = keyword == "map_ns" and not entry.is_from_blender
            material.maps[role] = _stated_map(statement, entry.library, role, is_gloss, context)
            if role in (MapRole.NORMAL, MapRole.BUMP) and "bm" in statement.options:
                material.normal_scale = _padded(statement.options["bm"], 1)[0]
        if statement.name == taken.get(role):
            kept.add(keyword)
    return kept


def _stated_map(
    statement: MapStatement, library: str, role: MapRole, is_gloss: bool, context: MeshContext
) -> StatedMap:
    options = statement.options
    is_relief = role in (MapRole.NORMAL, MapRole.BUMP)
    is_single = not is_relief and role not in (MapRole.COLOR, MapRole.EMISSION)
    channel = _CHANNELS.get(options.get("imfchan", "")) if is_single else None
    base, gain = (0, 1) if is_relief else _padded(options.get("mm", "0"), 1)
    kept = {"o", "s", "clamp", "bm" if is_relief else "mm", "" if channel is None else "imfchan"}
    for option, value in options.items():
        numbers = mtl_numbers(value)
        is_plain = {"t": not any(numbers), "bm": numbers == [1], "mm": numbers == [0, 1]}.get(option)
        if option not in kept and not is_plain and _PLAIN_OPTIONS.get(option) != value:
            context.lose("Its maps go without the options {}.", f"-{option}")
    clamped = options.get("clamp") == "on"
    placement = MapPlacement(
        _padded(options.get("o", ""), 0), _padded(options.get("s", ""), 1), clamped=(clamped, clamped)
    )
    levels = (1 - base, -gain) if is_gloss else (base, gain)
    return StatedMap(PictureReference((statement.name,), library), placement, channel, levels)


def _padded(text: str, default: float) -> tuple[float, float]:
    first, second, *_ = [*mtl_numbers(text), default, default]
    return first, second
