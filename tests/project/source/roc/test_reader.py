import pytest

from asset_studio.project.source.roc.reader import read_game_source
from tests.support.games import write_files


@pytest.fixture
def read(tmp_path):
    def read_(main, on_disk=(), **modules):
        write_files(tmp_path, {"main.roc": main, **{f"{name}.roc": text for name, text in modules.items()}})
        return read_game_source(tmp_path, on_disk)

    return read_


def packs(source):
    return {pack.name: list(pack.assets) for pack in source.packs}


def places(remarks):
    return [(remark.file, remark.line) for remark in remarks]


def init(commands):
    return f"init = |config| {{ model: 0, commands: {commands} }}\n"


CAVE = 'Load({ pack: "cave", assets: ["bat", "sky/night"] })'

SPELLINGS = {
    "literal": init(f"[{CAVE}]"),
    "fields swapped": init('[Load({ assets: ["bat", "sky/night",], pack: "cave", })]'),
    "named strings": 'night : Str\nnight = "sky/night"\nname = "cave"\n'
    + init('[Load({ pack: name, assets: ["bat", night] })]'),
    "named command": init("[enter]") + f"enter : Command\nenter = {CAVE}\n",
    "named command, not sent yet": f"enter = {CAVE}\n",
    "named record": 'cave = { pack: "cave", assets: ["bat", "sky/night"] }\n' + init("[Load(cave)]"),
    "record update": 'base = { pack: "x", assets: ["bat", "sky/night"] }\n'
    + init('[Load({ ..base, pack: "cave" })]'),
    "function over a record": "enter = |zone| Load({ pack: zone.pack, assets: zone.assets })\n"
    + init('[enter({ pack: "cave", assets: ["bat", "sky/night"] })]'),
    "destructured parameter": "enter = |{ pack, assets, .. }| Load({ pack, assets })\n"
    + init('[enter({ pack: "cave", assets: ["bat", "sky/night"], size: 1.5 })]'),
    "interpolation": 'sky = |name| "sky/${name}"\n'
    + init('[Load({ pack: "cave", assets: ["bat", sky("night")] })]'),
    "concat": init('[Load({ pack: "cave", assets: ["bat"].concat(["sky/night"]) })]'),
    "qualified calls": init(
        '[Load({ pack: "cave", assets: List.append(List.join([["bat"], []]), "sky/night") })]'
    ),
    "arrow call": "add = |a, b| a.append(b)\n"
    + init('[Load({ pack: "cave", assets: ["bat"]->add("sky/night") })]'),
    "fold": init('[Load({ pack: "cave", assets: ["bat", "sky/night"].fold([], |all, a| all.append(a)) })]'),
    "joined commands": init(f'[Unload("old")].concat([{CAVE}])'),
    "in init and in step": init(f"[{CAVE}]") + f"step = |m, input| if (input.go) [{CAVE}] else []\n",
    "match arm": f"step = |m| match m.at {{\n\tA | B(_) => []\n\t-1 => []\n"
    f"\t[x, .. as rest] if x > 2 => [{CAVE}],\n}}\n",
    "branch that is off": f"debug = False\n{init(f'if debug [{CAVE}] else []')}",
    "given to unknown code": f"step = |m| m.events.keep_oks(|_| Ok({CAVE}))\n",
    "loop": 'step = |m| {\n\tvar $all = []\n\tfor name in ["cave"] {\n'
    '\t\t$all = $all.append(Load({ pack: name, assets: ["bat", "sky/night"] }))\n\t}\n\t$all\n}\n',
    "several lines": "init = |_| {\n\tassets : List(Str)\n"
    '\tassets = [\n\t\t"bat", # it flies ]\n'
    '\t\t# "rat",\n\t\t"sky/night",\n\t]\n\t{ commands: [Load({ pack: "cave", assets })] }\n}\n',
    "local function": 'step = |m| {\n\tgo = |pack| Load({ pack, assets: ["bat", "sky/night"] })\n'
    '\t{ ..m, next: go("cave") }\n}\n',
    "function as an argument": 'enter = |pack| Load({ pack, assets: ["bat", "sky/night"] })\n'
    'start = |how| { commands: [how("cave")] }\ninit = |_| start(enter)\n',
    "local shadows global": 'assets = ["no"]\ninit = |_| {\n\tassets = ["bat", "sky/night"]\n'
    '\t[Load({ pack: "cave", assets })]\n}\n',
    "awkward neighbours": 'quote = \'"\'\nhash = "# ${"}"} Load("\npoem =\n\t\\\\a " ( Load(\n\t\\\\b\n'
    f"odd = 3 @ 4\nCommand : [Load({{ pack : Str }})]\n{init(f'[{CAVE}]')}",
    "header": 'app [init] { pf: platform "../platform/main.roc" }\n'
    "import pf.Vocabulary exposing [\n\tCommand,\n]\n" + init(f"[{CAVE}]"),
}


