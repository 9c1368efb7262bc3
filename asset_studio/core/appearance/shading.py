"""The unlit colour of a surface where a ray meets it, and how much of what is behind shows through."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from asset_studio.core.appearance.soup import Soup, cross
from asset_studio.core.appearance.views import Views
from asset_studio.core.arrays import AnyArray, Floats, Ints, Pixels
from asset_studio.core.caching import cached_property
from asset_studio.core.color import srgb_to_linear
from asset_studio.core.gltf.material import (
    NEAREST,
    AlphaMode,
    Material,
    Slot,
    TextureMap,
    wrapped,
)

_BLUR = 1 / 256
"""The width of a blurred sample, as a share of the model's size: a pixel, where it fills a small window."""
_TAPS = np.array([((at + 0.5) / 13 - 0.5, (at * 5 % 13 + 0.5) / 13 - 0.5) for at in range(13)], np.float32)
_CLEAREST = 0.75
"""Even the clearest glass shows, by what it reflects."""
_FARTHEST_TEXEL = 2.0**30


@dataclass(frozen=True, slots=True, eq=False)
class Shades:
    """What some points of a surface are like. Colours are (3, n) and linear."""

    base: Floats
    glow: Floats
    alpha: Floats
    """How much of the ray the surface takes up, once its alpha mode is applied."""
    transmission: Floats
    """How much of that it passes on, tinted by the base colour."""


class Spots:
    """The points at which some rays meet one triangle each."""

    def __init__(self, soup: Soup, views: Views, rays: Ints, triangles: Ints) -> None:
        self._soup, self._views, self._rays, self._triangles = soup, views, rays, triangles
        self._corners = soup.corners.take(triangles, axis=1)

    def shades(self, *, blurred: bool = False) -> Shades:
        count = len(self._rays)
        color, glow = np.ones((4, count), np.float32), np.zeros((3, count), np.float32)
        transmission = np.zeros(count, np.float32)
        numbers = self._soup.material_of[self._triangles]
        order = np.argsort(
            numbers.astype(np.uint16) if len(self._soup.materials) < 2**16 else numbers, kind="stable"
        )
        ends = np.cumsum(np.bincount(numbers))
        tints = self.tints()
        with np.errstate(all="ignore"):
            for material, at in zip(self._soup.materials, np.split(order, ends[:-1]), strict=False):
                if not len(at):
                    continue
                own = self._mapped(material, Slot.BASE_COLOR, material.base_color, at, blurred)
                own = own if tints is None else own * tints.take(at, axis=1)
                if material.alpha_mode is not AlphaMode.BLEND:
                    own[3] = material.alpha_mode is AlphaMode.OPAQUE or own[3] >= material.alpha_cutoff
                color[:, at] = own
                if any(material.emissive) and not material.unlit:
                    glow[:, at] = self._mapped(material, Slot.EMISSIVE, (*material.emissive, 1), at, blurred)[
                        :3
                    ]
                if passed := material.layers.transmission:
                    clear = self._mapped(material, Slot.TRANSMISSION, (passed,) * 4, at, blurred)[0]
                    metal = self._mapped(
                        material, Slot.METALLIC_ROUGHNESS, (material.metallic,) * 4, at, blurred
                    )
                    transmission[at] = clear * (1 - metal[2]) * _CLEAREST
        color = color.clip(0, 1)
        return Shades(color[:3], glow.clip(0, 1e6), color[3], transmission.clip(0, 1))

    def tints(self) -> Floats | None:
        """(4, n) vertex colours, if the model has any."""
        tints = self._soup.tints
        return None if tints is None else (tints.take(self._corners, axis=1) * self._weights).sum(axis=1)

    @cached_property
    def _weights(self) -> Floats:
        """(3, n): how much each corner counts."""
        origin, along = self._views.lines(self._rays)
        first, second, third = (self._soup.points.take(each, axis=1) for each in self._corners)
        one, two, offset = second - first, third - first, origin - first
        beside_one, beside_two = cross(one, along), cross(along, two)
        with np.errstate(all="ignore"):
            whole = (one * beside_two).sum(axis=0)
            u, v = (offset * beside_two).sum(axis=0) / whole, (offset * beside_one).sum(axis=0) / whole
        return np.fmin(np.fmax(np.array([1 - u - v, u, v], np.float32), 0), 1)

    def _mapped(
        self, material: Material, slot: Slot, factor: tuple[float, ...], at: Ints, blurred: bool
    ) -> Floats:
        """(4, n), or (4, 1) where there is no map."""
        scale = np.nan_to_num(np.array(factor, np.float32))[:, None]
        texture = material.declared_maps.get(slot)
        if texture is None or (image := self._soup.image(texture.picture)) is None:
            return scale
        stored = self._soup.uvs(texture.uv_set).take(self._corners.take(at, axis=1), axis=1)
        matrix = np.array(texture.uv_transform, np.float32) * np.array(
            [[image.width], [image.height]], np.float32
        )
        corners = np.array([stored[0] * a + stored[1] * b + c for a, b, c in matrix])
        places = (corners * self._weights.take(at, axis=1)).sum(axis=1)
        places = np.fmin(np.fmax(places, -_FARTHEST_TEXEL), _FARTHEST_TEXEL)
        values = _sampled(image.pixels, texture, places, slot.srgb)
        if blurred:
            (u1, u2), (v1, v2) = corners[:, 1:] - corners[:, :1]
            density = np.sqrt(np.abs(u1 * v2 - u2 * v1) / (2 * self._soup.areas[self._triangles[at]]))
            widths = np.fmin(density * self._views.size * _BLUR, _FARTHEST_TEXEL).astype(np.float32)
            if len(wide := np.flatnonzero(widths > 1)):
                taps = places[:, None, wide] + _TAPS.T[:, :, None] * widths[wide]
                column, row = np.floor(taps).astype(np.intp).reshape(2, -1)
                texels = _texels(image.pixels, texture, column, row, slot.srgb)
                values[:, wide] = texels.reshape(4, len(_TAPS), -1).mean(axis=1)
        return values * scale


