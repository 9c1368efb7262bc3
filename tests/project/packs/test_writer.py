import tomllib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.core.errors import AssetError
from asset_studio.core.moments import Moment
from asset_studio.project.documents.format import Snapshot
from asset_studio.project.packs.reader import read_packs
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
    assert write_packs(Snapshot(PackSet()), state.with_capacity("meshes", 128)).data.decode() == (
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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("text", [AUTHORED, AUTHORED.rstrip()], ids=["ended", "unended"])
def test_the_encoding_and_the_line_endings_stay(encoding, newline, text):
    authored = read_packs(text.replace("\n", newline).encode(encoding))
    written = write_packs(authored, authored.state.rename_asset("bat", "rat").add_assets("forest", ["é"]))
    expected = text.replace("bat", "rat").replace('day",\n', 'day",\n  "é",\n')
    assert written.data == expected.replace("\n", newline).encode(encoding)


def test_each_line_keeps_its_own_ending():
    text = '[packs.a]\r\nassets = [\n  "x",\r\n  "y",\n  "z",\n]\r\n\n'
    edited = rewritten(text, lambda state: state.set_assets("a", ["new", "x", "y", "zed"]))
    assert edited == '[packs.a]\r\nassets = [\n  "new",\n  "x",\r\n  "y",\n  "zed",\n]\r\n\n'


GROUPS = '[\n  "a", "b",  # trees\n\n  # sounds\n\t"c","d",\n]'


@pytest.mark.parametrize(
    ("old", "names", "new"),
    [
        (GROUPS, "a b c d x", GROUPS.replace("]", '\t"x",\n]')),
        (GROUPS, "x a b c d", GROUPS.replace("[", '[\n  "x",')),
        (GROUPS, "a x b c d", GROUPS.replace('"b"', '"x", "b"')),
        (GROUPS, "a c d", GROUPS.replace(' "b",', "")),
        (GROUPS, "a b d", GROUPS.replace('"c",', "")),
        (GROUPS, "a b", GROUPS.replace('\t"c","d",\n', "")),
        (GROUPS, "a b c x", GROUPS.replace('"d"', '"x"')),
        ('[ "a" , "b" ]', "a b x", '[ "a" , "b", "x" ]'),
        ('["a", "b"]', "a", '["a"]'),
        ('["a", "b"]', "b a", '["b", "a"]'),
        ('["a"]', "", "[]"),
        ('["a",\n "b"]', "a b x", '["a",\n "b", "x"]'),
        ('[\n  "a"  # last\n]', "a x", '[\n  "a",  # last\n  "x"\n]'),
        ('[ "a"\n, "b"\n]', "b", '[ \n  "b"\n]'),
        ("[  # none yet\n]", "x", '[  # none yet\n    "x",\n]'),
    ],
)
def test_a_list_changes_only_where_its_names_do(old, names, new):
    text = rewritten(f"[packs.p]\nassets = {old}\n", lambda state: state.set_assets("p", names.split()))
    assert text == f"[packs.p]\nassets = {new}\n"


@given(st.data())
def test_any_list_reads_back_and_keeps_the_lines_whose_names_stay(data):
    gaps = st.sampled_from(["", " ", "\n  ", "  # note\n", "\n\n", "\n# head\n\t"])
    old = data.draw(st.lists(st.sampled_from("abcdefg"), max_size=6))
    items = ",".join(f"{data.draw(gaps)}'{name}'{data.draw(gaps)}" for name in old)
    comma = data.draw(st.sampled_from(["", ","])) if old else ""
    text = f"[packs.p]\nassets = [{items}{comma}{data.draw(gaps)}]\n"
    new = data.draw(st.lists(st.sampled_from("abcdefg"), max_size=6))
    edited = rewritten(text, lambda state: state.set_assets("p", new))
    assert tomllib.loads(edited)["packs"]["p"]["assets"] == new
    assert edited.count("# head") == text.count("# head")
    longer = rewritten(text, lambda state: state.add_assets("p", ["x"]))
    assert len(set(text.splitlines()) - set(longer.splitlines())) <= 1


def test_the_steps_of_a_scenario_keep_their_spelling():
    text = '[packs.a]\n[packs.b]\n[scenarios.go]\nsteps = [\n  "load a;  load a",\n  ["load b"],\n]\n'
    assert rewritten(text, lambda state: state.rename_pack("b", "c")) == text.replace("b", "c")


def test_a_name_that_is_not_utf_8_is_refused_by_name():
    with pytest.raises(AssetError) as caught:
        write_packs(Snapshot(PackSet()), PackSet().add_assets("a", ["caf\udce9"]))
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


@pytest.mark.slow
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
