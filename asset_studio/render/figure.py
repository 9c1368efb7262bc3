"""A mannequin 1.8 m tall, for scale. It stands on the origin and faces +z."""

from functools import cache

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.material import Material
from asset_studio.core.gltf.model import Mesh, Model, Node, Primitive, SceneGraph
from asset_studio.render.camera import Vector
from asset_studio.render.prepared import PreparedModel, prepare

_RINGS, _SEGMENTS = 10, 14

# Each limb is the hull of two balls: (centre, radius) twice.
_Limb = tuple[Vector, float, Vector, float]
_MIDDLE: tuple[_Limb, ...] = (
    ((0, 1.705, 0.005), 0.095, (0, 1.645, 0.02), 0.075),
    ((0, 1.6, 0), 0.045, (0, 1.45, 0), 0.055),
    ((0, 1.35, 0), 0.14, (0, 1.1, 0), 0.11),
    ((-0.17, 1.44, 0), 0.062, (0.17, 1.44, 0), 0.062),
    ((-0.06, 0.97, 0), 0.105, (0.06, 0.97, 0), 0.105),
)
_LEFT: tuple[_Limb, ...] = (
    ((0.19, 1.43, 0), 0.052, (0.24, 1.14, -0.01), 0.04),
    ((0.24, 1.14, -0.01), 0.04, (0.265, 0.89, 0.03), 0.028),
    ((0.268, 0.86, 0.035), 0.034, (0.268, 0.78, 0.045), 0.026),
    ((0.085, 0.92, 0), 0.082, (0.1, 0.51, 0.01), 0.056),
    ((0.1, 0.51, 0.01), 0.056, (0.11, 0.08, -0.01), 0.036),
    ((0.11, 0.042, -0.02), 0.042, (0.13, 0.03, 0.14), 0.03),
)


@cache
def figure() -> PreparedModel:
    right = [((-a[0], a[1], a[2]), r, (-b[0], b[1], b[2]), s) for a, r, b, s in _LEFT]
    limbs = [_capsule(*limb) for limb in (*_MIDDLE, *_LEFT, *right)]
    grid = np.arange(len(limbs) * _RINGS * _SEGMENTS).reshape(len(limbs), _RINGS, _SEGMENTS)
    beside = np.roll(grid, -1, axis=2)
    corners = (grid[:, :-1], beside[:, :-1], beside[:, 1:], grid[:, :-1], beside[:, 1:], grid[:, 1:])
    primitive = Primitive(
        positions=np.concatenate([positions for positions, _ in limbs], dtype=np.float32),
        normals=np.concatenate([normals for _, normals in limbs], dtype=np.float32),
        indices=np.stack(corners, axis=3).ravel().astype(np.uint32),
        material=Material(base_color=(0.3, 0.38, 0.5, 1.0), metallic=0.0, roughness=0.7),
    )
    node = Node(0, mesh=Mesh("figure", (primitive,)))
    return prepare(Model(SceneGraph("", (node,)), (node,)))


def _capsule(start: Vector, start_radius: float, end: Vector, end_radius: float) -> tuple[Floats, Floats]:
    """Positions and normals, ring by ring from the pole behind `start`."""
    along = np.subtract(end, start)
    along /= np.linalg.norm(along)
    across = np.cross(along, (0.6, 0.0, 0.8))
    across /= np.linalg.norm(across)
    quarter = np.linspace(0, np.pi / 2, _RINGS // 2)
    latitude = np.concatenate([quarter - np.pi / 2, quarter])[:, None, None]
    longitude = np.linspace(0, 2 * np.pi, _SEGMENTS, endpoint=False)[:, None]
    ring = np.cos(longitude) * across + np.sin(longitude) * np.cross(along, across)
    normals = np.cos(latitude) * ring + np.sin(latitude) * along
    first, second = np.split(normals, 2)
    positions = np.concatenate([first * start_radius + start, second * end_radius + end])
    return positions.reshape(-1, 3), normals.reshape(-1, 3)
