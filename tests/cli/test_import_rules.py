"""An import writes only what will load, drops no model, and says what it took for what."""

import io
import json
import pickle
import zipfile

import numpy as np
import pytest

from asset_studio.cli.main import main
from asset_studio.core import sources
from asset_studio.core.assets import Assets
from tests.support.downloads import OBJ
from tests.support.fbx import TinyFbx
from tests.support.games import tone, write_files
from tests.support.gltf import box, png, textured_tri, tri
from tests.support.picture_files import ktx2, psd

pytestmark = pytest.mark.slow

SMALL, LARGE = box().glb(), box(size=9).glb()


@pytest.fixture
def game(tmp_path):
    (tmp_path / "game/assets").mkdir(parents=True)
    return tmp_path / "game"


@pytest.fixture
def bring(tmp_path, game, capsys):
    """Imports a folder `kit` of these files, or one file of it. Gives the report's entries by name."""

    def run(files, *flags, picked=""):
        write_files(tmp_path / "kit", files)
        main(["import", str(tmp_path / "kit" / picked), "--into", str(game), "--json", *flags])
        return {each["name"]: each for each in json.loads(capsys.readouterr().out)["assets"]}

    return run


def loading(report):
    return sorted(name for name, each in report.items() if each["loads"])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("car/block.glb", "car/engine/block.glb"),
        ("block.glb", "export/block.glb"),
        ("glTF/block.glb", "glTF-Binary/block.glb"),
        ("car/block.glb", "van/Block.glb"),
    ],
)
def test_two_different_models_of_one_name_are_both_imported(bring, first, second):
    assert [name.lower() for name in loading(bring({first: SMALL, second: LARGE}))] in (
        ["block", "block-2"],
        ["block-2", "block"],
    )


def test_models_that_differ_only_in_a_texture_are_both_imported(bring):
    model = textured_tri(uri="t.png").glb()
    files = {"a/flag.glb": model, "a/t.png": png((9, 0, 0)), "b/flag.glb": model, "b/t.png": png((0, 9, 0))}
    assert loading(bring(files)) == ["flag", "flag-2"]


def test_a_picture_with_only_the_name_and_size_of_a_texture_is_imported(bring):
    red, blue = png((9, 0, 0), format="TGA"), png((0, 0, 9), format="TGA")
    files = {"a/a.glb": textured_tri(uri="t.tga").glb(), "a/t.tga": red, "spare/t.tga": red, "ui/t.tga": blue}
    report = bring(files, "--target", "web")
    assert loading(report) == ["images/t.png", "models/a.glb"]
    assert report["images/t.png"]["source"].replace("\\", "/").endswith("ui/t.tga")


def test_models_in_two_format_folders_that_differ_in_paint_are_both_imported(bring):
    red, green = (textured_tri(png(color)).glb() for color in ((200, 0, 0), (0, 200, 0)))
    assert loading(bring({"glTF/a.glb": red, "glTF-Binary/a.glb": green})) == ["a", "a-2"]


@pytest.mark.parametrize(
    ("corners", "faces", "names"),
    [
        ("0 0 0, 100 0 0, 0 0 100", 1, ["a"]),
        ("0 0 0, 5 0 0, 0 1 0", 1, ["a", "a-2"]),
        ("0 0 0, 1 0 0, 0 1 0", 2, ["a", "a-2"]),
    ],
)
def test_two_formats_in_one_folder_are_one_model_only_if_they_look_it(bring, corners, faces, names):
    obj = "".join(f"v {each}\n" for each in corners.split(", ")) + "f 1 2 3\n" + "f 3 2 1\n" * (faces - 1)
    report = bring({"a.glb": tri().glb(), "a.obj": obj.encode()})
    assert loading(report) == names
    assert report["a"]["copies"] == ["a.obj"] * (len(names) == 1)


def test_one_model_in_two_containers_is_one_asset(bring):
    crate = box()
    files = {
        "glTF/a.gltf": crate.gltf("a.bin"),
        "glTF/a.bin": bytes(crate.binary),
        "glTF-Binary/a.glb": SMALL,
    }
    assert list(bring(files)) == ["a"]


