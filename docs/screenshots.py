"""Follows the guide in the real window, and saves its pictures. It needs a display of 1600x1000."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

import PIL.Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from asset_studio.core.folders import HOME_VARIABLE
from asset_studio.core.gltf.sockets import Offset
from asset_studio.core.resources import resource_path
from asset_studio.project.opening import open_game
from asset_studio.ui.app import request_opengl
from asset_studio.ui.game_view import GameView
from asset_studio.ui.layouts.table import Panel
from asset_studio.ui.mime import names_to_mime
from asset_studio.ui.ship.dialog import ShipDialog
from asset_studio.ui.window import MainWindow

PICTURES = Path(__file__).resolve().parent / "pictures"
PATIENCE_SECONDS = 180
GAME = "sample-game"
KIT = ("bench", "signpost", "flower_pot", "pumpkin", "watering_can", "carrot")

Shots = Iterator[tuple[str, QWidget]]
"""The name of each picture, and what it shows."""


def settle(view: GameView) -> None:
    idle, deadline = 0, time.monotonic() + PATIENCE_SECONDS
    while idle < 8:
        QTest.qWait(50)
        busy = view.busy or view.workspace.background.remaining
        idle = 0 if busy or any(each.busy for each in view.findChildren(ShipDialog)) else idle + 1
        if time.monotonic() > deadline:
            sys.exit("The window never came to rest.")


def button(view: GameView, text: str) -> QAbstractButton:
    """Waits for the button that the guide names, so that a renamed one stops the script."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        settle(view)
        for each in view.findChildren(QAbstractButton):
            if each.isVisible() and each.isEnabled() and each.text() == text:
                return each
    sys.exit(f'There is no button "{text}".')


def press(view: GameView, text: str) -> None:
    QTest.mouseClick(button(view, text), Qt.MouseButton.LeftButton)
    settle(view)


def select(view: GameView, *names: str) -> None:
    view.workspace.selection.select(names)
    settle(view)


def pose(view: GameView, clip: str, seconds: float) -> None:
    view.preview.play_clip(clip)
    settle(view)
    view.preview.playback.pause()
    view.preview.playback.seek(seconds)


def drop_on_joint(view: GameView, name: str, joint: str) -> None:
    settle(view)
    viewport, mime = view.preview.mesh_page.viewport, names_to_mime([name])
    item, node = viewport.scene.sides[0].items[0], view.preview.props.props.joints[joint]
    x, y = viewport.project(item.to_world(item.pose.world[[node], :3, 3]), 0)[0]
    held = (Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    for event in (QDragEnterEvent, QDropEvent):
        QApplication.sendEvent(viewport, event(QPointF(x, y), *held))
    settle(view)


def dismiss_banners(view: GameView) -> None:
    for each in list(view.banners.shown):
        view.banners.dismiss(each)


def start(view: GameView) -> Shots:
    view.workspace.project.rehearsal.set_loaded(["meadow"], True)
    view.preview.set_sky("sky/meadow")
    select(view, "pip")
    pose(view, "Walk", 0.25)
    yield "studio", view.window()


def download(view: GameView) -> Shots:
    view.layouts.choose("browse")
    view.browser.place_actions.add([str(Path(GAME, "downloads", "garden-kit.zip").absolute())])
    settle(view)
    keys = view.browser.place_actions.outline.keys(view.browser.place_actions.place)
    view.browser.tile_slider.setValue(5)
    view.workspace.selection.select((), library_keys=[key for key in keys if "watering_can" in key])
    yield "download", view.window()
    view.browser.grid.selectAll()
    press(view, "Import 6")
    dismiss_banners(view)


def repair(view: GameView) -> Shots:
    view.browser.place_actions.go_to(view.browser.place_actions.outline.home)
    view.layouts.choose("studio")
    cures = {"pine": "Bake materials into one", "snail": "Bind rigid parts", "crystal": "Make normals"}
    for name, cure in cures.items():
        select(view, name)
        button(view, cure)
        if name == "pine":
            yield "repair", view.window()
        press(view, cure)
    dismiss_banners(view)


def hero(view: GameView) -> Shots:
    view.layouts.choose("animate")
    view.area.reveal(Panel.ASSETS)
    select(view, "fern")
    drop_on_joint(view, "pip", "Hips")
    button(view, "Add 3 Clips")
    pose(view, "Wave", 0.8)
    view.preview.mesh_page.viewport.frame_action.trigger()
    yield "clips", view.window()
    press(view, "Add 3 Clips")
    view.preview.playback.pause()
    drop_on_joint(view, "trowel", "RightHand")
    view.preview.props.props.place(Offset((-0.035, 0, 0)))
    pose(view, "Idle", 0)
    yield "hero", view.window()
    press(view, "Bind into the Mesh")
    press(view, "Apply")
    dismiss_banners(view)


def packs(view: GameView) -> Shots:
    project = view.workspace.project
    view.layouts.choose("packs")
    names = ["fern", *KIT, "sky/meadow", "Daisy"]
    view.workspace.do("Add to garden", project.packs.edit(project.packs.state.add_assets("garden", names)))
    project.rehearsal.set_loaded(["garden"], True)
    project.rehearsal.set_loaded(["meadow"], False)
    view.workspace.selection.select_pack("garden")
    yield "packs", view.window()
    view.workspace.pack_row_requested.emit("garden", len(names) - 1)
    view.packs.contents.suggest_action.trigger()
    view.layouts.choose("studio")
    view.workspace.pack_preview_requested.emit("garden")
    view.rehearsal.tabs.show_page(view.rehearsal.steps)
    yield "garden", view.window()
    press(view, "Save Packs")


def ship(view: GameView) -> Shots:
    view.shipping.ship_action.trigger()
    settle(view)
    (dialog,) = view.findChildren(ShipDialog)
    dialog.folder.setText("release")
    dialog.go_button.click()
    button(view, "Ship Again")
    yield "ship", dialog
    dialog.close()


def main() -> None:
    window = MainWindow(open_game(GAME))
    window.resize(1440, 900)
    window.show()
    try:
        for chapter in (start, download, repair, hero, packs, ship):
            for name, widget in chapter(window.view):
                settle(window.view)
                path = PICTURES / f"{name}.png"
                widget.grab().save(str(path))
                PIL.Image.open(path).convert("RGB").save(path, optimize=True)
                print(path.name, flush=True)
    finally:
        window.close_now()


if __name__ == "__main__":
    request_opengl()
    app = QApplication([])
    with tempfile.TemporaryDirectory() as home, chdir(home):
        os.environ[HOME_VARIABLE] = home
        shutil.copytree(resource_path("sample"), GAME)  # opened by a relative path, which the pictures show
        main()
