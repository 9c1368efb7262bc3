import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.targets import Asset, Host, Kind, Load, Unload, Verdict
from asset_studio.targets.rocco.log_lines import parse_log, parse_log_line
from asset_studio.targets.steps import PastedLine

CUBIC = "a Clip has CUBICSPLINE keys; export LINEAR or STEP keys"


@pytest.mark.parametrize(
    ("line", "parsed"),
    [
        (f'pack "p" names "pip", but {CUBIC}; its id is 0', PastedLine("failed", "p", "pip", CUBIC)),
        (
            f'[12:00:01] pack "p" names "pip", which did not load: {CUBIC}; its id is 0\x1b[0m\r',
            PastedLine("failed", "p", "pip", CUBIC),
        ),
        (
            'pack "p" names "\\u6728\\"", which is not in C:\\a/meshes; its id is 0',
            PastedLine("missing", "p", '木"'),
        ),
        (
            'pack "p" names "sky/a", but the sky table is full at 15 skies; its id is 0',
            PastedLine("full", "p", "sky/a", "the sky table is full at 15 skies"),
        ),
        ("/my game/assets/meshes/a b.c.glb loaded, but X", PastedLine("note", None, "a b.c", "X")),
        ('assets/sound holds x.ogg and x.wav; "sound/x" loads x.ogg', PastedLine("scan", None, "sound/x")),
        ('pack "p" has a second Load in one step; ignoring the Load', PastedLine("second-load", "p")),
        (
            'clip id 7 is not a Clip of mesh "pip"; drawing the bind pose',
            PastedLine("bad-clip-id", None, "pip", id=7),
        ),
        (
            "mesh id 65540 is from an unloaded pack; drawing the fallback (first seen on draw id 3)",
            PastedLine("stale-id", kind=Kind.MESH, id=65540),
        ),
        ("sky id 9 is not in the table; drawing no sky", PastedLine("unknown-id", kind=Kind.SKY, id=9)),
        ("Sound id 0 is no Sound; playing nothing", PastedLine("zero-id", kind=Kind.SOUND, id=0)),
        ("frame 12 took 17 ms", None),
        ('pack "' + "\\" * 100_001, None),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_pasted_line(line, parsed):
    assert parse_log_line(line) == parsed


JOINTS = 'but mesh "pip" has no such Joint; its Joints are "hips", "head", "a\\"{b}"'


@pytest.mark.parametrize(
    ("line", "code", "name", "said"),
    [
        (
            f'an Attach names joint "hed" of draw id 3, {JOINTS}',
            "unknown-joint",
            "pip",
            'Did you mean "head"?',
        ),
        (f'draw id 3 names foot "{{toe}}", {JOINTS}', "unknown-foot", "pip", '"head" and "a"{b}".'),
        (
            'an Attach names draw id 9, which the Frame did not place; joint "head" places no children',
            "attach-no-draw",
            None,
            "No Draw has the id 9",
        ),
        (
            'an Attach names draw id 9, whose mesh "rock" has no Skin; joint "head" places no children',
            "attach-no-skin",
            "rock",
            "no skin",
        ),
        ('[12:00:01] game: pack "p" is not loaded', "game-line", None, "itself"),
        ("game: 12 lines dropped", "lines-dropped", None, "12 were dropped"),
        (
            "the audio device did not open: no backend. The run has no sound.",
            "no-audio-device",
            None,
            "(no backend)",
        ),
        (
            "texture_cache live_images=60 references=358 hits=298 unique_payload_bytes=2000000 "
            "referenced_payload_bytes=8000000 more=1",
            "texture-cache",
            None,
            "358 textures share 60 images, which take 2.0 MB in place of 8.0 MB",
        ),
        ("Frame Count: 120", "frame-count", None, "healthy"),
        ('pack "game: 1" names "a", but it is bad; its id is 0, the fallback', "failed", "a", "it is bad"),
    ],
)
def test_a_line_that_no_rehearsal_prints_is_explained(line, code, name, said):
    parsed = parse_log_line(line)
    assert (parsed.code, parsed.name, parsed.kind) == (code, name, None)
    assert said in parsed.words


@given(st.text(), st.text(), st.sampled_from(["rocco", "rocco-next"]))
def test_the_hosts_own_lines_read_back(pack, name, target):
    listed = {f"bad{name}": Asset(f"bad{name}", Kind.MESH, "")}
    host = Host(listed, lambda _: Verdict(CUBIC), target=target)
    host.step(Unload(pack), Load(pack, [f"no{name}", f"bad{name}"]), Load(pack))
    parsed = parse_log("noise\n" + "\r\n".join(map(str, host.log)))
    assert len(parsed) == 4
    assert [(each.code, each.pack, each.name) for each in parsed] == [
        (e.code, e.pack, e.name) for e in host.log
    ]


@given(st.text('"\\xuU09af,'))
def test_any_escape_in_a_name_gives_a_value_or_nothing(name):
    parsed = parse_log_line(f'pack "{name}" is not loaded; ignoring the Unload')
    assert parsed is None or parsed.code == "not-loaded"
