"""Converts the tiles that are on screen, one at a time, for their thumbnails and verdicts."""

from functools import partial

from PySide6.QtCore import QObject, QTimer
from PySide6.QtGui import QPixmap

from asset_studio.jobs.importing.candidate import Conversion
from asset_studio.jobs.importing.trials import Trial, Trials
from asset_studio.jobs.workers.foreground import CONVERSION_TIME_LIMIT
from asset_studio.ui.importing.tiles import Tile, Tiles
from asset_studio.ui.workspace import Workspace


class TrialQueue(QObject):
    """Tries out the tiles that are asked for, and gives each its trial and its thumbnail."""

    def __init__(self, workspace: Workspace, tiles: Tiles, trials: Trials | None = None) -> None:
        super().__init__(tiles)
        self.trials = trials or Trials()
        self._workspace = workspace
        self._tiles = tiles
        self._waiting: dict[Tile, None] = {}
        self._running = False
        self._drawing = 0
        self._paused = False
        self._closed = False
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._next)

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._running or self._drawing)

    def want(self, tile: Tile, first: bool = False) -> None:
        if not self._closed and not self._tiles.is_tried(tile):
            self._waiting = {tile: None} | self._waiting if first else self._waiting | {tile: None}
            self._timer.start()

    def forget_waiting(self) -> None:
        """For a scroll: the tiles now on screen ask again as they are painted."""
        self._waiting.clear()

    def set_paused(self, paused: bool) -> None:
        self._paused = paused
        self._timer.start()

    def close(self) -> None:
        self._closed = True
        self._waiting.clear()
        self._running = False
        self._workspace.tasks.cancel(self)
        self.trials.close()

    def _next(self) -> None:
        if self._running or self._paused:
            return
        self._waiting = {tile: None for tile in self._waiting if not self._tiles.is_tried(tile)}
        if (tile := next(iter(self._waiting), None)) is None:
            return
        self._running = True
        conversion, target = self._tiles.conversion(tile), self._workspace.project.target
        self._workspace.decode(
            partial(self.trials.try_out, conversion, target),
            partial(self._take, tile, conversion),
            lambda error: self._take(tile, conversion, self.trials.failed(conversion, error)),
            key=self,
            time_limit=CONVERSION_TIME_LIMIT,
        )

    def _take(self, tile: Tile, conversion: Conversion, trial: Trial) -> None:
        self._running = False
        self._drawing += 1
        self._workspace.background.render_file(
            trial.root, trial.asset.path, trial.asset.kind, lambda pixmap: self._drawn(tile, trial, pixmap)
        )
        self._tiles.take_trial(tile, conversion, trial)
        self._next()

    def _drawn(self, tile: Tile, trial: Trial, pixmap: QPixmap | None) -> None:
        self._drawing -= 1
        if not self._closed and tile.trial is trial:
            tile.pixmap = pixmap
            self._tiles.repaint()
