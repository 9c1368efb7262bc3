import json
import os
import zipfile
from collections import Counter

import numpy as np
import pytest

from asset_studio.cli.main import main
from asset_studio.core import sources
from asset_studio.core.assets import Assets
from asset_studio.core.gltf.material import Slot
from asset_studio.core.images import encode_png
from asset_studio.core.sky import FACES, SEAM_LIMIT, seam_errors
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from tests.support import skies
from tests.support.downloads import download_files, zip_of
from tests.support.folders import forbid_listing, read_tree
from tests.support.games import make_game, tone, write_files
from tests.support.gltf import box, png, textured_tri, tri
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game/assets").mkdir(parents=True)
    return tmp_path / "game"


@pytest.fixture
def run(capsys):
    """Gives the exit status, and the report's entries by name."""

    def run_import(game, *arguments):
        status = main(["import", *map(str, arguments), "--into", str(game), "--json"])
        return status, {each["name"]: each for each in json.loads(capsys.readouterr().out)["assets"]}

    return run_import


@pytest.fixture
def download(tmp_path):
    return lambda files: write_files(tmp_path / "download", files)


def verdicts(game, target=None):
    project = Project(locate(game), target)
    return {each.name: project.target.judge(project.assets, each) for each in project.catalogue.assets}


def faces_of(game, name):
    return {face: each.pixels[..., :3] for face, each in Assets(game / "assets").load_sky(name).faces.items()}


def test_the_loose_corpus_gives_9_meshes_5_skies_and_2_sounds_that_load_with_no_seams(corpus, game, run):
    status, report = run(game, corpus / "loose")
    assert status == 0
    assert Counter(each["kind"] for each in report.values()) == {"mesh": 9, "sky": 5, "sound": 2}
    for target in ("rocco", "rocco-next"):
        assert {name: each.reason for name, each in verdicts(game, target).items()} == dict.fromkeys(report)
    for name in (name for name in report if name.startswith("sky/")):
        assert max(seam_errors(faces_of(game, name)).values()) < SEAM_LIMIT
    expected = faces_of(corpus / "game", "sky/ryfjallet")
    for name in ("sky/ryfjallet_cross", "sky/Ryfjallet_cubemap"):
        assert all(np.array_equal(expected[face], each) for face, each in faces_of(game, name).items())
    for name in ("Barrel_A", "sword_1handed", "plastic_monobloc_chair_01_1k"):
        model = Assets(game / "assets").load_model(f"meshes/{name}.glb")
        assert model.materials[0].map(Slot.BASE_COLOR).picture.image.format == "PNG"


MESHES = ["barrel", "crate", "sign"]
SKIES = ["sky/beach", "sky/clouds", "sky/dusk"]


@pytest.mark.parametrize("zipped", [False, True], ids=["folder", "zip"])
@pytest.mark.parametrize(
    ("target", "names"),
    [
        ("rocco", [*MESHES, *SKIES, "sound/step"]),
        ("rocco-next", [*MESHES, *SKIES, "sound/step", "image/logo"]),
        (
            "web",
            [
                "audio/step.flac",
                "images/logo.jpg",
                *(f"models/{name}.glb" for name in MESHES),
                *(f"{sky}/{face}.png" for sky in SKIES for face in sorted(FACES)),
            ],
        ),
    ],
)
def test_a_kit_becomes_assets_that_load_under_every_target(
    tmp_path, game, run, download, zipped, target, names
):
    source = zip_of(tmp_path / "download/kit.zip", download_files()) if zipped else download(download_files())
    before = read_tree(tmp_path / "download")
    status, report = run(game, source, "--target", target, "--pack", "kit")

    found = verdicts(game, target)
    assert {
        name: (each.reason, each.notes, each.side_files) for name, each in found.items() if "sky/" not in name
    } == {name: (None, (), ()) for name in names if "sky/" not in name}
    assert [name for name, each in found.items() if each.loads] == names
    assert sorted(Project(locate(game)).packs.state.pack("kit").assets) == sorted(names)
    assert status == (target == "rocco")
    assert [name for name, each in report.items() if not each["loads"]] == ["image/logo"] * status
    assert read_tree(tmp_path / "download") == before


