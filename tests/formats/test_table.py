"""Every format that is read is read by every command, and by previews and thumbnails."""

import json

import numpy as np
import pytest

from asset_studio.cli.main import main
from asset_studio.core.assets import Assets
from asset_studio.core.images import Image, decode_image
from asset_studio.formats.kind import Kind
from asset_studio.formats.reading import Reading
from asset_studio.formats.table import BY_SUFFIX, FORMATS, Format, kind_of, suffix_of
from asset_studio.jobs.preview.loading import load_preview
from asset_studio.jobs.preview.previews import ImagePreview, MeshPreview
from asset_studio.jobs.preview.thumbnails import draw_thumbnail
from asset_studio.targets import Asset, get_target
from asset_studio.ui.offscreen import open_headless
from tests.support import picture_files as files
from tests.support import skies
from tests.support.games import write_files
from tests.support.gltf import png, tri

RED = (255, 0, 0, 255)
MODELS = {
    "a.OBJ": b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2\n",
    "a.shape": b"a format of this test's own",
}
PICTURES = {
    "a.tga": png(RED, (6, 3), "TGA"),
    "a.hdr": skies.hdr(np.full((3, 6, 4), (255, 0, 0, 136), np.uint8), packed=False),
    "a.exr": files.exr({"R": 255, "G": 0, "B": 0}, (6, 3)),
    "a.dds": files.dds(files.bc1_block(0xF800) * 2, (6, 3)),
    "a.ktx2": files.ktx2([files.uastc_block(RED) * 2], (6, 3)),
    "a.basis": files.basis(files.uastc_block(RED) * 2, (6, 3)),
    "a.psd": files.psd(np.moveaxis(np.full((3, 6, 4), RED, np.uint8), 2, 0)),
    "a.svg": files.svg(),
    "a.swatch": b"another",
}


@pytest.fixture(autouse=True)
def two_new_rows(monkeypatch):
    shape = Format((".shape",), Kind.MESH, lambda _: Reading(tri().glb(), ("Its lines were dropped.",)))
    swatch = Format((".swatch",), Kind.IMAGE, lambda _: Reading(Image(np.full((3, 6, 4), RED, np.uint8))))
    monkeypatch.setitem(BY_SUFFIX, ".shape", shape)
    monkeypatch.setitem(BY_SUFFIX, ".swatch", swatch)


@pytest.fixture
def file(tmp_path, request):
    write_files(tmp_path / "kit", {request.param: (MODELS | PICTURES)[request.param]})
    (tmp_path / "game/assets").mkdir(parents=True)
    return tmp_path / "kit" / request.param


def rendered(file):
    output = file.parent / "out.png"
    assert (
        main(["render", str(file), "-o", str(output), "--size", "48x48", "--background", "transparent"]) == 0
    )
    return decode_image(output.read_bytes()).pixels


@pytest.mark.parametrize("file", MODELS, indirect=True)
def test_a_model_is_inspected_with_its_losses_and_rendered(file, capsys):
    assert main(["inspect", str(file), "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["kind"], found["pose"]["max"], found["engine"]["loads"]) == ("mesh", [1, 1, 0], False)
    [loss] = [each["message"] for each in found["advice"] if each["code"] == "conversion-loss"]
    assert "lines" in loss
    assert 0.05 < (rendered(file)[..., 3] > 0).mean() < 0.6


@pytest.mark.parametrize("file", PICTURES, indirect=True)
def test_a_picture_is_inspected_and_rendered_in_its_own_shape(file, capsys):
    assert main(["inspect", str(file), "--json"]) == 0
    image = json.loads(capsys.readouterr().out)["image"]
    assert (image["width"], image["height"]) == (6, 3)
    pixels = rendered(file)
    assert pixels[..., 3].any(axis=1).tolist() == [False] * 12 + [True] * 24 + [False] * 12
    assert pixels[24, 24, 0] > 250 > 200 > pixels[24, 24, 1]


@pytest.mark.parametrize("file", MODELS | PICTURES, indirect=True)
def test_it_has_a_preview_and_a_thumbnail_though_no_engine_lists_it(file):
    assets, target = Assets(file.parent), get_target("web")
    asset = Asset(file.name, kind_of(file.name), file.name)
    assert asset.kind is Kind.FILE
    preview = load_preview(assets, target, asset.name, asset)
    assert isinstance(preview, MeshPreview if file.name in MODELS else ImagePreview)
    assert preview.error is None
    assert (
        decode_image(draw_thumbnail(assets.source, target, asset, open_headless).image).pixels[..., 3].any()
    )


@pytest.mark.slow
@pytest.mark.parametrize("file", MODELS | PICTURES, indirect=True)
def test_it_is_imported_in_a_format_that_games_load(file):
    game = file.parents[1] / "game"
    as_image = ["--as", "image"] * (file.name in PICTURES)
    assert main(["import", str(file), "--into", str(game), "--target", "web", *as_image]) == 0
    written = [each.relative_to(game).as_posix() for each in game.glob("assets/*/*")]
    assert written == ["assets/models/a.glb" if file.name in MODELS else "assets/images/a.png"]


def test_text_is_passed_over_by_import_and_avif_keeps_its_released_kind(tmp_path, capsys):
    write_files(
        tmp_path, {"kit/a.json": b"{}", "kit/log/a.txt": b"a", "kit/b.png": png(), "game/assets/c.avif": b""}
    )
    assert (
        main(["import", str(tmp_path / "kit"), "--into", str(tmp_path / "game"), "--target", "web", "--json"])
        == 0
    )
    assert [each["kind"] for each in json.loads(capsys.readouterr().out)["assets"]] == ["image"]
    assert {kind_of(name) for name in ("a.json", "c.avif", "d.svg")} == {Kind.FILE}


def test_a_sound_has_no_picture_to_render(tmp_path, capsys):
    write_files(tmp_path, {"a.wav": b"RIFF"})
    assert main(["render", str(tmp_path / "a.wav"), "-o", str(tmp_path / "out.png")]) == 1
    assert "it is a sound" in capsys.readouterr().err


def test_a_format_that_is_not_read_is_named_with_what_to_do(tmp_path, capsys):
    write_files(tmp_path, {"a.tif": png(format="TIFF")})
    assert main(["inspect", str(tmp_path / "a.tif"), "--json"]) == 1
    assert (
        json.loads(capsys.readouterr().out)["error"] == "a.tif: TIF files cannot be read. Save it as a PNG."
    )


def test_no_suffix_has_two_rows_and_each_unread_format_says_what_to_do():
    suffixes = [suffix for each in FORMATS for suffix in each.suffixes]
    assert len(set(suffixes)) == len(suffixes)
    assert [
        each.suffixes for each in FORMATS if not (each.read or each.remedy or each.for_games or each.is_text)
    ] == []


@pytest.mark.parametrize(("path", "suffix"), [("a/B.GLB", ".glb"), ("a.b/c", ""), ("a/.glb", ".glb")])
def test_suffixes(path, suffix):
    assert suffix_of(path) == suffix
