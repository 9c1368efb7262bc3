"""The overlays that are made of lines, as segments in the world."""

import math

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.render import layout
from asset_studio.render.draw_list import DrawList
from asset_studio.render.scene import Color, Item, Overlay, Shading

SEGMENT_FLOATS = 12
"""A start, an end, a width in logical pixels, red, green, blue, and the alpha at the start and at the end."""

_AXIS_COLORS = ((0.95, 0.3, 0.33, 1.0), (0.45, 0.8, 0.25, 1.0), (0.3, 0.55, 1.0, 1.0))
_LETTERS = (
    [((-1, -1.3), (1, 1.3)), ((-1, 1.3), (1, -1.3))],
    [((-1, 1.3), (0, 0)), ((1, 1.3), (0, 0)), ((0, 0), (0, -1.3))],
    [((-1, 1.3), (1, 1.3)), ((1, 1.3), (-1, -1.3)), ((-1, -1.3), (1, -1.3))],
)
_BONE: Color = (0.55, 0.95, 0.9, 1.0)
_OUTLINE: Color = (0.03, 0.04, 0.06, 0.75)
_BOX: Color = (0.95, 0.72, 0.2, 0.95)
_BOX_EDGES = np.array(
    [(corner, corner | bit) for corner in range(8) for bit in (1, 2, 4) if not corner & bit]
)

# In heights of the view:
_GRID_RADIUS = 1.25
_GRID_SINK = 0.001  # keeps it under a mesh that lies flat on the floor
_AXIS_LENGTH = 0.16
_LETTER_SIZE = 0.0065


def under_meshes(draw_list: DrawList) -> Floats:
    """The segments that meshes hide, and that show through glass."""
    found = _grid(draw_list) if Overlay.GRID in draw_list.scene.overlays else []
    return np.concatenate([np.zeros((0, SEGMENT_FLOATS)), *found])


def among_meshes(draw_list: DrawList) -> Floats:
    """The segments that meshes hide. Some pass in front of glass, which must not bend or blur them."""
    found = [
        _segments(each.starts, each.ends, each.width, each.color)
        for each in draw_list.side.strokes
        if not each.on_top
    ]
    if Overlay.BOX in draw_list.scene.overlays:
        for item in draw_list.side.items:
            if item.box:
                corners = layout.corners(*np.add(item.box, item.offset))
                found.append(_segments(corners[_BOX_EDGES[:, 0]], corners[_BOX_EDGES[:, 1]], 1.5, _BOX))
    return np.concatenate([np.zeros((0, SEGMENT_FLOATS)), *found])


def over_meshes(draw_list: DrawList) -> Floats:
    """The segments that always show."""
    found = _axes(draw_list) if Overlay.AXES in draw_list.scene.overlays else []
    for item in draw_list.side.items:
        if shows_skeleton(draw_list) or len(item.prepared.bare_joints):
            found += _skeleton(item)
        if item.selected is not None:
            origin = node_origins(item)[item.selected : item.selected + 1]
            found += _outlined(origin, origin, 9.0, draw_list.scene.accent)
    for each in draw_list.side.strokes:
        if each.on_top:
            found += _outlined(each.starts, each.ends, each.width, each.color)
    return np.concatenate([np.zeros((0, SEGMENT_FLOATS)), *found])


def shows_skeleton(draw_list: DrawList) -> bool:
    return Overlay.SKELETON in draw_list.scene.overlays or draw_list.scene.shading is Shading.WEIGHTS


def node_origins(item: Item) -> Floats:
    return item.to_world(item.pose.world[:, :3, 3])


def _grid(draw_list: DrawList) -> list[Floats]:
    """A disc of lines under the camera's target, which fades to its rim. Every tenth is stronger."""
    camera, scene = draw_list.camera, draw_list.scene
    step, radius = layout.grid_step(camera), camera.view_height * _GRID_RADIUS
    on_light = scene.sky is None and sum(scene.background[:3]) > 1.5
    ink = 0.0 if on_light else 1.0
    minor_alpha = np.interp(camera.view_height / step, (3, 30), (0.26, 0.1))
    centre = np.array([camera.target[0], draw_list.floor - camera.view_height * _GRID_SINK, camera.target[2]])
    found = []
    for across, along in ((0, 2), (2, 0)):
        numbers = np.arange(math.ceil((centre[across] - radius) / step), (centre[across] + radius) / step)
        away = (numbers * step - centre[across]) / radius
        middles = np.tile(centre, (len(numbers), 1))
        middles[:, across] = numbers * step
        for sign in (-1, 1):
            ends = middles.copy()
            ends[:, along] += sign * radius * np.sqrt(np.maximum(1 - away**2, 0))
            lines = _segments(middles, ends, 1.0, (ink, ink, ink, 0.0))
            lines[:, -2] = np.where(numbers % 10 == 0, 0.36, minor_alpha) * (1 - np.abs(away))
            found.append(lines)
    return found


def _axes(draw_list: DrawList) -> list[Floats]:
    """At the world's origin, each with its letter unless it points at the eye."""
    height, (*screen, back) = draw_list.camera.view_height, draw_list.camera.axes
    found = []
    for tip, color, letter in zip(np.eye(3), _AXIS_COLORS, _LETTERS, strict=True):
        found.append(_segments(np.zeros((1, 3)), tip[None] * height * _AXIS_LENGTH, 2.0, color))
        if abs(tip @ back) < 0.98:
            strokes = (np.array(letter) @ screen * _LETTER_SIZE + tip * _AXIS_LENGTH * 1.16) * height
            found.append(_segments(strokes[:, 0], strokes[:, 1], 1.5, color))
    return found


def _skeleton(item: Item) -> list[Floats]:
    model, origins = item.prepared.model, node_origins(item)
    is_bare = len(item.prepared.bare_joints) > 0
    joints = item.prepared.bare_joints if is_bare else np.array(sorted(model.joints), np.intp)
    # With nothing else to see, it must read in a thumbnail that is shown at a quarter of its size.
    bone, dot = (5.0, 8.0) if is_bare else (2.0, 5.0)
    children = joints[np.isin(model.parents[joints], joints)]
    bones = _outlined(origins[model.parents[children]], origins[children], bone, _BONE)
    return bones + _outlined(origins[joints], origins[joints], dot, _BONE)


def _outlined(starts: Floats, ends: Floats, width: float, color: Color) -> list[Floats]:
    return [_segments(starts, ends, width + 2, _OUTLINE), _segments(starts, ends, width, color)]


def _segments(starts: Floats, ends: Floats, width: float, color: Color) -> Floats:
    """One of no length is a dot."""
    return np.column_stack([starts, ends, np.tile((width, *color, color[3]), (len(starts), 1))])
