import multiprocessing
import os
import shutil
import signal
import sys
import zipfile
from collections import Counter
from dataclasses import replace
from functools import partial

import pytest

from asset_studio.jobs.background.queue import WorkKind
from asset_studio.jobs.background.updates import Bitmap
from asset_studio.jobs.judging import judge_all
from asset_studio.jobs.workers import pool
from asset_studio.project.catalogue import Status
from asset_studio.project.opening import open_game
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Kind
from asset_studio.ui.pixmaps import Pixmaps
from tests.support.games import make_game, write_files
from tests.support.gltf import box, png, textured_tri

RED, BLUE = (0.8, 0.02, 0.02, 1), (0.02, 0.02, 0.8, 1)
PATIENCE = 60_000


@pytest.fixture
def game(tmp_path):
    return make_game(tmp_path, '[packs.forest]\nassets = ["crate", "tree"]\n')


@pytest.fixture
def jobs(monkeypatch):
    """What the workers were given."""
    given, submit = [], pool.Pool.submit

    def note(self, ticket, *job):
        if not ticket.reply_to:
            given.extend((ticket.work, name) for name in names_in(ticket))
        submit(self, ticket, *job)

    monkeypatch.setattr(pool.Pool, "submit", note)
    return given


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)


def names_in(ticket):
    return [job.asset.name for job in ticket.jobs]


