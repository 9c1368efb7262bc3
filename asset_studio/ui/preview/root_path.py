"""Draws the way that the chosen clip's root goes, on the ground."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from asset_studio.core.arrays import Floats
from asset_studio.render.layout import corners
from asset_studio.render.scene import Color, Item, Strokes
from asset_studio.ui.clip_editing import ClipEditing
from asset_studio.ui.widgets.viewers.controls import local_action
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.widgets.viewers.tool import ViewportTool

_COLOR: Color = (0.35, 0.8, 1.0, 1.0)
_ARROW = 0.08  # of the model's size


class RootPath(ViewportTool):
    """Shows a travelling clip's path as an arrow, with a dot where the root is now."""

    def __init__(self, editing: ClipEditing, playback: Playback, keys_owner: QWidget) -> None:
        super().__init__(editing)
        self._editing, self._playback = editing, playback
        self._path: Floats | None = None
        self.action = local_action(keys_owner, "Path of the Root", self._follow, checkable=True)
        self.action.setChecked(True)
        editing.chosen_changed.connect(self._follow)

    def strokes(self, hero: Item, as_engine: bool) -> Sequence[Strokes]:
        if self._path is None or not self._playback.duration or not self._is_played(hero):
            return ()
        low, high = hero.prepared.bounds
        points = self._path * (1, 0, 1)
        place = self._playback.time / self._playback.duration * (len(points) - 1)
        now = np.array([[np.interp(place, np.arange(len(points)), column) for column in points.T]])
        size = _ARROW * float(np.max(np.subtract(high, low)))
        away = np.flatnonzero(np.linalg.norm(points - points[-1], axis=1) > size)
        back = points[away[-1] if len(away) else 0] - points[-1]
        back *= size / max(float(np.linalg.norm(back)), 1e-12)
        barbs = points[-1] + back + np.outer((-0.6, 0.6), np.cross(back, (0, 1, 0)))
        starts, ends = np.vstack([points[:-1], barbs]), np.vstack([points[1:], points[[-1, -1]]])
        dots = hero.to_world(np.vstack([points[:1], now]))
        return Strokes(hero.to_world(starts), hero.to_world(ends), _COLOR), Strokes(dots, dots, _COLOR, 8)

    def framed(self, hero: Item) -> Floats:
        """All the way that it goes, or the model would walk out of the picture."""
        if self._path is None:
            return np.zeros((0, 3))
        box = corners(*hero.prepared.bounds)
        return hero.to_world((box + (self._path - self._path[0])[:, None] * (1, 0, 1)).reshape(-1, 3))

    def _is_played(self, hero: Item) -> bool:
        """An engine may skip the clip."""
        own = self._playback.clip_of(hero.prepared.model, self._playback.clip)
        return own is not None and own.channel_count > 0

    def _follow(self) -> None:
        listed = self._editing.listing_of(self._playback.clip) if self.action.isChecked() else None
        path = listed.motion.path if listed and listed.motion and listed.motion.travels else None
        if path is not self._path:
            self._path = path
            self.changed.emit()
            self.viewport.refit()
