"""A sky that differs in every direction, in each shape that downloads come in."""

import numpy as np

from asset_studio.core.images import decode_image
from asset_studio.core.sky import FACES, face_directions


def color_towards(directions):
    """Red grows along x, green along y and blue along z."""
    return np.rint(127.5 + 127 * directions).astype(np.uint8)


def faces(size=16):
    return {face: color_towards(face_directions(face, size)) for face in FACES}


def panorama(width=128):
    """The middle looks along -Z, and +X is to its right."""
    across = ((np.arange(width) + 0.5) / width - 0.5) * 2 * np.pi
    down = ((np.arange(width // 2) + 0.5) / (width // 2) * np.pi)[:, None]
    axes = np.broadcast_arrays(np.sin(down) * np.sin(across), np.cos(down), -np.sin(down) * np.cos(across))
    return color_towards(np.stack(axes, axis=2))


def grid(rows, size=16):
    """Rows such as "- py - -"; "-" is blank, and "nz2" is nz given two quarter turns."""
    tiles = faces(size) | {"-": np.zeros((size, size, 3), np.uint8)}
    return np.vstack(
        [np.hstack([np.rot90(tiles[word[:2]], int(word[2:] or 0)) for word in row.split()]) for row in rows]
    )


def cross(size=16):
    return grid(["- py - -", "nx pz px nz", "- ny - -"], size)


def hdr(rgbe, packed=True):
    height, width = rgbe.shape[:2]
    data = bytearray(b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y %d +X %d\n" % (height, width))
    if not packed:
        return bytes(data) + rgbe.tobytes()
    for row in rgbe:
        data += bytes((2, 2, width >> 8, width & 255))
        for plane in row.T:
            for run in np.array_split(plane, range(100, width, 100)):
                data += bytes((128 + len(run), run[0])) if len(set(run)) == 1 else bytes((len(run), *run))
    return bytes(data)


def decoded(encoded_faces):
    return {face: decode_image(data).pixels[..., :3].astype(int) for face, data in encoded_faces.items()}
