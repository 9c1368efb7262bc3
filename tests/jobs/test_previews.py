import numpy as np
import pytest

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.pose import pose_at
from asset_studio.jobs.preview import pack_layout
from asset_studio.jobs.preview.loading import load_preview
from asset_studio.jobs.preview.pack_layout import load_pack
from asset_studio.jobs.preview.previews import MeshPreview
from asset_studio.jobs.progress import Cancelled, Progress
from asset_studio.jobs.workers.messages import pack, unpack
from asset_studio.targets.registry import TARGET_NAMES, get_target
from asset_studio.targets.verdict import Asset, Kind
from tests.support import skies
from tests.support.games import make_game, walker, write_files
from tests.support.gltf import png, textured_tri, tri
from tests.support.pictures import checker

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
    monkeypatch.setattr(pack_layout, "MOST_PACK_BYTES", 1)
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


def as_if_in_a_worker(job, _path):
    return unpack(pack(unpack(pack(job))()))


def crossed(tmp_path, data, target="rocco", name="m.glb", kind=Kind.MESH):
    assets = Assets(write_files(tmp_path, {name: data}))
    return load_preview(assets, get_target(target), name, Asset(name, kind, name), as_if_in_a_worker)


@pytest.mark.parametrize("target", TARGET_NAMES)
def test_clips_arrive_decoded(tmp_path, target):
    gltf = walker()
    tangents_and_keys = [[0, 0, 0], [1, 1, 1], [0, 0, 0], [0, 0, 0], [3, 3, 3], [0, 0, 0]]
    turn = (1, "rotation", [0, 1, 3], [[0, 0, 0, 1]] * 3, "STEP")
    gltf.clip("Grow", turn, (1, "scale", [0, 2], tangents_and_keys, "CUBICSPLINE"))
    mesh = crossed(tmp_path, gltf.glb(), target)
    clips = mesh.authored.model.animations
    assert [(each.name, each.duration, each.channel_count) for each in clips] == [
        ("Slide", 1, 1),
        ("Rise", 2, 1),
        ("Grow", 3, 2),
    ]
    assert clips[2].channels[1].sample(1).tolist() == [[2, 2, 2]]
    assert not clips[2].channels[1].values.flags.writeable
    for model in (mesh.authored.model, crossed(tmp_path, walker().glb(), target).engine.model):
        assert pose_at(model, model.animations[1], 1).bounds()[0] == pytest.approx([0, 0.5, 0])


def test_pictures_arrive_decoded_once_and_without_their_bytes(tmp_path):
    mesh = crossed(tmp_path, textured_tri(png(checker(384))).glb())
    (picture,) = mesh.authored.model.pictures
    assert mesh.authored.textures[picture, True][0] is picture.image.pixels
    assert np.array_equal(picture.image.pixels, checker(384)) and picture.data.code == "not-decoded"
    assert mesh.swatches[picture].shape == (96, 96, 4)
    assert np.abs(mesh.swatches[picture][..., :3].mean() - 188) < 3


def test_a_pack_member_arrives_with_only_its_small_textures(tmp_path):
    assets = Assets(write_files(tmp_path, {"m.glb": textured_tri(png(checker(1024))).glb()}))
    entries = {"m": Asset("m", Kind.MESH, "m.glb")}
    mesh = load_pack(assets, ROCCO, entries, {}, Progress(), as_if_in_a_worker).meshes["m"]
    (((picture, _), levels),) = mesh.authored.textures.items()
    assert levels[0].shape == (512, 512, 4) and (levels[0][..., :3] == 188).all()
    assert picture.image is None


def test_a_very_deep_tree_of_nodes_arrives(tmp_path):
    gltf, parent = tri(), 0
    for _ in range(5000):
        parent = gltf.node(parent)
    assert len(list(crossed(tmp_path, gltf.glb(), "web").model.scene.walk())) == 5001


def test_a_picture_s_levels_keep_its_light(tmp_path):
    levels = crossed(tmp_path, png(checker(1024)), name="a.png", kind=Kind.IMAGE).levels
    assert [len(each) for each in levels] == [1024, 512, 256] and (levels[2][..., :3] == 188).all()
