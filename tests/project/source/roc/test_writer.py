import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.project.location import locate
from asset_studio.project.packs.state import Pack
from asset_studio.project.project import Project
from asset_studio.project.source.roc.lookups import find_lookups
from asset_studio.project.source.roc.program import Program
from asset_studio.project.source.roc.reader import read_game_source
from asset_studio.project.source.roc.tokens import whole_strings
from asset_studio.project.source.roc.writer import module_source, pasteable_source, quoted, value_names
from asset_studio.project.source.usage import usage_of
from tests.support.games import write_files

AWKWARD = [
    'a"b',
    "${x}",
    "$",
    "\\",
    "\\${",
    "<b>x</b>",
    "#",
    "\n",
    "\x1b[2J",
    "é",
    "if",
    "1",
    "A",
    "a",
    "a_2",
    '"""',
]
names = st.one_of(st.text(max_size=8), st.lists(st.sampled_from(AWKWARD), max_size=3).map("".join))
pack_lists = st.dictionaries(names, st.lists(names, max_size=5).map(tuple), max_size=6)


def read_back(folder, file, text):
    source = read_game_source(write_files(folder, {file: text}), ())
    assert source.unresolved == source.remarks == ()
    return [(pack.name, pack.assets) for pack in source.packs]


def test_the_module_has_the_documented_shape():
    lines = module_source([Pack("cave", ("bat", "sky/night"))]).splitlines()
    assert [line for line in lines if not line.startswith("#")] == [
        "Packs := [].{",
        "\tcave : { pack : Str, assets : List(Str) }",
        '\tcave = { pack: "cave", assets: ["bat", "sky/night"] }',
        "}",
    ]


@pytest.mark.slow
@given(pack_lists)
def test_importing_an_export_gives_the_same_packs(tmp_path_factory, packs):
    text = module_source([Pack(name, assets) for name, assets in packs.items()], clips={})
    assert read_back(tmp_path_factory.mktemp("game"), "Packs.roc", text) == list(packs.items())


@given(names, st.lists(names, max_size=5).map(tuple))
def test_copied_lines_read_as_the_pack(tmp_path_factory, name, assets):
    text = "enter = " + pasteable_source(Pack(name, assets))
    assert read_back(tmp_path_factory.mktemp("game"), "main.roc", text) == [(name, assets)]


@given(st.lists(names, unique=True))
def test_value_names_are_valid_and_distinct(given_names):
    values = list(value_names(given_names, "pack").values())
    assert len(set(values)) == len(given_names)
    assert all(re.fullmatch("[a-z][a-z0-9]*(_[a-z0-9]+)*", value) and value != "if" for value in values)


def test_value_names_stay_close_and_a_valid_name_keeps_itself():
    assert value_names(["Level 1", "level_1", "2nd", "Forêt", "森", "match", "bossRoom"], "pack") == {
        "Level 1": "level_1_2",
        "level_1": "level_1",
        "2nd": "pack_2nd",
        "Forêt": "foret",
        "森": "pack",
        "match": "match_pack",
        "bossRoom": "boss_room",
    }


@pytest.mark.parametrize(
    ("text", "roc"),
    [('a"b', r'"a\"b"'), ("${x} $5", r'"\${x} $5"'), ("a\\b\n", r'"a\\b\n"'), ("\x1bé", r'"\u(1b)é"')],
)
def test_escapes(text, roc):
    assert quoted(text) == roc


def test_copied_lines_find_each_id_once_by_its_kind():
    pack = Pack("Ice Cave", ("bat", "bat_fly", "sound/drip", "image/map", "shader/Ice", "bat"))
    assert pasteable_source(pack, {"bat": ["Fly", "Rest", "Fly"]}).splitlines()[3:] == [
        "IceCaveIds : { bat : U32, bat_fly_clip : U32, bat_rest : U32, bat_fly : U32, sound_drip : U32,"
        " image_map : U32 }",
        "",
        "ice_cave_unloaded : IceCaveIds",
        "ice_cave_unloaded = { bat: 0, bat_fly_clip: 0, bat_rest: 0, bat_fly: 0, sound_drip: 0,"
        " image_map: 0 }",
        "",
        "ice_cave_ids : Manifest -> IceCaveIds",
        "ice_cave_ids = |manifest| {",
        '\tbat: Mesh.resolve(manifest, "bat"),',
        '\tbat_fly_clip: Mesh.clip(manifest, "bat", "Fly"),',
        '\tbat_rest: Mesh.clip(manifest, "bat", "Rest"),',
        '\tbat_fly: Mesh.resolve(manifest, "bat_fly"),',
        '\tsound_drip: Sound.resolve(manifest, "sound/drip"),',
        '\timage_map: Image.resolve(manifest, "image/map"),',
        "}",
    ]


def test_no_name_of_the_ids_takes_or_shadows_a_packs():
    packs = [Pack(name, ("bat",)) for name in ("a", "a_ids", "manifest", "a1", "a_1")]
    text = module_source(packs, clips={})
    declared = re.findall(r"^\t(\w+) : ", text, re.M)
    assert len(set(declared)) == len(declared) == 20
    assert all(f'\t{pack.name} = {{ pack: "{pack.name}"' in text for pack in packs)
    assert "|manifest|" not in text


@given(st.lists(names, max_size=4, unique=True), st.lists(names, max_size=4, unique=True))
def test_the_ids_of_a_module_ask_for_exactly_the_names(tmp_path_factory, assets, clips):
    text = module_source([Pack("p", tuple(assets))], clips=dict.fromkeys(assets, clips))
    game = write_files(tmp_path_factory.mktemp("game"), {"Packs.roc": text.partition("\n")[2]})
    asked = {(each.name, *each.meshes) for each in find_lookups(Program(game), ())}
    assert asked == {(name,) for name in assets} | {(clip, name) for name in assets for clip in clips}
    fields = re.findall(r"^\t\t(\w+): ", text, re.M)
    assert len(set(fields)) == len(fields) == len(asked)


def test_lines_that_name_an_asset(tmp_path):
    main = '# "bat"\nall = ["bat", "bat"]\nbat = "bats"\nx = "${y}bat"\n\tid = Mesh.resolve(m, "b\\u(61)t")\n'
    write_files(tmp_path, {"main.roc": main, "lib/Half.roc": 'a = [\n"bat",', "Binary.roc": b"x \xff"})
    write_files(tmp_path, {"assets/meshes/bat.glb": b""})
    found = usage_of(Project(locate(tmp_path))).lines["meshes/bat.glb"]
    assert [each.line for each in found if not each.exact] == [4]
    assert [str(each) for each in found if each.exact] == [
        'lib/Half.roc:2: "bat",',
        'main.roc:2: all = ["bat", "bat"]',
        'main.roc:5: id = Mesh.resolve(m, "b\\u(61)t")',
    ]


def test_whole_strings_are_found_even_in_a_file_that_does_not_parse():
    main = '# "bat"\nall = ["bat", "cat"]\nx = "${y}bat"\n\tid = Mesh.resolve(m, "b\\u(61)t")\n'
    assert list(whole_strings(main)) == [(2, "bat"), (2, "cat"), (4, "bat")]
    assert list(whole_strings('a = [\n"bat",')) == [(2, "bat")]
