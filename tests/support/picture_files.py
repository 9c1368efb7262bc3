"""Picture files, put together byte by byte from each format's specification."""

import binascii
import io
import struct
import sys
import zlib

import numpy as np
import OpenEXR
import PIL.Image
import pytest

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import MemorySource
from asset_studio.formats.load import read_image
from tests.support.gltf import textured_tri

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)
CORNERS = np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8)
"""Every turn and mirror of it differs."""


def read(name, data, stops=0.0):
    """The pixels, the losses and the notes."""
    image, reading = read_image(MemorySource({name: data}), name, stops)
    return image.pixels, " ".join(reading.losses), " ".join(reading.notes)


def refusal(name, data):
    with pytest.raises(AssetError) as caught:
        read(name, data)
    assert caught.value.path == name
    return caught.value


def saved(pixels, form, orientation=None, **options):
    if orientation:
        options["exif"] = PIL.Image.Exif()
        options["exif"][0x0112] = orientation
    picture = pixels if isinstance(pixels, PIL.Image.Image) else PIL.Image.fromarray(pixels)
    picture.save(output := io.BytesIO(), form, **options)
    return output.getvalue()


def animated(form):
    frames = [PIL.Image.new("RGB", (8, 8), color[:3]) for color in (RED, BLUE)]
    return saved(frames[0], form, save_all=True, append_images=frames[1:], lossless=True)


