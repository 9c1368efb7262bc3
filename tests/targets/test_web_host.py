import pytest

from asset_studio.core.moments import Moment
from asset_studio.targets import Load, Unload, Verdict, WebHost
from asset_studio.targets.web.urls import assets_named
from tests.support.gltf import tri

FILES = ("font.ttf", "ship.glb", "Rock.glb", "a b.png", "a#1.png", "bad.glb")


@pytest.fixture
def host():
    verdicts = dict.fromkeys(FILES, Verdict(memory=10)) | {"bad.glb": Verdict("the model does not decode")}
    return WebHost(dict.fromkeys(FILES), verdicts.get)


def events(step):
    return [(each.event.removeprefix("asset:"), each.path, each.url) for each in step.events]


def test_a_game_pack_is_fetched_once_and_outlives_levels(host):
    assert events(host.step(Load("ui", ["font.ttf"], Moment.GAME))) == [
        ("loaded", "font.ttf", "assets/font.ttf")
    ]
    host.load("one", ["ship.glb"])
    host.load("two", ["Rock.glb"])
    assert (list(host.manifests), host.level, host.memory) == (["ui", "two"], "two", 20)
    again = host.step(Load("ui", ["font.ttf"], Moment.GAME))
    assert (again.events, [line.code for line in again.log]) == ((), ["already-loaded"])


def test_a_level_is_fetched_again_on_each_opening_and_nothing_is_shared(host):
    for _ in range(2):
        assert len(host.step(Load("one", ["ship.glb", "ship.glb"])).events) == 2
    assert (host.memory, host.holders_of("ship.glb")) == (20, ["one"])


def test_a_tick_arrives_after_the_frame_and_ends_with_its_level(host):
    host.load("one", [])
    step = host.step(Load("late", ["ship.glb", "/x"], Moment.TICK), Load("ui", ["font.ttf"], Moment.GAME))
    assert [path for _, path, _ in events(step)] == ["/x", "font.ttf", "ship.glb"]
    assert [line.code for line in step.log] == ["refused", "late-initialize"]
    assert host.moments == {"one": "level", "ui": "game", "late": "tick"}
    host.unload("one")
    assert (list(host.manifests), host.memory) == (["ui"], 10)


@pytest.mark.parametrize("ending", [Load("next"), Unload("late")])
def test_a_tick_that_is_ended_in_flight_is_announced_and_not_installed(host, ending):
    step = host.step(Load("late", ["ship.glb"], Moment.TICK), ending)
    assert (len(step.events), step.log, host.holders_of("ship.glb")) == (1, (), [])


def test_one_subscription_sees_each_outcome_and_a_refused_path_has_no_url(host):
    seen = []
    host.events.on("asset:failed", seen.append)
    host.load("one", ["ship.glb"])
    manifest = host.load("two", ["gone.glb", "bad.glb", "../up.glb", "", "ship.glb"])
    assert [(each.failure, each.url) for each in manifest] == [
        ("missing", "assets/gone.glb"),
        ("failed", "assets/bad.glb"),
        ("refused", ""),
        ("refused", ""),
        (None, "assets/ship.glb"),
    ]
    assert [each.path for each in seen] == ["../up.glb", "", "gone.glb", "bad.glb"]
    assert "escapes the asset root" in seen[0].reason


@pytest.mark.parametrize(
    ("path", "fault"),
    [
        ("./ship.glb", None),
        ("ship.glb?v=2", None),
        ("a%20b.png", None),
        ("a%231.png", None),
        ("a#1.png", 'asks the server for "a"'),
        ("rock.glb", '"Rock.glb" differs in letter case'),
    ],
)
def test_a_path_is_judged_as_it_will_be_served(host, path, fault):
    [entry] = host.load("p", [path])
    assert entry.url == f"assets/{path}"
    assert fault in entry.reason if fault else entry.reason is None


def test_unloading_what_is_not_loaded_is_logged(host):
    assert [line.text for line in host.step(Unload("p")).log] == ['pack "p" is not loaded']


def test_under_a_url_the_packs_say_which_files_to_judge():
    assert list(assets_named(["a%20b.png?x", "../up", "%2Fetc", "b.glb"])) == ["a b.png", "b.glb"]


def test_over_a_folder(tmp_path):
    (tmp_path / "ship.glb").write_bytes(tri().glb())
    (tmp_path / "bad.glb").write_bytes(b"?")
    assert [each.failure for each in WebHost.open(tmp_path).load("p", ["ship.glb", "bad.glb"])] == [
        None,
        "failed",
    ]
