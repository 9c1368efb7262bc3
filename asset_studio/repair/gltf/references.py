"""Who points at what in a glTF file's JSON, so that what an edit leaves unused can be removed."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from json import dumps
from typing import Any

Json = dict[str, Any]
Reference = tuple[Json, str]
"""An object, and its key that holds an index."""

DRACO = "KHR_draco_mesh_compression"
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
BASISU = "KHR_texture_basisu"
OTHER_IMAGE_FORMATS = ("EXT_texture_webp", "EXT_texture_avif", BASISU)
SPECULAR_GLOSSINESS = "KHR_materials_pbrSpecularGlossiness"
TEXTURE_TRANSFORM = "KHR_texture_transform"
INSTANCING = "EXT_mesh_gpu_instancing"
VARIANTS = "KHR_materials_variants"
VISIBILITY = "KHR_node_visibility"
LIGHTS = "KHR_lights_punctual"
POINTER = "KHR_animation_pointer"
_REMOVABLE = (
    DRACO,
    *MESHOPT,
    *OTHER_IMAGE_FORMATS,
    SPECULAR_GLOSSINESS,
    TEXTURE_TRANSFORM,
    INSTANCING,
    VARIANTS,
)
_UNDERSTOOD = (
    *_REMOVABLE,
    VISIBILITY,
    "KHR_materials_",
    LIGHTS,
    "KHR_mesh_quantization",
)
_INDEXED = re.compile(r"/(\w+)/(\d{1,9})(/.*)")
_KEPT_BY_REPAIRS = ("skins", "cameras", "materials", "samplers")
_LONG_TABLES = ("accessors", "animations", "bufferViews")
_STUBS: dict[str, Json] = {
    "accessors": {"componentType": 5126, "count": 1, "type": "SCALAR"},
    "bufferViews": {"byteLength": 4},
}


def extension(holder: Json, name: str) -> Json:
    return (holder.get("extensions") or {}).get(name) or {}


def drop_extension(holder: Json, name: str) -> None:
    if name in (holder.get("extensions") or ()):
        del holder["extensions"][name]
        if not holder["extensions"]:
            del holder["extensions"]


def declare(json: Json, name: str) -> str:
    if name not in (used := json.get("extensionsUsed") or []):
        json["extensionsUsed"] = [*used, name]
    return name


def require(json: Json, name: str) -> str:
    if name not in (required := json.get("extensionsRequired") or []):
        json["extensionsRequired"] = [*required, name]
    return declare(json, name)


def undeclare(json: Json, name: str) -> None:
    for key in ("extensionsUsed", "extensionsRequired"):
        if name in (json.get(key) or ()):
            json[key] = [each for each in json[key] if each != name]
            if not json[key]:
                del json[key]


def extensions_in(json: Json) -> set[str]:
    return {name for name, _ in _extensions(json)}


def forget_unused_extensions(json: Json, also: Collection[str] = ()) -> None:
    if declared := {*_REMOVABLE, *also}.intersection(json.get("extensionsUsed") or ()):
        for name in declared - extensions_in(json):
            undeclare(json, name)


def material_holders(entry: Json) -> list[Json]:
    """The objects that give a primitive a `material`: itself, then its variants' mappings."""
    return [entry] * (entry.get("material") is not None) + variant_mappings(entry)


def variant_mappings(entry: Json) -> list[Json]:
    """Engines load a file whose mappings are malformed, so those must not stop a repair."""
    match extension(entry, VARIANTS):
        case {"mappings": [*mappings]}:
            return [each for each in mappings if isinstance(each, dict) and type(each.get("material")) is int]
    return []


def texture_slots(holder: Json) -> Iterator[Reference]:
    """Each texture that a material names, those of its extensions too: the object and key that hold it."""
    for key, value in list(holder.items()):
        if isinstance(value, dict) and key != "extras":
            if key.endswith("Texture"):
                yield holder, key
            else:
                yield from texture_slots(value)


def in_use(json: Json) -> dict[str, set[int]]:
    """Of the tables that any repair may thin out."""
    tables = (table for table in _FINDERS if table not in _KEPT_BY_REPAIRS)
    return {table: {holder[key] for holder, key in _references(json, table)} for table in tables}


def every_entry(json: Json) -> dict[str, set[int]]:
    """For a `sweep` that leaves nothing unused. A skin with no mesh may be the rig of a file of clips."""
    skins = {holder[key] for holder, key in _references(json, "skins")}
    return {table: set(range(len(_each(json, table)))) for table in _FINDERS} | {"skins": skins}


def pointer_of(target: Json) -> str:
    """What a channel moves through KHR_animation_pointer, such as "/materials/2/emissiveFactor"."""
    return str(extension(target, POINTER).get("pointer") or "")


