"""Makes the shape that a file starts in its base shape, as rocco reads no morph target."""

import numpy as np

from asset_studio.core.text import plural
from asset_studio.repair.gltf.channels import is_cubic, own_sampler, read_keys, write_keys
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart
from asset_studio.repair.gltf.tree import Tree
from asset_studio.repair.work import Done, Work


def bake_morphs(work: Work) -> Done | None:
    draft = work.draft
    tree = Tree(draft)
    shaped = [node for node in draft.model.scene.walk() if any(node.morph_weights)]
    parts = {
        node: [
            DraftPart.read(draft, mesh, index)
            for mesh, index, _ in draft.primitives([tree.nodes[node.index]["mesh"]])
        ]
        for node in shaped
    }
    for node in shaped:
        mesh = tree.own_mesh(node.index)
        for part, entry in zip(parts[node], mesh["primitives"], strict=True):
            for weight, target in zip(node.morph_weights, part.targets, strict=False):
                for name in target.keys() & part.attributes.keys():
                    base = part.attributes[name] = part.attributes[name].copy()
                    base[:, : target[name].shape[1]] += weight * target[name]
            part.write(draft, entry)
        tree.nodes[node.index].pop("weights", None)
        mesh["weights"] = [0] * len(node.morph_weights)
        _shift_keys(draft, node.index, node.morph_weights)
    return Done(f"Baked the default morph weights of {plural(len(shaped), 'node')}.") if shaped else None


def _shift_keys(draft: Draft, node: int, weights: tuple[float, ...]) -> None:
    """Clips now count from the new base, so they play as before."""
    for animation in draft.clips():
        for channel in animation["channels"]:
            if channel["target"].get("node") == node and channel["target"]["path"] == "weights":
                sampler = own_sampler(animation, channel)
                times, values = read_keys(draft, sampler)
                shift = np.outer((0, 1, 0) if is_cubic(sampler) else 1, weights).reshape(-1)
                write_keys(draft, sampler, times, values - shift)
