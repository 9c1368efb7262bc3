"""Removes the meshes that the file hides, since the engine would draw them."""

from asset_studio.core.text import listing, plural
from asset_studio.repair.gltf.references import VISIBILITY, extension
from asset_studio.repair.gltf.tree import detach_meshes
from asset_studio.repair.work import Done, Work, cannot


def drop_hidden(work: Work) -> Done | None:
    draft = work.draft
    if not any(extension(node, VISIBILITY) for node in draft.all("nodes")):
        return None
    if not (hidden := draft.model.hidden_meshes):
        return None
    if not draft.model.parts:
        remedy = "Make what the game should draw visible, and export again."
        raise cannot("every mesh in it is hidden, so nothing would be left", remedy)
    names = listing(node.label for node in hidden)
    detach_meshes(draft, {node.index for node in hidden})
    message = f"Dropped {plural(len(hidden), 'hidden mesh', 'hidden meshes')}."
    return Done(message, (f"the hidden {'meshes' if hidden[1:] else 'mesh'} of {names}",), deliberate=True)
