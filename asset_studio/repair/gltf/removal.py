"""Takes nodes out of a draft, with the channels, scenes and extensions that served only them."""

from collections.abc import Callable, Collection, Sequence

from asset_studio.core.gltf.build import DROPPED_NODES
from asset_studio.repair.gltf.channels import clip_name, drop_channels
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.references import (
    LIGHTS,
    VARIANTS,
    Json,
    drop_extension,
    extension,
    material_holders,
    pinned_numbers,
    pointer_of,
    renumber_pointers,
)
from asset_studio.repair.gltf.tree import MOVES, strip_mesh


def remove_nodes(
    draft: Draft, gone: set[int], bared: set[int], numbers: Sequence[int], stilled: Collection[int] = ()
) -> list[str]:
    """Returns the names of the clips that had nothing left to move, and went too.

    `bared` nodes lose only their mesh, and `stilled` ones only their keys. A child that stays takes the
    place of a root that goes. `numbers` holds each node's index in the source.
    """
    nodes = draft.all("nodes")
    # An unknown extension may name a node by its index, so those up to there stay, though empty.
    last_fixed = max(pinned_numbers(draft.json), default=-1)
    for index in gone | bared:
        strip_mesh(nodes[index])
    for index in gone:
        nodes[index].pop("camera", None)
        drop_extension(nodes[index], LIGHTS)
    removed = {index for index in gone if index > last_fixed}
    idle = _drop_idle_channels(draft, _is_idle(draft, gone, bared, stilled))
    _renumber(draft, removed)
    if removed:
        _record(draft, {numbers[index] for index in removed})
    return idle


def _is_idle(
    draft: Draft, gone: set[int], bared: set[int], stilled: Collection[int]
) -> Callable[[Json], bool]:
    """Also lets go of the lights and variants that nothing uses any more."""
    nodes = draft.all("nodes")
    meshes = {node["mesh"] for node in nodes if node.get("mesh") is not None}
    entries = [entry for _, _, entry in draft.primitives(list(meshes))]
    used = {
        "nodes": set(range(len(nodes))) - gone,
        "meshes": meshes,
        "cameras": {node.get("camera") for node in nodes},
        "materials": {each["material"] for entry in entries for each in material_holders(entry)},
    }
    lost = {f"/{table}/{at}" for table in used for at in set(range(len(draft.all(table)))) - used[table]}
    if not any(extension(entry, VARIANTS) for entry in entries):
        drop_extension(draft.json, VARIANTS)
    if not any(extension(node, LIGHTS) for node in nodes):
        drop_extension(draft.json, LIGHTS)
        lost.add(f"/extensions/{LIGHTS}")
    weights = {f"/nodes/{index}/weights" for index in bared}

    def is_idle(target: Json) -> bool:
        pointer = pointer_of(target).split("/")
        if "/".join(pointer[:3]) in lost or "/".join(pointer[:4]) in weights:
            return True
        node = target.get("node")
        return node in gone or node in (stilled if target.get("path") in MOVES else bared)

    return is_idle


def _drop_idle_channels(draft: Draft, is_idle: Callable[[Json], bool]) -> list[str]:
    kept, idle = [], []
    for index, clip in enumerate(draft.all("animations")):
        if clip.get("channels") and all(is_idle(each["target"]) for each in clip["channels"]):
            idle.append(clip_name(clip, index))
        else:
            # An unnamed clip goes by its number, which it must not lose when others go.
            kept.append(clip | {"name": clip_name(clip, index)} if idle else clip)
    _put(draft.json, "animations", kept)
    drop_channels(draft, is_idle, still_node=0)  # no clip is left empty, so that node is not used
    return idle


def _renumber(draft: Draft, removed: set[int]) -> None:
    json, nodes = draft.json, draft.all("nodes")
    new = {old: at for at, old in enumerate(index for index in range(len(nodes)) if index not in removed)}

    def staying(indices: Sequence[int] | None) -> list[int]:
        found, stack = [], list(indices or ())[::-1]
        while stack:
            if (index := stack.pop()) in removed:
                stack += (nodes[index].get("children") or [])[::-1]
            else:
                found.append(new[index])
        return found

    for scene in draft.all("scenes"):
        _put(scene, "nodes", list(dict.fromkeys(staying(scene.get("nodes")))))
    shown = draft.all("scenes")[json.get("scene") or 0]
    json["scenes"] = [scene for scene in json["scenes"] if scene.get("nodes") or scene is shown]
    json["scene"] = next(at for at, scene in enumerate(json["scenes"]) if scene is shown)
    for index in new:
        _put(nodes[index], "children", staying(nodes[index].get("children")))
    for skin in draft.all("skins"):
        # A skin whose joints went is swept away, unless an unknown extension holds it in its place.
        skin["joints"] = [new[each] for each in skin["joints"] if each in new] or [0]
        if (skeleton := skin.pop("skeleton", None)) in new:
            skin["skeleton"] = new[skeleton]
    for target in (each["target"] for clip in draft.clips() for each in clip["channels"]):
        if target.get("node") in new:
            target["node"] = new[target["node"]]
    renumber_pointers(json, "nodes", new)
    json["nodes"] = [nodes[index] for index in new]


def _record(draft: Draft, numbers: set[int]) -> None:
    dropped = numbers.union(*draft.model.dropped_nodes)
    asset = draft.json["asset"]
    extras = asset.get("extras")
    others = extras if isinstance(extras, dict) else {} if extras is None else {"value": extras}
    asset["extras"] = others | {DROPPED_NODES: sorted(dropped ^ {each + 1 for each in dropped})}


def _put(holder: Json, key: str, items: Sequence[object]) -> None:
    """glTF allows no empty list."""
    if items:
        holder[key] = items
    else:
        holder.pop(key, None)
