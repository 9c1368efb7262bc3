"""Reads the meshes of a pack, and stands them side by side."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.jobs.preview.meshes import load_still
from asset_studio.jobs.preview.previews import MeshPreview, PackPreview
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.workers.running import Runner, run_here
from asset_studio.render.camera import Vector
from asset_studio.render.layout import arrange
from asset_studio.render.prepared import PreparedModel
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind

MOST_PACK_MESHES = 256
MOST_PACK_BYTES = 500_000_000
"""A pack is laid out only as far as these."""


def load_pack(
    assets: Assets,
    target: Target,
    entries: Mapping[str, Asset | None],
    loaded: Mapping[str, MeshPreview],
    progress: Progress,
    run: Runner = run_here,
) -> PackPreview:
    """Lays out the meshes among `entries`, under the first sky. Those in `loaded` are not read again."""
    names = [name for name in entries if target.naming.kind_of(name) is Kind.MESH]
    progress.start(min(len(names), MOST_PACK_MESHES))
    meshes: dict[str, MeshPreview] = {}
    failures = []
    for name in names[:MOST_PACK_MESHES]:
        progress.check()
        if sum(mesh.memory for mesh in meshes.values()) > MOST_PACK_BYTES:
            break
        asset = entries[name]
        read = partial(load_still, assets, target, name, asset)
        try:
            mesh = loaded.get(name) or run(read, asset.path if asset else name)
            if isinstance(mesh, MeshPreview) and mesh.model:
                meshes[name] = mesh
        except AssetError as error:
            failures.append(error)
        progress.advance()
    shown = [mesh.shown for mesh in meshes.values() if mesh.shown]
    sky = next((name for name, asset in entries.items() if asset and asset.kind is Kind.SKY), None)
    return PackPreview(meshes, _lowest_in_front(shown), sky, len(names) - len(meshes), tuple(failures))


def _lowest_in_front(models: Sequence[PreparedModel]) -> list[Vector]:
    order = np.argsort([model.height for model in models], kind="stable")
    offsets = arrange([models[index] for index in order])
    return [offsets[place] for place in np.argsort(order)]
