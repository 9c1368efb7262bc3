import json
import os
import pickle
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from asset_studio.jobs.background.side_work import SideJob
from asset_studio.jobs.importing.batch import ImportRequest, stage_import
from asset_studio.jobs.importing.candidate import Conversion
from asset_studio.jobs.judging import judge_all
from asset_studio.jobs.library.index import LibraryIndex
from asset_studio.jobs.workers.pool import Pool
from asset_studio.project.library.items import ImportStatus
from asset_studio.project.query import parse_query
from tests.support.downloads import download_files, zip_of
from tests.support.folders import read_tree
from tests.support.games import tone, write_files
from tests.support.gltf import png, rig, textured_tri, tri
from tests.support.recipes import studio

pytestmark = pytest.mark.slow

KIT = ["barrel", "crate", "sign", "beach", "clouds", "dusk", "step", "logo"]


def tall(height):
    return tri([[0, 0, 0], [1, 0, 0], [0, height, 0.5]]).glb()


def found(running, text, under=""):
    matches = running.library.find(parse_query(text), running.library.keys(under))
    return [running.library.item(key).caption for key in matches.ranked]


@pytest.fixture
def place(tmp_path):
    info = json.dumps({"name": "Granny Smith", "category": "food"}).encode()
    files = {"apple/model.glb": tall(2), "apple/info.json": info, "pear/model.glb": tall(3)}
    write_files(tmp_path / "downloads/market", files | {"pear/info.json": b"\xff[{"})
    zip_of(tmp_path / "downloads/pirates.zip", download_files())
    return tmp_path / "downloads"


@pytest.fixture
def jobs(monkeypatch):
    """The names of the library's jobs that workers were given."""
    names, submit = [], Pool.submit

    def noting(pool, ticket, job, *rest, **options):
        if isinstance(ticket, SideJob):
            names.append(job.func.__name__)
        submit(pool, ticket, job, *rest, **options)

    monkeypatch.setattr(Pool, "submit", noting)
    return names


def test_a_tile_is_one_asset_and_the_downloads_are_never_changed(place, start):
    before = read_tree(place)
    running = start(place)
    assert running.kits() == {"market": ["apple", "pear"], "pirates": KIT}
    sign = running.named("sign")
    assert (sign.formats, sign.folder) == (("glb", "fbx", "obj"), "Models")
    assert running.named("apple").size == (1, 2, 0.5)
    assert found(running, "food") == found(running, "granny") == ["apple"]
    assert found(running, "height>2.5m") == ["pear"]
    assert found(running, "pirates kind:sky") == ["beach", "clouds", "dusk"]
    assert found(running, "ext:glb", sign.kit) == ["sign"]
    running.service.want([(each.key, 32) for each in running.items()])
    running.settle()
    assert all(running.bitmaps[each.key][32] for each in running.items())
    assert read_tree(place) == before


def test_the_verdict_is_of_the_import_and_follows_the_target(tmp_path, start):
    corners = [[0, 0, 0], [1, 0, 0], [0, 1, 0]]
    files = {
        "flat.obj": b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n",
        "broken.glb": b"glTF",
        "work.blend": b"BLENDER",
        "crowd.glb": many_joints(corners),
        "step.flac": tone(format="FLAC"),
        "logo.png": png(),
    }
    write_files(tmp_path / "kit", files)
    running = start(tmp_path / "kit")

    def statuses():
        running.service.judge(running.library.keys())
        running.settle()
        return {each.caption: running.library.verdict(each.key).status for each in running.items()}

    fine, fails = ImportStatus.FINE, ImportStatus.FAILS
    same = {"flat": fine, "broken": fails, "work": fails, "step": fine}
    assert statuses() == same | {"crowd": ImportStatus.NEEDS_LOSSY, "logo": fails}
    assert "Blender" in running.library.verdict(running.named("work").key).why
    assert sorted(found(running, "is:failing")) == ["broken", "logo", "work"]
    running.project.set_target("web")
    assert statuses() == same | {"crowd": fine, "logo": fine}


def many_joints(corners):
    """More than rocco takes, and each moves vertices of its own."""
    count = 300
    joints = [[each, 0, 0, 0] for each in range(count) for _ in corners]
    gltf = rig([[x + each, y, z] for each in range(count) for x, y, z in corners], count, JOINTS_0=joints)
    gltf.clip(
        "Wave", *((each + 1, "translation", [0, 1], [[0, 0, 0], [0, each, 0]]) for each in range(count))
    )
    return gltf.glb()


