"""Users' files are decoded in workers, so one that crashes its decoder costs only itself."""

import multiprocessing
import sys
from pathlib import Path

import numpy as np
import PIL.ImageFile
import pytest
from PySide6.QtWidgets import QLabel

from asset_studio.jobs.preview.previews import ImagePreview, MeshPreview, SkyPreview, SoundPreview
from asset_studio.project.catalogue import Status
from asset_studio.ui.importing.actions import DETAILS
from asset_studio.ui.packs.served import ServedAssets
from asset_studio.ui.workspace import Workspace
from tests.support import skies
from tests.support.compressed import draco, meshopt_packed
from tests.support.downloads import OBJ, download_files, zip_of
from tests.support.folders import read_tree
from tests.support.games import make_game, tone, write_files
from tests.support.gltf import box, png, textured_tri, tri
from tests.support.previews import open_studio
from tests.support.waiting import lay_out

__all__ = ["open_studio"]

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="there, ctypes catches the access violation")

CRASHED = "crashed (SIGSEGV)"
PATIENCE = 120_000


@pytest.fixture
def faulty_workers(monkeypatch):
    """Each worker has a segmentation fault at a file called segfault*, and hangs at endless*."""
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1] / "support" / "faulty_workers"))


def settle_import(qtbot, dialog):
    for _ in range(3):
        lay_out()
        qtbot.waitUntil(
            lambda: not (dialog.busy or dialog.trial_queue.busy or dialog.workspace.busy), timeout=PATIENCE
        )


def press_go(qtbot, dialog):
    with qtbot.waitSignal(dialog.accepted, timeout=PATIENCE):
        dialog.go_button.click()


def test_a_click_on_a_file_that_kills_its_worker_says_so_and_the_next_works(open_studio, faulty_workers):
    files = {"meshes/segfault.glb": box().glb(), "sound/segfault.wav": tone(), "meshes/segfault.png": png()}
    studio = open_studio(files=files | {"meshes/a.glb": textured_tri(uri="segfault.png").glb()})
    state = studio.pane.message_page.state
    for name, path in (
        ("segfault", "meshes/segfault.glb"),
        ("sound/segfault", "sound/segfault.wav"),
        ("a", "meshes/a.glb"),
    ):
        studio.select(name)
        error = studio.pane.controller.preview.error
        assert (error.code, error.path) == ("worker-crashed", path)
        assert state.isVisible() and path in state.title.text() and CRASHED in state.hint.text()
        studio.select("crate")
        assert studio.colour_at((0, 0, 0)) == "red"


def test_a_file_that_hangs_holds_up_neither_the_next_click_nor_the_exit(open_studio, faulty_workers, qtbot):
    studio = open_studio(files={"meshes/endless.glb": box().glb()})
    controller = studio.pane.controller
    for _ in range(2):
        studio.workspace.selection.select(["crate"])
        qtbot.waitUntil(lambda: controller.name == "crate" and not studio.pane.busy, timeout=PATIENCE)
        assert studio.colour_at((0, 0, 0)) == "red"
        studio.workspace.selection.select(["endless"])
        qtbot.waitUntil(lambda: controller.name == "endless", timeout=PATIENCE)
        assert "Loading" in studio.pane.message_page.state.title.text()
    studio.window.close_now()
    assert multiprocessing.active_children() == []


def test_a_file_that_hangs_is_given_up_with_a_message(open_studio, faulty_workers, qtbot, monkeypatch):
    studio = open_studio(files={"meshes/endless.glb": box().glb()})
    monkeypatch.setitem(Workspace.decode.__kwdefaults__, "time_limit", 0.3)
    studio.workspace.selection.select(["endless"])
    qtbot.waitUntil(lambda: not studio.pane.busy, timeout=PATIENCE)
    state = studio.pane.message_page.state
    assert "meshes/endless.glb" in state.title.text() and "0.3 seconds" in state.hint.text()


