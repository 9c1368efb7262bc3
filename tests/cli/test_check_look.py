import json

import pytest

from asset_studio.cli.main import main
from tests.support.games import make_game, write_files
from tests.support.gltf import Gltf


@pytest.fixture
def game(tmp_path):
    """Of two equal triangles, rocco paints the second in the first one's colour."""
    pair = Gltf()
    for place, color in enumerate(([1, 0, 0, 1], [0, 0, 1, 1])):
        material = pair.add(
            "materials", name=f"paint {place}", pbrMetallicRoughness={"baseColorFactor": color}
        )
        pair.node(mesh=pair.mesh(pair.primitive(material=material)), translation=[2 * place, 0, 0])
    game = make_game(tmp_path, '[packs.a]\nassets = ["crate"]\n')
    for name in ("broken", "flat"):
        (game / f"assets/meshes/{name}.glb").unlink()
    return write_files(game, {"assets/meshes/pair.glb": pair.glb()})


@pytest.fixture
def run(capsys):
    return lambda *arguments: (main(list(map(str, arguments))), capsys.readouterr().out)


def test_only_a_check_of_the_look_fails_on_it(game, run):
    status, text = run("check", game, "--json")
    assert status == 0 and not any("look" in each for each in json.loads(text)["assets"])
    assert run("check", game, "--look", "--packed-only")[0] == 0
    status, text = run("check", game, "--look")
    assert status == 1 and "WRONG  pair: 50% differs" in text and "5 fine, 1 look wrong" in text
    assert text.count("[one-material]") == 1


def test_check_list_and_inspect_agree(game, run, monkeypatch):
    looks = {
        each["name"]: each["look"] for each in json.loads(run("check", game, "--look", "--json")[1])["assets"]
    }
    assert looks["pair"]["difference"] == pytest.approx(0.5, abs=0.02) and looks["sound/hit"] is None
    assert run("list", game, "--filter", "is:looks-wrong")[1].split() == ["pair"]
    monkeypatch.chdir(game)
    assert json.loads(run("inspect", "assets/meshes/pair.glb", "--json")[1])["look"] == looks["pair"]


@pytest.mark.parametrize(
    ("search", "names"),
    [
        ("is:notes", ["pair"]),
        ("is:fine kind:mesh", ["crate", "tree", "walker"]),
        ("is:l kind:mesh", ["crate", "pair", "tree", "walker"]),
        ("is:f", []),
        ("is:s", ["walker"]),
    ],
)
def test_the_older_filters_keep_their_meaning(game, run, search, names):
    assert run("list", game, "--filter", search)[1].split() == names


def test_an_asset_exported_over_its_recipe_is_stale(game, run):
    file = game / "assets/meshes/crate.glb"
    exported = file.read_bytes()
    assert run("fix", game, "crate", "--with", "scale=2")[0] == 0
    assert run("list", game, "--filter", "is:stale")[1] == ""
    file.write_bytes(exported)
    assert run("list", game, "--filter", "is:stale")[1].split() == ["crate"]
