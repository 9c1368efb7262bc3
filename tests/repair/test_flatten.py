"""The flatten step."""

import numpy as np
import pytest

from asset_studio.core.gltf.transforms import compose
from tests.support.gltf import Gltf
from tests.support.repairs import Repaired, about, chain, corners, farthest, puppet, skin_part, swing
from tests.support.validator import validator_errors


def flattened(gltf, **others):
    return Repaired(gltf, "web", asked={"flatten": "", **others})


def names(repaired):
    return [node["name"] for node in repaired.json["nodes"]]


def download(**keys):
    """Z up and in centimetres, three wrappers deep. Returns the innermost too."""
    gltf = Gltf()
    z_up = compose(0, about("x", -90), [1] * 3).T.ravel().tolist()
    inner = gltf.node(gltf.node(name="Sketchfab_model", matrix=z_up), name="a.fbx", scale=[0.01] * 3)
    return gltf, gltf.node(inner, name="RootNode", **keys)


def prop(**keys):
    gltf, root = download(**keys)
    gltf.node(gltf.node(root, name="Barrel", translation=[0, 0, 100]), name="Object_4", mesh=gltf.mesh())
    gltf.node(root, name="Lid", mesh=gltf.mesh(), translation=[300, 0, 0], scale=[-1, 1, 1])
    return gltf


def test_the_wrappers_go_and_every_part_stays_in_its_place():
    made = flattened(prop())
    assert names(made) == ["Barrel", "Object_4", "Lid"]
    assert made.json["nodes"][0]["translation"] == pytest.approx([0, 1, 0], abs=1e-6)
    assert made.json["nodes"][2]["translation"] == pytest.approx([3, 0, 0], abs=1e-6)
    assert farthest(made.before, made.after) < 1e-6
    assert validator_errors(made.data) == [set()]


def test_a_wrapper_with_extras_stays():
    made = flattened(prop(extras={"level": 2}))
    assert names(made) == ["RootNode", "Barrel", "Object_4", "Lid"]
    assert farthest(made.before, made.after) < 1e-6


def test_a_wrapper_stays_where_its_child_would_shear():
    gltf, root = download(scale=[1, 3, 1])
    gltf.node(root, name="Plank", mesh=gltf.mesh(), rotation=about("z", 30))
    made = flattened(gltf)
    assert names(made) == ["RootNode", "Plank"]
    assert farthest(made.before, made.after) < 1e-6


def test_a_wrapper_stays_where_a_clip_would_overwrite_what_it_hands_down():
    assert flattened(puppet()).outcome.files == {}


def test_a_rig_keeps_one_root_and_moves_as_before():
    gltf, root = download()
    joints = chain(gltf, 2, root)
    skin_part(gltf, joints, [0, 1], parent=root)
    gltf.clip("Wave", swing(joints[1]))
    made = flattened(gltf)
    assert names(made) == ["RootNode", "joint0", "joint1", "body0"]
    assert farthest(made.before, made.after) < 1e-6
    assert validator_errors(made.data) == [set()]


def test_the_node_of_a_size_step_is_no_wrapper():
    made = flattened(prop(), scale="2")
    assert names(made) == ["Barrel", "Object_4", "Lid", "Placement"]
    assert np.allclose(corners(made.after), 2 * corners(made.before), atol=1e-5)
