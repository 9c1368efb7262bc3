import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.core.errors import AssetError
from asset_studio.core.moments import Moment
from asset_studio.project.packs.reader import PacksFile, read_packs
from asset_studio.project.packs.state import PackSet, Scenario
from asset_studio.project.packs.steps import PackCommand, Verb
from asset_studio.project.packs.writer import write_packs
from tests.support.packs import steps

AUTHORED = """\
# My game

format = 1
author = "me"  # unknown

# Level one
[packs.forest]  # green
assets = [  # order matters
  # plants
  'tree',  # the big one
  "fern",
  "sky/day",
  # "old",
]
colour = "green"

[scenarios.go]
steps = [["load forest"]]

# Level two
[packs.cave]
assets = ["bat"]  # short

[packs.cave.notes]
by = "me"

# The end
"""


def rewritten(text, edit):
    authored = read_packs(text.encode())
    return write_packs(authored, edit(authored.state)).data.decode()


def test_a_new_file_is_laid_out_in_the_documented_order():
    state = (
        PackSet()
        .with_scenario(Scenario("go", steps("load forest")))
        .add_assets("forest", ["tree", "sky/day"])
    )
    assert write_packs(PacksFile(), state.with_capacity("meshes", 128)).data.decode() == (
        'format = 1\ntarget = "rocco"\n\n[capacity]\nmeshes = 128\n\n'
        '[packs.forest]\nassets = ["tree", "sky/day"]\n\n'
        '[scenarios.go]\nsteps = [["load forest"]]\n'
    )


@pytest.mark.parametrize(
    ("edit", "changes"),
    [
        (lambda state: state.add_assets("cave", ["rat"]), {'["bat"]': '["bat", "rat"]'}),
        (lambda state: state.rename_pack("cave", "deep cave"), {"packs.cave": 'packs."deep cave"'}),
        (lambda state: state.rename_asset("tree", "oak"), {"'tree'": '"oak"'}),
        (lambda state: state.remove_rows("forest", [0]), {"  'tree',  # the big one\n": ""}),
        (
            lambda state: state.move_rows("forest", [1], 0),
            {'  "fern",\n': "", "  # plants\n": '  "fern",\n  # plants\n'},
        ),
        (lambda state: state.with_target("web"), {"# unknown\n": '# unknown\ntarget = "web"\n'}),
        (lambda state: state.set_moment("cave", Moment.GAME), {"# short\n": '# short\nmoment = "game"\n'}),
        (
            lambda state: state.with_capacity("skies", 4),
            {"# Level one": "[capacity]\nskies = 4\n\n# Level one"},
        ),
        (lambda state: state.delete_scenario("go"), {'\n[scenarios.go]\nsteps = [["load forest"]]\n': ""}),
        (
            lambda state: state.delete_packs({"cave"}),
            {AUTHORED[AUTHORED.index("\n# Level two") : AUTHORED.index("\n# The end")]: ""},
        ),
        (
            lambda state: state.add_assets("hud", ["a"]),
            {"# The end\n": '# The end\n\n[packs.hud]\nassets = ["a"]\n'},
        ),
    ],
)
def test_an_edit_changes_its_own_lines_and_no_others(edit, changes):
    expected = AUTHORED
    for old, new in changes.items():
        assert old in expected
        expected = expected.replace(old, new)
    assert rewritten(AUTHORED, edit) == expected


def test_two_packs_that_swap_names_keep_their_own_keys():
    def swap(state):
        return state.rename_pack("cave", "x").rename_pack("forest", "cave").rename_pack("x", "forest")

    packs = tomllib.loads(rewritten(AUTHORED, swap))["packs"]
    assert packs["cave"]["colour"] == "green"
    assert packs["forest"] == {"assets": ["bat"], "notes": {"by": "me"}}


