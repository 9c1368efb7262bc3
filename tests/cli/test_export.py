import json
import tomllib

import pytest

from asset_studio.cli.main import main
from tests.support.games import make_game, write_files

PACKS = """format = 1
[packs."My Forest"]
assets = ["tree", "sky/day", "tree"]
[packs.empty]
assets = []
"""
FILES = {"roc": "Packs.roc", "json": "packs.json"}


@pytest.fixture
def game(tmp_path):
    return make_game(tmp_path, PACKS)


def check(game, capsys):
    capsys.readouterr()
    status = main(["check", str(game), "--packed-only", "--json"])
    advice = json.loads(capsys.readouterr().out)["advice"]
    return status, [each for each in advice if each["code"].startswith(("export-", "roc-"))]


def test_an_export_imports_as_the_same_packs(game):
    assert main(["export", "roc", str(game)]) == 0
    (game / "packs.toml").unlink()
    assert main(["packs", "import", str(game)]) == 0
    packs = tomllib.loads((game / "packs.toml").read_text())["packs"]
    assert list(packs.items()) == list(tomllib.loads(PACKS)["packs"].items())


def test_json_holds_paths_and_moments(tmp_path, capsys):
    packs = 'target = "web"\n[packs.boot]\nassets = ["meshes/tree.glb"]\nmoment = "game"\n'
    game = make_game(tmp_path, packs)
    assert main(["export", "json", str(game), "-o", "-"]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "generator": "asset-studio",
        "format": 1,
        "packs": {"boot": {"moment": "game", "assets": ["meshes/tree.glb"]}},
    }
    assert main(["export", "roc", str(game)]) == 2
    assert sorted(path.name for path in game.iterdir()) == ["assets", "packs.toml"]


@pytest.mark.parametrize("form", FILES)
@pytest.mark.parametrize("mine", [b"Packs := [].{}\n", b'{"packs": {}}', b"", b"x\xff\xfe"])
def test_a_file_that_it_did_not_write_is_never_overwritten(game, form, mine):
    write_files(game, {FILES[form]: mine})
    assert main(["export", form, str(game)]) == 2
    assert (game / FILES[form]).read_bytes() == mine


@pytest.mark.parametrize("form", FILES)
def test_check_fails_until_a_stale_export_is_written_again(game, form, capsys):
    main(["export", form, str(game)])
    assert check(game, capsys) == (0, [])
    write_files(game, {"packs.toml": PACKS.replace('"tree", "sky/day"', '"sky/day", "tree"')})
    status, advice = check(game, capsys)
    assert (status, [each["code"] for each in advice]) == (1, ["export-out-of-date"])
    assert FILES[form] in advice[0]["message"]
    assert main(["export", form, str(game)]) == 0
    assert check(game, capsys) == (0, [])


@pytest.mark.parametrize("form", FILES)
def test_a_reformatted_export_is_current_and_left_alone(game, form, capsys):
    main(["export", form, str(game)])
    path = game / FILES[form]
    reformatted = path.read_bytes().replace(b'["', b'[\n    "').replace(b"\n", b"\r\n")
    path.write_bytes(reformatted)
    assert check(game, capsys) == (0, [])
    assert main(["export", form, str(game)]) == 0
    assert path.read_bytes() == reformatted


def test_an_export_elsewhere_is_found_again_or_checked_by_name(game, tmp_path):
    assert main(["export", "roc", str(game), "-o", str(game / "src" / "Levels.roc")]) == 0
    assert main(["export", "roc", str(game), "-o", str(game / "not a module.roc")]) == 2
    elsewhere = ["export", "json", str(game), "-o", f"{tmp_path}/web/"]
    assert [main([*elsewhere, "--check"]), main(elsewhere), main([*elsewhere, "--check"])] == [1, 0, 0]
    write_files(game, {"packs.toml": PACKS + "[packs.more]\n"})
    assert main([*elsewhere, "--check"]) == 1
    assert main(["export", "roc", str(game)]) == 0
    assert "Levels := [].{" in (text := (game / "src" / "Levels.roc").read_text()) and "more =" in text
    assert not (game / "Packs.roc").exists()


def test_without_a_packs_file_nothing_is_written(tmp_path):
    game = make_game(tmp_path)
    assert main(["export", "roc", str(game)]) == 2
    assert not (game / "Packs.roc").exists()


def test_drift_is_advice_with_its_place(game, capsys):
    source = """launch = |_| { ..Launch.default, capacity: { ..Launch.default.capacity, skies: 3 } }
init = |_| [
	Load({ pack: "My Forest", assets: ["tree", "crate"] }),
	Load({ pack: "cave", assets: [] }),
]
"""
    write_files(game, {"main.roc": source})
    status, advice = check(game, capsys)
    assert (status, {each["code"] for each in advice}) == (0, {"roc-drift"})
    wanted = [
        'main.roc:3: pack "My Forest" adds "crate" and drops "sky/day"',
        'main.roc:4: pack "cave" is not in packs.toml',
        'main.roc: no Load names pack "empty"',
        "main.roc: capacity.skies is 3 in the game and 16 in packs.toml",
    ]
    assert all(each["message"].startswith(start) for each, start in zip(advice, wanted, strict=True))