def test_the_khronos_validator_finds_no_error_in_what_is_imported(game, run, download):
    run(game, download({path: data for path, data in download_files().items() if "Models" in path}))
    assert validator_errors(*(game / f"assets/meshes/{name}.glb" for name in MESHES)) == [set()] * 3


def test_the_report_has_the_keys_of_fix(game, run, download):
    _, report = run(game, download({"flat.glb": tri(normals=False).glb()}))
    assert (
        report["flat"].items()
        >= {"name": "flat", "applied": ["make-normals"], "skipped": [], "loads": True, "reason": None}.items()
    )


def test_a_file_that_loads_is_copied_byte_for_byte(game, run, download):
    files = {"crate.GLB": box().glb(), "hit.wav": tone()}
    run(game, *(download(files) / name for name in files))
    assert (game / "assets/meshes/crate.glb").read_bytes() == files["crate.GLB"]
    assert (game / "assets/sound/hit.wav").read_bytes() == files["hit.wav"]


def test_what_cannot_be_imported_is_left_out_with_its_reason_and_the_rest_goes_on(game, download, capsys):
    files = {
        "hero.blend": b"BLENDER-v300 hero_skin.png",
        "hero_skin.png": png(),
        "lfs.obj": b"version https://git-lfs.github.com/spec/v1\n",
        "cut.glb": box().glb()[:-40],
        "noise.mp3": b"noise",
        "sky.exr": b"",
        "bad.zip": b"no zip",
        "_[31m_b_good.glb" if os.name == "nt" else "\x1b[31m<b>good.glb": box().glb(),
    }
    assert main(["import", str(download(files)), "--into", str(game)]) == 1
    printed = capsys.readouterr().out
    assert list(verdicts(game)) == ["_[31m_b_good"]
    assert "\x1b" not in printed
    assert "hero_skin" not in printed
    for words in ("BLEND files cannot be imported", "Blender", "Git LFS", "Imported 1 mesh; 6 left out."):
        assert words in printed


def test_a_file_that_needs_a_lossy_repair_is_left_out_until_it_is_allowed(game, run, download):
    gltf = tri()
    gltf.json["meshes"][0]["primitives"].append(gltf.primitive(mode=0))
    source = download({"dots.glb": gltf.glb()})
    status, report = run(game, source)
    assert (status, report["dots"]["skipped"], list(game.iterdir())) == (1, ["drop-lines"], [game / "assets"])
    status, report = run(game, source, "--lossy")
    assert (status, report["dots"]["applied"], verdicts(game)["dots"].loads) == (0, ["drop-lines"], True)


@pytest.mark.parametrize("name", ["tree", "Tree"])
@pytest.mark.parametrize("policy", [None, "skip", "rename", "replace"])
def test_name_clashes(tmp_path, run, download, policy, name):
    game, new = make_game(tmp_path), box(size=5).glb()
    expected = read_tree(game)
    status, _ = run(game, download({f"{name}.glb": new}), *(["--on-clash", policy] if policy else []))
    if path := {"rename": f"{name}-2", "replace": "tree"}.get(policy):
        expected[f"assets/meshes/{path}.glb"] = new
    after = read_tree(game)
    assert bool(after.pop("assets.toml", None)) == bool(path)  # its kit
    assert (status, after) == (0 if path else 1, expected)


def test_a_replaced_sound_is_not_shadowed_by_the_old_one(game, run, download):
    write_files(game, {"assets/sound/hit.ogg": tone(format="OGG")})
    run(game, download({"hit.wav": tone(0.5)}), "--on-clash", "replace")
    assert verdicts(game)["sound/hit"].duration == pytest.approx(0.5)


@pytest.mark.parametrize("policy", ["rename", "replace"])
def test_two_downloads_of_one_name_never_replace_each_other(game, run, download, policy):
    run(game, download({"a/tree.glb": box().glb(), "b/tree.glb": tri().glb()}), "--on-clash", policy)
    assert {name: each.triangles for name, each in verdicts(game).items()} == {"tree": 12, "tree-2": 1}


