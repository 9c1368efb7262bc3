import errno
import json
import os
import zipfile

import pytest

from asset_studio.cli.main import main
from tests.support.games import make_game, write_files
from tests.support.gltf import tri
from tests.support.repairs import hatted, mixamo
from tests.support.systems import ESCAPE

pytestmark = pytest.mark.slow


@pytest.fixture
def game(tmp_path):
    game = make_game(tmp_path)
    (game / "assets/meshes/broken.glb").unlink()
    write_files(
        game / "assets/meshes", {"hero.glb": mixamo(weighted_tips=True).glb(), "hat.glb": hatted().glb()}
    )
    return game


@pytest.fixture
def fix(game, capsys):
    def run(*arguments):
        status = main(["fix", str(game), *arguments, "--json"])
        return status, {each["name"]: each for each in json.loads(capsys.readouterr().out)["assets"]}

    return run


def files(game):
    return {path: path.read_bytes() for path in (game / "assets").rglob("*.*")}


def test_safe_repairs_are_made_and_a_skipped_lossy_one_is_named(fix):
    status, assets = fix()
    summary = {
        name: [each[key] for key in ("applied", "skipped", "loads", "reason")]
        for name, each in assets.items()
    }
    assert status == 1
    assert summary["flat"] == [["make-normals"], [], True, None]
    assert summary["hero"] == [[], ["fold-joints"], False, "the Skin has more than 64 Joints"]
    assert summary["sky/day"] == [[], [], True, None]


def test_after_lossy_all_load_and_a_second_fix_changes_nothing(fix, game):
    status, assets = fix("--lossy")
    assert (status, assets["hero"]["moved"]["clip"]) == (0, "mixamo.com")
    repaired, steps = files(game), list((game / ".asset-studio").rglob("*"))
    assert not any(each["applied"] for each in fix("--lossy")[1].values())
    assert (files(game), list((game / ".asset-studio").rglob("*"))) == (repaired, steps)
    assert [main(["check", str(game), "--target", name]) for name in ("rocco", "rocco-next")] == [0, 0]


def test_a_dry_run_reports_the_same_and_writes_nothing(fix, game):
    original = files(game)
    dry = fix("--lossy", "--dry-run")
    assert (files(game), (game / ".asset-studio").exists()) == (original, False)
    assert dry == fix("--lossy")


def test_names_and_only_narrow_the_work(fix):
    assert fix("--only", "bind-rigid", "flat")[1]["flat"]["applied"] == []
    status, assets = fix("hat", "hero", "--only", "bind-rigid,fold-joints")
    assert (status, {name: each["applied"] for name, each in assets.items()}) == (
        0,
        {"hat": ["bind-rigid"], "hero": ["fold-joints"]},
    )


def test_with_takes_values(fix, game, capsys):
    fix("walker", "--with", "height=1.8", "--with", "rename-clips=Slide:a=b", "--with", "drop-clips=Rise")
    main(["inspect", str(game / "assets/meshes/walker.glb"), "--json"])
    found = json.loads(capsys.readouterr().out)
    assert [clip["name"] for clip in found["animations"]] == ["a=b"]
    assert found["pose"]["max"][1] == pytest.approx(1.8)


def test_undo_takes_back_one_fix_at_a_time_byte_for_byte(fix, game):
    original = files(game)
    fix("flat")
    halfway = files(game)
    fix("--lossy")
    assert fix("--undo", "--dry-run")[0] == 0
    assert files(game) != halfway
    status, assets = fix("--undo")
    assert (status, sorted(assets), assets["hat"]["loads"], files(game)) == (
        0,
        ["hat", "hero"],
        False,
        halfway,
    )
    fix("--undo")
    assert (fix("--undo"), files(game)) == ((0, {}), original)


def test_undo_spares_a_file_that_was_changed_since(fix, game):
    fix("flat", "hat")
    (game / "assets/meshes/hat.glb").write_bytes(newer := tri().glb())
    status, assets = fix("--undo")
    assert (status, list(assets), (game / "assets/meshes/hat.glb").read_bytes()) == (1, ["flat"], newer)


def test_a_full_disk_leaves_every_file_whole(game, monkeypatch, capsys):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    original = files(game)
    monkeypatch.setattr(os, "fsync", full)
    assert (main(["fix", str(game)]), files(game)) == (2, original)
    assert "full" in capsys.readouterr().err


def test_the_report_says_what_changed_what_is_lost_and_keeps_names_as_text(game, capsys):
    write_files(game / "assets/meshes", {f"{ESCAPE}[31m.glb": b"junk that is no model"})
    assert main(["fix", str(game), "--with", "fold-joints"]) == 1
    report = capsys.readouterr().out
    for words in ("hat: fails -> loads", "Loses the own motion", "Vertices move by up to", "1 still failing"):
        assert words in report
    assert ESCAPE not in report
    assert "crate" not in report


def test_an_ignored_file_that_cannot_be_converted_fails_only_when_named(fix, game):
    write_files(game / "assets", {"sound/x.mp3": b"not a sound"})
    assert (fix("--lossy")[0], fix("sound/x.mp3")[0]) == (0, 1)


@pytest.mark.parametrize(
    "arguments",
    [["nope"], ["--only", "nope"], ["--with", "height=tall"], ["flat", "--undo"], ["--only", "turn"]],
)
def test_bad_usage_is_status_2_and_changes_nothing(game, arguments, capsys):
    original = files(game)
    assert (main(["fix", str(game), *arguments]), files(game)) == (2, original)
    assert capsys.readouterr().err


def test_a_zip_can_be_tried_but_not_written(tmp_path):
    with zipfile.ZipFile(archive := tmp_path / "game.zip", "w") as file:
        file.writestr("meshes/flat.glb", tri(normals=False).glb())
    assert [main(["fix", str(archive), *more]) for more in (["--dry-run"], [])] == [0, 2]


def test_a_file_that_stays_ignored_is_counted_and_not_put_in_the_engines_mouth(tmp_path, capsys):
    write_files(tmp_path / "assets/meshes", {"a.glb": tri().glb(), "b.gltf": tri(mode=1).gltf()})
    assert main(["fix", str(tmp_path), "--lossy"]) == 0
    text = capsys.readouterr().out
    assert "meshes/b.gltf: ignored" in text
    assert "1 file still ignored; of the rest, all load." in text
    assert "The engine says" not in text
