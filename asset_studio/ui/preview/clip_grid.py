"""Many of a model's clips at once, each playing in a tile of its own."""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QScrollBar, QWidget

from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.text import plural, printable
from asset_studio.render import layout
from asset_studio.render.camera import View, as_vector
from asset_studio.render.quality import Quality
from asset_studio.render.scene import Item, RenderScene, Side
from asset_studio.ui.clip_editing import ClipEditing
from asset_studio.ui.preview.clip_tiles import NAME_HEIGHT, TiledViewport
from asset_studio.ui.widgets.basic import text_label, tooltip, with_clear_button
from asset_studio.ui.widgets.viewers.controls import STRETCH, Bar, PlayButton, local_action
from asset_studio.ui.widgets.viewers.playback import Playback, clip_label

_LEAST_TILE = (130, 130)
_MOST_TILES, _FEWEST_TILES = 20, 4
_FRAME_BUDGET, _TILE_COST, _PART_COST = 200_000, 3000, 400
"""In triangles: what software OpenGL draws at a fluid rate, and what a tile and a draw call cost besides."""
_LEGIBLE_AT_HALF = 240
"""Pixels: a lower tile is never drawn at half its size."""
_FULL_ENOUGH = 0.8
"""A tile or two fewer is worth it, if the others are then larger."""
_TICK_MS = 33
_ROOM_TO_MOVE = 0.6  # wheel notches
_ROOM_TO_TRAVEL = np.array([0.1, 0.25, 0.1])
"""Along x, y and z, of the view's height. A jump must still look like one."""


