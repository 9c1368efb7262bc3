import numpy as np
import pytest

from tests.support.cards import card, disc, facing_areas, material, one_card, thicket
from tests.support.gltf import box
from tests.support.repairs import Repaired, corners
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow


def backed(gltf, target="rocco"):
    return Repaired(gltf, target, asked={"back-faces": ""}, only=frozenset(["back-faces"]))


def two_sided_box():
    gltf = box()
    gltf.json["materials"][0]["doubleSided"] = True
    return gltf


def test_a_sheet_gets_a_second_side_that_faces_the_other_way():
    after = backed(one_card(disc(), mode="OPAQUE", look={"doubleSided": True})).after
    ((_, part),) = after.parts
    assert facing_areas(after).tolist() == [0.5, 0.5, -0.5, -0.5]
    assert part.normals[part.indices, 2].tolist() == [1] * 6 + [-1] * 6
    assert not part.material.double_sided


def test_backs_that_cannot_be_seen_are_not_added():
    gltf = two_sided_box()
    card(gltf, material(gltf, doubleSided=True), size=0.2)
    assert backed(gltf).outcome.files == {}


def test_a_closed_mesh_that_is_wound_inside_out_gets_an_outside():
    gltf = two_sided_box()
    ((_, part),) = backed(gltf).before.parts
    gltf.first_primitive["indices"] = gltf.accessor(part.indices[::-1])
    added = corners(backed(gltf).after)[12:]
    assert np.linalg.det(added).sum() / 6 == pytest.approx(1)


@pytest.mark.parametrize(("target", "triangles"), [("rocco", 4), ("rocco-next", 2)])
def test_a_masked_sheet_needs_a_back_only_where_it_is_drawn_opaque(target, triangles):
    assert backed(one_card(disc(), look={"doubleSided": True}), target).after.triangles == triangles


def test_at_the_vertex_limit_backs_share_their_fronts_vertices():
    repaired = backed(thicket(10_000, disc(), 0.02, alphaMode="OPAQUE"))
    assert 65_500 < repaired.after.vertices <= 65_535 and repaired.after.triangles > 39_000
    assert 'the shading of some backs of "Leaf"' in repaired.outcome.losses[0]


def test_cut_leaves_with_backs_and_glass_pass_the_validator():
    gltf = thicket(20, disc(), 0.5)
    card(gltf, material(gltf, color=(0, 0, 1, 0.7), alphaMode="BLEND", doubleSided=True))
    asked = dict.fromkeys(("settle-glass", "cut-outs", "back-faces"), "")
    repaired = Repaired(gltf, "rocco", asked=asked, only=frozenset(asked))
    assert repaired.outcome.applied == tuple(asked)
    assert validator_errors(repaired.data) == [set()]
