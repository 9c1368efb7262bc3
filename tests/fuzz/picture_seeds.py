"""Good pictures of each format, which between them reach most of its reader."""

import base64
from functools import cache

import numpy as np
import PIL.Image

from tests.support import picture_files as files
from tests.support import skies
from tests.support.gltf import png


@cache
def picture_seeds():
    noise = np.random.default_rng(0).integers(0, 255, (4, 8, 4), np.uint8)
    planes, texels = np.moveaxis(noise, 2, 0), noise.tobytes()
    blocks = files.uastc_block(files.RED) * 6
    embedded = f"data:image/png;base64,{base64.b64encode(png()).decode()}"
    return {
        "ktx2": [
            files.ktx2([blocks], faces=6, scheme=2),
            files.ktx2([blocks], (12, 8)),
            files.ktx2([texels, texels[:32]], (8, 4), 43, keys={"KTXswizzle": "bgr1"}, flags=1),
            files.ktx2([texels], (4, 4), 97, scheme=3),
            files.ktx2([texels], (8, 4), 123),
        ],
        "basis": [files.basis(blocks, (12, 8))],
        "dds": [
            files.dds(texels, cube=True, levels=2),
            files.dds(texels, (8, 4), masks=(0xF00, 0xF0, 0xF, 0xF000), bits=16),
            *(files.dds(texels, (2, 2), dxgi=dxgi) for dxgi in (2, 26, 95, 98)),
        ],
        "tga": [
            files.saved(noise, "TGA", rle=True),
            files.tga(2, 16, texels, (8, 8), attributes=4),
            files.tga(1, 8, range(32), (8, 4), palette=texels, map_depth=32),
        ],
        "psd": [
            files.psd(planes, layers=-2, packed=True, resources={1057: b"\0\0\0\1\1"}),
            files.psd(planes.astype(np.uint16), mode=4, layers=2, version=2),
            files.psd(planes.astype(np.float32)),
            files.psd(planes[:2], mode=2, palette=texels * 6),
        ],
        "hdr": [
            skies.hdr(noise),
            files.radiance(
                b"+X 4 +Y 9", [9, 9, 9, 128, 1, 1, 1, 8] * 4, b"FORMAT=32-bit_rle_xyze\nEXPOSURE=2\n"
            ),
        ],
        "exr": [
            files.exr_of(noise),
            files.exr(
                {"a.Y": planes[0], "a.A": 0.5},
                (8, 4),
                chromaticities=(0.7, 0.3, 0.1, 0.8, 0.1, 0.1, 0.3, 0.3),
            ),
        ],
        "jpg": [
            files.saved(noise[..., :3], "JPEG", 6, icc_profile=files.swapped_profile()),
            files.saved(PIL.Image.new("CMYK", (4, 4)), "JPEG"),
        ],
        "gif": [files.animated("GIF")],
        "webp": [files.saved(noise, "WEBP", 3), files.saved(noise, "WEBP", lossless=True)],
        "bmp": [files.saved(noise, "BMP"), files.saved(planes[0], "BMP")],
        "avif": [files.saved(noise, "AVIF")],
        "svg": [
            files.svg(),
            files.svg(
                f'<path id="p" d="M0 0 L5 9 Z" stroke="red"/><use href="#p"/><image href="{embedded}"/>',
                'viewBox="0 0 12 8" width="3mm"',
            ),
        ],
    }
