"""Frames a second and the first picture at 1280x720, beside F3D."""

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.pose import pose_at
from asset_studio.render import layout
from asset_studio.render.camera import Camera
from asset_studio.render.headless import Headless
from asset_studio.render.prepared import PreparedModel, prepare
from asset_studio.render.quality import Quality
from asset_studio.render.scene import Item, Overlay, RenderScene, Side
from asset_studio.render.sky import prepare_sky
from benchmarks import f3d_peer
from benchmarks.harness import Row, main
from benchmarks.rendering import F3D, race, render_commands

MODELS = ("Knight", "CesiumMan", "AnisotropyStrengthTest")
SIZE = (1280, 720)
SECONDS = 2.0


def run(corpus: Path) -> list[Row]:
    root = corpus / "game" / "assets"
    assets = Assets(root)
    staged = RenderScene(sky=prepare_sky(assets.load_sky("sky/beach")), overlays=Overlay.GRID)
    rows = []
    with Headless() as headless:
        for name in MODELS:
            file = root / "meshes" / f"{name}.glb"
            prepared = prepare(assets.load_model(f"meshes/{name}.glb"))
            rows += [*rate_rows(headless, prepared, staged, file), first_picture_row(file)]
    return rows


def rate_rows(headless: Headless, prepared: PreparedModel, staged: RenderScene, file: Path) -> list[Row]:
    plain, peer = our_rate(headless, prepared, RenderScene(shadow=False), Quality.FAST), f3d_rate(file)
    what = f"{file.stem}, {'playing and ' if prepared.model.animations else ''}orbiting, like settings"
    rows = [Row(what, plain, peer, "fps", "F3D", "2x or more", plain >= 2 * peer)]
    # The goal is Knight's, and only Knight shows the lower qualities.
    has_goal = file.stem == "Knight"
    for quality in Quality if has_goal else [Quality.FULL]:
        rate = our_rate(headless, prepared, staged, quality)
        what = f"{file.stem}, with sky, shadow and grid, {quality.name.lower()}"
        goal = ("2x or more", rate >= 2 * peer) if has_goal and quality is Quality.FULL else ("", None)
        rows.append(Row(what, rate, peer, "fps", "F3D, plain", *goal))
    return rows


def first_picture_row(file: Path) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        ours, peer = race(3, *render_commands([file], SIZE, Path(folder)))
    what = f"{file.stem}, first picture of a new process"
    return Row(what, ours, peer, "s", "F3D", "at most 0.75", ours <= 0.75 * peer)


def our_rate(
    headless: Headless,
    prepared: PreparedModel,
    setting: RenderScene,
    quality: Quality,
    seconds: float = SECONDS,
) -> float:
    clip = next(iter(prepared.model.animations), None)

    def scene_at(number: int) -> RenderScene:
        pose = pose_at(prepared.model, clip, number / 30 % clip.duration) if clip else prepared.rest
        return replace(setting, sides=(Side((Item(prepared, pose),)),))

    camera = layout.frame(scene_at(0), Camera(), SIZE)
    with headless.current(SIZE) as (renderer, framebuffer):

        def frame(number: int) -> None:
            renderer.draw(scene_at(number), camera.orbited(number / 90, 0), SIZE, framebuffer, quality)
            renderer.finish()

        return f3d_peer.frame_rate(frame, seconds)


def f3d_rate(file: Path) -> float:
    command = [sys.executable, F3D, "frames", *map(str, SIZE), str(SECONDS), str(file)]
    return float(subprocess.run(command, capture_output=True, check=True, text=True).stdout)


if __name__ == "__main__":
    main(run)
