"""The keys root, base_url, ignore and decoders of packs.toml, and a pack's budget."""

import json
from dataclasses import replace

import pytest

from asset_studio.cli.main import main
from asset_studio.core import AssetError
from asset_studio.project.documents.format import Precedence
from asset_studio.project.listing import is_match
from asset_studio.project.location import locate
from asset_studio.project.packs.budget import parse_budget
from asset_studio.project.packs.document import PackDocument
from asset_studio.project.packs.reader import read_packs
from asset_studio.project.packs.recovery import Recovery
from asset_studio.project.project import Project
from tests.support.compressed import draco, meshopt_packed
from tests.support.games import make_game, write_files
from tests.support.gltf import tri
from tests.support.picture_files import ktx2_tri

WEB = 'target = "web"\nroot = "public"\n'


def answer(capsys, *arguments):
    main([*map(str, arguments), "--json"])
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("text", "size"),
    [("5 MB", 5_000_000), ("1.5mb", 1_500_000), ("2 KiB", 2048), ("900", 900), ("1 GB", 10**9)],
)
def test_a_budget_keeps_its_spelling(text, size):
    budget = parse_budget(text)
    assert (budget.text, budget.bytes) == (text, size)


@pytest.mark.parametrize(
    "line",
    [
        *('root = "../other"', 'root = "/srv"', "root = 'C:\\a'", "root = 1", "base_url = []"),
        *('ignore = "*.psd"', "ignore = [1]", 'decoders = ["zip"]'),
        *('packs.a.budget = "five"', "packs.a.budget = -1", "packs.a.budget = true"),
    ],
)
def test_a_bad_value_is_named(line):
    with pytest.raises(AssetError, match=line.split()[0]):
        read_packs(line.encode())


@pytest.mark.parametrize("line", ['target = "WEB"', 'decoders = ["Meshopt"]'])
def test_a_misspelt_choice_is_told_the_near_one(line):
    with pytest.raises(AssetError) as raised:
        read_packs(line.encode())
    assert line.lower() in raised.value.remedy


@pytest.mark.parametrize(
    ("pattern", "matched", "unmatched"),
    [
        ("**/*.psd", ["a.psd", "x/y/a.psd"], ["a.psd.png"]),
        ("*.psd", ["a.psd", "x/a.psd"], ["psd"]),
        ("raw", ["raw", "raw/a", "x/raw/y/a"], ["draw/a"]),
        ("/raw/", ["raw/x/a"], ["raw", "x/raw/a"]),
        ("raw/**", ["raw/a", "raw/x/a"], ["raw", "x/raw/a"]),
        ("./m/*.glb", ["m/a.glb"], ["m/x/a.glb", "x/m/a.glb"]),
        ("m/**/old-?.glb", ["m/old-1.glb", "m/x/y/old-2.glb"], ["m/old-10.glb"]),
        ("/[old]/", ["[old]/a"], ["old/a"]),
        ("", [], ["a"]),
    ],
)
def test_patterns_are_those_of_gitignore(pattern, matched, unmatched):
    assert [path for path in (*matched, *unmatched) if is_match(pattern, path)] == matched


def test_settings_outlast_a_merge_a_crash_and_an_undo(tmp_path):
    before = '# mine\nignore = ["a"]\n\n[packs.p]\nassets = []\nbudget = "1 MB"  # tight\n'
    path = write_files(tmp_path, {"packs.toml": before}) / "packs.toml"
    packs, lost = PackDocument(path), Recovery(str(path))
    edited = replace(packs.state, root="public", base_url="/", ignore=("a", "b"), decoders=("ktx2",))
    lost.keeper(edited.rename_pack("p", "q").set_budget("q", None), packs.base)()
    lost.close()

    path.write_text(before.replace('["a"]', '["c", "a"]'))
    packs.reread()
    unsaved = Recovery(str(path)).find()
    undo = packs.edit(unsaved.applied_to(packs, Precedence.OURS).state).apply()
    unsaved.discard()
    packs.save()
    saved = read_packs(path.read_bytes()).state
    assert (saved.root, saved.base_url, saved.ignore, saved.decoders) == (
        "public",
        "/",
        ("c", "a", "b"),
        ("ktx2",),
    )
    assert saved.pack("q").budget is None
    undo.apply()
    packs.save()
    assert path.read_text() == before.replace('["a"]', '["c", "a"]')


def test_ignored_files_are_no_assets_and_an_import_does_not_replace_them(tmp_path, capsys):
    game = make_game(tmp_path, 'ignore = ["broken.*", "meshes/flat.glb", "*.psd"]\n')
    write_files(tmp_path, {"game/assets/a.psd": "", "flat.glb": tri().glb()})
    catalogue, flat = Project(locate(game)).catalogue, (game / "assets/meshes/flat.glb").read_bytes()
    assert [each.name for each in catalogue.assets] == ["crate", "tree", "walker", "sky/day", "sound/hit"]
    assert not catalogue.ignored
    assert main(["check", str(game)]) == 0
    main(["import", str(tmp_path / "flat.glb"), "--into", str(game)])
    assert (game / "assets/meshes/flat.glb").read_bytes() == flat


@pytest.mark.parametrize(("base", "url"), [("assets", "assets/a.glb"), ("/", "/a.glb"), ("", "a.glb")])
def test_events_give_served_urls(tmp_path, capsys, base, url):
    packs = f'{WEB}base_url = "{base}"\n[packs.p]\nassets = ["a.glb"]\n'
    write_files(tmp_path, {"packs.toml": packs, "public/a.glb": tri().glb()})
    step = answer(capsys, "simulate", tmp_path, "load p")["steps"][0]
    assert [event["url"] for event in step["events"]] == [url]


def test_a_model_loads_with_its_decoder_and_is_then_left_compressed(tmp_path, capsys):
    models = {"draco": draco().glb(), "ktx2": ktx2_tri().glb(), "meshopt": meshopt_packed().glb()}
    write_files(tmp_path / "public", {f"{name}.glb": data for name, data in models.items()})
    for decoders in ([], ["draco"], ["ktx2", "meshopt"]):
        write_files(tmp_path, {"packs.toml": f"{WEB}decoders = {decoders}\n"})
        loading = [each for each in answer(capsys, "check", tmp_path)["assets"] if each["loads"]]
        assert [(each["name"], each["advice"]) for each in loading] == [
            (f"{name}.glb", []) for name in decoders
        ]
    assert main(["fix", str(tmp_path)]) == 0
    changed = [
        name for name, data in models.items() if (tmp_path / f"public/{name}.glb").read_bytes() != data
    ]
    assert changed == ["draco"]
