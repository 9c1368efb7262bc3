"""A node's GPU instances, laid out as the vertex shader reads them."""

from dataclasses import dataclass, replace

import numpy as np

from asset_studio.core.gltf.model import GpuInstances, Node
from asset_studio.core.gltf.transforms import moved_boxes
from asset_studio.render.geometry import Boxes, Geometry

_TEXELS = 4  # of one instance: the three rows of its matrix, and its colour


@dataclass(frozen=True, slots=True)
class InstanceRun:
    """The GPU instances that one call draws. Mirrored ones are wound the other way, so they go apart."""

    first_texel: int
    """In its geometry's `texels`."""
    count: int
    mirrored: bool


def with_instances(geometry: Geometry, nodes: list[Node]) -> tuple[Geometry, dict[Node, list[InstanceRun]]]:
    """The geometry with the instances of these nodes after its own texels, and where each node's are."""
    texels, runs = [geometry.texels], dict[Node, list[InstanceRun]]()
    start = len(geometry.texels)
    for node in nodes:
        if node.instances:
            rows = np.ones((node.copies, _TEXELS, 4), np.float32)
            rows[:, :3] = node.instances.matrices[:, :3]
            if node.instances.colors is not None:
                rows[:, 3, :3] = node.instances.colors
            with np.errstate(all="ignore"):
                x, y, z = rows[:, :3, :3].transpose(1, 0, 2)
                mirrors = np.einsum("ni,ni->n", x, np.cross(y, z), dtype=float) < 0
            for mirrored in np.unique(mirrors).tolist():
                texels.append(rows[mirrors == mirrored].reshape(-1, 4))
                runs.setdefault(node, []).append(InstanceRun(start, len(texels[-1]) // _TEXELS, mirrored))
                start += len(texels[-1])
    return replace(geometry, texels=np.concatenate(texels)), runs


def around_instances(box: Boxes, instances: GpuInstances) -> Boxes:
    """From the one box of a rigid part, one that holds all its instances, in their node's space."""
    with np.errstate(all="ignore"):
        centres, reaches = moved_boxes(instances.matrices, box.low[0], box.high[0])
        return Boxes(
            box.matrices, (centres - reaches).min(axis=0)[None], (centres + reaches).max(axis=0)[None]
        )
