import os
import subprocess
import sys

import pytest

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import FolderSource
from asset_studio.jobs.cache import records
from asset_studio.jobs.judging import judge_all, measure_all
from asset_studio.jobs.progress import Cancelled, Progress
from asset_studio.project.listing import SHIPPED_MARK
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from tests.support.folders import read_tree
from tests.support.games import make_game, write_files
from tests.support.gltf import box, png, textured_tri, tri


@pytest.fixture
def game(tmp_path):
    return make_game(tmp_path)


@pytest.fixture
def reads(monkeypatch):
    paths, read = [], FolderSource.read

    def noting(self, path):
        if path != SHIPPED_MARK:  # any opening asks for it
            paths.append(path)
        return read(self, path)

    monkeypatch.setattr(FolderSource, "read", noting)
    return paths


def judged(game, target=None, **options):
    project = Project(locate(game), target)
    judge_all(project, **options)
    return project.catalogue


def verdicts(catalogue):
    return {asset.name: catalogue.verdict(asset.name) for asset in catalogue.assets}


def test_a_second_run_reads_nothing_and_says_the_same(game, reads):
    before = read_tree(game)
    first = verdicts(judged(game))
    assert [name for name, verdict in first.items() if not verdict.loads] == ["broken", "flat"]
    assert len(reads) == len(set(reads)) == 12
    reads.clear()
    assert verdicts(judged(game)) == first
    assert reads == []
    assert read_tree(game) == before


def test_a_look_is_kept_until_its_side_file_or_the_target_changes(game, reads):
    def share(target=None):
        project = Project(locate(game), target)
        judge_all(project)
        measure_all(project, project.catalogue.assets)
        assert project.catalogue.look("broken") is None
        return project.catalogue.look(project.name_of("meshes/sign.glb")).share

    sign = textured_tri(png((255, 0, 0)))
    sign.json["images"][0] = {"uri": "paint.png"}
    write_files(game / "assets", {"meshes/sign.glb": sign.glb(), "meshes/paint.png": png((255, 0, 0))})
    assert share() == pytest.approx(1)  # rocco reads no picture from beside a mesh, and draws white
    reads.clear()
    assert share() == pytest.approx(1) and reads == []
    assert share("web") == 0
    write_files(game / "assets", {"meshes/paint.png": png((255, 255, 255))})
    assert share() == 0


def test_a_change_that_keeps_the_size_and_the_date_is_seen(game, reads):
    judged(game)
    file = game / "assets/meshes/crate.glb"
    old = file.stat()
    file.write_bytes(b"x" + file.read_bytes()[1:])
    os.utime(file, ns=(old.st_atime_ns, old.st_mtime_ns))
    reads.clear()
    assert not judged(game).verdict("crate").loads
    assert reads == ["meshes/crate.glb"]


def test_a_skys_face_counts(game):
    assert judged(game).verdict("sky/day").loads
    (game / "assets/sky/day/nz.png").unlink()
    assert not judged(game).verdict("sky/day").loads
    (game / "assets/sky/day/nz.png").write_bytes(png((1, 2, 3), (8, 8)))
    assert judged(game).verdict("sky/day").loads


def test_a_side_file_counts_even_while_it_is_missing(tmp_path):
    model = tri()
    write_files(tmp_path, {"ship.gltf": model.gltf("ship.bin")})
    assert not judged(tmp_path, "web").verdict("ship.gltf").loads
    write_files(tmp_path, {"ship.bin": bytes(model.binary)})
    assert judged(tmp_path, "web").verdict("ship.gltf").loads


def test_another_target_version_or_game_shares_nothing(game, reads, monkeypatch, tmp_path):
    def reads_all(*arguments, **options):
        reads.clear()
        judged(*arguments, **options)
        return len(reads) == 12

    assert reads_all(game) and not reads_all(game)
    assert reads_all(game, "rocco-next")
    assert reads_all(game.rename(tmp_path / "moved"))
    monkeypatch.setattr(records, "build_token", lambda: "a later version")
    assert reads_all(tmp_path / "moved")


def test_a_file_that_changes_as_it_is_read_is_read_again(game, monkeypatch):
    read = FolderSource.read

    def read_then_export(self, path):
        data = read(self, path)
        if path == "meshes/crate.glb":
            (self.folder / path).write_bytes(b"half")
        return data

    with monkeypatch.context() as patch:
        patch.setattr(FolderSource, "read", read_then_export)
        assert judged(game).verdict("crate").loads
    assert not judged(game).verdict("crate").loads


def test_a_passing_read_error_is_not_remembered(game, monkeypatch):
    def locked(self, path):
        raise AssetError("unreadable", "another program holds it")

    with monkeypatch.context() as patch:
        patch.setattr(FolderSource, "read", locked)
        assert not judged(game).verdict("crate").loads
    assert judged(game).verdict("crate").loads


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_judged(game):
    name = os.fsdecode(b"caf\xe9")
    write_files(game, {f"assets/meshes/{name}.glb": box().glb()})
    assert judged(game).verdict(name).loads and judged(game).verdict(name).loads


def test_cancelling_keeps_what_was_done(game, reads):
    with pytest.raises(Cancelled):
        judged(game, progress=Progress(lambda progress: progress.done == 5 and progress.cancel()))
    reads.clear()
    judged(game)
    assert not any(path.startswith("meshes/") for path in reads) and "sound/hit.wav" in reads


def test_facts_describe_the_file_even_if_the_engine_refuses_it(game):
    write_files(game, {"assets/meshes/twin.glb": (game / "assets/meshes/crate.glb").read_bytes()})
    facts = judged(game, with_facts=True).facts
    walker = facts("walker")
    assert (walker.joints, walker.clips, walker.duration, walker.clip_names) == (1, 2, 2, ("Slide", "Rise"))
    assert "joint0" in walker.node_names
    assert facts("flat").triangles == 1 and facts("flat").memory > 0
    assert (facts("broken").triangles, facts("broken").file_size) == (None, 18)
    assert facts("sound/hit").duration == pytest.approx(0.1)
    assert facts("sky/day").pixels == (8, 8)
    assert facts("twin").digest == facts("crate").digest != facts("tree").digest


def test_plain_judging_imports_nothing_that_only_the_browser_needs(game):
    script = (
        "import sys; from asset_studio.cli.main import main;"
        "main(['list', sys.argv[1], '--filter', 'is:failing']); print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, game], capture_output=True, text=True, check=True)
    loaded = set(done.stdout.split())
    assert {"broken", "asset_studio.jobs.judging"} <= loaded
    assert not loaded & {
        "multiprocessing",
        "OpenGL",
        "PySide6",
        "watchfiles",
        "rapidfuzz",
        "asset_studio.jobs.facts",
        "asset_studio.core.appearance",
    }
