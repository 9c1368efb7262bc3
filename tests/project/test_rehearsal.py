import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.core.errors import Advice
from asset_studio.core.moments import Moment
from asset_studio.project.packs.document import PackDocument
from asset_studio.project.packs.state import Scenario
from asset_studio.project.packs.steps import PackCommand, Verb
from asset_studio.project.problems import game_problems, group_by_cause
from asset_studio.project.rehearsal.hazards import find_hazards
from asset_studio.project.rehearsal.live import Rehearsal
from asset_studio.project.rehearsal.overview import Overview
from asset_studio.project.rehearsal.suggestions import Suggester
from asset_studio.targets.verdict import Asset, ClipInfo, Kind, Verdict
from tests.support.packs import pack_set, replayer_of, steps

NO_NORMAL = Verdict("a primitive has no NORMAL", code="no-normal")


@pytest.fixture
def packs():
    document = PackDocument(None)
    document.edit(pack_set(one="a b", two="b c nope", spare="d")).apply()
    return document


@pytest.fixture
def rehearsal(packs):
    replayer = replayer_of("abcd", c=Verdict(clips=(ClipInfo("Walk", 1.0),)))
    return Rehearsal(packs, replayer.catalogue, lambda: replayer.target, "assets")


def ids(rehearsal):
    return {name: entry.id for name in ("a", "b", "c", "nope") if (entry := rehearsal.entry(name))}


def test_ticks_load_and_unload(rehearsal):
    rehearsal.set_loaded(["one"], True)
    rehearsal.set_loaded(["two"], True)
    assert ids(rehearsal) == {"a": 4, "b": 5, "c": 6}
    assert rehearsal.entry("c").clips[0].id == 1
    rehearsal.set_loaded(["one"], False)
    assert ids(rehearsal) == {"b": 5, "c": 6}
    rehearsal.set_loaded(["one", "two"], True)
    assert ids(rehearsal) == {"a": 65540, "b": 5, "c": 6}
    assert rehearsal.steps == steps("load one", "load two", "unload one", "load one")
    assert [line.text for line in rehearsal.run.log] == [
        'pack "two" names "nope", which is not in assets/meshes; its id is 0'
    ]


def test_an_edit_or_a_new_verdict_replays_from_the_start(rehearsal, packs):
    rehearsal.set_steps(steps("load one", "load two"))
    assert ids(rehearsal) == {"a": 4, "b": 5, "c": 6}
    undo = packs.edit(packs.state.move_rows("one", [1], 0)).apply()
    assert ids(rehearsal) == {"a": 5, "b": 4, "c": 6}
    undo.apply()
    assert ids(rehearsal) == {"a": 4, "b": 5, "c": 6}
    rehearsal.replayer.catalogue.record({"a": NO_NORMAL})
    assert ids(rehearsal) == {"b": 4, "c": 5}
    packs.edit(packs.state.with_capacity("meshes", 5)).apply()
    assert ids(rehearsal) == {"b": 4}


def test_an_edit_to_a_pack_outside_the_run_replays_nothing(rehearsal, packs):
    rehearsal.set_loaded(["one"], True)
    run = rehearsal.run
    assert rehearsal.overview.usage(packs.state.pack("spare")).memory == 1000
    packs.edit(packs.state.add_assets("spare", ["a"])).apply()
    assert rehearsal.run is run
    assert rehearsal.overview.usage(packs.state.pack("spare")).memory == 2000
    assert rehearsal.overview.shared_memory(packs.state.pack("one")) == 2000


def test_a_pack_stays_loaded_through_a_rename_a_deletion_and_their_undo(rehearsal, packs):
    rehearsal.set_loaded(["one"], True)
    undo = packs.edit(packs.state.rename_pack("one", "uno")).apply()
    assert rehearsal.is_loaded("uno")
    restore = packs.edit(packs.state.delete_packs({"uno"})).apply()
    assert ids(rehearsal) == {}
    restore.apply()
    undo.apply()
    assert rehearsal.is_loaded("one")


def test_a_scenario_is_stepped_through_and_a_tick_is_inserted_where_it_stands(rehearsal, packs):
    packs.edit(packs.state.with_scenario(Scenario("go", steps("load one", "unload one")))).apply()
    rehearsal.open_scenario("go")
    assert ids(rehearsal) == {}
    rehearsal.seek(1)
    assert ids(rehearsal) == {"a": 4, "b": 5}
    rehearsal.set_loaded(["two"], True)
    assert (rehearsal.steps, rehearsal.position) == (steps("load one", "load two", "unload one"), 2)
    assert len(packs.state.scenario("go").steps) == 2


def test_a_step_records_its_peak():
    run = replayer_of("abc").play(
        pack_set(old="a b", new="c"), steps("load old", "load new; unload old", "unload new")
    )
    assert [(step.slots[Kind.MESH], step.memory) for step in run.steps] == [(6, 2000), (7, 3000), (4, 0)]


