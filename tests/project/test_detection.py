import json
import tomllib
from pathlib import Path

import pytest

from asset_studio.cli.main import main
from asset_studio.project.location import locate
from asset_studio.project.opening import open_game
from asset_studio.project.project import Project
from tests.support.compressed import draco
from tests.support.games import tone, write_files
from tests.support.gltf import png, tri

THREE = '{"dependencies": {"three": "^0.170.0"}}'
GLB, PNG = tri().glb(), png((9, 9, 9), (2, 2))
RELEASES = "https://example.com/rocco-engine/releases/download"


def web(folder, code, *files):
    content = {"glb": GLB, "png": PNG, "wav": tone()}
    media = {path: content.get(path.rpartition(".")[2], "") for path in files}
    return write_files(folder / "g", {"package.json": THREE, "src/main.js": code, **media})


def names(project):
    return [asset.name for asset in project.catalogue.assets]


@pytest.mark.parametrize(
    ("source", "target", "why"),
    [
        ("init = 1", "rocco", "it has a main.roc"),
        (f'app [init] {{ pf: platform "{RELEASES}/v0.6.0-rc.1/platform-A1.tar.zst" }}', "rocco", "main.roc"),
        (
            f'app [init] {{\n\tpf: platform "{RELEASES}/v0.14.1/platform-A.tar.zst",\n}}',
            "rocco-next",
            "v0.14.1",
        ),
        (f'app [init] {{ pf: platform "{RELEASES}/v1.0.0/platform-A.tar.zst" }}', "rocco-next", "v1.0.0"),
        (
            f'app [init] {{ a: "{RELEASES}/v2.0.0/a.tar.zst", pf: platform "../main.roc" }}',
            "rocco",
            "main.roc",
        ),
        (f'# pf: platform "{RELEASES}/v0.9.0/platform-A.tar.zst"', "rocco", "main.roc"),
        ('a = 1\nb = ["#", "image/logo"]', "rocco-next", 'main.roc:2 names "image/logo"'),
        ('b = "shader/${name}"', "rocco-next", "shader/"),
        ('b = "tree" # not "image/logo"', "rocco", "main.roc"),
    ],
)
def test_roc_source_tells_the_release(tmp_path, source, target, why):
    location = locate(write_files(tmp_path, {"main.roc": source, "meshes/a.glb": GLB}))
    project = Project(location)
    assert (project.target.name, location.assets_folder, names(project)) == (target, tmp_path / "assets", [])
    assert why in location.found.sentence
    assert not project.packs.dirty


@pytest.mark.parametrize(
    ("code", "files", "root"),
    [
        ("l.load('/models/a.glb')", ["public/models/a.glb", "assets/old.glb", "dist/models/a.glb"], "public"),
        ("l.load('models/A.glb')", ["static/models/a.glb", "public/icon.png"], "static"),
        ("l.load('assets/a.glb')", ["public/assets/a.glb"], "public"),
        ("assets.loadModel('a.glb'); f('/i.png')", ["public/assets/a.glb", "public/i.png"], "public/assets"),
        ("l.load('./assets/a.glb'); f('i.png')", ["assets/a.glb", "i.png"], "assets"),
        ("l.load('assets/a.glb'); l.load('music/b.wav')", ["assets/a.glb", "music/b.wav"], "."),
        ("l.load('models/' + kind + '.glb')", ["app/models/a.glb", "assets/b.glb"], "app"),
        ("l.load(`${import.meta.env.BASE_URL}models/a.glb`)", ["www/models/a.glb"], "www"),
        ("model('a.glb'); map('b.png')", ["public/models/a.glb", "public/textures/b.png"], "public"),
        ("import a from './assets/m/a.glb?url'", ["src/assets/m/a.glb", "public/vite.png"], "src/assets"),
        ("new URL('../assets/a.glb', import.meta.url)", ["assets/a.glb", "public/a.glb"], "assets"),
        ("l.load('./assets/a.glb')", ["src/assets/a.glb"], "src/assets"),
        ("l.load('models/a.glb')", ["models/a.glb"], "."),
        ("l.load('models/a.glb')", ["public/models/a.glb", "a/models/a.glb", "a/.ship.json"], "public"),
        ("l.load('/a.glb')", ["public/icon.png", "dist/a.glb"], "public"),
        ("l.load('models/a.glb')", ["dist/index.html", "dist/models/a.glb"], "dist"),
        ("l.load('build/assets/a.glb')", ["index.html", "build/assets/a.glb"], "build/assets"),
        ("", ["public/icon.png", "src/assets/a.glb"], "src/assets"),
        ("", ["vite.config.js"], "public"),
        ("", [], "assets"),
    ],
)
def test_a_web_games_root_is_where_its_paths_lead(tmp_path, code, files, root):
    project = Project(locate(game := web(tmp_path, code, *files)))
    assert (project.target.name, project.packs.state.root) == ("web", root)
    assert (project.location.assets_folder, project.packs.path) == (game / root, game / "packs.toml")


