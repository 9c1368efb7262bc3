"""Keeps each vertex's four largest weights. The engine would take the first four."""

from asset_studio.core.text import plural
from asset_studio.repair.gltf.part import DraftPart
from asset_studio.repair.skinning.influences import read_influences, strongest_first, write_influences
from asset_studio.repair.work import Done, Work


def keep_four_weights(work: Work) -> Done | None:
    draft = work.draft
    parts = vertices = 0
    most_lost = 0.0
    for mesh, index, entry in draft.primitives():
        if "WEIGHTS_1" not in entry["attributes"]:
            continue
        part = DraftPart.read(draft, mesh, index)
        if influences := read_influences(part):
            joints, weights = strongest_first(*influences)
            lost = weights[:, 4:].sum(axis=1)
            write_influences(part, joints[:, :4], weights[:, :4] / weights[:, :4].sum(axis=1, keepdims=True))
            part.write(draft)
            parts, vertices = parts + 1, vertices + int((lost > 0).sum())
            most_lost = max(most_lost, float(lost.max()))
    losses = (f"up to {most_lost:.0%} of the weight of {plural(vertices, 'vertex', 'vertices')}",)
    message = f"Kept the four largest weights in {plural(parts, 'part')}."
    return Done(message, losses if vertices else ()) if parts else None
