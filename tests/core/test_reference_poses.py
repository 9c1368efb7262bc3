import json

import numpy as np

from asset_studio.core import Assets
from asset_studio.core.gltf.pose import pose_at


def test_every_pose_matches_three_js(corpus, reference):
    assets = Assets(corpus)
    expected = json.loads((reference / "poses.json").read_text())
    assert expected
    for path, poses in expected.items():
        model = assets.load_model(path)
        for pose in poses:
            clip = None if pose["clip"] is None else model.animations[pose["clip"]]
            vertices = pose_at(model, clip, pose["time"] or 0).vertices()
            size = np.subtract(pose["max"], pose["min"]).max()
            found = [vertices.min(axis=0), vertices.max(axis=0), vertices.mean(axis=0)]
            wanted = [pose["min"], pose["max"], pose["mean"]]
            np.testing.assert_allclose(
                found, wanted, atol=size * 1e-3, rtol=0, err_msg=f"{path} {pose['clip']}"
            )


def test_every_corpus_model_decodes_with_its_pictures(corpus):
    assets = Assets(corpus)
    paths = [path for path in assets.source.walk() if path.endswith((".glb", ".gltf"))]
    assert len(paths) > 40
    for path in paths:
        model = assets.load_model(path)
        assert model.vertices, path
        assert {advice.code for advice in model.full_advice()}.isdisjoint(
            {"bad-image", "channel-not-played"}
        ), path
