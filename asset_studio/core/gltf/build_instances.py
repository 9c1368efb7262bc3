"""Decodes the GPU instances of a node."""

from collections.abc import Callable

import numpy as np

from asset_studio.core.arrays import Floats, frozen
from asset_studio.core.errors import Advice
from asset_studio.core.gltf import schema
from asset_studio.core.gltf.accessors import read_floats
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.model import GpuInstances
from asset_studio.core.gltf.schema import invalid, pick
from asset_studio.core.gltf.transforms import IDENTITY, compose

COLOR = "_COLOR_0"
"""The extension has no colour of its own. This is the one that three.js draws."""

_COMPOSED_AT_ONCE = 2**16
_UNEVEN = Advice.of(
    "uneven-instances",
    "The attributes of some GPU instances differ in length, so only as many as the shortest are drawn",
    "Export it again from the program that made it.",
)
_NOT_FINITE = Advice.of(
    "instance-not-finite",
    "Some GPU instances are at NaN or infinity, and are left out",
    "Find them in the program that made it, and export again.",
)


def instance_count(gltf: schema.Gltf, node: schema.Node) -> int:
    """As declared, so that it is known before any is decoded."""
    accessors = node.extensions.instancing.attributes.values()
    return min((pick(gltf.accessors, each, "accessor").count for each in accessors), default=0)


def read_instances(document: Document, node: int) -> tuple[Floats, dict[str, Floats]]:
    """(n, 4, 4) float32, and each other attribute as (n, width). A row that is not finite is kept."""
    stored = document.gltf.nodes[node]
    count = instance_count(document.gltf, stored)
    attributes = stored.extensions.instancing.attributes
    arrays = {name: read_floats(document, accessor)[:count] for name, accessor in attributes.items()}
    parts = []
    for path, default in IDENTITY.items():
        name = path.upper()
        parts.append(arrays.pop(name, np.broadcast_to(np.array(default, np.float32), (count, len(default)))))
        if (width := parts[-1].shape[1]) != len(default):
            raise invalid(
                f"the instances of node {node} have a {name} of {width} components, not {len(default)}"
            )
    document.spend(count * 64)
    matrices = np.empty((count, 4, 4), np.float32)
    with np.errstate(all="ignore"):
        for start in range(0, count, _COMPOSED_AT_ONCE):
            run = slice(start, start + _COMPOSED_AT_ONCE)
            matrices[run] = compose(*(part[run] for part in parts))
    return matrices, arrays


def build_instances(document: Document, node: int, advise: Callable[[Advice], None]) -> GpuInstances:
    matrices, others = read_instances(document, node)
    accessors = document.gltf.nodes[node].extensions.instancing.attributes.values()
    if any(document.gltf.accessors[each].count != len(matrices) for each in accessors):
        advise(_UNEVEN)
    finite = np.isfinite(matrices).all(axis=(1, 2))
    if not finite.all():
        advise(_NOT_FINITE)
        matrices = matrices[finite]
    colors = others.get(COLOR)
    if colors is None or colors.shape[1] < 3:
        return GpuInstances(frozen(matrices))
    return GpuInstances(frozen(matrices), frozen(np.nan_to_num(colors[finite, :3], posinf=0, neginf=0)))
