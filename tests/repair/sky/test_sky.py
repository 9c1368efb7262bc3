import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.core.errors import AssetError
from asset_studio.core.images import decode_image, encode_png
from asset_studio.core.sky import FACES, seam_errors
from asset_studio.formats import hdr
from asset_studio.repair.sky.face_names import face_sets
from asset_studio.repair.sky.layouts import looks_like_sky
from asset_studio.repair.sky.make import SkyOptions, make_sky
from tests.support import skies

pytestmark = pytest.mark.slow

RGBE = np.dstack((skies.panorama(), np.full((64, 128), 127, np.uint8)))


def made(*pictures, lossy=False, **options):
    return skies.decoded(
        make_sky(
            [decode_image(encode_png(each)).pixels for each in pictures], SkyOptions(**options), lossy
        ).faces
    )


def distance(faces, expected):
    return max(np.abs(faces[face] - expected[face]).max() for face in FACES)


def test_a_panorama_puts_its_middle_ahead_and_is_not_mirrored():
    assert distance(made(skies.panorama()), skies.faces(32)) <= 2


@pytest.mark.parametrize("picture", [skies.panorama(), skies.cross(32)], ids=["panorama", "cross"])
@pytest.mark.parametrize("heading", [90, 30, -400])
def test_heading_turns_the_view_to_the_right(picture, heading):
    faces = made(picture, heading=heading)
    towards = np.array([np.sin(np.radians(heading)), 0, -np.cos(np.radians(heading))])
    assert faces["nz"][15:17, 15:17].mean(axis=(0, 1)) == pytest.approx(skies.color_towards(towards), abs=2)
    assert max(seam_errors(faces).values()) < 0.02


@pytest.mark.parametrize("picture", [skies.panorama(), skies.cross()], ids=["panorama", "cross"])
@pytest.mark.parametrize("size", [8, 50])
def test_size_sets_the_faces(picture, size):
    assert distance(made(picture, size=size), skies.faces(size)) <= 6


@pytest.mark.parametrize(("stops", "value"), [(0, 128), (1, 176), (-1, 92), (5, 255)])
def test_exposure_is_in_stops_of_linear_light(stops, value):
    assert np.unique(made(np.full((8, 16, 3), 128, np.uint8), exposure=stops)["px"]).tolist() == [value]


@pytest.mark.parametrize(
    "rows",
    [
        ["- py - -", "nx pz px nz", "- ny - -"],
        ["- - py1 -", "nx pz px nz", "ny1 - - -"],
        ["- py -", "nx pz px", "- ny -", "- nz2 -"],
        ["- py -", "nx pz px", "- ny -", "- nz -"],
        ["px nx py ny pz nz"],
        list(FACES),
        ["nx px py2 ny2 pz nz"],
        ["nx pz px nz py ny"],
        ["py3 ny nx pz px nz"],
        ["px nx ny py pz nz"],
    ],
    ids=" | ".join,
)
def test_crosses_and_strips_give_back_the_very_faces(rows):
    assert distance(made(skies.grid(rows)), skies.faces()) == 0


@pytest.mark.parametrize(
    "order", ["px nx py ny pz nz", "nx px py1 ny3 pz nz", "nz px py2 ny pz nx", "px nx py ny pz nz2"]
)
def test_six_faces_are_swapped_and_turned_until_their_seams_match(order):
    assert distance(made(*(skies.grid([word]) for word in order.split())), skies.faces()) == 0


def test_faces_stored_bottom_row_first_are_righted():
    assert distance(made(*(face[::-1] for face in skies.faces().values())), skies.faces()) == 0


def test_faces_that_match_in_no_placement_keep_their_names_and_the_seams_are_reported():
    colors = np.random.default_rng(1).integers(0, 255, (6, 3), np.uint8)
    sky = make_sky([np.tile([*color, 255], (8, 8, 1)).astype(np.uint8) for color in colors], SkyOptions())
    assert [face[0, 0].tolist() for face in skies.decoded(sky.faces).values()] == colors.tolist()
    assert sky.bad_seams


def test_faces_that_are_not_square_are_stretched_only_if_lossy():
    halves = [face[::2] for face in skies.faces().values()]
    with pytest.raises(AssetError) as raised:
        made(*halves)
    assert raised.value.code == "not-square"
    assert made(*halves, lossy=True)["py"].shape == (16, 16, 3)


def test_a_small_floor_is_enlarged_to_match():
    assert distance(made(*(skies.faces() | {"ny": skies.faces(8)["ny"]}).values()), skies.faces()) <= 6


def test_a_square_picture_is_no_sky():
    with pytest.raises(AssetError) as raised:
        made(skies.faces()["px"])
    assert raised.value.code == "not-a-sky"


