import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest

from asset_studio.cli.main import main
from asset_studio.core import AssetError, Assets
from asset_studio.core.folders import data_folder
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.resources import resource_path
from asset_studio.core.sky import seam_errors
from asset_studio.project import sample
from asset_studio.project.sample import SAMPLE_CLIP, SAMPLE_MESH, SAMPLE_SKY, sample_game
from tests.support.validator import validator_errors

SHIPPED = resource_path("sample")
ASSETS = Assets(SHIPPED / "assets")
KIT = "downloads/garden-kit.zip"


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_copy_is_whole_and_keeps_the_users_changes():
    game = sample_game()
    assert contents(game) == contents(SHIPPED)
    (game / "packs.toml").write_text("# mine")
    (game / "main.roc").unlink()
    assert sample_game() == game
    assert (game / "packs.toml").read_text() == "# mine"
    assert not (game / "main.roc").exists()


def test_a_copy_that_fails_leaves_nothing(monkeypatch):
    def full(source, destination):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(AssetError, match="space"):
        patch.setattr(sample.shutil, "copyfile", full)
        sample_game()
    assert list(data_folder().iterdir()) == []
    assert contents(sample_game()) == contents(SHIPPED)


def test_it_is_small():
    assert sum(map(len, contents(SHIPPED).values())) < 3_000_000


def test_two_files_fail_for_different_reasons_until_they_are_repaired(capsys):
    game = str(sample_game())
    assert main(["check", game, "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    assert {each["name"]: each["reason"] for each in report["assets"] if not each["loads"]} == {
        "crystal": "a primitive has no NORMAL",
        "snail": "the file mixes skinned and unskinned mesh nodes",
    }
    loading = [each for each in report["assets"] if each["loads"]]
    assert [each["name"] for each in loading if each["notes"] or each["advice"]] == ["pine"]
    assert {SAMPLE_MESH, SAMPLE_SKY} <= {entry["name"] for entry in report["packs"][0]["entries"]}
    assert report["advice"] == []
    assert main(["fix", game, "snail", "crystal"]) == 0
    capsys.readouterr()
    assert main(["check", game, "--json"]) == 0
    repaired = json.loads(capsys.readouterr().out)["assets"]
    assert [each["name"] for each in repaired if each["notes"] or each["advice"]] == ["pine"]


def test_the_khronos_validator_passes_every_mesh():
    meshes = [path.read_bytes() for path in (SHIPPED / "assets" / "meshes").iterdir()]
    assert validator_errors(*meshes) == [set()] * 13


def test_pips_clips_move_and_loop():
    pip = ASSETS.load_model(f"meshes/{SAMPLE_MESH}.glb")
    assert [clip.name for clip in pip.animations] == ["Idle", SAMPLE_CLIP, "Wave"]
    for clip in pip.animations:
        start, middle, end = (pose_at(pip, clip, clip.duration * at).vertices() for at in (0, 0.4, 1))
        assert np.abs(end - start).max() < 1e-4
        assert np.abs(middle - start).max() > 0.02


@pytest.mark.parametrize("name", ["meadow", "dusk"])
def test_the_skies_are_seamless(name):
    errors = seam_errors({face: image.pixels for face, image in ASSETS.load_sky(f"sky/{name}").faces.items()})
    assert len(errors) == 12
    assert max(errors.values()) < 0.01


@pytest.mark.slow
def test_the_script_makes_what_is_shipped(tmp_path):
    script = Path(__file__).parents[2] / "packaging" / "sample_game"
    subprocess.run([sys.executable, script, "meshes", "sound", "downloads", "--into", tmp_path], check=True)
    with zipfile.ZipFile(tmp_path / KIT) as made_kit, zipfile.ZipFile(SHIPPED / KIT) as shipped_kit:
        assert made_kit.namelist() == shipped_kit.namelist()
    made = Assets(tmp_path / "assets")
    for path in (SHIPPED / "assets" / "meshes").iterdir():
        ours, theirs = (pose_at(each.load_model(f"meshes/{path.name}")).vertices() for each in (made, ASSETS))
        np.testing.assert_allclose(ours, theirs, atol=1e-5)
    for path in (SHIPPED / "assets" / "sound").iterdir():
        ours, theirs = (each.load_audio(f"sound/{path.name}").samples for each in (made, ASSETS))
        np.testing.assert_allclose(ours, theirs, atol=0.05)