def test_a_pack_is_laid_out_without_the_mesh_that_kills_its_worker(open_studio, faulty_workers):
    packs = '[packs.all]\nassets = ["crate", "segfault", "tree"]\n'
    studio, said = open_studio(files={"meshes/segfault.glb": box().glb()}, packs=packs), []
    studio.workspace.notified.connect(said.append)
    studio.workspace.pack_preview_requested.emit("all")
    studio.settle()
    preview = studio.pane.controller.preview
    assert (list(preview.meshes), preview.left_out) == (["crate", "tree"], 1)
    assert any("meshes/segfault.glb" in each and CRASHED in each for each in said)


def test_a_repair_costs_only_the_file_that_kills_its_worker(
    qtbot, tmp_path, open_window, settle, faulty_workers
):
    bare = tri(normals=False).glb()
    game = write_files(
        make_game(tmp_path), {f"assets/meshes/{name}.glb": bare for name in ("segfault", "thin")}
    )
    before, window = read_tree(game), open_window(game)
    window.workspace.repair_requested.emit(["flat", "segfault", "thin"])
    dialog = window.view.repairs.dialog
    settle(dialog)
    dialog.files.setCurrentRow([each.original.name for each in dialog.files.outcomes].index("segfault"))
    settle(window)
    assert "meshes/segfault.glb" in dialog.report.text and CRASHED in dialog.report.text
    assert dialog.comparison.compared[0].preview.error.code == "worker-crashed"
    press_go(qtbot, dialog)
    changed = [path for path, data in before.items() if data != read_tree(game)[path]]
    assert changed == ["assets/meshes/flat.glb", "assets/meshes/thin.glb"]


@pytest.mark.parametrize("tried_first", [True, False])
def test_an_import_costs_only_the_files_that_kill_their_workers(
    qtbot, tmp_path, open_window, settle, faulty_workers, tried_first
):
    files = {"a.glb": box().glb(), "segfault.glb": box().glb(), "segfault-2.png": png(), "z.wav": tone()}
    window = open_window(make_game(tmp_path), target="rocco-next")
    window.workspace.import_requested.emit([str(write_files(tmp_path / "kit", files))])
    dialog = window.view.importing.dialog
    if not tried_first:
        dialog.tiles.settled.connect(lambda: dialog.trial_queue.set_paused(True))
        settle(dialog)
    else:
        settle_import(qtbot, dialog)
        tiles = dialog.tiles
        failing = [row for row, tile in enumerate(tiles.tiles) if tiles.status(tile) is Status.FAILS]
        assert [tiles.tiles[row].stem for row in failing] == ["segfault", "segfault-2"]
        for row in failing:
            dialog.grid.setCurrentIndex(tiles.index(row))
            settle_import(qtbot, dialog)
            assert CRASHED in dialog.details.report.text
    press_go(qtbot, dialog)
    settle(window)
    catalogue = window.workspace.project.catalogue
    assert [catalogue.status(name) for name in ("a", "sound/z")] == [Status.FINE] * 2
    assert catalogue.get("segfault") is None
    if not tried_first:
        message = window.view.banners.shown[DETAILS].findChild(QLabel)
        assert "segfault.glb" in message.text() and CRASHED in message.text()


@pytest.fixture
def forbid_decoders(monkeypatch):
    """From its call on, this process cannot import a native decoder. It lists the pictures that it opens."""

    def forbid():
        opened, start = [], PIL.ImageFile.ImageFile.__init__
        for name in ("DracoPy", "meshopt", "soundfile", "miniaudio", "fast_simplification"):
            monkeypatch.setitem(sys.modules, name, None)

        def note(self, *arguments, **options):
            opened.append(self.format)
            start(self, *arguments, **options)

        monkeypatch.setattr(PIL.ImageFile.ImageFile, "__init__", note)
        return opened

    return forbid


