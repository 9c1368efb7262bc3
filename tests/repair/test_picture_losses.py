"""What a picture's file holds is honoured or named, on import and in every repair."""

import io
import json
import struct

import numpy as np
import PIL.Image
import PIL.ImageOps
import pytest

from asset_studio.cli.main import main
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.images import decode_image, image_size
from asset_studio.core.sky import FACES
from tests.support import skies
from tests.support.games import write_files
from tests.support.gltf import png, textured_tri
from tests.support.picture_files import (
    BLUE,
    CORNERS,
    RED,
    animated,
    dds,
    exr,
    exr_of,
    ktx2,
    ktx2_tri,
    png_of,
    saved,
    swapped_profile,
    uastc_block,
)

pytestmark = pytest.mark.slow

TILES = CORNERS[..., :3].repeat(16, axis=0).repeat(32, axis=1)
DEEP = png_of(8, 16, 2, [bytes(48)] * 8)


@pytest.fixture
def run(tmp_path, capsys):
    """Imports the files, or fixes a game of them. Gives the first report, and that asset's place."""

    def run_(command, files, *flags, target="rocco-next"):
        (game := tmp_path / "game/assets").mkdir(parents=True)
        write_files(game if command == "fix" else tmp_path / "kit", files)
        places = [game] if command == "fix" else [tmp_path / "kit", "--into", game]
        main([command, *map(str, places), "--target", target, "--json", *flags])
        report = json.loads(capsys.readouterr().out)["assets"][0]
        path = report.get("path") or next(iter(files))
        return report, next((each for each in (game / path, game.parent / path) if each.exists()), None)

    return run_


def texture(path):
    return decode_model(path.read_bytes()).pictures[0].image


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP", "AVIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_picture_is_turned_as_pillow_turns_it(form, orientation):
    data = saved(TILES, form, orientation)
    expected = PIL.ImageOps.exif_transpose(PIL.Image.open(io.BytesIO(data))).convert("RGBA")
    assert np.array_equal(decode_image(data).pixels, expected)
    assert image_size(data) == expected.size


@pytest.mark.parametrize("form", ["JPEG", "PNG", "WEBP"])
def test_a_turned_picture_is_imported_upright_for_an_engine_that_reads_no_tag(run, form):
    xmp = {"xmp": b'<x tiff:Orientation="6"/>'}
    _, path = run("import", {f"a.{form.lower()}": saved(TILES, form, 6, **xmp)}, "--as", "image")
    with PIL.Image.open(path) as stored:
        assert (stored.size, stored.getexif().get(0x0112, 1)) == ((32, 64), 1)
        assert np.abs(np.subtract(stored.getpixel((4, 4)), BLUE[:3])).max() < 8


@pytest.mark.parametrize(("form", "size"), [("JPEG", (32, 64)), ("WEBP", (64, 32))])
def test_a_texture_is_stored_as_three_js_shows_it_and_its_tag_is_named(run, form, size):
    report, path = run(
        "import", {"a.glb": textured_tri(saved(TILES, form, 6), f"image/{form.lower()}").glb()}
    )
    assert (texture(path).format, texture(path).width, texture(path).height) == ("PNG", *size)
    assert "EXIF orientation" in report["losses"][0]


@pytest.mark.parametrize(
    ("depth", "color", "row", "clear", "grey"),
    [
        (1, 0, b"\x80", b"\0\1", 255),
        (1, 0, b"\x40", b"\0\0", 0),
        (2, 0, b"\x90", b"\0\2", 170),
        (4, 0, b"\xf5", b"\0\x0f", 255),
        (8, 0, b"\7\x08", b"\0\7", 7),
        (16, 0, b"\7\1\7\2", b"\7\1", 7),
        (8, 2, b"\7\7\7\7\7\x08", b"\0\7" * 3, 7),
        (16, 2, b"\7\1" * 5 + b"\7\2", b"\7\1" * 3, 7),
        (2, 3, b"\x40", b"\xff\0", 7),
    ],
)
def test_the_clear_colour_of_a_png_is_matched_exactly_at_every_depth(depth, color, row, clear, grey):
    palette = {"PLTE": b"\7" * 6} if color == 3 else {}
    pixels = decode_image(png_of(2, depth, color, [row], **palette, tRNS=clear)).pixels
    assert (pixels[0, :, 3].tolist(), pixels[0, 0, :3].tolist()) == ([0, 255], [grey] * 3)


