import numpy as np
import pytest

from asset_studio.core.assets import Assets
from asset_studio.jobs.preview import loading as previews
from asset_studio.jobs.preview.loading import MeshPreview, load_pack, load_preview
from asset_studio.jobs.progress import Cancelled, Progress
from asset_studio.targets.registry import TARGET_NAMES, get_target
from asset_studio.targets.verdict import Asset, Kind
from tests.support import skies
from tests.support.games import make_game, write_files

ROCCO = get_target("rocco")


@pytest.fixture
def assets(tmp_path):
    return Assets(make_game(tmp_path) / "assets")


@pytest.mark.parametrize("target", TARGET_NAMES)
@pytest.mark.parametrize("data", [b"", b"junk" * 9, None])
@pytest.mark.parametrize("kind", [Kind.MESH, Kind.SOUND, Kind.IMAGE])
def test_a_bad_or_missing_file_is_a_preview_that_names_it(tmp_path, target, kind, data):
    write_files(tmp_path, {} if data is None else {"bad": data})
    preview = load_preview(Assets(tmp_path), get_target(target), "bad", Asset("bad", kind, "bad"))
    assert preview.error.path == "bad"


def test_a_pack_stops_at_its_limits_and_on_cancel(assets, monkeypatch):
    entries = {asset.name: asset for asset in ROCCO.scan(assets).assets}
    whole = load_pack(assets, ROCCO, entries, {}, Progress())
    assert (len(whole.meshes), len(set(whole.offsets)), whole.sky, whole.left_out) == (5, 5, "sky/day", 0)
    monkeypatch.setattr(previews, "MOST_PACK_BYTES", 1)
    part = load_pack(assets, ROCCO, entries, {}, Progress())
    assert (list(part.meshes), part.left_out) == (["broken", "crate"], 3)
    cancelled = Progress()
    cancelled.cancel()
    with pytest.raises(Cancelled):
        load_pack(assets, ROCCO, entries, {}, cancelled)


def test_every_corpus_asset_has_a_preview_whether_or_not_the_engine_takes_it(corpus):
    assets, target = Assets(corpus / "game" / "assets"), get_target("rocco-next")
    listed = target.scan(assets).assets
    loaded = [load_preview(assets, target, asset.name, asset) for asset in listed]
    assert [each.error for each in loaded if each.error] == []
    meshes = [each for each in loaded if isinstance(each, MeshPreview)]
    assert len(meshes) == 43
    assert all(mesh.authored.model.parts and mesh.engine for mesh in meshes)


@pytest.mark.parametrize("target", TARGET_NAMES)
def test_obj_and_hdr_files_preview_though_no_engine_loads_them(tmp_path, target):
    files = {
        "a.obj": "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n",
        "b.hdr": skies.hdr(np.full((8, 16, 4), 128, np.uint8)),
    }
    assets, engine = Assets(write_files(tmp_path, files)), get_target(target)
    scan = engine.scan(assets)
    mesh, picture = (load_preview(assets, engine, each.name, each) for each in (*scan.assets, *scan.ignored))
    assert (mesh.authored.model.triangles, bool(mesh.view.reason)) == (2, True)
    assert (picture.image.pixels.shape, picture.image.format) == ((8, 16, 4), "HDR")