def test_a_site_that_is_its_own_root_lists_no_code_packages_or_builds(tmp_path):
    others = [
        "index.html",
        "node_modules/x/a.glb",
        ".cache/a.glb",
        ".env",
        "dist/models/a.glb",
        "tsconfig.json",
    ]
    game = web(tmp_path, "l.load('models/a.glb')", "models/a.glb", "levels/1.json", *others)
    assert names(Project(locate(game))) == ["levels/1.json", "models/a.glb"]
    assert locate(game / "dist").assets_folder == game / "dist"


@pytest.mark.parametrize(
    "package", ['{"dependencies": {"three-way": "1"}}', "[1]", "{", '{"dependencies": 3}']
)
def test_any_other_package_is_no_sign(tmp_path, package):
    location = locate(write_files(tmp_path, {"package.json": package, "public/a.glb": GLB}))
    assert (location.found, location.assets_folder) == (None, tmp_path)


@pytest.mark.parametrize(
    "package",
    [
        '{"devDependencies": {"@types/three": "1"}}',
        '{"dependencies": {"aframe": "1"}}',
        '{"dependencies": {"three": "1",}}',
    ],
)
def test_three_is_seen_wherever_it_is_named(tmp_path, package):
    assert locate(write_files(tmp_path, {"package.json": package})).found.settings.target == "web"


@pytest.mark.parametrize("has_file", [False, True])
def test_every_way_in_opens_the_same_game(tmp_path, monkeypatch, has_file):
    game = web(tmp_path, "l.load('assets/a.glb')", "public/assets/a.glb")
    write_files(game, {"packs.toml": 'target = "web"\nroot = "public"\n'} if has_file else {})
    monkeypatch.chdir(game)
    for given in (None, "public", "public/assets", "public/assets/a.glb", "package.json"):
        project = open_game(given).project
        assert (project.target.name, project.location.root) == ("web", "public")
        assert (project.packs.path, project.location.address) == (Path("packs.toml"), str(game))
    assert open_game("public/assets/a.glb").select == "assets/a.glb"


def test_a_given_target_or_a_file_without_the_keys_opens_as_before(tmp_path):
    game = web(tmp_path, "l.load('a.glb')", "public/a.glb", "assets/b.glb", "assets/worker.js")
    assert names(open_game(str(game), target="web").project) == ["b.glb", "worker.js"]
    write_files(game, {"packs.toml": 'target = "web"\n'})
    project = open_game(str(game)).project
    assert (names(project), project.location.found) == (["b.glb", "worker.js"], None)


def test_a_mistyped_pack_does_not_lose_the_root(tmp_path):
    write_files(tmp_path, {"packs.toml": 'root = "data"\n[packs.a\n', "data/meshes/a.glb": GLB})
    project = Project(locate(tmp_path))
    assert (project.packs.error.code, names(project)) == ("packs-syntax", ["a"])


@pytest.mark.parametrize("inside", ["", "assets/"])
def test_a_build_is_checked_with_the_games_packs(tmp_path, inside):
    packs = 'target = "web"\nroot = "public"\n[packs.p]\nassets = ["m/a.glb"]\n'
    write_files(tmp_path, {"packs.toml": packs, f"dist/{inside}m/a.glb": GLB, "dist/assets/index.js": ""})
    assert locate(tmp_path / "dist", tmp_path / "packs.toml").assets_folder == tmp_path / "dist" / inside


def test_the_first_write_records_what_was_found_and_nothing_of_ours_is_served(tmp_path, capsys):
    code = "loader.setDRACOLoader(new DRACOLoader()); loader.load('assets/models/a.glb')"
    game = web(tmp_path, code, "public/assets/models/a.glb")
    write_files(tmp_path, {"b.glb": draco().glb()})
    assert main(["import", str(tmp_path / "b.glb"), "--into", str(game / "public"), "--pack", "p"]) == 0
    assert capsys.readouterr().err.count("Opened as web, because its package.json has three.") == 1
    assert tomllib.loads((game / "packs.toml").read_text()) == {
        "format": 1,
        "target": "web",
        "root": "public",
        "decoders": ["draco"],
        "packs": {"p": {"assets": ["assets/models/b.glb"]}},
    }
    assert sorted(path.name for path in (game / "public").rglob("*.*")) == ["a.glb", "b.glb"]
    assert b"KHR_draco" in (game / "public/assets/models/b.glb").read_bytes()

    with (game / "packs.toml").open("a") as file:
        file.write('[packs.later]\nassets = ["assets/models/a.glb"]\n')
    assert main(["import", "--undo", "--into", str(game)]) == 0
    state = Project(locate(game)).packs.state
    assert (state.target, state.root, list(state.by_name)) == ("web", "public", ["later"])


def test_a_file_is_judged_by_the_game_that_it_lies_in(tmp_path, capsys):
    game = web(tmp_path, "loader.setDRACOLoader(d); loader.load('a.glb')", "public/a.glb")
    for path in ("public/packed.glb", "art/packed.glb"):
        write_files(game, {path: draco().glb()})
        assert main(["inspect", str(game / path), "--json"]) == 0
        assert json.loads(capsys.readouterr().out)["engine"]["loads"]
        assert open_game(str(game / path)).project.target.traits.decoders == {"draco"}
