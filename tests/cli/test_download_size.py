import gzip
import io
import json
import zipfile

import numpy as np
import PIL.Image
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.cli.main import main
from asset_studio.core import AssetError, Assets
from asset_studio.core.http import HttpSource
from asset_studio.core.sources import FolderSource, MemorySource
from asset_studio.core.web_build import WebBuildSource
from asset_studio.jobs import gzip_sizes
from asset_studio.jobs.judging import judge_all
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.project.rehearsal.downloads import game_download
from tests.core.test_http import answer
from tests.support.engine import judge
from tests.support.folders import read_tree
from tests.support.games import make_game, tone, write_files
from tests.support.gltf import png, textured_tri

PACKS = (
    'target = "rocco"\n[packs.p]\nassets = ["tree", "sky/day", "sound/hit", "broken", "gone", "sound/gone"]\n'
)
LINKED = textured_tri(uri="wood.png").glb()
WOOD = png(size=(64, 64))


@pytest.fixture
def call(capsys):
    def run(*arguments):
        status = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return status, json.loads(out) if "--json" in arguments and status != 2 else out + err

    return run


def web_game(folder, budget=""):
    packs = (
        f'target = "web"\n[packs.p]\nassets = ["a.glb", "./b.glb"]\n{budget}\n[packs.q]\nassets = ["c.glb"]\n'
    )
    files = {"a.glb": LINKED, "b.glb": LINKED, "c.glb": LINKED, "wood.png": WOOD, "notes.txt": "hello"}
    write_files(folder / "assets", files)
    return write_files(folder, {"packs.toml": packs})


def judged(game, target=None):
    project = Project(locate(game), target)
    judge_all(project)
    return project


def test_a_side_file_counts_once_raw_and_gzipped(tmp_path, call):
    game = web_game(tmp_path)
    model, wood = (min(len(gzip.compress(each, 6)), len(each)) for each in (LINKED, WOOD))
    _, report = call("check", game, "--json", "--gzip")
    assert report["packs"][0]["download"] == {
        "bytes": 2 * len(LINKED) + len(WOOD),
        "gzipped": 2 * model + wood,
        "files": ["a.glb", "wood.png", "b.glb"],
    }
    assert report["download"]["bytes"] == 3 * len(LINKED) + len(WOOD) + 5
    _, inspected = call("inspect", game / "assets/a.glb", "--json")
    assert inspected["download"] == report["assets"][0]["download"]
    assert (inspected["download"]["gzipped"], inspected["memory"]) == (
        model + wood,
        report["assets"][0]["memory"],
    )


def test_rocco_downloads_a_sky_s_faces_but_no_linked_texture(tmp_path):
    game = make_game(tmp_path)
    write_files(game / "assets/meshes", {"a.glb": LINKED, "wood.png": WOOD})
    overview = judged(game).rehearsal.overview
    assert overview.files(["a", "primitive/cube", "gone"]) == {"meshes/a.glb": len(LINKED)}
    assert list(overview.files(["sky/day"]).values()) == [len(png((90, 150, 230), (8, 8)))] * 6


def test_gzip_runs_only_on_request_and_only_for_what_changed(tmp_path, call, monkeypatch):
    game, packed = web_game(tmp_path), []
    monkeypatch.setattr(gzip_sizes, "gzipped_size", lambda data, _: packed.append(data) or 1)
    assert call("check", game, "--json")[1]["download"]["gzipped"] is None and not packed
    call("check", game, "--gzip")
    packed.clear()
    write_files(game, {"assets/notes.txt": "changed"})
    assert call("check", game, "--gzip", "--json")[1]["download"]["gzipped"] == 5
    assert packed == [b"changed"]


@pytest.mark.parametrize("spare", [0, -1])
def test_a_budget_fails_the_check_from_its_first_byte_too_many(tmp_path, call, spare):
    most = 2 * len(LINKED) + len(WOOD) + spare
    game = web_game(tmp_path, f'budget = "{most} B"')
    status, report = call("check", game, "--json", "--packed-only")
    assert (status, report["packs"][0]["budget"]) == (-spare, most)
    assert [each["code"] for each in report["advice"]].count("over-budget") == -spare
    assert ("over budget" in call("check", game)[1]) == bool(spare)


def test_the_whole_game_has_each_file_in_one_group(tmp_path):
    groups = game_download(judged(web_game(tmp_path)).rehearsal.overview)
    assert {each.title: [asset.name for asset in each.assets] for each in groups} == {
        "p": ["a.glb", "b.glb"],
        "In several packs": ["wood.png"],
        "q": ["c.glb"],
        "In no pack": ["notes.txt"],
    }


