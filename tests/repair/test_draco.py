"""Every type of Draco attribute, as read and as repaired. The values are those that three.js 0.188 gives."""

import numpy as np
import pytest

from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.primitives import read_attributes
from tests.support.compressed import draco_with
from tests.support.repairs import Repaired
from tests.support.validator import validator_errors

SHARES = [[0, 0.2, 1, 1], [1, 0.6, 0, 1], [0.4, 0.4, 0.8, 0.2]]
DIRECTIONS = [[0, 0, 1, 1], [-1, 0, 0, -1], [0, -1, 0, 1]]
WEIGHTS = [[1, 0, 0, 0], [0.6, 0.4, 0, 0], [0.4, 0.2, 0.2, 0.2]]
WHOLE = [[0, 1, 2, 3], [7, 100, 127, 9], [4, 5, 6, 8]]
UNSIGNED, SIGNED = ("uint8", "uint16"), ("int8", "int16")

CASES = [
    *(("COLOR_0", SHARES, width, dtype, True) for dtype in UNSIGNED for width in (3, 4)),
    *(("TEXCOORD_0", SHARES, 2, dtype, True) for dtype in UNSIGNED),
    *(("TEXCOORD_0", DIRECTIONS, 2, dtype, True) for dtype in SIGNED),
    *(("TEXCOORD_1", WHOLE, 2, dtype, False) for dtype in UNSIGNED),
    *(("TEXCOORD_1", -np.array(WHOLE), 2, dtype, False) for dtype in SIGNED),
    *(("NORMAL", DIRECTIONS, 3, dtype, True) for dtype in SIGNED),
    *(("TANGENT", DIRECTIONS, 4, dtype, True) for dtype in SIGNED),
    *(("WEIGHTS_0", WEIGHTS, 4, dtype, True) for dtype in UNSIGNED),
    *(("JOINTS_0", WHOLE, 4, dtype, False) for dtype in UNSIGNED),
    ("JOINTS_0", np.array(WHOLE) * 300, 4, "uint16", False),
    *(("_BATCHID", WHOLE, 1, dtype, False) for dtype in (*UNSIGNED, *SIGNED, "uint32", "float32")),
    *(("_HEAT", SHARES, 4, dtype, True) for dtype in UNSIGNED),
    ("COLOR_0", SHARES, 4, "float32", False),
]


def stored(values, dtype, normalized):
    return (np.rint(np.array(values) * np.iinfo(dtype).max) if normalized else np.array(values)).astype(dtype)


def attributes_of(data):
    return read_attributes(Document.parse(data), 0, 0)[0]


@pytest.mark.slow
@pytest.mark.parametrize("flagged", [False, True])
@pytest.mark.parametrize(("name", "values", "width", "dtype", "normalized"), CASES)
def test_an_attribute_keeps_its_values(name, values, width, dtype, normalized, flagged):
    wanted = np.array(values)[:, :width]
    gltf = draco_with({name: stored(wanted, dtype, normalized)}, normalized=normalized, flagged=flagged)
    fixed = Repaired(gltf, "web")
    assert fixed.outcome.applied == ("expand-data",)
    for data in (gltf.glb(), fixed.data):
        assert attributes_of(data)[name] == pytest.approx(wanted, abs=1e-6)


@pytest.mark.parametrize(
    ("dtype", "flagged", "read_as", "wanted"),
    [
        ("uint8", True, "float32", np.array(SHARES)),
        ("uint16", True, "float32", np.array(SHARES)),
        ("uint8", False, "float32", np.array(SHARES) * 255),
        ("uint8", True, "uint16", np.array(SHARES) / 257),
        ("float32", True, "uint8", np.array(SHARES)),
    ],
)
def test_a_stream_of_another_type_than_its_accessor_is_converted(dtype, flagged, read_as, wanted):
    values = stored(SHARES, dtype, dtype != "float32")
    gltf = draco_with({"_A": values}, normalized=read_as != "float32", flagged=flagged, read_as=read_as)
    assert attributes_of(gltf.glb())["_A"] == pytest.approx(wanted, abs=1e-5)


@pytest.mark.parametrize("target", ["web", "rocco-next"])
def test_a_skinned_and_coloured_mesh_is_valid_and_as_bright_afterwards(target):
    halves = stored(np.array(WEIGHTS) * 0.49, "uint16", True)  # as lossy compression leaves them
    joints = np.uint8([[0, 1, 2, 3]] * 3)
    colors = stored(SHARES, "uint16", True)
    attributes = {"JOINTS_0": joints, "JOINTS_1": joints + 4, "WEIGHTS_0": halves, "WEIGHTS_1": halves}
    gltf = draco_with(attributes | {"COLOR_0": colors}, normalized=True)
    root = gltf.node()
    gltf.json["nodes"][0]["skin"] = gltf.add("skins", joints=[gltf.node(root) for _ in range(8)])
    fixed = Repaired(gltf, target)
    assert fixed.engine.parts[0][1].colors == pytest.approx(np.array(SHARES))
    assert validator_errors(fixed.data) == [set()]
