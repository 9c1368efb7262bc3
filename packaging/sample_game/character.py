"""Pip, an acorn in a raincoat. One metre tall, facing +z."""

import numpy as np

from glb import Part, Pose, Skeleton, Writer
from paint import Texels, bands, fade, mix, ramp, scales, spots
from shapes import Shape, ball, block, hoop, lathe, leaf, quaternion, tube

SKIN, INK, COAT, CUFF, RED = "#ffd2ac", "#35201c", "#ffb92e", "#f09a1f", "#e8483c"
HEAD_CENTRE, HEAD_RADII = 0.615, (0.25, 0.205, 0.225)
EYE_X, EYE_Y = 0.098, 0.61
BLINK_DEPTH = 0.04
"""Open and shut eyes swap places in and out of the head: scaling a joint flat would light it wrong."""
SIDES = {"L": 1, "R": -1}


def skeleton() -> Skeleton:
    joints = {
        "root": (None, (0, 0, 0)),
        "hips": ("root", (0, 0.22, 0)),
        "chest": ("hips", (0, 0.33, 0)),
        "head": ("chest", (0, 0.45, 0)),
        "eyes_open": ("head", (0, EYE_Y, 0.15)),
        "eyes_shut": ("head", (0, EYE_Y, 0.12)),
        "sprout": ("head", (0, 0.87, 0)),
        "scarf": ("chest", (0.085, 0.42, 0.125)),
    }
    for side, x in SIDES.items():
        joints |= {
            f"leaf.{side}": ("sprout", (0.012, 0.955, 0)),
            f"arm.{side}": ("chest", (0.115 * x, 0.385, 0)),
            f"hand.{side}": (f"arm.{side}", (0.18 * x, 0.325, 0)),
            f"leg.{side}": ("hips", (0.072 * x, 0.2, 0)),
            f"foot.{side}": (f"leg.{side}", (0.072 * x, 0.075, 0)),
        }
    return joints


def face_depth(x: float, y: float) -> float:
    width, height, depth = HEAD_RADII
    return depth * float(np.sqrt(1 - (x / width) ** 2 - ((y - HEAD_CENTRE) / height) ** 2))


def on_face(shape: Shape, x: float, y: float, lift: float = 0) -> Shape:
    return shape.turned(y=x * 230).at(x, y, face_depth(x, y) + lift)


def paint_head(texels: Texels) -> np.ndarray:
    colour = mix("#ffb890", SKIN, ramp(texels.y, 0.4, 0.53))
    colour = mix(colour, "#f5ae85", ramp(texels.y, 0.67, 0.76))
    front = texels.z > 0
    cheek = np.hypot((np.abs(texels.x) - 0.158) / 1.25, texels.y - 0.553)
    colour = mix(colour, "#ff8f80", 0.9 * ramp(cheek, 0.042, 0.014) * front)
    mouth = ramp(np.hypot(texels.x, (texels.y - 0.553) * 0.9), 0.037, 0.033) * front
    mouth *= ramp(texels.y - 3 * texels.x**2, 0.552, 0.548)
    tongue = ramp(np.hypot(texels.x, texels.y - 0.506), 0.029, 0.025)
    return mix(colour, mix("#6e2626", "#ff7d78", tongue), mouth)


def paint_coat(texels: Texels) -> np.ndarray:
    colour = mix(CUFF, COAT, ramp(texels.y, 0.183, 0.19))
    colour = mix(colour, CUFF, ramp(np.abs(texels.x + 0.022), 0.005, 0.002) * (texels.z > 0))
    pocket = np.hypot(np.abs(texels.x) - 0.105, texels.y - 0.25)
    colour = mix(colour, CUFF, ramp(pocket, 0.036, 0.032) * ramp(texels.y, 0.255, 0.251) * (texels.z > 0))
    return mix(colour, "#d98a1c", ramp(texels.y, 0.36, 0.43))


def paint_leaf(texels: Texels) -> np.ndarray:
    green = mix("#3f9e45", "#8fdc5a", ramp(texels.along, 0, 0.9))
    return mix(green, "#c4f08a", 0.7 * bands(texels.around * 2, 0.035))


