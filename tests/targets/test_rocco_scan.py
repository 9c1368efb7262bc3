import pytest

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.sources import MemorySource
from asset_studio.targets import get_target
from tests.support.engine import memory
from tests.support.systems import make_link


def scan(paths, target="rocco"):
    return get_target(target).scan(memory(dict.fromkeys(paths, b"")))


def test_names_come_kind_by_kind_and_bytewise_without_their_extension():
    paths = ["sound/b.wav", "sky/z/px.png", "sky/B/notes.txt", "images/i.png", "shaders/glow.shaderpack"]
    paths += [f"meshes/{stem}.glb" for stem in ("é", "a-b", "a", "Z", "a.b", "._a")]
    names = ["._a", "Z", "a", "a-b", "a.b", "é", "sky/B", "sky/z", "sound/b"]
    assert [each.name for each in scan(paths).assets] == names
    newest = scan(paths, "rocco-next")
    assert [each.name for each in newest.assets] == [*names, "image/i", "shader/glow"]
    assert [each.path for each in newest.assets[-4:]] == ["sky/z", "sound/b.wav", *paths[3:5]]
    assert (newest.ignored, newest.advice, newest.log) == ((), (), ())


def test_the_ogg_wins_a_clash():
    found = scan(["sound/x.wav", "sound/x.ogg"])
    assert [each.path for each in found.assets] == ["sound/x.ogg"]
    assert found.log == ('assets/sound holds x.ogg and x.wav; "sound/x" loads x.ogg',)
    assert [(each.path, each.ignored.code) for each in found.ignored] == [("sound/x.wav", "shadowed-sound")]


@pytest.mark.parametrize(
    ("path", "code", "kind"),
    [
        ("meshes/a.GLB", "extension-case", "mesh"),
        ("meshes/a.gltf", "wrong-format", "mesh"),
        ("sound/a.mp3", "wrong-format", "sound"),
        ("images/a.jpg", "wrong-format", "image"),
        ("meshes/trees/oak.glb", "subfolder", "mesh"),
        ("meshes/folder.glb/oak.glb", "subfolder", "mesh"),
        ("sounds/a.wav", "wrong-folder", "sound"),
        ("Meshes/a.glb", "wrong-folder", "mesh"),
        ("a.glb", "wrong-folder", "mesh"),
        ("meshes/Textures/colormap.png", "loose-texture", "image"),
        ("sky/panorama.png", "loose-sky", "image"),
        ("meshes/.glb", "bad-name", "mesh"),
        ("shaders/2d-glow.shaderpack", "bad-name", "shader"),
        ("meshes/a.fbx", "not-an-asset", "file"),
    ],
)
def test_an_ignored_file_says_why(path, code, kind):
    found = scan([path], "rocco-next")
    assert found.assets == ()
    assert [(each.name, each.kind, each.ignored.code) for each in found.ignored] == [(path, kind, code)]


def test_bookkeeping_is_not_shown():
    assert scan([".git/HEAD", ".asset-studio/a.glb", "packs.toml", "meshes/.DS_Store"]).ignored == ()


@pytest.mark.parametrize(
    ("paths", "codes"),
    [
        (["meshes/a.glb", "images/a.png"], ["needs-rocco-next"]),
        (["shaders/a.shaderpack"], ["needs-rocco-next"]),
        (["models/a.glb"], ["not-laid-out"]),
        (["meshes/a.glb", "models/a.glb"], []),
    ],
)
def test_advice_on_the_folder(paths, codes):
    assert [each.code for each in scan(paths).advice] == codes


def test_a_link_to_a_file_is_listed_and_a_link_to_a_sky_is_not(tmp_path):
    for folder in ("meshes", "sky/empty"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "meshes/a.glb").touch()
    make_link(tmp_path / "meshes/b.glb", "a.glb")
    make_link(tmp_path / "meshes/loop.glb", "loop.glb")
    make_link(tmp_path / "sky/linked", "empty")
    target, assets = get_target("rocco"), Assets(tmp_path)
    found = target.scan(assets)
    assert [each.name for each in found.assets] == ["a", "b", "loop", "sky/empty"]
    assert [(each.path, each.ignored.code) for each in found.ignored] == [("sky/linked", "linked-sky")]
    assert not any(target.judge(assets, each).loads for each in found.assets)


def test_a_folder_that_cannot_be_listed_is_logged_and_no_file_is_read():
    class Locked(MemorySource):
        def entries(self, folder):
            if folder == "sound":
                raise AssetError("unreadable", "it cannot be read: permission denied")
            return super().entries(folder)

        def read(self, path):
            pytest.fail("the scan read a file")

    found = get_target("rocco").scan(Assets(Locked({"meshes/a.glb": b""}, "assets")))
    assert found.log == ("cannot read assets/sound: permission denied; no Sound can load from it",)
    assert len(found.assets) == 1


@pytest.mark.parametrize("target", ["rocco", "web"])
def test_a_url_cannot_be_scanned(target):
    class Served(MemorySource):
        def entries(self, folder):
            raise AssetError("unlistable", "a URL cannot be listed")

    found = get_target(target).scan(Assets(Served({})))
    assert (found.assets, [each.code for each in found.advice]) == ((), ["unlistable"])
