"""Tries an installed `asset-studio` on the sample game, beside this checkout's: try_install.py PROGRAM

It needs a display, and works in the current folder.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from PIL import Image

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
    run(program, "--screenshot", "installed.png")
    run(CHECKOUT, "--screenshot", "checkout.png", home="checkout")
    found, wanted = pixels("installed.png"), pixels("checkout.png")
    red, green, blue = np.moveaxis(found, -1, 0)
    require(np.mean((blue > 220) & (blue - red > 50)) > 0.02, "the viewport shows the sky")
    require(np.mean((red > 160) & (green > 110) & (blue < 70)) > 0.003, "it shows Pip's yellow coat")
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
    require({"wedge", "plate"} <= set(run(program, "list", GAME).split()), "import, fix and export run")
    run(program, "check", GAME)


if __name__ == "__main__":
    try_window(sys.argv[1])
    try_commands(sys.argv[1])
