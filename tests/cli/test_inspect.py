import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import soundfile

from asset_studio.cli.main import main
from asset_studio.core.sky import FACES
from tests.support.extensions import THEIR_CORNERS, sofa, three_copies, with_collider
from tests.support.fbx import square_fbx
from tests.support.gltf import TRIANGLE, png, rig, tri

RULE_CASES = Path(__file__).parents[1] / "targets" / "rule_cases"
RULE_VERDICTS = json.loads((RULE_CASES / "verdicts.json").read_text())
"""What rocco's own loader code answered for each file."""


@pytest.fixture
def inspect(capsys):
    def run(file, *arguments, status=0):
        returned = main(["inspect", str(file), "--json", *arguments])
        assert status is None or returned == status
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def write(tmp_path):
    def to(path, data):
        file = tmp_path / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
        return file

    return to


@pytest.fixture
def walker(write):
    gltf = rig()
    gltf.json["nodes"][1]["name"] = "Hip.L"
    for name, distance in (("walk", 2), ("walk", 4)):
        gltf.clip(name, (1, "translation", [0, 1], [[0, 0, 0], [distance, 0, 0]]))
    return write("assets/meshes/walker.glb", gltf.glb())


def close_to(expected):
    if isinstance(expected, dict):
        return {key: close_to(value) for key, value in expected.items()}
    if isinstance(expected, list):
        return [close_to(value) for value in expected]
    return pytest.approx(expected, rel=1e-4) if isinstance(expected, float) else expected


@pytest.mark.slow
@pytest.mark.parametrize("name", RULE_VERDICTS)
def test_the_engines_own_answer_on_a_rule_case(inspect, name):
    expected = RULE_VERDICTS[name]
    assert inspect(RULE_CASES / name, "--target", "rocco-next", status=None)["engine"] == close_to(expected)
    assert inspect(RULE_CASES / name, status=None)["engine"]["reason"] == expected["reason"]


def test_the_engines_own_answer_on_the_corpus(inspect, reference):
    verdicts = json.loads((reference / "engine-verdicts.json").read_text())
    meshes = {path: expected for path, expected in verdicts.items() if path.startswith("corpus/")}
    assert len(meshes) + len(RULE_VERDICTS) == len(verdicts) == 83
    for path, expected in meshes.items():
        assert inspect(reference.parent / path, "--target", "rocco-next")["engine"] == close_to(expected), (
            path
        )


def test_the_last_pose_that_three_js_gives_for_each_model(inspect, corpus, reference):
    """The core's tests hold every pose, and load each model only once."""
    for path, poses in json.loads((reference / "poses.json").read_text()).items():
        for expected in poses[-1:]:
            clip = () if expected["clip"] is None else ("--clip-index", str(expected["clip"]))
            pose = inspect(corpus / path, *clip, "--time", str(expected["time"]))["pose"]
            size = np.ptp([expected["min"], expected["max"]], axis=0).max()
            for key in ("min", "max", "mean"):
                assert pose[key] == pytest.approx(expected[key], abs=0.001 * size), (path, expected)


@pytest.mark.parametrize(
    ("arguments", "left"),
    [((), 0), (("--clip", "walk", "--time", "0.5"), 1), (("--clip-index", "1", "--time", "7.5"), 4)],
)
def test_a_clip_poses_it_without_looping(inspect, walker, arguments, left):
    found = inspect(walker, *arguments)
    assert found["pose"] == close_to(
        {"min": [left, 0, 0], "max": [left + 1, 1, 0], "mean": [left + 1 / 3, 1 / 3, 0]}
    )
    clips = [(each["name"], each["duration"]) for each in found["animations"]]
    assert (found["nodes"], clips) == (["Hip.L"], [("walk", 1)] * 2)
    assert [each["code"] for each in found["advice"]] == ["ambiguous-clip-name"]


def test_a_file_that_does_not_decode_still_has_the_engines_verdict(inspect, write):
    gltf = tri()
    gltf.extension("ACME_unknown", required=True)
    found = inspect(write("a.glb", gltf.glb()), status=1)
    assert found.pop("engine")["loads"]
    assert "ACME_unknown" in found.pop("error")
    assert set(found.values()) == {None}


def test_bad_usage_is_status_2(walker, capsys):
    assert main(["inspect", str(walker), "--clip", "run"]) == 2
    assert main(["inspect", str(walker.with_name("gone.glb"))]) == 2
    output = capsys.readouterr()
    assert (output.out, '"walk"' in output.err, "gone.glb" in output.err) == ("", True, True)


