import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from asset_studio.cli.main import main
from tests.support.extensions import add_variant, hide, paint
from tests.support.games import make_game, walker, write_files
from tests.support.gltf import Gltf, box, png, textured_tri
from tests.support.picture_files import exr
from tests.support.pictures import ROOT, at

pytestmark = pytest.mark.slow

SKY_BLUE = [90, 150, 230]


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    game = make_game(tmp_path)
    monkeypatch.chdir(game / "assets")
    return game


def render(*arguments):
    return main(["render", "--size", "48x32", *arguments])


def picture(path="out.png"):
    with PIL.Image.open(path) as opened:
        return np.asarray(opened)


def strongest(path="out.png"):
    return "rgb"[np.argmax(at(picture(path)))]


def test_one_file_gives_one_picture_of_the_size_asked(capsys):
    assert render("meshes/crate.glb", "-o", "out.png") == 0
    assert picture().shape == (32, 48, 3) and strongest() == "r"
    assert capsys.readouterr() == ("out.png\n", "")


def test_a_variant_is_drawn_by_name_but_not_by_an_engine(game, capsys):
    gltf = box((1, 0, 0, 1))
    add_variant(gltf, "Navy", (gltf.first_primitive, paint(gltf, "blue", (0, 0, 255))))
    write_files(game / "assets", {"sofa.glb": gltf.glb()})
    assert (render("sofa.glb", "-o", "out.png", "--variant", "Navy"), strongest()) == (0, "b")
    assert (render("sofa.glb", "-o", "out.png", "--variant", "Navy", "--as-engine"), strongest()) == (0, "r")
    assert "rocco draws no variant" in capsys.readouterr().err
    assert render("sofa.glb", "-o", "out.png", "--variant", "Teal") == 1
    assert 'sofa.glb: the model has no variant "Teal". Its variants are "Navy".' in capsys.readouterr().err


def test_a_file_that_hides_every_mesh_says_why_its_picture_is_empty(game, capsys):
    write_files(game / "assets", {"ghost.glb": hide(box(), 0).glb()})
    assert render("ghost.glb", "-o", "out.png") == 0
    assert np.ptp(picture(), axis=(0, 1)).max() == 0
    assert "every mesh in its scene is hidden" in capsys.readouterr().err


def test_a_batch_that_is_drawn_two_at_a_time_gives_each_file_its_own_picture_in_order(capsys):
    names = ["crate", "tree", "walker"] * 4
    assert render(*(f"meshes/{name}.glb" for name in names), "-o", "batch/") == 0
    written = capsys.readouterr().out.split()
    assert [Path(each).stem.partition("-")[0] for each in written] == names
    for name in set(names):
        assert render(f"meshes/{name}.glb", "-o", f"{name}.png") == 0
    for name, path in zip(names, written, strict=True):
        assert np.array_equal(picture(path), picture(f"{name}.png"))


def test_many_files_go_into_a_folder_and_a_broken_one_costs_only_itself(game, capsys):
    write_files(game / "assets", {"other/Crate.glb": box((0, 0, 1, 1)).glb()})
    files = ["meshes/broken.glb", "meshes/crate.glb", "meshes/tree.glb", "other/Crate.glb", "sky/day"]
    assert render(*files, "meshes/walker.glb", "-o", "new/folder") == 1
    assert {each.stem for each in Path("new/folder").iterdir()} == {
        "Crate-2",
        "crate",
        "day",
        "tree",
        "walker",
    }
    assert [strongest(f"new/folder/{name}.png") for name in ("crate", "tree", "Crate-2")] == ["r", "g", "b"]
    assert at(picture("new/folder/day.png")) == SKY_BLUE
    assert str(Path("meshes/broken.glb")) in capsys.readouterr().err


def test_a_clip_poses_the_mesh_without_looping():
    gltf = walker()
    gltf.clip("Turn", (1, "rotation", [0, 1], [[0, 0, 0, 1], [0, 0, 1, 0]]))
    Path("turn.glb").write_bytes(gltf.glb())
    poses = {
        "rest": [],
        "end": ["--clip", "Turn", "--time", "1"],
        "past": ["--clip-index", "2", "--time", "7.5"],
    }
    for name, options in poses.items():
        assert render("turn.glb", "-o", f"{name}.png", "--view", "front", *options) == 0
    assert at(picture("rest.png"), 0.35, 0.8) != at(picture("end.png"), 0.35, 0.8)
    assert np.array_equal(picture("end.png"), picture("past.png"))


def test_an_unknown_clip_is_named_with_those_that_exist(capsys):
    assert render("meshes/walker.glb", "-o", "out.png", "--clip", "Slid") == 1
    assert "Slide" in capsys.readouterr().err
    assert not Path("out.png").exists()


def test_a_sky_is_the_backdrop():
    assert render("meshes/crate.glb", "-o", "out.png", "--sky", "sky/day") == 0
    assert at(picture(), 0, 0) == SKY_BLUE and strongest() == "r"


def test_a_panorama_is_a_backdrop_too(capsys):
    Path("green.exr").write_bytes(exr({"R": 0, "G": 0.5, "B": 0}, (16, 8)))
    assert render("meshes/crate.glb", "-o", "out.png", "--sky", "green.exr") == 0
    assert at(picture(), 0, 0) == pytest.approx([0, 188, 0], abs=12)
    Path("square.exr").write_bytes(exr({"Y": 1}, (8, 8)))
    assert render("meshes/crate.glb", "-o", "out.png", "--sky", "square.exr") != 0
    assert "square.exr: it is 8 x 8, unlike a panorama" in capsys.readouterr().err


