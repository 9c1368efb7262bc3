"""An orbit camera. It is a value: every move returns a new one."""

import math
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from asset_studio.core.arrays import Floats

Vector = tuple[float, float, float]

_ZOOM_PER_STEP = 0.85
_ZOOM_RANGE = 1e3  # how far in or out of the framed size the wheel goes
_LENS_RANGE = (math.radians(15), math.radians(110))
_FRAME_FILL = 0.86  # the share of the view that framed points span
_FEW_POINTS = 256


class View(Enum):
    """Where the camera stands, as yaw and pitch in degrees. A glTF model faces +z."""

    DEFAULT = (-30.0, 18.0)
    FRONT = (0.0, 0.0)
    BACK = (180.0, 0.0)
    RIGHT = (90.0, 0.0)
    LEFT = (-90.0, 0.0)
    TOP = (0.0, 90.0)
    BOTTOM = (0.0, -90.0)


@dataclass(frozen=True, slots=True)
class Camera:
    """Where a scene is seen from.

    Angles are radians. Drags are in heights of the view, with y down as on a screen.
    """

    target: Vector = (0.0, 0.0, 0.0)
    distance: float = 4.0
    yaw: float = math.radians(View.DEFAULT.value[0])
    """0 stands on +z and looks along -z; a quarter turn stands on +x."""
    pitch: float = math.radians(View.DEFAULT.value[1])
    """Above 0 looks down."""
    fov: float = math.radians(35)
    """Vertical. An orthographic view is as tall as this is at the target."""
    orthographic: bool = False
    framed_distance: float = 4.0
    """The distance at the last framing, to which zooming is scaled."""

    @classmethod
    def inside(cls, direction: Vector = (0.0, 0.0, -1.0), fov: float = math.radians(70)) -> "Camera":
        """For looking around a sky."""
        x, y, z = direction
        yaw = math.atan2(-x, -z) if x or z else 0.0
        return cls(yaw=yaw, pitch=math.atan2(-y, math.hypot(x, z)), fov=fov)

    @property
    def axes(self) -> Floats:
        """Three rows in world space: right, up and back."""
        sin_yaw, cos_yaw = math.sin(self.yaw), math.cos(self.yaw)
        sin_pitch, cos_pitch = math.sin(self.pitch), math.cos(self.pitch)
        right = (cos_yaw, 0.0, -sin_yaw)
        up = (-sin_yaw * sin_pitch, cos_pitch, -cos_yaw * sin_pitch)
        back = (sin_yaw * cos_pitch, sin_pitch, cos_yaw * cos_pitch)
        return np.array([right, up, back])

    @property
    def view_height(self) -> float:
        """The metres that the view spans at the target."""
        return 2 * self.distance * math.tan(self.fov / 2)

    def orbited(self, dx: float, dy: float) -> "Camera":
        return self._turned(-dx * math.tau * 0.75, dy * math.tau * 0.75)

    def looked(self, dx: float, dy: float) -> "Camera":
        """Drags the sky along with the cursor."""
        return self._turned(dx * self.fov, -dy * self.fov)

    def panned(self, dx: float, dy: float) -> "Camera":
        right, up, _ = self.axes
        return replace(self, target=as_vector(self.target + (up * dy - right * dx) * self.view_height))

    def zoomed(self, steps: float) -> "Camera":
        """Moves in by wheel notches, or out if they are negative."""
        nearest, farthest = self.framed_distance / _ZOOM_RANGE, self.framed_distance * _ZOOM_RANGE
        return replace(self, distance=min(max(self.distance * _ZOOM_PER_STEP**steps, nearest), farthest))

    def lens_zoomed(self, steps: float) -> "Camera":
        """Narrows the field of view, which is the only way to zoom in on a sky."""
        narrowest, widest = _LENS_RANGE
        return replace(self, fov=min(max(self.fov * _ZOOM_PER_STEP ** (steps / 2), narrowest), widest))

    def facing(self, view: View) -> "Camera":
        yaw, pitch = view.value
        return replace(self, yaw=math.radians(yaw), pitch=math.radians(pitch))

    def with_orthographic(self, orthographic: bool) -> "Camera":
        return replace(self, orthographic=orthographic)

    def framed(self, points: Floats, aspect: float) -> "Camera":
        """Fits (n, 3) points into a view of this width over height, from the same direction."""
        points = self.outermost(points, aspect)
        if len(points) == 0:
            return replace(self, target=(0.0, 0.0, 0.0), distance=4.0, framed_distance=4.0)
        axes = self.axes
        local = axes @ points.T.astype(np.float64)
        low, high = local.min(axis=1), local.max(axis=1)
        centre = (low + high) / 2
        local -= centre[:, None]
        radius = float(np.linalg.norm(high - low)) / 2 or 1.0
        slopes = self._slopes(aspect)
        # Each side of the frustum is slid in until it touches a point.
        lean = 0.0 if self.orthographic else local[2] * slopes
        upper, lower = (local[:2] + lean).max(axis=1), (local[:2] - lean).min(axis=1)
        centre[:2] += (upper + lower) / 2
        distance = float(((upper - lower) / 2 / slopes[:, 0]).max())
        distance = max(distance, radius * 1.2)  # an orbit then stays outside the points
        return replace(self, target=as_vector(centre @ axes), distance=distance, framed_distance=distance)

    def outermost(self, points: Floats, aspect: float) -> Floats:
        """The few of (n, 3) points that decide how they are framed."""
        if not np.isfinite(points).all():
            points = points[np.isfinite(points).all(axis=1)]
        if len(points) <= _FEW_POINTS:
            return points
        reaches = self.framing_directions(aspect) @ points.T
        return points.take(np.concatenate([reaches.argmin(axis=1), reaches.argmax(axis=1)]), axis=0)

    def framing_directions(self, aspect: float) -> Floats:
        """(7, 3). Only the points that lie farthest along these, either way, decide a framing."""
        axes = self.axes
        leans = self._slopes(aspect) * axes[2]
        return np.concatenate([axes, axes[:2] + leans, axes[:2] - leans])

    def project(self, points: Floats, size: tuple[float, float]) -> Floats:
        """(n, 3) points to (n, 2) pixels from the top left. A point behind the eye gives NaN."""
        local = (np.asarray(points, np.float64) - self.target) @ self.axes.T
        scale = np.full(len(local), size[1] / self.view_height)
        if not self.orthographic:
            depth = 1 - local[:, 2] / self.distance
            scale /= np.where(depth > 0, depth, np.nan)
        pixels: Floats = np.divide(size, 2) + local[:, :2] * (1, -1) * scale[:, None]
        return pixels

    def _slopes(self, aspect: float) -> Floats:
        """(2, 1): how fast the framed part of the view widens and heightens with depth."""
        slope = math.tan(self.fov / 2) * _FRAME_FILL
        return np.array([[slope * aspect], [slope]])

    def _turned(self, yaw: float, pitch: float) -> "Camera":
        return replace(
            self,
            yaw=math.remainder(self.yaw + yaw, math.tau),
            pitch=min(max(self.pitch + pitch, -math.pi / 2), math.pi / 2),
        )


def as_vector(values: Floats) -> Vector:
    return float(values[0]), float(values[1]), float(values[2])