@pytest.mark.parametrize("main", SPELLINGS.values(), ids=SPELLINGS)
def test_each_spelling_gives_the_pack(read, main):
    source = read(main)
    assert packs(source) == {"cave": ["bat", "sky/night"]}
    assert source.unresolved == source.remarks == ()


@pytest.mark.parametrize(
    ("imports", "use"),
    [
        ("import Cave", "Cave.assets"),
        ("import Cave as C", "C.assets"),
        ("import Cave exposing [assets]", "assets"),
    ],
)
@pytest.mark.parametrize(
    "module",
    [
        "Cave := [].{\n\tassets : List(Str)\n\tassets = [beast, Cave.sky]\n"
        '\tsky = "sky/night"\n}\nbeast = "bat"\n',
        'module [assets]\n\nassets = ["bat", "sky/night"]\n',
    ],
)
def test_a_list_from_another_module(read, imports, use, module):
    source = read(f"{imports}\n" + init(f'[Load({{ pack: "cave", assets: {use} }})]'), Cave=module)
    assert packs(source) == {"cave": ["bat", "sky/night"]}


def test_a_package_is_read_for_its_lists_but_its_own_programs_are_not_the_game(read, tmp_path):
    other = init('[Load({ pack: "other", assets: [] })]')
    write_files(
        tmp_path,
        {"kit/main.roc": other, "kit/Props.roc": 'Props := [].{ all = ["bat"] }', ".old/a.roc": other},
    )
    header = 'app [init] { kit: "kit/main.roc" }\nimport kit.Props\n'
    source = read(header + init('[Load({ pack: "cave", assets: Props.all })]'))
    assert packs(source) == {"cave": ["bat"]}
    assert source.files == ("main.roc",)


@pytest.mark.parametrize(
    "assets",
    [
        'if config.assets.contains("bat") { ["bat"] } else { [] }',
        'if (List.contains(config.assets, "bat")) ["bat"] else []',
        'if !config.assets.contains("bat") [] else ["bat"]',
        '["bat"].keep_if(|name| config.assets.contains(name))',
    ],
)
def test_a_test_of_the_assets_on_disk_is_answered_as_the_game_would(read, assets):
    main = f'init = |config| {{\n\tassets = {assets}\n\t[Load({{ pack: "cave", assets }})]\n}}\n'
    present, absent = read(main, ["bat"]), read(main, ["rat"])
    assert (packs(present), present.remarks) == ({"cave": ["bat"]}, ())
    assert (packs(absent), places(absent.remarks)) == ({"cave": []}, [("main.roc", 2)])


@pytest.mark.parametrize(
    "assets",
    [
        'if (m.hard) ["bat", "boss"] else ["bat"]',
        '["bat"].concat(if m.hard ["boss"] else [])',
        '["bat", if m.hard "bat" else "boss"].drop_if(|name| m.skips(name))',
        'match m.level {\n\t1 => ["bat"]\n\t_ => ["boss"]\n}',
    ],
)
def test_a_list_that_depends_on_play_holds_every_name_and_says_so(read, assets):
    source = read(f'step = |m| [Load({{ pack: "cave", assets: {assets} }})]')
    assert list(dict.fromkeys(packs(source)["cave"])) == ["bat", "boss"]
    assert (places(source.remarks), source.unresolved) == ([("main.roc", 1)], ())


THEMES = """
Theme := [].{
	of_level = |number| themes.get(number - 1) ?? zone("ice")
}
themes = ["sand", "moss"].map(zone)
zone = |pack| { pack, assets: ["${pack}_wall", "sky/${pack}"], sun: -2.0 / 7.0 }
"""


def test_each_entry_of_a_table_keeps_its_own_list(read):
    main = """import Theme
enter = |level| {
	theme = Theme.of_level(level)
	Load({ pack: theme.pack, assets: theme.assets })
}
init = |_| [enter(2)]
"""
    assert packs(read(main, Theme=THEMES)) == {"moss": ["moss_wall", "sky/moss"]}
    source = read(main + "step = |m| [enter(m.level + 1)]\n")
    assert packs(source) == {name: [f"{name}_wall", f"sky/{name}"] for name in ("moss", "sand", "ice")}
    assert source.unresolved == source.remarks == ()


def test_a_computed_table_sent_one_load_a_step(read):
    source = read("""
queue = List.join([["well", "cart"].map(|p| { pack: p, assets: [p] }), [{ pack: "fx", assets: ["spark"] }]])
step = |m| match queue.keep_if(|next| !m.done.contains(next.pack)).first() {
	Ok(next) => [Load({ pack: next.pack, assets: next.assets })]
	Err(_) => []
}
""")
    assert packs(source) == {"well": ["well"], "cart": ["cart"], "fx": ["spark"]}
    assert source.unresolved == source.remarks == ()


