"""Fern, a frog in dungarees. She has no clips, stands in a T, and her rig is not Pip's."""

import numpy as np

from character import COAT, INK
from glb import Part, Skeleton, Writer
from paint import Texels, mix, ramp
from props import CREAM
from shapes import ball, lathe, tube

GREEN, PALE, DENIM = "#6cc24f", "#e3f2a8", "#4a74c9"
SHOULDER = 0.72
SIDES = {"Left": 1, "Right": -1}


def skeleton() -> Skeleton:
    joints = {
        "Hips": (None, (0, 0.46, 0)),
        "Spine": ("Hips", (0, 0.55, 0)),
        "Spine1": ("Spine", (0, 0.66, 0)),
        "Neck": ("Spine1", (0, 0.77, 0)),
        "Head": ("Neck", (0, 0.82, 0)),
    }
    for side, x in SIDES.items():
        joints |= {
            f"{side}Arm": ("Spine1", (0.12 * x, SHOULDER, 0)),
            f"{side}ForeArm": (f"{side}Arm", (0.27 * x, SHOULDER, 0)),
            f"{side}Hand": (f"{side}ForeArm", (0.41 * x, SHOULDER, 0)),
            f"{side}UpLeg": ("Hips", (0.075 * x, 0.44, 0)),
            f"{side}Leg": (f"{side}UpLeg", (0.075 * x, 0.25, 0)),
            f"{side}Foot": (f"{side}Leg", (0.075 * x, 0.05, 0)),
        }
    return joints


def paint_face(texels: Texels) -> np.ndarray:
    smile = texels.y - 0.875 - 1.1 * texels.x**2
    colour = mix(PALE, GREEN, ramp(smile, -0.004, 0.004))
    cheek = np.hypot(np.abs(texels.x) - 0.165, texels.y - 0.935)
    colour = mix(colour, "#ff9f8a", 0.8 * ramp(cheek, 0.036, 0.016) * (texels.z > 0))
    lips = ramp(np.abs(smile), 0.006, 0.003) * ramp(np.abs(texels.x), 0.14, 0.13)
    return mix(colour, INK, lips * (texels.z > 0))


def paint_body(texels: Texels) -> np.ndarray:
    across = np.abs(texels.x)
    bib = ramp(across, 0.08, 0.076) * ramp(texels.y, 0.66, 0.656)
    straps = ramp(np.abs(across - 0.06), 0.017, 0.014)
    return mix(CREAM, DENIM, np.maximum.reduce([ramp(texels.y, 0.56, 0.556), bib, straps]))


def fern() -> bytes:
    torso = lathe([(0, 0.38), (0.15, 0.39), (0.165, 0.52), (0.13, 0.72), (0.07, 0.8), (0, 0.8)], 24)
    parts = [
        Part(ball(0.22, 0.14, 0.18, 28).at(0, 0.92, 0.01), paint_face, "Head", 256),
        Part(torso.scaled(1, 1, 0.82), paint_body, "Hips Spine1", 256),
    ]
    for side, x in SIDES.items():
        sleeve = tube([(0.1 * x, SHOULDER, 0, 0.042), (0.25 * x, SHOULDER, 0, 0.036)], 10)
        forearm = tube([(0.27 * x, SHOULDER, 0, 0.026), (0.41 * x, SHOULDER, 0, 0.022)], 10)
        thigh = tube([(0.075 * x, 0.44, 0, 0.066), (0.075 * x, 0.27, 0, 0.048)], 12)
        shin = tube([(0.075 * x, 0.25, 0, 0.028), (0.075 * x, 0.05, 0, 0.024)], 10)
        parts += [
            Part(ball(0.07).at(0.11 * x, 1.04, 0.04), GREEN, "Head"),
            Part(ball(0.052).at(0.112 * x, 1.048, 0.068), "#ffffff", "Head"),
            Part(ball(0.026, 0.03, 0.016).at(0.11 * x, 1.05, 0.11), INK, "Head"),
            Part(ball(0.014, 0.014, 0.008, 10).at(0.06 * x, 0.645, 0.103), COAT, "Spine1"),
            Part(sleeve, CREAM, f"{side}Arm"),
            Part(forearm, GREEN, f"{side}ForeArm"),
            Part(ball(0.046, 0.03, 0.04).at(0.445 * x, SHOULDER, 0), GREEN, f"{side}Hand"),
            Part(thigh, DENIM, f"{side}UpLeg"),
            Part(shin, GREEN, f"{side}Leg"),
            Part(ball(0.058, 0.026, 0.105).at(0.08 * x, 0.026, 0.05), GREEN, f"{side}Foot"),
        ]
    return Writer("fern", skeleton()).add_textured(parts, roughness=0.55).glb()
