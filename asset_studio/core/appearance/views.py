"""The grids of parallel rays through which a model is seen from all round."""

import math
from dataclasses import dataclass

import numpy as np

from asset_studio.core.appearance.soup import Soup
from asset_studio.core.arrays import AnyArray, Floats, Ints
from asset_studio.core.caching import cached_property

_GOLDEN = (1 + 5**0.5) / 2
_CORNERS = [(1, 1, 1), (1, 1, -1), (1, -1, 1), (-1, 1, 1)]
_EDGES = [np.roll((0, sign / _GOLDEN, _GOLDEN), turn) for sign in (1, -1) for turn in range(3)]
ALL_ROUND = np.array([*_CORNERS, *_EDGES]) / 3**0.5
"""The ten axes through a dodecahedron's corners. Each is looked along both ways."""

_STRAY_AREA = 0.001
"""The share of the surface that may be left out on each side, so that a far speck shrinks nothing."""
_MOST_RAYS_A_HIT = 24
_MOST_LAYERS_A_HIT = 60
_WIDEST = 4096
_FRAMING_TRIANGLES = 4096


def spiral(count: int) -> Floats:
    """Any number of evenly spread axes."""
    height, turn = (np.arange(count) + 0.5) / count, np.arange(count) * 2 * math.pi / _GOLDEN
    ring = np.sqrt(1 - height**2)
    return np.stack([ring * np.cos(turn), height, ring * np.sin(turn)], axis=1)


@dataclass(frozen=True, eq=False)
class Views:
    """One grid of cells for each axis, all of one pitch, so that every ray stands for the same area.

    Two rays pass through each cell. Ray `2 * cell` comes from the axis's tip, and the next from its tail.
    """

    centre: Floats
    size: float
    """The longest side of any grid, in the world's units."""
    pitch: float
    bases: Floats
    """(axes, 3, 3): across, up, and the axis."""
    origins: Floats
    """(axes, 2): where each grid's first cell lies from the centre, in cells."""
    shapes: Ints
    """(axes, 2): columns and rows."""

    @cached_property
    def starts(self) -> Ints:
        """Each grid's first cell, and the end of the last."""
        return np.concatenate([[0], np.cumsum(self.shapes.prod(axis=1))])

    @property
    def rays(self) -> int:
        return 2 * int(self.starts[-1])

    def axis_of(self, rays: Ints) -> Ints:
        return np.searchsorted(self.starts, rays >> 1, side="right") - 1

    def lines(self, rays: Ints) -> tuple[Floats, Floats]:
        """A point on each ray, and its axis, both (3, n)."""
        axis = self.axis_of(rays)
        row, column = np.divmod((rays >> 1) - self.starts[axis], self.shapes[:, 0][axis])
        across, up, along = self.bases.transpose(1, 2, 0).take(axis, axis=2)
        x, y = (self.origins.T.take(axis, axis=1) + np.array([column, row])) * self.pitch
        return self.centre[:, None] + across * x + up * y, along

    def covers(self, points: Floats, axis: Ints | int) -> AnyArray:
        """Whether each of (3, n) points lies within the grid of that axis."""
        flat = np.einsum("...ij,j...->...i", self.bases[axis, :2], points - self.centre[:, None])
        cells = flat / self.pitch - self.origins[axis] + 0.5
        inside: AnyArray = ((cells >= 0) & (cells <= self.shapes[axis])).all(axis=1)
        return inside


def frame(soup: Soup, hits: int, axes: Floats = ALL_ROUND, *, least_pitch: float = 0.0) -> Views | None:
    """Views in which about `hits` rays meet the model. None if it has no surface."""
    if not (area := float(soup.areas.sum())) > 0:
        return None
    points = typical_corners(soup)
    centre = np.median(points, axis=1)
    bases = _bases(axes)
    flat = np.sort(bases[:, :2] @ (points - centre[:, None]), axis=2)
    stray = int(_STRAY_AREA * points.shape[1])
    low, high = flat[..., stray], flat[..., -1 - stray]
    # Thin things that stick out have little area, and the margin takes most of them in again.
    margin = (high - low) * 0.04
    low, spans = low - margin, high - low + 2 * margin
    boxes, layers = 2 * float(spans.prod(axis=1).sum()), area * len(axes)
    covered = max(min(boxes * 0.4, layers / 2), boxes / _MOST_RAYS_A_HIT, layers / _MOST_LAYERS_A_HIT)
    pitch = max(math.sqrt(covered / hits), float(spans.max()) / _WIDEST, least_pitch)
    shapes = np.ceil(spans / pitch).astype(np.intp) + 1
    return Views(centre, float(spans.max()), pitch, bases, low / pitch, shapes)


def typical_corners(soup: Soup) -> Floats:
    """(3, n): the corners of triangles that are picked as often as they are large."""
    ends = np.cumsum(soup.areas)
    picked = np.searchsorted(ends, (np.arange(_FRAMING_TRIANGLES) + 0.5) / _FRAMING_TRIANGLES * ends[-1])
    return soup.points.take(soup.corners[:, picked].ravel(), axis=1)


def _bases(axes: Floats) -> Floats:
    # Leaning, so that no row of rays runs along a model's straight edge.
    across = np.cross((0.23, 0.96, 0.16), axes)
    across /= np.linalg.norm(across, axis=1, keepdims=True)
    return np.stack([across, np.cross(axes, across), axes], axis=1)