def png_of(width, depth, color, rows, **extra):
    """`rows` are packed bytes, and `extra` is further chunks by kind."""
    header = struct.pack(">IIBBBBB", width, len(rows), depth, color, 0, 0, 0)
    pixels = zlib.compress(b"".join(b"\0" + row for row in rows))
    parts = [("IHDR", header), *extra.items(), ("IDAT", pixels), ("IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(body))
        + kind.encode()
        + body
        + struct.pack(">I", zlib.crc32(kind.encode() + body))
        for kind, body in parts
    )


def swapped_profile():
    """sRGB with its red and blue exchanged."""
    from PIL import ImageCms

    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    return profile.replace(b"rXYZ", b"?XYZ").replace(b"bXYZ", b"rXYZ").replace(b"?XYZ", b"bXYZ")


def tga(kind, depth, body, size=(2, 2), flags=0x20, palette=b"", map_depth=0, map_start=0, attributes=None):
    count = len(palette) // ((map_depth + 7) // 8) if palette else 0
    data = struct.pack(
        "<3B2HB4x2H2B", 2, bool(palette), kind, map_start, count, map_depth, *size, depth, flags
    )
    data += b"id" + palette + bytes(body)
    if attributes is not None:
        area = struct.pack("<H492xB", 495, attributes)
        data += area + struct.pack("<II", len(data), 0) + b"TRUEVISION-XFILE.\0"
    return data


def bc1_block(color565):
    return struct.pack("<HHI", color565, 0, 0)


def dds(body, size=(4, 4), code=b"DXT1", levels=1, cube=False, masks=None, bits=32, dxgi=None, layers=1):
    flags = 4 if masks is None else 0x40 | bool(masks[3])
    pixel_format = struct.pack("<II4s5I", 32, flags, b"DX10" if dxgi else code, bits, *(masks or [0] * 4))
    header = struct.pack("<4s7I44x", b"DDS ", 124, 0x21007, size[1], size[0], 0, 0, levels)
    header += pixel_format + struct.pack("<2I12x", 0x1000, 0xFE00 * cube)
    return header + (struct.pack("<5I", dxgi, 3, 4 * cube, layers, 0) if dxgi else b"") + bytes(body)


def uastc_block(color):
    """Mode 8, which is one colour."""
    return (0x17 | int.from_bytes(bytes(color), "little") << 5).to_bytes(16, "little")


def ktx2(levels, size=(4, 4), vk_format=0, faces=1, layers=0, scheme=0, keys=None, flags=0):
    """`levels` are the mipmaps' bytes, the largest first. Format 0 is UASTC."""
    descriptor = struct.pack(
        "<IIHH4B4B8B", 44, 0, 2, 40, 1 if vk_format else 166, 1, 2, flags, 3, 3, 0, 0, 16, *[0] * 7
    )
    descriptor += struct.pack("<HBB4xII", 0, 127, 3, 0, 2**32 - 1)
    entries = [f"{key}\0{value}\0".encode() for key, value in (keys or {}).items()]
    table = b"".join(struct.pack("<I", len(each)) + each + bytes(-len(each) % 4) for each in entries)
    start = 80 + 24 * len(levels)
    body, index = descriptor + table, []
    for level in reversed(levels):
        body += bytes(-(start + len(body)) % 16)
        packed = {0: bytes, 2: zstd.compress, 3: zlib.compress}[scheme](level)
        index.insert(0, struct.pack("<3Q", start + len(body), len(packed), len(level)))
        body += packed
    places = (start, len(descriptor), start + len(descriptor) if table else 0, len(table))
    fields = struct.pack("<13I16x", vk_format, 1, *size, 0, layers, faces, len(levels), scheme, *places)
    return b"\xabKTX 20\xbb\r\n\x1a\n" + fields + b"".join(index) + body


def basis(blocks, size=(4, 4), flipped=False):
    """One UASTC image."""

    def checksum(data):
        return struct.pack("<H", binascii.crc_hqx(data, 0xFFFF) ^ 0xFFFF)

    body = struct.pack("<4xB4H2I", 1, *size, *(-(-side // 4) for side in size), 77 + 23, len(blocks))
    body += checksum(blocks) + blocks
    header = struct.pack("<I", len(body)) + checksum(body) + b"\1\0\0\1\0\0"
    header += struct.pack("<BH42xI8x", 1, 4 | 2 * flipped, 77)
    return struct.pack("<2s2H", b"sB", 0x13, 77) + checksum(header) + header + body


def ktx2_tri(color=RED, required=True, fallback=None, **keys):
    gltf = textured_tri(ktx2([uastc_block(color)], **keys), "image/ktx2")
    texture = gltf.json["textures"][0]
    texture["extensions"] = {"KHR_texture_basisu": {"source": texture.pop("source")}}
    if fallback:
        texture["source"] = gltf.add("images", bufferView=gltf.view(fallback), mimeType="image/png")
    gltf.extension("KHR_texture_basisu", required=required)
    return gltf


def psd(planes, mode=3, layers=0, resources=None, palette=b"", packed=False, version=1):
    """`planes` is (channels, height, width). Of the layers, there is only their count."""
    channels, height, width = planes.shape
    length = ">I" if version == 1 else ">Q"
    data = struct.pack(">4sH6xH2I2H", b"8BPS", version, channels, height, width, planes.itemsize * 8, mode)
    blocks = b"".join(
        struct.pack(">4sHHI", b"8BIM", number, 0, len(body)) + body + bytes(len(body) % 2)
        for number, body in (resources or {}).items()
    )
    stack = struct.pack(length, 2) + struct.pack(">h", layers) if layers else b""
    if layers and planes.itemsize > 1:
        stack = struct.pack(length, 0) + bytes(4) + b"8BIMLr16" + stack
    data += b"".join(struct.pack(">I", len(each)) + each for each in (palette, blocks))
    data += struct.pack(length, len(stack)) + stack
    rows = [row.tobytes() for row in planes.astype(planes.dtype.newbyteorder(">")).reshape(-1, width)]
    if not packed:
        return data + b"\0\0" + b"".join(rows)
    rows = [bytes([len(row) - 1]) + row for row in rows]
    return data + b"\0\1" + b"".join(len(row).to_bytes(2 * version, "big") for row in rows) + b"".join(rows)


def exr(channels, size=(4, 2), dtype=np.float32, **header):
    """Each channel is one value or an array."""
    planes = {
        name: np.broadcast_to(value, size[::-1]).astype(dtype, order="C") for name, value in channels.items()
    }
    header = {"compression": OpenEXR.ZIP_COMPRESSION, "type": OpenEXR.scanlineimage} | header
    OpenEXR.File(header, planes).write(output := io.BytesIO())
    return output.getvalue()


def exr_of(pixels):
    """From sRGB bytes, darkened so that none is rolled off."""
    light = (pixels[..., :3] / 255) ** 2.2 * 0.5
    return exr(dict(zip("RGB", np.moveaxis(light, 2, 0), strict=True)), pixels.shape[1::-1], np.float16)


def radiance(size, body, header=b"FORMAT=32-bit_rle_rgbe\n"):
    return b"#?RADIANCE\n" + header + b"\n" + size + b"\n" + bytes(body)


def svg(body='<rect width="100%" height="100%" fill="red"/>', attributes='width="6" height="3"'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {attributes}>{body}</svg>".encode()