def test_usage_splits_own_from_shared_and_counts_slots_past_the_capacity():
    state = pack_set({"meshes": 5}, one="a a b c bad nope sky/day primitive/cube", two="b")
    overview = Overview(replayer_of(["a", "b", "c", "d", "bad", "sky/day"], bad=NO_NORMAL), state)
    usage = overview.usage(state.pack("one"))
    assert (usage.memory, overview.shared_memory(state.pack("one")), usage.failures) == (4000, 1000, 4)
    assert usage.slots == {Kind.MESH: 7, Kind.SKY: 2, Kind.SOUND: 1}
    assert [asset.name for asset in overview.unpacked()] == ["d"]


def hazards(*texts, meshes=64):
    replayer, state = (
        replayer_of("abcdefh"),
        pack_set({"meshes": meshes}, old="a b c", new="c d e", far="f", hud="h"),
    )
    return find_hazards(replayer, state, replayer.play(state, steps(*texts)))


@pytest.mark.parametrize(
    "texts",
    [
        ("load old", "load new", "unload old"),
        ("load old", "load new; unload old", "load far", "unload new"),
        ("load old", "load new", "unload old", "load old", "unload new"),
        ("load old", "unload old; load far"),
        ("load old", "unload old"),
        ("load old", "unload old", "load old"),
    ],
)
def test_a_sound_order_has_no_hazard(texts):
    assert hazards(*texts) == []


def test_a_table_that_overflows_only_during_the_switch_is_caught():
    (hazard,) = hazards("load old", "load new", "unload old", meshes=8)
    assert (hazard.code, hazard.step, hazard.fails) == ("switch-overflow", 1, True)
    assert "capacity.meshes to 9" in hazard.message
    assert hazards("load old", "load new", "unload old", meshes=9) == []


def test_other_overflows_are_not_blamed_on_the_switch():
    assert [each.code for each in hazards("load old", "load new", meshes=8)] == ["packs-overflow"]
    assert hazards("load old", meshes=6) == []


@pytest.mark.parametrize(
    ("texts", "stale", "reloads"),
    [
        (("load old", "unload old", "load new"), True, True),
        (("load hud", "load old", "unload old", "load far"), True, False),
        (("load old", "unload old; load new"), False, True),
        (("load old", "load hud", "unload old", "load new"), False, True),
    ],
)
def test_an_unload_before_the_next_load_is_caught(texts, stale, reloads):
    (hazard,) = hazards(*texts)
    assert (hazard.code, hazard.pack, hazard.fails) == ("unload-before-load", "old", False)
    assert ("1 frame with 3 stale ids" in hazard.message) == stale
    assert ('reloads 1 shared asset ("c", 1.0 kB)' in hazard.message) == reloads


def test_a_pack_that_never_sees_a_frame_and_a_pack_that_is_not_there_are_caught():
    assert [each.code for each in hazards("load old; unload old", "load nope")] == [
        "unload-in-same-step",
        "unknown-pack",
    ]


SHED = Asset("meshes/shed.gltf", Kind.MESH, "meshes/shed.gltf", Advice("wrong-format", "Import it."))
SUGGESTER = Suggester(
    replayer_of(["Tree", "Knight", "cafe\u0301", "coin", "sky/day", "sound/coin", "sound/hit"], [SHED])
)


@pytest.mark.parametrize(
    ("typed", "meant", "why"),
    [
        ("tree", "Tree", "case"),
        ("Tree ", "Tree", "space"),
        ("caf\u00e9", "cafe\u0301", "Unicode"),
        ("day", "sky/day", "prefix"),
        ("meshes/Tree.glb", "Tree", "extension"),
        ("sounds/coin.ogg", "sound/coin", "prefix"),
        ("cube", "primitive/cube", "prefix"),
        ("Kniht", "Knight", "spelt"),
        ("sound/hti", "sound/hit", "spelt"),
        ("cion", "coin", "spelt"),
    ],
)
def test_the_nearest_name_is_suggested(typed, meant, why):
    near = SUGGESTER.suggest(typed)
    assert near.name == meant
    assert why in near.why


@pytest.mark.parametrize("typed", ["dragon", "", "ab", "Tree", "sky/coin", "sound/Kniht"])
def test_nothing_far_off_is_suggested(typed):
    assert SUGGESTER.suggest(typed) is None


def test_a_name_whose_file_is_ignored_says_why():
    assert "meshes/shed.gltf" in SUGGESTER.remedy("shed")


def test_problems_are_grouped_by_cause_with_failures_first():
    replayer = replayer_of(["a", "b", "flat", "flat2"], [SHED], flat=NO_NORMAL, flat2=NO_NORMAL)
    state = pack_set({"meshes": 5}, one="flat nope nope", big="a b", two="b")
    state = state.with_scenario(Scenario("go", steps("load two", "unload two", "load big")))
    groups = group_by_cause(game_problems(Overview(replayer, state)))
    assert [(group.code, [each.subject for each in group.problems]) for group in groups] == [
        ("no-normal", ["flat", "flat2"]),
        ("unknown-name", ["one: nope"]),
        ("table-full", ["big"]),
        ("unload-before-load", ["go, step 2"]),
        ("wrong-format", ["meshes/shed.gltf"]),
    ]
    assert groups[0].title == "A primitive has no NORMAL"