def test_a_copy_stands_in_for_a_file_that_cannot_be_read(bring):
    files = {"FBX/a.fbx": b"Kaydara FBX Binary  \0", "OBJ/a.obj": b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"}
    [entry] = bring(files).values()
    assert entry["loads"]
    assert entry["losses"][0].startswith('It comes from "OBJ/a.obj", as "FBX/a.fbx" cannot be used')


def test_identical_files_are_taken_once_unless_they_have_names_of_their_own(bring):
    files = dict.fromkeys(("a/crate.glb", "b/crate.glb", "a/crate (1).glb", "a/chest.glb"), SMALL)
    report = bring(files | {"a/hit.wav": tone(), "b/hit.wav": tone()})
    assert sorted(report) == loading(report) == ["chest", "crate", "sound/hit"]
    assert "crate (1).glb" in json.dumps(report["crate"])


@pytest.mark.parametrize(
    ("path", "picked", "name"),
    [
        ("bike/model.glb", False, "bike"),
        ("bike/model.glb", True, "bike"),
        ("bike/source/GLB format/Untitled.glb", False, "bike"),
        ("models/model.glb", False, "kit"),
        ("Downloads/model.glb", True, "model"),
        ("bike/scene.glb", True, "scene"),
    ],
)
def test_a_model_with_no_name_of_its_own_gets_its_folders(bring, path, picked, name):
    assert list(bring({path: SMALL}, picked=path * picked)) == [name]


@pytest.mark.parametrize("target", ["rocco", "web"])
@pytest.mark.parametrize(
    ("uri", "path"),
    [
        ("C:\\art\\wood.png", "wood.png"),
        ("Tex/WOOD.png", "tex/wood.png"),
        ("caf%C3%A9.png", "cafe\u0301.png"),
    ],
)
def test_a_texture_that_is_named_wrongly_is_found_embedded_and_told(bring, game, target, uri, path):
    [entry] = bring({"a.glb": textured_tri(uri=uri).glb(), path: png((1, 2, 3))}, "--target", target).values()
    [picture] = Assets(game / "assets").load_model(entry["path"]).pictures
    assert picture.image.pixels[0, 0].tolist() == [1, 2, 3, 255]
    assert f'Took "{path}"' in str([each["message"] for each in entry["changes"]])


def test_a_buffer_in_another_letter_case_is_found(bring):
    model = tri()
    assert loading(bring({"a.gltf": model.gltf("A.BIN"), "a.bin": bytes(model.binary)})) == ["a"]


def test_the_games_own_files_get_no_such_help(game, capsys):
    write_files(game / "assets", {"a.glb": textured_tri(uri="WOOD.png").glb(), "wood.png": png()})
    main(["check", str(game), "--target", "web", "--json"])
    model, _ = json.loads(capsys.readouterr().out)["assets"]
    assert {"texture-unset", "letter-case"} & {each["code"] for each in model["advice"]}


@pytest.mark.parametrize("target", ["rocco", "web"])
def test_a_model_that_cannot_be_made_self_contained_is_left_out_for_that(bring, game, target):
    model = tri()
    model.json |= {"extensionsUsed": ["ACME_magic"], "extensionsRequired": ["ACME_magic"]}
    [entry] = bring(
        {"a.gltf": model.gltf("a.bin"), "a.bin": bytes(model.binary)}, "--target", target
    ).values()
    assert "ACME_magic" in entry["reason"]
    assert not list((game / "assets").rglob("*.gl*"))


def test_a_model_is_left_out_for_what_no_repair_got_past(bring):
    lines = tri(mode=3)
    [entry] = bring({"a.gltf": lines.gltf("a.bin"), "a.bin": bytes(lines.binary)}).values()
    assert entry["reason"] == "a primitive is not triangles"


def zipped(files, method=None):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for path, data in files.items():
            archive.writestr(path, data)
            archive.filelist[-1].compress_type = method or zipfile.ZIP_STORED
    return output.getvalue()


def test_a_zip_inside_a_zip_is_opened_and_names_its_model(bring):
    inner = zipped({"model.glb": textured_tri(uri="t.png").glb(), "t.png": png()})
    report = bring({"all.zip": zipped({"source/bike.zip": inner, "van.glb": SMALL})}, picked="all.zip")
    assert sorted(report) == loading(report) == ["bike", "van"]
    assert "embed-textures" in report["bike"]["applied"]


@pytest.mark.parametrize("unpacked", [False, True])
def test_a_model_in_an_inner_zip_gets_the_textures_around_it(bring, game, unpacked):
    inner = zipped({"chair.obj": OBJ, "kit.mtl": b"newmtl wood\nmap_Kd wood.png\n"})
    files = {"source/chair.zip": inner, "textures/wood.png": png((1, 2, 3))}
    [entry] = bring(files if unpacked else {"all.zip": zipped(files)}, "--target", "web").values()
    [picture] = Assets(game / "assets").load_model(entry["path"]).pictures
    assert picture.image.pixels[0, 0].tolist() == [1, 2, 3, 255]
    assert entry["source"].replace("\\", "/").endswith("source/chair.zip/chair.obj")


def test_a_picked_zip_gets_nothing_from_around_it(bring):
    files = {"a.zip": zipped({"a.obj": OBJ, "kit.mtl": b"newmtl wood\nmap_Kd wood.png\n"}), "wood.png": png()}
    assert "not found" in bring(files, picked="a.zip")["a"]["losses"][0]


def test_an_inner_zip_reaches_a_worker(tmp_path):
    write_files(tmp_path, {"all.zip": zipped({"in.zip": zipped({"a.glb": SMALL})})})
    inner = sources.ZipSource(tmp_path / "all.zip").nested("in.zip")
    assert pickle.loads(pickle.dumps(inner)).read("a.glb") == SMALL


def test_zips_inside_a_zip_share_its_limits_and_have_a_depth(bring, monkeypatch):
    monkeypatch.setattr(sources, "MAX_ZIP_ENTRIES", 6)
    kits = {f"{kit}.zip": zipped({f"{kit}{at}.glb": SMALL for at in range(3)}) for kit in "ab"}
    deep = zipped({"a.glb": SMALL})
    for _ in range(4):
        deep = zipped({"deeper.zip": deep})
    report = bring({"all.zip": zipped(kits), "deep.zip": deep})
    assert loading(report) == ["a0", "a1", "a2"]
    assert sorted(filter(None, (each["reason"] for each in report.values()))) == [
        "it has 8 files, and the limit is 6",
        "it lies inside 4 other zips",
    ]


def test_a_zip_of_a_method_that_is_not_read_is_not_called_damaged(bring):
    [entry] = bring({"big.zip": zipped({"a.glb": SMALL}, method=9)}).values()
    assert entry["reason"] == "the zip is packed with Deflate64, which is not read"


@pytest.mark.parametrize("target", ["rocco", "web"])
@pytest.mark.parametrize("embedded", [False, True])
@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("t.tga", png((255, 0, 0), format="TGA")),
        ("t.dds", png((255, 0, 0, 255), format="DDS")),
        ("t.ktx2", ktx2([bytes((255, 0, 0, 255)) * 16], vk_format=43)),
        ("t.psd", psd(np.uint8([[[255]], [[0]], [[0]]]), layers=2)),
    ],
    ids=["tga", "dds", "ktx2", "psd"],
)
def test_a_texture_that_gltf_does_not_allow_becomes_a_png(bring, game, target, embedded, name, data):
    model = textured_tri(data, "image/unknown") if embedded else textured_tri(uri=name)
    [entry] = bring({"a.glb": model.glb()} | ({} if embedded else {name: data}), "--target", target).values()
    [picture] = Assets(game / "assets").load_model(entry["path"]).pictures
    assert (picture.image.format, picture.image.pixels[0, 0].tolist()) == ("PNG", [255, 0, 0, 255])
    assert ("layers" in str(entry["losses"])) == (name == "t.psd")
    assert data not in (game / "assets" / entry["path"]).read_bytes()
    assert b"data:" not in (game / "assets" / entry["path"]).read_bytes()


