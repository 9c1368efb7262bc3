"""GPU instances, hidden nodes and material variants, as the core reads and measures them."""

import pickle

import numpy as np
import pytest

from asset_studio.core import AssetError, ModelInstance
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.memory import gpu_memory
from asset_studio.core.gltf.pose import pose_at
from tests.support.extensions import (
    THEIR_CORNERS,
    THREE_COPIES,
    VARIANTS,
    VISIBILITY,
    instance,
    sofa,
    three_copies,
    with_collider,
)
from tests.support.gltf import TRIANGLE, box, rig, tri
from tests.support.validator import validator_errors

either_way = pytest.mark.parametrize("required", [False, True])


def model_of(gltf):
    """As the window gets it from a worker."""
    return pickle.loads(pickle.dumps(decode_model(gltf.glb())))


def codes(model):
    return [each.code for each in model.advice]


def worn(model):
    return [part.material.name for _, part in model.parts]


def test_the_fixtures_are_valid():
    files = [build(True).glb() for build in (three_copies, with_collider, sofa)]
    assert validator_errors(*files) == [set()] * 3


@either_way
def test_instances_are_placed_and_counted(required):
    model = model_of(three_copies(required))
    assert (model.vertices, model.triangles, model.instances, codes(model)) == (9, 3, 3, [])
    assert pose_at(model).vertices() == pytest.approx(THEIR_CORNERS.reshape(-1, 3), abs=1e-5)
    assert np.array(pose_at(model).bounds()) == pytest.approx(np.array([[9, -5, 0], [13, 5, 2]]), abs=1e-5)
    assert gpu_memory(model) == gpu_memory(model_of(tri())) + 3 * 64


def test_instances_follow_their_node_and_its_morphs_but_its_children_are_drawn_once():
    gltf = tri()
    gltf.first_primitive["targets"] = [{"POSITION": gltf.accessor([[0, 0, 1]] * 3)}]
    gltf.json["meshes"][0]["weights"] = [0.5]
    instance(gltf, SCALE=[[1, 1, 1], [1, 1, 4]])
    gltf.node(0, mesh=gltf.mesh())
    gltf.clip("Rise", (0, "translation", [0, 1], [[0, 0, 0], [0, 0, 10]]))
    playing = ModelInstance(model_of(gltf), "Rise")
    playing.time = 0.5
    assert playing.pose().vertices()[::3, 2].tolist() == [5.5, 7, 5]


def test_a_rotation_may_be_normalised_integers():
    gltf = tri()
    rotation = gltf.accessor(np.int16(np.rint(np.array(THREE_COPIES["ROTATION"]) * 32767)), normalized=True)
    vertices = pose_at(model_of(three_copies(gltf=gltf, ROTATION=rotation))).vertices()
    assert vertices == pytest.approx(THEIR_CORNERS.reshape(-1, 3), abs=1e-3)


@pytest.mark.parametrize("spread", [0, 1, 100])
def test_the_bounds_of_many_instances_are_those_of_all_their_vertices(spread):
    random = np.random.default_rng(spread)
    turns = random.normal(size=(20_000, 4))
    gltf = instance(
        box(),
        TRANSLATION=random.normal(size=(20_000, 3)) * spread,
        ROTATION=turns / np.linalg.norm(turns, axis=1, keepdims=True),
        SCALE=random.uniform(-2, 2, (20_000, 3)),
    )
    gltf.json["nodes"][0] |= {"rotation": [0.6, 0, 0, 0.8], "scale": [1, -3, 2]}
    pose = pose_at(model_of(gltf))
    vertices = pose.vertices()
    assert len(vertices) == 20_000 * 24
    assert np.array(pose.bounds()) == pytest.approx(np.array([vertices.min(axis=0), vertices.max(axis=0)]))


@pytest.mark.parametrize(
    ("attributes", "count", "code"),
    [
        ({"SCALE": [[1, 1, 1]] * 2}, 2, "uneven-instances"),
        ({"SCALE": [[1, 1, 1], [np.nan, 1, 1], [1, 1, 1]]}, 2, "instance-not-finite"),
        ({"SCALE": [[np.inf, 1, 1]] * 3}, 0, "instance-not-finite"),
    ],
)
def test_a_broken_instance_costs_only_itself(attributes, count, code):
    model = model_of(three_copies(**attributes))
    assert (model.triangles, len(pose_at(model).vertices()), codes(model)) == (count, 3 * count, [code])


@pytest.mark.parametrize(("scale", "cause"), [(99, "accessor 99"), ([1, 2, 3], "SCALE of 1 components")])
def test_instances_that_make_no_sense_fail_the_load(scale, cause):
    with pytest.raises(AssetError, match=cause):
        model_of(three_copies(SCALE=scale))


def test_an_instanced_skin_is_drawn_rigid_and_says_so():
    model = model_of(three_copies(gltf=rig()))
    assert pose_at(model).vertices() == pytest.approx(THEIR_CORNERS.reshape(-1, 3), abs=1e-5)
    assert codes(model) == ["instanced-skin"]


@either_way
def test_a_hidden_node_hides_all_below_it_and_stays_in_the_tree(required):
    model = model_of(with_collider(required))
    assert (model.triangles, codes(model), model.nodes) == (1, [], ("debug", "collider"))
    assert [node.name for node in model.hidden_meshes] == ["collider"]
    assert pose_at(model).vertices().tolist() == TRIANGLE


@either_way
def test_a_variant_swaps_only_the_materials_that_it_names(required):
    model = model_of(sofa(required))
    assert (model.variants, model.variant, worn(model), codes(model)) == (
        ("Navy", "Lime"),
        None,
        ["red"] * 2,
        [],
    )
    navy = model.with_variant("Navy")
    assert (navy.variant, worn(navy), len(navy.pictures)) == (0, ["blue", "blue"], 1)
    assert worn(navy.with_variant(1)) == ["green", "red"]
    assert navy.parts[0][1].positions is model.parts[0][1].positions
    assert worn(model) == ["red", "red"]


def test_an_unknown_variant_is_answered_with_those_that_there_are():
    with pytest.raises(AssetError, match=r'no variant "navy"\. Its variants are "Navy" and "Lime"') as raised:
        model_of(sofa()).with_variant("navy")
    assert raised.value.code == "unknown-variant"


@pytest.mark.parametrize(
    "junk", [3, {"mappings": 3, "visible": "no"}, {"mappings": [{"material": 9, "variants": [0]}]}]
)
def test_malformed_variants_and_visibility_cost_only_themselves(junk):
    gltf = sofa()
    gltf.first_primitive["extensions"][VARIANTS] = junk
    gltf.json["nodes"][0]["extensions"] = {VISIBILITY: junk}
    assert worn(model_of(gltf).with_variant("Navy")) == ["red", "blue"]
