"""What the window of an earlier release stored opens whole."""

import hashlib
import json
import os
import shutil

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QMessageBox

from asset_studio.core.folders import config_folder, data_folder
from asset_studio.project.opening import open_game
from asset_studio.ui.settings import recent_games
from asset_studio.ui.theme import theme
from asset_studio.ui.window import MainWindow
from tests.support.folders import read_tree
from tests.support.games import write_files
from tests.support.questions import answer
from tests.support.releases import each_release, unpack

pytestmark = each_release


@pytest.fixture
def stored(release, tmp_path):
    return unpack(release / "window.zip", tmp_path)


def leave_the_copy(stored):
    name = hashlib.sha256(os.fsencode((stored / "game/packs.toml").resolve())).hexdigest()[:24]
    copy = (stored / "unsaved.json").read_bytes()
    write_files(data_folder(), {f"unsaved-packs/{name}.json": copy})
    return json.loads(copy)


def test_its_rename_and_delete_are_taken_back(release, stored, open_window, settle):
    window = open_window(stored / "game")
    for _ in range(2):
        window.view.files.restore.action.trigger()
        settle(window)
        answer(window, "Restore")
    original = unpack(release / "stored.zip", stored / "other") / "original"
    assert read_tree(stored / "game") == read_tree(original)


def test_its_recovery_copy_is_restored_whole(stored, open_window):
    kept = leave_the_copy(stored)
    window = open_window(stored / "game")
    answer(window, "Restore All")
    packs = window.workspace.project.packs
    assert [(each.name, list(each.assets)) for each in packs.state.packs] == [
        (each["name"], each["assets"]) for each in kept["packs"]
    ]
    assert packs.state.capacity == kept["capacity"]
    assert json.loads(json.dumps(packs.state.scenarios[0].steps)) == kept["scenarios"][0]["steps"]
    packs.save()
    assert "# order decides ids" in packs.path.read_text().split("[packs.first]")[1].splitlines()[1]


def test_its_recovery_copy_erases_nothing_that_was_pulled_since(stored, open_window):
    kept = leave_the_copy(stored)
    with (stored / "game/packs.toml").open("a") as file:
        file.write('\n[packs.boss]\nassets = ["ogre"]\n')
    window = open_window(stored / "game")
    assert "boss" in window.findChild(QMessageBox).text()
    answer(window, "Restore the Rest")
    state = window.workspace.project.packs.state
    assert state.pack("boss").assets == ("ogre",)
    assert all(set(each["assets"]) <= set(state.pack(each["name"]).assets) for each in kept["packs"])


@pytest.mark.slow
def test_its_settings_hold_and_none_is_dropped(stored, settle):
    old = QSettings(str(stored / "settings.ini"), QSettings.Format.IniFormat)
    config_folder().mkdir()
    shutil.copy(stored / "settings.ini", config_folder())
    window = MainWindow(open_game(str(stored / "game")))
    try:
        window.show()
        settle(window)
        browser = window.view.browser
        assert (theme().name, browser.view, browser.tile_slider.value()) == ("light", browser.grid, 4)
        assert (window.width(), window.height()) == (1210, 690)
        assert recent_games(window.settings)[1:] == recent_games(old)
    finally:
        window.close_now()
        window.deleteLater()
    new = QSettings(str(config_folder() / "settings.ini"), QSettings.Format.IniFormat)
    for key in set(old.allKeys()) - {"recent", "format"}:
        assert new.contains(key) if key.startswith("layout/") else str(new.value(key)) == old.value(key), key
