"""The page for a sound."""

from PySide6.QtCore import QSettings, Qt, QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QSlider

from asset_studio.core.errors import AssetError
from asset_studio.jobs.preview.previews import Preview, SoundPreview
from asset_studio.jobs.preview.sound_player import SoundPlayer
from asset_studio.ui.widgets.basic import text_label, tool_button
from asset_studio.ui.widgets.viewers.controls import STRETCH, Bar, PlayButton, local_action
from asset_studio.ui.widgets.viewers.notice import Notice
from asset_studio.ui.widgets.viewers.page import PreviewPage
from asset_studio.ui.widgets.viewers.wave_plot import WavePlot
from asset_studio.ui.wording import format_time

_VOLUME, _AUTO_PLAY = "sound/volume", "sound/auto_play"
_TICK_MS = 25


def saved_gain(settings: QSettings) -> float:
    # Squared, because the ear hears a linear gain as nearly all loud.
    return (_saved_volume(settings) / 100) ** 2


def _saved_volume(settings: QSettings) -> int:
    saved = str(settings.value(_VOLUME, 100))
    return min(int(saved), 100) if saved.isdecimal() else 100


class SoundPage(PreviewPage):
    """Shows and plays a sound."""

    range_dragged = Signal(float, float)
    """The user has moved the range: from and to, in seconds."""

    def __init__(self, player: SoundPlayer, settings: QSettings) -> None:
        super().__init__()
        self._player, self._settings = player, settings
        self._duration = 0.0
        self._ticker = QTimer(self, interval=_TICK_MS)
        self._ticker.timeout.connect(self._follow)
        self.plot = WavePlot()
        self.plot.sought.connect(self._seek)
        self.plot.range_dragged.connect(self._drag_range)
        self.notice = Notice("volume-off")
        self.play_button = PlayButton(self.toggle_play, self.toggle_play)
        self.reading = text_label("", "dim")
        self.loop_action = local_action(self, "Loop", self._set_loop, "repeat", "L", checkable=True)
        fit = local_action(
            self, "Show the Whole Sound", self.plot.show_all, "fit-to-screen-outline", ("F", "Home")
        )

        self.auto_play = QCheckBox("Play on select")
        self.auto_play.setToolTip("Play each sound as the arrow keys pass over it")
        self.auto_play.setChecked(bool(settings.value(_AUTO_PLAY, False, bool)))
        self.auto_play.toggled.connect(lambda on: settings.setValue(_AUTO_PLAY, on))
        self.volume = QSlider(Qt.Orientation.Horizontal)
        self.volume.setAccessibleName("Volume")
        self.volume.setMaximum(100)
        self.volume.setFixedWidth(90)
        self.volume.setValue(_saved_volume(settings))
        self.volume.valueChanged.connect(self._set_volume)
        self._set_volume(self.volume.value())

        stop = local_action(self, "Stop", self.stop, "stop")
        buttons = (self.play_button, tool_button(stop), tool_button(self.loop_action))
        volume_label = text_label("Volume", "dim")
        volume_label.setIndent(12)
        bar = Bar(
            *buttons, self.reading, STRETCH, self.auto_play, volume_label, self.volume, tool_button(fit)
        )
        self.stack(self.plot, self.notice, bar, growing=self.plot)

    @property
    def can_play(self) -> bool:
        return True

    def show_preview(self, preview: Preview | None, again: bool) -> None:
        waveform = preview.waveform if isinstance(preview, SoundPreview) else None
        was_playing, time = self._player.playing, self._player.time
        self._player.load(waveform.audio if waveform else None)
        self._duration = waveform.audio.duration if waveform else 0.0
        self.plot.set_waveform(waveform, keep_view=again)
        self._player.seek(time if again else 0.0)
        # With no device, only Play tries again: each try is slow, and the system's libraries are loud.
        if was_playing if again else self.auto_play.isChecked() and self.notice.isHidden():
            self._play()
        self._follow()

    def set_range(self, span: tuple[float, float] | None) -> None:
        """Shows a range for the user to drag, and plays only that. None takes it away."""
        self._player.span = span
        self.plot.set_range(span)

    def leave(self) -> None:
        self.set_range(None)
        self.show_preview(None, again=False)
        self._player.close()

    def toggle_play(self) -> None:
        if self._player.playing:
            self._player.pause()
        else:
            self._play()
        self._follow()

    def stop(self) -> None:
        self._player.pause()
        self._seek(self._player.span[0] if self._player.span else 0.0)

    def _drag_range(self, start: float, end: float) -> None:
        self._player.span = (start, end)
        self.range_dragged.emit(start, end)

    def _play(self) -> None:
        try:
            self._player.play()
        except AssetError as error:
            self.notice.say(str(error))
        else:
            if self._player.playing:
                self.notice.say("")
                self._ticker.start()

    def _seek(self, seconds: float) -> None:
        self._player.seek(seconds)
        self._follow()

    def _set_loop(self) -> None:
        self._player.loop = self.loop_action.isChecked()

    def _set_volume(self, percent: int) -> None:
        self._settings.setValue(_VOLUME, percent)
        self._player.volume = saved_gain(self._settings)

    def _follow(self) -> None:
        playing = self._player.playing
        if not playing and self._ticker.isActive():
            self._ticker.stop()
            self._player.pause()
        self.play_button.set_playing(playing)
        self.plot.set_time(self._player.time)
        self.reading.setText(f"{format_time(self._player.time)} / {format_time(self._duration)}")
