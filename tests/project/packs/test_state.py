import pytest

from asset_studio.core.errors import AssetError
from asset_studio.project.packs.state import Scenario
from tests.support.packs import contents, pack_set, steps

STATE = pack_set(a="p q r s", b="q t").with_scenario(Scenario("go", steps("load a", "load b; unload a")))


def test_adding_skips_what_is_held_and_creates_the_pack():
    assert contents(STATE.add_assets("b", ["u", "q", "u", "v"], 1))["b"] == "q u v t"
    assert contents(STATE.add_assets("c", ["u", "u"]))["c"] == "u"


@pytest.mark.parametrize(
    ("rows", "before", "order"),
    [
        ([0], 2, "q p r s"),
        ([3], 0, "s p q r"),
        ([0, 2], 4, "q s p r"),
        ([1, 3], 1, "p q s r"),
        ([1], 2, "p q r s"),
    ],
)
def test_rows_move_together(rows, before, order):
    assert contents(STATE.move_rows("a", rows, before))["a"] == order


def test_an_asset_is_renamed_or_removed_in_every_pack():
    assert STATE.holders("q") == ("a", "b")
    assert contents(STATE.rename_asset("q", "z")) == {"a": "p z r s", "b": "z t"}
    assert contents(STATE.remove_assets({"q", "t"})) == {"a": "p r s", "b": ""}


def test_scenarios_follow_a_renamed_or_deleted_pack():
    assert STATE.rename_pack("a", "my pack").scenario("go").steps == steps(
        "load 'my pack'", "load b; unload 'my pack'"
    )
    assert STATE.delete_packs({"a"}).scenario("go").steps == steps("load b")


def test_a_copy_gets_a_free_name():
    assert list(STATE.duplicate_pack("b").duplicate_pack("b").by_name) == ["a", "b", "b-copy", "b-copy-2"]


@pytest.mark.parametrize("name", ["b", " "])
def test_a_taken_or_blank_name_is_refused(name):
    with pytest.raises(AssetError) as caught:
        STATE.rename_pack("a", name)
    assert caught.value.code == "bad-pack-name"
