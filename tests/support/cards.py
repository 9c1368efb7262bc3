"""Flat cards with masks on them, and a way to ask what covers a point."""

import numpy as np

from tests.support.gltf import Gltf, png
from tests.support.repairs import corners

SQUARE = np.array([[0.0, 0], [1, 0], [1, 1], [0, 1]])
GREEN = (40, 160, 60)


def masked(alpha, color=GREEN):
    """A PNG of one colour, which is black where it is clear."""
    alpha = np.rint(np.asarray(alpha, float) * 255).astype(np.uint8)
    return png(np.dstack([np.where(alpha[..., None] > 0, color, 0).astype(np.uint8), alpha]))


def disc(side=128, radius=0.4):
    x, y = (np.mgrid[:side, :side] + 0.5) / side - 0.5
    return np.hypot(x, y) < radius


def material(gltf, picture=None, *, color=(1, 1, 1, 1), sampler=None, info=None, **keys):
    pbr = {"baseColorFactor": list(color), "metallicFactor": 0}
    if picture:
        pbr["baseColorTexture"] = {"index": gltf.texture(picture)} | (info or {})
        if sampler:
            gltf.json["textures"][-1]["sampler"] = gltf.add("samplers", **sampler)
    return gltf.add("materials", pbrMetallicRoughness=pbr, **keys)


def card(gltf, material, *, z=0.0, size=1.0, uvs=SQUARE, **keys):
    """A square from the origin, facing +z, on a node of its own."""
    positions = np.c_[SQUARE * size, np.full(4, z)]
    part = gltf.primitive(positions, indices=[0, 1, 2, 0, 2, 3], TEXCOORD_0=uvs, material=material, **keys)
    return gltf.node(mesh=gltf.mesh(part))


def one_card(alpha, *, mode="MASK", look=None, **keys):
    gltf = Gltf()
    card(gltf, material(gltf, masked(alpha), name="Leaf", alphaMode=mode, **look or {}), **keys)
    return gltf


def thicket(count, alpha, size=0.1, **keys):
    """Cards that lie every way in the unit cube, as one double-sided part."""
    gltf, random = Gltf(), np.random.default_rng(1)
    bases = np.linalg.qr(random.normal(size=(count, 3, 3)))[0]
    positions = random.random((count, 1, 3)) + (SQUARE - 0.5) * size @ bases[:, :2]
    part = gltf.primitive(
        positions.reshape(-1, 3),
        indices=np.arange(count)[:, None] * 4 + [0, 1, 2, 0, 2, 3],
        NORMAL=np.cross(bases[:, 0], bases[:, 1]).repeat(4, axis=0),
        TEXCOORD_0=np.tile(SQUARE, (count, 1)),
        material=material(gltf, masked(alpha), name="Leaf", doubleSided=True, **{"alphaMode": "MASK"} | keys),
    )
    gltf.node(mesh=gltf.mesh(part))
    return gltf


def facing_areas(model):
    """By triangle, as seen from +z: negative for a back."""
    triangles = corners(model)
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 2] / 2


def covers(model, *points):
    """For each (x, y), whether a triangle that faces +z lies over it."""
    rays = corners(model)[None, ..., :2] - np.array(points, float)[:, None, None]
    following = np.roll(rays, -1, axis=2)
    sides = rays[..., 0] * following[..., 1] - rays[..., 1] * following[..., 0]
    return (sides >= 0).all(axis=2).any(axis=1).tolist()
