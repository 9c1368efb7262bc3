"""How much a material hides of what lies behind it, and whether that makes it glass or a cut-out."""

import math

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats
from asset_studio.core.gltf.material import AlphaMode, Material, Sampler, Slot, wrapped
from asset_studio.core.gltf.model import Model, Primitive

CLEAR, SOLID = 0.1, 0.9
"""The opacities that pass for none, and for full."""
_SAMPLES = 10_000


def spread_points(side: int) -> Floats:
    """(side * side, 3) barycentric weights, evenly over a triangle and on no grid that a texture shares."""
    steps = np.arange(side * side)
    out, along = np.sqrt((steps + 0.5) / len(steps)), (0.5 + steps * 0.6180339887) % 1
    return np.stack([1 - out, out * along, out * (1 - along)], axis=1)


class Opacity:
    """A material's opacity, which is `factor` times `texels` times a vertex's alpha."""

    def __init__(self, material: Material, transmits: bool = False) -> None:
        """With `transmits`, what its transmission lets through counts as clear too."""
        self.uses_alpha = material.alpha_mode is not AlphaMode.OPAQUE
        self.factor = material.base_color[3] if self.uses_alpha else 1.0
        self.map = material.map(Slot.BASE_COLOR) if self.uses_alpha else None
        image = self.map and self.map.picture.image
        self.texels: AnyArray = image.pixels[..., 3] if image else np.full((1, 1), 255, np.uint8)
        if transmits and material.layers.transmission > 0:
            self._let_through(material)
        self.least, self.most = int(self.texels.min()) / 255, int(self.texels.max()) / 255
        self.size = np.array(self.texels.shape[::-1])
        self.sampler = self.map.sampler if self.map else Sampler()
        self.wraps = (self.sampler.wrap_s, self.sampler.wrap_t)

    def _let_through(self, material: Material) -> None:
        """Metal passes no light. Of several maps only one can be followed."""
        passing = min(material.layers.transmission, 1)
        passage, metal = material.map(Slot.TRANSMISSION), material.map(Slot.METALLIC_ROUGHNESS)
        if metal is None:
            passing *= 1 - material.metallic
        source = passage or metal
        if source is None or source.picture.image is None or self.texels.min() < 255:
            self.factor *= 1 - passing
            return
        pixels = source.picture.image.pixels
        clear = pixels[..., 0] if passage else 255 - material.metallic * pixels[..., 2]
        self.map, self.texels = source, np.rint(255 - passing * clear).astype(np.uint8)

    def placed(self, uvs: Floats | None, count: int) -> Floats:
        """The stored coordinates of its UV set, as they fall on the texture."""
        if self.map is None or uvs is None:
            return np.zeros((count, 2))
        placed: Floats = np.c_[uvs[:, :2], np.ones(count)] @ np.array(self.map.uv_transform, float).T
        return np.nan_to_num(placed, posinf=0, neginf=0).clip(-1e6, 1e6)

    def strengths(self, colors: Floats | None, count: int) -> Floats:
        """By vertex: what multiplies the texels."""
        tinted = self.uses_alpha and colors is not None and colors.shape[1] == 4
        return self.factor * (colors[:, 3].astype(float) if tinted and colors is not None else np.ones(count))

    def at(self, uvs: Floats) -> Floats:
        """The nearest texels, from 0 to 1."""
        texels = np.floor(uvs * self.size).astype(np.intp)
        x, y = (wrapped(texels[..., axis], self.size[axis], self.wraps[axis]) for axis in (0, 1))
        values: Floats = self.texels[y, x] / 255
        return values

    def over(self, part: Primitive) -> tuple[Floats, Floats]:
        """The opacity at points all over a part, and the area that each stands for."""
        triangles, count = part.indices.reshape(-1, 3), len(part.positions)
        points = spread_points(int(np.clip(math.sqrt(_SAMPLES / max(len(triangles), 1)), 1, 30)))
        uvs = part.uvs[self.map.uv_set] if self.map and self.map.uv_set < len(part.uvs) else None
        texels = self.at(points @ self.placed(uvs, count)[triangles])
        opacity = texels * (self.strengths(part.colors, count)[triangles] @ points.T)
        corners = part.positions.astype(float)[triangles]
        normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
        areas = np.nan_to_num(np.linalg.norm(normals, axis=1))
        return opacity.ravel(), (areas / len(points)).repeat(len(points))


def glass_materials(model: Model, *, blends: bool = True, transmits: bool = True) -> list[Material]:
    """Those that are see-through in one of these two ways, and not merely cut out."""
    parts: dict[Material, list[Primitive]] = {}
    for part in dict.fromkeys(part for _, part in model.parts if part.triangles):
        parts.setdefault(part.material, []).append(part)
    return [
        material
        for material, its in parts.items()
        if (transmits and material.layers.transmission > CLEAR)
        or (blends and material.alpha_mode is AlphaMode.BLEND and _is_veil(Opacity(material), its))
    ]


def _is_veil(mask: Opacity, parts: list[Primitive]) -> bool:
    """A cut-out is see-through only along its edges. A window in an opaque wall has nothing clear."""
    opacity, areas = (np.concatenate(each) for each in zip(*map(mask.over, parts), strict=True))
    clear, veiled, solid = np.bincount(np.digitize(opacity, (CLEAR, SOLID)), areas, 3)
    return bool(veiled > solid or veiled > max(clear, 0.01 * solid))