def test_two_tests_of_one_thing_agree(read):
    source = read("""step = |m| {
	pack = if m.night "night" else "day"
	[Load({ pack, assets: if m.night ["owl"] else ["lark"] })]
}""")
    assert packs(source) == {"night": ["owl"], "day": ["lark"]}


def test_a_branch_for_another_value_does_not_lend_its_list(read):
    enter = 'enter = |pack| if pack == "a" Load({ pack, assets: ["x"] }) else Load({ pack, assets: ["y"] })\n'
    assert packs(read(enter + init('[enter("a")]'))) == {"a": ["x"]}
    assert packs(read(enter + init('[enter("a"), enter("b")]'))) == {"a": ["x"], "b": ["y"]}


def test_comments_tests_and_patterns_hold_no_pack(read):
    ghost = 'Load({ pack: "ghost", assets: [] })'
    source = read(f"""# {ghost}
{init(f"[{CAVE}]")}
expect init(0).commands == [{ghost}]
	and init(1).commands == [{ghost}]
expect {{
	x = {ghost}
	x == wanted
}}
wanted = {ghost}
step = |m| {{
	expect m.last != {ghost}
	match m.last {{
		{ghost} => [Load(3)]
		Load(_) => []
	}}
}}
""")
    assert (list(packs(source)), source.unresolved) == (["cave"], ())


UNKNOWABLE = {
    "parameter": "enter = |zone|\n\tLoad({ pack: zone.pack, assets: zone.assets })",
    "interpolated name": 'step = |m|\n\t[Load({ pack: "level_${m.n.to_str()}", assets: [] })]',
    "one unknown item": 'step = |m|\n\t[Load({ pack: "a", assets: ["bat", m.skin] })]',
    "missing module": 'import Gone\ninit = |_| [Load({ pack: "a", assets: Gone.assets })]',
    "unknown function": 'init = |_|\n\t[Load({ pack: "a", assets: ["b", "a"].sort_with(order) })]',
    "defined by itself": 'a = a.append("x")\nb = Load({ pack: "a", assets: a })',
    "variable": 'step = |m| { var $a = ["x"]\n\t[Load({ pack: "a", assets: $a })] }',
    "early return": 'pick = |m| { if m.x { return ["x"] } ["y"] }\n'
    'step = |m| Load({ pack: "a", assets: pick(m) })',
    "unrelated tests": "step = |m|\n"
    '\tLoad({ pack: if m.a > 1 "a" else "b", assets: if m.a > 1 ["x"] else ["y"] })',
    "stored function": "step = |m|\n\t{ ..m, later: |name| Load({ pack: name, assets: [] }) }",
    "new syntax": 'init = |_| when x is\n\tA -> Load({ pack: "a", assets: [] })',
    "open string": 'x = 1\ny = Load({ pack: "a, assets: [] })',
    "open bracket": 'x = 1\ny = Load({ pack: "a", assets: [ })',
    "bad escape": 'x = 1\ny = Load({ pack: "\\u(d800)", assets: [] })',
}


@pytest.mark.parametrize("main", UNKNOWABLE.values(), ids=UNKNOWABLE)
def test_what_is_not_certain_is_listed_by_line_and_not_guessed(read, main):
    source = read(main, Good=f"enter_cave = {CAVE}")
    assert list(packs(source)) == ["cave"]
    assert set(places(source.unresolved)) == {("main.roc", 2)}


def test_a_recursion_is_not_taken_for_its_first_turn(read):
    loop = 'loop = |n| [Load({ pack: "p${n.to_str()}", assets: [] })].concat(loop(n + 1))\n'
    assert places(read(loop + init("loop(0)")).unresolved) == [("main.roc", 1)]


def doubling(first, twice):
    steps = "".join(f"v{n + 1} = {twice.replace('V', f'v{n}')}\n" for n in range(60))
    return f"v0 = {first}\n{steps}"


BOMBS = {
    "string": doubling('"x"', '"${V}${V}"') + "go = Load({ pack: v60, assets: [] })",
    "list": doubling('["x"]', "V.concat(V)") + 'go = Load({ pack: "a", assets: v60 })',
    "calls": doubling("|x| Load(x)", "|x| [V(x), V(x)]"),
    "tags": doubling("A", "B(V, V)")
    + 'go = |m| Load({ pack: "a", assets: [v60].concat(if m.x [v60] else [v60]) })',
    "records": doubling("|m| m", "|m| if m.a > 1 { ..V(m) } else { ..V(m) }") + "go = |m| Load(v60(m))",
    "bases": doubling("x", "if y { ..V } else { ..V }") + "go = Load(v60)\nlaunch = |_| { capacity: v60 }",
    "nesting": "go = " + "[" * 5000 + "Load(x)" + "]" * 5000,
    "chain": "go = Load(x" + ".y" * 5000 + ")",
    "names": "".join(f"v{n} = v{n + 1}\n" for n in range(5000)) + "go = Load(v0)",
}


