import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.project.facts import Facts
from asset_studio.project.model_info import info_words
from asset_studio.project.query import parse_query, quote
from asset_studio.project.search_index import SearchEntry, SearchIndex
from asset_studio.project.words import fold, near_words, words_of


def index_of(*entries):
    index = SearchIndex()
    for entry in entries:
        index.set(entry.name, entry)
    index.names = [entry.name for entry in entries]
    return index


def find(index, text):
    return index.find(parse_query(text), index.names, lambda *_: ["PineTree2"])


WOODS = index_of(
    SearchEntry("street", facts=Facts(size=(9, 0.1, 9))),
    SearchEntry("treehouse", kit="Town Kit 2", extensions=("glb", "fbx")),
    SearchEntry("house", facts=Facts(node_names=("Tree.001",), size=(5, 6, 5)), kit="Town Kit"),
    SearchEntry("elf", facts=Facts(clip_names=("ClimbTree",), size=(1, 1.8, 1))),
    SearchEntry("stump", "nature/tree"),
    SearchEntry("oak", tags=("Tree",)),
    SearchEntry("PineTree2"),
    SearchEntry("tree_big"),
    SearchEntry("tree"),
    SearchEntry("tardis", "files/too-big", facts=Facts(node_names=("wood", "foot", "roof_door"))),
)


def test_whole_words_rank_first_and_names_before_what_is_inside():
    found = find(WOODS, "tree")
    assert found.ranked == "tree tree_big PineTree2 oak stump elf house treehouse street".split()  # noqa: SIM905
    assert found.scores == sorted(found.scores)
    why = [WOODS.found_by(name, found) for name in ("tree", "oak", "elf", "house")]
    assert why == ["", "tag Tree", "clip ClimbTree", "node Tree.001"]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("food", []),
        ("tradis", ["tardis"]),
        ("pinetree", ["PineTree2"]),
        ("e_b", ["tree_big"]),
        ("e-b", []),
        ("nature/tree/st", ["stump"]),
        ("town", ["treehouse", "house"]),
        ('kit:"town kit"', ["house"]),
        ("kit:town ext:FBX", ["treehouse"]),
        ("tag:tree", ["oak"]),
        ("tag:tre", []),
        ("clip:tree", ["elf"]),
        ("in:nature", ["stump"]),
        ("height>1.8", ["house"]),
        ("height>=180cm height<2m", ["elf"]),
        ("height<=100mm", ["street"]),
        ("is:favourite", ["PineTree2"]),
        ("is:fav", ["PineTree2"]),
    ],
)
def test_finds(text, names):
    assert sorted(find(WOODS, text).ranked) == sorted(names)


def test_near_matches_come_last_and_only_beside_few_others():
    def ranked(text, count):
        return find(
            index_of(SearchEntry("rock"), *(SearchEntry(f"broken{n}") for n in range(count))), text
        ).ranked

    assert ranked("rok", 2) == ["broken0", "broken1", "rock"]
    assert "rock" not in ranked("rok", 5)
    assert find(index_of(SearchEntry("chest"), SearchEntry("crest")), "chest").ranked == ["chest"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("swrod", "sword"),
        ("barel", "barrel"),
        ("tere", "tree"),
        ("kngt", "knight"),
        ("cars", "car"),
        ("cat", None),
    ],
)
def test_near_words(typed, meant):
    assert near_words(typed, ["sword", "barrel", "tree", "knight", "car", "hat", "carpet"]) == [meant] * bool(
        meant
    )


def test_words_split_at_case_digits_and_punctuation():
    assert words_of("UIButton2_Élan") == ("ui", "button", "2", "uibutton2", "elan")


def test_a_changed_or_removed_entry_is_not_found_as_it_was():
    index = index_of(SearchEntry("a", tags=("old",)), SearchEntry("b", tags=("new",)))
    index.remove("b")
    for count in range(10_100):  # past the point where the index is made afresh
        index.set("a", SearchEntry("a", tags=("new", str(count))))
    assert (find(index, "old").ranked, find(index, "new").ranked, find(index, "-zzz").ranked) == (
        [],
        ["a"],
        ["a"],
    )


NAMES = st.text("abAB1 -_é", min_size=1, max_size=6)


@given(st.lists(NAMES, unique=True, max_size=8), NAMES)
def test_the_index_finds_what_a_plain_scan_does(names, text):
    index = index_of(*map(SearchEntry, names))
    assert find(index, f"name:{quote(text)}").ranked == [name for name in names if fold(text) in fold(name)]


@given(st.integers(0, 10**6), st.sampled_from(["<", "<=", ">", ">=", "="]))
def test_a_height_is_the_same_in_any_unit(cm, sign):
    spellings = (f"{cm}cm", f"{cm * 10}MM", f"{cm / 100:.2f}m", f"{cm / 100:.2f}")
    assert len({parse_query(f"height{sign}{each}") for each in spellings}) == 1


def test_info_in_the_shapes_that_sites_write():
    info = {"Name": "Apple", "creator": "k", "category": "food", "tags": [{"name": "red"}, "food", 3]}
    assert info_words(json.dumps(info).encode("utf-16")) == ("Apple", "food", "red")
    assert info_words(b"[" * 100_000) == info_words(b"\xff{") == ()


VALUES = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["name", "tags", "category"]), inner),
    max_leaves=8,
)


@given(st.binary() | VALUES.map(lambda value: json.dumps(value).encode()))
def test_any_info_gives_only_words(data):
    assert all(word and word == word.strip() for word in info_words(data))
