"""The scenery. Each function gives a .glb that stands on the origin, in metres."""

import numpy as np

from character import INK, RED, paint_leaf, wave
from glb import Part, Pose, Writer
from paint import Texels, bands, fade, mix, ramp, scales, spots
from shapes import Shape, ball, block, hoop, lathe, leaf, quaternion, tube, unit

CREAM, IRON = "#fff3dc", "#46506b"


def grain(across: np.ndarray, along: np.ndarray, light: str = "#d09a5c", dark: str = "#a86f3c") -> np.ndarray:
    streaks = np.sin(across * 70 + 1.6 * np.sin(along * 7 + across * 23)) * np.sin(across * 31 + 1)
    return mix(light, dark, 0.7 * ramp(streaks, 0, 0.9))


def bark(texels: Texels) -> np.ndarray:
    return grain(np.sin(texels.around * np.pi), texels.y, "#96633c", "#6b4229")


def lumpy(shape: Shape, size: float, seed: int) -> Shape:
    waves = np.random.default_rng(seed).normal(size=(3, 3)) * 0.2 / size
    return shape.bent(lambda points: size * np.sin(points @ waves + seed))


def spread(shape: Shape, count: int, lowest: float) -> np.ndarray:
    """Points evenly over a shape's rows, from the fraction `lowest` to its end."""
    columns = shape.points.shape[1]
    steps = np.arange(count)
    heights = 1 - (1 - lowest) * np.sqrt((steps + 0.3) / count)
    row = np.abs(shape.row_positions()[:, None] - heights).argmin(axis=0)
    return shape.points[row, (steps * 0.382 % 1 * (columns - 1)).astype(int)]


def cap_shape(radius: float, sides: int) -> Shape:
    profile = [(0, 0.1), (0.8, 0.0), (1.08, 0.05), (0.95, 0.45), (0.5, 0.82), (0, 0.86)]
    return lathe(profile, sides).scaled(radius, radius, radius)


def spotted(cap: Shape, radius: float, tile: int) -> Part:
    sizes = radius * (0.11 + 0.06 * (np.arange(15) * 0.618 % 1))

    def paint(texels: Texels) -> np.ndarray:
        top = mix("#d93630", "#ff6f4d", ramp(texels.along, 0.4, 1))
        top = mix(top, CREAM, spots(texels, spread(cap, 15, 0.5), sizes))
        gills = mix("#f3d9b0", "#d5ae80", bands(texels.around * 36, 0.15))
        return mix(gills, top, ramp(texels.along, 0.35, 0.365))

    return Part(cap, paint, tile=tile)


def tuft(x: float, z: float, height: float) -> list[Part]:
    blades = [
        leaf(height * size, height / 4).turned(x=-12, y=turn)
        for size, turn in ((1, 0), (0.75, 130), (0.6, 240))
    ]
    return [Part(blade.at(x, 0, z), fade("#3f9e45", "#9be05f")) for blade in blades]


def toadstool() -> bytes:
    parts = tuft(-0.16, 0.12, 0.16)
    stem = lathe([(0, 0), (0.115, 0), (0.1, 0.12), (0.065, 0.3), (0.07, 0.36)], 14)
    for size, lean, x, z, tile in ((1.0, 5, 0, 0, 256), (0.45, -14, 0.26, 0.13, 128)):
        stalk, cap = (
            shape.scaled(size, size, size).turned(z=lean).at(x, 0, z)
            for shape in (stem, cap_shape(0.27, 24).at(0, 0.29, 0))
        )
        parts += [Part(stalk, fade("#dcc095", CREAM)), spotted(cap, 0.27 * size, tile)]
    return Writer("toadstool").add_textured(parts, 0.55).glb()


