import io

import numpy as np
import PIL.Image
import pytest
from asset_studio.formats.obj.writer import obj_to_glb
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.material import AlphaMode, Slot
from asset_studio.core.images import encode_png
from asset_studio.core.sources import MemorySource

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvn 0 0 1\n"
TEXTURED = f"mtllib my kit.mtl\n{SQUARE}usemtl wood\nf 1/1/1 2/2/1 3/3/1 4/4/1\n"
RED = np.full((2, 2, 3), (255, 0, 0), np.uint8)


def convert(text, **files):
    source = MemorySource(files)
    glb, losses = obj_to_glb(text.encode() if isinstance(text, str) else text, "kit/crate.obj", source)
    return decode_model(glb), losses


def only_part(model):
    ((_, part),) = model.parts
    return part


def areas(part):
    a, b, c = part.positions[part.indices.reshape(-1, 3)].transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2


@pytest.mark.parametrize(
    "face",
    ["1 2 3 4", "1/1 2/2 3/3 4/4", "1//1 2//1 3//1 4//1", "-4/-4/-1 -3/-3/-1 -2/-2/-1 \\\n -1/-1/-1 # x"],
)
def test_every_form_of_face_gives_the_same_square(face):
    part = only_part(convert(f"{SQUARE}f {face}\nv 9 9 9\n".replace("\n", "\r\n"))[0])
    assert (len(part.positions), part.triangles) == (4, 2)
    assert areas(part).sum(axis=0).tolist() == [0, 0, 1]
    assert part.normals.tolist() == [[0, 0, 1]] * 4


def test_v_runs_from_the_top():
    part = only_part(convert(TEXTURED)[0])
    assert np.array_equal(part.uvs[0], part.positions[:, :2] * (1, -1) + (0, 1))


@pytest.mark.parametrize("start", range(8))
@pytest.mark.parametrize("side", [1, -1])
def test_a_concave_polygon_is_not_filled_in(start, side):
    outline = np.roll([(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)], start, axis=0)[::side]
    part = only_part(convert("".join(f"v {x} {y} 0\n" for x, y in outline) + "f 1 2 3 4 5 6 7 8")[0])
    assert (areas(part)[:, 2] * side >= 0).all()
    assert areas(part)[:, 2].sum() == 7 * side


@pytest.mark.parametrize(("smoothing", "vertices"), [("", 6), ("s off", 6), ("s 1", 4)])
def test_smoothing_groups_decide_the_normals_that_the_file_lacks(smoothing, vertices):
    model, _ = convert(f"v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n{smoothing}\nf 1 2 3\nf 1 4 2")
    assert model.vertices == vertices


def test_objects_keep_their_names_and_materials_their_values():
    library = b"newmtl red\nKd 1 0 0\nNs 250\nKe 0 0.5 0\nnewmtl glass\nKd 0.5\nd 0.25\n"
    text = f"mtllib a.mtl\n{SQUARE}o Lid\nusemtl red\nf 1 2 3\nusemtl glass\nf 1 3 4\no Caf\xe9\nf 1 2 4"
    model, losses = convert(text.encode("latin-1"), **{"kit/a.mtl": library})
    red, glass = model.materials
    assert (model.nodes, losses) == (("Lid", "Café"), [])
    assert (red.base_color, red.metallic, red.roughness, red.emissive) == ((1, 0, 0, 1), 0, 0.5, (0, 0.5, 0))
    assert (glass.base_color, glass.alpha_mode) == ((0.5, 0.5, 0.5, 0.25), AlphaMode.BLEND)


def test_vertex_colours_become_linear():
    part = only_part(convert("v 0 0 0 1 0.5 0\nv 1 0 0 1 0.5 0\nv 0 1 0 1 0.5 0\nf 1 2 3")[0])
    assert part.colors[0] == pytest.approx([1, 0.214, 0, 1], abs=1e-3)
    assert part.material.base_color == (1, 1, 1, 1)


@pytest.mark.parametrize(
    ("line", "path"),
    [
        ("old oak.png", "kit/old oak.png"),
        ("-s 1 1 1 -clamp on ..\\maps\\100%.png", "maps/100%.png"),
        ("C:\\Users\\art\\oak.png", "kit/oak.png"),
        ("oak.tga", "kit/oak.tga"),
    ],
)
def test_a_texture_is_found_and_embedded(line, path):
    picture = io.BytesIO()
    PIL.Image.fromarray(RED).save(picture, path[-3:])
    library = f"newmtl wood\nKd 0 0 0\nmap_Kd {line}".encode()
    model, losses = convert(TEXTURED, **{"kit/my kit.mtl": library, path: picture.getvalue()})
    (material,) = model.materials
    assert material.map(Slot.BASE_COLOR).picture.image.pixels[0, 0].tolist() == [255, 0, 0, 255]
    assert (material.base_color, losses, model.side_files) == ((1, 1, 1, 1), [], ())


@pytest.mark.parametrize(("color", "kept"), [((128, 128, 255), True), ((90, 90, 90), False)])
def test_a_bump_map_is_kept_only_if_it_holds_normals(color, kept):
    files = {
        "kit/my kit.mtl": b"newmtl wood\nmap_Bump -bm 1 n.png",
        "kit/n.png": encode_png(np.full((2, 2, 3), color, np.uint8)),
    }
    assert bool(convert(TEXTURED, **files)[0].materials[0].map(Slot.NORMAL)) is kept


def test_what_is_missing_or_dropped_is_named():
    assert "kit.mtl" in " ".join(convert(TEXTURED)[1])
    _, losses = convert(TEXTURED + "l 1 2", **{"kit/my kit.mtl": b"newmtl wood\nmap_Kd ../../../oak.png"})
    assert ["lines" in losses[0], "oak.png" in losses[1]] == [True, True]


@pytest.mark.parametrize("text", [SQUARE, SQUARE + "f 1 2 5", SQUARE + "f 1 2 x", "v a b c\nf 1 1 1"])
def test_a_broken_file_is_refused(text):
    with pytest.raises(AssetError) as raised:
        convert(text)
    assert raised.value.code == "bad-obj"


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.integers(0, len(TEXTURED)), st.text("0123456789-/. \nfvtnse#\\", max_size=5), st.integers(0, 4))
def test_a_damaged_file_gives_a_model_or_a_clear_error(at, junk, cut):
    try:
        assert convert(TEXTURED[:at] + junk + TEXTURED[at + cut :])[0].triangles
    except AssetError as error:
        assert error.code == "bad-obj"