def noise(seed, level):
    output = io.BytesIO()
    pixels = np.random.default_rng(seed).integers(0, 4, (32, 32, 4), np.uint8)
    PIL.Image.fromarray(pixels).save(output, "PNG", compress_level=level)
    return output.getvalue()


@pytest.mark.parametrize(("target", "saved"), [("rocco", 0), ("rocco-next", 32 * 32 * 4)])
def test_equal_textures_are_held_once_by_the_newest_engine(tmp_path, target, saved):
    meshes = {"a": noise(1, 1), "b": noise(1, 9), "other": noise(2, 1)}
    assert meshes["a"] != meshes["b"]
    write_files(
        tmp_path, {f"assets/meshes/{name}.glb": textured_tri(each).glb() for name, each in meshes.items()}
    )
    packs = '[packs.p]\nassets = ["a", "other"]\n[packs.q]\nassets = ["b"]\n'
    rehearsal = judged(write_files(tmp_path, {"packs.toml": packs}), target).rehearsal
    one, overview = 3 * 64 + 6 + 32 * 32 * 4, rehearsal.overview
    assert overview.memory_of(meshes) == 3 * one - saved
    assert overview.shared_memory(overview.state.pack("q")) == saved
    held = []
    for pack, loaded in (("p", True), ("q", True), ("p", False), ("q", False), ("q", True)):
        rehearsal.set_loaded([pack], loaded)
        held.append(rehearsal.run.host.memory)
    assert held == [2 * one, 3 * one - saved, one, 0, one]


def test_another_colour_space_cutoff_or_palette_is_another_texture():
    plain, linear, masked = (textured_tri(WOOD) for _ in range(3))
    linear.json["materials"][0]["pbrMetallicRoughness"] = {"metallicRoughnessTexture": {"index": 0}}
    masked.json["materials"][0]["alphaMode"] = "MASK"
    plain, linear, masked = (judge(each).shared_textures.keys() for each in (plain, linear, masked))
    assert not plain & linear and plain < masked
    keys = set()
    for colour in ((255, 0, 0), (0, 0, 255)):
        PIL.Image.new("P", (4, 4), colour).save(output := io.BytesIO(), "PNG")
        keys |= judge(textured_tri(output.getvalue())).shared_textures.keys()
    assert len(keys) == 2


def test_a_web_sound_is_held_at_the_device_s_rate():
    assert judge(tone(0.5, 8000, 2), "web", "a.wav").memory == 24000 * 2 * 4


def web_build(files):
    rows, data = [], b""
    for path, each in files.items():
        rows.append([f"/assets/{path}", len(data), len(data) + len(each)])
        data += each
    script = f'var dirs = [["/", "assets"]];\n  var files = {json.dumps(rows)};\n  mount(files[0]);'
    return {"index.html": b"<!doctype html>", "index.data": data, "index.data.js": script.encode()}


def outcome(answered):
    status, report = answered
    assets = {each["name"]: (each["reason"], each["download"]) for each in report["assets"]}
    return status, assets, report["packs"][0]["entries"], [each["code"] for each in report["advice"]]


@pytest.mark.parametrize(
    "given", ["", "index.data", "index.data.js", "index.data/assets", "game-web.zip", "wrapped.zip", "served"]
)
def test_a_web_build_gets_the_verdicts_of_the_disk(tmp_path, call, serve, given):
    game = make_game(tmp_path, PACKS)
    files = web_build({path: data for path, data in read_tree(game / "assets").items() if data})
    build = write_files(game / "build/web", files)
    for name, folder in (("game-web.zip", ""), ("wrapped.zip", "web/")):
        with zipfile.ZipFile(build / name, "w", zipfile.ZIP_DEFLATED) as archive:
            for path, data in files.items():
                archive.writestr(folder + path, data)
    expected = outcome(call("check", game, "--json", "--packed-only"))
    (game / "assets/meshes/tree.glb").unlink()
    place = (
        (serve(build) + "index.data", "--packs", game / "packs.toml")
        if given == "served"
        else (build / given,)
    )
    assert outcome(call("check", *place, "--json", "--packed-only")) == expected


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ({"index.data": b"abc"}, "it has 3 bytes"),
        ({"index.data": None}, "index.data: "),
        ({"index.data.js": None}, "beside index.data"),
        ({"index.data.js": b"var files = [[1]];"}, "no table"),
        ({"index.data.js": b'var files = [["/assets/../a", 0, 4]];'}, "is damaged"),
    ],
)
def test_a_damaged_build_is_refused(tmp_path, call, damage, words):
    files = web_build({"a.txt": b"abcd"}) | damage
    write_files(tmp_path, {path: data for path, data in files.items() if data is not None})
    status, said = call("check", tmp_path / "index.data")
    assert status == 2 and words in said


