"""The plain values that describe one frame. Nothing here touches OpenGL."""

from dataclasses import dataclass, replace
from enum import Flag, StrEnum, auto

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.pose import Pose
from asset_studio.core.look import Look
from asset_studio.render.camera import Camera, Vector
from asset_studio.render.prepared import PreparedModel
from asset_studio.render.sky import PreparedSky

Color = tuple[float, float, float, float]
"""sRGB and alpha, each 0 to 1."""

TRANSPARENT: Color = (0.0, 0.0, 0.0, 0.0)


class Overlay(Flag):
    """The aids that can be drawn with the models."""

    NONE = 0
    GRID = auto()
    AXES = auto()
    FIGURE = auto()
    WIREFRAME = auto()
    NORMALS = auto()
    SKELETON = auto()
    BOX = auto()


class Shading(StrEnum):
    """What colours a surface: its lit material, one channel of it, or an aid."""

    LIT = "lit"
    BASE_COLOR = "base_color"
    ALPHA = "alpha"
    METALLIC = "metallic"
    ROUGHNESS = "roughness"
    NORMAL = "normal"
    OCCLUSION = "occlusion"
    EMISSIVE = "emissive"
    VERTEX_COLOR = "vertex_color"
    UV_CHECKER = "uv_checker"
    WEIGHTS = "weights"
    """A heat map of the weights of the joint in `Item.selected`."""


@dataclass(frozen=True, slots=True, eq=False)
class Item:
    """One instance of a model."""

    prepared: PreparedModel
    pose: Pose
    offset: Vector = (0.0, 0.0, 0.0)
    selected: int | None = None
    """The index of a node or joint to light up."""
    box: tuple[Vector, Vector] | None = None
    """The corners that `Overlay.BOX` draws, before `offset`."""
    scale: float = 1.0
    """About the origin, before `offset`. It does not touch `box`."""
    matrix: Floats | None = None
    """4x4, before `scale`, for what another item carries. Such an item does not move the floor."""
    hidden: frozenset[int] = frozenset()
    """The nodes whose own meshes are not drawn, picked or shadowed."""

    @property
    def placement(self) -> Floats:
        """4x4, from the model's space to the world."""
        placement = np.diag([self.scale, self.scale, self.scale, 1.0])
        placement[:3, 3] = self.offset
        return placement if self.matrix is None else placement @ self.matrix

    @property
    def content(self) -> object:
        """Equal only for items that are drawn alike."""
        pose, model = self.pose, self.prepared.model
        morphed = (part.node for part in self.prepared.parts if part.geometry.primitive.morphs)
        arrays = (self.placement, pose.world, *map(pose.skin_matrices, model.skins))
        values = [each.tobytes() for each in (*arrays, *map(pose.morph_weights, morphed))]
        return self.prepared, values, self.matrix is None, self.offset, self.selected, self.box, self.hidden

    def to_world(self, points: Floats) -> Floats:
        """(n, 3), from the model's space."""
        placement = self.placement
        moved: Floats = points @ placement[:3, :3].T + placement[:3, 3]
        return moved


@dataclass(frozen=True, slots=True, eq=False)
class Strokes:
    """Line segments of one style, in the world. One of no length is a dot."""

    starts: Floats
    ends: Floats
    """(n, 3), as `starts`."""
    color: Color
    width: float = 2.0
    """In logical pixels."""
    on_top: bool = True
    """Whether they show through meshes, with a dark outline."""


@dataclass(frozen=True, slots=True)
class Side:
    """The items in one part of a split view, and their look."""

    items: tuple[Item, ...] = ()
    look: Look = Look()  # noqa: RUF009  (a Look is frozen)
    strokes: tuple[Strokes, ...] = ()


@dataclass(frozen=True, slots=True)
class RenderScene:
    """All that one frame shows."""

    sides: tuple[Side, ...] = (Side(),)
    """They share the picture equally, and the camera."""
    sky: PreparedSky | None = None
    """The backdrop, and the light of each side whose Look lets it be."""
    background: Color = (0.19, 0.2, 0.225, 1.0)
    overlays: Overlay = Overlay.NONE
    shading: Shading = Shading.LIT
    shadow: bool = True
    accent: Color = (1.0, 0.62, 0.15, 1.0)
    """The colour of what is selected."""
    rows: int = 1
    """Of sides, each filled from left to right."""

    @property
    def columns(self) -> int:
        return -(-len(self.sides) // self.rows)

    def cell(self, side: int, size: tuple[int, int]) -> tuple[int, int, int, int]:
        """The left, top, width and height of a side in a picture of this size."""
        row, column = divmod(side, self.columns)
        left, right = (size[0] * edge // self.columns for edge in (column, column + 1))
        top, bottom = (size[1] * edge // self.rows for edge in (row, row + 1))
        return left, top, max(right - left, 1), max(bottom - top, 1)

    def side_at(self, point: tuple[float, float], size: tuple[int, int]) -> int:
        """The nearest, for a point outside the picture."""
        cells = (self.cell(side, size) for side in range(len(self.sides)))
        x, y = max(point[0], 0), max(point[1], 0)
        return max(side for side, (left, top, _, _) in enumerate(cells) if left <= x and top <= y)


@dataclass(frozen=True, slots=True)
class RenderFrame:
    """A scene as it is seen, in a picture of so many pixels."""

    scene: RenderScene
    camera: Camera
    size: tuple[int, int]
    pixel_ratio: float = 1.0

    @property
    def content(self) -> object:
        """Equal only for frames that give the same picture, though their items were made apart."""
        sides = [
            (side.look, side.strokes, [each.content for each in side.items]) for side in self.scene.sides
        ]
        return replace(self.scene, sides=()), self.camera, self.size, self.pixel_ratio, sides


@dataclass(frozen=True, slots=True)
class Hit:
    """What is under a pixel: indices into `RenderScene.sides`, `Side.items` and `Model.all_nodes`."""

    side: int
    item: int
    node: int
