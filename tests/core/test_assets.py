"""One root, its loaders and its events."""

import io
import os
import posixpath
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.core import AssetError, Assets
from asset_studio.core.sources import FolderEntry, MemorySource
from tests.support.games import tone, write_files
from tests.support.gltf import png, textured_tri, tri
from tests.support.systems import make_link, on_posix

ROWS = np.array([[[255, 0, 0, 255]], [[0, 0, 255, 128]]], np.uint8)
FILES = {
    "level.json": b"{}",
    "art/rows.png": png(ROWS),
    "models/tri.glb": tri().glb(),
    "models/tri.gltf": tri().gltf(),
    "hit.wav": tone(),
}
LOADERS = ("load", "load_image", "load_texture", "load_model", "load_audio")


def zipped(files):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for path, data in files.items():
            archive.writestr(path, data)
    return output.getvalue()


def listen(assets):
    events = []
    for name in ("asset:loaded", "asset:failed"):
        assets.events.on(name, events.append)
    return events


@pytest.fixture(params=["folder", "zip", "folder in zip", "url"])
def assets(request, tmp_path, serve):
    if request.param == "zip":
        return Assets(write_files(tmp_path, {"a.zip": zipped(FILES)}) / "a.zip")
    if request.param == "folder in zip":
        data = zipped({f"build/assets/{path}": data for path, data in FILES.items()})
        return Assets(write_files(tmp_path, {"a.zip": data}) / "a.zip/build/assets")
    write_files(tmp_path / "assets", FILES)
    return Assets(tmp_path / "assets" if request.param == "folder" else serve(tmp_path) + "assets")


def test_each_loader_gives_a_value_ready_to_use(assets):
    assert assets.load("level.json") == b"{}"
    assert assets.load("./level.json") == b"{}"
    assert assets.load_image("art/rows.png").pixels.tolist() == ROWS.tolist()
    texture = assets.load_texture("art/rows.png")
    assert (texture.color_space, texture.pixels.tolist()) == ("srgb", ROWS[::-1].tolist())
    assert (
        assets.load_model("models/tri.glb").triangles == assets.load_model("models/tri.gltf").triangles == 1
    )
    assert assets.load_audio("hit.wav").duration == pytest.approx(0.1)


def test_a_load_announces_itself_once_and_is_never_cached(assets):
    events = listen(assets)
    assert assets.load_model("models/tri.glb") is not assets.load_model("models/tri.glb")
    found = [(event.event, event.path, event.url, event.reason) for event in events]
    assert found == [("asset:loaded", "models/tri.glb", assets.root + "models/tri.glb", None)] * 2


@pytest.mark.parametrize("loader", LOADERS)
def test_a_missing_file_fails_once_with_its_url(assets, loader):
    events = listen(assets)
    with pytest.raises(AssetError) as raised:
        getattr(assets, loader)("gone.bin")
    assert (raised.value.code, raised.value.path) == ("missing", "gone.bin")
    assert [(e.event, e.url, e.reason) for e in events] == [
        ("asset:failed", assets.root + "gone.bin", str(raised.value))
    ]


@pytest.mark.parametrize("loader", LOADERS[1:])
def test_the_loader_picks_the_decoder_and_a_failure_carries_its_cause(loader):
    assets = Assets(
        MemorySource({"a.png": b"plain words", "lfs.glb": b"version https://git-lfs.github.com/spec/v1\n"})
    )
    events = listen(assets)
    with pytest.raises(AssetError, match=r"a\.png: it is not"):
        getattr(assets, loader)("a.png")
    with pytest.raises(AssetError, match="git lfs pull"):
        getattr(assets, loader)("lfs.glb")
    assert [event.event for event in events] == ["asset:failed"] * 2


def test_the_suffix_is_never_looked_at():
    assert Assets(MemorySource({"a.txt": png()})).load_image("a.txt").width == 4


@pytest.mark.parametrize(
    ("root", "url"),
    [
        (None, "assets/a.png"),
        ("media", "media/a.png"),
        ("", "a.png"),
        ("https://h.invalid/x/", "https://h.invalid/x/a.png"),
    ],
)
def test_resolving_joins_the_root_and_the_path_and_announces_nothing(root, url):
    assets = Assets() if root is None else Assets(root)
    events = listen(assets)
    assert assets.resolve("a.png") == url
    with pytest.raises(AssetError):
        assets.resolve("/a.png")
    assert not events


@pytest.mark.parametrize(
    "path", ["a..b.glb", "./x", "dir/a:b.png", "1:x", "a//b", "dir/", ".", "...", " ", "a%20b", "a#b"]
)
def test_odd_paths_inside_the_root_are_left_as_they_are(path):
    assert Assets().resolve(path) == "assets/" + path


