import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.project.documents.format import Precedence
from asset_studio.project.documents.merging import Merger
from asset_studio.project.packs.merge import merge_packs
from tests.support.packs import contents, pack_set


def merged(base, ours, theirs, side=Precedence.THEIRS):
    merger = Merger(side)
    return "".join(merger.items("the list", *map(tuple, (base, ours, theirs)))), len(merger.conflicts)


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "result"),
    [
        ("ab", "abx", "yab", "yabx"),
        ("ab", "abx", "axb", "axb"),
        ("ac", "abc", "xacy", "xabcy"),
        ("abc", "ac", "cba", "ca"),
        ("abc", "cab", "abxc", "cabx"),
        ("abc", "bca", "bc", "bc"),
        ("a", "x", "ya", "yx"),
        ("aba", "ab", "abax", "abx"),
    ],
)
def test_changes_to_different_names_both_hold(base, ours, theirs, result):
    assert merged(base, ours, theirs) == (result, 0)


@pytest.mark.parametrize(("base", "ours", "theirs"), [("abc", "axc", "ayc"), ("abc", "bac", "acb")])
def test_one_name_or_the_order_changed_in_two_ways_is_a_conflict(base, ours, theirs):
    assert merged(base, ours, theirs, Precedence.OURS) == (ours, 1)
    assert merged(base, ours, theirs, Precedence.THEIRS) == (theirs, 1)


@given(*[st.lists(st.sampled_from("abcdef"), unique=True)] * 3)
def test_without_a_conflict_every_addition_and_removal_holds(base, ours, theirs):
    result, conflicts = merged(base, ours, theirs)
    removed = set(base) - (set(ours) & set(theirs))
    expected = set(theirs if conflicts else ours + theirs) - removed
    assert expected <= set(result) <= set(ours + theirs) - removed
    assert len(result) == len(set(result))


def test_a_renamed_pack_gets_the_names_that_were_added_under_its_old_name():
    base = pack_set(a="x", b="y")
    ours = base.rename_pack("a", "c").create_pack("a", ["new"])
    result = merge_packs(base, ours, base.add_assets("a", ["z"]), Precedence.THEIRS)
    assert (contents(result.state), result.conflicts) == ({"c": "x z", "b": "y", "a": "new"}, ())


@pytest.mark.parametrize(
    ("side", "result", "conflicts"),
    [(Precedence.OURS, {}, 1), (Precedence.THEIRS, {"a": "x z"}, 1), (Precedence.BOTH, {"a": "z"}, 0)],
)
def test_a_pack_that_we_delete_and_they_add_to(side, result, conflicts):
    base = pack_set(a="x")
    found = merge_packs(base, base.delete_packs({"a"}), base.add_assets("a", ["z"]), side)
    assert (contents(found.state), len(found.conflicts)) == (result, conflicts)


def test_two_packs_that_were_given_one_name_both_stay():
    base = pack_set(a="x")
    result = merge_packs(base, base.rename_pack("a", "b"), base.create_pack("b", ["y"]), Precedence.THEIRS)
    assert (contents(result.state), len(result.conflicts)) == ({"b-2": "x", "b": "y"}, 1)


def test_settings_merge_one_by_one():
    base = pack_set({"meshes": 10, "skies": 10})
    ours = base.with_capacity("meshes", 20).with_capacity("skies", None).with_target("web")
    result = merge_packs(
        base, ours, base.with_capacity("meshes", 30).with_capacity("sounds", 5), Precedence.OURS
    )
    assert (result.state.target, result.state.capacity) == ("web", {"meshes": 20, "sounds": 5})
    assert len(result.conflicts) == 1
