import os

import pytest

from asset_studio.jobs.library.kits import find_kits
from tests.support.games import write_files
from tests.support.systems import make_link


def kits(place, *others):
    return {each.kit.name: sorted(each.files) for each in find_kits(str(place), list(map(str, others)), {})}


def lay(folder, paths):
    write_files(folder, dict.fromkeys(paths.split(), b""))
    return folder


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        ("city/a.glb city/b.glb farm/c.fbx farm/d.fbx", "city farm"),
        ("city/a.glb city/b.glb images/me.png more/x.zip y.ZIP", "city place x y"),
        ("Models/GLB/a.glb Models/GLB/b.glb Audio/a.ogg Audio/b.ogg", "place"),
        ("Trees/a.fbx Trees/b.fbx Rocks/c.fbx Rocks/d.fbx Textures/atlas.png", "place"),
        ("License.txt People/gltf/a.glb People/gltf/b.glb Props/gltf/c.glb Props/gltf/d.glb", "place"),
        ("kit/People/gltf/a.glb kit/People/gltf/b.glb kit/Props/c.glb kit/Props/d.glb", "kit"),
        ("shop/city/Models/a.glb shop/city/Models/b.glb shop/farm/LICENSE shop/farm/c.glb shop/farm/d.glb",
         "city farm"),
        ("apple/model.gltf apple/info.json pear/model.gltf pear/thumbnail.png", "place"),
        ("market/Models/apple/model.gltf market/Models/pear/model.gltf", "market"),
        ("chair/source/chair.zip chair/textures/wood.png", "place"),
        ("kit.zip.part kit.zip.crdownload .hidden/a.glb node_modules/x/a.glb", ""),
    ],
)  # fmt: skip
def test_a_place_splits_into_kits(tmp_path, paths, names):
    assert sorted(kits(lay(tmp_path / "place", paths))) == names.split()


def test_a_place_inside_another_keeps_its_own_files(tmp_path):
    outer = lay(tmp_path / "outer", "a.glb inner/b.glb kit.zip")
    assert kits(outer, outer / "inner", outer / "kit.zip") == {"outer": ["a.glb"]}


def test_links_end_and_give_no_twins(tmp_path):
    place, far = lay(tmp_path / "place", "Models/a.glb"), lay(tmp_path / "far", "b.glb")
    for name, to in {
        "Models/up": place,
        "above": tmp_path,
        "again": place / "Models",
        "twin.glb": place / "Models/a.glb",
        "itself": place / "itself",
        "dead": tmp_path / "nothing",
        "far": far,
        "far-again": far,
        "../far/back": place,
        "../far/round": far,
    }.items():
        make_link(place / name, to)
    assert kits(place) == {"place": ["Models/a.glb", "far/b.glb"]}


def test_a_kit_that_has_not_changed_needs_no_files(tmp_path):
    place = lay(tmp_path / "place", "city/a.glb city/b.glb farm/c.glb farm/d.glb")
    known = {each.kit.key: each.kit.stamp for each in find_kits(str(place), [], {})}
    os.utime(place / "farm/c.glb", (1, 1))
    assert [len(each.files) for each in find_kits(str(place), [], known)] == [0, 2]