@pytest.mark.slow
@pytest.mark.timeout(120)
@pytest.mark.parametrize("main", BOMBS.values(), ids=BOMBS)
def test_endless_work_is_cut_short(read, main):
    source = read(f"enter = {CAVE}\n{main}")
    assert list(packs(source)) == ["cave"]
    assert source.unresolved


def launch(capacity):
    return f"launch = |config| {{ ..Launch.default, capacity: {capacity} }}\nslots = 100\n"


@pytest.mark.parametrize(
    ("main", "capacity", "known"),
    [
        (launch("{ ..Launch.default.capacity, meshes: 200, draws: 9 }"), {"meshes": 200}, True),
        (
            launch("{ ..Launch.default.capacity, skies: 0x10, sounds: slots * 2 + 1_000 }"),
            {"skies": 16, "sounds": 1200},
            True,
        ),
        (launch("{ ..Launch.default.capacity, meshes: config.assets.len() + 4 }"), {"meshes": 6}, True),
        (
            launch("{ ..Launch.default.capacity, images: 9, meshes: if config.big 9 else 8 }"),
            {"images": 9},
            False,
        ),
        (
            launch("{ meshes: Launch.default.capacity.meshes * 2, skies: 16 }"),
            {"meshes": 128, "skies": 16},
            True,
        ),
        (launch("Elsewhere.capacity"), {}, False),
        ("launch = |_| Launch.default", {}, True),
        (init("[]") + "bag = { capacity: { meshes: 3 } }", {}, True),
    ],
)
def test_capacities(read, main, capacity, known):
    source = read(main, ["a", "b"])
    assert (source.capacity, source.capacity_known) == (capacity, known)
    assert places(source.remarks) == ([] if known else [("main.roc", 1)])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_other_encodings_and_line_endings(read, encoding):
    source = read(f"# é\r\n\r\nenter = {CAVE}\r\n".encode(encoding), Bad=b"x = \xff\xff")
    assert [(pack.name, pack.line) for pack in source.packs] == [("cave", 3)]
    assert places(source.unresolved) == [("Bad.roc", 0)]


@pytest.mark.parametrize("name", ["names", "$names"])
def test_a_var_that_a_branch_changes_is_not_taken_at_its_first_value(read, name):
    source = read(
        f'init = |config| {{\n\tvar {name} = ["bat"]\n'
        f'\tif config.seed > 1 {{\n\t\t{name} = {name}.append("boss")\n\t}}\n'
        f'\t{{ model: 0, commands: [Load({{ pack: "cave", assets: {name} }})] }}\n}}\n'
    )
    assert (packs(source), places(source.unresolved)) == ({}, [("main.roc", 6)])


@pytest.mark.parametrize(
    ("part", "names"),
    [
        ("drop_first(model.sent).take_first(1)", "abc"),
        ("sublist({ start: model.sent, len: 1 })", "abc"),
        ("drop_first(1).take_first(1)", "b"),
        ("sublist({ start: 1, len: 5 })", "bc"),
    ],
)
def test_a_table_that_is_sent_a_slice_at_a_time(read, part, names):
    source = read(
        'table = ["a", "b", "c"].map(|p| { pack: p, assets: [p] })\n'
        f"step = |model, input| {{ model, commands: table.{part}.map(|p| Load(p)) }}\n"
    )
    assert (packs(source), source.unresolved) == ({name: [name] for name in names}, ())


def test_packs_numbered_by_their_place(read):
    source = read(init('["a", "b"].map_with_index(|p, i| Load({ pack: "zone${i.to_str()}", assets: [p] }))'))
    assert packs(source) == {"zone0": ["a"], "zone1": ["b"]}


@pytest.mark.parametrize("last", ["Wood", "_"])
def test_two_matches_on_one_tag_keep_each_name_with_its_own_list(read, last):
    source = read(
        'name = |zone| match zone {\n\tCave => "cave"\n\tWood => "wood"\n}\n'
        f'props = |zone| match zone {{\n\tCave => "bat"\n\t{last} => "tree"\n}}\n'
        'enter = |zone| Load({ pack: name(zone), assets: [props(zone), "sky/${name(zone)}"] })\n'
        "step = |model, input| { model, commands: [enter(model.zone)] }\n"
    )
    assert packs(source) == {"cave": ["bat", "sky/cave"], "wood": ["tree", "sky/wood"]}
    assert source.unresolved == source.remarks == ()
