import numpy as np
import pytest

from asset_studio.core.arrays import distinct_rows
from asset_studio.core.gltf.document import Document
from asset_studio.repair.geometry.grouping import connected
from asset_studio.repair.gltf.draft import Draft
from tests.support.compressed import draco, meshopt_packed
from tests.support.gltf import TRIANGLE, Gltf, box, textured_tri, tri
from tests.support.repairs import Repaired, corners, farthest, terrain
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow

QUAD = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]


def only_part(model):
    ((_, part),) = model.parts
    return part


def sparse():
    gltf = tri()
    change = {
        "count": 1,
        "indices": {"bufferView": gltf.view(np.uint16(2).tobytes()), "componentType": 5123},
        "values": {"bufferView": gltf.view(np.float32([0, 5, 0]).tobytes())},
    }
    gltf.json["accessors"][0] |= {"sparse": change, "max": [1, 5, 0], "name": "places", "extras": {"a": 1}}
    return gltf


def quantised():
    gltf = Gltf()
    gltf.extension("KHR_mesh_quantization", required=True)

    def padded(rows, dtype, **keys):
        data = np.c_[rows, np.zeros(3)].astype(dtype)
        view = gltf.view(data.tobytes(), byteStride=data.strides[0])
        return gltf.add("accessors", bufferView=view, count=3, type="VEC3", **keys)

    positions = padded(
        np.array(TRIANGLE) * 1000, np.int16, componentType=5122, min=[0] * 3, max=[1000, 1000, 0]
    )
    normals = padded([[73, 73, 73]] * 3, np.int8, componentType=5120, normalized=True)
    gltf.node(mesh=gltf.mesh(gltf.primitive(positions, normals=False, NORMAL=normals)), scale=[0.001] * 3)
    return gltf


def with_lines():
    gltf = tri()
    gltf.json["meshes"][0]["primitives"].append(gltf.primitive(mode=1, indices=[0, 1]))
    points = gltf.primitive(mode=0, targets=[{"POSITION": gltf.accessor(TRIANGLE)}])
    stars = gltf.node(name="stars", mesh=gltf.mesh(points, name="Stars"))
    gltf.clip("Twinkle", (stars, "weights", [0, 1], [0, 1]))
    return gltf


def normal_mapped(uvs=((0, 1), (1, 1), (0, 0))):
    gltf = tri(TEXCOORD_0=uvs, material=0)
    gltf.add("materials", normalTexture={"index": gltf.texture()})
    return gltf


def morphed():
    gltf = tri()
    gltf.first_primitive["targets"] = [{"POSITION": gltf.accessor([[0, 0, 2]] * 3)}]
    gltf.json["meshes"][0]["weights"] = [0.25]
    gltf.node(mesh=0, weights=[1])
    gltf.clip("Grow", (0, "weights", [0, 1], [0, 1]))
    return gltf


def leaf():
    gltf = textured_tri()
    gltf.json["materials"][0]["doubleSided"] = True
    return gltf


@pytest.mark.parametrize("build", [sparse, quantised, draco, meshopt_packed])
def test_packed_data_is_expanded(build):
    fixed = Repaired(build())
    assert not fixed.outcome.before.loads
    assert farthest(fixed.before, fixed.engine) < 1e-6
    assert "extensionsRequired" not in fixed.json
    assert np.allclose(np.linalg.norm(only_part(fixed.after).normals, axis=1), 1)


@pytest.mark.parametrize(
    ("build", "codes"), [(draco, ("expand-data",)), (meshopt_packed, ("expand-data",)), (quantised, ())]
)
def test_the_web_needs_only_what_it_has_no_decoder_for(build, codes):
    fixed = Repaired(build(), "web")
    assert (fixed.outcome.applied, fixed.outcome.after.loads) == (codes, True)


def test_a_rewritten_accessor_keeps_its_name_and_extras():
    json = Repaired(sparse()).json
    positions = json["accessors"][json["meshes"][0]["primitives"][0]["attributes"]["POSITION"]]
    assert (positions["name"], positions["extras"], positions["max"]) == ("places", {"a": 1}, [1, 5, 0])