def test_a_build_with_no_assets_fails_its_packs(tmp_path, call):
    write_files(tmp_path, {"build/web/index.data.js": "", "packs.toml": PACKS})
    assert call("check", tmp_path / "build/web")[0] == 1


def test_another_tool_s_script_of_that_name_makes_no_build(tmp_path, call):
    game = write_files(web_game(tmp_path), {"index.data.js": "export default {}"})
    assert len(call("check", game, "--json")[1]["assets"]) == 5


def test_a_rebuilt_file_has_a_new_stamp(tmp_path):
    stamps = set()
    for files in ({"a": b"1", "b": b"2"}, {"b": b"3", "a": b"4", "c": b"5"}):
        source = WebBuildSource(FolderSource(write_files(tmp_path, web_build(files))), "assets")
        assert source.read("a") == files["a"]
        stamps.add(source.stamp("a"))
    assert len(stamps) == 2


@pytest.mark.slow
@given(st.lists(st.tuples(st.text("a/.", max_size=5), st.integers(-1, 4), st.integers(-1, 4)), max_size=4))
def test_any_table_reads_or_is_refused(rows):
    files = {"index.data": b"abcd", "index.data.js": f"var files = {json.dumps(rows)};".encode()}
    source = WebBuildSource(MemorySource(files))
    try:
        read = {path: source.read(path) for path in source.walk()}
    except AssetError as error:
        assert error.code == "unreadable"
    else:
        assert read == {path.removeprefix("/"): b"abcd"[start:end] for path, start, end in rows}


@pytest.mark.parametrize("target", ["rocco", "web"])
@pytest.mark.parametrize("missing", ["page", "forbidden", "redirect"])
def test_a_gzip_server_gets_the_verdicts_of_the_disk(tmp_path, call, serve, missing, target):
    names = '["meshes/tree.glb", "meshes/broken.glb", "sound/hit.wav", "gone.glb", "gone.json"]'
    game = make_game(tmp_path, PACKS if target == "rocco" else f'target = "web"\n[packs.p]\nassets = {names}')
    files = {f"/{path}": data for path, data in read_tree(game).items()}

    def handle(request):
        if request.path in files:
            answer(request, 200, gzip.compress(files[request.path]), Content_Encoding="gzip")
        elif missing == "page":
            page = gzip.compress(b"\n<!DOCTYPE html><title>Game</title>")
            answer(request, 200, page, Content_Encoding="gzip", Content_Type="text/html; charset=utf-8")
        else:
            answer(request, 403 if missing == "forbidden" else 302, Location="/index.html")

    served = call("check", serve(handle) + "assets/", "--packs", game / "packs.toml", "--json")[1]
    on_disk = call("check", game, "--packed-only", "--json")[1]
    found = {each["name"]: (each["reason"], each["download"]) for each in served["assets"]}
    for each in on_disk["assets"]:
        assert found.pop(each["name"]) == (each["reason"], each["download"])
    assert all(reason and not download["files"] for reason, download in found.values())
    assert [each.get("id") for each in served["packs"][0]["entries"]] == [
        each.get("id") for each in on_disk["packs"][0]["entries"]
    ]


@pytest.mark.parametrize(
    ("body", "encoding", "words"),
    [
        (gzip.compress(bytes(5000)), "gzip", "the limit is 1,000"),
        (gzip.compress(b"abc")[:-4], "gzip", "cut off"),
        (b"abc", "gzip", "damaged"),
        (b"abc", "br", '"br"'),
    ],
    ids=["large", "cut", "damaged", "brotli"],
)
def test_a_body_that_does_not_unpack_is_refused(serve, body, encoding, words):
    url = serve(lambda request: answer(request, 200, body, Content_Encoding=encoding))
    with pytest.raises(AssetError, match=words):
        Assets(HttpSource(url, max_bytes=1000)).load("a")


@pytest.mark.parametrize(
    ("path", "body"), [("help.html", b"<html>"), ("a.svg", b"<svg/>"), ("a.glb", b"glTF")]
)
def test_a_file_that_is_labelled_a_page_is_still_read(serve, path, body):
    assert (
        Assets(serve(lambda request: answer(request, 200, body, Content_Type="text/html"))).load(path) == body
    )
