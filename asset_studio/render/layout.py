"""Where things stand, and how the camera finds them. Nothing here touches OpenGL."""

import itertools
import math
from collections.abc import Sequence

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.model import Model, SceneGraph
from asset_studio.render.camera import Camera, Vector, as_vector
from asset_studio.render.figure import figure
from asset_studio.render.prepared import PreparedModel
from asset_studio.render.scene import Item, Overlay, RenderScene, Side
from asset_studio.render.skeleton import joint_places

_CORNERS = np.array(list(itertools.product((False, True), repeat=3)))
_FIGURE_GAP = 0.55
_ONE_ROW = 5  # so few models stand in a single row
_FLOOR_SNAP = 0.01  # of the longest side


def frame(
    scene: RenderScene, camera: Camera, size: tuple[float, float], also: Sequence[Floats] = ()
) -> Camera:
    """Fits the posed vertices of every side, the figure and boxes where they show, and `also`."""
    aspect = max(size[0], 1) / scene.columns / max(size[1], 1) * scene.rows
    return camera.framed(np.concatenate([*also, outline(scene, camera, aspect)]), aspect)


def outline(scene: RenderScene, camera: Camera, aspect: float) -> Floats:
    """(n, 3). The few points that decide how the scene is framed from the camera's direction."""
    points: list[Floats] = [np.zeros((0, 3))]
    directions = camera.framing_directions(aspect)
    for side in scene.sides:
        for item in (*side.items, *props(scene, side)):
            shown = (part for part in item.prepared.model.parts if part[0].index not in item.hidden)
            posed = (block for part in shown for block in item.pose.blocks(*part, directions))
            if item.matrix is None:
                few = [camera.outermost(each, aspect) for each in posed]
                points.append(item.to_world(np.concatenate([np.zeros((0, 3)), *few])))
            else:
                points += [camera.outermost(item.to_world(each), aspect) for each in posed]
            if len(joints := item.prepared.bare_joints):
                points.append(item.to_world(joint_places(item.pose, joints)))
        if Overlay.BOX in scene.overlays:
            points += [corners(*np.add(item.box, item.offset)) for item in side.items if item.box]
    return np.concatenate(points)


def frame_node(item: Item, node: int, camera: Camera, aspect: float) -> Camera:
    """Fits a node with all that hangs from it."""
    model = item.prepared.model
    below = subtree(model, node)
    directions = camera.framing_directions(aspect)
    posed = (item.pose.blocks(each, part, directions) for each, part in model.parts if each.index in below)
    points = [camera.outermost(block, aspect) for blocks in posed for block in blocks]
    if not points:
        low, high = item.prepared.bounds
        margin = (high - low).max() / 12
        origins = item.pose.world[sorted(below), :3, 3]
        points = [origins - margin, origins + margin]
    return camera.framed(item.to_world(np.concatenate(points)), aspect)


def arrange(
    models: Sequence[PreparedModel], one_row: int = _ONE_ROW, scales: Sequence[float] = (1.0,)
) -> list[Vector]:
    """Offsets that stand the models on one floor, in rows from left to right. The first does not move."""
    if not models:
        return []
    lows, highs = np.array([model.bounds for model in models]).transpose(1, 0, 2) * np.c_[scales]
    sizes = highs - lows
    cells = sizes + sizes.max(axis=1, keepdims=True) * 0.2
    cells[:, 2] += sizes[:, 1]  # room to see over the row in front
    row_width = math.sqrt(1.3 * (cells[:, 0] * cells[:, 2]).sum()) if len(models) > one_row else math.inf
    rows: list[list[int]] = [[]]
    for index, width in enumerate(cells[:, 0]):
        if rows[-1] and cells[rows[-1], 0].sum() + width / 2 > row_width:
            rows.append([])
        rows[-1].append(index)
    feet = np.zeros((len(models), 3))
    front = 0.0
    for row in rows:
        widths, depth = cells[row, 0], cells[row, 2].max()
        feet[row, 0] = widths.cumsum() - widths / 2 - widths.sum() / 2
        feet[row, 2] = front - depth / 2
        front -= depth
    offsets = feet - (lows + sizes * (0.5, 0.0, 0.5))
    return [as_vector(offset) for offset in offsets - offsets[0]]


def grid_step(camera: Camera) -> float:
    """The metres of one cell: a power of ten, of which 3 to 30 span the view's height."""
    return float(10.0 ** math.floor(math.log10(camera.view_height / 3)))


def floor_height(side: Side) -> float:
    """The lowest point at rest, so the floor holds still while a clip plays. Nearly 0 counts as 0."""
    low, high = _rest_bounds(side)
    return 0.0 if abs(low[1]) < (high - low).max() * _FLOOR_SNAP else float(low[1])


def props(scene: RenderScene, side: Side) -> tuple[Item, ...]:
    """What overlays add to a side's own items."""
    if Overlay.FIGURE not in scene.overlays:
        return ()
    low, high = _rest_bounds(side)
    offset = (float(low[0]) - _FIGURE_GAP, floor_height(side), float(low[2] + high[2]) / 2)
    return (Item(figure(), figure().rest, offset),)


def span(scene: RenderScene) -> float:
    """The longest side of the box around the first side's items and props, at rest."""
    side = scene.sides[0]
    low, high = _rest_bounds(Side((*side.items, *props(scene, side))))
    return float((high - low).max())


def subtree(model: Model, node: int) -> frozenset[int]:
    """The node and all below it; nothing if the model has no such node."""
    return frozenset(each.index for each in SceneGraph("", model.all_nodes[node : node + 1]).walk())


def corners(low: Floats, high: Floats) -> Floats:
    """(8, 3). Bits 2, 1 and 0 of a corner's index say whether its x, y and z are high."""
    return np.where(_CORNERS, high, low)


def _rest_bounds(side: Side) -> tuple[Floats, Floats]:
    standing = (item for item in side.items if item.matrix is None)
    bounds = np.array(
        [np.multiply(item.prepared.bounds, item.scale) + item.offset for item in standing]
        or np.zeros((1, 2, 3))
    )
    return bounds[:, 0].min(axis=0), bounds[:, 1].max(axis=0)
