"""The meshes that the host makes itself. Each is centred on the origin and one unit across."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from types import MappingProxyType

import numpy as np

from asset_studio.core.arrays import Floats, Ints, frozen
from asset_studio.core.gltf.model import Mesh, Model, Node, Primitive, SceneGraph
from asset_studio.targets.rocco.dialects import Dialect
from asset_studio.targets.rocco.materials import MATTE

_MAGENTA = replace(MATTE, name="fallback", base_color=(1.0, 0.0, 1.0, 1.0))
_X, _Y, _Z = np.identity(3)

_Patch = tuple[Floats, Floats]
"""A grid of positions and one of normals. Seen from outside, rows run down and columns to the right."""


@cache
def builtin_meshes(dialect: Dialect) -> Mapping[str, Model]:
    rings = dialect.sphere_rings
    sides = ((_X, _Y), (-_X, _Y), (_Y, -_Z), (-_Y, _Z), (_Z, _Y), (-_Z, _Y))
    cube = [_square(normal, up, 0.5) for normal, up in sides]
    shapes = {
        "primitive/fallback": cube,
        "primitive/cube": cube,
        "primitive/sphere": [_sphere(rings)],
        "primitive/plane": [_square(_Y, -_Z, 0.0)],
        "primitive/cylinder": _cylinder(2 * rings),
    }
    return MappingProxyType({name: _model(name, shapes[name]) for name in dialect.builtins})


def _square(normal: Floats, up: Floats, distance: float) -> _Patch:
    down, across = np.mgrid[-0.5:1, -0.5:1]
    positions = normal * distance + across[..., None] * np.cross(up, normal) - down[..., None] * up
    return positions, np.broadcast_to(normal, positions.shape)


def _circle(segments: int) -> Floats:
    angles = np.linspace(0, 2 * np.pi, segments + 1)[:, None]
    circle: Floats = np.sin(angles) * _X + np.cos(angles) * _Z
    return circle


def _sphere(rings: int) -> _Patch:
    angles = np.linspace(0, np.pi, rings + 1)[:, None, None]
    normals = np.sin(angles) * _circle(2 * rings) + np.cos(angles) * _Y
    return normals / 2, normals


def _cylinder(segments: int) -> list[_Patch]:
    circle = _circle(segments)
    up = np.broadcast_to(_Y, circle.shape)
    top, bottom = (circle + up) / 2, (circle - up) / 2
    return [
        (np.array([up / 2, top]), np.array([up, up])),
        (np.array([top, bottom]), np.array([circle, circle])),
        (np.array([bottom, -up / 2]), np.array([-up, -up])),
    ]


def _triangles(rows: int, columns: int) -> Ints:
    corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    indices: Ints = (corner + np.array([0, columns, columns + 1, 0, columns + 1, 1])).ravel()
    return indices


def _model(name: str, patches: list[_Patch]) -> Model:
    indices, uvs, count = [], [], 0
    for grid, _ in patches:
        rows, columns = grid.shape[:2]
        indices.append(_triangles(rows, columns) + count)
        uvs.append(np.dstack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows))))
        count += rows * columns
    positions, normals, joined_uvs = (
        frozen(np.concatenate([grid.reshape(-1, grid.shape[2]) for grid in grids]).astype(np.float32))
        for grids in (*zip(*patches, strict=True), uvs)
    )
    material = _MAGENTA if name == "primitive/fallback" else MATTE
    joined = frozen(np.concatenate(indices).astype(np.uint32))
    primitive = Primitive(positions, joined, material, normals=normals, uvs=(joined_uvs,))
    node = Node(0, name, mesh=Mesh(name, (primitive,)))
    return Model(SceneGraph("", (node,)), (node,))
