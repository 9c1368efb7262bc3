"""One valley by day and at dusk. A texel's colour depends on its direction alone, so no seam can show."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from asset_studio.core.sky import FACES, face_directions
from paint import mix, picture, ramp, rgb

SIZE = 640
EDGE = 0.11
"""Half the width of an outline, in degrees: about one texel."""
RIDGES = (-2.0, -6.0, -10.5, -15.5, -22.0)
"""Far to near, in degrees. We stand on a hill, so a camera that looks down at a model still sees sky."""


@dataclass(frozen=True)
class Hour:
    air: dict[float, str]
    """The sky's colour at each height in degrees."""
    cloud: tuple[str, str]
    hills: tuple[str, ...]
    haze: str
    trees: str
    clearing: tuple[str, str]
    specks: tuple[str, ...]
    sun: tuple[float, float, str]
    stars: int = 0


HOURS = {
    "meadow": Hour(
        air={-8: "#eaf7f0", 0: "#bfe6f7", 12: "#84c6f5", 40: "#5aa3ec", 90: "#4585dc"},
        cloud=("#d5e8f9", "#ffffff"),
        hills=("#9cc6e0", "#8cc9b4", "#86c982", "#7cc264", "#8fcd5c"),
        haze="#dff2dc",
        trees="#3f9463",
        clearing=("#e3c590", "#ffe0b8"),
        specks=("#ffffff", "#ffe066", "#ffc2d4"),
        sun=(40, 42, "#fffbe0"),
    ),
    "dusk": Hour(
        air={-8: "#ffd98f", -1: "#ffa877", 7: "#e0779b", 20: "#7d5bab", 45: "#37387c", 90: "#1d2152"},
        cloud=("#ffd3a1", "#f4a0b6"),
        hills=("#b0709f", "#7f5c9c", "#565089", "#3b4774", "#33496a"),
        haze="#c98ba6",
        trees="#242b55",
        clearing=("#6a5a85", "#a87f92"),
        specks=("#ffe98a", "#8a9ad0", "#7086b8"),
        sun=(174, 1.0, "#fff2c2"),
        stars=260,
    ),
}


class Canvas:
    """One face, with each texel's heading and height in degrees."""

    def __init__(self, face: str) -> None:
        self.directions = face_directions(face, SIZE)
        x, y, z = np.moveaxis(self.directions, -1, 0)
        self.heading, self.height = np.degrees(np.arctan2(x, z)), np.degrees(np.arcsin(y))
        self.colours = np.zeros((SIZE, SIZE, 3))

    def distance(self, heading: float, height: float) -> np.ndarray:
        turn, tilt = np.radians([heading, height])
        centre = np.array(
            [np.sin(turn) * np.cos(tilt), np.sin(tilt), np.cos(turn) * np.cos(tilt)], np.float32
        )
        return np.degrees(np.sqrt(np.maximum(2 - 2 * (self.directions @ centre), 0)))

    def fill(self, colour: str | np.ndarray, outside: np.ndarray, opacity: float = 1) -> None:
        """Paints where `outside`, a distance in degrees, is negative."""
        near = outside < EDGE
        over = colour if isinstance(colour, str) else colour[near]
        self.colours[near] = mix(self.colours[near], over, opacity * ramp(outside[near], EDGE, -EDGE))


def paint_air(canvas: Canvas, hour: Hour, random: np.random.Generator) -> None:
    stops = np.array([rgb(colour) for colour in hour.air.values()])
    canvas.colours = np.stack([np.interp(canvas.height, list(hour.air), stop) for stop in stops.T], axis=-1)
    for heading, rise, size in random.random((hour.stars, 3)):
        height = np.degrees(np.arcsin(0.2 + 0.8 * rise))
        canvas.fill("#fff6e0", canvas.distance(heading * 360, height) - 0.05 - 0.16 * size**3, 0.9)
    *place, colour = hour.sun
    from_sun = canvas.distance(*place)
    canvas.colours = mix(canvas.colours, colour, 0.55 * ramp(from_sun, 18, 0) ** 2)
    canvas.fill(colour, from_sun - 3.2)