def test_backgrounds():
    render("meshes/crate.glb", "-o", "out.png", "--background", "transparent")
    assert picture()[[0, 16], [0, 24], 3].tolist() == [0, 255]
    render("meshes/crate.glb", "-o", "out.png", "--background", "#102030")
    assert at(picture(), 0, 0) == [16, 32, 48]


def test_as_engine_draws_the_magenta_cube_for_a_refused_file(capsys):
    assert render("meshes/flat.glb", "-o", "out.png", "--as-engine", "--clip", "Any") == 0
    red, green, blue = at(picture())
    assert min(red, blue) > green + 60
    assert "a primitive has no NORMAL" in capsys.readouterr().err


def test_as_engine_follows_the_games_target_unless_told_another(game):
    (game / "packs.toml").write_text('format = 1\ntarget = "web"\n')
    assert render("meshes/broken.glb", "-o", "out.png", "--as-engine") == 1
    assert render("meshes/broken.glb", "-o", "out.png", "--as-engine", "--target", "rocco") == 0


def test_as_engine_drops_what_the_engine_drops(game, capsys):
    gltf = textured_tri(png((0, 0, 255), format="JPEG"), "image/jpeg")
    gltf.clip("Rigid", (0, "translation", [0, 1], [[0, 0, 0], [1, 0, 0]]))
    write_files(game / "assets", {"meshes/photo.glb": gltf.glb()})
    for name, options in {"authored": [], "engine": ["--as-engine"]}.items():
        assert (
            render("meshes/photo.glb", "-o", f"{name}.png", "--view", "front", "--clip", "Rigid", *options)
            == 0
        )
    assert np.ptp(at(picture("authored.png"), 0.35, 0.8)) > 100 > np.ptp(at(picture("engine.png"), 0.35, 0.8))
    assert "does not play that clip" in capsys.readouterr().err


def test_a_sky_with_a_missing_face_is_drawn_with_a_warning_but_not_as_engine(game, capsys):
    (game / "assets/sky/day/py.png").unlink()
    assert render("sky/day", "-o", "out.png") == 0
    assert "py" in capsys.readouterr().err
    assert render("sky/day", "-o", "out.png", "--as-engine") == 1


def test_what_is_left_out_of_a_picture_is_said(game, capsys):
    files = {"lost.glb": textured_tri(uri="gone.png").glb(), "empty.glb": Gltf().glb()}
    write_files(game / "assets", files)
    assert render(*files, "-o", "out/") == 0
    messages = capsys.readouterr().err
    assert "gone.png" in messages and "no mesh" in messages


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["nowhere.glb", "-o", "out.png"], 2, "nowhere.glb: it does not exist"),
        (["meshes", "-o", "out.png"], 1, "px.png"),
        (["meshes/crate.glb", "-o", "out.png", "--sky", "nowhere"], 2, "nowhere"),
        (["meshes/crate.glb", "meshes/tree.glb", "-o", "out.png"], 2, "folder"),
        (["meshes/crate.glb", "-o", "meshes/tree.glb"], 2, ".png"),
        (["meshes/crate.glb", "-o", "meshes/tree.glb/out.png"], 2, "cannot be written"),
    ],
)
def test_bad_paths(capsys, arguments, status, said):
    assert render(*arguments) == status
    assert said in capsys.readouterr().err


@pytest.mark.parametrize("option", ["--size=0x5", "--size=99999x2", "--size=big", "--background=red"])
def test_bad_values_are_bad_usage(option):
    with pytest.raises(SystemExit) as raised:
        render("meshes/crate.glb", "-o", "out.png", option)
    assert raised.value.code == 2


def run_without_display(script, **environment):
    kept = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [sys.executable, "-c", f"import sys; from asset_studio.cli.main import main; {script}"]
    return subprocess.run(
        command, env=kept | environment | {"PYTHONPATH": str(ROOT)}, capture_output=True, text=True
    )


@pytest.mark.skipif(sys.platform != "linux", reason="other systems have no EGL, and use Qt")
def test_it_needs_no_display_and_no_qt():
    done = run_without_display(
        "main(['render', 'meshes/tree.glb', '-o', 'out.png']); print('PySide6' in sys.modules)"
    )
    assert done.stdout.split() == ["out.png", "False"], done.stderr
    assert picture().shape == (540, 960, 3) and strongest() == "g"


@pytest.mark.skipif(sys.platform != "linux", reason="it hides the drivers from libglvnd")
def test_with_no_opengl_at_all_it_says_what_to_install():
    script = "sys.exit(main(['render', 'meshes/tree.glb', '-o', 'out.png']))"
    done = run_without_display(script, __EGL_VENDOR_LIBRARY_FILENAMES="none.json")
    assert done.returncode == 1
    assert "libegl1" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("output", [".", "photo.png"])
def test_a_picture_is_not_drawn_over_itself(capsys, output):
    Path("photo.png").write_bytes(png())
    assert render("photo.png", "-o", output) == 2
    assert "would overwrite it" in capsys.readouterr().err
    assert Path("photo.png").read_bytes() == png()