def test_reopening_reads_no_asset(place, start, jobs):
    def look(running):
        running.service.want([(each.key, 32) for each in running.items()])
        running.settle().close()
        return running.items(), running.bitmaps, [running.library.verdict(key) for key in running.bitmaps]

    first = look(start(place))
    assert {"survey_kit", "read_some", "draw_item", "judge_item"} < set(jobs)
    jobs.clear()
    again = look(start())
    assert (first[:2], sorted(map(repr, first[2]))) == (again[:2], sorted(map(repr, again[2])))
    assert set(jobs) == {"find_kits"}


def test_the_games_own_verdicts_come_before_the_indexing(place, start, tmp_path, monkeypatch):
    write_files(tmp_path / "game/assets/meshes", {f"{each}.glb": tall(each + 1) for each in range(40)})
    judged, judged_at_surveys, submit = set(), [], Pool.submit

    def noting(pool, ticket, job, *rest, **options):
        name = getattr(job, "func", job).__name__
        if name == "examine_some":
            judged.update(each.asset.name for each in ticket.jobs)
        elif name == "survey_kit":
            judged_at_surveys.append(len(judged))
        submit(pool, ticket, job, *rest, **options)

    monkeypatch.setattr(Pool, "submit", noting)
    start(place)
    assert judged_at_surveys[0] == 40


def test_the_disk_is_followed(place, start):
    sign = textured_tri(uri="paint.png").glb()
    write_files(place / "market", {"sign/sign.glb": sign, "sign/paint.png": png()})
    running = start(place)
    running.service.start()
    touched = set()
    running.library.touched.connect(touched.update)
    gone, repainted = (
        running.named("pear").key,
        running.named("apple").key.replace("apple/model", "sign/sign"),
    )
    whole = zip_of(place.parent / "farm.zip", {"cow.glb": tall(1), "pig.glb": tall(4)}).read_bytes()
    (place / "farm.zip").write_bytes(whole[:-30])
    shutil.rmtree(place / "market/pear")
    write_files(place / "market", {"sign/paint.png": png((1, 2, 3))})
    running.until(lambda: "farm" in running.kits() and {gone, repainted} <= touched)
    assert "damaged" in str(running.library.kits[0].problem)
    (place / "farm.zip").write_bytes(whole)
    running.until(lambda: found(running, "height>3.5m") == ["pig"])
    assert running.kits()["market"] == ["apple", "sign"]
    assert touched == {gone, repainted}


def test_searching_without_a_pause_does_not_stop_the_index(place, start):
    running = start(place)
    running.library.searched_at = float("inf")
    zip_of(place / "farm.zip", {"cow.glb": tall(1)})
    assert running.refresh().kits()["farm"] == ["cow"]


def test_labels_outlast_a_drive_that_is_away_and_the_index(place, start):
    running = start(place)
    key = running.named("apple").key
    running.library.document.set_favourite([key], True)
    running.library.document.change_tags([key], add=["hero"])
    assert found(running, "hero") == ["apple"]
    running.close()
    place.rename(place.with_name("unplugged"))
    running = start()
    assert running.library.away == {str(place)}
    assert all(each.away for each in running.library.kits)
    assert found(running, "is:favourite tag:hero") == ["apple"]
    assert running.service.candidate(key).problem.code == "away"
    running.service.want([(key, 32)])
    assert running.settle().bitmaps[key] == {32: None}
    place.with_name("unplugged").rename(place)
    running.refresh().service.want([(key, 32)])
    assert running.settle().bitmaps[key][32]
    assert not running.library.away
    running.close()
    LibraryIndex().file.write_bytes(b"no database" * 500)
    assert found(start(), "is:favourite tag:hero food") == ["apple"]


def test_a_drive_that_goes_while_it_is_indexed_leaves_nothing_wrong(place, start):
    running = start()
    running.service.set_paused(True)
    running.library.document.add_places([place])
    assert running.settle().kits()["pirates"] == ["barrel", "crate", "sign", "step"]  # by their names alone
    place.rename(place.with_name("unplugged"))
    running.service.set_paused(False)
    assert running.settle().library.away == {str(place)}
    place.with_name("unplugged").rename(place)
    running.service.refresh()
    assert running.settle().kits()["pirates"] == KIT
    assert running.named("apple").size == (1, 2, 0.5)


def test_a_damaged_row_is_indexed_again(place, start):
    running = start(place)
    running.close()
    with closing(sqlite3.connect(LibraryIndex().file)) as database, database:
        database.execute("UPDATE items SET value=CAST(replace(value, 'crate', 'crane') AS BLOB)")
    assert start().items() == running.items()


