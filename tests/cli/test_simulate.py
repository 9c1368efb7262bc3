import json

import pytest

from asset_studio.cli.main import main
from tests.support.games import make_game

PACKS = """
[packs.a]
assets = ["tree", "walker"]
[packs."my pack"]
assets = ["tree", "walker", "crate"]
[packs.bad]
assets = ["flat", "Tree"]
[scenarios.swap]
steps = [["load a"], ["unload a"], ["load 'my pack'"]]
"""
WEB = """
target = "web"
[packs.hud]
assets = ["sound/hit.wav"]
moment = "game"
[packs.one]
assets = ["meshes/tree.glb"]
[packs.two]
assets = ["/x.png", "gone.png"]
moment = "tick"
"""


@pytest.fixture
def simulate(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, packs=PACKS):
        make_game(tmp_path, packs)
        status = main(["simulate", "game", "--json", *arguments])
        output = capsys.readouterr()
        return status, json.loads(output.out) if output.out else output.err

    return run


def ids(report):
    return [
        [entry["id"] for each in step["manifests"] for entry in each["entries"]] for step in report["steps"]
    ]


def test_a_switch_keeps_the_shared_ids(simulate):
    status, report = simulate("load a", "load 'my pack'; unload a")
    assert (status, ids(report), list(report)) == (0, [[4, 5], [4, 5, 6]], ["steps"])
    assert list(report["steps"][1]) == ["manifests", "log", "events"]
    assert report["steps"][1]["events"] == [
        {
            "event": "asset:loaded",
            "path": "meshes/crate.glb",
            "url": "game/assets/meshes/crate.glb",
            "reason": None,
        }
    ]


def test_a_scenario_that_unloads_first_gets_new_ids(simulate):
    status, report = simulate("--scenario", "swap")
    assert (status, ids(report)) == (0, [[4, 5], [], [65541, 65540, 6]])
    assert [clip["id"] for clip in report["steps"][2]["manifests"][0]["entries"][1]["clips"]] == [3, 4]


@pytest.mark.parametrize(("target", "words"), [("rocco", "but"), ("rocco-next", "which did not load:")])
def test_id_0_is_status_1_with_the_engines_lines(simulate, target, words):
    status, report = simulate("load bad", "unload nope", "--target", target)
    assert status == 1
    assert [step["log"] for step in report["steps"]] == [
        [
            f'pack "bad" names "flat", {words} a primitive has no NORMAL; its id is 0',
            'pack "bad" names "Tree", which is not in game/assets/meshes; its id is 0',
        ],
        ['pack "nope" is not loaded; ignoring the Unload'],
    ]


def test_the_web_plays_each_moment_and_fetches_a_reopened_level_again(simulate):
    status, report = simulate("load hud", "load one", "load two", "load one", packs=WEB)
    assert status == 1
    assert [[(each["event"], each["url"]) for each in step["events"]] for step in report["steps"]] == [
        [("asset:loaded", "game/assets/sound/hit.wav")],
        [("asset:loaded", "game/assets/meshes/tree.glb")],
        [("asset:failed", ""), ("asset:failed", "game/assets/gone.png")],
        [("asset:loaded", "game/assets/meshes/tree.glb")],
    ]


@pytest.mark.parametrize(
    "arguments", [(), ("load nope",), ("open a",), ("--scenario", "nope"), ("load a", "--scenario", "swap")]
)
def test_bad_usage_is_status_2(simulate, arguments):
    status, message = simulate(*arguments)
    assert status == 2 and message.startswith("error: ")


def test_a_capacity_that_ends_the_run_is_told_in_the_engines_words(simulate):
    status, message = simulate("load a", packs=PACKS + "[capacity]\nmeshes = 0")
    assert status == 2 and "Launch.capacity.meshes must be above zero, so the run ends" in message


@pytest.mark.parametrize(
    ("packs", "step", "expected"),
    [
        (PACKS, "load a; load bad", ["5  walker  2 clips, ids 1 to 2", '0  Tree  Did you mean "tree"?']),
        (PACKS, "load a; unload a; load bad", ['advice "a" is unloaded in the step that loads it']),
        (WEB, "load two", ["asset:failed  /x.png  (no URL"]),
    ],
    ids=["rocco", "advice", "web"],
)
def test_the_output_for_people(tmp_path, capsys, packs, step, expected):
    assert main(["simulate", str(make_game(tmp_path, packs)), step]) == 1
    output = capsys.readouterr().out
    assert all(each in output for each in expected)
