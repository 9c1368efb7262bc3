import pytest
from hypothesis import given
from hypothesis import strategies as st

from asset_studio.core.errors import AssetError
from asset_studio.jobs.judging import judge_all
from asset_studio.project.file_names import safe_stem, stem_fault
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.project.store import file_actions as files
from tests.support.folders import read_tree
from tests.support.games import make_game, tone, write_files
from tests.support.gltf import png, textured_tri


@pytest.fixture
def game(tmp_path):
    more = {
        "assets/meshes/sign.v2.glb": textured_tri(uri="wood.png").glb(),
        "assets/meshes/wood.png": png(),
        "assets/sound/boom.ogg": tone(format="OGG"),
    }
    return write_files(make_game(tmp_path), more)


@pytest.mark.parametrize(
    ("target", "name", "stem", "new_name", "new_path"),
    [
        ("rocco", "tree", "Tree", "Tree", "meshes/Tree.glb"),
        ("rocco", "sign.v2", "été 1", "été 1", "meshes/été 1.glb"),
        ("rocco", "sky/day", "noon.v2", "sky/noon.v2", "sky/noon.v2"),
        ("rocco", "sound/hit", "tree", "sound/tree", "sound/tree.wav"),
        ("rocco", "meshes/wood.png", "oak", "meshes/oak.png", "meshes/oak.png"),
        ("web", "sound/hit.wav", "boom", "sound/boom.wav", "sound/boom.wav"),
    ],
)
def test_a_rename_changes_the_stem_alone(game, target, name, stem, new_name, new_path):
    before, project = read_tree(game), Project(locate(game), target)
    asset = project.catalogue.get(name)
    undo = files.stage_rename(project, asset, stem).apply()
    assert files.renamed(asset, stem).name == new_name
    assert Project(locate(game), target).catalogue.get(new_name).path == new_path
    undo.apply()
    assert read_tree(game) == before


@pytest.mark.parametrize(
    "stem", ["", " ", "a/b", "..", ".a", "a\\b", "a:b", "NUL", "x" * 300, "boom", "BOOM"]
)
def test_a_stem_that_is_taken_or_not_portable_is_refused(game, stem):
    project = Project(locate(game))
    with pytest.raises(AssetError) as raised:
        files.stage_rename(project, project.catalogue.get("sound/hit"), stem)
    assert raised.value.code == "bad-name"


def test_if_the_packs_cannot_be_saved_the_file_keeps_its_name(game):
    write_files(game, {"packs.toml": '[packs.a]\nassets = ["tree"]\n'})
    project = Project(locate(game))
    write_files(game, {"packs.toml": "[packs.a"})
    before = read_tree(game)
    edit = files.stage_rename(project, project.catalogue.get("tree"), "oak")
    with pytest.raises(AssetError):
        edit.apply()
    assert read_tree(game) == before


def test_undoing_the_rename_of_a_file_that_is_gone_does_not_block_the_history(game):
    project, reports = Project(locate(game)), []
    project.store.left_alone.connect(reports.extend)
    project.history.do("Rename", files.stage_rename(project, project.catalogue.get("tree"), "oak"))
    (game / "assets/meshes/oak.glb").unlink()
    project.history.undo()
    assert (project.history.undo_label, [each.code for each in reports]) == (None, ["missing"])


def test_the_models_that_name_a_texture_are_known(game):
    project = Project(locate(game), "web")
    judge_all(project)
    assert files.dependents(project, [project.catalogue.get("meshes/wood.png")]) == ["meshes/sign.v2.glb"]


@pytest.mark.parametrize(
    ("target", "inside", "folders"),
    [
        ("rocco", "", ["assets/meshes", "assets/sky", "assets/sound"]),
        ("rocco-next", "assets", ["meshes", "sky", "sound", "images"]),
        ("rocco", "sound", []),
        ("web", "", []),
    ],
)
def test_the_folders_that_a_game_lacks(tmp_path, target, inside, folders):
    (tmp_path / inside).mkdir(exist_ok=True)
    assert files.missing_folders(Project(locate(tmp_path), target)) == folders


@given(st.text(st.characters(), max_size=300) | st.sampled_from(["con", "aux.x", "\udcff", "\u3000", ". ."]))
def test_any_text_gives_a_stem_with_no_fault(text):
    assert stem_fault(safe_stem(text)) is None
