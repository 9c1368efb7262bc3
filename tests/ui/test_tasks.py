"""Work on threads: it keeps off the catalogue, and a bug in it leaves nothing busy."""

import threading

import pytest

from asset_studio.jobs.importing.trials import Trials
from asset_studio.project.catalogue import Catalogue, Status
from tests.support.games import make_game, write_files
from tests.support.gltf import box


@pytest.fixture
def logged_faults(caplog):
    """The exceptions that were logged since the last call. Others would fail the test."""

    def take():
        faults = [record.exc_info[0] for record in caplog.records if record.exc_info]
        caplog.clear()
        return faults

    return take


def test_a_bug_in_a_dialog_s_job_leaves_it_usable(tmp_path, open_window, settle, monkeypatch, logged_faults):
    window = open_window(make_game(tmp_path))
    window.workspace.repair_requested.emit(["flat"])
    dialog = window.view.repairs.dialog
    settle(dialog)
    with monkeypatch.context() as patch:
        patch.setattr("asset_studio.ui.repair.dialog.stage_fix", lambda *_: 1 / 0)
        dialog.go_button.click()
        settle(dialog)
    assert logged_faults() == [ZeroDivisionError]
    assert dialog.body.isEnabled() and dialog.go_button.isEnabled() and dialog.bar.isHidden()
    dialog.go_button.click()
    settle(window)
    assert window.workspace.project.catalogue.status("flat") is Status.FINE


def test_a_bug_in_one_trial_leaves_the_others_to_be_tried(
    qtbot, tmp_path, open_window, settle, monkeypatch, logged_faults
):
    try_out = Trials.try_out

    def faulty(self, conversion, *rest):
        return 1 / 0 if conversion.candidate.stem == "a" else try_out(self, conversion, *rest)

    monkeypatch.setattr(Trials, "try_out", faulty)
    kit = write_files(tmp_path / "kit", {"a.glb": box().glb(), "b.glb": box().glb()})
    window = open_window(make_game(tmp_path))
    window.workspace.import_requested.emit([str(kit)])
    dialog = window.view.importing.dialog
    tiles = dialog.tiles
    qtbot.waitUntil(
        lambda: list(map(tiles.status, tiles.tiles)) == [Status.FAILS, Status.FINE], timeout=60_000
    )
    settle(dialog.trial_queue)
    assert logged_faults() == [ZeroDivisionError]
    assert "ZeroDivisionError" in dialog.details.report.text


def test_problems_are_found_in_a_snapshot_of_the_catalogue(tmp_path, open_window, settle, monkeypatch):
    elsewhere, verdict = set(), Catalogue.verdict

    def note(self, name):
        if threading.current_thread() is not threading.main_thread():
            elsewhere.add(self)
        return verdict(self, name)

    monkeypatch.setattr(Catalogue, "verdict", note)
    game = make_game(tmp_path, '[packs.all]\nassets = ["flat", "tree"]\n')
    window = open_window(game)
    problems = window.view.rehearsal.problems

    def failing():
        return {each.subject for group in problems.model.groups for each in group.problems if each.fails}

    assert failing() == {"broken", "flat"}
    write_files(game, {"assets/meshes/flat.glb": box().glb()})
    window.workspace.background.refresh()
    settle(window)
    assert failing() == {"broken"}
    assert elsewhere and window.workspace.project.catalogue not in elsewhere