def cottage() -> bytes:
    walls = lathe([(0, 0), (1.05, 0), (1.12, 0.5), (0.95, 1.4), (0.8, 1.9)], 28)

    def plaster(texels: Texels) -> np.ndarray:
        stones = scales(texels, 18, 16, "#8b8b98", "#c9c5c2")
        return mix(stones, mix(CREAM, "#e0bf94", ramp(texels.y, 1.0, 1.8)), ramp(texels.y, 0.29, 0.31))

    def planks(texels: Texels) -> np.ndarray:
        return mix("#3aa6a0", "#237472", bands(texels.x * 7 + 0.5, 0.07))

    door = lathe([(0, 0), (0.36, 0), (0.36, 0.1), (0.36, 0.75), (0.3, 1.08), (0, 1.12)], 16, squareness=4)
    arch = [(-0.38, 0, 1.06), (-0.4, 0.8, 1.05), (-0.27, 1.15, 0.99), (0.27, 1.15, 0.99), (0.4, 0.8, 1.05)]
    chimney = lathe([(0.14, 0), (0.14, 0.6), (0.2, 0.62), (0.2, 0.76), (0.1, 0.76), (0, 0.6)], 12, 1)
    parts = [
        Part(walls, plaster, tile=256),
        spotted(cap_shape(1.6, 36).at(0, 1.6, 0), 1.6, 512),
        Part(door.scaled(1, 1, 0.4).turned(x=-3).at(0, 0.02, 0.99), planks, tile=128),
        Part(tube([(*point, 0.06) for point in [*arch, (0.38, 0, 1.06)]]).at(0, 0.06, 0), "#96633c"),
        Part(ball(0.045, sides=8).at(0.2, 0.52, 1.13), "#ffc233"),
        Part(ball(0.5, 0.07, 0.3).at(0, 0.07, 1.25), "#b9b5b5"),
        Part(chimney.turned(z=-10).at(0.72, 2.4, -0.1), fade("#77788a", "#b9b5b5"), tile=32),
        *tuft(-0.72, 0.95, 0.4),
    ]
    for turn in (-52, 52, 180):
        window = [
            (ball(0.22, 0.22, 0.05), fade("#ffb43d", "#fff0a8")),
            (hoop(0.23, 0.04, 16).turned(x=90), "#96633c"),
            (tube([(-0.22, 0, 0.045, 0.018), (0.22, 0, 0.045, 0.018)], 6), "#96633c"),
            (tube([(0, -0.22, 0.045, 0.018), (0, 0.22, 0.045, 0.018)], 6), "#96633c"),
        ]
        parts += [Part(shape.turned(x=-9).at(0, 0.95, 1.04).turned(y=turn), paint) for shape, paint in window]
    return Writer("cottage").add_textured(parts).glb()


def apple_tree() -> bytes:
    trunk = lathe([(0, 0), (0.36, 0), (0.2, 0.2), (0.15, 0.8), (0.2, 1.5)], 14)
    parts = [Part(trunk, bark, tile=128), *tuft(0.36, 0.2, 0.3)]
    crowns = [(0, 2.15, 0, 0.8), (-0.62, 1.62, 0.1, 0.58), (0.64, 1.68, 0.05, 0.6), (0, 1.55, 0.42, 0.52)]
    for x, y, z, radius in [*crowns, (0, 1.65, -0.5, 0.58)]:

        def leaves(texels: Texels) -> np.ndarray:
            shade = scales(texels, 14, 9, "#c9d6c0", "#ffffff")
            return shade * mix("#3c9c4c", "#a5e060", ramp(texels.y, 1.0, 2.9))

        parts.append(Part(ball(radius, radius * 0.9, sides=20).at(x, y, z), leaves, tile=128))
    for crown, direction in enumerate([(0.5, 0.3, 0.8), (-0.4, 0, 0.9), (0.5, -0.1, 0.8), (0, -0.2, 1)] * 2):
        *centre, radius = crowns[crown % 4]
        outward = unit(np.array(direction)) if crown < 4 else unit(np.array([np.cos(crown * 2), 0.45, 0.3]))
        parts.append(Part(ball(0.095, sides=10).at(*(centre + outward * radius)), fade("#d92f2f", "#ff7a4d")))
    return Writer("apple_tree").add_textured(parts, 0.85).glb()


def pine() -> bytes:
    """Loads with a note: it has two materials, and rocco draws it all with the first."""
    trunk = lathe([(0, 0), (0.26, 0), (0.15, 0.15), (0.13, 0.8)], 12)
    tier = lathe([(0, 0.1), (0.8, -0.05), (1.1, 0.05), (0.5, 0.55), (0.12, 1.05), (0, 1.08)], 20)
    tiers = [
        tier.scaled(size, size * 1.2, size).at(0, y, 0)
        for size, y in ((0.95, 0.55), (0.76, 1.2), (0.55, 1.85))
    ]
    return (
        Writer("pine")
        .add_plain({"bark": ("#8a5a38", 0.9, [trunk]), "needles": ("#2f9467", 0.7, tiers)})
        .glb()
    )