def test_the_games_own_target_is_the_default(inspect, walker, write):
    assert inspect(walker)["node_names"] == []
    write("packs.toml", b'format = 1\ntarget = "web"\n')
    assert {"index": 1, "file": "Hip.L", "engine": "HipL"} in inspect(walker)["node_names"]
    assert inspect(walker, "--target", "rocco")["node_names"] == []


def test_a_sound_an_image_and_a_sky(inspect, write, tmp_path):
    soundfile.write(tmp_path / "a.wav", np.full((4000, 2), 0.5), 8000)
    found = inspect(tmp_path / "a.wav")
    assert found["sound"] == {"codec": "wav", "duration": 0.5, "rate": 8000, "channels": 2, "peak": 0.5}
    assert found["engine"] == {"loads": True, "reason": None, "notes": [], "duration": 0.5}
    found = inspect(write("a.png", png(size=(3, 2), format="JPEG")), "--target", "rocco-next")
    assert (found["image"], found["engine"]["loads"]) == ({"format": "JPEG", "width": 3, "height": 2}, False)
    for face in FACES:
        last = write(f"assets/sky/day/{face}.png", png((0, 0, 0) if face == "py" else (255, 255, 255)))
    found = inspect(last.parent)
    assert (found["engine"]["size"], len(found["sky"]["seams"])) == ([4, 4], 4)
    last.unlink()
    assert inspect(last.parent, status=1)["engine"]["reason"].endswith("sky/day/nz.png: file does not exist")


@pytest.mark.parametrize(
    ("path", "verdict"),
    [
        ("downloads/a.glb", "rocco: loads; 3 vertices"),
        ("assets/a.glb", "rocco: ignores this file"),
        ("assets/meshes/a.GLB", "rocco: ignores this file"),
        ("downloads/a.GLB", "rocco: ignores this file"),
    ],
)
def test_a_file_that_the_engine_would_never_open_is_not_said_to_load(write, capsys, path, verdict):
    assert main(["inspect", str(write(path, tri().glb()))]) == 0
    assert verdict in capsys.readouterr().out


def test_the_report_for_people_gives_the_reason_and_keeps_names_as_text(write, capsys):
    gltf = tri(TRIANGLE, normals=False)
    gltf.json["nodes"][0]["name"] = "\x1b[31mfox"
    assert main(["inspect", str(write("a.glb", gltf.glb()))]) == 0
    text = capsys.readouterr().out
    assert "\x1b" not in text
    for part in (
        "3 vertices, 1 triangle",
        "gets id 0",
        "a primitive has no NORMAL [no-normal]",
        "Make normals",
    ):
        assert part in text


def test_a_mesh_that_many_nodes_share_is_measured_without_a_copy_for_each(inspect, write):
    gltf = tri(np.tile(np.float32(TRIANGLE), (10_000, 1)))
    for step in range(1, 200):
        gltf.node(mesh=0, translation=[step, 0, 0])
    file = write("crowd.glb", gltf.glb())
    tracemalloc.start()
    try:
        pose = inspect(file)["pose"]
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert pose == close_to({"min": [0, 0, 0], "max": [200, 1, 0], "mean": [99.5 + 1 / 3, 1 / 3, 0]})
    assert peak < 30e6  # all 6 million vertices at once would take 144 MB


@pytest.mark.slow
def test_instances_hidden_meshes_and_variants_are_listed_and_posed(inspect, write, capsys):
    file = write("a.glb", with_collider(True, three_copies(True, sofa(True))).glb())
    found = inspect(file, "--target", "web")
    assert (found["variants"], found["instances"]) == (["Navy", "Lime"], 3)
    assert found["hidden"] == [{"index": 3, "name": "collider"}]
    shown = np.vstack([*THEIR_CORNERS, np.add(TRIANGLE, (2, 0, 0))])
    wanted = {"min": shown.min(axis=0), "max": shown.max(axis=0), "mean": shown.mean(axis=0)}
    assert found["pose"] == {key: pytest.approx(value.tolist(), abs=1e-5) for key, value in wanted.items()}
    assert found["engine"]["triangles"] == 5
    main(["inspect", str(file)])
    said = " ".join(capsys.readouterr().out.split())
    assert all(each in said for each in ("3 GPU instances", "Hidden collider", "Variants Navy, Lime"))


@pytest.mark.parametrize("target", ["rocco", "web"])
@pytest.mark.parametrize("name", ["a.fbx", "a.tga"])
def test_a_format_that_import_converts_is_told_only_that(tmp_path, capsys, target, name):
    (tmp_path / name).write_bytes(png(format="TGA") if name == "a.tga" else square_fbx()[0].binary())
    assert main(["inspect", str(tmp_path / name), "--target", target]) == 0
    said = capsys.readouterr().out
    assert said.count("which converts it") == 1
    assert "Export it" not in said and "Save it again" not in said
