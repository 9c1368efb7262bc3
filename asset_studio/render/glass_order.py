"""The order in which to draw glass, so that each piece shows what is behind it. No OpenGL."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

import numpy as np

from asset_studio.render.draw_list import DrawCall, DrawList, box_corners

MOST_ROUNDS = 16
"""Each costs a copy of the picture. Of glass that lies deeper, only the nearest shows."""

Area = tuple[float, float, float, float]
"""Left, bottom, right and top, in shares of the view."""

_CELLS = 64  # a side, of the grid in which overlaps are found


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
    # By its nearest corner, a bottle comes before what it holds.
    nearest_first = np.argsort(-(box_corners(draws) @ draw_list.camera.axes[2]).max(axis=1), kind="stable")
    places = draw_list.areas(draws) * _CELLS
    cells = np.hstack([np.floor(places[:, :2]), np.ceil(places[:, 2:])]).astype(int).tolist()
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
