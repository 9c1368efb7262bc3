import threading

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QLabel

from asset_studio.core.images import encode_png
from asset_studio.jobs.importing import triage, trials
from asset_studio.project.catalogue import Status
from asset_studio.project.labels import labels_of
from asset_studio.ui.importing.actions import DETAILS
from asset_studio.ui.mime import names_to_mime
from asset_studio.ui.preview.display import ViewMode
from asset_studio.ui.widgets.dialogs import TextDialog
from tests.support import skies
from tests.support.clip_files import bare_hero, clip_file
from tests.support.downloads import download_files, zip_of
from tests.support.folders import read_tree
from tests.support.games import make_game, tone, walker, write_files
from tests.support.gltf import box, png, tri
from tests.support.sockets import arm

PACKS = '[packs.forest]\nassets = ["tree", "crate"]\n[packs.cave]\nassets = []\n'
Drop = Qt.DropAction


def dots():
    gltf = tri()
    gltf.json["meshes"][0]["primitives"].append(gltf.primitive(mode=0))
    return gltf.glb()


class User:
    """Has a game and a library, and drags things about."""

    def __init__(self, window, settle):
        self.window, self.view, self.workspace = window, window.view, window.workspace
        self.project, self.library = self.workspace.project, self.workspace.library.contents
        self.idle = lambda: settle(window)
        self.notices = []
        self.workspace.notified.connect(self.notices.append)

    def keys(self, *captions):
        by_caption = {item.caption: item.key for item in map(self.library.item, self.library.keys())}
        return [by_caption[each] for each in captions]

    def tiles(self, *captions, names=()):
        return names_to_mime(names, (), self.keys(*captions))

    def select(self, *captions):
        self.workspace.selection.select((), None, self.keys(*captions))
        self.idle()

    def drop(self, widget, mime, point, wait=True):
        """Offers a move, as some file managers do. Returns the answer."""
        how = (
            Drop.MoveAction | Drop.CopyAction,
            mime,
            Qt.MouseButton.LeftButton,
            Qt.KeyboardModifier.ShiftModifier,
        )
        for event in (
            QDragEnterEvent(QPointF(point), *how),
            QDragMoveEvent(QPointF(point), *how),
            QDropEvent(QPointF(point), *how),
        ):
            QApplication.sendEvent(widget, event)
        if wait:
            self.idle()
        return event

    def drop_on_pack(self, mime, row=0, **options):
        table = self.view.packs.packs.table
        return self.drop(
            table.viewport(), mime, table.visualRect(table.model().index(row, 0)).center(), **options
        )

    def held(self, pack="forest"):
        return self.project.packs.state.pack(pack).assets

    @property
    def dialog(self):
        return self.view.importing.dialog

    @property
    def banner(self):
        shown = self.view.banners.shown.get(DETAILS)
        return shown.findChild(QLabel).text() if shown else ""


def files(*paths):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    return mime


@pytest.fixture
def game(tmp_path):
    return make_game(tmp_path, PACKS)


@pytest.fixture
def start(tmp_path, game, open_window, settle):
    def start_with(library=None, target=None):
        user = User(open_window(game, target=target), settle)
        if library:
            user.library.document.add_places([zip_of(tmp_path / "Village.zip", library)])
            user.idle()
        return user

    return start_with


def test_tiles_dropped_in_a_pack_are_imported_labelled_and_packed_as_one_undo(tmp_path, game, start):
    user = start(download_files())
    user.library.document.change_tags(user.keys("sign"), ["street"], [])
    before, kit = read_tree(game), (tmp_path / "Village.zip").read_bytes()
    table = user.view.packs.contents.table
    between = table.visualRect(table.model().index(1, 0)).topLeft() + QPoint(20, 1)
    user.drop(table.viewport(), user.tiles("sign", "step", "logo", names=["walker"]), between)

    assert user.dialog is None
    assert user.held() == ("tree", "walker", "sign", "sound/step", "crate")
    assert user.project.catalogue.status("sign") is Status.FINE
    labels = labels_of(user.project, user.project.catalogue.get("sign"))
    assert (labels.kit, labels.tags) == ("Village", ("street",))
    assert user.banner.startswith("Imported 2 assets into forest. logo.jpg was left out")
    assert (tmp_path / "Village.zip").read_bytes() == kit

    user.project.history.undo()
    user.idle()
    assert (read_tree(game), user.held(), user.banner) == (before, ("tree", "crate"), "")