def test_the_user_overrules_what_a_picture_is_taken_for(game, run, download):
    source = download({"banner.png": encode_png(skies.panorama()), "wide.png": png(size=(50, 20))})
    options = ("--target", "rocco-next")
    assert list(run(game, source, *options, "--as", "image")[1]) == ["image/banner", "image/wide"]
    assert list(run(game, source, *options, "--as", "sky")[1]) == ["sky/banner", "sky/wide"]
    assert all(each.loads for each in verdicts(game, "rocco-next").values())


def test_a_sky_takes_its_exposure_heading_and_size(game, run, download):
    run(
        game,
        download({"day.png": encode_png(skies.panorama())}),
        "--exposure",
        -1,
        "--heading",
        90,
        "--size",
        9,
    )
    ahead = faces_of(game, "sky/day")["nz"]
    assert ahead.shape == (9, 9, 3)
    assert ahead[4, 4].tolist() == pytest.approx([187, 92, 92], abs=2)


def test_a_texture_named_beside_its_model_is_no_asset(game, run, download):
    source = download({"sign.glb": textured_tri(uri="maps/wood.png").glb(), "maps/wood.png": png()})
    status, report = run(game, *source.iterdir(), "--target", "rocco-next")
    assert (status, list(report)) == (0, ["sign"])


def test_a_sketchfab_scene_is_named_after_its_zip(tmp_path, game, run):
    assert list(run(game, zip_of(tmp_path / "old_cart.zip", {"scene.gltf": box().gltf()}))[1]) == ["old_cart"]


def test_a_sketchfab_scene_given_as_a_file_is_named_after_its_folder(game, run, download):
    files = {"cart/scene.gltf": box().gltf(), "cart/license.txt": b"CC-BY", "misc/scene.glb": box().glb()}
    folder = download(files)
    assert list(run(game, folder / "cart/scene.gltf", folder / "misc/scene.glb")[1]) == ["cart", "scene"]


def test_what_only_shows_a_kit_off_is_no_asset(game, run, download):
    showcase = ("Preview.png", "Sample (1).png", "contents.png", "Side/cart.png", "Isometric/cart_NE.png")
    files = {
        "Models/cart.glb": box().glb(),
        "Models/textures/cart_nor_gl_1k.exr": b"v/1",
        "Samples/town.png": png(size=(16, 8)),
        "sampler.png": png(),
        **dict.fromkeys(showcase, png()),
    }
    folder = download(files)
    status, report = run(game, folder, "--target", "rocco-next")
    assert (status, list(report)) == (0, ["cart", "image/sampler"])
    assert list(run(game, folder / "Isometric", "--target", "rocco-next")[1]) == ["image/cart_NE"]


def test_a_folder_of_the_download_that_may_not_be_read_is_named(game, run, download, monkeypatch):
    folder = download({"cart.glb": box().glb(), "locked/barrel.glb": box().glb()})
    forbid_listing(monkeypatch, "locked")
    status, report = run(game, folder)
    assert (status, report["cart"]["loads"]) == (1, True)
    assert "permission denied" in report["locked"]["reason"]


def test_a_zip_writes_nothing_outside_the_game(tmp_path, game, run):
    files = dict.fromkeys(("../up.glb", "/root.glb", "a/../../b.glb", "..\\win.glb", "ok.glb"), box().glb())
    source = zip_of(tmp_path / "download/kit.zip", files)
    before = read_tree(tmp_path)
    run(game, source)
    assert read_tree(tmp_path).keys() - before.keys() == {
        "game/assets.toml",
        "game/assets/meshes",
        "game/assets/meshes/ok.glb",
    }


def test_a_zip_that_would_expand_past_the_limit_is_left_out(tmp_path, game, run, monkeypatch):
    monkeypatch.setattr(sources, "MAX_ZIP_BYTES", 10_000)
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("big.glb", bytes(20_000))
    status, report = run(game, tmp_path / "big.zip")
    assert status == 1
    assert "limit is 10,000" in report["big"]["reason"]