LOSSES = {
    "gif": (animated("GIF"), "frames"),
    "webp": (animated("WEBP"), "frames"),
    "apng": (animated("PNG"), "frames"),
    "16-bit": (DEEP, "8 bits"),
    "gamma": (png_of(8, 8, 0, [bytes(8)] * 8, gAMA=struct.pack(">I", 100000)), "gamma"),
    "cmyk": (saved(PIL.Image.new("CMYK", (8, 8)), "JPEG"), "CMYK"),
}


@pytest.mark.parametrize("kind", LOSSES)
@pytest.mark.parametrize("inside", ["image", "mesh", "sky"])
def test_scaling_names_what_else_it_drops(run, kind, inside):
    data, word = LOSSES[kind]
    files = {
        "image": {"images/a.png": data},
        "mesh": {"meshes/a.glb": textured_tri(data).glb()},
        "sky": {f"sky/a/{face}.png": data for face in FACES},
    }
    report, _ = run("fix", files[inside], "--with", "cap-textures=4")
    assert sum(word in loss for loss in report["losses"]) == 1


@pytest.mark.parametrize(("name", "kind"), [("a.gif", "gif"), ("a.webp", "webp"), ("a.jpg", "cmyk")])
@pytest.mark.parametrize("target", ["rocco-next", "web"])
def test_import_names_a_loss_only_where_it_converts(run, name, kind, target):
    data, word = LOSSES[kind]
    report, path = run("import", {name: data}, target=target)
    assert (path.read_bytes() == data, word in str(report["losses"])) == (target == "web", target != "web")


def test_resaving_keeps_the_colour_space_and_names_the_frames(run):
    broken = bytearray(
        png_of(1, 8, 0, [b"\0"], gAMA=b"\0\1\x86\xa0", acTL=struct.pack(">II", 2, 0), fdAT=bytes(4))
    )
    broken[-1] ^= 1
    report, path = run("fix", {"images/a.png": bytes(broken)})
    assert report["applied"] == ["resave-png"] and "frames" in report["losses"][0]
    assert b"gAMA\0\1\x86\xa0" in path.read_bytes()


def test_baking_names_what_its_textures_drop(run):
    gltf = textured_tri(DEEP)
    gltf.node(mesh=gltf.mesh(gltf.primitive(material=gltf.add("materials"))))
    report, _ = run("fix", {"meshes/a.glb": gltf.glb()}, "--with", "bake-materials")
    assert "8 bits" in str(report["losses"])


def test_a_colour_profile_is_applied_to_an_image(run):
    data = saved(PIL.Image.new("RGB", (8, 8), RED[:3]), "WEBP", lossless=True, icc_profile=swapped_profile())
    report, path = run("import", {"a.webp": data})
    assert tuple(decode_image(path.read_bytes()).pixels[0, 0]) == BLUE
    assert "colour profile" in report["losses"][0]


def test_a_colour_profile_is_ignored_in_a_model_as_gltf_demands(run):
    data = saved(PIL.Image.new("RGB", (8, 8), RED[:3]), "WEBP", lossless=True, icc_profile=swapped_profile())
    report, path = run("import", {"a.glb": textured_tri(data, "image/webp").glb()})
    assert (tuple(texture(path).pixels[0, 0]), report["losses"]) == (RED, [])


def test_a_sound_picture_of_a_rare_kind_is_not_called_damaged():
    twelve_bits = png(RED, format="JPEG").replace(b"\xff\xc0\0\x11\x08", b"\xff\xc1\0\x11\x0c")
    bitmap = bytearray(png(RED, format="BMP"))
    bitmap[30] = 5  # its pixels are a PNG
    for data in (twelve_bits, bytes(bitmap)):
        with pytest.raises(AssetError) as caught:
            decode_image(data)
        assert caught.value.code == "unread-picture"


