"""Chooses which edges to collapse, by what each would cost in shape, in outline and in colour.

A point's cost is a quadric: a weighted sum of squares, kept as a row of coefficients, that adds up as
points merge. Each round collapses many edges at once, no two of which touch one triangle.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats, Ints, sum_by
from asset_studio.core.gltf.transforms import unit
from asset_studio.repair.geometry.grouping import face_normals

_ROWS, _COLUMNS = np.triu_indices(4)
_TWICE = np.where(_ROWS == _COLUMNS, 1, 2)
_CHEAPEST = 0.25  # the share of the points that one round looks at
_COLOR_STEP = 0.02  # how far off a surface, as a share of the model's size, is as bad as black for white
_SLIDING = 1e-4  # what a move within the surface counts for, so that flat patches shrink evenly
_LEAST_COSINE = 0.2  # between a triangle's normals before and after
_PICKS = 3


@dataclass(frozen=True, slots=True)
class PaintedFaces:
    """Triangles of points in the unit cube."""

    points: Floats
    faces: Ints
    paints: Ints
    """By corner. Where two triangles disagree along an edge, it is a seam."""
    colors: Floats | None
    """By corner, in sRGB."""


def has_three_corners(faces: Ints) -> Ints:
    return np.flatnonzero((faces != np.roll(faces, 1, axis=1)).all(axis=1))


def collapse_rounds(mesh: PaintedFaces) -> Iterator[Ints]:
    """(n, 2) of the point that stays and the one that joins it, cheapest first, while any can."""
    quadrics, terms = _quadrics(mesh)
    points, faces, count = mesh.points, mesh.faces, len(mesh.points)
    folding = np.empty(0, np.int64)
    chance = np.random.default_rng(0)
    while len(faces):
        ends = np.roll(faces, 1, axis=1).ravel().astype(np.int64)
        keys = np.sort(np.r_[faces.ravel() * np.int64(count) + ends, ends * count + faces.ravel()])
        keys = keys[np.diff(keys, prepend=-1) > 0]
        allowed = keys[~np.isin(keys, folding, assume_unique=True)]
        if not len(allowed):
            return
        moving, goals = _cheapest(*np.divmod(allowed, count), quadrics, terms)
        folds = _folds(points, faces, moving, goals)
        folding = np.r_[folding, moving[folds] * count + goals[folds]]
        moving, goals = moving[~folds], goals[~folds]
        apart = _apart(moving, keys, count, chance)
        moving, goals = moving[apart], goals[apart]
        np.add.at(quadrics, goals, quadrics[moving])
        renamed = np.arange(count)
        renamed[moving] = goals
        faces = renamed[faces]
        faces = faces[has_three_corners(faces)]
        yield np.c_[goals, moving]


def _cheapest(starts: Ints, ends: Ints, quadrics: Floats, terms: Floats) -> tuple[Ints, Ints]:
    """The points that cost least to move, and where to. `starts` are sorted."""
    costs = np.einsum("ij,ij->i", quadrics[starts], terms[ends])
    firsts = np.flatnonzero(np.diff(starts, prepend=-1))
    least = np.minimum.reduceat(costs, firsts).repeat(np.diff(firsts, append=len(starts)))
    best = np.flatnonzero(costs == least)
    best = best[np.diff(starts[best], prepend=-1) > 0]
    best = best[np.argsort(costs[best], kind="stable")[: int(len(best) * _CHEAPEST) + 1]]
    return starts[best], ends[best]


def _folds(points: Floats, faces: Ints, moving: Ints, goals: Ints) -> AnyArray:
    """Which of these moves would turn a triangle over."""
    goal_of = np.full(len(points), -1)
    goal_of[moving] = goals
    rows, corners = np.nonzero(goal_of[faces] >= 0)
    old = faces[rows[:, None], (corners[:, None] + np.arange(3)) % 3]
    old = old[(old[:, 1:] != goal_of[old[:, :1]]).all(axis=1)]
    before, after = (face_normals(points, each) for each in (old, np.c_[goal_of[old[:, 0]], old[:, 1:]]))
    lengths = np.sqrt(np.einsum("ij,ij->i", before, before) * np.einsum("ij,ij->i", after, after))
    return np.isin(moving, old[np.einsum("ij,ij->i", before, after) < _LEAST_COSINE * lengths, 0])


def _apart(moving: Ints, keys: Ints, count: int, chance: np.random.Generator) -> AnyArray:
    """Which to move so that no two are neighbours. By lot, as costs that rise smoothly would let few."""
    ranks = np.zeros(count, np.intp)
    ranks[moving] = chance.permutation(len(moving)) + 1
    starts, ends = np.divmod(keys, count)
    picked = np.zeros(count, bool)
    for _ in range(_PICKS):
        rivals = (ranks[starts] > 0) & (ranks[ends] > 0)
        starts, ends, wins = starts[rivals], ends[rivals], ranks > 0
        wins[starts[ranks[starts] < ranks[ends]]] = False
        picked |= wins
        ranks[wins] = ranks[ends[wins[starts]]] = 0
    return picked[moving]


def _squared(planes: Floats) -> Floats:
    return planes[:, _ROWS] * planes[:, _COLUMNS] * _TWICE


def _through(normals: Floats, points: Floats) -> Floats:
    return np.column_stack([normals, -np.einsum("ij,ij->i", normals, points)])


def _quadrics(mesh: PaintedFaces) -> tuple[Floats, Floats]:
    """By point: the coefficients of its cost, and the terms that they multiply when another moves to it."""
    points, faces, count = mesh.points, mesh.faces, len(mesh.points)
    normals = face_normals(points, faces)
    areas, normals = np.linalg.norm(normals, axis=1, keepdims=True), unit(normals)
    places = np.c_[points, np.ones(count)]
    by_face = areas * _squared(_through(normals, points[faces[:, 0]]))
    terms = places[:, _ROWS] * places[:, _COLUMNS]
    if mesh.colors is not None:
        colors = np.zeros((count, 3))
        colors[faces] = mesh.colors * _COLOR_STEP
        by_face = np.c_[by_face, np.zeros((len(faces), 13))] + _of_colors(points[faces], colors[faces])
        terms = np.c_[terms, (colors[:, :, None] * places[:, None]).reshape(-1, 12), (colors**2).sum(axis=1)]
    quadrics = np.add.reduce([sum_by(corner, by_face, count) for corner in faces.T])

    around = _SLIDING * np.bincount(faces.ravel(), areas.repeat(3), count)[:, None]
    for axis in np.eye(3):
        quadrics[:, :10] += around * _squared(_through(np.tile(axis, (count, 1)), points))
    # A wall along each seam and open border, square to the surface, keeps it in its place.
    rows, corners = np.divmod(_seams(mesh), 3)
    starts, ends = faces[rows, corners], faces[rows, corners - 1]
    along = points[ends] - points[starts]
    walls = _squared(_through(np.cross(along, normals[rows]), points[starts]))
    quadrics[:, :10] += sum_by(starts, walls, count) + sum_by(ends, walls, count)
    return quadrics, terms


def _of_colors(corners: Floats, colors: Floats) -> Floats:
    """By triangle: the squared gap between a point's colour and its own colours, carried on to there."""
    one, two = corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]
    normals = np.cross(one, two)
    squares = (normals**2).sum(axis=1, keepdims=True)
    to_one, to_two = np.array([np.cross(two, normals), np.cross(normals, one)]) / squares.clip(1e-30)
    shape, crossed = np.zeros((len(corners), 10)), []
    for first, second, third in colors.transpose(2, 1, 0)[..., None]:
        slopes = _through((second - first) * to_one + (third - first) * to_two, corners[:, 0])
        slopes[:, 3:] += first
        shape += _squared(slopes)
        crossed.append(-2 * slopes)
    weighted: Floats = np.sqrt(squares) * np.hstack([shape, *crossed, np.ones_like(squares)])
    return weighted


def _seams(mesh: PaintedFaces) -> Ints:
    """The corners whose edge to the corner before has no twin of the same paint."""
    painted = mesh.faces.astype(np.int64) * (int(mesh.paints.max(initial=0)) + 1) + mesh.paints
    starts = np.unique(painted, return_inverse=True)[1].reshape(-1, 3).astype(np.int64)
    ends = np.roll(starts, 1, axis=1)
    keys = np.minimum(starts, ends) * starts.size + np.maximum(starts, ends)
    _, kinds, counts = np.unique(keys.ravel(), return_inverse=True, return_counts=True)
    return np.flatnonzero(counts[kinds] == 1)
