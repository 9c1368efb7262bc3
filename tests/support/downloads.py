"""A kit as people download it."""

import zipfile

import numpy as np

from asset_studio.core.images import encode_png
from tests.support import skies
from tests.support.games import tone
from tests.support.gltf import box, png, textured_tri

OBJ = b"mtllib kit.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl wood\nf 1/1 2/1 3/1\n"


def download_files():
    """Three models, one of them in three formats; three skies; a sound; an image; and the usual litter."""
    sign, colormap = textured_tri(uri="Textures/colormap.png"), png((200, 120, 40))
    crate = box((0.8, 0.3, 0.05, 1))
    sides = zip(("right", "left", "top", "bottom", "front", "back"), skies.faces().values(), strict=True)
    return {
        "Models/GLB format/sign.glb": sign.glb(),
        "Models/GLB format/Textures/colormap.png": colormap,
        "Models/GLB format/._sign.glb": b"\x00\x05\x16\x07",
        "Models/FBX format/sign.fbx": b"Kaydara FBX Binary  \0",
        "Models/FBX format/Textures/colormap.png": colormap,
        "Models/OBJ format/sign.obj": OBJ,
        "Models/OBJ format/barrel.obj": OBJ,
        "Models/OBJ format/kit.mtl": b"newmtl wood\nmap_Kd wood.jpg\n",
        "Models/OBJ format/wood.jpg": png((90, 60, 20), format="JPEG"),
        "Models/crate.gltf": crate.gltf("crate%20data.bin"),
        "Models/crate data.bin": bytes(crate.binary),
        "Previews/sign.png": png(),
        "__MACOSX/Previews/._sign.png": b"\x00\x05\x16\x07",
        "beach.hdr": skies.hdr(np.dstack((skies.panorama(), np.full((64, 128), 128, np.uint8)))),
        "dusk.png": encode_png(skies.cross()),
        **{f"clouds/{name}.png": encode_png(pixels) for name, pixels in sides},
        "step.flac": tone(format="FLAC"),
        "logo.jpg": png((10, 200, 90), (12, 12), "JPEG"),
        "License.txt": b"CC0",
    }


def zip_of(file, files):
    file.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(file, "w") as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return file