def head() -> list[Part]:
    cap = lathe([(0.1, 0.7), (0.25, 0.685), (0.283, 0.72), (0.255, 0.81), (0.13, 0.875), (0, 0.88)], 32)
    cap = cap.scaled(1, 1, 0.93).at(0, -0.7, 0).turned(x=-11).at(0, 0.7, 0.004)
    stalk = tube([(0, 0.86, -0.02, 0.022), (-0.012, 0.91, -0.01, 0.012), (0.012, 0.96, 0, 0.011)])
    parts = [
        Part(ball(*HEAD_RADII, sides=32).at(0, HEAD_CENTRE, 0), paint_head, "head", 512),
        Part(cap, lambda texels: scales(texels, 20, 10, "#6f3d22", "#c07f45"), "head", 512),
        Part(on_face(ball(0.016, 0.011, 0.012, 10), 0, 0.578), "#f29a6e", "head"),
        Part(stalk, fade("#6f8f35", "#4fae4a"), "head sprout", 32),
    ]
    for side, x in SIDES.items():
        blade = leaf(0.155 + 0.025 * x, 0.095 + 0.01 * x).turned(y=35 * x).turned(x=-10, z=-56 * x)
        eye = ball(0.03, 0.04, 0.014)
        glint = ball(0.0105, 0.0115, 0.005, 8).at(0.009, 0.015, 0.0105)
        arch = tube([(-0.028, -0.008, 0, 0.007), (0, 0.03, 0.004, 0.009), (0.028, -0.008, 0, 0.007)], 6)
        parts += [
            Part(blade.at(0.012, 0.953, 0), paint_leaf, f"leaf.{side}", 64),
            Part(on_face(eye, EYE_X * x, EYE_Y, -0.002), fade("#6b3b28", "#1d1214"), "eyes_open", 32),
            Part(on_face(glint, EYE_X * x, EYE_Y, -0.002), "#ffffff", "eyes_open"),
            Part(on_face(arch, EYE_X * x, EYE_Y, -BLINK_DEPTH), INK, "eyes_shut"),
        ]
    return parts


def body() -> list[Part]:
    coat = lathe([(0, 0.165), (0.16, 0.15), (0.19, 0.18), (0.16, 0.3), (0.115, 0.43), (0, 0.46)], 28)
    tail = tube([(0, 0, 0, 0.022), (0.012, -0.05, 0.05, 0.03), (0.03, -0.105, 0.07, 0.034)], 10)
    badge = np.array([[0, 0.3, -0.232]])

    def knit(values: np.ndarray) -> np.ndarray:
        return mix(RED, "#fff1dc", bands(values, 0.13))

    def paint_bag(texels: Texels) -> np.ndarray:
        flap = ramp(texels.y - 4 * texels.x**2, 0.296, 0.302)
        return mix(mix("#3aa6a0", "#26807f", flap), COAT, spots(texels, badge, 0.018))

    parts = [
        Part(coat.scaled(1, 1, 0.88), paint_coat, "hips chest", 256),
        Part(hoop(0.118, 0.04).at(0, 0.425, 0.004), lambda t: knit(t.around * 9), "chest", 128),
        Part(ball(0.036).at(0.085, 0.415, 0.127), RED, "chest"),
        Part(tail.scaled(1, 1, 0.5).at(0.088, 0.4, 0.135), lambda t: knit(t.along * 4), "chest scarf", 64),
        Part(block(0.095, 0.085, 0.06).at(0, 0.31, -0.172), paint_bag, "chest", 128),
        Part(ball(0.014, 0.014, 0.008, 10).at(0.004, 0.325, 0.134), "#7a4526", "chest"),
        Part(ball(0.014, 0.014, 0.008, 10).at(0.004, 0.255, 0.149), "#7a4526", "hips"),
    ]
    for side, x in SIDES.items():
        sleeve = tube(
            [(0.1 * x, 0.39, 0, 0.038), (0.17 * x, 0.34, 0, 0.041), (0.205 * x, 0.292, 0, 0.044)], 12
        )
        leg = tube([(0.072 * x, 0.21, 0, 0.034), (0.072 * x, 0.14, 0, 0.03), (0.072 * x, 0.08, 0, 0.03)], 10)
        boot = lathe([(0, 0), (0.056, 0), (0.06, 0.04), (0.04, 0.07), (0.046, 0.115), (0, 0.11)], 16)
        boot = boot.bent(lambda p: np.maximum(p[..., 2:], 0) * ramp(p[..., 1:2], 0.085, 0.04) * [0, 0, 0.8])
        parts += [
            Part(sleeve, lambda t: mix(COAT, CUFF, ramp(t.along, 0.66, 0.7)), f"arm.{side} hand.{side}", 64),
            Part(ball(0.039).at(0.232 * x, 0.254, 0), SKIN, f"hand.{side}"),
            Part(leg, "#5b3a2e", f"leg.{side} foot.{side}"),
            Part(
                boot.at(0.072 * x, 0, 0),
                lambda t: mix("#fff1dc", RED, ramp(t.y, 0.013, 0.017)),
                f"foot.{side}",
                64,
            ),
        ]
    return parts


