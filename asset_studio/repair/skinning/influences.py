"""A part's joints and weights, as two (vertices, 4 * sets) arrays."""

from itertools import count, takewhile

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.repair.gltf.part import DraftPart


def read_influences(part: DraftPart) -> tuple[Ints, Floats] | None:
    """Each row of weights sums to 1. A vertex with no weight follows its first joint."""
    have = part.attributes
    sets = list(takewhile(lambda each: f"JOINTS_{each}" in have and f"WEIGHTS_{each}" in have, count()))
    if not sets:
        return None
    joints = np.hstack([have[f"JOINTS_{each}"] for each in sets]).astype(np.intp)
    weights = np.nan_to_num(np.hstack([have[f"WEIGHTS_{each}"] for each in sets]).astype(float)).clip(0)
    weights[weights.sum(axis=1) == 0, 0] = 1
    return np.where(weights > 0, joints, 0), weights / weights.sum(axis=1, keepdims=True)


def write_influences(part: DraftPart, joints: Ints, weights: Floats) -> None:
    """Strongest first, each joint once, and in no more sets than are needed."""
    joints, weights = strongest_first(joints, weights)
    for name in [name for name in part.attributes if name.startswith(("JOINTS_", "WEIGHTS_"))]:
        del part.attributes[name]
    for first in range(0, joints.shape[1], 4):
        if (share := weights[:, first : first + 4]).any():
            part.attributes[f"JOINTS_{first // 4}"] = np.where(share > 0, joints[:, first : first + 4], 0)
            part.attributes[f"WEIGHTS_{first // 4}"] = share


def strongest_first(joints: Ints, weights: Floats) -> tuple[Ints, Floats]:
    weights = weights.copy()
    for later in range(1, joints.shape[1]):
        for earlier in range(later):
            same = joints[:, earlier] == joints[:, later]
            weights[same, earlier] += weights[same, later]
            weights[same, later] = 0
    weights = weights.astype(np.float32)  # so that what rounds to 0 counts as 0
    order = np.argsort(-weights, axis=1, kind="stable")
    return np.take_along_axis(joints, order, axis=1), np.take_along_axis(weights, order, axis=1)
