import builtins
import io
import threading

import numpy as np
import pytest
import soundfile
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from asset_studio.core.audio import decode_audio
from tests.support.games import tone
from tests.support.previews import Button, Key, seen, wheel


def left_then_right():
    """Four seconds: the left channel sounds in the first half, and the right clips in the second."""
    wave = np.sin(np.arange(16000) * 0.3)
    samples = np.stack([np.r_[0.8 * wave, 0 * wave], np.r_[0 * wave, (3 * wave).clip(-1, 1)]], axis=1)
    output = io.BytesIO()
    soundfile.write(output, samples, 8000, format="WAV")
    return output.getvalue()


FILES = {"sound/pair.wav": left_then_right(), "sound/opus.ogg": tone(1, format="OGG", subtype="OPUS")}


def test_the_waveform_shows_each_channel_and_a_click_seeks(open_studio):
    studio = open_studio("sound/pair", FILES)
    page, plot = studio.pane.sound_page, studio.pane.sound_page.plot
    pixels = seen(plot)
    blue = pixels[..., 2] - pixels[..., 0] > 80
    upper, lower = np.array_split(blue, 2)
    for seconds, loud, quiet in ((1, upper, lower), (3, lower, upper)):
        column = round(plot.x_of(seconds))
        assert loud[:, column].sum() > 80
        assert quiet[:, column].sum() < 4
    red = pixels[..., 0] - pixels[..., 2] > 80
    assert np.flatnonzero(red.any(axis=0)).min() == pytest.approx(plot.x_of(2), abs=5)

    QTest.mouseClick(plot, Button.LeftButton, pos=QPoint(round(plot.x_of(3)), 50))
    assert studio.pane.player.time == pytest.approx(3, abs=0.01)
    white = (seen(plot).min(axis=2) > 200).sum(axis=0)
    assert white.argmax() == pytest.approx(plot.x_of(3), abs=1) and white.max() > plot.height() / 2
    assert page.reading.text() == "0:03.00 / 0:04.00"
    wheel(plot, 6, at=QPoint(round(plot.x_of(3)), 50))
    assert 2 < plot.span[0] < 3 < plot.span[1] < 4
    studio.press(plot, Key.Key_F)
    assert plot.span == (0, 4)

    facts = dict(studio.inspector.details.facts)
    assert (facts["Rate"], facts["Channels"], facts["Peak"]) == ("8,000 Hz", "stereo", "0.0 dBFS")
    assert facts["Clipping"].endswith("from 0:02.00")
    studio.select("sound/opus")
    assert studio.inspector.header.summary.text() == "0:01.00 · mono · Ogg Opus"
    assert studio.inspector.header.verdict.text() == "gets id 0"


def test_space_plays_esc_stops_and_each_sound_can_play_as_it_is_passed(open_studio, qtbot):
    studio = open_studio("sound/pair", FILES)
    page, player = studio.pane.sound_page, studio.pane.player
    player.backends = ["NULL"]
    page.volume.setValue(50)
    assert player.volume == 0.25
    studio.press(page.plot, Key.Key_L)
    studio.press(page.plot, Key.Key_Space)
    qtbot.waitUntil(lambda: page.plot.time > 0.1)
    assert page.play_button.accessibleName() == "Pause"
    studio.press(page.plot, Key.Key_Escape)
    assert (player.playing, page.plot.time) == (False, 0)

    studio.select("sound/hit")
    assert not player.playing
    page.auto_play.click()
    studio.select("sound/opus")
    assert player.playing
    studio.press(page.plot, Key.Key_L)
    qtbot.waitUntil(lambda: page.play_button.accessibleName() == "Play")
    assert page.reading.text() == "0:01.00 / 0:01.00"
    studio.select("sound/pair")
    studio.select("crate")
    assert not player.playing


def test_with_no_audio_device_it_says_so_and_goes_on(open_studio):
    studio = open_studio("sound/hit")
    page, player = studio.pane.sound_page, studio.pane.player
    player.backends = ["WEBAUDIO"]  # which no desktop has
    page.play_button.click()
    assert "no audio device" in page.notice.label.text()
    assert page.notice.isVisible()
    assert not player.playing
    player.backends = ["NULL"]
    page.play_button.click()
    assert page.notice.isHidden()


def test_a_range_is_dragged_by_its_ends_or_drawn_afresh_and_only_it_plays(open_studio):
    studio = open_studio("sound/pair", FILES)
    page, player = studio.pane.sound_page, studio.pane.player
    plot, spans = page.plot, []
    page.range_dragged.connect(lambda *span: spans.append(span))

    def drag(start, end):
        QTest.mousePress(plot, Button.LeftButton, pos=QPoint(round(plot.x_of(start)), 50))
        QTest.mouseMove(plot, QPoint(round(plot.x_of(end)), 50))
        QTest.mouseRelease(plot, Button.LeftButton, pos=QPoint(round(plot.x_of(end)), 50))

    drag(1, 2)
    page.set_range((0, float("inf")))
    drag(1, 1)
    assert (spans, player.time) == ([], pytest.approx(1, abs=0.02))
    drag(4, 3)
    drag(2.5, 1.5)
    page.plot.sought.emit(1)
    studio.press(plot, Key.Key_I)
    assert np.array(spans) == pytest.approx(np.array([(0, 3), (1.5, 2.5), (1, 2.5)]), abs=0.02)

    pixels = seen(plot)
    blue = pixels[..., 2] - pixels[..., 0] > 80
    assert blue[:, round(plot.x_of(1.5))].sum() > 80 > 4 > blue[:, round(plot.x_of(0.5))].sum()

    page.set_range((1, 1.5))
    audio = decode_audio(FILES["sound/pair.wav"])
    page.stop()
    assert np.array_equal(player.next_block(audio, 9000), audio.samples[8000:12000])
    player.loop = True
    assert np.array_equal(player.next_block(audio, 8000), np.tile(audio.samples[8000:12000], (2, 1)))


def test_only_the_gui_thread_imports_what_builds_qts_types(open_studio, monkeypatch):
    threads, real = set(), builtins.__import__

    def noting(name, *rest, **options):
        if name.startswith(("pyqtgraph", "PySide6")):
            threads.add(threading.current_thread())
        return real(name, *rest, **options)

    monkeypatch.setattr(builtins, "__import__", noting)
    studio = open_studio("walker")
    studio.pane.controller.select_node(1)
    assert studio.page.strip.curves and threads == {threading.main_thread()}