@pytest.mark.parametrize("target", ["rocco", "rocco-next", "web"])
@pytest.mark.parametrize("required", [True, False])
def test_a_model_with_ktx2_is_imported_textured(run, target, required):
    report, path = run("import", {"a.glb": ktx2_tri(required=required).glb()}, target=target)
    assert report["loads"] and "decode-ktx2" in report["applied"]
    assert (texture(path).format, tuple(texture(path).pixels[0, 0])) == ("PNG", RED)
    assert b"basisu" not in path.read_bytes() and b"KTX" not in path.read_bytes()


def test_ktx2_in_a_side_file_and_in_an_extension_is_decoded_too(run):
    gltf = ktx2_tri()
    coat = {"KHR_texture_basisu": {"source": gltf.add("images", uri="coat.ktx2")}}
    slot = {"clearcoatTexture": {"index": gltf.add("textures", extensions=coat)}}
    gltf.json["materials"][0]["extensions"] = {"KHR_materials_clearcoat": slot}
    report, path = run("import", {"a.glb": gltf.glb(), "coat.ktx2": ktx2([uastc_block(BLUE)])}, target="web")
    assert report["loads"] and path.read_bytes().count(b"\x89PNG") == 2


@pytest.mark.parametrize(("required", "color"), [(False, BLUE), (True, RED)])
def test_a_fallback_is_drawn_and_kept_unless_ktx2_is_required(run, required, color):
    data = ktx2_tri(required=required, fallback=png(BLUE)).glb()
    assert tuple(decode_model(data).pictures[0].image.pixels[0, 0]) == color
    report, path = run("import", {"a.glb": data}, target="web")
    assert (tuple(texture(path).pixels[0, 0]), "decode-ktx2" in report["applied"]) == (color, required)


def test_a_model_whose_ktx2_is_not_read_is_left_out_for_that(run):
    report, _ = run("import", {"a.glb": ktx2_tri(vk_format=157).glb()}, target="web")
    assert not report["loads"] and "ASTC" in str(report["unrepaired"])


def test_of_several_stand_ins_for_a_texture_the_one_that_games_load_is_taken(run):
    files = {"a.glb": textured_tri(uri="wood.psd").glb(), "wood.dds": dds(bytes(8)), "wood.png": png(RED)}
    _, path = run("import", files)
    assert tuple(texture(path).pixels[0, 0]) == RED


def test_avif_goes_into_a_web_game_as_it_is(run):
    data = saved(TILES[:, :32], "AVIF")
    _, path = run("import", {"a.avif": data}, target="web")
    assert (path.name, path.read_bytes()) == ("a.avif", data)


def test_a_cubemap_is_imported_as_the_sky_that_it_is(run):
    faces = skies.faces(16)
    body = b"".join(faces[face].tobytes() for face in FACES)
    report, path = run(
        "import", {"a.dds": dds(body, (16, 16), cube=True, masks=(255, 255 << 8, 255 << 16, 0), bits=24)}
    )
    assert (report["kind"], report["losses"], report["unrepaired"]) == ("sky", [], [])
    for face in FACES:
        assert np.array_equal(decode_image((path / f"{face}.png").read_bytes()).pixels[..., :3], faces[face])


@pytest.mark.parametrize(
    ("data", "kind"),
    [(exr_of(skies.panorama()), "sky"), (exr({"Y": 1}, (16, 9)), "image")],
    ids=["2:1", "16:9"],
)
def test_an_exr_is_a_sky_or_an_image_by_its_shape(run, data, kind):
    report, _ = run("import", {"a.exr": data})
    assert (report["kind"], report["loads"]) == (kind, True)


def test_one_panorama_has_no_seams_and_its_alpha_is_named(run):
    stripes = np.full((128, 256, 4), 220, np.uint8)
    stripes[:, np.arange(256) // 8 % 2 == 0, :3] = 30
    report, _ = run("import", {"a.png": png(stripes)}, "--as", "sky")
    assert (report["unrepaired"], report["losses"]) == ([], ["Loses the transparency, as a sky is opaque."])