@pytest.mark.parametrize(
    ("mode", "order"), [(5, [0, 1, 2, 3]), (6, [0, 1, 3, 2]), (4, [0, 1, 2, 1, 3, 2, 0])]
)
def test_strips_and_fans_become_triangles_that_face_the_same_way(mode, order):
    fixed = Repaired(tri(QUAD, mode=mode, indices=order))
    triangles = corners(fixed.engine)
    assert fixed.outcome.applied == ("triangulate",)
    assert (
        np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0]).tolist()
        == [[0, 0, 1]] * 2
    )


def test_normals_are_flat():
    gltf = box()
    del gltf.first_primitive["attributes"]["NORMAL"]
    made, authored = only_part(Repaired(gltf).after), only_part(Repaired(box()).before)
    assert len(made.positions) == 24
    assert np.array_equal(made.normals[made.indices], authored.normals[authored.indices])


def test_a_triangle_with_no_area_gets_a_valid_normal():
    normals = only_part(Repaired(tri([[0, 0, 0]] * 3, normals=False)).after).normals
    assert np.allclose(np.linalg.norm(normals, axis=1), 1)


def test_normals_are_smooth_where_flat_ones_would_not_fit():
    fixed = Repaired(terrain(110, normals=False))
    assert fixed.outcome.after.vertices == 110 * 110
    assert "flat shading" in fixed.outcome.losses[0]
    assert only_part(fixed.after).normals[:, 1].min() > 0.8


def test_welding_fits_a_mesh_whose_triangles_share_nothing():
    sheet = only_part(Repaired(terrain(110)).before)
    fixed = Repaired(tri(sheet.positions[sheet.indices], TEXCOORD_0=sheet.uvs[0][sheet.indices]))
    assert (fixed.outcome.applied, fixed.outcome.after.vertices) == (("weld",), 110 * 110)
    assert farthest(fixed.before, fixed.engine) == 0


def test_lines_and_points_are_dropped_only_when_allowed():
    assert Repaired(with_lines()).outcome.skipped == ("drop-lines",)
    fixed = Repaired(with_lines(), lossy=True)
    assert fixed.outcome.after.triangles == 1
    assert fixed.outcome.losses == ('Loses 2 parts of lines and points, in "mesh 0" and "Stars".',)
    assert "stars" in fixed.after.nodes


def test_a_file_of_lines_alone_says_what_to_do():
    fixed = Repaired(tri(mode=3), lossy=True)
    assert fixed.outcome.files == {}
    assert "In Blender" in fixed.why_not


def test_simplifying_counts_each_copy_and_keeps_the_outline_and_the_uvs():
    gltf = terrain(190)
    gltf.node(mesh=0, translation=[2, 0, 0])
    gltf.node(name="pebble", mesh=gltf.mesh(), scale=[0.001] * 3)
    fixed = Repaired(gltf, lossy=True)
    sheet = fixed.after.parts[0][1]
    triangles = sheet.positions[sheet.indices].reshape(-1, 3, 3)
    seen_from_above = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 1] / 2
    assert 64_000 < fixed.outcome.after.vertices <= 65_535
    assert np.abs(seen_from_above).sum() == pytest.approx(1, abs=1e-3)
    assert np.array_equal(sheet.uvs[0], sheet.positions[:, [0, 2]])
    assert 0 < fixed.outcome.movement.distance < 0.05
    assert fixed.after.parts[2][1].triangles == 1