def test_undo_takes_back_the_files_and_the_pack_entries(tmp_path, run, download):
    game = make_game(tmp_path, '# Ours\n[packs.forest]\nassets = ["tree"]\n')
    before = read_tree(game / "assets")
    source = download({"tree.glb": tri().glb(), "bush.glb": tri().glb()})
    run(game, source, "--pack", "forest", "--on-clash", "replace")
    assert Project(locate(game)).packs.state.pack("forest").assets == ("tree", "bush")
    assert main(["import", "--undo", "--into", str(game)]) == 0
    assert read_tree(game / "assets") == before
    assert Project(locate(game)).packs.state.pack("forest").assets == ("tree",)
    assert "# Ours" in (game / "packs.toml").read_text()


def test_a_source_with_nothing_in_it_is_left_out(game, run, download):
    status, report = run(game, download({"readme.txt": "hello"}))
    assert (status, report["download"]["loads"]) == (1, False)


def test_what_cannot_be_read_or_written_is_status_2(tmp_path, game, download, capsys):
    source = download({"crate.glb": box().glb()})
    archive = zip_of(tmp_path / "game.zip", {"meshes/a.glb": b""})
    for arguments, words in (
        ((tmp_path / "nowhere", "--into", game), "does not exist"),
        ((source, "--into", tmp_path / "nowhere"), "does not exist"),
        ((source, "--into", archive), "read-only"),
        (("--into", game), "SOURCE"),
    ):
        assert main(["import", *map(str, arguments)]) == 2
        assert words in capsys.readouterr().err
    with pytest.raises(SystemExit, match="2"):
        main(["import", str(source), "--into", str(game), "--size", "0"])
    assert read_tree(game) == {"assets": None}


def test_a_game_with_no_assets_folder_yet_gets_one(tmp_path, run, download):
    game = write_files(tmp_path / "new", {"main.roc": ""})
    run(game, download({"crate.glb": box().glb()}))
    assert (game / "assets/meshes/crate.glb").is_file()


def test_sprites_named_like_faces_stay_images(game, run, download):
    sides = ("left", "right", "up", "down", "front", "back")
    source = download({f"arrow_{side}.png": png((0, 0, 0, 0)) for side in sides})
    assert sorted(run(game, source, "--target", "rocco-next")[1]) == sorted(
        f"image/arrow_{each}" for each in sides
    )


def test_a_pack_that_would_overflow_gets_a_warning(game, download, capsys):
    write_files(game, {"packs.toml": "[capacity]\nmeshes = 5\n"})
    for name, warned in (("a", False), ("b", True)):
        main(
            [
                "import",
                str(download({f"{name}.glb": box().glb()}) / f"{name}.glb"),
                "--into",
                str(game),
                "--pack",
                "p",
            ]
        )
        assert ("capacity.meshes" in capsys.readouterr().err) is warned


def test_a_single_model_gets_its_texture_from_a_folder_above(game, run, download):
    kit = download(
        {"models/tri.glb": textured_tri(uri="../textures/a.png").glb(), "textures/a.png": png((9, 200, 9))}
    )
    status, report = run(game, kit / "models/tri.glb", kit / "textures/a.png")
    assert (status, list(report)) == (0, ["tri"])
    (picture,) = Assets(game / "assets").load_model("meshes/tri.glb").pictures
    assert picture.image.pixels[0, 0, :3].tolist() == [9, 200, 9]


def test_a_single_model_gets_nothing_but_pictures_from_above(game, run, download):
    gltf = textured_tri(uri="../textures/a.png")
    gltf.texture(uri="../notes.txt")
    kit = download({"models/tri.glb": gltf.glb(), "textures/a.png": png((9, 200, 9)), "notes.txt": "private"})
    run(game, kit / "models/tri.glb")
    assert (game / "assets/meshes/tri.glb").read_bytes() == gltf.glb()