def test_a_load_that_cannot_be_read_may_be_any_pack(game, capsys):
    write_files(game, {"main.roc": 'step = |m| [Load({ pack: "empty", assets: [] }), Load(m.next)]'})
    assert [each["code"] for each in check(game, capsys)[1]] == ["roc-unreadable"]


def test_an_export_that_was_saved_again_as_utf_16_is_still_held_to_the_packs(game, capsys):
    main(["export", "json", str(game)])
    (game / "packs.json").write_bytes((game / "packs.json").read_bytes().decode().encode("utf-16"))
    assert check(game, capsys) == (0, [])
    write_files(game, {"packs.toml": PACKS.replace("sky/day", "crate")})
    assert [each["code"] for each in check(game, capsys)[1]] == ["export-out-of-date"]


def test_a_game_that_loads_from_its_export_has_no_drift(game, capsys):
    write_files(game, {"main.roc": "import Packs\ninit = |_| [Load(Packs.my_forest)]\n"})
    main(["export", "roc", str(game)])
    assert check(game, capsys) == (0, [])
    write_files(game, {"packs.toml": PACKS.replace("sky/day", "crate")})
    assert [each["code"] for each in check(game, capsys)[1]] == ["export-out-of-date"]


def test_an_export_does_not_hide_a_hand_written_load_that_differs(game, capsys):
    write_files(game, {"main.roc": 'init = |_| [Load({ pack: "My Forest", assets: ["tree"] })]'})
    main(["export", "roc", str(game)])
    (advice,) = check(game, capsys)[1]
    assert advice["message"].startswith('main.roc:1: pack "My Forest" drops "sky/day"')


WITHOUT_IDS = """# Written by Asset Studio from packs.toml. The next export replaces any edit made here.
# In the game: import Packs, then Load(Packs.my_forest).
Packs := [].{
	my_forest : { pack : Str, assets : List(Str) }
	my_forest = { pack: "My Forest", assets: ["tree", "sky/day", "tree"] }

	empty : { pack : Str, assets : List(Str) }
	empty = { pack: "empty", assets: [] }
}
"""


def test_a_module_of_the_last_release_passes_and_keeps_its_definitions_when_written_again(game, capsys):
    write_files(game, {"Packs.roc": WITHOUT_IDS})
    assert check(game, capsys) == (0, [])
    assert main(["export", "roc", str(game), "--check"]) == 0
    assert main(["export", "roc", str(game)]) == 0
    assert set(WITHOUT_IDS.splitlines()) < set((game / "Packs.roc").read_text().splitlines())
    write_files(game, {"Packs.roc": WITHOUT_IDS.replace("sky/day", "crate")})
    assert check(game, capsys)[0] == 1


def test_the_module_follows_a_meshs_clips(game, capsys):
    write_files(game, {"packs.toml": '[packs.cast]\nassets = ["walker"]\n'})
    main(["export", "roc", str(game)])
    assert 'walker_rise: Mesh.clip(manifest, "walker", "Rise"),' in (game / "Packs.roc").read_text()
    mesh = game / "assets/meshes/walker.glb"
    mesh.write_bytes(mesh.read_bytes().replace(b'"Rise"', b'"Lift"'))
    assert [each["code"] for each in check(game, capsys)[1]] == ["export-out-of-date"]


@pytest.mark.parametrize(
    ("packages", "more", "mesh"),
    [
        ('m: "../packages/mesh/main.roc", ', "", ["import m.Mesh"]),
        ('geo: "https://example.org/x.tar.zst", ', "import geo.Mesh as M\n", ["import geo.Mesh"]),
        ('# mesh: "mesh/main.roc",\n', "", []),
    ],
)
def test_the_module_imports_only_from_packages_that_the_game_has(game, packages, more, mesh):
    header = f'# A game.\napp [init] {{ {packages}engine: platform "platform/main.roc" }}\n{more}'
    write_files(game, {"main.roc": header, "packs.toml": '[packs.a]\nassets = ["tree", "sound/hit"]\n'})
    main(["export", "roc", str(game)])
    text = (game / "Packs.roc").read_text()
    imports = [line for line in text.splitlines() if line.startswith("import")]
    assert imports == [*mesh, "import engine.Sound", "import engine.Vocabulary exposing [Manifest]"]
    assert ("Mesh.resolve" in text) == bool(mesh)
