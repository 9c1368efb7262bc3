import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from asset_studio.core.errors import Advice, AssetError
from asset_studio.project.catalogue import Catalogue
from asset_studio.project.facts import Facts
from asset_studio.project.packs.state import Pack, PackSet
from asset_studio.project.query import Field, TextTerm, has_term, parse_query, quote, toggle_term
from asset_studio.project.search import Search, needs_facts, needs_verdicts
from asset_studio.targets.verdict import Asset, Kind, Scan, Verdict

CAFE = "Cafe\u0301-sign"
GAME = {
    "Knight": Facts(
        3_600_000, "a", 6952, 5000, 41, 2, 1.5, 6_000_000, None, ("Walking_A", "Die"), ("mixamorig:Hips",)
    ),
    "block-coin": Facts(66_000, "b", 5000, 900, 0, 0, node_names=("Rim",)),
    "coin": Facts(22_000, "c", 200, 100, 0, 1, 0.25, clip_names=("Spin",)),
    "coin-copy": Facts(22_000, "c", 200, 100, 0, 0),
    CAFE: Facts(0),
    "sky/day": Facts(0, pixels=(8, 8)),
    "sound/coin": Facts(6000, "d", duration=90.0),
}
PACKS = PackSet(packs=(Pack("forest", ("Knight", "sky/day", "typo")), Pack('Dark "cave", 2', ("coin",))))
MESHES = list(GAME)[:5]


@pytest.fixture(scope="module")
def search():
    def asset(name):
        kind, slash, _ = name.partition("/")
        return (
            Asset(name, Kind(kind), f"{name}.wav") if slash else Asset(name, Kind.MESH, f"meshes/{name}.glb")
        )

    ignored = Asset("old/song.mp3", Kind.SOUND, "old/song.mp3", Advice("wrong-folder", "Move it."))
    catalogue = Catalogue(Scan(tuple(map(asset, GAME)), (ignored,)))
    verdicts = dict.fromkeys(GAME, Verdict()) | {"Knight": Verdict("mixed"), "coin": Verdict(notes=("n",))}
    catalogue.record(verdicts, GAME)
    found = Search(catalogue)
    found.index(GAME)
    found.run = lambda text: found.find(parse_query(text), [*catalogue.assets, ignored], PACKS)
    return found


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("", [*GAME, "old/song.mp3"]),
        ("COIN block", ["block-coin"]),
        ("café", [CAFE]),
        ("cafe", [CAFE]),
        ("walk", ["Knight"]),
        ("rim", ["block-coin"]),
        ('"mixamorig:hips"', ["Knight"]),
        ("knigth", ["Knight"]),
        ("kngt", ["Knight"]),
        ("wakling", ["Knight"]),
        ("zebra", []),
        ("coin -copy -sound", ["block-coin", "coin"]),
        ("kind:mesh", MESHES),
        ("t:Meshes", MESHES),
        ("t:sk", ["sky/day"]),
        ("kind:sky kind:sound", ["sky/day", "sound/coin", "old/song.mp3"]),
        ("-kind:mesh,sound", ["sky/day"]),
        ("tris>5000", ["Knight"]),
        ("tris>=5,000", ["Knight", "block-coin"]),
        ("tris:>5k", ["Knight"]),
        ("tris<5k", ["coin", "coin-copy"]),
        ("tris=200 clips:1", ["coin"]),
        ("size>1mb memory>=6MB verts>1k joints>40", ["Knight"]),
        ("duration<=250ms", ["coin"]),
        ("duration>1min", ["sound/coin"]),
        ("is:skinned", ["Knight"]),
        ("is:animated", ["Knight", "coin"]),
        ("is:failing", ["Knight"]),
        ("is:notes", ["coin"]),
        ("is:loads coin -is:notes", ["block-coin", "coin-copy", "sound/coin"]),
        ("is:unused", ["block-coin", "coin-copy", CAFE, "sound/coin"]),
        ("is:used", ["Knight", "coin", "sky/day"]),
        ("is:duplicate", ["coin", "coin-copy"]),
        ("is:ignored", ["old/song.mp3"]),
        ("pack:Forest", ["Knight", "sky/day"]),
        ('pack:"Dark ""cave"", 2"', ["coin"]),
        ("pack:nowhere", []),
        ("name:walk", []),
        ("clip:spin", ["coin"]),
        ("node:spin", []),
        ("in:old", ["old/song.mp3"]),
        ("ext:.MP3", ["old/song.mp3"]),
    ],
)
def test_finds(search, text, names):
    assert [asset.name for asset in search.run(text)] == names


