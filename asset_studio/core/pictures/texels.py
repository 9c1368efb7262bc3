"""The GPU's pixel formats, as KTX2 and DDS files store them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from asset_studio.core.arrays import AnyArray, Floats, Pixels
from asset_studio.core.images import DEEP_COLOR
from asset_studio.core.pictures.channels import as_rgba, eight_bits
from asset_studio.core.pictures.light import HIGHLIGHTS, develop_light, tone_curve


class TexelFormat(Protocol):
    """One way to store a rectangle of texels. Those that hold light are developed."""

    @property
    def dropped(self) -> tuple[str, ...]:
        """As in `Image`."""

    def size(self, width: int, height: int) -> int:
        """In bytes."""

    def decode(self, data: memoryview, width: int, height: int) -> Pixels:
        """`data` has just that size."""


@dataclass(frozen=True, slots=True)
class ChannelTexels:
    """Texels with a whole number, or a float, for each channel."""

    order: str
    """Of R, G, B and A. An X is unused."""
    dtype: str = "u1"

    @property
    def dropped(self) -> tuple[str, ...]:
        return {"u1": (), "i1": (), "<u2": (DEEP_COLOR,)}.get(self.dtype, (HIGHLIGHTS,))

    def size(self, width: int, height: int) -> int:
        return width * height * len(self.order) * np.dtype(self.dtype).itemsize

    def decode(self, data: memoryview, width: int, height: int) -> Pixels:
        values = np.frombuffer(data, self.dtype).reshape(height, width, -1)
        planes = {name: self._levels(values[..., at], name) for at, name in enumerate(self.order)}
        return as_rgba([planes[name] for name in "RGB" if name in planes], planes.get("A"))

    @staticmethod
    def _levels(values: AnyArray, name: str) -> Pixels:
        if values.dtype.kind == "u":
            return eight_bits(values, values.itemsize * 8)
        if values.dtype.kind == "i":
            return values.view(np.uint8) ^ np.uint8(128)
        return develop_light([values], alpha=values if name == "A" else None)[..., 3 if name == "A" else 0]


@dataclass(frozen=True, slots=True)
class MaskedTexels:
    """Texels whose channels are runs of bits in one little-endian number."""

    length: int
    """In bytes, from 1 to 4."""
    color_masks: Sequence[int]
    alpha_mask: int = 0

    @property
    def dropped(self) -> tuple[str, ...]:
        widest = max(mask.bit_count() for mask in self.color_masks)
        return (DEEP_COLOR,) if widest > 8 else ()

    def size(self, width: int, height: int) -> int:
        return width * height * self.length

    def decode(self, data: memoryview, width: int, height: int) -> Pixels:
        padded = np.zeros((height, width, 4), np.uint8)
        padded[..., : self.length] = np.frombuffer(data, np.uint8).reshape(height, width, -1)
        words = padded.view("<u4")[..., 0]

        def plane(mask: int) -> Pixels:
            bits = min(mask.bit_count(), 16)
            return eight_bits(words >> (mask.bit_length() - bits) & (2**bits - 1), bits)

        alpha = plane(self.alpha_mask) if self.alpha_mask else None
        return as_rgba([plane(mask) for mask in self.color_masks], alpha)


@dataclass(frozen=True, slots=True)
class PackedLightTexels:
    """Three small floats in 32 bits: of 11, 11 and 10 bits, or of 9 each with one exponent."""

    shared_exponent: bool
    dropped: tuple[str, ...] = (HIGHLIGHTS,)

    def size(self, width: int, height: int) -> int:
        return width * height * 4

    def decode(self, data: memoryview, width: int, height: int) -> Pixels:
        words = np.frombuffer(data, "<u4").reshape(height, width)
        planes: list[Floats]
        if self.shared_exponent:
            scale = np.exp2((words >> 27).astype(np.float32) - 24)
            planes = [(words >> shift & 511).astype(np.float32) * scale for shift in (0, 9, 18)]
        else:  # each is a half float without its sign and last bits
            halves = (words << 4 & 0x7FF0, words >> 7 & 0x7FF0, words >> 17 & 0x7FE0)
            planes = [each.astype(np.uint16).view(np.float16) for each in halves]
        return develop_light(planes)


@dataclass(frozen=True, slots=True)
class BlockTexels:
    """Blocks of 4 by 4 texels, compressed as BC1 to BC7."""

    number: int
    signed: bool = False
    opaque: bool = False

    @property
    def dropped(self) -> tuple[str, ...]:
        return (HIGHLIGHTS,) if self.number == 6 else ()

    def size(self, width: int, height: int) -> int:
        return -(-width // 4) * -(-height // 4) * (8 if self.number in (1, 4) else 16)

    def decode(self, data: memoryview, width: int, height: int) -> Pixels:
        import PIL.Image

        mode = {4: "L", 5: "RGB", 6: "RGB"}.get(self.number, "RGBA")
        name = f"BC{self.number}{'H' * (self.number == 6)}{'S' * self.signed}"
        picture = PIL.Image.frombytes(mode, (width, height), bytes(data), "bcn", self.number, name)
        pixels = np.array(picture.convert("RGBA"))
        if self.number == 6:  # Pillow gives linear light, cut off at 1
            pixels[..., :3] = tone_curve(np.linspace(0, 1, 256))[pixels[..., :3]]
        if self.opaque:
            pixels[..., 3] = 255
        return pixels


RGB565 = MaskedTexels(2, (0xF800, 0x7E0, 0x1F))
ARGB1555 = MaskedTexels(2, (0x7C00, 0x3E0, 0x1F), 0x8000)
ARGB4444 = MaskedTexels(2, (0xF00, 0xF0, 0xF), 0xF000)
ABGR2101010 = MaskedTexels(4, (0x3FF, 0xFFC00, 0x3FF00000), 0xC0000000)