def test_what_the_game_has_is_packed_and_not_copied_again(tmp_path, game, start):
    user = start({"well.glb": box(size=3).glb()})
    loose = write_files(tmp_path / "desktop", {"post.gltf": box(size=5).gltf(), "bell.wav": tone(0.2)})
    for mime in (user.tiles("well"), files(loose)):
        user.drop_on_pack(mime)
    before = read_tree(game / "assets")
    assert user.held()[2:] == ("well", "post", "sound/bell")

    user.drop_on_pack(user.tiles("well"), 1)
    assert user.notices[-1] == "Added well to cave, with no new copy"
    answer = user.drop_on_pack(files(loose / "post.gltf", loose / "bell.wav", game / "assets" / "sky"), 1)
    assert answer.dropAction() is Drop.CopyAction
    assert (set(user.held("cave")), user.dialog) == ({"well", "post", "sound/bell", "sky/day"}, None)
    assert read_tree(game / "assets") == before


@pytest.mark.parametrize(
    ("name", "data", "target", "words"),
    [
        ("tree.glb", box(size=7).glb(), None, "taken by another asset"),
        ("dots.glb", dots(), None, "needs lossy repairs"),
        ("banner.png", encode_png(skies.panorama()), "web", "a sky or an image"),
    ],
    ids=["clash", "lossy", "picture"],
)
def test_the_dialog_opens_on_what_there_is_to_decide(qtbot, game, start, name, data, target, words):
    user = start({"a.glb": box(size=3).glb(), name: data}, target)
    before = read_tree(game)
    user.drop_on_pack(names_to_mime((), (), user.library.keys()), 1)
    dialog = user.dialog
    assert words in dialog.reason.text()
    assert (dialog.grid.current.candidate.paths, dialog.pack.currentText()) == ((name,), "cave")
    assert read_tree(game) == before
    dialog.lossy.click()
    with qtbot.waitSignal(dialog.accepted, timeout=120_000):
        dialog.go_button.click()
    assert len(user.held("cave")) == (7 if target else 2)


def test_a_very_large_count_is_asked_about_and_a_cancel_leaves_nothing(qtbot, game, start, monkeypatch):
    user = start({"a.glb": box(size=3).glb(), "b.glb": box(size=4).glb()})
    before, entered, may_go = read_tree(game), threading.Event(), threading.Event()
    with monkeypatch.context() as patch:
        patch.setattr(triage, "MOST_UNASKED", 1)
        user.drop_on_pack(user.tiles("a", "b"))
        assert "That is 2 assets" in user.dialog.reason.text()
        user.dialog.reject()
    user.idle()

    def held_up(*given, convert=trials._convert):
        entered.set()
        may_go.wait(60)
        return convert(*given)

    monkeypatch.setattr(trials, "_convert", held_up)
    user.drop_on_pack(user.tiles("a", "b"), wait=False)
    qtbot.waitUntil(entered.is_set, timeout=60_000)
    assert user.view.status.cancel.isVisible()
    user.view.status.cancel.click()
    may_go.set()
    user.idle()
    assert ("cancelled" in user.notices[-1], read_tree(game)) == (True, before)
    user.drop_on_pack(user.tiles("a"))
    assert user.held()[-1] == "a"


def test_an_item_is_previewed_as_authored_and_after_import_and_imported_by_its_button(game, start):
    library = {"flat.glb": tri(normals=False).glb(), "runner.glb": walker().glb(), "dots.glb": dots()}
    user = start({**library, "bad.glb": b"no", "dusk.png": encode_png(skies.cross()), "hum.wav": tone(0.3)})
    pane, inspector = user.view.preview, user.view.inspector
    header = inspector.library_header
    verdicts = {"flat": "Fine", "dots": "Needs lossy", "bad": "Cannot be", "dusk": "Fine", "hum": "Fine"}
    pages = []
    for caption, verdict in verdicts.items():
        user.select(caption)
        assert header.verdict.text().startswith(verdict)
        pages.append(pane.page)
    assert pages == [pane.mesh_page, pane.mesh_page, pane.message_page, pane.sky_page, pane.sound_page]

    user.select("flat")  # the game's own "flat" is refused for its lack of normals
    pane.mesh_page.display.modes[ViewMode.SPLIT].trigger()
    sides = [side.items[0].prepared.model for side in pane.mesh_page.viewport.scene.sides]
    assert [model.triangles for model in sides] == [1, 1]
    assert "normals" in inspector.report.text
    assert dict(inspector.details.facts)["Kit"] == "Village"
    assert not (inspector.header.isVisible() or user.view.recipe.applies or user.workspace.steps.name)

    user.select("runner")
    assert [clip.name for clip in pane.playback.clips] == ["Slide", "Rise"]
    assert '"walker"' in header.owned.text()
    header.go_button.click()
    assert user.workspace.selection.current == "walker"

    user.select("hum")
    header.import_button.click()
    user.idle()
    assert (header.go_button.isVisible(), header.import_button.isVisible()) == (True, False)
    user.select("dusk")
    user.view.importing.into_pack_action.trigger()
    user.idle()
    assert user.held()[-1] == "sky/dusk"