def _sampled(pixels: Pixels, texture: TextureMap, places: Floats, srgb: bool) -> Floats:
    """(4, n) at (2, n) places, which are in texels."""
    if texture.sampler.mag_filter == NEAREST:
        column, row = np.floor(places).astype(np.intp)
        return _texels(pixels, texture, column, row, srgb)
    whole = np.floor(places - 0.5)
    (column, row), (right, down) = whole.astype(np.intp), places - 0.5 - whole
    steps = np.arange(2)[:, None]
    (a, b), (c, d) = _texels(pixels, texture, column + steps, (row + steps)[:, None], srgb).transpose(
        1, 2, 0, 3
    )
    upper, lower = a + (b - a) * right, c + (d - c) * right
    values: Floats = upper + (lower - upper) * down
    return values


def _texels(pixels: Pixels, texture: TextureMap, column: Ints, row: Ints, srgb: bool) -> Floats:
    height, width = pixels.shape[:2]
    at = _wrapped(row, height, texture.sampler.wrap_t) * width + _wrapped(
        column, width, texture.sampler.wrap_s
    )
    words = np.ascontiguousarray(pixels).view(np.uint32).ravel().take(at)
    levels: AnyArray = words.view(np.uint8).reshape(*at.shape, 4)
    values = np.empty((4, *at.shape), np.float32)
    for channel in range(4):
        _levels(srgb and channel < 3).take(levels[..., channel], out=values[channel], mode="wrap")
    return values


def _wrapped(at: Ints, size: int, mode: int) -> Ints:
    if not at.size or (at.min() >= 0 and at.max() < size):
        return at
    return wrapped(at, size, mode)


@cache
def _levels(srgb: bool) -> Floats:
    levels = np.arange(256, dtype=np.float32) / 255
    return srgb_to_linear(levels).astype(np.float32) if srgb else levels
