"""Tries an installed `asset-studio` on the sample game, beside this checkout's: try_install.py PROGRAM

It needs a display, and works in the current folder. The tests' builders make the files that it imports.
With `--other-qt`, the window need not match the checkout's pixel for pixel.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.support import cards, compressed, picture_files, sounds
from tests.support.games import write_files
from tests.support.repairs import terrain

CHECKOUT = str(Path(sys.executable).with_name("asset-studio"))
GAME = "installed/data/sample-game"
PLATE_FBX = """; FBX 7.4.0 project file
Objects: {
    Model: 1, "Model::Plate", "Mesh" { }
    Geometry: 2, "Geometry::", "Mesh" {
        Vertices: *9 { a: 0,0,0,100,0,0,0,100,0 }
        PolygonVertexIndex: *3 { a: 0,1,-3 }
    }
}
Connections: {
    C: "OO",1,0
    C: "OO",2,1
}
"""


def require(holds: object, what: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {what}")
    print(f"ok: {what}", flush=True)


def run(program: str, *arguments: str, status: int = 0, home: str = "installed") -> str:
    environment = {**os.environ, "ASSET_STUDIO_HOME": str(Path(home).resolve())}
    environment.pop("ROCCO_ASSETS", None)
    done = subprocess.run([program, *arguments], env=environment, capture_output=True, text=True, timeout=300)
    if done.returncode != status or "Traceback" in done.stderr:
        sys.exit(
            f"FAILED: {program} {' '.join(arguments)} gave {done.returncode}\n{done.stdout}{done.stderr}"
        )
    return done.stdout


def pixels(file: str) -> np.ndarray:
    return np.asarray(Image.open(file).convert("RGB"), int)


def try_window(program: str) -> None:
    windowed = f"{program}-window"
    run(windowed if Path(windowed).exists() else program, "--screenshot", "installed.png")
    found = pixels("installed.png")
    red, green, blue = np.moveaxis(found, -1, 0)
    require(np.mean((blue > 220) & (blue - red > 50)) > 0.02, "the viewport shows the sky")
    require(np.mean((red > 160) & (green > 110) & (blue < 70)) > 0.003, "it shows Pip's yellow coat")
    if "--other-qt" in sys.argv:
        return
    run(CHECKOUT, "--screenshot", "checkout.png", home="checkout")
    wanted = pixels("checkout.png")
    # Only the browser: the status bar shows each copy's own path.
    browser = np.s_[: len(found) * 2 // 3, : found.shape[1] // 6]
    differing = np.mean(np.abs(found[browser] - wanted[browser]).max(axis=-1) > 24)
    require(differing < 0.002, "the browser has the checkout's icons, theme and thumbnails")


def try_commands(program: str) -> None:
    require(run(program, "--version") == run(CHECKOUT, "--version"), "the version is the checkout's")
    pip = f"{GAME}/assets/meshes/pip.glb"
    for each, picture in ((program, "pip.png"), (CHECKOUT, "wanted.png")):
        run(each, "render", pip, "--clip", "Wave", "--time", "1", "-o", picture)
    require(np.abs(pixels("pip.png") - pixels("wanted.png")).mean() < 0.5, "render draws the same picture")
    report = json.loads(run(program, "check", GAME, "--json", status=1, home="no-cache"))
    require(sum(not asset["loads"] for asset in report["assets"]) == 2, "check finds the two refused files")
    Path("wedge.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    Path("plate.fbx").write_text(PLATE_FBX)
    run(program, "import", "wedge.obj", "plate.fbx", "--into", GAME)
    run(program, "fix", GAME)
    run(program, "export", "roc", GAME)
    require({"wedge", "plate"} <= set(run(program, "list", GAME).split()), "an OBJ and an FBX are imported")
    run(program, "check", GAME)


def try_libraries(program: str) -> None:
    """Each is imported on first use, so only a file that needs it shows that it is there and fits."""
    grey = np.full((8, 8, 3), 128, np.uint8)
    files = {
        "draco.glb": compressed.draco().glb(),
        "meshopt.glb": compressed.meshopt_packed().glb(),
        "basis.glb": picture_files.ktx2_tri(scheme=2).glb(),
        "leaf.glb": cards.one_card(cards.disc()).glb(),
        "hills.glb": terrain(260).glb(),
        "song.mp3": sounds.encoded(sounds.sine(), "MP3"),
        "ring.flac": sounds.flac_with("ARTIST=Test"),
    }
    write_files(Path("kit"), files)
    Path("native/assets/meshes").mkdir(parents=True)
    report = json.loads(run(program, "import", "kit", "--into", "native", "--lossy", "--json"))
    applied = {repair for each in report["assets"] for repair in each["applied"]}
    require(sum(each["loads"] for each in report["assets"]) == len(files), "meshes and sounds are decoded")
    require({"simplify", "cut-outs"} <= applied, "a mesh is simplified, and a leaf cut out")
    pictures = {
        "light.exr": picture_files.exr_of(grey),
        "photo.avif": picture_files.saved(grey, "AVIF"),
        "logo.svg": picture_files.svg(),
    }
    write_files(Path(), pictures)
    run(program, "render", *pictures, "-o", "drawn/")
    require(len(list(Path("drawn").iterdir())) == len(pictures), "EXR, AVIF and SVG are read")
    run(program, "native", "--select", "sound/song", "--screenshot", "sound.png")

    page = {
        "index.html": '<img src="/logo.svg"><script type="module" src="/src/main.ts"></script>',
        "src/main.ts": 'import "./more.js";\nconst url: string = "/hills.glb";\nloader.load(url);',
        "src/more.js": 'loader.load("/leaf.glb");',
        "packs.toml": 'format = 1\ntarget = "web"\nroot = "public"\ndecoders = ["draco", "meshopt"]',
    }
    used = ("hills.glb", "leaf.glb", "logo.svg")
    write_files(
        Path("site"), page | {f"public/{name}": (files | pictures)[name] for name in (*used, "song.mp3")}
    )
    report = json.loads(run(program, "ship", "site", "-o", "shipped", "--lossy", "--json"))
    require({each["name"] for each in report["assets"]} == set(used), "HTML, JS and TS are read")
    require(report["after"] < report["before"] / 4, "a web game ships smaller")


if __name__ == "__main__":
    try_window(sys.argv[1])
    try_commands(sys.argv[1])
    try_libraries(sys.argv[1])
