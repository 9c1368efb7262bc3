import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from asset_studio.cli.main import main
from asset_studio.project.store.file_actions import stage_rename
from asset_studio.ui.packs.saving import PackSaving
from asset_studio.ui.source.actions import SourceActions
from asset_studio.ui.source.review import ImportReview
from tests.support.games import make_game, write_files

SOURCE = """init = |_| [Load({ pack: "forest", assets: ["tree"] }), Load({ pack: "<b>x</b>", assets: [] })]
step = |m| [Load(m.next)]
"""
PACKS = '[packs.forest]\nassets = ["crate", "sound/hit"]\n'


class Studio:
    def __init__(self, workspace, settle):
        self.workspace, self.window, self.settle = workspace, QWidget(), lambda: settle(workspace.tasks)
        self.offers, self.errors = [], []
        workspace.offered.connect(lambda _text, _button, callback: self.offers.append(callback))
        workspace.reported.connect(self.errors.append)
        self.actions = SourceActions(workspace, self.window)
        self.game = workspace.project.location.game
        self.settle()

    @property
    def packs(self):
        return {pack.name: pack.assets for pack in self.workspace.project.packs.state.packs}

    def review(self, start):
        start()
        self.settle()
        return self.window.findChild(ImportReview)


@pytest.fixture
def studio(tmp_path, open_workspace, settle, qtbot):
    def open_(packs=None, source=SOURCE):
        game = write_files(make_game(tmp_path, packs), {"main.roc": source} if source else {})
        opened = Studio(open_workspace(game), settle)
        qtbot.addWidget(opened.window)
        return opened

    return open_


def test_a_game_with_no_packs_file_is_offered_its_source_and_undo_takes_it_back(studio):
    opened = studio()
    review = opened.review(*opened.offers)
    assert review.packs.topLevelItem(1).text(0) == "<b>x</b>"
    assert review.remarks.item(0).text().startswith("main.roc:2: ")
    assert opened.packs == {}
    review.import_button.click()
    assert opened.packs == {"forest": ("tree",), "<b>x</b>": ()}
    assert not (opened.game / "packs.toml").exists()
    opened.workspace.project.history.undo()
    assert opened.packs == {}


@pytest.mark.parametrize(("packs", "source"), [(PACKS, SOURCE), (None, None), (None, "x = 1")])
def test_other_games_are_offered_nothing(studio, packs, source):
    opened = studio(packs, source)
    assert opened.offers == opened.errors == []


def test_an_unticked_pack_stays_as_it_is(studio):
    opened = studio(PACKS)
    review = opened.review(opened.actions.import_action.trigger)
    for row in range(2):
        review.packs.topLevelItem(row).setCheckState(0, Qt.CheckState.Unchecked)
    assert not review.import_button.isEnabled()
    review.packs.topLevelItem(1).setCheckState(0, Qt.CheckState.Checked)
    review.import_button.click()
    assert opened.packs == {"forest": ("crate", "sound/hit"), "<b>x</b>": ()}


def test_importing_with_no_source_says_so(studio):
    opened = studio(source=None)
    assert opened.review(opened.actions.import_action.trigger) is None
    assert [error.code for error in opened.errors] == ["no-source"]


def test_export_writes_its_own_file_and_spares_a_foreign_one(studio):
    opened = studio(PACKS)
    write_files(opened.game, {"packs.json": "[]"})
    opened.actions.roc_action.trigger()
    opened.actions.json_action.trigger()
    opened.settle()
    assert '["crate", "sound/hit"]' in (opened.game / "Packs.roc").read_text()
    assert (opened.game / "packs.json").read_text() == "[]"
    assert [error.code for error in opened.errors] == ["not-an-export"]


def test_copy_as_roc_follows_the_selected_pack_and_the_target(studio):
    opened = studio(PACKS.replace("crate", "walker"))
    assert not opened.actions.copy_action.isEnabled()
    opened.workspace.selection.select_pack("forest")
    opened.actions.copy_action.trigger()
    opened.settle()
    copied = QGuiApplication.clipboard().text()
    assert copied.startswith('Load({ pack: "forest", assets: ["walker", "sound/hit"] })')
    assert 'Mesh.clip(manifest, "walker", "Slide")' in copied
    assert 'Sound.resolve(manifest, "sound/hit")' in copied
    opened.workspace.project.set_target("web")
    enabled = [action.text() for action in opened.actions.children() if action.isEnabled()]
    assert enabled == ["Import Packs from Code…", "Export packs.ts", "Export packs.json"]


@pytest.mark.parametrize("closes", [False, True])
def test_save_writes_the_exports_that_exist_again(studio, closes):
    opened = studio(PACKS)
    game, packs = opened.game, opened.workspace.project.packs
    main(["export", "roc", str(game)])
    main(["export", "json", str(game), "-o", str(game / "web/levels.json")])
    saving = PackSaving(opened.workspace, opened.window)
    packs.set_state(packs.state.add_assets("forest", ["walker"]))
    saving.save(opened.workspace.close if closes else opened.settle)
    assert 'Mesh.clip(manifest, "walker", "Rise")' in (game / "Packs.roc").read_text()
    assert '"walker"' in (game / "web/levels.json").read_text()
    assert not (game / "packs.json").exists()
    assert opened.errors == []


def test_an_export_follows_the_rename_of_a_file_and_its_undo(studio):
    opened = studio(PACKS.replace("crate", "walker"))
    project = opened.workspace.project
    main(["export", "roc", str(opened.game)])
    before = (opened.game / "Packs.roc").read_text()
    PackSaving(opened.workspace, opened.window)
    opened.workspace.do("Rename", stage_rename(project, project.catalogue.get("walker"), "runner"))
    opened.settle()
    assert (opened.game / "Packs.roc").read_text() == before.replace("walker", "runner")
    project.history.undo()
    opened.settle()
    assert (opened.game / "Packs.roc").read_text() == before


def test_in_the_window_the_offer_goes_once_it_is_taken_from_the_menu(tmp_path, open_window):
    view = open_window(write_files(make_game(tmp_path), {"main.roc": SOURCE})).view
    assert list(view.banners.shown) == ["Import Packs…"]
    view.source.import_action.trigger()
    assert not view.banners.shown
