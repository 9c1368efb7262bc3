"""Lays a part's triangles on its mask, and finds the pieces of them that are solid."""

from dataclasses import dataclass

import numpy as np
import shapely

from asset_studio.core.appearance.opacity import spread_points
from asset_studio.core.arrays import AnyArray, Floats, Ints, distinct_rows
from asset_studio.core.caching import cached_property
from asset_studio.core.gltf.material import CLAMP, MIRROR
from asset_studio.repair.geometry.grouping import runs
from asset_studio.repair.geometry.masks import Mask
from asset_studio.repair.gltf.part import DraftPart

_MOST_TILES = 300_000  # under the triangles of one part
_TILE_SLACK = 0.002
_LEVELS = 16  # where vertex alpha varies, each triangle takes one of this many outlines
_PROBES = 200
_MOST_CORNERS = 800
_SLIVER = 4e-6  # a piece this thin beside its triangle has no area once its corners are stored
_FAR = 1e9
_CORNERS = np.array([[0.0, 0], [1, 0], [0, 1]])


@dataclass(frozen=True, slots=True)
class Pieces:
    """What is left of a part's triangles, as `split_triangles` takes it."""

    faces: Ints
    weights: Floats

    @classmethod
    def whole(cls, faces: Ints) -> "Pieces":
        return cls(faces, np.broadcast_to(np.eye(3), (len(faces), 3, 3)))

    def are_all_of(self, part: DraftPart) -> bool:
        return len(self.faces) == len(part.triangles) and bool((self.weights == np.eye(3)).all())


@dataclass(frozen=True, slots=True)
class _Patches:
    """Each triangle on each tile under it. Those that lie alike, as leaf cards do, share one patch."""

    faces: Ints
    patch_of: Ints
    corners: Floats
    """By patch, as the rest are: (n, 3, 2) on the unit tile."""
    shapes: AnyArray
    levels: Floats
    faded: AnyArray
    """Whether vertex alpha has taken some of it already."""