NAMES = ["a", "b", "c", "d", "e", "sky/a", "sky/b", "sound/a"]
VERDICTS = st.sampled_from(
    [
        Verdict(memory=1000),
        NO_NORMAL,
        Verdict(memory=300, notes=("it has a note",), duration=2.0, size=(4, 4)),
        Verdict(
            memory=700, clips=(ClipInfo("Walk", 1.0), ClipInfo("Run", 0.5)), shared_textures={"bark": 500}
        ),
        Verdict(memory=600, shared_textures={"bark": 500}),
    ]
)
PACK_NAMES = st.sampled_from("pqr")
LISTS = st.lists(st.sampled_from([*NAMES, "nope", "../out", "primitive/cube"]), max_size=5)
COMMANDS = st.builds(PackCommand, st.sampled_from([Verb.LOAD, Verb.LOAD, Verb.UNLOAD]), PACK_NAMES)
RUNS = st.lists(st.lists(COMMANDS, min_size=1, max_size=2).map(tuple), min_size=2, max_size=6)
CHANGES = st.one_of(
    st.tuples(st.just("set_assets"), PACK_NAMES, LISTS),
    st.tuples(st.just("set_moment"), PACK_NAMES, st.sampled_from(Moment)),
    st.tuples(st.just("with_capacity"), st.just("meshes"), st.integers(5, 10)),
    st.tuples(st.just("judge"), st.sampled_from(NAMES), VERDICTS),
    st.tuples(st.just("touch"), st.sampled_from(NAMES)),
    st.tuples(st.just("play"), RUNS),
)


def all_that_shows(run):
    host = run.host
    return (
        [(step.result.events, step.memory, step.slots) for step in run.steps],
        [(each.pack, len(each), each.entries) for step in run.steps for each in step.result.manifests],
        (run.log, list(host.manifests), host.memory),
        [(host.entry(name), host.holders_of(name)) for name in NAMES],
        [(list(map(table.slot, range(len(table)))), table.stale) for table in run.tables.values()],
    )


@pytest.mark.slow
@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.sampled_from(["rocco", "rocco-next", "web"]),
    st.lists(VERDICTS, min_size=len(NAMES), max_size=len(NAMES)),
    st.tuples(LISTS, LISTS, LISTS),
    RUNS,
    st.lists(CHANGES, min_size=3, max_size=10),
)
def test_replaying_what_changed_gives_what_replaying_all_does(target, verdicts, lists, run, changes):
    replayer = replayer_of(NAMES, target=target, **dict(zip(NAMES, verdicts, strict=True)))
    packs, catalogue = PackDocument(None), replayer.catalogue
    packs.set_state(packs.state.with_lists(dict(zip("pqr", lists, strict=True))))
    rehearsal = Rehearsal(packs, catalogue, lambda: replayer.target, "assets")
    shown = []
    for verb, *details in [("play", run), *changes]:
        if verb == "judge":
            catalogue.record(dict([details]))
        elif verb == "touch":
            catalogue.follow_disk(catalogue.scan, details)
        elif verb == "play":
            rehearsal.set_steps(*details)
        else:
            packs.set_state(getattr(packs.state, verb)(*details))
        shown.append((rehearsal.run, all_that_shows(replayer.play(packs.state, rehearsal.steps))))
        for pack in packs.state.packs:
            assert rehearsal.overview.usage(pack) == Overview(replayer, packs.state).usage(pack)
    # At the end, since the id table marks what differs from an earlier run, which must not have changed.
    for run, expected in shown:
        assert all_that_shows(run) == expected


def test_an_edit_goes_through_the_names_of_only_the_packs_that_it_reaches(rehearsal, packs, monkeypatch):
    rehearsal.set_steps(steps("load one", "load two", "load spare"))
    assert rehearsal.entry("d").id == 7
    catalogue, asked = rehearsal.replayer.catalogue, []
    verdict = catalogue.verdict
    monkeypatch.setattr(catalogue, "verdict", lambda name: asked.append(name) or verdict(name))
    packs.edit(packs.state.set_assets("one", ["b"])).apply()
    assert (rehearsal.entry("d").id, asked) == (6, ["b"])
    packs.edit(packs.state.set_assets("one", [])).apply()
    assert (rehearsal.entry("d").id, asked) == (6, ["b", "b", "c"])


def test_a_look_or_the_same_verdict_again_is_told_but_replays_nothing(rehearsal):
    rehearsal.set_loaded(["one"], True)
    run, catalogue, told = rehearsal.run, rehearsal.replayer.catalogue, []
    rehearsal.changed.connect(lambda: told.append(rehearsal.run is run))
    catalogue.record({"a": Verdict(memory=1000)}, looks={"b": None})
    catalogue.record({"a": Verdict(memory=1000, files={"meshes/a.glb": 7})})
    assert told == [True, False]