def test_photos_and_sprite_sheets_are_not_taken_for_skies():
    def looks(pixels):
        return looks_like_sky(decode_image(encode_png(pixels)).pixels)

    noise = np.random.default_rng(0).integers(0, 255, (48, 96, 4), np.uint8)
    assert looks(skies.cross())
    assert looks(skies.panorama())
    assert looks(skies.grid(FACES))
    assert not looks(noise[:, :64, :3])
    assert not looks(noise[:, :48, :3])
    assert not looks(np.where(noise[..., 3:] > 128, noise, 0).astype(np.uint8))


@pytest.mark.parametrize(
    ("names", "shared"),
    [
        ("px nx py ny pz nz", ""),
        ("posx negx posy negy posz negz", ""),
        ("sky_PositiveX sky_NegativeX sky_PositiveY sky_NegativeY sky_PositiveZ sky_NegativeZ", "sky"),
        ("xpos xneg ypos yneg zpos zneg", ""),
        ("Right Left Up Down Front Back", ""),
        ("sunset_rt sunset_lf sunset_up sunset_dn sunset_ft sunset_bk", "sunset"),
        ("desertrt desertlf desertup desertdn desertft desertbk", "desert"),
        ("sky_right1 sky_left2 sky_top3 sky_bottom4 sky_front5 sky_back6", "sky"),
        ("a_Cam_2_Right-X a_Cam_3_Left+X a_Cam_4_Up+Y a_Cam_5_Down-Y a_Cam_0_Front+Z a_Cam_1_Back-Z", "a"),
        ("+x -x +y -y +z -z", ""),
        ("px_2k nx_2k py_2k ny_2k pz_2k nz_2k", "2k"),
        ("Sky01_east Sky01_west Sky01_top Sky01_bottom Sky01_north Sky01_south", "Sky01"),
    ],
)
def test_the_usual_names_of_faces(names, shared):
    paths = tuple(f"day/{name}.jpg" for name in names.split())
    assert list(face_sets(sorted([*paths, "day/preview.jpg"]))) == [(shared, paths)]
    assert list(face_sets(paths[1:])) == []


@pytest.mark.parametrize("packed", [True, False])
def test_hdr_is_read_with_and_without_run_lengths(packed):
    assert np.array_equal(hdr.read_rgbe(skies.hdr(RGBE, packed)), RGBE)


def test_hdr_stored_bottom_row_first_is_righted():
    assert np.array_equal(hdr.read_rgbe(skies.hdr(RGBE[::-1]).replace(b"-Y", b"+Y", 1)), RGBE)


def test_hdr_keeps_its_mid_tones_and_rolls_off_its_highlights():
    greys = np.array([[[128, 128, 128, exponent] for exponent in (0, 127, 129, 131, 255)]], np.uint8)
    black, quarter, one, four, sun = hdr.develop(greys, 0)[0, :, 0]
    assert (black, quarter, sun) == (0, 137, 255)
    assert quarter < one < four < sun
    assert hdr.develop(greys, -2)[0, 2, 0] == quarter


def test_an_hdr_that_claims_too_much_is_refused_before_it_is_allocated():
    with pytest.raises(AssetError) as raised:
        hdr.read_rgbe(b"#?RADIANCE\n\n-Y 99999 +X 99999\n")
    assert raised.value.code == "too-large"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.integers(0, 400), st.binary(max_size=3), st.integers(0, 400))
def test_a_damaged_hdr_gives_pixels_or_a_clear_error(at, junk, length):
    data = skies.hdr(RGBE[:4, :16])
    try:
        assert hdr.read_rgbe((data[:at] + junk + data[at + 1 :])[: length or None]).shape[2] == 4
    except AssetError as error:
        assert error.remedy


def test_a_stretched_or_scaled_sky_says_so(monkeypatch):
    def said(*shapes, size=None):
        pictures = [np.full((*shape, 4), 255, np.uint8) for shape in shapes]
        return " ".join(make_sky(pictures, SkyOptions(size=size)).changes.values())

    monkeypatch.setattr("asset_studio.repair.sky.make._PANORAMA_FACE_SIZE", 8)
    monkeypatch.setattr("asset_studio.repair.sky.make.MAX_FACE_SIZE", 8)
    assert said((16, 32)) == said((32, 64), size=4) == "Made six faces from the panorama."
    assert "32 x 18 and not 2:1, so it was stretched" in said((18, 32))
    assert "from 16 to 8 pixels" in said((32, 64))
    assert "from 12 to 8 pixels" in said(*[(12, 12)] * 6)
