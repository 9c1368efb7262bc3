"""What a game's folder and the studio's own folders hold: good examples, and what reads each."""

import io
import json
import tempfile
from contextlib import contextmanager, redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path
from unittest import mock

from asset_studio.cli.main import main
from asset_studio.core.errors import AssetError
from asset_studio.core.sources import MemorySource
from asset_studio.core.web_build import WebBuildSource
from asset_studio.jobs.ship.record import read_record
from asset_studio.project.credits.page import credits_page
from asset_studio.project.library.document import LibraryDocument
from asset_studio.project.listing import SHIPPED_MARK
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.project.recipes.reader import read_recipes
from asset_studio.project.recipes.writer import write_recipes
from asset_studio.project.source.code import game_code
from asset_studio.project.web_root import web_settings
from asset_studio.repair.registry import REPAIRS
from asset_studio.repair.request import RecipeStep
from tests.support.games import write_files
from tests.support.gltf import box

ASSETS_TOML = b"""\
format = 1

# The player.
[assets.hero]
source = "art/hero.fbx"
steps = ["height=1.8", "turn=x:-90,y:180", "drop-clips=Idle*"]
lossy = true
only = ["weld"]
favourite = true
tags = ["cast", "act 1"]
credit = { author = "A. Maker", licence = "CC-BY-4.0", from = "Kit", url = "https://example.org/kit" }
built = { path = "meshes/hero.glb", recipe = "ab", inputs = { "art/hero.fbx" = "cd" }, in_place = false }

[assets."sky/day"]
faces = ["a.png", "b.png", "c.png", "d.png", "e.png", "f.png"]
exposure = -1.5
size = 512

[searches]
heavy = "tris>5000"
"""
LIBRARY_JSON = json.dumps(
    {
        "format": 1,
        "places": ["/kits", "/more.zip"],
        "favourites": ["/kits/a.glb", "/kits/b.glb"],
        "tags": {"/kits/a.glb": ["cast", "Tree"]},
        "searches": {"heavy": "tris>5000"},
    }
).encode()
BUILD_TABLE = b"""\
var dirs = [["/", "assets"], ["/assets", "meshes"]];
var files = [["/assets/meshes/a.glb", 0, 4], ["/assets/sky/day/px.png", 4, 4], ["/assets/b.ogg", 4, 9]];
"""
JS = b"""\
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import level from "./level.json";
import logo from "../assets/logo.png?url";
const BASE = "assets/" + `models/`, names = ["tree", "rock"], table = { hero: "hero.glb", ...more };
const loader = new GLTFLoader().setPath(BASE).setDRACOLoader(new DRACOLoader());
for (const name of names) loader.load(`${name}.glb`, (gltf) => scene.add(gltf.scene));
async function fetchModel(file = table.hero) { return await loader.loadAsync(file); }
class Level { static sky = "assets/sky/";
  load(id) { fetch(new URL(`../assets/l${id}.json`, import.meta.url)); } }
names.map((each) => fetchModel(each ? each + ".glb" : "Gone.glb")); /* "old.glb" */
new CubeTextureLoader().setPath(Level.sky).load(["px", "nx"].map((face) => face + ".png"));
"""
TS = b"""\
enum Model { Tree = "assets/models/tree.glb", Rock = "assets/models/rock.glb" }
const FILES = { logo: "/assets/logo.png" } as const satisfies Record<string, string>;
export function load<T extends keyof typeof FILES>(key: T, base: string = "assets/"): Promise<void> {
  const all = import.meta.glob("../assets/models/*.glb");
  return new GLTFLoader().loadAsync(Model.Tree!).then(() => new Audio(`${base}hit.${key}`));
}
"""
HTML = b"""\
<!doctype html><base href="./"><link rel="icon" href="assets/logo.png?v=2">
<style>body { background: url("assets/logo.png") }</style>
<script type="importmap">{"imports": {"three": "https://example.org/three.js"}}</script>
<img src='assets/l&#111;go.png' srcset="assets/logo.png 2x, assets/gone.png 1x"
  style="mask: url(assets/a.svg)">
<model-viewer src=assets/models/tree.glb></model-viewer><!-- <img src="old.png"> -->
<script type="module">fetch("assets/level.json"); new GLTFLoader().load("assets/models/tree%20.glb")</script>
"""
CSS = b"""@import "a.css"; /* url(old.png) */ a { cursor: url( '../assets/logo.png#x' ), url(data:,) }"""
LEVEL = b"""{"sky": "sky/px.png", "things": [{"model": "models\\/tree.glb"}, {"model": "../gone.glb"}]}"""
_WEB_GAME = {
    "packs.toml": 'target = "web"\nroot = "assets"\n[packs.all]\nassets = ["level.json"]\n',
    "src/start.js": 'new GLTFLoader().load("assets/models/tree.glb")',
    **dict.fromkeys(("assets/models/tree.glb", "assets/logo.png", "assets/sky/px.png"), b""),
}


@contextmanager
def _folder_with(files):
    with tempfile.TemporaryDirectory() as folder:
        yield write_files(Path(folder), files)


def read_assets_toml(data):
    """What reads must take an edit too."""
    snapshot = read_recipes(data, "assets.toml")
    book = snapshot.state
    for recipe in book.entries.values():
        with suppress(AssetError):
            [step.value for step in recipe.steps]
    credits_page({name: recipe.credit for name, recipe in book.entries.items()}).encode()
    changes = {
        name: recipe.with_labels(replace(recipe.labels, tags=("new",)))
        for name, recipe in book.entries.items()
    }
    written = write_recipes(snapshot, book.updated(changes), "assets.toml")
    entries = read_recipes(written.data, "assets.toml").state.entries
    assert all(entries[name].labels.tags == ("new",) for name in changes)


def step_seeds():
    return [f"{each.code}={each.value.example}".encode() for each in REPAIRS if each.value]


def read_step(data):
    step = RecipeStep.parse(data.decode())
    if step.value is not None and step.file:
        assert step.with_file("other.glb").file == "other.glb"


def read_library(data):
    with (
        _folder_with({"library.json": data}) as folder,
        mock.patch(f"{LibraryDocument.__module__}.data_folder", lambda: folder),
    ):
        document = LibraryDocument()
        document.change_tags(["/kits/a.glb"], ["new"])
        assert LibraryDocument().state == document.state


def ship_record_seeds():
    files = {"assets/a.glb": box().glb(), "packs.toml": 'target = "web"\n[packs.all]\nassets = ["a.glb"]\n'}
    with _folder_with(files) as game, redirect_stdout(io.StringIO()):
        assert main(["ship", str(game), "-o", str(game / "release")]) == 0
        return [(game / "release" / SHIPPED_MARK).read_bytes()]


def read_ship_record(data):
    with _folder_with({SHIPPED_MARK: data}) as folder:
        read_record(folder)


def read_build(table):
    source = WebBuildSource(MemorySource({"index.data.js": table, "index.data": bytes(9)}), "assets")
    source.entries("")
    for path in source.walk():
        assert len(source.read(path)) == source.stamp(path)[1]


def read_web_game(path, data):
    with _folder_with(_WEB_GAME | {path: data}) as game:
        web_settings(game)
        code = game_code(Project(locate(game)))
        assert "models/tree.glb" in code.mentions(), "the script beside it was not read"
        list(code.findings()), code.outside_root(), code.packs()