def hue(pixmap):
    """Of what is drawn: red, green or blue."""
    if pixmap is None:
        return None
    image = pixmap.toImage()
    colors = [image.pixelColor(x, image.height() // 2) for x in range(image.width())]
    sums = {
        name: sum(getattr(c, name)() for c in colors if c.alpha() == 255) for name in ("red", "green", "blue")
    }
    return max(sums, key=sums.get)


def collect(signal_):
    heard = []
    signal_.connect(lambda *values: heard.append(values[0] if values else None))
    return heard


def test_a_reopening_gives_the_same_and_reads_only_what_changed(game, open_workspace, settle, until, jobs):
    first = open_workspace(game)
    first.selection.select(["walker"])
    settle(first)
    statuses = {
        asset.name: first.project.catalogue.status(asset.name) for asset in first.project.catalogue.assets
    }
    assert [name for name, status in statuses.items() if status is Status.FAILS] == ["broken", "flat"]
    assert {name for _, name in jobs[:3]} == {"walker", "crate", "tree"}
    until(lambda: first.background.remaining is None)
    first.close()
    assert multiprocessing.active_children() == []

    jobs.clear()
    write_files(game, {"assets/meshes/tree.glb": box(BLUE).glb()})
    second = open_workspace(game)
    until(
        lambda: (
            (hue(second.background.pixmap("crate")), hue(second.background.pixmap("tree"))) == ("red", "blue")
        )
    )
    settle(second)
    assert {name: second.project.catalogue.status(name) for name in statuses} == statuses
    assert second.background.pixmap("broken") is None
    assert Counter(jobs) == {(work, "tree"): 1 for work in WorkKind if work is not WorkKind.FACTS}


def test_it_follows_the_disk(game, open_workspace, settle, until, qtbot):
    workspace = open_workspace(game)
    background, catalogue, meshes = workspace.background, workspace.project.catalogue, game / "assets/meshes"
    workspace.selection.select(["crate"])
    until(lambda: hue(background.pixmap("crate")) == "red")
    settle(workspace)
    touched, rescans = collect(catalogue.touched), collect(catalogue.rescanned)

    # A half-written file fails, and recovers when it is whole.
    whole = box(BLUE).glb()
    (meshes / "crate.glb").write_bytes(whole[: len(whole) // 2])
    until(lambda: catalogue.status("crate") is Status.FAILS)
    assert background.pixmap("crate") is None
    with (meshes / "crate.glb").open("ab") as file:
        file.write(whole[len(whole) // 2 :])
    until(lambda: catalogue.status("crate") is Status.FINE and hue(background.pixmap("crate")) == "blue")

    # A save by deleting and renaming is one reload, even if the app is told of it too.
    for color, seen in ((RED, "red"), (BLUE, "blue")):
        touched.clear()
        (game / "saving").write_bytes(box(color).glb())
        (meshes / "crate.glb").unlink()
        (game / "saving").rename(meshes / "crate.glb")
        background.refresh()
        until(lambda seen=seen: hue(background.pixmap("crate")) == seen)
        qtbot.wait(400)
        assert touched == [{"crate"}] and rescans == []
    assert workspace.selection.current == "crate"
    assert workspace.project.packs.state.holders("crate") == ("forest",)

    (game / "assets/sky/day/py.png").unlink()
    until(lambda: catalogue.status("sky/day") is Status.FAILS)
    (game / "assets/sky/day").rename(game / "assets/sky/dusk")
    (meshes / "tree.glb").rename(meshes / "oak.glb")
    until(lambda: catalogue.status("oak") is Status.FINE and catalogue.status("sky/dusk") is Status.FAILS)
    assert catalogue.get("tree") is catalogue.get("sky/day") is None

    with qtbot.waitSignal(workspace.packs_file_changed, timeout=PATIENCE):
        (game / "packs.toml").write_text("format = 1\n")

    shutil.rmtree(game)
    until(lambda: not catalogue.assets)
    make_game(game.parent)
    until(lambda: catalogue.status("tree") is Status.FINE and hue(background.pixmap("crate")) == "red")


def test_a_side_file_redraws_a_model_that_the_engine_ignores(tmp_path, open_workspace, until):
    write_files(
        tmp_path, {"kit/ship.glb": textured_tri(uri="skin.png").glb(), "kit/skin.png": png((255, 0, 0))}
    )
    workspace = open_workspace(tmp_path)
    until(lambda: hue(workspace.background.pixmap("kit/ship.glb")) == "red")
    assert workspace.project.catalogue.status("kit/ship.glb") is Status.IGNORED
    touched = collect(workspace.project.catalogue.touched)
    write_files(tmp_path, {"kit/skin.png": png((0, 0, 255))})
    until(lambda: hue(workspace.background.pixmap("kit/ship.glb")) == "blue")
    assert "kit/ship.glb" in set().union(*touched)


def test_two_thousand_files_are_one_refresh_and_can_be_cancelled(game, open_workspace, settle, until, qtbot):
    workspace = open_workspace(game)
    background, catalogue = workspace.background, workspace.project.catalogue
    settle(workspace)
    background.set_paused(True)
    touched, rescans = collect(catalogue.touched), collect(catalogue.rescanned)
    data = box().glb()
    write_files(game, {f"assets/meshes/new-{number:04}.glb": data for number in range(2000)})
    until(lambda: len(catalogue.assets) == 2007)
    workspace.selection.select(["new-1500"])
    settle(workspace)
    assert len(rescans) == len(touched) == 1
    assert (catalogue.status("new-1500"), catalogue.status("new-0000")) == (Status.FINE, Status.PENDING)
    assert (background.remaining.left, background.remaining.paused) == (1999, True)
    background.set_paused(False)
    until(lambda: catalogue.status("new-0000") is Status.FINE)


def test_another_target_is_scanned_and_judged_afresh(game, open_workspace, settle):
    workspace = open_workspace(game)
    project = workspace.project
    workspace.background.pixmap("primitive/cube")
    for target, name, status in (
        ("web", "meshes/flat.glb", Status.FINE),
        ("rocco-next", "flat", Status.FAILS),
    ):
        project.set_target(target)
        settle(workspace)
        assert project.catalogue.verdict(name).loads == (status is Status.FINE)
        assert all(project.catalogue.verdict(asset.name) for asset in project.catalogue.assets)


def test_a_target_that_only_this_process_knows_works_in_the_workers(game, open_workspace, settle, until):
    own = replace(get_target("web"), name="our-own")
    workspace = open_workspace(game)
    workspace.project.target = own
    workspace.project.catalogue.set_scan(own.scan(workspace.project.assets))
    until(lambda: hue(workspace.background.pixmap("meshes/crate.glb")) == "red")
    settle(workspace)
    assert workspace.project.catalogue.verdict("meshes/flat.glb").loads


def test_a_zip_is_browsed_and_followed(tmp_path, open_workspace, until):
    def pack(color):
        with zipfile.ZipFile(tmp_path / "kit.zip", "w") as archive:
            archive.writestr("assets/meshes/crate.glb", box(color).glb())
        return box(color).glb()

    pack(RED)
    workspace = open_workspace(tmp_path / "kit.zip")
    until(lambda: hue(workspace.background.pixmap("crate")) == "red")
    data = pack(BLUE)
    until(lambda: hue(workspace.background.pixmap("crate")) == "blue")
    assert workspace.project.assets.load("meshes/crate.glb") == data


def test_a_file_outside_the_game_is_drawn(game, tmp_path, open_workspace, settle):
    write_files(tmp_path / "download", {"a.glb": box(BLUE).glb(), "b.glb": b"broken"})
    workspace, pixmaps = open_workspace(game), []
    for name in ("a.glb", "b.glb"):
        workspace.background.render_file(tmp_path / "download", name, Kind.MESH, pixmaps.append)
    settle(workspace)
    assert {hue(each) for each in pixmaps} == {"blue", None}


@pytest.mark.skipif(sys.platform == "win32", reason="it needs SIGKILL")
def test_a_worker_that_dies_costs_one_asset_until_a_retry(game, open_workspace, settle, monkeypatch):
    submit, victims = pool.Pool.submit, {"crate"}

    def die_on_the_victim(self, ticket, job, limit):
        doomed = victims.intersection(names_in(ticket))
        submit(self, ticket, partial(signal.raise_signal, signal.SIGKILL) if doomed else job, limit)

    monkeypatch.setattr(pool.Pool, "submit", die_on_the_victim)
    workspace = open_workspace(game)
    said, catalogue = collect(workspace.notified), workspace.project.catalogue
    workspace.background.pixmap("crate")
    settle(workspace)
    assert len(said) == 1 and "meshes/crate.glb" in said[0] and "crashed" in said[0]
    assert catalogue.verdict("crate").code == "worker-crashed"
    assert catalogue.status("tree") is Status.FINE
    victims.clear()
    workspace.background.refresh(retry=True)
    settle(workspace)
    assert catalogue.status("crate") is Status.FINE


@pytest.mark.skipif(sys.platform == "win32", reason="it needs SIGKILL")
def test_a_mesh_whose_measuring_dies_still_loads_and_is_not_called_fine(
    game, open_workspace, settle, monkeypatch
):
    submit = pool.Pool.submit

    def die_on_one_look(self, ticket, job, limit):
        doomed = (ticket.work, names_in(ticket)) == (WorkKind.LOOK, ["crate"])
        submit(self, ticket, partial(signal.raise_signal, signal.SIGKILL) if doomed else job, limit)

    monkeypatch.setattr(pool.Pool, "submit", die_on_one_look)
    workspace = open_workspace(game)
    said, catalogue = collect(workspace.notified), workspace.project.catalogue
    settle(workspace)
    assert len(said) == 1 and "meshes/crate.glb" in said[0] and "look was not measured" in said[0]
    assert (catalogue.status("crate"), catalogue.status("tree")) == (Status.LOADS, Status.FINE)


@pytest.fixture
def many_sounds(tmp_path):
    """A game too large for its facts to come with its verdicts, and with no look to measure."""
    data = (make_game(tmp_path / "small") / "assets/sound/hit.wav").read_bytes()
    write_files(tmp_path / "large", {f"assets/sound/{number:03}.wav": data for number in range(300)})
    return tmp_path / "large"


def test_a_large_game_gets_its_verdicts_first_and_then_the_same_facts(
    many_sounds, open_workspace, settle, jobs
):
    workspace = open_workspace(many_sounds)
    settle(workspace)
    catalogue = workspace.project.catalogue
    assert [work for work, _ in jobs].index(WorkKind.FACTS, 2) >= 300
    assert (WorkKind.FACTS, "sound/050") in jobs and (WorkKind.FACTS, "sound/299") not in jobs
    (facts,) = {catalogue.facts(each.name) for each in catalogue.assets}
    assert facts.duration == catalogue.verdict("sound/050").duration > 0


def test_the_verdicts_that_check_left_are_not_made_again(game, open_workspace, settle, jobs):
    judge_all(open_game(str(game), None, None, None).project)
    workspace = open_workspace(game)
    settle(workspace)
    assert WorkKind.VERDICT not in {work for work, _ in jobs}
    catalogue = workspace.project.catalogue
    assert catalogue.facts("crate").triangles == 12 and catalogue.status("crate") is Status.FINE


@pytest.mark.skipif(sys.platform == "win32", reason="it needs SIGKILL")
@pytest.mark.parametrize("work", [WorkKind.VERDICT, WorkKind.FACTS])
def test_a_crash_in_a_batch_is_blamed_on_its_one_file(many_sounds, open_workspace, settle, monkeypatch, work):
    submit, deaths = pool.Pool.submit, []

    def die_on_the_victim(self, ticket, job, limit):
        if ticket.work is work and "sound/020" in names_in(ticket):
            deaths.append(len(ticket.jobs))
            job = partial(signal.raise_signal, signal.SIGKILL)
        submit(self, ticket, job, limit)

    monkeypatch.setattr(pool.Pool, "submit", die_on_the_victim)
    workspace = open_workspace(many_sounds)
    said, catalogue = collect(workspace.notified), workspace.project.catalogue
    settle(workspace)
    assert len(deaths) == 2 and deaths[0] > deaths[1] == 1
    assert len(said) == 1 and "sound/020.wav" in said[0]
    assert catalogue.verdict("sound/020").code == "worker-crashed"
    assert catalogue.counts()[Status.FINE] == 299


def test_a_worker_without_egl_draws_with_qt(game, open_workspace, until, monkeypatch):
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_FILENAMES", os.devnull)
    background = open_workspace(game).background
    until(lambda: hue(background.pixmap("crate")) == "red")


@pytest.mark.skipif(sys.platform != "linux", reason="only there can OpenGL be taken away")
def test_without_opengl_it_says_so_once_and_does_the_rest(game, open_workspace, until, settle, monkeypatch):
    monkeypatch.setenv("__EGL_VENDOR_LIBRARY_FILENAMES", os.devnull)
    for variable in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(variable, raising=False)
    workspace = open_workspace(game)
    said = collect(workspace.notified)
    assert [workspace.background.pixmap(name) for name in ("crate", "tree", "sky/day")] == [None] * 3
    until(lambda: workspace.background.pixmap("sound/hit"))
    settle(workspace)
    assert len(said) == 1 and "no thumbnails" in said[0]
    assert workspace.project.catalogue.status("crate") is Status.FINE


def test_the_pixmaps_in_memory_are_bounded_and_those_missing_are_asked_for_at_once(qapp, qtbot):
    wanted = []
    pixmaps = Pixmaps(None, wanted.append, limit=3 * 70_000)
    for name in "abcd":
        pixmaps.take({name: {128: Bitmap(128, 128, bytes(128 * 128 * 4))}})
        pixmaps.get("a", 128)
    assert [pixmaps.get(name, 120) is not None for name in "abcd"] == [True, False, True, True]
    assert pixmaps.get("d", 64).width() == 128
    qtbot.waitUntil(lambda: not pixmaps.is_asking)
    assert wanted == [[("b", 128), ("d", 64)]]
