"""Stores vertex attributes with fewer bits.

Positions stay floats, on a grid. As integers they would need a scale on their node, and a game's code reads
both that scale and the positions.
"""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.core.color import linear_to_srgb
from asset_studio.repair.shrink.storage import DataBlock

_POSITION_BITS = 15
_COARSEST = -10  # a millimetre, since a large mesh is still seen from close by
_UV_EXPONENT = -15
_LARGEST_MULTIPLE = 2**23


def grid_exponent(positions: Iterable[DataBlock]) -> int | None:
    """One grid for all parts of a mesh, so that no crack opens between them. Whole numbers lie on it."""
    corners = np.array([end(each.floats, axis=0) for each in positions for end in (np.min, np.max)])
    extent = float(np.ptp(corners, axis=0).max()) if len(corners) else 0.0
    return (
        min(math.floor(math.log2(extent)) - _POSITION_BITS, _COARSEST) if 1e-20 < extent < math.inf else None
    )


def quantised(name: str, block: DataBlock, grid: int | None, is_morph: bool = False) -> DataBlock:
    """The block itself, where no coarser form suits it."""
    values, kind = block.values, name.partition("_")[0]
    if values.dtype.kind != "f" or not np.isfinite(values).all():
        return block
    low, high = values.min(), values.max()
    if kind == "POSITION" and grid is not None:
        fits = is_morph and grid >= -16 and max(-low, high) <= 1 and values.any(axis=1).mean() > 0.5
        return _normalized(block, values, "i2") if fits else _on_grid(block, grid)
    if kind in ("NORMAL", "TANGENT") and not is_morph:
        lengths = np.linalg.norm(values[:, :3], axis=1, keepdims=True)
        return _normalized(
            block, np.c_[values[:, :3] / np.fmax(lengths, 1e-20), np.sign(values[:, 3:])], "i1"
        )
    if kind in ("NORMAL", "TANGENT") and max(-low, high) <= 1 and values.any(axis=1).mean() > 0.25:
        return _normalized(block, values, "i1")
    if kind == "TEXCOORD" and not is_morph:
        if max(-low, high) > 1:
            return _on_grid(block, _UV_EXPONENT)
        return _normalized(block, values, "u2" if low >= 0 else "i2")
    if kind == "COLOR" and not is_morph and low >= 0 and high <= 1:
        # A byte of linear light is too coarse for dark colours.
        error = np.abs(linear_to_srgb(np.rint(values * 255) / 255) - linear_to_srgb(values)).max()
        return _normalized(block, values, "u1" if error < 1 / 255 else "u2")
    return block


def byte_weights(weights: Floats) -> Ints:
    """Each row sums to 255. What rounding down leaves over goes to those that it cut most."""
    exact = weights.clip(0) * (255 / weights.clip(0).sum(axis=1, keepdims=True))
    whole = np.floor(exact)
    ranks = np.argsort(np.argsort(whole - exact, axis=1, kind="stable"), axis=1)
    rounded: Ints = (whole + (ranks < 255 - whole.sum(axis=1, keepdims=True))).astype(np.uint8)
    return rounded


def quantised_rotations(block: DataBlock) -> DataBlock:
    values = block.values
    is_unit = values.dtype.kind == "f" and (np.abs((values * values).sum(axis=1) - 1) <= 2e-4).all()
    return _normalized(block, values, "i2") if is_unit else block


def _normalized(block: DataBlock, values: Floats, dtype: str) -> DataBlock:
    stored = np.rint(values.clip(-1, 1) * np.iinfo(np.dtype(dtype)).max).astype(dtype)
    return replace(block, values=stored, normalized=True)


def _on_grid(block: DataBlock, exponent: int) -> DataBlock:
    """The low bits become zeros, which compress to nothing."""
    multiples = np.rint(np.ldexp(block.values, -exponent))
    if np.abs(multiples).max() >= _LARGEST_MULTIPLE:
        return block
    return replace(block, values=np.ldexp(multiples, exponent) + np.float32(0), exponent=exponent)
