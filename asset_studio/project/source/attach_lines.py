"""Writes the lines that hang a prop on a joint, to paste into a game."""

import json
import math
from collections.abc import Iterable

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.sockets import Offset, unscaling
from asset_studio.core.gltf.transforms import compose, decompose
from asset_studio.project.source.roc.writer import quoted, value_names
from asset_studio.targets.target import EngineView, Target


def dialect_of(target: Target) -> str:
    """What the lines are written for."""
    return "Roc" if target.traits.language == "roc" else "three.js"


def attach_lines(target: Target, view: EngineView, joint: int, prop: str, offset: Offset) -> str:
    """`view` is of a hero that loads, `joint` one of its sockets, and `prop` the game's name for the prop."""
    if view.model is None:
        raise ValueError("the engine has no view of the hero")
    name = view.node_names.get(joint, view.model.all_nodes[joint].name)
    if dialect_of(target) == "Roc":
        return _roc(name, prop, offset)
    return _three(name, prop, unscaling(view.model, joint) @ offset.matrix)


def _roc(joint: str, prop: str, offset: Offset) -> str:
    value = value_names([prop], "mesh")[prop]
    fields = ["..Draw.default", f"mesh: model.{value}"]
    if any(offset.pos):
        fields.append(f"pos: {_record(offset.pos)}")
    if any(offset.rot):
        fields.append(f"rot: {_record(offset.quaternion)}")
    if offset.scale != 1:
        fields.append(f"scale: {_record([offset.scale] * 3)}")
    return (
        f"# 1 is the id of the hero's Draw. In loaded: {value} = Mesh.resolve(manifest, {quoted(prop)})\n"
        f"Attach({{ draw: 1, joint: {quoted(joint)} }}, [Draw({{ {', '.join(fields)} }})])\n"
    )


def _record(numbers: Iterable[float]) -> str:
    spelt = (np.format_float_positional(round(each, 6) + 0.0, trim="0") for each in numbers)
    return "{ " + ", ".join(f"{key}: {each}" for key, each in zip("xyzw", spelt, strict=False)) + " }"


def _three(joint: str, prop: str, local: Floats) -> str:
    """A child inherits the bone's scale, so its own numbers take that out again."""
    position, rotation, scale = decompose(local)
    lines = [
        f"// hero is the character's scene, and prop that of {json.dumps(prop)}.",
        f"hero.getObjectByName({json.dumps(joint)}).add(prop);",
    ]
    if np.allclose(compose(position, rotation, scale), local, 0, 1e-4 * np.abs(scale).min()):
        parts = {"position": position, "quaternion": rotation, "scale": scale}
        lines += [f"prop.{key}.set({_arguments(numbers)});" for key, numbers in parts.items()]
    else:  # under a bone that is stretched, it needs a shear
        rows = ", ".join(f"{_arguments(row[:3])}, {_arguments(row[3:])}" for row in local[:3])
        lines += ["prop.matrixAutoUpdate = false;", f"prop.matrix.set({rows}, 0, 0, 0, 1);"]
    return "\n".join(lines) + "\n"


def _arguments(numbers: Floats) -> str:
    """To the same decimal place, so that a rig's rounding errors read as 0."""
    decimals = 5 - math.ceil(math.log10(np.abs(numbers).max() or 1))
    return ", ".join(f"{round(each, decimals) + 0.0:.6g}" for each in numbers.tolist())
