import numpy as np

from asset_studio.repair.gltf.part import DraftPart
from asset_studio.repair.gltf.splitting import count_split, split_triangles

HALVES = np.array([[[1, 0, 0], [0, 1, 0], [0.5, 0, 0.5]], [[0.5, 0, 0.5], [0, 1, 0], [0, 0, 1]]])


def square():
    attributes = {
        "POSITION": np.array([[0, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0]], np.float32),
        "JOINTS_0": np.array([[1, 2, 3, 0], [0, 0, 0, 0], [3, 4, 5, 0], [7, 0, 0, 0]], np.uint8),
        "WEIGHTS_0": np.array([[0.5, 0.3, 0.2, 0], [1, 0, 0, 0], [0.5, 0.4, 0.1, 0], [1, 0, 0, 0]]),
    }
    morph = {"POSITION": np.array([[0, 0, 4], [0, 0, 0], [0, 0, 2], [0, 0, 0]], np.float32)}
    return DraftPart({}, attributes, [morph], np.array([0, 1, 2, 2, 3, 0]), 4)


def test_a_cut_edge_gets_one_vertex_with_the_strongest_joints_and_a_mixed_morph():
    part = square()
    numbers = split_triangles(part, np.array([0, 0, 1, 1]), np.vstack([HALVES, HALVES]))
    assert part.count == 5
    assert part.positions[numbers].tolist() == square().positions.tolist()
    middle = part.triangles[0, 2]
    assert part.positions[middle].tolist() == [1, 1, 0]
    assert part.targets[0]["POSITION"][middle].tolist() == [0, 0, 3]
    assert part.attributes["JOINTS_0"][middle].tolist() == [3, 1, 4, 2]
    assert np.allclose(part.attributes["WEIGHTS_0"][middle], np.array([0.35, 0.25, 0.2, 0.15]) / 0.95)


def test_a_dropped_triangle_takes_its_own_vertices_along():
    part = square()
    assert split_triangles(part, np.array([1]), np.eye(3)[None]).tolist() == [2, -1, 0, 1]
    assert split_triangles(part, np.zeros(0, int), np.zeros((0, 3, 3))).tolist() == [-1] * 3


def test_corners_that_are_kept_apart_share_no_vertex():
    whole, apart = np.stack([np.eye(3)] * 2), np.arange(2).repeat(3).reshape(2, 3, 1)
    assert [count_split(square(), np.arange(2), whole, each) for each in (None, apart)] == [4, 6]