def test_simplifying_keeps_a_thin_line_that_is_painted_on_a_flat_sheet():
    x, z = (each.ravel() for each in np.meshgrid(*[np.linspace(0, 1, 190)] * 2))
    first = np.arange(190 * 190).reshape(190, 190)[:-1, :-1].reshape(-1, 1)
    red = np.arange(len(x)) % 190 == 77
    gltf = Gltf()
    part = gltf.primitive(
        np.c_[x, 0 * x, z],
        indices=first + np.array([0, 190, 1, 1, 190, 191]),
        COLOR_0=np.c_[red, red * 0.0, ~red],
    )
    mesh = gltf.mesh(part)
    for copy in range(8):
        gltf.node(mesh=mesh, translation=[0, copy / 10, 0])
    sheet = Repaired(gltf, "rocco-next", lossy=True, only=frozenset(["simplify"])).after.parts[0][1]
    faces = sheet.indices.reshape(-1, 3)
    one, two, three = sheet.positions[faces].transpose(1, 0, 2)
    areas = np.linalg.norm(np.cross(two - one, three - one), axis=1) / 2
    assert len(sheet.positions) <= 65_535 // 8
    # The red fades out over one square to each side.
    assert areas @ sheet.colors[faces, 0].mean(axis=1) == pytest.approx(1 / 189, rel=0.02)


def test_simplifying_drops_repeated_triangles_before_it_moves_any():
    gltf = terrain(100)
    gltf.json["meshes"][0]["primitives"] *= 8
    fixed = Repaired(gltf, lossy=True)
    assert [part.triangles for _, part in fixed.after.parts] == [1] * 7 + [2 * 99**2]
    assert fixed.outcome.movement.distance < 1e-6


def test_every_lossy_repair_that_is_needed_is_named_not_only_the_first():
    gltf = terrain(260)
    gltf.json["meshes"][0]["primitives"].insert(0, gltf.primitive(mode=0))
    assert Repaired(gltf).outcome.skipped == ("drop-lines", "simplify")


@pytest.mark.parametrize(
    ("uvs", "tangent"),
    [
        ([[0, 1], [1, 1], [0, 0]], [1, 0, 0, 1]),
        ([[1, 1], [0, 1], [1, 0]], [-1, 0, 0, -1]),
        ([[0, 0]] * 3, [1, 0, 0, 1]),
    ],
)
def test_tangents_run_along_u_with_the_bitangent_up_the_picture(uvs, tangent):
    assert np.allclose(only_part(Repaired(normal_mapped(uvs)).after).tangents, tangent)


def test_tangents_are_made_only_for_the_target_that_uses_them():
    assert Repaired(normal_mapped(), "rocco").outcome.files == {}


def test_tangents_agree_with_blenders(corpus):
    draft = Draft(Document.parse((corpus / "game/assets/meshes/AnisotropyStrengthTest.glb").read_bytes()))
    _, _, sphere = next(each for each in draft.primitives() if "TANGENT" in each[2]["attributes"])
    draft.json["materials"][sphere["material"]]["normalTexture"] = {"index": 0}
    del sphere["attributes"]["TANGENT"]
    fixed = Repaired(draft.glb())
    made, exported = (
        next(part.tangents[part.indices] for _, part in model.parts if part.tangents is not None)
        for model in (fixed.after, draft.model)
    )
    assert fixed.outcome.applied == ("make-tangents",)
    assert np.percentile(np.abs(made - exported).max(axis=1), 95) < 0.01


def test_default_morph_weights_become_the_base_shape():
    fixed = Repaired(morphed())
    assert corners(fixed.engine)[:, 0, 2].tolist() == [0.5, 2]
    assert farthest(fixed.before, fixed.after) < 1e-6


def test_the_validator_finds_nothing_wrong():
    builds = [sparse, quantised, draco, meshopt_packed, with_lines, normal_mapped, morphed, leaf]
    builds += [lambda: tri(QUAD, mode=5, normals=False), lambda: terrain(260)]
    outputs = [Repaired(build(), lossy=True, asked={"back-faces": ""}) for build in builds]
    assert all(fixed.outcome.files for fixed in outputs)
    assert validator_errors(*(fixed.data for fixed in outputs)) == [set()] * len(builds)


def test_rows_are_told_apart_by_value_in_first_order():
    firsts, kinds = distinct_rows(np.array([[5.0, 0.0], [1.0, 1.0], [5.0, -0.0]]))
    assert (firsts.tolist(), kinds.tolist()) == ([0, 1], [0, 1, 0])


def test_connected_points_take_the_lowest_number():
    assert connected(7, np.array([[5, 1], [3, 5], [6, 3], [2, 4]])).tolist() == [0, 1, 2, 1, 2, 1, 1]
