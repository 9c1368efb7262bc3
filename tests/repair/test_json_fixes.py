"""What careless exporters write. Whether `web` takes each was checked against three.js 0.188."""

import json

import numpy as np
import pytest

from asset_studio.targets.verdict import Asset, Kind
from tests.support.engine import judge
from tests.support.gltf import textured_tri, tri
from tests.support.repairs import Repaired, corners
from tests.support.validator import validator_errors


def slipped(path, value):
    gltf = textured_tri()
    *holders, key = (int(each) if each.isdigit() else each for each in path.split("/"))
    holder = gltf.json
    for each in holders:
        holder = holder[each]
    holder[key] = value
    return gltf.glb().replace(b'"N"', b"NaN")


# Where, what, and whether three.js loads it.
SLIPS = [
    ("meshes/0/primitives/0/attributes/TANGENT", None, False),
    ("meshes/0/primitives/0/material", -1, False),
    ("meshes/0/primitives/0/mode", 4.0, True),
    ("accessors/0/sparse", None, False),
    ("accessors/0/min", ["N", "N", "N"], False),
    ("bufferViews/0/byteStride", None, True),
    ("nodes/0/rotation", None, False),
    ("nodes/0/name", 12, False),
    ("nodes/0/extras", {"mass": "N"}, False),
    ("materials/0/doubleSided", 0, True),
    ("materials/0/pbrMetallicRoughness/baseColorFactor", [1, 0, 0], True),
    ("materials/0/emissiveFactor", [0, 0, 0, 1], True),
    ("textures/0/sampler", -1, True),
]


@pytest.mark.slow
@pytest.mark.parametrize(("path", "value", "three_loads"), SLIPS)
def test_a_slip_is_previewed_judged_and_mended(path, value, three_loads):
    data = slipped(path, value)
    assert (judge(data, "rocco").loads, judge(data, "web").loads) == (False, three_loads)
    for target in ("rocco", "web"):
        fixed = Repaired(data, target)
        assert fixed.outcome.after.loads
        assert np.array_equal(corners(fixed.before), corners(fixed.engine))


@pytest.mark.slow
def test_mended_files_are_valid():
    files = [Repaired(slipped(path, value)).data for path, value, _ in SLIPS]
    assert validator_errors(*files) == [set()] * len(files)


def test_extras_and_vendors_extensions_keep_their_nulls():
    gltf = tri()
    kept = {"mesh": -1, "name": 3, "source": None, "count": 2.0}
    gltf.json["nodes"][0] |= {"rotation": None, "extras": kept, "extensions": {"ACME_tag": kept}}
    node = Repaired(gltf).json["nodes"][0]
    assert repr(node["extras"]) == repr(node["extensions"]["ACME_tag"]) == repr(kept)


def test_nul_padding_is_mended_only_where_it_fails():
    gltf = tri()
    gltf.json["extras"] = "1234"
    data = gltf.glb()
    end = 20 + int.from_bytes(data[12:16], "little")
    data = data[:20] + data[20:end].replace(b'"1234"', b"12").rstrip().ljust(end - 20, b"\0") + data[end:]
    assert [Repaired(data, each).outcome.applied for each in ("rocco", "web")] == [(), ("pack-glb",)]


def test_three_part_uvs_and_tangents_are_fitted():
    fixed = Repaired(tri(TEXCOORD_0=[[0.25, 0.5, 0]] * 3, TANGENT=[[1.0, 0, 0]] * 3))
    ((_, part),) = fixed.engine.parts
    assert (part.uvs[0].tolist(), part.tangents.tolist()) == ([[0.25, 0.5]] * 3, [[1, 0, 0, 1]] * 3)


def test_an_empty_part_does_not_stop_a_repair():
    gltf = tri()
    empty = gltf.add("accessors", componentType=5126, type="VEC3", count=0)
    gltf.json["meshes"][0]["primitives"].append({"attributes": {"POSITION": empty}})
    assert Repaired(gltf).outcome.after.vertices == 3


def test_under_web_a_gltf_stays_json():
    gltf = tri()
    gltf.json["nodes"][0]["rotation"] = None
    fixed = Repaired(gltf.gltf(), "web", asset=Asset("a.gltf", Kind.MESH, "a.gltf"))
    assert (fixed.outcome.before.loads, list(fixed.outcome.files)) == (False, ["a.gltf"])
    assert "rotation" not in json.loads(fixed.data)["nodes"][0]
    assert np.array_equal(corners(fixed.before), corners(fixed.engine))
