"""Takes from a draft what the engine never reads."""

from collections.abc import Iterator

from asset_studio.core.gltf.model import Model
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import (
    DRACO,
    POINTER,
    Json,
    drop_extension,
    extension,
    material_holders,
    pinned_numbers,
    texture_slots,
)
from asset_studio.targets.intake import Intake
from asset_studio.targets.target import EngineView
from asset_studio.targets.traits import Traits

_DEFAULTS: dict[str, Json] = {
    "nodes": {"translation": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1], "children": []},
    "materials": {"alphaMode": "OPAQUE", "doubleSided": False, "emissiveFactor": [0, 0, 0]},
}


def drop_unread(draft: Draft, traits: Traits, view: EngineView, model: Model) -> list[str]:
    """Returns the kinds of thing that went. `model` is the view's."""
    intake = traits.intake
    dropped: list[str] = []
    if intake.view_is_whole:
        dropped += (*_meshes_outside_the_scene(draft), *_morphs(draft), *_channels(draft, view, model))
    dropped += _idle_meshes(draft)
    if "draco" not in traits.decoders:  # the file loads, so it has that data plain too
        for _, _, entry in draft.primitives(draft.every_mesh()):
            dropped += ["Draco data"] * bool(extension(entry, DRACO))
            drop_extension(entry, DRACO)
    dropped += (*_maps(draft, intake), *_attributes(draft, intake))
    for table, defaults in _DEFAULTS.items():
        for entry in draft.all(table):
            for key in [key for key, value in defaults.items() if entry.get(key) == value]:
                del entry[key]
    return list(dict.fromkeys(dropped))


def _meshes_outside_the_scene(draft: Draft) -> Iterator[str]:
    if not draft.all("scenes"):
        return
    nodes, reached = draft.all("nodes"), set()
    pending = list(draft.json["scenes"][draft.json.get("scene") or 0].get("nodes") or ())
    while pending:
        if (index := pending.pop()) not in reached:
            reached.add(index)
            pending += nodes[index].get("children") or ()
    for index, node in enumerate(nodes):
        if index not in reached and node.pop("mesh", None) is not None:
            node.pop("skin", None)
            node.pop("weights", None)
            yield "meshes outside the scene"


def _idle_meshes(draft: Draft) -> Iterator[str]:
    """A loader may call a mesh with no name by its index, so none before such a mesh goes."""
    meshes = draft.all("meshes")
    holders = [each for each in draft.all("nodes") if each.get("mesh") is not None]
    used = {node["mesh"] for node in holders}
    fixed = max((index for index in used if not meshes[index].get("name")), default=-1)
    kept = [index for index in range(len(meshes)) if index in used or index < fixed]
    if not 0 < len(kept) < len(meshes) or _has_other_references(draft):
        return
    numbers = {old: new for new, old in enumerate(kept)}
    draft.json["meshes"] = [meshes[index] for index in kept]
    for node in holders:
        node["mesh"] = numbers[node["mesh"]]
    yield "meshes outside the scene"


def _has_other_references(draft: Draft) -> bool:
    return POINTER in (draft.json.get("extensionsUsed") or ()) or bool(pinned_numbers(draft.json))


def _morphs(draft: Draft) -> Iterator[str]:
    for holder in (*draft.all("meshes"), *draft.all("nodes")):
        holder.pop("weights", None)
    for _, _, entry in draft.primitives(draft.every_mesh()):
        if entry.pop("targets", None):
            yield "morph targets"


def _channels(draft: Draft, view: EngineView, model: Model) -> Iterator[str]:
    if not model.animations:
        yield from ["clips"] * bool(draft.json.pop("animations", None))
    for index, clip in enumerate(draft.all("animations")):
        channels = clip.get("channels") or []
        played = [each for at, each in enumerate(channels) if (index, at) not in view.skipped_channels]
        if len(played) < len(channels):
            # The clip keeps its place, and glTF has none without a channel.
            clip["channels"] = played or [_moving_nothing(channels[0])]
            yield "channels that are not played"


def _moving_nothing(channel: Json) -> Json:
    """Its node may have lost its morph targets. Its path stays, since its keys must suit that."""
    target = channel.get("target") or {}
    return channel | {"target": {key: value for key, value in target.items() if key != "node"}}


def _maps(draft: Draft, intake: Intake) -> Iterator[str]:
    entries = (entry for _, _, entry in draft.primitives(draft.every_mesh()))
    used = {holder["material"] for entry in entries for holder in material_holders(entry)}
    if POINTER in (draft.json.get("extensionsUsed") or ()):
        return  # a channel may name any of them
    for index, material in enumerate(draft.all("materials")):
        for holder, key in list(texture_slots(material)):
            unread = intake.maps is not None and key not in intake.maps
            if unread or (intake.view_is_whole and index not in used):
                del holder[key]
                yield "textures"


def _attributes(draft: Draft, intake: Intake) -> Iterator[str]:
    is_skinned = any(node.get("skin") is not None for node in draft.all("nodes"))
    for _, _, entry in draft.primitives(draft.every_mesh()):
        if extension(entry, DRACO):
            continue
        unread = set() if intake.attributes is None else entry["attributes"].keys() - intake.attributes
        if intake.view_is_whole and not is_skinned:
            unread |= {"JOINTS_0", "WEIGHTS_0"}
        if not intake.idle_tangents and not needs_tangents(draft, entry):
            unread.add("TANGENT")
        for attributes in (entry["attributes"], *(entry.get("targets") or ())):
            if attributes.keys() - unread:
                for name in sorted(unread & attributes.keys()):
                    del attributes[name]
                    yield name


def needs_tangents(draft: Draft, entry: Json) -> bool:
    """Whether a part's material, in any variant, shades by them."""
    materials = [draft.json["materials"][each["material"]] for each in material_holders(entry)]
    keys = (key for material in materials for _, key in texture_slots(material))
    return any(key.lower().endswith("normaltexture") for key in keys) or any(
        extension(material, "KHR_materials_anisotropy") for material in materials
    )
