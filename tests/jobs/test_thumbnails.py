import numpy as np
import pytest

from asset_studio.core.sky import FACES
from asset_studio.core.sources import MemorySource
from asset_studio.jobs.background.worker_jobs import warm_up_job
from asset_studio.jobs.preview.thumbnails import draw_thumbnail, scaled_bitmap
from asset_studio.project.catalogue import builtin_asset
from asset_studio.targets.registry import TARGET_NAMES, get_target
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.offscreen import open_headless
from tests.support.games import tone
from tests.support.gltf import Gltf, box, png, textured_tri
from tests.support.pictures import checker
from tests.support.skies import hdr


def drawn(files, kind, path=None, size=256):
    path = path or next(iter(files))
    thumbnail = draw_thumbnail(
        MemorySource(files), get_target("rocco"), Asset(path, kind, path), open_headless
    )
    bitmap = scaled_bitmap(thumbnail.image, size)
    return bitmap and np.frombuffer(bitmap.data, np.uint8).reshape(bitmap.height, bitmap.width, 4).astype(int)


def test_a_mesh_is_framed_on_nothing():
    pixels = drawn({"crate.glb": box((0.8, 0.02, 0.02, 1), size=300).glb()}, Kind.MESH, size=64)
    red, green, _, alpha = pixels[32, 32]
    assert pixels.shape == (64, 64, 4) and red > 2 * green and alpha == 255
    assert pixels[0, 0, 3] == 0


def test_a_primitive_needs_no_file():
    thumbnail = draw_thumbnail(
        MemorySource({}), get_target("rocco"), builtin_asset("primitive/sphere"), open_headless
    )
    assert thumbnail.image and thumbnail.stamps == {}


def test_a_sky_is_seen_from_inside():
    pixels = drawn({f"day/{face}.png": png((40, 90, 230), (8, 8)) for face in FACES}, Kind.SKY, "day")
    assert np.abs(pixels - (40, 90, 230, 255)).max() < 12


def test_a_sound_is_its_outline():
    loud = drawn({"hit.wav": tone()}, Kind.SOUND)[..., 3]
    empty = drawn({"hit.wav": tone(seconds=0)}, Kind.SOUND)[..., 3]
    assert loud.any(axis=1).sum() > 140 and 0 < empty.any(axis=1).sum() < 12


def test_pixel_art_stays_crisp_and_keeps_its_shape():
    art = np.array([[(0, 0, 0, 255), (255, 255, 255, 255)]], np.uint8)
    pixels = drawn({"art.png": png(art)}, Kind.IMAGE)
    assert pixels.shape == (128, 256, 4)
    assert pixels[64, 126, 0] < 10 and pixels[64, 129, 0] > 245


def test_fine_detail_keeps_its_light():
    assert np.abs(drawn({"dither.png": png(checker(1024))}, Kind.IMAGE, size=64)[..., :3] - 188).max() <= 2


@pytest.mark.parametrize("target", TARGET_NAMES)
def test_the_warm_up_draws_under_any_target(target):
    job = warm_up_job(get_target(target))
    assert draw_thumbnail(job.source, job.target, job.asset, open_headless).image


def test_the_obj_and_hdr_files_of_a_download_have_one():
    model = b"mtllib a.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
    pixels = drawn({"a.OBJ": model, "a.mtl": b"newmtl red\nKd 0.8 0 0\n"}, Kind.FILE)
    red, green, *_ = pixels[pixels[..., 3] == 255].mean(axis=0)
    assert red > 2 * green
    pixels = drawn({"sky.hdr": hdr(np.full((8, 16, 4), (10, 10, 200, 128), np.uint8))}, Kind.FILE)
    assert pixels.shape == (128, 256, 4) and pixels[60, 60, 2] > 2 * pixels[60, 60, 0]
    assert drawn({"main.obj": b"\x7fELF\xff\x00"}, Kind.FILE) is None


@pytest.mark.parametrize("kind", [Kind.MESH, Kind.SKY, Kind.SOUND, Kind.IMAGE])
def test_a_broken_file_has_none(kind):
    assert drawn({"file": b"nonsense"}, kind) is None


def test_an_empty_model_has_none():
    assert drawn({"empty.glb": Gltf().glb()}, Kind.MESH) is None


def test_it_rests_on_a_texture_that_is_not_there_yet():
    source = MemorySource({"m/a.glb": textured_tri(uri="skin.png").glb()})
    thumbnail = draw_thumbnail(source, get_target("rocco"), Asset("a", Kind.MESH, "m/a.glb"), open_headless)
    assert thumbnail.image and thumbnail.stamps["m/skin.png"] is None
