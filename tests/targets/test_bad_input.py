"""Whatever the bytes, a judge answers with a verdict, and a view is safe to draw."""

import copy
import tracemalloc
import zlib
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.core.gltf.container import pack_glb, split_glb
from asset_studio.core.gltf.pose import pose_at
from asset_studio.targets import TARGET_NAMES, Verdict
from asset_studio.targets.findings import findings
from asset_studio.targets.rocco import glb
from asset_studio.targets.rocco.words import Note, Reason
from tests.support.engine import chunk, judge, png_header, view
from tests.support.gltf import rig, textured_tri, tri

CASES = Path(__file__).parent / "rule_cases"
SEEDS = [
    (CASES / f"{name}.glb").read_bytes()
    for name in ("clip-step", "clip-morph", "mirrored", "normal-map-no-tangent", "transmission")
]
VALUES = [None, True, -1, 0, 1, 2, 3, 5, 2**31, 10**30, 0.5, 1e300, "", "VEC4", [], [0], [0, 0], {}, [{}]]


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from places(value[key])


def assert_sound(data):
    for target in TARGET_NAMES:
        verdict, seen = judge(data, target), view(data, target)
        assert msgspec.json.decode(msgspec.json.encode(verdict), type=Verdict) == verdict
        assert all(finding.message for finding in findings(verdict))
        assert seen.reason == verdict.reason
        for node, part in seen.model.parts if seen.model else ():
            assert np.isfinite(part.positions).all()
            assert part.indices.max(initial=0) < max(len(part.positions), 1)
            if node.skin and part.joints is not None:
                assert part.joints.max(initial=0) < len(node.skin.joints)
        for clip in seen.model.animations if seen.model else ():
            pose_at(seen.model, clip, 0.5).bounds()


@pytest.mark.slow
@settings(max_examples=200)
@given(
    st.sampled_from(SEEDS),
    st.lists(st.tuples(st.integers(0), st.sampled_from(VALUES)), min_size=1, max_size=3),
)
def test_a_changed_field(seed, changes):
    text, binary = split_glb(seed)
    gltf = msgspec.json.decode(text)
    for at, value in changes:
        found = list(places(gltf))
        holder, key = found[at % len(found)]
        holder[key] = copy.deepcopy(value)
    assert_sound(pack_glb(gltf, binary))


@settings(max_examples=100)
@given(
    st.sampled_from(SEEDS),
    st.integers(0),
    st.sampled_from([b"\xff" * 4, b"\x7f" * 4, b"\0\0\x80\x7f", b"\1"]),
)
def test_changed_bytes(seed, at, patch):
    at = len(seed) - len(patch) - at % (len(seed) - len(patch))
    assert_sound(seed[:at] + patch + seed[at + len(patch) :])


@pytest.mark.slow
@pytest.mark.parametrize("make", [tri, rig])
def test_a_chain_of_5000_nodes_loads_and_a_cycle_through_them_does_not(make):
    gltf = make()
    bottom = top = len(gltf.json["nodes"]) - 1
    for _ in range(5000):
        top = gltf.add("nodes", children=[top], translation=[0, 0, 1])
    gltf.json["scenes"][0]["nodes"][-1] = top
    assert judge(gltf).box.max[2] == (5000 if make is tri else 0.25)
    assert_sound(gltf.glb())
    gltf.json["nodes"][bottom]["children"] = [top]
    assert judge(gltf).reason == Reason.BAD_NODE


@pytest.mark.parametrize(
    ("leaf", "reason"), [({"mesh": 0}, Reason.TOO_MANY_VERTICES), ({}, "it was not checked")]
)
def test_nodes_that_double_at_every_level(leaf, reason):
    gltf = tri()
    below = gltf.add("nodes", **leaf)
    for _ in range(60):
        below = gltf.add("nodes", children=[below, below])
    gltf.json["scenes"][0]["nodes"].append(below)
    assert judge(gltf).reason.startswith(reason)


def test_a_small_file_that_merges_to_billions_of_triangles_is_not_checked():
    gltf = tri(indices=[0, 1, 2] * 100_000)
    gltf.json["scenes"][0]["nodes"] *= 20_000
    assert [finding.code for finding in findings(judge(gltf))] == ["too-large"]
    assert view(gltf).model.triangles == 12


def test_json_nested_too_deeply_does_not_parse():
    text, binary = split_glb(tri().glb())
    deep = b'{"extras":' + b"[" * 100_000 + b"]" * 100_000 + b"," + text[1:]
    data = pack_glb({"": " " * (len(deep) - 7)}, binary)
    assert judge(data[:20] + deep + data[20 + len(deep) :]).reason == Reason.BAD_JSON


def test_a_zlib_bomb_is_not_inflated():
    squeezer = zlib.compressobj(1)
    stream = b"".join(squeezer.compress(bytes(2**20)) for _ in range(100)) + squeezer.flush()
    gltf = textured_tri(png_header() + chunk(b"IDAT", stream) + chunk(b"IEND")).glb()
    tracemalloc.start()
    try:
        assert judge(gltf).notes == (Note.BAD_PNG_TEXTURE,)
        assert tracemalloc.get_traced_memory()[1] < 8 * 2**20
    finally:
        tracemalloc.stop()


def test_reading_the_same_bytes_over_and_over_has_a_limit(monkeypatch):
    monkeypatch.setattr(glb, "_MOST_BYTES_READ", 100_000)
    gltf = tri(indices=[0, 1, 2] * 1000)
    assert judge(gltf).loads
    gltf.json["meshes"][0]["primitives"] *= 100
    assert judge(gltf).reason.startswith("it was not checked")


def test_keys_that_many_clips_share_are_read_once(monkeypatch):
    monkeypatch.setattr(glb, "_MOST_BYTES_READ", 100_000)
    gltf = rig()
    gltf.clip("squash", (1, "scale", np.arange(1000.0), [[1, 2, 1]] * 1000))
    gltf.json["animations"] *= 100
    verdict = judge(gltf)
    assert (len(verdict.clips), verdict.advice[0].code) == (100, "uneven-joint-scale")