def paint_clouds(canvas: Canvas, hour: Hour, random: np.random.Generator) -> None:
    for index in range(26):
        heading, base = index * 137.5, (1.5, 5, 12, 3, 24, 8)[index % 6] + random.uniform(-1, 1.5)
        size = random.uniform(1.3, 2.0) + base / 14
        puffs = [(-1.9, 0.15, 0.6), (-1, 0.4, 0.85), (0.1, 0.75, 1.1), (1.2, 0.35, 0.85), (2.1, 0.1, 0.55)]
        distances = [
            canvas.distance(heading + across * size, base + up * size)
            - radius * size * random.uniform(0.85, 1.15)
            for across, up, radius in puffs
        ]
        outside = np.maximum(np.min(distances, axis=0), base - canvas.height)
        canvas.fill(mix(*hour.cloud, ramp(canvas.height, base - 0.3 * size, base + size)), outside, 0.92)


def ridge(layer: int, heading: np.ndarray) -> np.ndarray:
    # Whole numbers of hills, so that the ridge meets itself.
    counts = np.array([(7, 12, 23), (5, 9, 14), (4, 7, 11), (3, 6, 10), (2, 5, 8)][layer])
    return RIDGES[layer] + np.sin(np.radians(heading)[..., None] * counts + counts**2) @ [1.2, 0.9, 0.35]


def paint_land(canvas: Canvas, hour: Hour, random: np.random.Generator) -> None:
    for layer, colour in enumerate(hour.hills):
        if 1 <= layer <= 3:
            leaves = mix(colour, hour.trees, np.array(0.2 + 0.2 * layer))
            for heading in random.uniform(0, 360, 24):
                for step in range(random.integers(1, 4)):
                    size = (0.2 + 0.2 * layer) * random.uniform(0.75, 1.2)
                    at = np.array(heading + step * (0.4 + 0.35 * layer))
                    paint_tree(canvas, float(at), float(ridge(layer, at)), size, leaves)
        depth = ridge(layer, canvas.heading) - canvas.height
        if layer < len(RIDGES) - 1:
            ground = mix(colour, hour.haze, 0.45 * ramp(depth, 0, 8))
        else:
            ground = mix(colour, hour.trees, 0.55 * ramp(canvas.height, -20, -45))
        canvas.fill(ground, -depth)


def paint_clearing(canvas: Canvas, hour: Hour, random: np.random.Generator) -> None:
    """Bare earth underfoot, ringed with flowers. Grass there would light every face green."""
    for index, (heading, drop, size) in enumerate(random.random((420, 3))):
        spot = canvas.distance(heading * 360, -23.5 - 6 * drop)
        canvas.fill(hour.specks[index % 3], spot - 0.1 - 0.12 * size, 0.9)
    edge = -28.5 + np.sin(np.radians(canvas.heading)[..., None] * [5, 13, 47]) @ [0.7, 0.4, 0.12]
    canvas.fill(mix(*hour.clearing, ramp(edge - canvas.height, -1, 5)), canvas.height - edge)
    for heading, drop, size in random.random((160, 3)):
        pebble = canvas.distance(heading * 360, -np.degrees(np.arcsin(0.52 + 0.48 * drop)))
        canvas.fill(hour.clearing[0], pebble - 0.15 - 0.3 * size, 0.7)


def paint_tree(canvas: Canvas, heading: float, ground: float, size: float, colour: np.ndarray) -> None:
    crown = np.minimum(
        canvas.distance(heading, ground + 1.3 * size) - size,
        canvas.distance(heading, ground + 2.1 * size) - 0.72 * size,
    )
    trunk = np.maximum(
        canvas.distance(heading, ground) - size,
        np.abs((canvas.heading - heading + 180) % 360 - 180) - size / 7,
    )
    canvas.fill(np.broadcast_to(colour, canvas.colours.shape), np.minimum(crown, trunk))


def sky(hour: Hour) -> dict[str, Image.Image]:
    faces = {}
    for face in FACES:
        canvas = Canvas(face)
        for seed, layer in enumerate((paint_air, paint_clouds, paint_land, paint_clearing)):
            layer(canvas, hour, np.random.default_rng(seed))
        faces[face] = picture(canvas.colours)
    return faces