@pytest.mark.parametrize(
    "path",
    [
        *("", "/x", "//host/x", "https://h/x", "data:,x", "blob:1", "../x", "m/../../x", "a/../b", "a/.."),
        *("C:", "C:/x", "note:1.png", "a\\b", "..\\x", "%2e%2e/x", ".%2E/x", ".\t./x", "a%2f..%2fb", "a\0"),
    ],
)
def test_a_refused_path_has_an_empty_url(path):
    assets = Assets()
    events = listen(assets)
    with pytest.raises(AssetError, match="escapes the asset root" if path else "empty") as raised:
        assets.load(path)
    assert raised.value.code == "refused"
    assert [(event.event, event.path, event.url) for event in events] == [("asset:failed", path, "")]


@pytest.mark.slow
@given(st.lists(st.sampled_from(["..", ".", "/", "\\", "%2e", "%2F", "a", ":", "\t", "%5c"])).map("".join))
def test_no_accepted_path_leaves_the_root(path):
    from urllib.parse import unquote

    try:
        url = Assets("/game/assets").resolve(path)
    except AssetError:
        return
    assert (posixpath.normpath(unquote(url).replace("\\", "/")) + "/").startswith("/game/assets/")


def test_handlers_run_in_order_past_one_that_raises_until_unsubscribed(caplog):
    assets, calls = Assets(MemorySource({"a": b""})), []
    stop = assets.events.on("asset:loaded", lambda _: calls.append("first"))
    assets.events.on("asset:loaded", lambda _: 1 / 0)
    assets.events.on("asset:loaded", lambda _: calls.append("last"))
    assets.load("a")
    stop(), stop()
    assets.load("a")
    assert calls == ["first", "last", "last"]
    assert "ZeroDivisionError" in caplog.text
    with pytest.raises(ValueError, match="asset:failed"):
        assets.events.on("asset:fail", print)


def test_side_files_resolve_beside_the_model_and_announce_nothing(tmp_path, serve):
    model = textured_tri(uri="../Textures/colour%20%231.png")
    files = {
        "m/a.gltf": model.gltf("my%20m.bin"),
        "m/my m.bin": model.binary,
        "Textures/colour #1.png": png(),
    }
    write_files(tmp_path, files)
    for assets in (Assets(tmp_path), Assets(serve(tmp_path))):
        events = listen(assets)
        loaded = assets.load_model("m/a.gltf")
        assert loaded.pictures[0].image.width == 4
        assert set(loaded.side_files) == {"m/my m.bin", "Textures/colour #1.png"}
        assert len(events) == 1


@pytest.mark.parametrize(
    "uri", ["../secret.png", "%2e%2e/secret.png", "..\\secret.png", "{}/secret.png", "file://{}/secret.png"]
)
def test_no_side_file_reaches_outside_the_root(tmp_path, uri):
    uri = uri.format(tmp_path)
    files = {
        "secret.png": png(),
        "assets/a.glb": textured_tri(uri=uri).glb(),
        "assets/b.gltf": tri().gltf(uri),
    }
    assets = Assets(write_files(tmp_path, files) / "assets")
    assert assets.load_model("a.glb").pictures[0].error.code == "refused"
    with pytest.raises(AssetError, match="outside the asset root"):
        assets.load_model("b.gltf")


def test_a_missing_buffer_fails_under_the_models_path():
    with pytest.raises(AssetError, match=r'^m/a\.gltf: its side file "m/a\.bin"'):
        Assets(MemorySource({"m/a.gltf": tri().gltf("a.bin")})).load_model("m/a.gltf")


@on_posix
def test_links_are_followed_and_their_loops_end(tmp_path):
    write_files(tmp_path, {"library/a.txt": b"a", "assets/é 木.txt": b"b", "assets/.asset-studio/kept": b""})
    for link, to in {"kit": "../library", "up": ".", "self": "self"}.items():
        make_link(tmp_path / "assets" / link, to)
    os.mkfifo(tmp_path / "assets/pipe")
    assets = Assets(tmp_path / "assets")
    assert assets.load("kit/a.txt") == b"a"
    assert sorted(assets.source.walk()) == ["kit/a.txt", "pipe", "self", "é 木.txt"]
    for path, cause in {"self": "loop", "pipe": "pipe", "kit": "folder"}.items():
        with pytest.raises(AssetError, match=cause):
            assets.load(path)


def test_a_zip_lists_its_folders_and_leaves_out_what_would_escape(tmp_path):
    members = {"sky/empty/": b"", "a\\b.txt": b"b", "../evil": b"", "/abs": b"", "C:/x": b""}
    source = Assets(write_files(tmp_path, {"a.zip": zipped(members)}) / "a.zip").source
    assert list(source.walk()) == ["a/b.txt"]
    assert source.entries("sky") == [FolderEntry("empty", True)]


def test_a_damaged_zip_names_itself(tmp_path):
    with pytest.raises(AssetError, match=r"a\.zip: the zip is damaged"):
        Assets(write_files(tmp_path, {"a.zip": zipped(FILES)[:-30]}) / "a.zip").load("level.json")
