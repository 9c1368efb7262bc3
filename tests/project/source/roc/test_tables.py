from asset_studio.project.source.roc.lookups import find_lookups
from asset_studio.project.source.roc.program import Program
from asset_studio.project.source.roc.reader import read_game_source
from asset_studio.project.source.roc.tokens import whole_strings
from tests.support.games import write_files

ROW = '\t\t{{ n: {0}, asset: "fern]{1}", at: [1.25, -3.5] }}, # a "[" and a [\n'
MAIN = """import Field
init = |_| [Load({ pack: "a", assets: Field.names })]
view = |_| Field.spots.map(draw).append(Attach({ draw: 1, joint: "head" }, []))
"""


def field(rows):
    spots = "".join(ROW.format(n, n % 2) for n in range(rows))
    names = ", ".join(f'"name{n}"' for n in range(50))
    return f"Field := [].{{\n\tspots = [\n{spots}\t]\n\tnames = [{names}]\n}}\n"


def test_a_large_table_is_not_read_word_by_word_and_the_code_around_it_is(tmp_path):
    text = field(80_000)
    assert len(text) > 5e6
    write_files(tmp_path, {"main.roc": MAIN, "Field.roc": text})
    program = Program(tmp_path)
    assert len(program.modules["Field.roc"].tokens) < 30
    assert [each.name for each in find_lookups(program, ())] == ["head"]
    source = read_game_source(tmp_path, ())
    assert source.unresolved == ()
    assert source.packs[0].assets == tuple(f"name{n}" for n in range(50))


def test_a_load_may_take_its_names_from_a_table(tmp_path):
    main = "import Field\ninit = |_| Field.spots.take_first(2).map(|s| Load({ pack: s.asset, assets: [] }))\n"
    source = read_game_source(write_files(tmp_path, {"main.roc": main, "Field.roc": field(2000)}), ())
    assert [pack.name for pack in source.packs] == ["fern]0", "fern]1"]


def test_a_load_in_a_large_list_is_found_at_its_line(tmp_path):
    text = field(2000).replace("\t]\n", '\t\tLoad({ pack: "late", assets: [] }),\n\t]\n')
    (pack,) = read_game_source(write_files(tmp_path, {"Field.roc": text}), ()).packs
    assert (pack.name, pack.line) == ("late", 2003)


def test_a_large_module_of_another_shape_is_passed_over(tmp_path):
    text = "".join(f"spot{n} = {{ east: 1.25, north: -3.5 }}\n" for n in range(130_000))
    main = 'init = |_| [Load({ pack: "a", assets: [] })]\n'
    source = read_game_source(write_files(tmp_path, {"main.roc": main, "Spots.roc": text}), ())
    assert (len(source.packs), source.unresolved) == (1, ())


def test_the_strings_of_a_table_keep_their_lines():
    strings = list(whole_strings(field(2000)))
    assert strings[1999:2001] == [(2002, "fern]1"), (2004, "name0")]
    assert len(strings) == 2050
