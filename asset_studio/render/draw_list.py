"""One side of one frame, worked out into what the shaders take.

Shaders work in stage space: the world, moved so that the camera's target is the origin and scaled so that
the eye is 1 away. It is worked out in double precision, so 1 mm and 1 km draw alike, wherever they are.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.caching import cached_property
from asset_studio.render import layout
from asset_studio.render.camera import Camera
from asset_studio.render.prepared import PreparedPart
from asset_studio.render.scene import Item, RenderScene, Side

NEAR = 0.02
_ORTHOGRAPHIC_ROOM = 8.0  # depth beyond the meshes, for the grid
_FARTHEST = 1e30  # a file may hold infinities


@dataclass(frozen=True, slots=True)
class PixelRect:
    """A part of the framebuffer, in pixels from its bottom left."""

    x: int
    y: int
    width: int
    height: int
    pixel_ratio: float = 1.0


@dataclass(slots=True, eq=False)
class DrawCall:
    """One part of one item, as it is to be drawn."""

    part: PreparedPart
    item: Item
    matrix: Floats
    """(3, 4) float32, to stage space. A skinned part does not use it."""
    mirrored: bool
    depth: float
    """Of its centre; more is nearer."""
    box: Floats
    """(2, 3) in stage space: a low and a high corner around it."""
    first_joint: int = 0
    """This and `first_morph` count texels of the palette."""
    first_morph: int = 0
    morph_count: int = 0
    indices: range | None = None
    """Those of a merged part that are drawn, if not all."""


class DrawList:
    """One side of a scene, turned into matrices and draw calls."""

    def __init__(self, scene: RenderScene, side: Side, camera: Camera, viewport: PixelRect) -> None:
        self.scene = scene
        self.side = side
        self.camera = camera
        self.viewport = viewport
        self.leaves_boxes = False
        """Whether a morph weight outside 0 to 1 may carry a vertex out of its box."""
        self._texels: list[Floats] = []
        self._texel_count = 0
        self._boxes: list[Floats] = []
        with np.errstate(all="ignore"):  # a file may hold infinities
            self.draws = [draw for item in side.items for draw in self._place(item)]
            self.prop_draws = [draw for item in layout.props(scene, side) for draw in self._place(item)]

    @property
    def palette(self) -> Floats | None:
        """(n, 4): three texels for each joint's matrix, and one (target, weight) for each active morph."""
        return np.concatenate(self._texels, dtype=np.float32) if self._texels else None

    @cached_property
    def boxes(self) -> Floats:
        """(n, 2, 3) in stage space: a low and a high corner around each part as it is posed."""
        boxes = np.concatenate([np.zeros((0, 2, 3)), *self._boxes])
        finite: Floats = boxes[np.isfinite(boxes).all(axis=(1, 2))]
        return finite

    @cached_property
    def floor(self) -> float:
        """Its height in the world."""
        return layout.floor_height(self.side)

    @cached_property
    def view_projection(self) -> Floats:
        zoom = 1 / math.tan(self.camera.fov / 2)
        right, up, back = self.camera.axes
        matrix = np.zeros((4, 4))
        matrix[0, :3] = right * zoom * self.viewport.height / self.viewport.width
        matrix[1, :3] = up * zoom
        if self.camera.orthographic:
            reach = np.abs(self.boxes).max(initial=0) * math.sqrt(3) + _ORTHOGRAPHIC_ROOM
            matrix[2, :3], matrix[3, 3] = -back / reach, 1
        else:  # with no far plane
            matrix[2] = (*-back, 1 - 2 * NEAR)
            matrix[3] = (*-back, 1)
        return matrix

    def areas(self, draws: Sequence[DrawCall]) -> Floats:
        """(n, 4): left, bottom, right and top, in shares of the view. What reaches behind the eye has all."""
        clip = box_corners(draws) @ self.view_projection[:, :3].T + self.view_projection[:, 3]
        places = (clip[..., :2] / np.maximum(clip[..., 3:], NEAR) + 1) / 2
        areas: Floats = np.hstack([places.min(axis=1), places.max(axis=1)]).clip(0, 1)
        areas[(clip[..., 3] < NEAR).any(axis=1)] = (0, 0, 1, 1)
        return areas

    def from_world(self, points: Floats) -> Floats:
        staged: Floats = (points - np.array(self.camera.target)) / self.camera.distance
        return staged

    def _place(self, item: Item) -> list[DrawCall]:
        prepared, pose = item.prepared, item.pose
        if not prepared.parts:
            return []
        skins = [pose.skin_matrices(skin) for skin in prepared.model.skins]
        matrices = np.concatenate([pose.world, *skins], dtype=np.float64)
        matrices = (matrices if item.matrix is None else item.matrix @ matrices)[:, :3] * item.scale
        matrices[:, :, 3] += np.subtract(item.offset, self.camera.target)
        matrices /= self.camera.distance
        mirrored = (np.linalg.det(matrices[:, :, :3]) < 0).tolist()
        boxes = self._add_boxes(item, matrices)
        depths = (boxes.sum(axis=1) @ self.camera.axes[2]).tolist()
        rows = matrices.astype(np.float32, order="C")
        node_count = len(pose.world)
        joints_start = self._add_texels(rows[node_count:].reshape(-1, 4)) if skins else 0
        draws: list[DrawCall] = []
        for part, depth, box in zip(prepared.parts, depths, boxes, strict=True):
            if part.node.index in item.hidden:
                continue
            handed = part.matrix + part.geometry.main_joint if part.skin else part.matrix
            draw = DrawCall(part, item, rows[part.matrix], mirrored[handed], depth, box)
            if part.instances:
                draw.mirrored ^= part.instances.mirrored
            if part.skin:
                draw.first_joint = joints_start + (part.matrix - node_count) * 3
            if targets := len(part.geometry.primitive.morphs):
                self._add_morphs(draw, np.asarray(pose.morph_weights(part.node))[:targets])
            if item.hidden and any(node in item.hidden for node, _ in part.sources):
                draws += (replace(draw, indices=run) for node, run in part.sources if node not in item.hidden)
            else:
                draws.append(draw)
        return draws

    def _add_boxes(self, item: Item, matrices: Floats) -> Floats:
        boxes, starts = item.prepared.boxes, item.prepared.box_starts
        used = matrices[boxes.matrices]
        centres = np.einsum("nij,nj->ni", used[:, :, :3], (boxes.low + boxes.high) / 2) + used[:, :, 3]
        reaches = np.einsum("nij,nj->ni", np.abs(used[:, :, :3]), (boxes.high - boxes.low) / 2)
        low, high = np.fmin.reduceat(centres - reaches, starts), np.fmax.reduceat(centres + reaches, starts)
        self._boxes.append(np.stack([low, high], axis=1))
        return self._boxes[-1]

    def _add_morphs(self, draw: DrawCall, weights: Floats) -> None:
        active = np.flatnonzero(weights)
        self.leaves_boxes |= bool(((weights < 0) | (weights > 1)).any())
        # One idle texel keeps a resting mesh on the shader that it plays with.
        texels = np.zeros((max(len(active), 1), 4), np.float32)
        texels[: len(active), 0], texels[: len(active), 1] = active, weights[active]
        draw.first_morph, draw.morph_count = self._add_texels(texels), len(texels)

    def _add_texels(self, texels: Floats) -> int:
        start = self._texel_count
        self._texels.append(texels)
        self._texel_count += len(texels)
        return start


def box_corners(draws: Sequence[DrawCall]) -> Floats:
    """(n, 8, 3), all finite. A box that is not known holds everything."""
    boxes = np.array([draw.box for draw in draws]).reshape(-1, 2, 3)
    low, high = np.fmax(boxes[:, :1], -_FARTHEST), np.fmin(boxes[:, 1:], _FARTHEST)
    return layout.corners(low, high).clip(-_FARTHEST, _FARTHEST)


def draw_lists(
    scene: RenderScene, camera: Camera, size: tuple[int, int], pixel_ratio: float
) -> list[DrawList]:
    """One for each side, in their order."""
    cells = (scene.cell(index, size) for index in range(len(scene.sides)))
    return [
        DrawList(scene, side, camera, PixelRect(left, size[1] - top - height, width, height, pixel_ratio))
        for side, (left, top, width, height) in zip(scene.sides, cells, strict=True)
    ]
