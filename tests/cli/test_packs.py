import json
import tomllib

import pytest

from asset_studio.cli.main import main
from tests.support.games import make_game, write_files

SOURCE = """launch = |_| { ..Launch.default, capacity: { ..Launch.default.capacity, meshes: 200 } }
init = |config| {
	assets = if config.assets.contains("tree") ["tree", "sky/day"] else []
	[Load({ pack: "forest", assets }), Load({ pack: "a\\"b \\u(1b)", assets: ["\\${x}"] })]
}
"""
MINE = """# My notes
format = 1

[packs.forest] # the first level
assets = ["crate"]

[packs.menu]
assets = []

[scenarios.start]
steps = [["load menu"]]
"""


@pytest.fixture
def game(tmp_path):
    return write_files(make_game(tmp_path), {"main.roc": SOURCE})


def run(game, *flags):
    return main(["packs", "import", str(game), *flags])


def saved(game):
    return tomllib.loads((game / "packs.toml").read_text())


def test_it_writes_the_packs_and_capacities(game, capsys):
    assert run(game, "--target", "rocco-next") == 0
    assert saved(game) == {
        "format": 1,
        "target": "rocco-next",
        "capacity": {"meshes": 200},
        "packs": {"forest": {"assets": ["tree", "sky/day"]}, 'a"b \x1b': {"assets": ["${x}"]}},
    }
    assert "\x1b" not in capsys.readouterr().out


def test_it_keeps_what_the_source_does_not_name_and_a_second_run_changes_nothing(game, capsys):
    write_files(game, {"packs.toml": MINE})
    assert run(game) == 0
    assert 'adds "tree", "sky/day" and drops "crate"' in capsys.readouterr().out
    text = (game / "packs.toml").read_text()
    assert "# My notes" in text and "# the first level" in text
    assert saved(game)["packs"]["forest"]["assets"] == ["tree", "sky/day"]
    assert "menu" in saved(game)["packs"] and "start" in saved(game)["scenarios"]
    assert run(game, "--json") == 0
    report = json.loads(capsys.readouterr().out)
    assert ({pack["change"] for pack in report["packs"]}, report["written"]) == ({"same"}, False)


def test_keep_only_adds(game):
    write_files(game, {"packs.toml": MINE})
    assert run(game, "--keep") == 0
    assert saved(game)["packs"]["forest"]["assets"] == ["crate"]
    assert len(saved(game)["packs"]) == 3


def test_a_dry_run_writes_nothing(game, capsys):
    assert run(game, "--dry-run") == 0
    assert "forest" in capsys.readouterr().out
    assert not (game / "packs.toml").exists()


def test_another_packs_file(game, tmp_path):
    assert run(game, "--packs", str(tmp_path / "packs.toml")) == 0
    assert "forest" in saved(tmp_path)["packs"]
    assert not (game / "packs.toml").exists()


def test_a_load_that_cannot_be_worked_out_is_listed_and_the_rest_imported(game, capsys):
    write_files(game, {"Zones.roc": "\n\nenter = |zone| Load(zone)\n"})
    assert run(game) == 1
    assert "Zones.roc:3" in capsys.readouterr().out
    assert "forest" in saved(game)["packs"]


def test_a_packs_file_that_does_not_parse_is_left_alone(game):
    write_files(game, {"packs.toml": "[packs"})
    assert run(game) == 2
    assert (game / "packs.toml").read_text() == "[packs"


def test_no_source_or_a_web_game_is_an_error(game, capsys):
    assert run(game, "--target", "web") == 2
    (game / "main.roc").unlink()
    assert run(game) == 2
    assert "main.roc" in capsys.readouterr().err
    assert not (game / "packs.toml").exists()
