"""assets.toml as people type it."""

import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.cli.main import main
from asset_studio.project.documents.toml_syntax import spell
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.project.store import file_actions as files
from tests.support.folders import read_tree
from tests.support.games import write_files
from tests.support.recipes import dancer, edit_recipes, recipes, shape, states, studio
from tests.support.systems import make_link

pytestmark = pytest.mark.slow

TYPED = """\
# Ours
format = 1
studio = { name = "Acme" }

# The lead
[assets.hero]
source = "art/hero.glb"      # from Blender
steps = ["keep-clips=Rise", "height=1.8"]   # as --with takes them
tags = ["cast"]
credit = { author = "Kay", licence = "CC0-1.0" }
"""
HERO = "meshes/hero.glb"


@pytest.fixture
def typed(game):
    return write_files(game, {"assets.toml": TYPED, "art/hero.glb": dancer()})


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
    ],
)
def test_a_typed_recipe_is_built_and_every_typed_line_stays(typed, saved):
    (typed / "assets.toml").write_bytes(saved(TYPED))
    assert states(typed) == {"hero": "unbuilt"}
    assert studio("build", typed)[0] == 0
    assert (shape(typed, HERO), states(typed)) == ((1.8, ["Rise"]), {"hero": "fresh"})
    assert (typed / "assets.toml").read_bytes().startswith(saved(TYPED))


def test_typed_steps_with_no_source_start_from_the_asset_once(game):
    write_files(game, {"assets.toml": '[assets."sound/hit"]\n[assets.walker]\nsteps = ["scale=2"]\n'})
    assert studio("build", game)[0] == studio("build", game)[0] == 0
    assert (shape(game)[0], states(game)) == (2, {"walker": "fresh"})


def test_editing_the_steps_makes_it_stale_and_editing_the_tags_does_not(typed):
    studio("build", typed)
    edit_recipes(typed, '"cast"', '"cast", "new"')
    assert states(typed) == {"hero": "fresh"}
    edit_recipes(typed, '"keep-clips=Rise", "height=1.8"', '"height=3"')
    assert states(typed) == {"hero": "steps-changed"}
    studio("build", typed)
    assert shape(typed, HERO) == (3, ["Slide", "Rise"])


def test_a_recipe_runs_in_its_listed_order(typed):
    edit_recipes(
        typed, '"keep-clips=Rise", "height=1.8"', '"scale=2", "rename-clips=Rise:Up", "rename-clips=Up:Go"'
    )
    studio("build", typed)
    assert shape(typed, HERO) == (2, ["Slide", "Go"])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("format = 2\n", "newer Asset Studio"),
        ("[assets.walker\n", "line 1"),
        ('<<<<<<< HEAD\n[assets.walker]\nsteps = ["ground"]\n', "line 1"),
        ('[assets.walker]\nsteps = "ground"\n', 'steps of "walker" must be a list'),
        ('[assets.hero.glb]\nsource = "a.glb"\n', '[assets."hero.glb"]'),
    ],
)
def test_a_file_that_does_not_read_is_named_and_never_overwritten(game, tmp_path, capsys, text, said):
    before = read_tree(write_files(game, {"assets.toml": text}))
    download = write_files(tmp_path, {"new.glb": dancer()}) / "new.glb"
    for command in (
        ["build", game],
        ["fix", game, "--with", "scale=2"],
        ["import", download, "--into", game],
    ):
        assert main(list(map(str, command))) == 2
        error = capsys.readouterr().err
        assert "assets.toml" in error
        assert said in error
    assert main(["check", str(game)]) == 0
    assert read_tree(game) == before


@pytest.mark.parametrize(
    "source", ["../outside.glb", "{outside}", "art/../../outside.glb", "link/outside.glb"]
)
def test_a_source_outside_the_game_is_refused(game, tmp_path, source):
    outside = write_files(tmp_path, {"outside.glb": dancer()}) / "outside.glb"
    make_link(game / "link", tmp_path)
    write_files(game, {"assets.toml": f"[assets.hero]\nsource = '{source.format(outside=outside)}'\n"})
    status, assets = studio("build", game)
    assert (status, assets["hero"]["error"]["code"]) == (1, "outside-root")
    assert not (game / "assets" / HERO).exists()


def test_one_bad_recipe_does_not_stop_the_others(typed):
    edit_recipes(typed, "# The lead", '[assets.walker]\nsteps = ["hieght=2"]\n')
    status, assets = studio("build", typed)
    assert (status, assets["walker"]["error"]["code"], assets["hero"]["built"]) == (1, "bad-repair", True)


def test_rename_and_delete_carry_the_entry_and_a_later_run_undoes_both(typed):
    studio("build", typed)
    before = read_tree(typed)
    project = Project(locate(typed))
    files.stage_rename(project, project.catalogue.get("hero"), "lead").apply()
    assert (
        '# The lead\n[assets.lead]\nsource = "art/hero.glb"      # from'
        in (typed / "assets.toml").read_text()
    )
    assert states(typed) == {"lead": "fresh"}
    project = Project(locate(typed))
    files.stage_delete(project, [project.catalogue.get("lead")]).apply()
    assert recipes(typed) == {}
    for _ in range(2):
        files.take_back(Project(locate(typed))).apply()
    assert read_tree(typed) == before


def test_an_undo_keeps_what_was_typed_since(game):
    studio("fix", game, "walker", "--with", "scale=2")
    edit_recipes(game, "[assets.walker]\n", '[assets.walker]\ntags = ["cast"]\n')
    assert studio("fix", game, "--undo")[0] == 0
    assert (recipes(game), shape(game)[0]) == ({"walker": {"tags": ["cast"]}}, 1)


_TEXT = st.text(st.characters(codec="utf-8"), max_size=5)
_VALUES = st.recursive(
    _TEXT | st.booleans() | st.integers(-9, 9) | st.floats(allow_nan=False) | st.dates(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_TEXT, inner, max_size=3),
    max_leaves=8,
)


@given(_VALUES)
def test_any_value_is_spelt_so_that_it_reads_back(value):
    assert repr(tomllib.loads(f"key = {spell(value)}")["key"]) == repr(value)