class ClipGrid(QWidget):
    """Plays a screenful of clips through one camera, and scrolls through the rest.

    `source` gives the hero as the page would draw it alone, or None.
    """

    opened = Signal(object)
    """With the `Clip` that the user has chosen."""

    def __init__(self, playback: Playback, source: Callable[[], Side | None], editing: ClipEditing) -> None:
        super().__init__()
        self._playback, self._source, self._editing = playback, source, editing
        self._hero: Side | None = None
        self._found: list[Clip] = []
        self._current: Clip | None = None
        self._chosen: str | None = None
        """The playback's clip, by name: a new draft has new clips, and must not scroll back to it."""
        self._columns = self._rows = 1
        self._time = self._ticked_at = 0.0
        self._paused = False
        self._framed: object = None
        self._timer = QTimer(self, interval=_TICK_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self.view = TiledViewport()
        self.scroll_bar = QScrollBar()
        self.search = with_clear_button(QLineEdit())
        self.search.setMaximumWidth(220)
        self.search.setAccessibleName("Search the grid")
        self.play_button = PlayButton(self.toggle_play, self.toggle_play)
        self.count = text_label("", "dim")
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.view, 0, 0)
        grid.addWidget(self.scroll_bar, 0, 1)
        grid.addWidget(Bar(self.play_button, self.search, STRETCH, self.count), 1, 0, 1, 2)
        grid.setRowStretch(0, 1)

        self._add_keys()
        self.search.textChanged.connect(self.refresh)
        self.scroll_bar.valueChanged.connect(self._show_tiles)
        self.view.scrolled.connect(lambda rows: self.scroll_bar.setValue(self.scroll_bar.value() + rows))
        self.view.resized.connect(self.refresh)
        self.view.frame_requested.connect(self._frame)
        self.view.tile_clicked.connect(self._open_tile)
        self.view.tile_ticked.connect(self._on_ticked)
        playback.state_changed.connect(self._follow_choice)
        editing.changed.connect(self.refresh)

    @property
    def shown(self) -> list[Clip]:
        first = self.scroll_bar.value() * self._columns
        return self._found[first : first + self._columns * self._rows]

    def refresh(self) -> None:
        """The hero, the clips, the search or the size has changed."""
        if not self.isVisible() or (hero := self._source()) is None:
            return
        places = {each.clip: at for at, each in enumerate(self._editing.listed)}
        self._hero, clips = hero, sorted(self._playback.clips, key=lambda clip: places.get(clip, len(places)))
        if self._current and self._current not in clips:
            self._current = next((each for each in clips if each.name == self._current.name), None)
        words = self.search.text().casefold().split()
        self._found = [each for each in clips if all(word in clip_label(each).casefold() for word in words)]
        self.search.setPlaceholderText(f"Search {plural(len(clips), 'clip')}")
        first = self.scroll_bar.value() * self._columns
        model = hero.items[0].prepared.model
        cost = model.triangles + len(model.parts) * _PART_COST + _TILE_COST
        most = min(max(_FRAME_BUDGET // cost, _FEWEST_TILES), _MOST_TILES)
        self._columns, self._rows = tiling(len(clips), most, (self.view.width(), self.view.height()))
        with QSignalBlocker(self.scroll_bar):
            self.scroll_bar.setRange(0, max(math.ceil(len(self._found) / self._columns) - self._rows, 0))
            self.scroll_bar.setPageStep(self._rows)
            self.scroll_bar.setValue(first // self._columns)
        if (framed := (self._columns, self._rows, self.view.size())) != self._framed:
            self._framed = framed
            self._frame(None)
        self._show_tiles()

    def toggle_play(self) -> None:
        self._paused = not self._paused
        self._settle()

    def showEvent(self, event: QShowEvent) -> None:
        self._paused, self._current, self._chosen = False, None, None
        self._editing.show_dropped()
        self.refresh()
        self._follow_choice()
        self._settle()

    def hideEvent(self, event: QHideEvent) -> None:
        self._timer.stop()

    def _add_keys(self) -> None:
        for key, columns, rows in (("Left", -1, 0), ("Right", 1, 0), ("Up", 0, -1), ("Down", 0, 1)):
            local_action(self.view, f"Move {key}", partial(self._move, columns, rows), shortcut=key)
        local_action(self.view, "Previous Page", lambda: self._move(0, -self._rows), shortcut="PgUp")
        local_action(self.view, "Next Page", lambda: self._move(0, self._rows), shortcut="PgDown")
        local_action(
            self.view, "Open the Clip", lambda: self.opened.emit(self._current), shortcut=("Return", "Enter")
        )

    def _move(self, columns: int, rows: int) -> None:
        if self._found:
            at = self._found.index(self._current) if self._current in self._found else 0
            self._reveal(self._found[min(max(at + columns + rows * self._columns, 0), len(self._found) - 1)])
            tick = self.view.tiles[self.shown.index(self._current)].tick if self._current else None
            (tick if tick and tick.isVisible() else self.view).setFocus()

    def _follow_choice(self) -> None:
        if self.isVisible() and (clip := self._playback.clip) and clip.name != self._chosen:
            self._chosen = clip.name
            self._reveal(clip)

    def _reveal(self, clip: Clip) -> None:
        self._current = clip
        if clip in self._found:
            row = self._found.index(clip) // self._columns
            self.scroll_bar.setValue(min(max(self.scroll_bar.value(), row - self._rows + 1), row))
        self._show_tiles()

    def _open_tile(self, at: int) -> None:
        if at < len(self.shown):
            self.opened.emit(self.shown[at])

    def _on_ticked(self, at: int, kept: bool) -> None:
        self._current = self.shown[at]
        self._editing.set_kept(self._current, kept)
        self._show_tiles()

    def _settle(self) -> None:
        self.play_button.set_playing(not self._paused)
        self._ticked_at = time.perf_counter()
        if self._paused:
            self._timer.stop()
        else:
            self._timer.start()

    def _tick(self) -> None:
        last, self._ticked_at = self._ticked_at, time.perf_counter()
        self._time += (self._ticked_at - last) * self._playback.speed
        self._draw()

    def _show_tiles(self) -> None:
        if not self.isVisible():
            return
        self._draw()
        shown = self.shown
        for tile, clip in zip(self.view.place_tiles(len(shown)), shown, strict=True):
            tile.name, tile.length = printable(clip_label(clip)), f"{clip.duration:.2f} s"
            tile.is_current = clip is self._current
            tile.setToolTip(tooltip(tile.name))
            tile.tick.setAccessibleName(f"Keep {tile.name}")
            tile.tick.setVisible(self._editing.can_edit)
            tile.tick.setChecked(self._editing.is_kept(clip))
        first, listed = self.scroll_bar.value() * self._columns, self._editing.listed
        words = [f"{first + 1} to {first + len(shown)} of {len(self._found)}" if shown else "No clip matches"]
        if (kept := sum(not each.row or each.row.kept for each in listed)) < len(listed):
            words.insert(0, f"{kept} kept")
        self.count.setText(" · ".join(words))

    def _draw(self) -> None:
        hero = self._hero
        sides = (
            [replace(hero, items=(self._posed(hero.items[0], clip),)) for clip in self.shown] if hero else []
        )
        sides += [Side()] * (self._columns * self._rows - len(sides))
        self.view.set_scene(RenderScene(tuple(sides), shadow=False, rows=self._rows), moving=not self._paused)

    def _posed(self, hero: Item, clip: Clip) -> Item:
        prepared = hero.prepared
        at = self._time % clip.duration if clip.duration > 0 else 0.0
        pose = pose_at(prepared.model, self._playback.clip_of(prepared.model, clip), at)
        # A clip that travels would leave its tile, so the tile goes after it.
        joints = list(prepared.model.joints) or prepared.bare_joints
        if not len(joints):
            return replace(hero, pose=pose)
        with np.errstate(all="ignore"):
            travel = np.nan_to_num(
                (pose.world[joints, :3, 3] - prepared.rest.world[joints, :3, 3]).mean(axis=0)
            )
        room = self.view.camera.view_height * _ROOM_TO_TRAVEL
        beyond = travel - travel.clip(-room, room)
        return replace(hero, pose=pose, offset=as_vector(-beyond))

    def _frame(self, view: View | None) -> None:
        if self._hero is None:
            return
        hero = self._hero.items[0]
        width, height = self.view.width() / self._columns, self.view.height() / self._rows
        if self.view.canvas:
            self.view.canvas.pacer.lowest = Quality.DRAFT if height >= _LEGIBLE_AT_HALF else Quality.FAST
        start = self.view.camera if view is None else self.view.camera.facing(view)
        alone = RenderScene((Side((hero,)),))
        camera = layout.frame(alone, start, (width, height))
        # The name covers the foot of a tile.
        share = min(NAME_HEIGHT / height, 0.5)
        camera = replace(camera, distance=camera.distance / (1 - share)).zoomed(-_ROOM_TO_MOVE)
        self.view.set_camera(camera.panned(0, -share / 3))


def tiling(clips: int, most: int, size: tuple[int, int]) -> tuple[int, int]:
    """The columns and rows for so many clips: all of them if they fit, and in the largest tiles."""
    columns, rows = (max(side // least, 1) for side, least in zip(size, _LEAST_TILE, strict=True))
    options = [(across, down) for across in range(1, columns + 1) for down in range(1, rows + 1)]
    room = max(across * down for across, down in options if across * down <= most)
    wanted = clips if clips <= room else room * _FULL_ENOUGH
    fitting = (each for each in options if wanted <= each[0] * each[1] <= most)
    return max(fitting, key=lambda each: min(size[0] / each[0], size[1] / each[1]))