def test_where_the_packs_are_hidden_a_drag_brings_up_a_bar_of_them(start):
    user = start({"well.glb": box(size=3).glb(), "logo.png": png()})
    next(each for each in user.view.layouts.layout_actions.values() if "Browse" in each.text()).trigger()
    user.idle()
    bar, mime = user.view.drop_bar, user.tiles("well")
    user.drop(user.window, mime, user.view.browser.mapTo(user.window, QPoint(300, 200)))
    assert user.project.catalogue.get("well") is None
    enter = QDragEnterEvent(
        QPointF(5, 5), Drop.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0)
    )
    bar.eventFilter(user.window.windowHandle(), enter)
    user.idle()
    places = [bar.places.item(row) for row in range(bar.places.count())]
    assert [each.text() for each in places] == ["This game", "forest", "cave", "New pack…"]
    user.drop(bar, mime, bar.places.viewport().mapTo(bar, bar.places.visualItemRect(places[2]).center()))
    assert user.held("cave") == ("well",)
    user.drop(bar, mime, bar.places.viewport().mapTo(bar, bar.places.visualItemRect(places[3]).center()))
    naming = user.window.findChild(TextDialog)
    naming.field.setText("town")
    naming.accept()
    user.idle()
    assert user.held("town") == ("well",)


def test_a_tile_from_a_zip_is_a_clip_file_or_a_prop_on_a_hero(game, start):
    write_files(game / "assets/meshes", {"hero.glb": bare_hero(), "arm.glb": arm().glb()})
    user = start({"moves.glb": clip_file("Wave").glb(), "torch.glb": box(size=0.2).glb()})
    viewport = user.view.preview.mesh_page.viewport
    user.workspace.selection.select(["hero"])
    user.idle()
    user.drop(viewport, user.tiles("moves"), QPoint(5, 60))
    assert [row.text(0) for row in user.view.add_clips.panel.clips.rows.values()] == ["Wave"]
    user.view.add_clips.trial.close()

    user.workspace.selection.select(["arm"])
    user.idle()
    props, mime = user.view.preview.props, user.tiles("torch")
    props.drops.offer(mime, QPointF())  # the drag's first move, which unpacks it
    user.idle()
    hero = viewport.scene.sides[0].items[0]
    joint = viewport.project(hero.to_world(hero.pose.world[[max(hero.prepared.model.joints)], :3, 3]), 0)[0]
    user.drop(viewport, mime, QPoint(*map(round, joint)))
    assert len(viewport.scene.sides[0].items) == 2


def test_an_opened_download_gets_the_verdict_after_import_and_is_never_imported_into(
    tmp_path, open_window, settle
):
    folder = write_files(tmp_path / "download", {"well.gltf": box().gltf()})
    user = User(open_window(folder / "well.gltf"), settle)
    assert user.view.inspector.header.verdict.text() == "fine after import"
    before, keys = read_tree(folder), user.library.keys(user.library.opened)
    user.workspace.selection.select((), None, keys)
    user.idle()
    header = user.view.inspector.library_header
    assert (header.verdict.text(), header.import_button.isVisible()) == ("Fine after import", False)
    user.workspace.bring_requested.emit(list(keys), "level")
    user.idle()
    assert read_tree(folder) == before


def test_a_panorama_of_light_that_is_dropped_alone_asks_for_its_exposure(start):
    user = start({"beach.hdr": download_files()["beach.hdr"]})
    user.drop_on_pack(names_to_mime((), (), user.library.keys()), 1)
    assert "exposure" in user.dialog.reason.text() and user.dialog.details.sky.exposure.isVisible()


def test_the_import_button_counts_only_what_the_game_lacks(start, settle):
    user = start({"a.glb": box(size=3).glb(), "b.glb": box(size=4).glb()})
    window, keys = user.window, list(user.library.keys())
    header = window.view.inspector.library_header
    window.workspace.selection.select((), None, keys, keys[0])
    settle(window)
    assert header.import_button.text() == "Import 2"
    header.import_button.click()
    settle(window)
    assert header.import_button.isHidden() and header.pack_button.text() == "Add to Pack"