def coded_files():
    """One for each decoder. None has a WebP picture: the window opens its own thumbnails, which are those."""
    return {
        "meshes/draco.glb": draco().glb(),
        "meshes/meshopt.glb": meshopt_packed().glb(),
        "meshes/painted.glb": textured_tri(png((255, 0, 0))).glb(),
        "meshes/photo.glb": textured_tri(png((255, 0, 0), (1100, 1100), "JPEG"), "image/jpeg").glb(),
        "meshes/barrel.obj": OBJ,
        "images/logo.png": png(size=(600, 300)),
        "images/beach.hdr": skies.hdr(np.full((8, 16, 4), 128, np.uint8)),
        "sound/step.ogg": tone(format="OGG"),
        "sound/song.flac": tone(format="FLAC"),
    }


@pytest.mark.parametrize("target", ["rocco-next", "web"])
def test_the_window_decodes_nothing_that_it_shows(tmp_path, open_window, settle, forbid_decoders, target):
    names = ["draco", "meshopt", "painted", "photo"]
    members = names if target != "web" else [f"meshes/{name}.glb" for name in names]
    game = make_game(tmp_path, f"[packs.all]\nassets = {[*members, 'sky/day']}\n")
    write_files(game / "assets", coded_files())
    opened = forbid_decoders()
    window = open_window(game, target=target)
    catalogue, controller = window.workspace.project.catalogue, window.view.preview.controller
    shown = set()
    for asset in (*catalogue.assets, *catalogue.ignored):
        window.workspace.selection.select([asset.name])
        settle(window)
        assert controller.preview.error is None or "broken" in asset.name
        shown.add(type(controller.preview))
        if controller.mesh and controller.mesh.model.animations:
            window.view.preview.play_clip("Slide")
            window.view.preview.playback.seek(0.5)
            assert controller.mesh.model.animations[0].channels
    assert shown >= {MeshPreview, SoundPreview, ImagePreview, *[SkyPreview] * (target != "web")}
    window.workspace.pack_preview_requested.emit("all")
    settle(window)
    assert list(controller.preview.meshes) == members
    assert (window.view.preview.mesh_page.backdrop.sky is None) == (target == "web")
    assert set(opened) <= {"WEBP"}


def test_the_window_decodes_nothing_that_it_repairs_or_imports(
    qtbot, tmp_path, open_window, settle, forbid_decoders
):
    game, kit = make_game(tmp_path), zip_of(tmp_path / "kit.zip", download_files())
    write_files(game / "assets", coded_files())
    opened = forbid_decoders()
    window = open_window(game, target="rocco-next")
    names = ["draco", "meshopt", "photo", "sound/song.flac"]
    window.workspace.repair_requested.emit(names)
    dialog = window.view.repairs.dialog
    settle(dialog)
    for row in range(len(names)):
        dialog.files.setCurrentRow(row)
        settle(window)
        assert [each.preview.error for each in dialog.comparison.compared] == [None, None]
    press_go(qtbot, dialog)

    window.workspace.import_requested.emit([str(kit)])
    dialog = window.view.importing.dialog
    settle_import(qtbot, dialog)
    assert dialog.go_button.text() == "Import 8 Assets"
    press_go(qtbot, dialog)
    settle(window)
    catalogue = window.workspace.project.catalogue
    assert all(catalogue.verdict(name).loads for name in ("draco", "sound/song", "sign", "sky/beach"))
    assert set(opened) <= {"WEBP"}


def test_the_window_decodes_nothing_that_is_served(tmp_path, open_workspace, settle, serve, forbid_decoders):
    game = make_game(tmp_path, '[packs.all]\nassets = ["sound/hit", "sound/step"]\n')
    write_files(game / "assets", coded_files())
    forbid_decoders()
    workspace = open_workspace(serve(game / "assets"), packs=str(game / "packs.toml"))
    ServedAssets(workspace)
    settle(workspace)
    durations = [workspace.project.catalogue.verdict(name).duration for name in ("sound/hit", "sound/step")]
    assert durations == pytest.approx([0.1, 0.1])