def test_the_report_says_what_the_engine_will_not_draw(tmp_path, game, capsys):
    write_files(tmp_path, {"a.glb": textured_tri(png(format="TIFF"), "image/tiff").glb()})
    assert main(["import", str(tmp_path / "a.glb"), "--into", str(game), "--target", "web"]) == 0
    assert 'leaves the texture "image 0" unset' in capsys.readouterr().out


def test_a_file_of_clips_is_told_that_they_need_their_mesh(tmp_path, game, capsys):
    fbx = TinyFbx()
    fbx.take("mixamo.com", (fbx.bone("Spine", fbx.bone("Hips")), "Lcl Rotation", "Z", {0: 0, 1: 90}))
    write_files(tmp_path, {"Walk.fbx": fbx.binary()})
    assert main(["import", str(tmp_path / "Walk.fbx"), "--into", str(game)]) == 1
    said = capsys.readouterr().out
    assert "It holds only clips" in said and f'"add-clips={tmp_path / "Walk.fbx"}"' in said
    with zipfile.ZipFile(tmp_path / "pack.zip", "w") as archive:
        archive.write(tmp_path / "Walk.fbx", "Walk.fbx")
    assert main(["import", str(tmp_path / "pack.zip"), "--into", str(game)]) == 1
    assert "Unzip it, and run: " in capsys.readouterr().out


@pytest.mark.parametrize("target", ["rocco-next", "web"])
@pytest.mark.parametrize("name", ["a.flac", "a.wav", "a.glb", "a.png"])
def test_a_git_lfs_pointer_is_told_to_be_fetched(tmp_path, game, capsys, target, name):
    write_files(tmp_path, {name: b"version https://git-lfs.github.com/spec/v1\n"})
    assert main(["import", str(tmp_path / name), "--into", str(game), "--target", target]) == 1
    assert "git lfs pull" in capsys.readouterr().out


@pytest.mark.parametrize("target", ["rocco", "rocco-next", "web"])
def test_a_new_packs_file_is_for_the_target_of_the_import(bring, game, target):
    bring({"a.glb": SMALL}, "--target", target, "--pack", "first")
    assert f'target = "{target}"' in (game / "packs.toml").read_text()
    assert main(["check", str(game)]) == 0


def test_two_names_that_become_one_are_both_imported(bring):
    report = bring({"a#1.glb": SMALL, "a%1.glb": LARGE}, "--target", "web")
    assert loading(report) == ["models/a_1-2.glb", "models/a_1.glb"]


def test_a_tiff_is_named_once_or_has_a_stand_in(bring):
    tiff = png(format="TIFF")
    models = {f"{name}.glb": textured_tri(uri=f"{name}.tif").glb() for name in ("oak", "elm")}
    report = bring(models | {"oak.png": png(), "elm.tif": tiff, "logo.tiff": tiff}, "--target", "web")
    assert 'Took \\"oak.png\\"' in json.dumps(report["models/oak.glb"])
    assert [each["reason"] for each in report.values() if not each["loads"]] == [
        "TIFF files cannot be imported"
    ]
