import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.core.errors import AssetError
from asset_studio.core.moments import Moment
from asset_studio.project.packs.pasting import pasted_names
from asset_studio.project.packs.reader import read_packs
from asset_studio.project.packs.state import Pack, PackSet, Scenario
from asset_studio.project.packs.steps import PackCommand, Verb, format_step, parse_step

# Format 1, with every key. It must open whole in every later version.
FORMAT_1 = """\
format = 1
target = "rocco-next"

[capacity]
meshes = 128
skies = 4
sounds = 32
images = 8

[packs.forest]
assets = ["tree", "sky/day", "café"]

[packs."my pack"]
assets = []
moment = "tick"

[scenarios.next-theme]
steps = [["load forest"], ["load 'my pack'", "unload forest"], []]
"""
STATE = PackSet(
    "rocco-next",
    {"meshes": 128, "skies": 4, "sounds": 32, "images": 8},
    (Pack("forest", ("tree", "sky/day", "café")), Pack("my pack", (), Moment.TICK)),
    (
        Scenario(
            "next-theme",
            (
                (PackCommand(Verb.LOAD, "forest"),),
                (PackCommand(Verb.LOAD, "my pack"), PackCommand(Verb.UNLOAD, "forest")),
                (),
            ),
        ),
    ),
)


def error_of(text):
    with pytest.raises(AssetError) as caught:
        read_packs(text.encode(), "game/packs.toml")
    assert caught.value.path == "game/packs.toml"
    assert caught.value.remedy
    return caught.value


@pytest.mark.parametrize(
    "data",
    [
        FORMAT_1.encode(),
        codecs.BOM_UTF8 + FORMAT_1.encode(),
        FORMAT_1.replace("\n", "\r\n").encode(),
        FORMAT_1.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + FORMAT_1.encode("utf-16-be"),
        FORMAT_1.encode("utf-16-le"),
        FORMAT_1.rstrip().encode(),
    ],
    ids=["clean", "bom", "crlf", "utf-16", "utf-16-be", "utf-16-unmarked", "no-last-newline"],
)
def test_format_1_reads_whole_however_it_was_saved(data):
    found = read_packs(data)
    assert (found.state, found.advice) == (STATE, ())


def test_an_empty_file_has_no_packs():
    assert read_packs(b"").state == PackSet()


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('format = 1\n\n[packs.a]\nassets = ["x" "y"]\n', 4),
        ('[packs.a]\nassets = ["x",\n\n', 2),
        ("[a]\n[a]\n", 2),
    ],
)
def test_a_syntax_error_names_its_line(text, line):
    error = error_of(text)
    assert error.code == "packs-syntax"
    assert f"line {line} " in error.cause


def test_a_value_nested_past_the_stack_is_an_error():
    assert error_of("a = " + "[" * 5000 + "]" * 5000).code == "packs-syntax"


def test_a_newer_format_is_refused_before_anything_else_is_read():
    assert error_of("format = 2\npacks = 3").code == "packs-format"


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ('format = "1"', "format"),
        ("format = true", "format"),
        ('target = "unity"', "target"),
        ("target = []", "target"),
        ("[capacity]\nmeshes = 1.5", "capacity.meshes"),
        ('[[packs]]\nname = "a"', "packs"),
        ('[packs]\na = ["x"]', "packs.a"),
        ('[packs.a]\nassets = "x"', "packs.a.assets"),
        ("[packs.a]\nassets = [1]", "packs.a.assets"),
        ('[packs.a]\nmoment = "soon"', "packs.a.moment"),
        ("[scenarios.s]\nsteps = [[1]]", "scenarios.s"),
        ('[scenarios.s]\nsteps = [["load a b"]]', "scenarios.s"),
    ],
)
def test_a_wrong_value_names_its_key(text, where):
    error = error_of(text)
    assert error.code == "packs-invalid"
    assert where in error.cause


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ('[packs.a]\nasset = ["x"]', "Rename it to packs.a.assets"),
        ("[pack.a]\nassets = []", "Rename it to packs"),
        ("[capacity]\nmesh = 9", "Rename it to capacity.meshes"),
        ('[packs.a]\ntarget = "web"', "above the first table"),
        ("[packs.level.1]\nassets = []", '[packs."level.1"]'),
    ],
)
def test_a_key_that_looks_like_a_slip_gets_advice(text, hint):
    (advice,) = read_packs(text.encode()).advice
    assert hint in advice.message


def test_other_unknown_keys_get_none():
    assert read_packs(b'author = "me"\n[packs.a]\ncolour = "red"\n[tool.x]\ny = 1').advice == ()


def test_a_step_takes_shell_quoting():
    assert parse_step("""Load b;unload 'my; pack' ; load "it's" ;""") == (
        (Verb.LOAD, "b"),
        (Verb.UNLOAD, "my; pack"),
        (Verb.LOAD, "it's"),
    )


@pytest.mark.parametrize("text", ["load", "load a b", "drop a", "load 'a", "a"])
def test_a_bad_step_is_refused(text):
    with pytest.raises(AssetError) as caught:
        parse_step(text)
    assert caught.value.code == "bad-step"


@pytest.mark.slow
@given(st.lists(st.builds(PackCommand, st.sampled_from(Verb), st.text() | st.text("; '\"\\#\n")), max_size=4))
def test_any_step_reads_back(step):
    assert parse_step(format_step(step)) == tuple(step)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (" tree \r\n\r\nsound/two words\n", ["tree", "sound/two words"]),
        ('a"b\nrock[1]\n${x}', ['a"b', "rock[1]", "${x}"]),
        ('Load({ pack: "cave", assets: ["bat", "sky/night"] })', ["bat", "sky/night"]),
        ('  "bat", # not "this"\n  "a\\"b",\n', ["bat", 'a"b']),
        ("", []),
    ],
)
def test_pasted_text_gives_names(text, names):
    assert pasted_names(text) == names
