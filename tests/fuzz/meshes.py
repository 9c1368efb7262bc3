"""The good inputs of the mesh readers, and how they are damaged."""

import re

from tests.fuzz import mutations
from tests.support.fbx import waving_fbx
from tests.support.gltf import TRIANGLE, png
from tests.support.scans import PLY_FORMS, binary_stl, ply, text_stl

OBJ = b"""\
mtllib a.mtl
o lid
v 0 0 0 1 0 0
v 4 0 0 1 1 0
v 1 1 0
v 0 4 0
v -1 2 0.5
#MRGB ffff0000ff00ff00
vt 0 0
vt 1 0.5
vn 0 0 1
usemtl wood
s 1
f 1/1/1 2/2/1 3/1/1 4/2/1 5/1/1
g rim
usemtl iron
f -1 -2 -3 -4
"""
MTL = b"""\
newmtl wood
Kd 1 0.5 0
Ns 250
Ke 0 2 0
Tf 0.5 0.5 0.5
map_Kd -o 0.5 0 0 -s 2 2 1 -mm 0 1 a.png
map_d -imfchan r a.png
map_Ns a.png
norm a.png -bm 2
newmtl iron
Pm 1
Pc 0.5
d 0.5
"""
SIDE_FILES = {"a.mtl": MTL, "a.png": png()}
_NUMBER = re.compile(rb"(?<![\w.*])-?\d+(?:\.\d+)?(?![\w.])")


def stl_seeds():
    return [
        text_stl([TRIANGLE] * 3, "a") + text_stl([TRIANGLE]),
        binary_stl([TRIANGLE] * 3, words=[0x801F] * 3),
    ]


def ply_seeds():
    vertex = (
        "float x, float y, double z, float nx, float ny, float nz, uchar red, uchar green, uchar blue",
        [(*point, 0, 0, 1, 255, 9, 0) for point in (*TRIANGLE, (1, 1, 0))],
    )
    face = (
        "list uchar int vertex_indices, list uchar float texcoord, int texnumber",
        [([0, 1, 2], [0, 1] * 3, 0), ([0, 1, 3, 2], [], 1)],
    )
    strips = ("list int int vertex_indices", [([0, 1, 2, 3, -1, 0, 1, 2],)])
    return [
        ply(form, "TextureFile a.png", vertex=vertex, **rest)
        for form in PLY_FORMS
        for rest in ({"face": face}, {"tristrips": strips}, {})
    ]


def fbx_seeds():
    fbx, node, square = waving_fbx()
    slider = fbx.slider("Smile", square, {50: {0: (0, 0, 9)}, 100: {0: (0, 9, 0), 2: (1, 1, 1)}}, 20.0)
    fbx.take("Grin", (slider, "DeformPercent", "", {0: 0, 1: 100}), (node, "Lcl Scaling", "X", {0: 1, 1: 2}))
    sign = fbx.node("Sign", at=(1, 2, 3), GeometricScaling=(1, 2, 1), **{"+hp": 2.5})
    fbx.mesh(sign, uv_sets={"uv": [(0, 1)] * 4}, colors=[(1, 0, 0, 1)] * 4, slots=[0])
    fbx.texture("a.png", fbx.material("Paint", sign, Shininess=20.0, Opacity=0.5), Scaling=(2, 2, 1))
    return [fbx.text(), fbx.text(), fbx.binary()]


def mutate_mesh(data, random):
    """Odd numbers get past the parser, to the code behind it."""
    if b"\0" in data or random.random() < 0.2:
        return mutations.mutate_bytes(data, random)
    if random.random() < 0.4:
        return mutations.mutate_text(data, random)
    for _ in range(random.choice((1, 2, 5))):
        start, end = random.choice([each.span() for each in _NUMBER.finditer(data)])
        data = data[:start] + str(random.choice((*mutations.ODD_NUMBERS, "nan", "inf"))).encode() + data[end:]
    return data
