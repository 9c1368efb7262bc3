"""Short ways to ask a target about a file built in a test."""

import struct
import zlib

from asset_studio.core.assets import Assets
from asset_studio.core.sources import MemorySource
from asset_studio.formats.table import kind_of
from asset_studio.targets import Asset, Kind, get_target

PATH = "meshes/a.glb"


def memory(files):
    return Assets(MemorySource(files, "assets/"))


def _asked(file, path, beside):
    data = file if isinstance(file, bytes) else file.glb()
    return memory({path: data, **(beside or {})}), Asset(path, kind_of(path), path)


def judge(file, target="rocco-next", path=PATH, beside=None):
    """`file` is bytes or a `Gltf` builder."""
    return get_target(target).judge(*_asked(file, path, beside))


def view(file, target="rocco-next", path=PATH, beside=None):
    return get_target(target).engine_view(*_asked(file, path, beside))


def judge_sky(faces, target="rocco"):
    files = {f"sky/day/{name}": data for name, data in faces.items()}
    return get_target(target).judge(memory(files), Asset("sky/day", Kind.SKY, "sky/day"))


def advice_of(verdict):
    return {each.code: each.message for each in verdict.advice}


def chunk(kind, body=b""):
    return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))


def png_header(width=2, height=2, depth=8, color=2, interlace=0):
    return b"\x89PNG\r\n\x1a\n" + chunk(
        b"IHDR", struct.pack(">IIBBBBB", width, height, depth, color, 0, 0, interlace)
    )


def raw_png(*between, rows=(b"\0" * 7) * 2, **header):
    """A 2x2 RGB PNG unless told otherwise, with these chunks before its pixel data."""
    return png_header(**header) + b"".join(between) + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND")
