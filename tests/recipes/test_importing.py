"""What import records, for each kind of source."""

import shutil

import pytest

from asset_studio.core.assets import Assets
from asset_studio.core.images import encode_png
from asset_studio.core.sky import FACES
from tests.support import skies
from tests.support.downloads import zip_of
from tests.support.folders import read_tree
from tests.support.games import write_files
from tests.support.gltf import png
from tests.support.recipes import dancer, edit_recipes, recipes, shape, states, studio

OBJ = {
    "kit/post.obj": "mtllib post.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n",
    "kit/post.mtl": "newmtl a\nmap_Kd textures/wood.png\n",
    "kit/textures/wood.png": png((200, 0, 0), (4, 4)),
}
POST = "meshes/post.glb"


@pytest.mark.slow
@pytest.mark.parametrize("zipped", [False, True])
def test_a_download_is_kept_with_its_side_files_and_outlives_its_folder(game, tmp_path, zipped):
    before, downloads = read_tree(game), write_files(tmp_path / "downloads", OBJ)
    if zipped:
        zip_of(downloads / "kit.zip", OBJ)
    source = downloads / ("kit.zip" if zipped else "kit")
    assert studio("import", source, "--into", game, "--with", "height=2", "--with", "mono", "--lossy")[0] == 0
    shutil.rmtree(downloads)
    recipe, first = recipes(game)["post"], (game / "assets" / POST).read_bytes()
    assert (recipe["steps"], recipe["lossy"]) == (["height=2"], True)
    assert "downloads" not in (game / "assets.toml").read_text()
    studio("fix", game, "post", "--with", "height=3")
    assert shape(game, POST)[0] == 3
    studio("fix", game, "post", "--with", "height=2")
    assert (game / "assets" / POST).read_bytes() == first
    for undo in (["fix", game], ["fix", game], ["import", "--into", game]):
        assert studio(*undo, "--undo")[0] == 0
    assert read_tree(game) == before


def test_a_followed_side_file_counts_but_its_line_ends_do_not(game):
    studio("import", write_files(game, OBJ) / "kit", "--into", game)
    write_files(game, {"kit/post.obj": OBJ["kit/post.obj"].replace("\n", "\r\n")})
    assert states(game) == {"post": "fresh"}
    blue = png((0, 0, 200), (4, 4))
    assert states(write_files(game, {"kit/textures/wood.png": blue})) == {"post": "source-changed"}
    studio("build", game)
    assert blue in (game / "assets" / POST).read_bytes()
    (game / "kit/textures/wood.png").unlink()
    assert studio("build", game)[0] == 1
    assert blue in (game / "assets" / POST).read_bytes()


def test_a_plain_copy_needs_a_recipe_only_if_its_source_is_followed(game, tmp_path):
    write_files(tmp_path, {"a.glb": dancer(), "game/art/b.glb": dancer("Jump")})
    studio("import", tmp_path / "a.glb", game / "art/b.glb", "--into", game)
    assert list(recipes(game)) == ["b"]
    assert (game / "assets/meshes/b.glb").read_bytes() == dancer("Jump")


def test_a_replacement_gets_the_steps_of_the_asset_that_it_replaces(game, tmp_path):
    studio("fix", game, "walker", "--with", "scale=2")
    new = write_files(tmp_path, {"walker.glb": dancer("Jump")}) / "walker.glb"
    studio("import", new, "--into", game, "--on-clash", "replace", "--with", "drop-clips=Slide")
    assert (shape(game), states(game)) == ((2, ["Rise", "Jump"]), {"walker": "fresh"})


def face_side(game):
    return Assets(game / "assets").load_image("sky/day/px.png").pixels.shape[0]


def test_a_sky_keeps_its_options(game):
    source = write_files(game, {"art/day.png": encode_png(skies.panorama())}) / "art/day.png"
    studio("import", source, "--into", game, "--as", "sky", "--size", "16", "--heading", "90")
    first = read_tree(game / "assets")
    shutil.rmtree(game / "assets/sky")
    assert studio("build", game)[0] == 0
    assert read_tree(game / "assets") == first
    edit_recipes(game, "size = 16", "size = 8")
    assert (studio("build", game)[0], face_side(game)) == (0, 8)


@pytest.mark.slow
@pytest.mark.parametrize("imported", [False, True])
def test_six_faces_are_a_source_wherever_they_came_from(game, tmp_path, imported):
    folder = tmp_path / "day" if imported else game / "assets/sky/day"
    write_files(folder, {f"{face}.png": png((90, 150, 230), (16, 16)) for face in FACES})
    command = ("import", folder, "--into", game) if imported else ("fix", game, "sky/day")
    assert (studio(*command, "--with", "cap-textures=4")[0], face_side(game)) == (0, 4)
    assert (studio("fix", game, "sky/day", "--with", "cap-textures=8")[0], face_side(game)) == (0, 8)
    studio("build", game, "--move-sources", "art")
    assert states(game) == {"sky/day": "fresh"}
    assert (studio("fix", game, "sky/day", "--with", "cap-textures=16")[0], face_side(game)) == (0, 16)


def test_an_earlier_picture_is_known_by_its_hash(game):
    path, web = "assets/images/a.png", ("--target", "web")
    studio("fix", write_files(game, {path: png((9, 9, 9), (16, 16))}), *web, "--with", "cap-textures=4")
    first = (game / path).read_bytes()
    studio("fix", game, "images/a.png", *web, "--with", "cap-textures=8")
    assert states(write_files(game, {path: first}), *web) == {"images/a.png": "other-result"}
