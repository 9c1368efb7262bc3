"""A new engine is one folder and one line in the registry: every command and the window then serve it."""

import json

import pytest

from asset_studio.cli.main import main
from asset_studio.project.catalogue import Status
from asset_studio.targets.registry import TARGETS, get_target
from tests.support.games import tone, write_files
from tests.support.gltf import box, tri
from tests.support.previews import Studio, drawn
from tests.support.toy_engine import ToyTarget

PACKS = 'target = "toy"\n[packs.shelf]\nassets = ["thing:flag", "thing:crate", "thing:flog"]\n'


@pytest.fixture
def game(tmp_path, monkeypatch):
    monkeypatch.setitem(TARGETS, "toy", ToyTarget)
    things = {"assets/things/flag.glb": tri().glb(), "assets/things/crate.glb": box().glb()}
    write_files(tmp_path / "game", things | {"packs.toml": PACKS.encode()})
    yield tmp_path / "game"
    get_target.cache_clear()


@pytest.fixture
def run(capsys):
    return lambda *words: (main(list(map(str, words))), capsys.readouterr().out)


def test_check_speaks_in_the_engines_words_with_its_codes_and_remedies(game, run):
    status, said = run("check", game)
    assert status == 1
    assert "It has too many triangles [too-detailed]" in said
    assert "Make it plainer." in said
    assert 'Did you mean "thing:flag"?' in said
    assert "1 load, 0 load with notes, 1 fall over" in said


def test_list_inspect_and_simulate(game, run):
    assert run("list", game)[1].split() == ["thing:crate", "thing:flag"]
    assert "toy: falls over" in run("inspect", game / "assets/things/crate.glb")[1]
    [step] = json.loads(run("simulate", game, "load shelf", "--json")[1])["steps"]
    assert [entry["url"] for entry in step["manifests"][0]["entries"]] == ["toy://thing:flag", "", ""]
    assert step["log"][0] == "thing:crate falls over: it has too many triangles"


def test_import_puts_a_model_where_the_engine_looks_and_leaves_out_what_it_cannot_load(game, run, tmp_path):
    write_files(tmp_path / "kit", {"sign.obj": b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "beep.wav": tone()})
    _, said = run("import", tmp_path / "kit", "--into", game, "--pack", "shelf")
    assert "the toy loads only models" in said.lower()
    assert (game / "assets/things/sign.glb").is_file()
    assert '"thing:sign"' in (game / "packs.toml").read_text()


def test_the_window_judges_previews_and_rehearses(game, open_window, settle):
    studio = Studio(open_window(game, select="thing:flag"), game, settle)
    catalogue = studio.project.catalogue
    assert [catalogue.status(f"thing:{name}") for name in ("flag", "crate")] == [Status.FINE, Status.FAILS]
    assert studio.window.view.toolbar.counts[Status.FAILS].text() == "1 falls over"
    assert drawn(studio.picture()).any()
    studio.project.rehearsal.set_loaded(["shelf"], True)
    studio.select("thing:crate")
    assert [line.code for line in studio.project.rehearsal.run.log] == ["failed", "missing"]
