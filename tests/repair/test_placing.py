import numpy as np
import pytest

from asset_studio.core.gltf.pose import pose_at
from tests.support.gltf import box, rig, tri
from tests.support.pictures import add_layers
from tests.support.repairs import Repaired, corners, farthest, hatted, mixamo, puppet
from tests.support.validator import validator_errors

ALL = {"turn": "x:-60,30", "height": "1.8", "ground": ""}


@pytest.mark.slow
@pytest.mark.parametrize("target", ["rocco", "web"])
@pytest.mark.parametrize("build", [box, hatted, mixamo, puppet])
def test_it_stands_on_the_ground_at_its_height_with_and_without_a_clip(build, target):
    fixed = Repaired(build(), target, asked=ALL)
    low, high = pose_at(fixed.engine).bounds()
    assert (low[1], high[1]) == pytest.approx((0, 1.8), abs=1e-4)
    assert farthest(fixed.after, fixed.engine) < 0.2 / 255 * np.linalg.norm(high - low) * 4


def test_clips_are_scaled_and_turned_with_the_model():
    fixed = Repaired(hatted(), asked={"turn": "90", "scale": "2"})
    x, y, z = corners(fixed.before, 0, 0.7).T
    assert np.allclose(corners(fixed.engine, 0, 0.7), 2 * np.array([z, y, -x]).T, atol=0.005)
    assert fixed.outcome.movement.distance < 1e-5


@pytest.mark.parametrize(
    ("build", "target", "thickness"), [(tri, "web", 2), (rig, "web", 2), (rig, "rocco", 0.02)]
)
def test_scaled_glass_keeps_its_colour(build, target, thickness):
    gltf = build(material=0)
    gltf.add("materials")
    add_layers(gltf, volume={"thicknessFactor": 2, "attenuationDistance": 5})
    fixed = Repaired(gltf, target, asked={"scale": "0.01", "turn": "90"})
    layers = fixed.after.materials[0].layers
    assert (layers.thickness, layers.attenuation_distance) == pytest.approx((thickness, 0.05))
    stored = fixed.after.parts[0][1].positions
    assert np.linalg.norm(stored, axis=1).max() == pytest.approx(thickness / 2)


def test_a_later_value_replaces_the_earlier_one():
    fixed = Repaired(
        Repaired(tri(), asked={"scale": "4", "turn": "180"}).data, asked={"scale": "2", "turn": "0"}
    )
    assert np.allclose(corners(fixed.engine), 2 * corners(Repaired(tri()).before), atol=1e-6)
    assert len(fixed.json["nodes"]) == 2


def test_a_turn_is_still_known_after_a_later_fix_made_a_skin():
    skinned = Repaired(Repaired(puppet(), "web", asked={"turn": "90"}).data)
    assert skinned.outcome.applied == ("skin-animation",)
    assert Repaired(skinned.data, asked={"turn": "90"}).outcome.files == {}
    turned_back = Repaired(skinned.data, asked={"turn": "0"})
    assert farthest(Repaired(puppet()).before, turned_back.engine) < 1e-4


def test_a_flat_model_has_no_height_to_scale():
    fixed = Repaired(tri([[0, 0, 0], [0, 0, 1], [1, 0, 0]]), asked={"height": "2"})
    assert fixed.outcome.files == {}
    assert "flat" in fixed.why_not


@pytest.mark.slow
def test_the_validator_finds_nothing_wrong():
    outputs = [Repaired(build(), asked=ALL).data for build in (box, hatted, mixamo, puppet)]
    assert validator_errors(*outputs) == [set()] * 4