def test_a_long_list_gets_a_line_for_each_name():
    text = rewritten("", lambda state: state.add_assets("a", [f"name{number}" for number in range(20)]))
    assert 'assets = [\n    "name0",\n    "name1",\n' in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_windows_line_endings_are_kept_and_the_file_becomes_utf_8(encoding):
    authored = read_packs(AUTHORED.replace("\n", "\r\n").encode(encoding))
    written = write_packs(authored, authored.state.rename_asset("bat", "rat"))
    assert written.data == AUTHORED.replace("bat", "rat").replace("\n", "\r\n").encode()


def test_a_name_that_is_not_utf_8_is_refused_by_name():
    with pytest.raises(AssetError) as caught:
        write_packs(PacksFile(), PackSet().add_assets("a", ["caf\udce9"]))
    assert "caf\\udce9" in caught.value.cause


LAYOUTS = [
    AUTHORED,
    "",
    "# only a comment",
    'packs = { a = { assets = ["x", "y"], keep = 1 }, "b.c" = {} }\n'
    "capacity = {}\nscenarios = { go = { steps = [] } }",
    'packs.a.assets = ["x"]\npacks.a.keep = 1\n"packs" . \'b\' . assets = []\n'
    "capacity.meshes = 9\n[other]\nkeep = 2",
    '[packs]\n  a = { assets = ["x"], keep = 1 } # one\n  b.assets = [\n"y", "z" ]\n'
    "[ packs . c . more ]\nkeep = 3",
    'note = """\n[packs.fake]\nassets = ["#"]\\"""""\nday = 1979-05-27 07:32:00 # x\n'
    "[[log]]\nkeep = '''\n]''''\n"
    '[packs.a]\nassets = ["""x""", "]", "#", "x"]\n[[log]]\n'
    '[scenarios.go]\nsteps = [\n "load a", # one\n ["unload a" # two\n]]',
]
NAMES = st.sampled_from(
    ["a", "b", "x", "forest", "<b>x</b>", 'a"b', "${x}", "b.c", "\x1b[1m\x7f\n", "é \\", "packs"]
)


@st.composite
def edits(draw, state):
    for _ in range(draw(st.integers(1, 6))):
        name = draw(NAMES)
        choices = [
            state.add_assets(name, draw(st.lists(NAMES, max_size=14))),
            state.with_capacity(
                draw(st.sampled_from(["meshes", "skies"])), draw(st.sampled_from([None, 70]))
            ),
            state.with_scenario(
                Scenario(draw(st.sampled_from(["go", name])), ((PackCommand(Verb.LOAD, name),), ()))
            ),
            state.delete_scenario("go"),
            state.with_target("web"),
        ]
        if state.packs:
            pack = draw(st.sampled_from(state.packs))
            choices += [
                state.rename_pack(pack.name, state.free_pack_name(name)),
                state.delete_packs({pack.name}),
                state.set_moment(pack.name, draw(st.sampled_from(Moment))),
                state.set_assets(pack.name, draw(st.permutations(pack.assets))[1:]),
            ]
        state = draw(st.sampled_from(choices))
    return state


def unknown_keys(table, known):
    return {key: value for key, value in table.items() if key not in known}


@pytest.mark.parametrize("layout", LAYOUTS, ids=range(len(LAYOUTS)))
@settings(max_examples=30)
@given(st.data())
def test_any_edit_of_any_layout_reads_back_with_its_unknown_keys(layout, data):
    authored = read_packs(layout.encode())
    state = data.draw(edits(authored.state))
    written = write_packs(authored, state).data
    found = read_packs(written).state
    assert (found.target, found.capacity, found.by_name) == (state.target, state.capacity, state.by_name)
    assert set(found.scenarios) == set(state.scenarios)
    before, after = tomllib.loads(layout), tomllib.loads(written.decode())
    top = ("format", "target", "capacity", "packs", "scenarios")
    assert unknown_keys(after, top) == unknown_keys(before, top)
    was = {pack.identity: before["packs"][pack.name] for pack in authored.state.packs}
    for pack in state.packs:
        if pack.identity in was:
            known = ("assets", "moment")
            assert unknown_keys(after["packs"][pack.name], known) == unknown_keys(was[pack.identity], known)
