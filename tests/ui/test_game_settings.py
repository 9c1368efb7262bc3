from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QPushButton

from asset_studio.project.catalogue import Status
from asset_studio.ui.game_settings.dialog import SettingsDialog
from tests.support.compressed import draco
from tests.support.games import write_files
from tests.support.gltf import tri

SITE = {
    "package.json": '{"dependencies": {"three": "0.170.0"}}',
    "main.js": "loader.load('models/a.glb')",
    "public/models/a.glb": tri().glb(),
    "public/models/packed.glb": draco().glb(),
    "public/raw/b.glb": b"",
    "art/c.glb": tri().glb(),
}


def names(window):
    return [each.name for each in window.workspace.project.catalogue.assets]


def settings_page(window, settle):
    window.view.game_settings.action.trigger()
    settle(window)
    return next(each for each in window.findChildren(SettingsDialog) if each.isVisible())


def test_settings_take_effect_at_once_and_are_undone(open_window, settle, qtbot, tmp_path):
    window = open_window(game := write_files(tmp_path / "site", SITE))
    assert set(window.view.banners.shown) == {"Game Settings…", "Import Packs…"}
    assert window.workspace.project.catalogue.status("models/packed.glb") is Status.FAILS

    page = settings_page(window, settle)
    page.decoders["draco"].click()
    page.base_url.setText("/play")
    next(each for each in page.ignored.menu.actions() if each.text() == "The folder raw\t1").trigger()
    page.accept()
    write_files(game, {"public/raw/new.glb": b"", "public/models/new.glb": tri().glb()})
    qtbot.waitUntil(lambda: "models/new.glb" in names(window), timeout=60_000)
    settle(window)
    assert names(window) == ["models/a.glb", "models/new.glb", "models/packed.glb"]
    assert window.workspace.project.catalogue.verdict("models/packed.glb").loads

    page = settings_page(window, settle)
    page.take_folder(str(tmp_path))
    assert "must lie inside" in page.root_hint.text()
    page.root.setCurrentIndex(page.root.findData("art"))
    page.accept()
    qtbot.waitUntil(lambda: names(window) == ["c.glb"], timeout=60_000)
    settle(window)
    window.view.undo.undo.trigger()
    qtbot.waitUntil(lambda: "models/a.glb" in names(window), timeout=60_000)
    settle(window)
    assert not window.findChildren(QMessageBox)

    window.view.saving.save()
    lines = ['root = "public"', 'base_url = "/play"', 'ignore = ["/raw/"]', 'decoders = ["draco"]']
    assert (game / "packs.toml").read_text().splitlines() == ["format = 1", 'target = "web"', *lines]
    assert list(window.view.banners.shown) == ["Import Packs…"]


def test_roccos_folders_are_offered_only_where_they_hide_nothing(open_window, settle, tmp_path):
    window = open_window(write_files(tmp_path / "roc", {"main.roc": ""}))
    toolbar = window.view.toolbar
    assert "Create Folders" in window.view.banners.shown
    assert toolbar.nothing.isVisible()
    assert not any(button.isVisible() for button in toolbar.counts.values())

    for name, files in {"page": {"index.html": ""}, "download": {"Models/a.glb": tri().glb()}}.items():
        window.open(str(write_files(tmp_path / name, files)))
        settle(window)
        assert window.workspace.project.location.title == name
        assert "Create Folders" not in window.view.banners.shown


def test_a_decoder_added_to_the_code_is_followed_until_the_user_has_a_list(
    open_window, settle, qapp, tmp_path
):
    window = open_window(game := write_files(tmp_path / "site", SITE))
    project, banners = window.workspace.project, window.view.banners.shown

    def come_back_from(code):
        write_files(game, {"main.js": f"{code}\n{SITE['main.js']}"})
        qapp.applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
        settle(window)
        return project.catalogue.verdict("models/packed.glb").loads

    assert come_back_from("loader.setDRACOLoader(draco)")
    assert not come_back_from("")
    assert not come_back_from("loader.setMeshoptDecoder(meshopt)")
    assert not project.packs.dirty and not (game / "packs.toml").exists() and "Add to Decoders" not in banners

    project.packs.save()
    assert 'decoders = ["meshopt"]' in (game / "packs.toml").read_text()
    assert not come_back_from("loader.setDRACOLoader(draco)")
    banners["Add to Decoders"].findChild(QPushButton).click()
    settle(window)
    assert project.packs.state.decoders == ("meshopt", "draco")
    assert project.catalogue.verdict("models/packed.glb").loads
    window.view.undo.undo.trigger()
    assert project.packs.state.decoders == ("meshopt",)
