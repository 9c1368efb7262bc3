import json

import pytest

from asset_studio.cli.main import main
from asset_studio.core.sources import FolderSource
from tests.support.games import make_game, write_files
from tests.support.gltf import png, textured_tri

NAMES = ["broken", "crate", "flat", "tree", "walker", "sky/day", "sound/hit"]


@pytest.fixture
def game(tmp_path):
    game = make_game(tmp_path, '[packs.forest]\nassets = ["tree", "broken", "sky/day"]\n')
    return write_files(game, {"assets/meshes/old/rock.glb": b""})


@pytest.fixture
def listed(game, capsys):
    def run(*arguments):
        assert main(["list", str(game), *arguments]) == 0
        return capsys.readouterr().out

    return run


def test_names_come_in_the_engines_order_and_no_file_is_read(listed, monkeypatch):
    monkeypatch.delattr(FolderSource, "read")
    assert listed().splitlines() == NAMES
    assert listed("--filter", "kind:mesh is:unused").splitlines() == ["crate", "flat", "walker"]


def test_json(listed):
    assert json.loads(listed("--json", "--filter=-kind:mesh")) == {
        "assets": [
            {"name": "sky/day", "kind": "sky", "path": "sky/day"},
            {"name": "sound/hit", "kind": "sound", "path": "sound/hit.wav"},
        ]
    }


@pytest.mark.parametrize(
    ("search", "names"),
    [
        ("is:failing", ["broken", "flat"]),
        ("is:failing pack:forest", ["broken"]),
        ("tris>5", ["crate", "tree"]),
        ("tris=1", ["flat", "walker"]),
        ("is:skinned rise", ["walker"]),
        ("crtae", ["crate"]),
        ("is:ignored", ["meshes/old/rock.glb"]),
    ],
)
def test_filter(listed, search, names):
    assert listed("--filter", search).splitlines() == names


def test_facts_are_gathered_where_the_cache_holds_only_verdicts(listed):
    listed("--filter", "is:failing")
    assert listed("--filter", "clips=2").splitlines() == ["walker"]


def test_web_lists_paths(listed):
    assert listed("--target", "web", "--filter", "ext:wav").splitlines() == ["sound/hit.wav"]


def test_a_bad_filter_is_bad_usage(game, capsys):
    assert main(["list", str(game), "--filter", "tris>lots"]) == 2
    said = capsys.readouterr()
    assert said.out == "" and "tris>lots" in said.err


def test_a_texture_in_use_is_not_unused(tmp_path, capsys):
    models = {"a.glb": textured_tri(uri="a.png").glb(), "a.png": png(), "b.png": png()}
    write_files(tmp_path / "assets", models)
    write_files(tmp_path, {"packs.toml": 'target = "web"', "main.js": "loader.load('assets/a.glb')"})
    assert main(["list", str(tmp_path), "--filter", "is:unused"]) == 0
    assert capsys.readouterr().out.splitlines() == ["b.png"]
