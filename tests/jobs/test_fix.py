import pytest

from asset_studio.core.errors import AssetError
from asset_studio.jobs.fix import find_assets, plan_fix, stage_fix
from asset_studio.jobs.progress import Cancelled, Progress
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.repair.request import Request
from tests.support.games import make_game, tone, write_files
from tests.support.gltf import box, png, tri


@pytest.fixture
def game(tmp_path):
    return make_game(tmp_path)


def files(game):
    return {path.relative_to(game).as_posix(): path.read_bytes() for path in (game / "assets").rglob("*.*")}


def planned(game, *names, target=None):
    project = Project(locate(game), target)
    return project, plan_fix(project, find_assets(project, names), Request())


def test_planning_writes_nothing_and_undo_restores_every_byte(game):
    original = files(game)
    project, plan = planned(game)
    assert (plan.label, files(game)) == ("Repair flat", original)
    assert not (game / ".asset-studio").exists()
    project.history.do(plan.label, stage_fix(project, plan))
    assert [path for path, data in files(game).items() if data != original[path]] == [
        "assets/meshes/flat.glb"
    ]
    project.history.undo()
    assert files(game) == original


def test_a_file_exported_again_after_the_plan_is_not_overwritten(game):
    project, plan = planned(game)
    (game / "assets/meshes/flat.glb").write_bytes(newer := box().glb())
    with pytest.raises(AssetError, match="changed meanwhile"):
        stage_fix(project, plan).apply()
    assert (game / "assets/meshes/flat.glb").read_bytes() == newer


def test_ignored_files_get_the_names_that_the_engine_lists(game):
    ignored = {"meshes/a.gltf": tri().gltf(), "meshes/B.GLB": tri().glb(), "sound/c.mp3": tone(format="MP3")}
    write_files(
        game / "assets",
        ignored | {"images/d.jpg": png(format="JPEG"), "meshes/sub/e.glb": tri(normals=False).glb()},
    )
    original = files(game)
    project, plan = planned(game, target="rocco-next")
    assert {each.asset.name for each in plan.changed} == {"flat", "a", "B", "sound/c", "image/d"}
    undo = stage_fix(project, plan).apply()
    catalogue = Project(locate(game), "rocco-next").catalogue
    assert all(catalogue.get(each.asset.name) == each.asset for each in plan.changed)
    assert [each.path for each in catalogue.ignored] == ["meshes/sub/e.glb"]
    undo.apply()
    assert files(game) == original


def test_a_source_beside_its_export_never_replaces_it(game):
    write_files(game / "assets", {"sound/hit.mp3": tone(format="MP3"), "meshes/crate.gltf": tri().gltf()})
    assert not any(each.original.ignored for each in planned(game)[1].outcomes)
    plan = planned(game, "sound/hit.mp3", "meshes/crate.gltf")[1]
    assert ([each.unrepaired[0].code for each in plan.outcomes], plan.changed) == (["exists"] * 2, ())


def test_of_two_files_that_want_one_name_the_first_gets_it(game):
    write_files(game / "assets", {"sound/x.mp3": tone(format="MP3"), "sound/x.flac": tone(format="FLAC")})
    plan = planned(game, "sound/x.flac", "sound/x.mp3")[1]
    assert [each.original.path for each in plan.changed] == ["sound/x.flac"]


def test_an_asset_is_found_by_name_or_path_and_a_typo_gets_the_near_name(game):
    project = Project(locate(game))
    assert [each.name for each in find_assets(project, ["flat", "meshes/flat.glb"])] == ["flat"]
    with pytest.raises(AssetError, match='Did you mean "walker"'):
        find_assets(project, ["Walkr"])


def test_cancelling_stops_the_plan(game):
    project = Project(locate(game))
    progress = Progress(lambda progress: progress.done == 2 and progress.cancel())
    with pytest.raises(Cancelled):
        plan_fix(project, find_assets(project), Request(), progress)
    assert progress.done == 2
