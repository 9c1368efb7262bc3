"""Makes the docs' pictures from the sample game, in the real window. It needs a display of 1600x1000."""

import os
import shutil
import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import PIL.Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from asset_studio.core.folders import HOME_VARIABLE
from asset_studio.core.resources import resource_path
from asset_studio.project.opening import open_game
from asset_studio.render.scene import Overlay
from asset_studio.repair.request import RecipeStep
from asset_studio.ui.app import request_opengl
from asset_studio.ui.game_view import GameView
from asset_studio.ui.theme import theme
from asset_studio.ui.window import MainWindow

PICTURES = Path(__file__).resolve().parent / "pictures"
GAME = "sample-game"


def settle(view: GameView) -> None:
    idle = 0
    while idle < 8:
        QTest.qWait(50)
        idle = 0 if view.busy or view.workspace.background.remaining else idle + 1


def pose(view: GameView, clip: str, seconds: float) -> None:
    view.workspace.selection.select(["pip"])
    view.preview.play_clip(clip)
    settle(view)
    view.preview.playback.pause()
    view.preview.playback.seek(seconds)


def studio(view: GameView) -> None:
    view.workspace.project.rehearsal.set_loaded(["meadow"], True)
    view.preview.set_sky("sky/meadow")
    pose(view, "Walk", 0.25)


def browse(view: GameView) -> None:
    theme().apply("light")
    view.layouts.choose("browse")
    view.browser.tile_slider.setValue(5)
    view.browser.search.setText("kind:mesh")
    view.workspace.selection.select(["cottage"])


def clips(view: GameView) -> None:
    pose(view, "Wave", 0.8)
    view.preview.mesh_page.display.overlays[Overlay.SKELETON].trigger()
    model = view.workspace.project.assets.load_model("meshes/pip.glb")
    view.preview.controller.select_node(next(node.index for node in model.all_nodes if node.name == "arm.R"))
    view.inspector.tabs.setCurrentWidget(view.inspector.nodes)


def packs(view: GameView) -> None:
    project = view.workspace.project
    names = ["pip", "toadstool", "Lantern", "sky/dusk"]
    view.workspace.do("Add to cave", project.packs.edit(project.packs.state.add_assets("cave", names)))
    project.rehearsal.set_loaded(["cave"], True)
    view.workspace.pack_row_requested.emit("cave", 2)
    view.workspace.selection.select(["Lantern"])
    view.rehearsal.tabs.show_page(view.rehearsal.log)


def rehearse(view: GameView) -> None:
    view.workspace.project.rehearsal.open_scenario("walk-home")
    view.workspace.selection.select_pack("village")
    view.workspace.pack_preview_requested.emit("village")
    view.rehearsal.tabs.show_page(view.rehearsal.steps)


def repair(view: GameView) -> None:
    view.workspace.selection.select(["pine"])


def hero(view: GameView) -> None:
    view.workspace.selection.select(["fern"])
    settle(view)
    for step in (
        "add-clips=assets/meshes/pip.glb",
        "attach=assets/meshes/trowel.glb@RightHand|pos=-0.035,0,0",
    ):
        view.workspace.steps.add(RecipeStep.parse(step))
    settle(view)
    view.preview.play_clip("Wave")
    view.preview.playback.pause()
    view.preview.playback.seek(0.8)


SCENES = {scene.__name__: scene for scene in (studio, browse, clips, packs, rehearse, repair, hero)}


def shoot(name: str) -> None:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ[HOME_VARIABLE] = folder
        shutil.copytree(resource_path("sample"), GAME)
        window = MainWindow(open_game(GAME))
        window.resize(1440, 900)
        window.show()
        settle(window.view)
        SCENES[name](window.view)
        settle(window.view)
        window.grab().save("shot.png")
        PIL.Image.open("shot.png").convert("RGB").save(PICTURES / f"{name}.png", optimize=True)
        window.close_now()


if __name__ == "__main__":
    request_opengl()
    app = QApplication([])
    PICTURES.mkdir(exist_ok=True)
    for each in sys.argv[1:] or SCENES:
        shoot(each)