def test_places_inside_places_give_no_twins(place, start):
    running = start(place, place / "market/apple", place / "pirates.zip")
    keys = sorted(running.library.keys())
    assert sorted(each.caption for each in running.items()) == sorted(["apple", "pear", *KIT])
    for inner in (place / "market/apple", place / "pirates.zip"):
        running.library.document.remove_place(str(inner))
    assert sorted(running.settle().library.keys()) == keys
    running.library.document.remove_place(str(place))
    assert not running.settle().library.keys()
    assert not LibraryIndex().kits(str(place))


def test_a_kit_that_loses_files_to_a_new_one_never_lists_them_twice(place, start):
    running = start(place / "market")
    running.service.set_paused(True)
    running.library.document.add_places([place / "market/apple"])
    assert running.settle().kits() == {"apple": ["apple"], "market": ["pear"]}


def test_an_opened_zip_is_indexed_and_not_added(place, start):
    running = start(place / "market")
    running.service.open(place / "pirates.zip")
    assert [each.caption for each in running.settle().items(running.library.opened)] == KIT
    assert list(running.kits()) == ["market"]
    running.service.open(place / "market/pear")
    assert [each.caption for each in running.settle().items(running.library.opened)] == ["pear"]


def test_the_open_game_is_no_kit_of_its_own_library(place, start):
    write_files(place / "quest", {"assets/meshes/a.glb": tall(1), "assets/meshes/b.glb": tall(2)})
    assert list(start(place, game=place / "quest").kits()) == ["market", "pirates"]
    assert start().kits()["quest"] == ["a", "b"]


def test_zips_inside_zips_give_candidates_that_import(tmp_path, start):
    inner = zip_of(tmp_path / "i.zip", {"chair.glb": textured_tri(uri="wood.png").glb(), "creak.wav": tone()})
    files = {"source/chair.zip": inner.read_bytes(), "textures/wood.png": png()}
    zip_of(tmp_path / "place/packed.zip", files)
    write_files(tmp_path / "place/unpacked", files)
    running = start(tmp_path / "place")
    assert running.kits() == {"packed": ["chair", "creak"], "place": ["chair", "creak"]}
    for item in running.items():
        candidate = pickle.loads(pickle.dumps(running.service.candidate(item.key)))
        assert len(candidate.source.read(candidate.paths[0])) == item.facts.file_size > 0


@pytest.mark.parametrize("target", ["rocco", "web"])
def test_it_knows_what_the_game_has(place, start, tmp_path, target):
    running = start(place, target=target)
    project, library = running.project, running.library

    def had():
        project.catalogue.set_scan(project.target.scan(project.assets))
        project.recipes.reread()
        judge_all(project, with_facts=True)
        return {each.caption: name for each in running.items() if (name := library.in_game(each.key))}

    assert had() == {}
    candidates = [running.service.candidate(each.key) for each in running.items(str(place / "pirates.zip"))]
    batch = stage_import(project, [ImportRequest(Conversion(c, c.kind), f"my-{c.stem}") for c in candidates])
    batch.edit(project).apply()
    write_files(tmp_path / "game/assets/meshes", {"apple.glb": tall(2)})
    wanted = {each.request.conversion.candidate.stem: each.placement.pack_names[0] for each in batch.imported}
    assert len(wanted) >= 7
    wanted["apple"] = "apple" if target == "rocco" else "meshes/apple.glb"
    assert had() == wanted
    studio("fix", tmp_path / "game", wanted["apple"], "--target", target, "--with", "scale=2")
    assert (tmp_path / "game/assets/meshes/apple.glb").read_bytes() != tall(2)
    assert had() == wanted


def test_a_file_that_crashes_a_worker_costs_only_itself(tmp_path, start, monkeypatch):
    faulty = Path(__file__).parents[1] / "support/faulty_workers"
    monkeypatch.setenv("PYTHONPATH", str(faulty))
    write_files(tmp_path / "kit", {"a.glb": tall(1), "segfault.glb": tall(2), "z.glb": tall(3)})
    running = start(tmp_path / "kit")
    assert [each.size and each.size[1] for each in running.items()] == [1, None, 3]
    running.service.judge([key := running.named("segfault").key])
    assert "crashed" in running.settle().library.verdict(key).why


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8(tmp_path, start):
    name = os.fsdecode(b"caf\xe9")
    write_files(tmp_path / "kit", {f"{name}.glb": tall(1), f"{name}2.glb": b"junk"})
    running = start(tmp_path / "kit")
    running.library.document.set_favourite(running.library.keys(), True)
    running.service.want([(each.key, 32) for each in running.items()])
    assert all(map(running.settle().library.verdict, running.library.keys()))
    assert found(start(), "is:favourite") == [name, f"{name}2"]