def daisy() -> bytes:
    stem = tube([(0, 0.012, 0, 0.012), (0.03, 0.2, -0.03, 0.01), (0, 0.42, -0.01, 0.01)])
    bloom = [(ball(0.052, 0.052, 0.028), lambda t: scales(t, 12, 8, "#f09a1f", "#ffd640"), 64)]
    petal = ball(0.027, 0.06, 0.008, 10).at(0, 0.095, 0)
    bloom += [(petal.turned(z=turn), fade("#ffd3e0", "#ffffff"), 16) for turn in range(0, 360, 36)]
    parts = [Part(shape.turned(x=-25).at(0, 0.44, 0.01), paint, tile=tile) for shape, paint, tile in bloom]
    parts.append(Part(stem, "#4fae4a"))
    for x, y in ((1, 0.06), (-1, 0.12)):
        parts.append(Part(leaf(0.19, 0.08).turned(z=-52 * x).at(0.012, y, -0.012), paint_leaf, tile=64))
    return Writer("daisy").add_textured(parts).glb()


def barrel() -> bytes:
    staves = lathe(
        [(0, 0), (0.25, 0), (0.27, 0.02), (0.35, 0.36), (0.27, 0.7), (0.24, 0.72), (0.23, 0.66), (0, 0.66)],
        24,
    )

    def oak(texels: Texels) -> np.ndarray:
        wood = grain(np.sin(texels.around * np.pi) * 2, texels.y)
        wood = mix(wood, "#6b4229", bands(texels.around * 12, 0.04))
        return mix(wood, IRON, ramp(np.abs(np.abs(texels.y - 0.36) - 0.2), 0.036, 0.03))

    parts = [Part(staves, oak, tile=256)]
    for x, y, z in ((0.11, 0.72, 0.05), (-0.1, 0.72, 0.08), (-0.02, 0.72, -0.12), (0, 0.85, 0.01)):
        parts.append(Part(ball(0.095, 0.088).at(x, y, z), fade("#d92f2f", "#ff7a4d")))
    parts.append(Part(leaf(0.09, 0.05).turned(z=-40).at(0, 0.93, 0.01), paint_leaf, tile=32))
    return Writer("barrel").add_textured(parts).glb()


def fence() -> bytes:
    picket = lathe(
        [(0, 0), (1, 0), (1, 0.04), (1, 0.55), (1, 0.66), (0.2, 0.78), (0, 0.78)], 16, 1, squareness=6
    )
    parts = [
        Part(block(0.68, 0.04, 0.02).at(0, y, -0.04), lambda t: grain(t.y * 2, t.x), tile=64)
        for y in (0.2, 0.5)
    ]
    for x, lean in ((-0.51, 3), (-0.17, -2), (0.17, 1), (0.51, -4)):
        board = picket.scaled(0.085, 1, 0.025).turned(z=lean).at(x, 0, 0)
        parts.append(Part(board, lambda t: grain(t.x * 2, t.y, CREAM, "#e3cfae"), tile=64))
    return Writer("fence").add_textured(parts + tuft(-0.33, 0.08, 0.22)).glb()


def lantern() -> bytes:
    paper = ball(0.2, 0.19, sides=20).at(0.42, 1.02, 0)

    def glow(texels: Texels) -> np.ndarray:
        lit = mix("#ff8a2e", "#fff0a0", ramp(np.abs(texels.along - 0.5), 0.36, 0))
        return mix(lit, "#e8742a", 0.6 * bands(texels.along * 11, 0.07))

    crook = [
        (0, 0.05, 0, 0.04),
        (-0.04, 0.9, 0, 0.032),
        (0, 1.5, 0, 0.028),
        (0.36, 1.56, 0, 0.022),
        (0.43, 1.36, 0, 0.018),
    ]
    parts = [
        Part(tube(crook), bark, tile=64),
        Part(ball(0.2, 0.09).at(0, 0.09, 0), fade("#77788a", "#c9c5c2")),
        Part(paper, glow, tile=128),
        Part(tube([(0.43, 1.36, 0, 0.007), (0.42, 1.2, 0, 0.007)], 6), INK),
        *[Part(ball(0.085, 0.028).at(0.42, y, 0), RED) for y in (0.84, 1.2)],
        Part(leaf(0.2, 0.1).turned(z=50).at(-0.03, 1.1, 0), paint_leaf, tile=64),
    ]
    return Writer("lantern").add_textured(parts).glb()