def test_near_matches_do_not_bury_true_ones(search):
    assert [asset.name for asset in search.run("sign")] == [CAFE]  # its letters are in order in others too


def test_the_best_match_ranks_first_and_an_inner_match_says_why(search):
    assert [asset.name for asset in search.rank(search.run("coin"))] == [
        "coin",
        "sound/coin",
        "coin-copy",
        "block-coin",
    ]
    assert search.found_by("coin") == ""
    search.run("wakling")
    assert search.found_by("Knight") == "clip Walking_A"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("knd:mesh", "Did you mean kind?"),
        ("colour:red", "Use one of"),
        ("kind:banana", "mesh, sky"),
        ("kind:s", "sky, sound, shader"),
        ("is:", "failing"),
        ("pack:", "needs a value"),
        ("tris>", "tris>5000"),
        ("tris>5mb", "needs a number"),
        ("size>nan", "needs a number"),
        ("kind>3", "colon"),
    ],
)
def test_a_bad_filter_is_named_with_its_remedy(text, said):
    with pytest.raises(AssetError) as caught:
        parse_query(f"fox {text}")
    assert caught.value.code == "bad-filter"
    assert text in str(caught.value) and said in str(caught.value)


def test_only_the_filters_that_need_files_read_say_so():
    needs = {
        text: (needs_verdicts(query := parse_query(text)), needs_facts(query))
        for text in ("kind:mesh is:unused pack:a name:b", "-is:failing", "tris>1", "fox")
    }
    assert list(needs.values()) == [(False, False), (True, False), (False, True), (False, True)]


def test_a_chip_toggles_its_term_in_any_spelling_and_leaves_the_rest():
    assert has_term("fox t:meshes", "kind:mesh")
    assert not has_term("-kind:mesh", "kind:mesh")
    assert toggle_term("fox t:meshes tris>", "kind:mesh") == "fox tris>"
    assert has_term(toggle_term('"open quote', "is:failing"), "is:failing")


PIECES = [
    "kind",
    "is",
    "tris",
    "size",
    "pack",
    "clip",
    "mesh",
    "coin",
    "duplicate",
    *':<>=-," .5k\\[]^(*\n\0٣',
]


@settings(max_examples=200)
@given(st.text(st.characters(codec=None)) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_results_or_a_clear_error(search, text):
    try:
        found = search.rank(search.run(text))
    except AssetError as error:
        assert error.code == "bad-filter" and error.remedy
    else:
        assert len({asset.name for asset in found}) == len(found)


@given(st.text(min_size=1))
def test_any_pack_name_can_be_quoted(name):
    assert parse_query(f"pack:{quote(name)}") == (TextTerm(Field.PACK, (name,)),)


def test_a_hurried_search_leaves_a_flood_of_names_or_facts_to_the_indexing():
    assets = tuple(Asset(f"mesh{number}", Kind.MESH, f"{number}.glb") for number in range(500))
    catalogue = Catalogue(Scan(assets))
    search = Search(catalogue)

    def count(text, hurried=True):
        return len(search.find(parse_query(text), assets, PACKS, hurried))

    assert 0 < count("mesh") < 500 and search.is_behind
    assert count("mesh", hurried=False) == 500 and not search.is_behind
    catalogue.record({}, {asset.name: Facts(clip_names=("Walk",)) for asset in assets})
    assert 0 < count("clip:walk") < 500
    while search.index():
        pass
    assert count("clip:walk") == 500
    catalogue.record({}, {asset.name: Facts(clip_names=("Run",)) for asset in assets})
    assert count("clip:run", hurried=False) == 500
