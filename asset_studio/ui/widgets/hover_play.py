"""Brings the tile under the mouse to life: a skinned model plays, another turns, a sound is heard."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import count

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QPoint, QRectF, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPixmap
from PySide6.QtWidgets import QAbstractItemView

from asset_studio.core.audio import Audio
from asset_studio.core.errors import AssetError
from asset_studio.jobs.background.updates import THUMBNAIL_SIZE
from asset_studio.jobs.preview.motion import (
    FRAMES_A_SECOND,
    LoopFrames,
    TileSubject,
    draw_frames,
    sound_start,
)
from asset_studio.jobs.preview.sound_player import SoundPlayer
from asset_studio.jobs.preview.thumbnails import SOUND_MARGIN, pictured_as
from asset_studio.jobs.workers.running import Value
from asset_studio.targets.verdict import Kind
from asset_studio.ui.offscreen import open_headless
from asset_studio.ui.pixmaps import to_pixmap
from asset_studio.ui.theme import colors
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.widgets.cells import Index
from asset_studio.ui.widgets.viewers.sound_page import saved_gain
from asset_studio.ui.workspace import Workspace

DWELL_MS = 300
_SOUND_DWELL_MS = 200
"""More, since a sound that nobody wanted disturbs more than a picture does."""
_TIME_LIMIT = 20.0
_MODELS_KEY, _SOUNDS_KEY = "browser/hover_models", "browser/hover_sounds"
_ENDINGS = (
    QEvent.Type.Leave,
    QEvent.Type.Wheel,
    QEvent.Type.Hide,
    QEvent.Type.Resize,
    QEvent.Type.WindowDeactivate,
)
_tickets = count()


class HoverPlay(QObject):
    """Watches the mouse over a view's tiles, and plays the one that it rests on.

    The view's delegate paints `picture(index, thumbnail)` in place of each thumbnail.
    """

    def __init__(
        self,
        workspace: Workspace,
        view: QAbstractItemView,
        subject_of: Callable[[QModelIndex], TileSubject | None],
    ) -> None:
        super().__init__(view)
        self._workspace, self._view, self._subject_of = workspace, view, subject_of
        self.player = SoundPlayer()
        self.frames: list[QPixmap] = []
        self.total = 0
        """How many frames the loop will have."""
        self._at = 0
        self._index = QPersistentModelIndex()
        self._duration = 0.0
        """Of the sound that is being played, if one is."""
        self._opening: Future[None] = Future()
        self._has_device = True
        self._sound_thread = ThreadPoolExecutor(1, "hover-sound")  # a device is slow to open
        self._dwell = QTimer(self, singleShot=True, interval=DWELL_MS)
        self._dwell.timeout.connect(self._start)
        self._sound_dwell = QTimer(self, singleShot=True, interval=_SOUND_DWELL_MS)
        self._sound_dwell.timeout.connect(self._ask_for_sound)
        self._ticker = QTimer(self, interval=1000 // FRAMES_A_SECOND, timerType=Qt.TimerType.PreciseTimer)
        self._ticker.timeout.connect(self._tick)
        self.models_action = self._switch("Play Models on Hover", _MODELS_KEY)
        self.sounds_action = self._switch("Play Sounds on Hover", _SOUNDS_KEY)
        view.viewport().setMouseTracking(True)
        view.viewport().installEventFilter(self)
        for bar in (view.verticalScrollBar(), view.horizontalScrollBar()):
            bar.valueChanged.connect(self.stop)
        model = view.model()
        for moved in (model.modelAboutToBeReset, model.layoutAboutToBeChanged, model.rowsAboutToBeRemoved):
            moved.connect(self.stop)
        workspace.closing.connect(self._shutdown)

    def picture(self, index: Index, thumbnail: QPixmap | None) -> QPixmap | None:
        """The frame of the moment if this is the tile that plays, and else the thumbnail."""
        if not self._ticker.isActive() or self._index != index:
            return thumbnail
        if self.frames:
            return self.frames[self._at]
        return thumbnail and _with_playhead(thumbnail, self.player.time / self._duration)

    def stop(self) -> None:
        """Until the mouse next moves."""
        self._hold()
        self._index = QPersistentModelIndex()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.MouseMove and isinstance(event, QMouseEvent) and not event.buttons():
            self._rest_at(event.position().toPoint())
        elif kind == QEvent.Type.MouseButtonPress:
            self._hold()  # the preview takes over, and the tile stays still until the mouse has left it
        elif kind in _ENDINGS:
            self.stop()
        return False

    def _switch(self, text: str, key: str) -> QAction:
        settings = self._workspace.settings
        action = make_action(self, text, self.stop)
        action.setCheckable(True)
        action.setChecked(str(settings.value(key)).lower() != "false")
        action.toggled.connect(lambda on: settings.setValue(key, on))
        return action

    def _rest_at(self, point: QPoint) -> None:
        index = self._view.indexAt(point)
        if self._index != index:
            self.stop()
            self._index = QPersistentModelIndex(index)
            if index.isValid():
                self._dwell.start()

    def _hold(self) -> None:
        for timer in (self._dwell, self._sound_dwell):
            timer.stop()
        self._workspace.tasks.cancel(self)
        if self._duration:
            self._sound_thread.submit(self.player.close)
        self.frames, self.total, self._at, self._duration = [], 0, 0, 0.0
        if self._ticker.isActive():
            self._ticker.stop()
            self._view.update(self._index)

    def _subject(self) -> TileSubject | None:
        index = self._index
        if not index.isValid() or self._workspace.closed:
            return None
        return self._subject_of(self._view.model().index(index.row(), index.column(), index.parent()))

    def _start(self) -> None:
        subject = self._subject()
        kind = subject and pictured_as(subject.asset)
        if subject and kind is Kind.MESH and self.models_action.isChecked():
            side = round(self._view.visualRect(self._index).width() * self._view.devicePixelRatioF())
            target, size = self._workspace.project.target, min(max(side, 1), THUMBNAIL_SIZE)
            self._ask_for_frames(
                subject, partial(draw_frames, subject, target, size, open_headless, next(_tickets))
            )
        elif kind is Kind.SOUND and self.sounds_action.isChecked() and self._has_device:
            self._sound_dwell.start()

    def _decode(
        self, subject: TileSubject, job: Callable[[], Value], on_done: Callable[[Value], None]
    ) -> None:
        """A file that does not read just stays still: its badge says why."""
        self._workspace.decode(
            lambda run: run(job, subject.asset.path),
            on_done,
            lambda _: None,
            key=self,
            time_limit=_TIME_LIMIT,
        )

    def _ask_for_frames(self, subject: TileSubject, draw: Callable[[int], LoopFrames]) -> None:
        def take(frames: LoopFrames) -> None:
            self.frames += filter(None, map(to_pixmap, frames.bitmaps))
            self.total = frames.total
            if self.frames and not self._ticker.isActive():
                self._ticker.start()
            if len(self.frames) < self.total:
                self._ask_for_frames(subject, draw)

        self._decode(subject, partial(draw, len(self.frames)), take)

    def _ask_for_sound(self) -> None:
        if (subject := self._subject()) and not self.player.others_play:
            self._decode(
                subject, partial(sound_start, subject, self._workspace.project.target), self._take_sound
            )

    def _take_sound(self, sound: tuple[Audio, float]) -> None:
        if sound[1] and not self.player.others_play:
            audio, self._duration = sound
            self.player.volume = saved_gain(self._workspace.settings)
            self._opening = self._sound_thread.submit(self._play, audio)
            self._ticker.start()

    def _play(self, audio: Audio) -> None:
        """On the sound's thread."""
        self.player.load(audio)
        try:
            self.player.play()
        except AssetError:
            self._has_device = False  # each try is slow, and the preview's Play says what is wrong

    def _tick(self) -> None:
        if self.frames:
            # It waits at the last frame that has come.
            self._at = min((self._at + 1) % self.total, len(self.frames) - 1)
        elif self._opening.done() and (self.player.others_play or not self.player.playing):
            self._hold()
        self._view.update(self._index)

    def _shutdown(self) -> None:
        self.stop()
        self._sound_thread.shutdown()


def _with_playhead(bars: QPixmap, share: float) -> QPixmap:
    """The bars that have been heard take the text's colour."""
    marked = bars.copy()
    heard = (SOUND_MARGIN + share * (1 - 2 * SOUND_MARGIN)) * bars.width()
    with QPainter(marked) as painter:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceAtop)
        painter.fillRect(QRectF(0, 0, heard, bars.height()), QColor(colors().text))
    return marked