def renumber_pointers(json: Json, table: str, numbers: Mapping[int, int]) -> None:
    for target in (each["target"] for clip in _each(json, "animations") for each in _each(clip, "channels")):
        if (found := _INDEXED.fullmatch(pointer_of(target))) and found[1] == table:
            index = numbers.get(int(found[2]), found[2])
            extension(target, POINTER)["pointer"] = f"/{table}/{index}{found[3]}"


def sweep(json: Json, used_before: dict[str, set[int]]) -> None:
    """Removes the entries that were in use and no longer are, and renumbers the rest.

    Any whole number in an unknown extension may be an index. No entry up to the largest of them moves, and
    those that it could name stay whole.
    """
    pinned = pinned_numbers(json)
    last_fixed = max(pinned, default=-1)
    for table in (each for each in _FINDERS if each in used_before):
        references = list(_references(json, table))
        orphans = used_before[table] - {holder[key] for holder, key in references} - pinned
        if not orphans:
            continue
        kept: list[Json] = []
        numbers = {}
        for index, entry in enumerate(json.get(table) or ()):
            if index not in orphans or index <= last_fixed:
                numbers[index] = len(kept)
                kept.append(dict(_STUBS[table]) if index in orphans and table in _STUBS else entry)
        for holder, key in references:
            holder[key] = numbers.get(holder[key], holder[key])
        if POINTER in (json.get("extensionsUsed") or ()):
            renumber_pointers(json, table, numbers)
        json[table] = kept
        if not kept:
            del json[table]


def _references(json: Json, table: str) -> Iterator[Reference]:
    return ((holder, key) for holder, key in _FINDERS[table](json) if isinstance(holder.get(key), int))


def _each(holder: Json, table: str) -> list[Json]:
    return holder.get(table) or []


def _primitives(json: Json) -> Iterator[Json]:
    return (entry for mesh in _each(json, "meshes") for entry in _each(mesh, "primitives"))


def _to_textures(json: Json) -> Iterator[Reference]:
    return (
        (holder[key], "index") for each in _each(json, "materials") for holder, key in texture_slots(each)
    )


def _to_images(json: Json) -> Iterator[Reference]:
    for texture in _each(json, "textures"):
        yield texture, "source"
        for name in OTHER_IMAGE_FORMATS:
            yield extension(texture, name), "source"


def _to_accessors(json: Json) -> Iterator[Reference]:
    for entry in _primitives(json):
        yield entry, "indices"
        for attributes in (entry.get("attributes") or {}, *_each(entry, "targets")):
            yield from ((attributes, name) for name in attributes)
    for node in _each(json, "nodes"):
        attributes = extension(node, INSTANCING).get("attributes") or {}
        yield from ((attributes, name) for name in attributes)
    yield from ((skin, "inverseBindMatrices") for skin in _each(json, "skins"))
    for animation in _each(json, "animations"):
        for sampler in _each(animation, "samplers"):
            yield sampler, "input"
            yield sampler, "output"


def _to_views(json: Json) -> Iterator[Reference]:
    for accessor in _each(json, "accessors"):
        yield accessor, "bufferView"
        if sparse := accessor.get("sparse"):
            yield from ((sparse.get(side) or {}, "bufferView") for side in ("indices", "values"))
    yield from ((image, "bufferView") for image in _each(json, "images"))
    yield from ((extension(entry, DRACO), "bufferView") for entry in _primitives(json))


# A table comes before those that it points into.
_FINDERS: dict[str, Callable[[Json], Iterator[Reference]]] = {
    "meshes": lambda json: ((node, "mesh") for node in _each(json, "nodes")),
    "skins": lambda json: ((node, "skin") for node in _each(json, "nodes")),
    "cameras": lambda json: ((node, "camera") for node in _each(json, "nodes")),
    "materials": lambda json: (
        (holder, "material") for entry in _primitives(json) for holder in material_holders(entry)
    ),
    "textures": _to_textures,
    "samplers": lambda json: ((texture, "sampler") for texture in _each(json, "textures")),
    "images": _to_images,
    "accessors": _to_accessors,
    "bufferViews": _to_views,
}


def _extensions(json: Json) -> Iterator[tuple[str, object]]:
    # Clips may have tens of thousands of entries, which are sooner searched as text than walked.
    plain = (key for key in _LONG_TABLES if '"extensions"' not in dumps(json.get(key)))
    pending: list[object] = [json | dict.fromkeys(plain)]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            if isinstance(found := value.get("extensions"), dict):
                yield from found.items()
            pending += (
                each for key, each in value.items() if key != "extras" and isinstance(each, dict | list)
            )
        elif isinstance(value, list):
            pending += value


def pinned_numbers(json: Json) -> set[int]:
    """The whole numbers in unknown extensions, each of which may be an index into any table."""
    pending = [data for name, data in _extensions(json) if not name.startswith(_UNDERSTOOD)]
    numbers = set()
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            pending += value.values() if isinstance(value, dict) else value
        elif type(value) is int:
            numbers.add(value)
    return numbers
