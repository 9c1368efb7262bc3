"""A small file that asks for more than the limits is refused before the memory is taken."""

import base64
import json
import struct
import subprocess
import sys
import zipfile
import zlib
from functools import partial

import numpy as np
import pytest

from asset_studio.core import limits
from tests.support import picture_files as files
from tests.support.extensions import instance
from tests.support.games import tone, write_files
from tests.support.gltf import png, tri

LOAD_UNDER_A_CAP = """
import json, os, sys
os.environ["OPENBLAS_NUM_THREADS"] = "1"
if sys.platform == "linux":  # elsewhere there is no cap, and the peak alone tells
    import resource
    resource.setrlimit(resource.RLIMIT_AS, (2 * 2**30, 2 * 2**30))
from asset_studio.core import AssetError, Assets
from asset_studio.formats.load import load_image
from asset_studio.formats.table import kind_of
from asset_studio.targets.registry import TARGET_NAMES, get_target
from asset_studio.targets.verdict import Asset

assets, path, outcome = Assets(sys.argv[1]), sys.argv[2], {}
loaders = {"mesh": assets.load_model, "image": assets.load_image, "sound": assets.load_audio}
loaders["file"] = lambda path: load_image(assets, path)
try:
    loaders[kind_of(path)](path)
except AssetError as error:
    outcome = {"code": error.code, "cause": error.cause}
for name in TARGET_NAMES:
    get_target(name).judge(assets, Asset(path, kind_of(path), path))
if sys.platform == "linux":  # whose rusage counts the parent's peak too
    peak = 1024 * next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
elif sys.platform == "win32":
    import psutil
    peak = psutil.Process().memory_info().peak_wset
else:
    import resource
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(json.dumps(outcome | {"peak": peak}))
"""


def zero_filled(count):
    gltf = tri(normals=False)
    gltf.json["accessors"][0] = {"componentType": 5126, "type": "VEC3", "count": count}
    return gltf


def huge_file(folder):
    with (folder / "a.glb").open("wb") as file:
        file.seek(3 * 2**30)
        file.write(b"\0")


def huge_accessor(folder):
    (folder / "a.glb").write_bytes(zero_filled(2_000_000_000).glb())


def many_large_accessors(folder):
    gltf = zero_filled(limits.MAX_ELEMENTS)
    gltf.json["meshes"][0]["primitives"] *= 50
    (folder / "a.glb").write_bytes(gltf.glb())


def one_mesh_on_many_nodes(folder):
    gltf = zero_filled(300_000)
    for _ in range(5000):
        gltf.node(mesh=0)
    (folder / "a.glb").write_bytes(gltf.glb())


def countless_instances(folder):
    gltf = tri()
    nowhere = gltf.add("accessors", componentType=5126, type="VEC3", count=limits.MAX_ELEMENTS)
    (folder / "a.glb").write_bytes(instance(gltf, TRANSLATION=nowhere).glb())


def one_mesh_in_many_instances(folder):
    (folder / "a.glb").write_bytes(instance(zero_filled(300_000), SCALE=[[1, 1, 1]] * 5000).glb())


def huge_meshopt_view(folder):
    gltf = tri()
    packed = {"buffer": 0, "byteLength": 8, "byteStride": 256, "count": 2**28, "mode": "ATTRIBUTES"}
    gltf.json["bufferViews"][0]["extensions"] = {"EXT_meshopt_compression": packed}
    (folder / "a.glb").write_bytes(gltf.glb())


def too_many_nodes(folder):
    gltf = tri()
    gltf.json["nodes"] += [{}] * limits.MAX_NODES
    (folder / "a.glb").write_bytes(gltf.glb())


def huge_picture(folder):
    data = png()
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + data[24:29]
    (folder / "a.png").write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def huge_pictures():
    """A maker for each other format."""
    side = 30_000
    wide_exr = files.exr({"Y": 0}, displayWindow=tuple(np.array([[0, 0], [side, side]], np.int32)))
    psd = files.psd(np.zeros((3, 1, 1), np.uint8))
    zeros = files.ktx2([bytes(16)], vk_format=37, scheme=2)
    inner = png()[:16] + struct.pack(">II", side, side) + png()[24:29]
    inner += struct.pack(">I", zlib.crc32(inner[12:])) + png()[33:]
    contents = {
        "a.tga": files.tga(10, 32, bytes(99), (side, side)),
        "a.dds": files.dds(bytes(8), (side, side)),
        "cube.dds": files.dds(bytes(8), (8192, 8192), cube=True),
        "a.ktx2": files.ktx2([bytes(16)], (side, side)),
        "zstd.ktx2": zeros[:96] + struct.pack("<Q", 2**40) + zeros[104:],
        "a.basis": files.basis(bytes(16), (16384, 16384)),
        "a.psd": psd[:14] + struct.pack(">II", side, side) + psd[22:],
        "a.hdr": files.radiance(b"+X 30000 -Y 30000", bytes(99)),
        "a.exr": wide_exr,
        "a.svg": files.svg(attributes='width="30000" viewBox="0 0 1 1"'),
        "inner.svg": files.svg(f'<image href="data:image/png;base64,{base64.b64encode(inner).decode()}"/>'),
    }
    for name, data in contents.items():
        yield pytest.param(partial(write_files, files={name: data}), id=name)


def endless_sound(folder):
    data = bytearray(tone(format="FLAC"))
    data[22:26] = b"\xff" * 4  # the low bits of its count of frames
    (folder / "a.flac").write_bytes(data)


def zip_bomb(folder):
    with zipfile.ZipFile(folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.glb", bytes(1000))
        archive.filelist[0].file_size = 2 * limits.MAX_ZIP_BYTES


@pytest.mark.slow
@pytest.mark.parametrize(
    "make",
    [
        huge_file,
        huge_accessor,
        many_large_accessors,
        one_mesh_on_many_nodes,
        countless_instances,
        one_mesh_in_many_instances,
        huge_meshopt_view,
        too_many_nodes,
        huge_picture,
        *huge_pictures(),
        endless_sound,
        zip_bomb,
    ],
)
def test_past_a_limit_a_file_is_refused_within_2_gb(tmp_path, make):
    make(tmp_path)
    (file,) = tmp_path.iterdir()
    arguments = (file, "a.glb") if file.suffix == ".zip" else (tmp_path, file.name)
    done = subprocess.run(
        [sys.executable, "-c", LOAD_UNDER_A_CAP, *arguments], capture_output=True, text=True
    )
    assert done.stderr == ""
    outcome = json.loads(done.stdout)
    assert outcome["code"] == "too-large"
    assert "the limit is" in outcome["cause"]
    assert outcome["peak"] < 300e6
