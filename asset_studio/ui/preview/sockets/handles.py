"""The arrows that move a prop and the rings that turn it: their shapes, and what a drag of one does."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.sockets import Offset, angles_of, turn_about
from asset_studio.render.camera import Camera, as_vector
from asset_studio.render.scene import Color, Strokes

Project = Callable[[Floats], Floats]
"""From (n, 3) in the world to (n, 2) pixels."""

LIT: Color = (1.0, 0.85, 0.25, 1.0)
_AXIS_COLORS: tuple[Color, ...] = ((0.96, 0.33, 0.35, 1.0), (0.45, 0.85, 0.3, 1.0), (0.3, 0.58, 1.0, 1.0))
_ARROW_PIXELS, _RING_PIXELS, _GRIP_PIXELS = 64, 52, 8
_END_ON = 0.2
"""An arrow that is seen this much shorter cannot be dragged well, so it is left out."""
_RING = np.linspace(0, 2 * np.pi, 49)
_SNAP_METRES, _SNAP_DEGREES = 0.01, 15


@dataclass(frozen=True, slots=True, eq=False)
class Handles:
    """One prop's three handles, along its socket's axes. They keep their size on the screen."""

    frame: Floats
    """The socket's 4x4, in the world."""
    offset: Offset
    turning: bool
    camera: Camera
    height: float
    """Of the view, in pixels."""
    project: Project

    @property
    def centre(self) -> Floats:
        centre: Floats = self.frame[:3, :3] @ self.offset.pos + self.frame[:3, 3]
        return centre

    def strokes(self, lit: int | None) -> list[Strokes]:
        found = []
        for axis, line in self._lines().items():
            color = LIT if axis == lit else _AXIS_COLORS[axis]
            found.append(Strokes(line[:-1], line[1:], color, 3.5 if axis == lit else 2.5))
            if not self.turning:
                found.append(Strokes(line[-1:], line[-1:], color, 11))
        return found

    def axis_at(self, pixel: Floats) -> int | None:
        gaps = {axis: _nearest(self.project(line), pixel)[0] for axis, line in self._lines().items()}
        return min((axis for axis in gaps if gaps[axis] <= _GRIP_PIXELS), key=gaps.__getitem__, default=None)

    def dragged(self, axis: int, start: Floats, end: Floats, snap: bool) -> Offset:
        """The offset once the handle that was gripped at the pixel `start` is drawn to `end`."""
        if self.turning:
            degrees = _rounded(self._degrees(axis, start, end), _SNAP_DEGREES if snap else 0.1)
            angles = angles_of(turn_about(axis, degrees) @ self.offset.turn)
            return replace(self.offset, rot=as_vector(np.round(angles, 2)))
        line = self._lines()[axis]
        first, last = self.project(line)
        share = (end - start) @ (last - first) / np.square(last - first).sum()
        pos = np.array(self.offset.pos)
        pos[axis] += share * np.linalg.norm(line[1] - line[0]) / np.linalg.norm(self.frame[:3, axis])
        pos[axis] = _rounded(pos[axis], _SNAP_METRES if snap else 1e-4)
        return replace(self.offset, pos=as_vector(pos))

    def _degrees(self, axis: int, start: Floats, end: Floats) -> float:
        """A ring that faces the eye is turned like a wheel, and any other is pulled along itself."""
        facing = self._axes()[axis] @ self.camera.axes[2]
        if abs(facing) > 0.5:
            was, now = (complex(*each) for each in (start, end) - self.project(self.centre[None]))
            return float(-np.degrees(np.angle(now * was.conjugate())) * np.sign(facing))
        ring = self._lines()[axis]
        # Seen edge on, its near half and its far half run opposite ways. The near one is meant.
        is_near = ((ring[:-1] + ring[1:]) / 2 - self.centre) @ self.camera.axes[2] >= 0
        pixels = self.project(ring)
        at = _nearest(pixels, start, None if abs(facing) > 0.15 else is_near)[1]
        along = pixels[at + 1] - pixels[at]
        return float(np.degrees((end - start) @ along / max(np.linalg.norm(along), 1e-9) / _RING_PIXELS))

    def _axes(self) -> Floats:
        """As rows, each of length 1."""
        rows = self.frame[:3, :3].T
        axes: Floats = rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-12)
        return axes

    def _lines(self) -> dict[int, Floats]:
        """By axis, the (n, 3) points of its handle."""
        camera, centre, axes = self.camera, self.centre, self._axes()
        nearer = 0.0 if camera.orthographic else (centre - camera.target) @ camera.axes[2] / camera.distance
        pixel = camera.view_height / self.height * (1 - nearer)
        if not pixel > 0:
            return {}
        if self.turning:
            circle = np.c_[np.cos(_RING), np.sin(_RING)] * _RING_PIXELS * pixel
            return {axis: centre + circle @ axes[[(axis + 1) % 3, (axis + 2) % 3]] for axis in range(3)}
        arrows = (np.array([centre, centre + each * _ARROW_PIXELS * pixel]) for each in axes)
        return {
            axis: arrow
            for axis, arrow in enumerate(arrows)
            if np.linalg.norm(np.diff(self.project(arrow), axis=0)) > _END_ON * _ARROW_PIXELS
        }


def _nearest(line: Floats, pixel: Floats, among: Floats | None = None) -> tuple[float, int]:
    """How far a pixel is from a chain of segments, and which of them is the nearest."""
    starts, spans = line[:-1], np.diff(line, axis=0)
    shares = (((pixel - starts) * spans).sum(axis=1) / np.square(spans).sum(axis=1).clip(1e-9)).clip(0, 1)
    gaps = np.nan_to_num(np.linalg.norm(starts + shares[:, None] * spans - pixel, axis=1), nan=np.inf)
    gaps = gaps if among is None else np.where(among, gaps, np.inf)
    return float(gaps.min()), int(gaps.argmin())


def _rounded(value: float, step: float) -> float:
    return round(round(value / step) * step, 6)
