"""What is said of the selected node: its place, and its extras."""

import json
import math
from collections.abc import Iterable

import numpy as np

from asset_studio.core.gltf.model import Node
from asset_studio.core.gltf.transforms import compose
from asset_studio.core.text import printable
from asset_studio.ui.inspector.facts import Fact

_MOST_LETTERS = 4000


def node_facts(node: Node, parent: str | None) -> list[Fact]:
    """The transform is at rest, and counts from the parent."""
    facts = [
        ("Position", _numbers(node.translation)),
        ("Rotation", _numbers((round(each, 2) for each in _angles(node.rotation)), "°")),
        ("Scale", _numbers(node.scale)),
    ]
    if parent is not None:
        facts.append(("Parent", printable(parent)))
    if node.extras not in (None, {}):
        facts.append(("Extras", _excerpt(node.extras)))
    return facts


def _numbers(values: Iterable[float], unit: str = "") -> str:
    return ", ".join(f"{round(each, 5) + 0.0:.4g}{unit}" for each in values)


def _angles(rotation: tuple[float, ...]) -> list[float]:
    """About x, y and z in degrees, in three.js's default order."""
    with np.errstate(all="ignore"):
        (xx, xy, xz), (_, yy, yz), (_, zy, zz) = compose(0, np.array(rotation), np.ones(3))[:3, :3].tolist()
    if abs(xz) < 0.9999999:
        first = (math.atan2(-yz, zz), math.asin(xz), math.atan2(-xy, xx))
        # A half turn about y reads better than one about x and another about z.
        other = (math.atan2(yz, -zz), math.copysign(math.pi, xz) - first[1], math.atan2(xy, -xx))
        angles = min(first, other, key=lambda each: round(sum(map(abs, each)), 4))
    else:
        angles = (math.atan2(zy, yy), math.copysign(math.pi / 2, xz), 0.0)
    return [180.0 if abs(each) > math.pi - 1e-5 else math.degrees(each) for each in angles]


def _excerpt(extras: object) -> str:
    """Only the start is ever encoded, however large they are."""
    text = ""
    for piece in json.JSONEncoder(ensure_ascii=False, indent=2).iterencode(extras):
        text += piece[: _MOST_LETTERS + 1]
        if len(text) > _MOST_LETTERS:
            text = text[:_MOST_LETTERS] + "…\nThe rest is not shown."
            break
    return "\n".join(map(printable, text.split("\n")))
