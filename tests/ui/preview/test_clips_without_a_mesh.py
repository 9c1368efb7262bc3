import numpy as np

from asset_studio.core.assets import Assets
from asset_studio.core.images import decode_image
from asset_studio.jobs.preview.thumbnails import draw_thumbnail
from asset_studio.targets import Asset, Kind, get_target
from asset_studio.ui.offscreen import open_headless
from tests.support.games import write_files
from tests.support.gltf import Gltf
from tests.support.previews import open_studio  # noqa: F401


def arm():
    """One bone of 2 m that points up, and is swung to point along -x. A camera's node lies far away."""
    gltf = Gltf()
    gltf.json["nodes"] = [{"children": [1]}, {"translation": [0, 2, 0]}, {"translation": [90, 0, 0]}]
    gltf.json["scenes"][0]["nodes"] = [0, 2]
    gltf.clip("swing", (0, "rotation", [0, 1], [[0, 0, 0, 1], [0, 0, 0.5**0.5, 0.5**0.5]]))
    return gltf.glb()


def test_it_plays_at_once_as_a_skeleton_that_fills_the_view(open_studio):  # noqa: F811
    studio = open_studio("arm", {"meshes/arm.glb": arm()})
    assert studio.playback.playing
    studio.playback.stop()
    studio.viewport.frame()
    studio.settle()
    assert (studio.colour_at((0, 1, 0)), studio.colour_at((-0.5, 0.5, 0))) == ("cyan", "grey")
    assert studio.spot((0, 0, 0)).y() - studio.spot((0, 2, 0)).y() > studio.viewport.height() / 2
    studio.playback.seek(0.5)
    studio.settle()
    assert (studio.colour_at((0, 1, 0)), studio.colour_at((-0.5, 0.5, 0))) == ("grey", "cyan")


def test_its_thumbnail_shows_the_skeleton_in_motion(tmp_path):
    write_files(tmp_path, {"arm.glb": arm()})
    record = draw_thumbnail(
        Assets(tmp_path).source, get_target(), Asset("arm", Kind.MESH, "arm.glb"), open_headless
    )
    rows, columns = np.nonzero(decode_image(record.image).pixels[..., 3] > 128)
    assert np.ptp(rows) > 2 * np.ptp(columns) > 80