def wave(phase: float, cycles: float = 1, lag: float = 0) -> float:
    return float(np.sin(2 * np.pi * (phase * cycles - lag)))


def eyes(shut: bool) -> Pose:
    out = np.array([0, 0, BLINK_DEPTH * shut])
    return {"eyes_open shift": -out, "eyes_shut shift": out}


def foliage(phase: float, cycles: int, degrees: float) -> Pose:
    """The sprout and the scarf trail behind the body's beat."""
    flap = degrees * wave(phase, cycles, 0.3)
    return {
        "sprout": quaternion(x=degrees * 0.6 * wave(phase, cycles, 0.2), z=degrees * wave(phase, 1, 0.2)),
        "leaf.L": quaternion(z=flap),
        "leaf.R": quaternion(z=-flap),
        "scarf": quaternion(x=-degrees - flap * 0.8, z=degrees * 0.6 * wave(phase, 1, 0.15)),
    }


def idle(phase: float) -> Pose:
    breath = wave(phase, 2)
    pose = {
        "chest shift": np.array([0, 0.006 * breath, 0]),
        "chest": quaternion(y=4 * wave(phase)),
        "head": quaternion(x=1.5 * wave(phase, 2, 0.15), y=13 * wave(phase), z=4 * wave(phase, 1, 0.25)),
        **{f"arm.{side}": quaternion(z=x * (3 * breath - 4)) for side, x in SIDES.items()},
    }
    return pose | foliage(phase, 2, 5) | eyes(shut=0.6 < phase < 0.645)


def walk(phase: float) -> Pose:
    stride = wave(phase, 1, -0.25)  # starts in mid-stride, which is the frame that a still picture shows
    pose = {
        "hips shift": np.array([0, 0.004 + 0.016 * (1 - stride**2), 0]),
        "hips": quaternion(y=-7 * stride, z=-3 * wave(phase)),
        "chest": quaternion(x=3, y=13 * stride),
        "head": quaternion(x=-5 + 2 * wave(phase, 2, 0.1), y=-5 * stride, z=5 * wave(phase, 1, -0.1)),
    }
    for side, x in SIDES.items():
        lift = max(0.0, -x * wave(phase))
        pose |= {
            f"leg.{side}": quaternion(x=-34 * x * stride),
            f"leg.{side} shift": np.array([0, 0.028 * lift, 0]),
            f"foot.{side}": quaternion(x=10 * x * stride + 18 * lift),
            f"arm.{side}": quaternion(x=42 * x * stride, z=4 * x),
            f"hand.{side}": quaternion(x=-16 + 14 * x * wave(phase, 1, -0.15)),
        }
    return pose | foliage(phase, 2, 11) | eyes(shut=False)


def greet(phase: float) -> Pose:
    raised = float(ramp(np.array(min(phase, 1 - phase)), 0, 0.17))
    shake = wave(phase, 4) * raised
    pose = {
        "hips": quaternion(z=-3 * raised),
        "chest": quaternion(y=-12 * raised, z=-7 * raised + 1.5 * shake),
        "head": quaternion(x=-4 * raised, z=-10 * raised + 2 * wave(phase, 4, 0.15) * raised),
        "arm.R shift": np.array([-0.04, 0.01, 0.01]) * raised,
        "arm.R": quaternion(z=-70 * raised - 8 * shake),
        "hand.R": quaternion(z=-30 * raised - 24 * wave(phase, 4, 0.1) * raised),
        "arm.L": quaternion(x=12 * raised, z=8 * raised),
    }
    return pose | foliage(phase, 4, 8) | eyes(shut=0.2 < phase < 0.75)


def pip() -> bytes:
    writer = Writer("pip", skeleton()).add_textured(head() + body(), roughness=0.6)
    for name, seconds, pose in (("Idle", 3.0, idle), ("Walk", 1.0, walk), ("Wave", 2.0, greet)):
        writer.add_clip(name, seconds, pose, stepped=list(eyes(shut=False)))
    return writer.glb()