def crystal() -> bytes:
    """Refused: it was exported without normals."""
    shard = lathe([(0, 0), (0.7, 0), (1, 0.72), (0, 1)], 6, 0)
    parts = [Part(lumpy(ball(0.34, 0.1, 0.28, 9), 0.025, 3).at(0, 0.1, 0), fade("#565a78", "#8f93ad"))]
    for height, lean, turn in ((0.78, 4, 0), (0.52, 30, 10), (0.44, 34, 170), (0.32, 42, 80), (0.4, 30, 265)):
        placed = (
            shard.scaled(height / 6, height, height / 6).turned(z=lean).at(-lean / 400, 0.1, 0).turned(y=turn)
        )
        parts.append(Part(placed, fade("#7a4de0", "#a8f0ff"), tile=32))
    return Writer("crystal", normals=False).add_textured(parts, 0.25).glb()


def snail() -> bytes:
    """Refused: its shell hangs on a joint and is not skinned."""
    skeleton = {
        "body": (None, (0, 0.05, -0.04)),
        "neck": ("body", (0, 0.07, 0.12)),
        "feelers": ("neck", (0, 0.27, 0.18)),
    }
    spine = [(0, 0.02, -0.27, 0.02), (0, 0.055, -0.1, 0.06), (0, 0.055, 0.17, 0.068), (0, 0.22, 0.18, 0.07)]
    smile = tube([(-0.022, 0.21, 0.245, 0.005), (0, 0.183, 0.253, 0.005), (0.022, 0.21, 0.245, 0.005)], 6)
    body = [Part(tube(spine, 14), fade("#8fd0b0", "#d3f2c4"), "body neck", 32), Part(smile, INK, "neck")]
    for x in (1, -1):
        feeler = tube(
            [(0.028 * x, 0.26, 0.18, 0.012), (0.034 * x, 0.31, 0.18, 0.009), (0.052 * x, 0.35, 0.19, 0.009)]
        )
        body += [
            Part(feeler, "#d3f2c4", "neck feelers"),
            Part(ball(0.03, sides=12).at(0.054 * x, 0.365, 0.19), "#ffffff", "feelers"),
            Part(ball(0.015, sides=8).at(0.056 * x, 0.366, 0.21), INK, "feelers"),
        ]

    def spiral(texels: Texels) -> np.ndarray:
        turns = texels.around + np.abs(texels.along - 0.5) * 6
        return mix(mix("#f0745a", "#ffb877", ramp(turns % 1, 0, 1)), "#a8433f", bands(turns, 0.06))

    def crawl(phase: float) -> Pose:
        return {
            "body": quaternion(z=3 * wave(phase)),
            "neck": quaternion(x=8 * wave(phase, 1, 0.2)),
            "feelers": quaternion(z=12 * wave(phase, 1, 0.35)),
        }

    shell = ball(0.16, 0.105, sides=24).turned(z=90).at(0, 0.225, -0.055)
    parts = [*body, Part(shell, spiral, tile=256, hung_on="body")]
    writer = Writer("snail", skeleton).add_textured(parts, 0.45)
    return writer.add_clip("Crawl", 2.0, crawl).glb()


def trowel() -> bytes:
    """A prop: its grip is at the origin, and it points along +z as a hand would hold it."""
    handle = tube([(0, -0.07, 0, 0.02), (0, 0, 0, 0.017), (0, 0.07, 0, 0.015)], 10)
    neck = tube([(0, 0.07, 0, 0.008), (0, 0.14, 0, 0.008)])
    blade = leaf(0.22, 0.12, 0.1).at(0, 0.12, 0)
    paints = (RED, IRON, fade("#8f9bb3", "#e6ecf5"))
    parts = [
        Part(shape.turned(x=90), paint) for shape, paint in zip((handle, neck, blade), paints, strict=True)
    ]
    return Writer("trowel").add_textured(parts, 0.4).glb()


PROPS = (trowel, apple_tree, barrel, cottage, crystal, daisy, fence, lantern, pine, snail, toadstool)
