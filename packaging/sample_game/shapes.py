"""Soft shapes. Each is a grid of points: rows run from end to end, and each row is a closed ring."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

Triple = Sequence[float]


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def quaternion(x: float = 0, y: float = 0, z: float = 0) -> np.ndarray:
    """The turn by these degrees about x, then y, then z."""
    halves = np.radians([x, y, z]) / 2
    (sx, sy, sz), (cx, cy, cz) = np.sin(halves), np.cos(halves)
    return np.array(
        [
            sx * cy * cz - cx * sy * sz,
            cx * sy * cz + sx * cy * sz,
            cx * cy * sz - sx * sy * cz,
            cx * cy * cz + sx * sy * sz,
        ]
    )


@dataclass(frozen=True)
class Shape:
    points: np.ndarray
    """(rows, columns, 3). The last column repeats the first, for the texture's seam."""

    def at(self, x: float, y: float, z: float) -> "Shape":
        return Shape(self.points + np.array([x, y, z]))

    def scaled(self, x: float, y: float, z: float) -> "Shape":
        return Shape(self.points * [x, y, z])

    def turned(self, x: float = 0, y: float = 0, z: float = 0) -> "Shape":
        *axis, w = quaternion(x, y, z)
        twice = 2 * np.cross(axis, self.points)
        return Shape(self.points + w * twice + np.cross(axis, twice))

    def bent(self, offset: Callable[[np.ndarray], np.ndarray]) -> "Shape":
        return Shape(self.points + offset(self.points))

    def normals(self) -> np.ndarray:
        ring = self.points[:, :-1]
        around = np.roll(ring, -1, axis=1) - np.roll(ring, 1, axis=1)
        steps = unit(np.diff(ring, axis=0))
        along = np.concatenate([steps[:1], steps[:-1] + steps[1:], steps[-1:]])
        normals = unit(np.cross(around, along))
        for end, neighbour in ((0, 1), (-1, -2)):
            if np.ptp(ring[end], axis=0).max() < 1e-6:  # a pole has no ring to take a normal from
                normals[end] = unit(normals[neighbour].mean(axis=0))
        return np.concatenate([normals, normals[:, :1]], axis=1)

    def row_positions(self) -> np.ndarray:
        """How far along the surface each row lies, from 0 to 1."""
        lengths = np.linalg.norm(np.diff(self.points, axis=0), axis=2).mean(axis=1)
        return np.concatenate([[0], np.cumsum(lengths)]) / lengths.sum()

    def triangles(self) -> np.ndarray:
        rows, columns, _ = self.points.shape
        corner = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1, 1)
        indices = (corner + np.array([[0, 1, columns + 1], [0, columns + 1, columns]])).reshape(-1, 3)
        a, b, c = self.points.reshape(-1, 3)[indices].transpose(1, 0, 2)
        return indices[np.linalg.norm(np.cross(b - a, c - a), axis=1) > 1e-10]


def rounded(points: Sequence[Triple], passes: int) -> np.ndarray:
    """Cuts the corners of a line, keeping its ends."""
    line = np.array(points, float)
    for _ in range(passes):
        cuts = np.stack([0.75 * line[:-1] + 0.25 * line[1:], 0.25 * line[:-1] + 0.75 * line[1:]], axis=1)
        line = np.concatenate([line[:1], cuts.reshape(-1, line.shape[1])[1:-1], line[-1:]])
    return line


def lathe(profile: Sequence[Triple], sides: int = 20, passes: int = 2, squareness: float = 2) -> Shape:
    """Spins (radius, height) pairs, listed from the bottom, about y. The seam is at the back."""
    radius, height = rounded(profile, passes).T[..., None]
    angles = np.linspace(-np.pi, np.pi, sides + 1)
    x, z = np.sin(angles), np.cos(angles)
    reach = radius / (np.abs(x) ** squareness + np.abs(z) ** squareness) ** (1 / squareness)
    return Shape(np.stack([reach * x, height + 0 * x, reach * z], axis=-1))


def ball(x: float, y: float = 0, z: float = 0, sides: int = 14) -> Shape:
    """An ellipsoid of these radii; one radius makes a sphere."""
    angles = np.linspace(0, np.pi, sides * 2 // 3 + 1)
    return lathe(np.stack([np.sin(angles), -np.cos(angles)], axis=1), sides, 0).scaled(x, y or x, z or x)


def block(x: float, y: float, z: float) -> Shape:
    """A box of these half sizes, with soft edges."""
    bevel = min(0.3 * y, 0.15 * min(x, z))
    inset = 1 - bevel / min(x, z)
    half = [(0, y), (inset - 0.05, y), (inset, y), (1, y - bevel), (1, y - 1.5 * bevel)]
    profile = [(radius, -height) for radius, height in half] + half[::-1]
    return lathe(profile, 24, 0, squareness=12).scaled(x, 1, z)


def tube(path: Sequence[Triple], sides: int = 8, passes: int = 2) -> Shape:
    """Follows (x, y, z, radius) points, and has round ends."""
    line = rounded(path, passes)
    centres, radii = line[:, :3], line[:, 3:]
    tangents = unit(np.gradient(centres, axis=0))
    cap = np.radians([[30], [60], [90]])
    first = centres[0] - tangents[0] * radii[0] * np.sin(cap[::-1])
    last = centres[-1] + tangents[-1] * radii[-1] * np.sin(cap)
    centres = np.concatenate([first, centres, last])
    radii = np.concatenate([radii[0] * np.cos(cap[::-1]), radii, radii[-1] * np.cos(cap)])
    tangents = np.pad(tangents, ((3, 3), (0, 0)), mode="edge")
    # The axis that the path follows least, so that the rings never flip.
    aside = np.eye(3)[np.abs(tangents).max(axis=0).argmin()]
    across = unit(np.cross(tangents, aside))
    angles = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    ring = np.cos(angles) * across[:, None] + np.sin(angles) * np.cross(tangents, across)[:, None]
    return Shape(centres[:, None] + radii[:, None] * ring)


def hoop(radius: float, thickness: float, sides: int = 24) -> Shape:
    angles = np.linspace(-np.pi, np.pi, 9)
    return lathe(
        np.stack([radius + thickness * np.cos(angles), thickness * np.sin(angles)], axis=1), sides, 0
    )


def leaf(length: float, width: float, curl: float = 0.25) -> Shape:
    """Grows up from the origin, faces +z, and curls towards -z."""
    blade = lathe([(0, 0), (0.35, 0.06), (1.25, 0.36), (0.7, 0.74), (0, 1)], 10)
    flat = blade.scaled(width / 2, length, width / 11)
    return flat.bent(lambda p: (p[..., :1] ** 2 / width - curl * p[..., 1:2] ** 2 / length) * [0, 0, 1])
