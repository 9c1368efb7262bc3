"""The older specular-glossiness material, as metallic-roughness."""

import numpy as np
from numpy.typing import ArrayLike

from asset_studio.core.arrays import Floats, Ints, Pixels, frozen
from asset_studio.core.color import linear_to_srgb, srgb_to_linear
from asset_studio.core.gltf import schema
from asset_studio.core.gltf.material import Picture
from asset_studio.core.images import Image

_DIELECTRIC = 0.04
_BAND_PIXELS = 2**18


def to_metallic_roughness(
    diffuse: ArrayLike, specular: ArrayLike, glossiness: ArrayLike
) -> tuple[Floats, Floats, Floats]:
    """Linear (..., 3) colours and (...) glossiness give the base colour, metallic and roughness.

    An alpha on `diffuse` is kept on the base colour.
    """
    given, shine = _fraction(diffuse), _fraction(specular)
    matte = given[..., :3]
    unreflected = 1 - shine.max(axis=-1)
    # The metalness for which both materials reflect as much, diffusely and specularly: a quadratic.
    brightness = _brightness(shine)
    b = _brightness(matte) * unreflected / (1 - _DIELECTRIC) + brightness - 2 * _DIELECTRIC
    root = np.sqrt(np.maximum(b * b - 4 * _DIELECTRIC * (_DIELECTRIC - brightness), 0))
    metallic = np.where(brightness <= _DIELECTRIC, 0, np.clip((root - b) / (2 * _DIELECTRIC), 0, 1))
    metal = metallic[..., None]
    as_dielectric = matte * unreflected[..., None] / (1 - _DIELECTRIC) / np.maximum(1 - metal, 1e-6)
    as_metal = (shine - _DIELECTRIC * (1 - metal)) / np.maximum(metal, 1e-6)
    base = np.clip(as_dielectric * (1 - metal**2) + as_metal * metal**2, 0, 1)
    if given.shape[-1] == 4:
        base = np.concatenate([base, np.broadcast_to(given[..., 3:], (*base.shape[:-1], 1))], axis=-1)
    return base, metallic, 1 - _fraction(glossiness)


def _fraction(values: ArrayLike) -> Floats:
    """From 0 to 1, as glTF wants every factor."""
    return np.asarray(np.nan_to_num(np.clip(values, 0.0, 1.0)), np.float32)


def _brightness(color: Floats) -> Floats:
    brightness: Floats = np.sqrt((color * color) @ np.array([0.299, 0.587, 0.114], np.float32))
    return brightness


class ConvertedPicture(Picture):
    """The base colour map, or the metallic-roughness map, made from a material's two older maps."""

    def __init__(
        self, factors: schema.SpecularGlossiness, diffuse: Picture | None, specular: Picture, *, base: bool
    ) -> None:
        shown = diffuse if base and diffuse else specular
        super().__init__(shown.name, shown.data)
        self._factors, self._diffuse, self._specular, self._base = factors, diffuse, specular, base

    def _decode(self) -> Image:
        images = [self._diffuse.image if self._diffuse else None, self._specular.image]
        if not any(images):
            return super()._decode()
        height, width = (max(image.pixels.shape[axis] for image in images if image) for axis in (0, 1))
        pixels = np.empty((height, width, 4), np.uint8)
        # In bands, as the float copies of a whole 4K map would take gigabytes.
        for rows in np.array_split(np.arange(height), max(1, height * width // _BAND_PIXELS)):
            pixels[rows] = self._convert(*(_linear_rows(image, rows, height, width) for image in images))
        return Image(
            frozen(pixels), dropped=tuple(each for image in images if image for each in image.dropped)
        )

    def _convert(self, diffuse: Floats, specular: Floats) -> Pixels:
        factors = self._factors
        base, metallic, roughness = to_metallic_roughness(
            diffuse * _fraction(factors.diffuse_factor),
            specular[..., :3] * _fraction(factors.specular_factor),
            specular[..., 3] * _fraction(factors.glossiness_factor),
        )
        if self._base:
            channels = np.concatenate([linear_to_srgb(base[..., :3]), base[..., 3:]], axis=-1)
        else:
            channels = np.stack(
                [np.ones_like(metallic), roughness, metallic, np.ones_like(metallic)], axis=-1
            )
        return np.asarray(np.rint(np.clip(channels, 0, 1) * 255), np.uint8)


def _linear_rows(image: Image | None, rows: Ints, height: int, width: int) -> Floats:
    """Those rows of the image stretched to the given size; white where there is no image."""
    if image is None:
        return np.ones((len(rows), width, 4), np.float32)
    texels = image.pixels[rows * image.height // height][:, np.arange(width) * image.width // width]
    levels = np.arange(256, dtype=np.float32) / 255
    return np.concatenate([srgb_to_linear(levels)[texels[..., :3]], levels[texels[..., 3:]]], axis=-1)
