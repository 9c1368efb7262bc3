"""What each engine makes of GPU instances, hidden nodes and variants. Under web, as three.js 0.188 does."""

import numpy as np
import pytest

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.sources import MemorySource
from asset_studio.targets.registry import get_target
from asset_studio.targets.verdict import Asset, Kind
from tests.support.extensions import add_variant, instance, sofa, three_copies, with_collider
from tests.support.gltf import textured_tri, tri


def instanced_lines(required):
    gltf = three_copies(required)
    gltf.json["meshes"][0]["primitives"].append(gltf.primitive(mode=3))
    return gltf


def instanced_morph(required):
    gltf = tri()
    gltf.first_primitive["targets"] = [{"POSITION": gltf.accessor([[0, 0, 1]] * 3)}]
    gltf.json["meshes"][0]["weights"] = [1]
    return instance(gltf, required=required, TRANSLATION=[[0, 0, 0], [1, 0, 0]])


def variant_with_no_picture(required):
    gltf = textured_tri()
    broken = gltf.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": 9}})
    return add_variant(gltf, "Worn", (gltf.first_primitive, broken), required=required)


CASES = [
    ("web", three_copies, 3, [[9, -5, 0], [13, 5, 2]], []),
    ("web", instanced_lines, 1, [[10, 0, 0], [11, 1, 0]], ["instanced-lines"]),
    ("web", instanced_morph, 2, [[0, 0, 0], [2, 1, 0]], []),
    ("web", with_collider, 2, [[0, -3, 0], [11, 1, 0]], ["drawn-though-hidden"]),
    ("web", sofa, 2, [[0, 0, 0], [3, 1, 0]], ["variants"]),
    ("web", variant_with_no_picture, 1, [[0, 0, 0], [1, 1, 0]], ["variants"]),
    ("rocco", three_copies, 1, [[10, 0, 0], [11, 1, 0]], ["instancing"]),
    ("rocco", with_collider, 2, [[0, -3, 0], [11, 1, 0]], ["hidden-nodes"]),
    ("rocco", sofa, 2, [[0, 0, 0], [3, 1, 0]], ["variants"]),
]


def judged(name, gltf):
    target, asset = get_target(name), Asset("m", Kind.MESH, "m.glb")
    assets = Assets(MemorySource({asset.path: gltf.glb()}))
    return target.judge(assets, asset), target.engine_view(assets, asset).model


@pytest.mark.parametrize("required", [False, True])
@pytest.mark.parametrize(("target", "build", "triangles", "box", "advice"), CASES)
def test_the_verdict_and_the_view_are_the_engines(target, build, triangles, box, advice, required):
    verdict, model = judged(target, build(required))
    assert (verdict.reason, verdict.triangles, model.triangles) == (None, triangles, triangles)
    for found in ((verdict.box.min, verdict.box.max), pose_at(model).bounds()):
        assert np.array(found) == pytest.approx(np.array(box), abs=1e-5)
    assert [each.code for each in verdict.advice] == advice
    assert model.variants == ()


@pytest.mark.parametrize("target", ["web", "rocco"])
def test_the_advice_names_what_is_hidden_and_each_variant(target):
    assert 'draws "collider", which the file hides' in judged(target, with_collider())[0].advice[0].message
    assert '"Navy" and "Lime"' in judged(target, sofa())[0].advice[0].message
