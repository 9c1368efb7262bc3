"""Puts the model of another file under a joint, where the engine's socket shows it.

The prop is left as a rigid child. An engine that takes none gets it weighted by `bind-rigid`.
"""

from collections.abc import Iterator
from itertools import count

import numpy as np

from asset_studio.core.gltf.model import Model
from asset_studio.core.gltf.sockets import named_nodes, unscaling
from asset_studio.core.near_names import near_name
from asset_studio.core.text import listing
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.transplant import Transplant
from asset_studio.repair.gltf.tree import Tree
from asset_studio.repair.motion import Frames, Motion
from asset_studio.repair.step_values.attachment import Attachment
from asset_studio.repair.work import Done, Work, cannot

_SAME_SIZE = 0.02
_MOST_NEAR = 3


def attach(work: Work) -> Done | None:
    wanted: Attachment = work.value
    draft, model = work.draft, work.draft.model
    joint = _joint(model, wanted.joint)
    stem, mark = wanted.stem, wanted.mark
    if any(child.extras == mark and child.mesh for child in model.all_nodes[joint].children):
        return None
    document, reading = work.read_document(wanted.file)
    prop = Draft(document)
    if not prop.model.parts:
        raise cannot(f'"{stem}" has no mesh to attach', "For a file of clips, use add-clips.")
    taken = {node.name for node in model.all_nodes}
    name = next(each for each in (f"{stem} {at}" if at > 1 else stem for at in count(1)) if each not in taken)
    transplant = Transplant(prop, draft)
    mesh = transplant.mesh(name, unscaling(model, joint) @ wanted.offset.matrix)
    Tree(draft).add_child(joint, {"name": name, "mesh": mesh, "extras": mark})
    losses = [f'the {each} of "{stem}"' for each in _left_behind(prop, transplant)]
    message = f'Bound "{stem}" to "{wanted.joint}".'
    if scaling := _clips_that_scale(model, joint):
        message += f" It changes size with that joint in {listing(scaling)}."
    message += "".join(f' Of "{stem}": {each}' for each in reading.losses)
    return Done(message, tuple(losses), deliberate=True)


def _joint(model: Model, name: str) -> int:
    nodes = named_nodes(model)
    if name in nodes:
        return nodes[name]
    names = [each for each, node in nodes.items() if node in model.joints] or list(nodes)
    near: list[str] = []
    while len(near) < _MOST_NEAR and (found := near_name(name, [each for each in names if each not in near])):
        near.append(found)
    known = f"Its joints are {listing(names, 12)}." if names else "None of its nodes has a name."
    raise cannot(f'it has no joint "{name}"', f"The nearest names are {listing(near)}." if near else known)


def _left_behind(prop: Draft, transplant: Transplant) -> Iterator[str]:
    model = prop.model
    had = {
        "clips": model.animations,
        "skin": model.skins,
        "morph targets": any(part.morphs for _, part in model.parts),
        "variants": model.variants,
        "hidden meshes": model.hidden_meshes,
        "cameras": prop.all("cameras"),
        "lights": "KHR_lights_punctual" in (prop.json.get("extensionsUsed") or ()),
        f"unreadable texture {listing(transplant.missing)}": transplant.missing,
    }
    return (what for what, found in had.items() if found)


def _clips_that_scale(model: Model, joint: int) -> list[str]:
    frames = Frames.covering(model)
    axes = (Motion(model, frames).world(joint) @ unscaling(model, joint))[:, :3, :3]
    stretch = np.abs(axes.swapaxes(1, 2) @ axes - np.eye(3)).max(axis=(1, 2))
    starts = np.cumsum([1, *map(len, frames.times)])
    return [
        clip.name or str(clip.index)
        for clip, start, end in zip(model.animations, starts, starts[1:], strict=False)
        if (stretch[start:end] > 2 * _SAME_SIZE).any()
    ]
