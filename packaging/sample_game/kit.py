"""A download for the guide: a zip of OBJ files in flat colours, with a licence, as kits come."""

import io
import zipfile
from collections.abc import Mapping, Sequence

import numpy as np

from asset_studio.core.color import srgb_to_linear
from paint import rgb
from shapes import Shape, ball, block, hoop, lathe, leaf, tube

Materials = Mapping[str, Sequence[Shape]]
"""The shapes of each colour."""

COLOURS = {
    "cream": "#fff3dc",
    "orange": "#ff8a2b",
    "green": "#4caf50",
    "clay": "#d0693f",
    "soil": "#5b3d2a",
    "wood": "#c48c50",
    "blue": "#4a9fd8",
    "yellow": "#ffc233",
}
LICENCE = "Garden Kit\n\nCreated by Asset Studio\n\nLicense: MIT\n"


def leaves(count: int, length: float, lean: float) -> list[Shape]:
    return [leaf(length, length / 3).turned(x=-lean, y=360 * at / count) for at in range(count)]


def pumpkin() -> Materials:
    lobe = ball(0.12, 0.19, 0.15, sides=12).at(0, 0.19, 0.13)
    stalk = tube([(0, 0.3, 0, 0.04), (0, 0.42, 0, 0.025), (0.05, 0.46, 0, 0.02)], passes=1)
    return {"orange": [lobe.turned(y=turn) for turn in range(0, 360, 45)], "green": [stalk]}


def carrot() -> Materials:
    root = lathe([(0, 0), (0.02, 0.03), (0.06, 0.26), (0.04, 0.3), (0, 0.3)], 12, 1)
    return {"orange": [root], "green": [each.at(0, 0.29, 0) for each in leaves(4, 0.18, 15)]}


def flower_pot() -> Materials:
    pot = lathe([(0, 0), (0.12, 0), (0.125, 0.01), (0.165, 0.25), (0.15, 0.25), (0.14, 0.2)], passes=0)
    return {
        "clay": [pot, hoop(0.165, 0.025, 20).at(0, 0.25, 0)],
        "soil": [ball(0.15, 0.03).at(0, 0.22, 0)],
        "green": [each.at(0, 0.23, 0) for each in leaves(5, 0.3, 18)],
    }


def watering_can() -> Materials:
    body = lathe([(0, 0), (0.14, 0), (0.14, 0.03), (0.12, 0.25), (0.1, 0.27), (0, 0.27)], passes=1)
    spout = tube([(0.1, 0.06, 0, 0.028), (0.32, 0.27, 0, 0.016)], passes=0)
    handle = tube([(x, y, 0, 0.014) for x, y in ((-0.1, 0.23), (-0.25, 0.27), (-0.25, 0.1), (-0.12, 0.06))])
    rose = ball(0.05, 0.018, sides=10).turned(z=-46).at(0.33, 0.28, 0)
    return {"blue": [body, spout], "yellow": [handle, rose]}


def signpost() -> Materials:
    post = tube([(0, 0.04, 0, 0.04), (0, 1.05, 0, 0.035)], passes=0)
    board = block(0.26, 0.07, 0.02)
    return {
        "wood": [post],
        "cream": [board.turned(z=6).at(0.1, 0.9, 0.05)],
        "blue": [board.turned(z=-5).at(-0.1, 0.7, 0.05)],
    }


def bench() -> Materials:
    seat = [block(0.6, 0.02, 0.06).at(0, 0.4, z) for z in (-0.07, 0.07)]
    back = [block(0.6, 0.05, 0.02).at(0, y, -0.15) for y in (0.58, 0.72)]
    legs = [
        tube([(x, 0.025, z, 0.025), (x, top, z, 0.025)], passes=0)
        for x in (-0.5, 0.5)
        for z, top in ((0.09, 0.37), (-0.18, 0.76))
    ]
    return {"wood": [*seat, *back], "green": legs}


def obj(materials: Materials) -> str:
    lines, first = ["mtllib garden.mtl"], 1
    for name, shapes in materials.items():
        lines.append(f"usemtl {name}")
        for shape in shapes:
            points, normals = (np.round(each.reshape(-1, 3), 3) for each in (shape.points, shape.normals()))
            lines += [f"v {x:g} {y:g} {z:g}" for x, y, z in points]
            lines += [f"vn {x:g} {y:g} {z:g}" for x, y, z in normals]
            lines += [f"f {a}//{a} {b}//{b} {c}//{c}" for a, b, c in shape.triangles() + first]
            first += len(points)
    return "\n".join(lines) + "\n"


def garden_kit() -> bytes:
    makers = (bench, carrot, flower_pot, pumpkin, signpost, watering_can)
    files = {f"Models/{make.__name__}.obj": obj(make()) for make in makers}
    files["Models/garden.mtl"] = "".join(
        "newmtl {}\nKd {:.3f} {:.3f} {:.3f}\nPr 0.7\n".format(name, *srgb_to_linear(rgb(colour)))
        for name, colour in COLOURS.items()
    )
    files["License.txt"] = LICENCE
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path, text in files.items():
            archive.writestr(zipfile.ZipInfo(path), text, zipfile.ZIP_DEFLATED)  # no date, so it never varies
    return packed.getvalue()
