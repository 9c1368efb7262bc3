import sys
from functools import partial

import pytest

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.sources import MemorySource
from asset_studio.formats.fbx import binding, process
from asset_studio.formats.load import read_for_games
from asset_studio.formats.mesh import geometry
from asset_studio.jobs.workers.pool import Pool
from tests.support.fbx import waving_fbx
from tests.support.meshes import converted

WAVING = waving_fbx()[0].binary()


def refusal(data=WAVING, path="hero.fbx"):
    with pytest.raises(AssetError) as raised:
        converted(path, data)
    assert raised.value.remedy
    return raised.value


def test_the_binding_is_never_loaded_into_the_caller():
    assert converted("hero.fbx", WAVING).model.triangles == 2
    assert "ufbx" not in sys.modules


def test_a_worker_of_the_pool_can_read_one():
    pool = Pool(1)
    try:
        pool.submit("hero", partial(read_for_games, MemorySource({"hero.fbx": WAVING}), "hero.fbx"))
        (result,) = pool.collect(60)
    finally:
        pool.close()
    assert (result.error, decode_model(result.value[0]).triangles) == (None, 2)


def test_a_module_in_the_current_folder_is_not_imported(tmp_path, monkeypatch):
    (tmp_path / "ufbx.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    assert converted("hero.fbx", WAVING).model.triangles == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stand_in", "seconds", "code"),
    [
        ("import os; os.abort()", 60, "worker-crashed"),
        ("import threading; threading.Event().wait()", 0.2, "worker-hung"),
        ("raise ModuleNotFoundError", 60, "unread-format"),
        ("raise MemoryError", 60, "too-large"),
    ],
)
def test_a_fault_of_the_reader_gets_a_message_and_is_not_kept(stand_in, seconds, code, tmp_path, monkeypatch):
    (tmp_path / "ufbx.py").write_text(stand_in)
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        patch.setattr(binding, "TIME_LIMIT", seconds)
        error = refusal()
    assert (error.code, error.path, "damaged" in str(error)) == (code, "hero.fbx", False)
    assert converted("hero.fbx", WAVING).model.triangles == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to a limit on memory")
def test_the_reader_cannot_take_more_memory_than_its_limit(tmp_path, monkeypatch):
    (tmp_path / "ufbx.py").write_text(f"bytes({binding.MEMORY_LIMIT})")
    monkeypatch.syspath_prepend(tmp_path)
    assert refusal().code == "too-large"


def test_the_frozen_program_starts_itself(monkeypatch):
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert process.reader_command() == [sys.executable, binding.FLAG]


def test_a_mesh_over_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(geometry, "MAX_ELEMENTS", 3)
    assert refusal().code == "too-large"


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (WAVING[:900], "truncated"),
        (b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "bad-fbx"),
        (b"BLENDER-v300", "blend"),
        (b"version https://git-lfs.github.com/spec/v1\n", "lfs-pointer"),
        (b"", "empty-file"),
    ],
)
def test_a_file_that_is_no_whole_fbx_says_what_it_is(data, code):
    assert refusal(data).code == code


def test_an_fbx_under_another_suffix_is_told_to_be_imported():
    with pytest.raises(AssetError) as raised:
        decode_model(WAVING, "hero.glb")
    assert (raised.value.code, "Import it" in raised.value.remedy) == ("fbx", True)
