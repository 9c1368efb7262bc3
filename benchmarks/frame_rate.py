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
    plain = RenderScene(shadow=False)
    default = RenderScene(sky=prepare_sky(assets.load_sky("sky/beach")), overlays=Overlay.GRID)
    rows = []
    with Headless() as headless:
        for name in MODELS:
            file = root / "meshes" / f"{name}.glb"
            prepared = prepare(assets.load_model(f"meshes/{name}.glb"))
            ours, peer = our_rate(headless, prepared, plain, Quality.FAST), f3d_rate(file)
            what = f"{name}, {'playing and ' if prepared.model.animations else ''}orbiting"
            rows.append(
                Row(f"{what}, like settings", ours, peer, "fps", "F3D", "2x or more", ours >= 2 * peer)
            )
            for quality in Quality:
                rate = our_rate(headless, prepared, default, quality)
                rows.append(
                    Row(f"{name}, with sky, shadow and grid, {quality.name.lower()}", rate, None, "fps")
                )
            with tempfile.TemporaryDirectory() as folder:
                ours, peer = race(3, *render_commands([file], SIZE, Path(folder)))
            rows.append(
                Row(
                    f"{name}, first picture of a new process",
                    ours,
                    peer,
                    "s",
                    "F3D",
                    "1x or less",
                    ours <= peer,
                )
            )
    return rows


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