class Stencil:
    """One part on its mask. A point is solid where its opacity reaches `cutoff`."""

    def __init__(self, part: DraftPart, mask: Mask, cutoff: float) -> None:
        self.part, self.mask, self.cutoff = part, mask, cutoff
        stored = part.attributes.get(f"TEXCOORD_{mask.map.uv_set if mask.map else 0}")
        self._uvs = mask.placed(stored, part.count)[part.triangles]
        self._strengths = mask.strengths(part.attributes.get("COLOR_0"), part.count)[part.triangles]
        self._solid = self._strengths.min(axis=1) * mask.least >= cutoff
        self._doubtful = np.flatnonzero(~self._solid & (self._strengths.max(axis=1) * mask.most >= cutoff))
        self.texel_areas = np.abs(_doubled_areas(self._uvs)) * mask.size.prod() / 2

    @property
    def has_doubt(self) -> bool:
        """Whether an outline may cross it."""
        return len(self._doubtful) > 0

    @property
    def can_cut(self) -> bool:
        return self._layout is not None

    def rough(self) -> Pieces:
        """Whole triangles, which need no new vertex: those that are more solid than not, or than most."""
        points, faces = spread_points(5), self._doubtful
        opacity = self.mask.at(points @ self._uvs[faces]) * (self._strengths[faces] @ points.T)
        cover = (opacity >= self.cutoff).mean(axis=1)
        kept = faces[cover > min(0.5, cover.sum() / max(len(cover), 1) / 2)]
        return Pieces.whole(np.sort(np.r_[np.flatnonzero(self._solid), kept]))

    def least_vertices(self, tolerance: float) -> float:
        """About how many corners of the outline fall on the part. It is far quicker than `cut`."""
        if (layout := self._layout) is None:
            return np.inf
        total, copies = 0.0, np.bincount(layout.patch_of)
        for level in np.unique(layout.levels[layout.levels > 0]):
            points = shapely.get_coordinates(self.mask.outline(level, tolerance))
            step = max(len(points) // _PROBES, 1)
            hit = self._patch_tree.query(shapely.points(points[::step]), "intersects")[1]
            total += copies[hit[layout.levels[hit] == level]].sum() * step
        return total

    def cut(self, tolerance: float, most: int) -> Pieces | None:
        """None if that would take over `most` new triangles."""
        if (layout := self._layout) is None:
            return None
        solid, shapes, owners = self._overlap(layout, tolerance)
        triangles, shape_of = _triangulated(shapes)
        owners = owners[shape_of]
        weights = _barycentric(triangles, layout.corners[owners])
        real = np.flatnonzero(
            _doubled_areas(weights[..., 1:]) > _SLIVER * np.ptp(weights, axis=1).max(axis=1)
        )
        order = real[np.argsort(owners[real], kind="stable")]
        weights, owners = weights[order], owners[order]

        broken = np.zeros(len(self._solid), bool)
        broken[layout.faces[~(solid & ~layout.faded)[layout.patch_of]]] = True
        whole = np.r_[np.flatnonzero(self._solid), np.unique(layout.faces[~broken[layout.faces]])]
        faces, patches = (each[broken[layout.faces]] for each in (layout.faces, layout.patch_of))
        counts = np.bincount(owners, minlength=len(solid))
        if counts[patches].sum() > most:
            return None
        user, place = runs(counts[patches])
        faces = np.r_[whole, faces[user]]
        taken = weights[(np.cumsum(counts) - counts)[patches[user]] + place]
        order = np.argsort(faces, kind="stable")
        return Pieces(faces[order], np.concatenate([Pieces.whole(whole).weights, taken])[order])

    def _overlap(self, layout: _Patches, tolerance: float) -> tuple[AnyArray, AnyArray, Ints]:
        """Which patches are solid all over; then the solid polygons, and the patch of each."""
        solid = layout.levels <= 0
        shapes, owners = [], []
        for level in np.unique(layout.levels[~solid]):
            outline = self.mask.outline(level, tolerance)
            shapely.prepare(outline)
            polygons, patches = self._patch_tree.query(outline, "intersects")
            polygons, patches = (each[layout.levels[patches] == level] for each in (polygons, patches))
            inside = shapely.covers(outline[polygons], layout.shapes[patches])
            solid[patches[inside]] = True
            shapes.append(shapely.intersection(layout.shapes[patches[~inside]], outline[polygons[~inside]]))
            owners.append(patches[~inside])
        # A solid patch is needed as a polygon only if another of its triangle's tiles is not solid.
        tiled = np.zeros(len(solid), bool)
        tiled[layout.patch_of[np.bincount(layout.faces)[layout.faces] > 1]] = True
        partial = np.flatnonzero(solid & (tiled | layout.faded))
        polygons, whose = _polygons(np.concatenate([*shapes, layout.shapes[partial]]))
        return solid, polygons, np.concatenate([*owners, partial])[whose]

    @cached_property
    def _patch_tree(self) -> shapely.STRtree:
        return shapely.STRtree(self._layout.shapes if self._layout else [])

    @cached_property
    def _layout(self) -> _Patches | None:
        """None where the texture repeats too often."""
        mask, faces = self.mask, self._doubtful
        uvs, strengths = self._uvs[faces], self._strengths[faces]
        # On one texel, or on a texture of one alpha, only the vertices' alpha can draw an edge.
        even = (self.texel_areas[faces] < 1e-6) | (mask.least == mask.most)
        strongest = strengths * np.where(even, mask.at(uvs.mean(axis=1)), mask.most)[:, None]
        uvs[even] = _CORNERS
        levels = self.cutoff / strengths.clip(self.cutoff).mean(axis=1)
        if len(np.unique(levels)) > _LEVELS:
            levels = np.rint(levels * _LEVELS).clip(1) / _LEVELS
        levels = np.where(even | (levels <= mask.least), 0, levels.clip(max=mask.most))
        spare = np.where(strongest.min(axis=1, keepdims=True) >= self.cutoff, 1, strongest - self.cutoff)

        repeats = np.array(mask.wraps) != CLAMP
        first = np.floor(uvs.min(axis=1) + _TILE_SLACK) * repeats
        last = np.maximum(np.floor(uvs.max(axis=1) - _TILE_SLACK), first) * repeats
        spans = (last - first + 1) * (spare.max(axis=1, initial=-1) > 0)[:, None]
        if spans.prod(axis=1).sum() > _MOST_TILES + len(faces):
            return None
        own, place = runs(spans.prod(axis=1).astype(np.intp))
        tiles = first[own] + np.stack(np.divmod(place, spans[own, 0])[::-1], axis=1)
        # A triangle that barely leaves its tile is not cut there.
        box = np.stack([np.where(tiles > first[own], 0, -_FAR), np.where(tiles < last[own], 1, _FAR)], axis=1)
        points = np.hstack([uvs[own] - tiles[:, None], box])
        points = np.where(((np.array(mask.wraps) == MIRROR) & (tiles % 2 == 1))[:, None], 1 - points, points)

        firsts, patch_of = distinct_rows(np.c_[points.reshape(-1, 10), levels[own], spare[own]])
        points, levels, spare = points[firsts], levels[own[firsts]], spare[own[firsts]]
        shapes = _not_below_zero(points[:, :3], spare)
        tiled = (np.abs(points[:, 3:]) <= 1).any(axis=(1, 2))
        low, high = np.sort(points[tiled, 3:], axis=1).clip(-1e7, 1e7).transpose(1, 2, 0)
        shapes[tiled] = shapely.intersection(shapes[tiled], shapely.box(*low, *high))
        on = (shapely.area(shapes) > 0)[patch_of]
        return _Patches(faces[own[on]], patch_of[on], points[:, :3], shapes, levels, spare.min(axis=1) < 0)


def _doubled_areas(triangles: Floats) -> Floats:
    (ax, ay), (bx, by) = (triangles[:, 1:] - triangles[:, :1]).transpose(1, 2, 0)
    areas: Floats = ax * by - ay * bx
    return areas


def _not_below_zero(corners: Floats, values: Floats) -> AnyArray:
    """The polygon of each triangle in which the values, given at its corners, are not negative."""
    following, then = np.roll(corners, -1, axis=1), np.roll(values, -1, axis=1)
    crosses = (values < 0) != (then < 0)
    along = values / np.where(crosses, values - then, 1)
    points = np.stack([corners, corners + along[..., None] * (following - corners)], axis=2)
    used = np.stack([values >= 0, crosses], axis=2)
    rings = shapely.linearrings(points[used], indices=np.nonzero(used)[0]) if len(corners) else []
    return np.asarray(shapely.polygons(rings) if len(rings) else rings, object)


def _triangulated(polygons: AnyArray) -> tuple[Floats, Ints]:
    """(n, 3, 2), and the polygon of each."""
    owners = np.arange(len(polygons))
    # The time to triangulate a polygon grows with the square of its corners, so large ones are halved.
    while (large := shapely.get_num_coordinates(polygons) > _MOST_CORNERS).any():
        low, high = np.split(shapely.bounds(polygons[large]), 2, axis=1)
        half = (high - low) / 2 * np.eye(2)[(high - low).argmax(axis=1)]
        middle = low + half
        boxes = [shapely.box(*low.T, *np.where(half > 0, middle, high).T), shapely.box(*middle.T, *high.T)]
        halves, whose = _polygons(shapely.intersection(polygons[large], boxes).ravel())
        polygons = np.concatenate([polygons[~large], halves])
        owners = np.r_[owners[~large], np.tile(owners[large], 2)[whose]]
    triangles, whose = shapely.get_parts(_triangle_sets(polygons), return_index=True)
    return shapely.get_coordinates(triangles).reshape(-1, 4, 2)[:, :3], owners[whose]


def _polygons(shapes: AnyArray) -> tuple[AnyArray, Ints]:
    """Without the points and lines that an intersection may leave; and the shape that each is of."""
    parts, whose = shapely.get_parts(shapes, return_index=True)
    real = shapely.area(parts) > 1e-14
    return parts[real], whose[real]


def _triangle_sets(polygons: AnyArray) -> AnyArray:
    try:
        return np.asarray(shapely.constrained_delaunay_triangles(polygons), object)
    except shapely.errors.GEOSException:
        # It gives up on a rare polygon whose rings touch. Halving finds that one.
        if len(polygons) > 1:
            return np.concatenate([_triangle_sets(half) for half in np.array_split(polygons, 2)])
        loose = shapely.get_parts(shapely.delaunay_triangles(polygons))
        inside = loose[shapely.contains(polygons[0], shapely.centroid(loose))]
        return np.array([shapely.geometrycollections(inside)], object)


def _barycentric(triangles: Floats, corners: Floats) -> Floats:
    """(n, 3, 3): each triangle's corners as shares of `corners`, wound as those are."""
    edges = corners[:, 1:] - corners[:, :1]
    shares = (triangles - corners[:, :1]) @ np.linalg.inv(edges)
    shares = np.where(_doubled_areas(shares)[:, None, None] < 0, shares[:, ::-1], shares)
    return np.concatenate([1 - shares.sum(axis=2, keepdims=True), shares], axis=2)
