"""Frames a second of the grid of clips at 1280x720, beside one clip alone in the same picture."""

from pathlib import Path

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.pose import pose_at
from asset_studio.render import layout
from asset_studio.render.camera import Camera
from asset_studio.render.headless import Headless
from asset_studio.render.prepared import PreparedModel, prepare
from asset_studio.render.quality import Quality
from asset_studio.render.scene import Item, RenderScene, Side
from benchmarks import f3d_peer
from benchmarks.frame_rate import SECONDS, SIZE
from benchmarks.harness import Row, main

TILINGS = ((4, 2), (4, 3))


def run(corpus: Path) -> list[Row]:
    prepared = prepare(Assets(corpus / "game" / "assets").load_model("meshes/Knight.glb"))
    with Headless() as headless:
        alone = rate(headless, prepared, 1, 1)
        return [
            Row(
                f"Knight, {across * down} clips at once",
                rate(headless, prepared, across, down),
                alone,
                "fps",
                "one clip",
            )
            for across, down in TILINGS
        ]


def rate(headless: Headless, prepared: PreparedModel, columns: int, rows: int) -> float:
    clips = prepared.model.animations[: columns * rows]

    def scene_at(number: int) -> RenderScene:
        poses = (pose_at(prepared.model, clip, number / 30 % (clip.duration or 1)) for clip in clips)
        return RenderScene(tuple(Side((Item(prepared, pose),)) for pose in poses), shadow=False, rows=rows)

    camera = layout.frame(scene_at(0), Camera(), SIZE)
    with headless.current(SIZE) as (renderer, framebuffer):

        def frame(number: int) -> None:
            renderer.draw(scene_at(number), camera, SIZE, framebuffer, Quality.FAST)
            renderer.finish()

        return f3d_peer.frame_rate(frame, SECONDS)


if __name__ == "__main__":
    main(run)
