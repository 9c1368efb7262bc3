"""The games and the downloads that the walk goes through."""

import numpy as np

from tests.support.clip_files import clip_file
from tests.support.downloads import download_files, zip_of
from tests.support.fbx import waving_fbx
from tests.support.games import make_game, tone, walker, write_files
from tests.support.gltf import Gltf, box, png
from tests.support.recipes import dancer, studio
from tests.support.repairs import swing
from tests.support.striders import strider

COMMENT = "# The first level."
PACKS = f"""\
format = 1
target = "rocco"

{COMMENT}
[packs.forest]
assets = ["tree", "walker", "sky/day", "flat", "hero"]

[packs.cave]
assets = ["crate", "tree", "sound/hit", "Tree"]

[scenarios.tour]
steps = [["load forest"], ["load cave"], ["unload forest"]]
"""
WEB_PACKS = f"""\
format = 1
target = "web"
root = "assets"

{COMMENT}
[packs.forest]
assets = ["meshes/tree.glb", "meshes/face.glb", "logo.png"]
"""
ROC = 'init = |_| { commands: [Load({ pack: "ice", assets: ["crate"] })] }\n'
SCRIPT = 'new GLTFLoader().load("assets/meshes/crate.glb");\n'


def rocco_game(folder):
    hero, heap = strider("Root"), Gltf()
    for number in range(20):  # more than a page of the grid
        hero.clip(f"Bow{number}", swing(3, "x", 40))
    for at, name in enumerate("abc"):
        heap.node(name=name, mesh=heap.mesh(heap.primitive()), translation=[2 * at, 0, 0])
    more = {"assets/meshes/hero.glb": hero.glb(), "assets/meshes/heap.glb": heap.glb(), "main.roc": ROC}
    return write_files(make_game(folder, PACKS), more)


def game_with_recipes(folder):
    """`walker` has a stored source, and that of `dancer` has changed since it was built."""
    game = write_files(rocco_game(folder), {"art/dancer.glb": dancer()})
    studio("fix", game, "walker", "--with", "height=1.8", "--with", "drop-clips=Slide")
    studio("import", game / "art/dancer.glb", "--into", game, "--with", "height=2")
    return write_files(game, {"art/dancer.glb": dancer("Jump")})


def web_game(folder):
    """It passes the check, so it can ship."""
    face = Gltf()
    face.node(name="face", mesh=face.mesh(face.primitive()))
    face.first_primitive["targets"] = [{"POSITION": face.accessor(np.ones((3, 3), np.float32))}]
    models = {"tree": box(), "crate": box(), "walker": walker(), "face": face}
    files = {f"assets/meshes/{name}.glb": model.glb() for name, model in models.items()}
    files |= {"assets/logo.png": png(), "assets/hit.wav": tone(), "packs.toml": WEB_PACKS}
    return write_files(
        folder / "game", files | {"index.html": '<script src="a.js"></script>', "a.js": SCRIPT}
    )


def new_game(folder):
    (folder / "game/assets").mkdir(parents=True)
    return write_files(folder / "game", {"packs.toml": f"{COMMENT}\nformat = 1\n", "main.roc": ROC})


def downloads(folder):
    files = {
        "moves.glb": clip_file("Hop", "Bow").glb(),
        "gem.glb": box().glb(),
        "cut.glb": box().glb()[:99],
        "wave.fbx": waving_fbx()[0].binary(),
        "kit/rock.glb": box().glb(),
        "kit/step.wav": tone(),
        "kit/License.txt": "License: (Creative Commons Zero, CC0)",
    }
    kit = {path: data for path, data in download_files().items() if "Models" in path or ".txt" in path}
    zip_of(folder / "signs.zip", kit)
    return write_files(folder, files)
