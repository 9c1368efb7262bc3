"""The order in which to draw glass, so that each piece shows what is behind it. No OpenGL."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.render import layout
from asset_studio.render.draw_list import NEAR, DrawCall, DrawList

MOST_ROUNDS = 16
"""Each costs a copy of the picture. Of glass that lies deeper, only the nearest shows."""

Area = tuple[float, float, float, float]
"""Left, bottom, right and top, in shares of the view."""

_CELLS = 64  # a side, of the grid in which overlaps are found
_FARTHEST = 1e30  # a file may hold infinities
_CORNERS = layout.corners(np.zeros(3), np.ones(3)).astype(bool)


class GlassFaces(Enum):
    """Which faces of a piece of glass draw."""

    ALL = auto()
    """Those that its material shows."""
    BACK = auto()
    FRONT = auto()


@dataclass(slots=True)
class GlassRound:
    """Blended draws, then a copy of the picture, then the glass that shows that copy, from far to near."""

    blended: list[DrawCall] = field(default_factory=list)
    glass: list[tuple[DrawCall, GlassFaces]] = field(default_factory=list)
    areas: list[Area] = field(default_factory=list)
    """Around each of those."""


def glass_rounds(draw_list: DrawList, draws: Sequence[DrawCall]) -> tuple[list[GlassRound], list[DrawCall]]:
    """Of see-through draws: the rounds from far to near, and the blended draws that are behind no glass."""
    boxes = np.nan_to_num(np.array([draw.box for draw in draws])).clip(-_FARTHEST, _FARTHEST)
    corners = np.where(_CORNERS, boxes[:, None, 1], boxes[:, None, 0])
    # By its nearest corner, a bottle comes before what it holds.
    nearest_first = np.argsort(-(corners @ draw_list.camera.axes[2]).max(axis=1), kind="stable")
    cells = _covered_cells(corners, draw_list.view_projection).tolist()
    panes_before = np.zeros((_CELLS, _CELLS), np.intp)
    rounds: list[GlassRound] = []
    in_front = []
    for index in nearest_first.tolist():
        draw, (left, bottom, right, top) = draws[index], cells[index]
        covered = panes_before[bottom:top, left:right]
        depth = int(covered.max(initial=0))
        area = (left / _CELLS, bottom / _CELLS, right / _CELLS, top / _CELLS)
        if draw.part.geometry.glass:
            for faces in _faces(draw):
                depth = min(depth + 1, MOST_ROUNDS)
                if len(rounds) < depth:
                    rounds.append(GlassRound())
                rounds[depth - 1].glass.append((draw, faces))
                rounds[depth - 1].areas.append(area)
        elif depth:
            rounds[depth - 1].blended.append(draw)
            rounds[depth - 1].areas.append(area)
        else:
            in_front.append(draw)
        covered[:] = depth
    for each in rounds:
        each.glass.reverse()
    return rounds[::-1], in_front


def _faces(draw: DrawCall) -> tuple[GlassFaces, ...]:
    """Light crosses both walls of a hollow thing, but a volume's thickness already spans the whole."""
    material = draw.part.geometry.primitive.material
    hollow = material.double_sided and not material.layers.thickness
    return (GlassFaces.FRONT, GlassFaces.BACK) if hollow else (GlassFaces.ALL,)


def _covered_cells(corners: Floats, view_projection: Floats) -> Ints:
    """(n, 8, 3) to (n, 4): left, bottom, right and top. A box that reaches behind the eye covers all."""
    clip = corners @ view_projection[:, :3].T + view_projection[:, 3]
    places = (clip[..., :2] / np.maximum(clip[..., 3:], NEAR) + 1) * (_CELLS / 2)
    cells = np.hstack([np.floor(places.min(axis=1)), np.ceil(places.max(axis=1))]).clip(0, _CELLS)
    cells[(clip[..., 3] < NEAR).any(axis=1)] = (0, 0, _CELLS, _CELLS)
    return cells.astype(np.intp)
