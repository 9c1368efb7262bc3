import io
import json
import shutil

import numpy as np
import pytest
from PIL import Image

from asset_studio.cli.main import main
from asset_studio.core.errors import AssetError
from asset_studio.jobs.progress import Cancelled, Progress
from asset_studio.jobs.ship import shipping
from asset_studio.jobs.ship.plan import plan_ship
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.repair.shrink import pipeline
from tests.support.folders import read_tree
from tests.support.games import make_game, tone, walker, write_files
from tests.support.gltf import box, png, textured_tri
from tests.support.kills import killed_after
from tests.support.repairs import terrain
from tests.support.shrinking import painted
from tests.support.systems import make_link
from tests.support.validator import validator_errors

pytestmark = pytest.mark.slow

PACKS = 'format = 1\n[packs.level]\nassets = ["walker", "primitive/cube", "crate", "sky/day", "sound/hit"]\n'
FACES = [f"sky/day/{face}.png" for face in ("nx", "ny", "nz", "px", "py", "pz")]
NAMED = ["meshes/crate.glb", "meshes/walker.glb", *FACES, "sound/hit.wav"]


@pytest.fixture
def game(tmp_path):
    return make_game(tmp_path, PACKS)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "builds/out"


@pytest.fixture
def ship(game, out, capsys):
    """Gives the exit status, and the report or the error."""

    def run(*more, game=game, out=out):
        capsys.readouterr()
        status = main(["ship", str(game), "-o", str(out), "--json", *more])
        said = capsys.readouterr()
        return status, json.loads(said.out) if said.out else said.err

    return run


def files_in(folder):
    return sorted(each.relative_to(folder).as_posix() for each in folder.rglob("*") if each.is_file())


def made_again(report):
    return [each["name"] for each in report["assets"] if not each["reused"]]


def stored_png():
    data = io.BytesIO()
    Image.fromarray(np.tile(np.arange(64, dtype=np.uint8), (64, 1))).save(data, "PNG", compress_level=0)
    return data.getvalue()


def test_only_what_is_named_ships_with_the_same_manifests_and_the_game_is_untouched(game, out, ship, capsys):
    write_files(game / "assets", {"source/hero.blend": b"x" * 9, **dict.fromkeys(FACES, stored_png())})
    before = read_tree(game)
    status, report = ship()
    assert status == 0 and read_tree(game) == before
    assert files_in(out) == [".ship.json", "CREDITS.md", *(f"assets/{each}" for each in NAMED)]
    assert (out / ".ship.json").read_text().startswith('{"format": 1,')
    assert {"path": "source/hero.blend", "bytes": 9} in report["left_out"] and len(report["left_out"]) == 4
    assert report["before"] == sum((game / "assets" / each).stat().st_size for each in NAMED)
    assert (
        report["after"]
        == sum((out / "assets" / each).stat().st_size for each in NAMED)
        < report["before"] - 20_000
    )
    assert np.array_equal(*(Image.open(each / "assets" / FACES[0]).convert("RGBA") for each in (game, out)))
    manifests = []
    for folder in (game, out):
        assert (
            main(["check", str(folder), "--packs", str(game / "packs.toml"), "--packed-only", "--json"]) == 0
        )
        manifests.append([each["entries"] for each in json.loads(capsys.readouterr().out)["packs"]])
    assert manifests[0] == manifests[1] and [each["id"] for each in manifests[0][0]] == [4, 1, 5, 1, 1]


def test_the_table_and_the_credits_say_what_is_unknown(game, out, capsys):
    signed = walker()
    signed.json["asset"]["copyright"] = "CC0. Model by Bob"
    recorded = '[assets.crate]\ncredit = { author = "Kay", licence = "CC-BY-4.0", from = "Bits" }\n'
    write_files(
        game,
        {"assets/meshes/walker.glb": signed.glb(), "assets.toml": recorded + '[assets.tree]\ncredit = "Zed"'},
    )
    assert main(["ship", str(game), "-o", str(out)]) == 0
    said, page = capsys.readouterr().out, (out / "CREDITS.md").read_text()
    assert "Before" in said and 'The licence of 2 assets is unknown: "sky/day" and "sound/hit"' in said
    assert (
        "## Bits\n\n- Author: Kay\n- Licence: CC-BY-4.0" in page
        and "- Author: Bob\n- Licence: CC0-1.0" in page
    )
    assert (
        page.endswith("- Licence: unknown\n- Assets:\n  - `sky/day`\n  - `sound/hit`\n") and "Zed" not in page
    )


def test_a_failed_check_writes_nothing(game, out, ship):
    write_files(game, {"packs.toml": PACKS.replace('"crate"', '"crat"')})
    status, report = ship()
    assert (status, report["shipped"]) == (1, False) and "crate" in report["failures"][0]["remedy"]
    assert not out.parent.exists()


@pytest.mark.parametrize("files", [{"packs.toml": "format = 1"}, {"assets.toml": "[assets"}])
def test_nothing_named_and_unreadable_credits_are_refused(game, out, ship, files):
    write_files(game, files)
    assert ship()[0] != 0 and not out.exists()


def test_a_second_ship_redoes_only_what_changed_and_keeps_what_the_user_added(game, out, ship):
    ship()
    write_files(out, {"game.exe": "binary", "assets/meshes/mine.glb": "mine"})
    assert made_again(ship()[1]) == []
    stamp = (out / "assets/meshes/walker.glb").stat().st_mtime_ns
    (out / "assets/sound/hit.wav").unlink()
    write_files(
        game, {"assets/meshes/crate.glb": box(size=3).glb(), "packs.toml": PACKS.replace(' "sky/day",', "")}
    )
    report = ship()[1]
    assert made_again(report) == ["crate", "sound/hit"] and len(report["removed"]) == 6
    assert (out / "assets/meshes/walker.glb").stat().st_mtime_ns == stamp and not (
        out / "assets/sky"
    ).exists()
    assert [(out / each).read_text() for each in ("game.exe", "assets/meshes/mine.glb")] == ["binary", "mine"]
    assert len(made_again(ship("--target", "rocco-next")[1])) == 3


@pytest.mark.parametrize(
    "path", ["CREDITS.md", "assets/meshes/crate.glb", "assets/meshes/tree.glb", ".ship.json"]
)
def test_a_file_that_the_user_changed_or_added_is_never_replaced(game, out, ship, path):
    ship()
    write_files(out, {path: "mine"})
    write_files(game, {"packs.toml": PACKS.replace('"walker"', '"tree"')})
    before = read_tree(out)
    status, error = ship()
    assert status == 2 and path in error.replace("\\", "/") and read_tree(out) == before


def test_no_ship_goes_into_a_strangers_folder_or_among_the_assets(game, tmp_path, ship):
    write_files(tmp_path, {"notes/todo.txt": "mine", "file": "mine"})
    make_link(tmp_path / "link", game / "assets")
    before = read_tree(game), read_tree(tmp_path / "notes")
    for place in ("notes", "file", "game", "game/assets", "game/assets/out", "link/out", "."):
        assert ship(out=tmp_path / place)[0] == 2, place
    assert (read_tree(game), read_tree(tmp_path / "notes")) == before and not (game / "assets/out").exists()


def test_nothing_is_written_or_removed_through_a_link_or_a_record_that_leads_outside(
    game, out, ship, tmp_path
):
    ship()
    kept = shutil.move(out / "assets/sound", tmp_path / "builds/kept")
    make_link(out / "assets/sound", kept)
    assert ship()[0] == 2
    record = json.loads((out / ".ship.json").read_text())
    record["files"]["../kept/hit.wav"] = record["files"]["assets/sound/hit.wav"]
    write_files(out, {".ship.json": json.dumps(record)})
    write_files(game, {"packs.toml": PACKS.replace(', "sound/hit"', "")})
    assert ship()[0] == 0 and files_in(kept) == ["hit.wav"]


def test_an_asset_that_cannot_be_made_smaller_ships_as_it_is_and_is_tried_again(game, out, ship, monkeypatch):
    def crash(*_):
        raise AssetError("worker-crashed", "it crashed")

    with monkeypatch.context() as patched:
        patched.setattr(pipeline, "shrink", crash)
        assert {each["taken_back"][0]["code"] for each in ship()[1]["assets"]} == {"worker-crashed"}
    assert (out / "assets/meshes/walker.glb").read_bytes() == walker().glb()
    assert len(made_again(ship()[1])) == 4


def test_a_cancel_leaves_the_last_ship_whole(game, out, ship):
    def cancelled():
        progress = Progress(lambda each: each.done and each.cancel())
        with pytest.raises(Cancelled):
            shipping.ship(plan_ship(Project(locate(game))), out, progress=progress)

    cancelled()
    assert not out.parent.exists()
    ship()
    before = read_tree(out)
    write_files(game / "assets", {"meshes/crate.glb": box(size=3).glb(), "sound/hit.wav": tone(0.2)})
    cancelled()
    assert read_tree(out) == before


def test_the_next_ship_finishes_one_that_was_killed_at_any_write(game, out, ship, tmp_path):
    ship()
    first = shutil.copytree(out, tmp_path / "first")
    write_files(game, {"assets/sound/hit.wav": tone(0.2), "packs.toml": PACKS.replace('"crate"', '"tree"')})
    plan = plan_ship(Project(locate(game)))
    shipping.ship(plan, tmp_path / "wanted")
    for writes in range(100):
        shutil.rmtree(out)
        shutil.copytree(first, out)
        was_killed = killed_after(writes, out, lambda: shipping.ship(plan, out))
        shipping.ship(plan, out)
        assert read_tree(out) == read_tree(tmp_path / "wanted"), writes
        if not was_killed:
            break
    assert 5 < writes < 99


def test_workers_give_the_same_files(game, out, tmp_path):
    plan = plan_ship(Project(locate(game)))
    shipping.ship(plan, out, here=False)
    shipping.ship(plan, tmp_path / "here")
    assert read_tree(out) == read_tree(tmp_path / "here")


def test_a_web_game_ships_what_its_code_names_with_side_files(tmp_path, out, ship):
    files = {
        "package.json": '{"dependencies": {"three": "0.170.0"}}',
        "src/main.js": "loader.load('models/' + kind + '.glb'); sound.load('audio/hit.wav')\n",
        "public/models/a.glb": textured_tri(uri="../textures/both.png").glb(),
        "public/models/b.glb": textured_tri(uri="../textures/both.png").glb(),
        "public/models/c.glb": textured_tri(uri="../textures/own.png").glb(),
        "public/audio/hit.wav": tone(),
        **{f"public/textures/{name}.png": png() for name in ("both", "own", "spare")},
    }
    game = write_files(tmp_path / "web", files)
    status, report = ship(game=game, out=game / "release")
    assert status == 0 and [each["path"] for each in report["left_out"]] == ["textures/spare.png"]
    shipped = [
        "audio/hit.wav",
        *(f"models/{each}.glb" for each in "abc"),
        "textures/both.png",
        "textures/own.png",
    ]
    assert (
        files_in(game / "release/assets")
        == shipped
        == sorted(path for each in report["assets"] for path in each["files"])
    )
    assert report["unknown_licences"] == shipped[:4]
    write_files(game, {"public/textures/own.png": png((1, 2, 3))})
    assert made_again(ship(game=game, out=game / "release")[1]) == ["models/c.glb"]
    assert len(made_again(ship("--lossy", game=game, out=game / "release")[1])) == 5


def test_a_prop_that_a_recipe_attached_is_credited(game, out, ship):
    recipe = '[assets.walker]\nsteps = ["attach=assets/meshes/tree.glb@joint"]\n'
    write_files(game, {"assets.toml": recipe + '[assets.tree]\ncredit = { author = "Zed", licence = "MIT" }'})
    assert ship()[0] == 0 and "## Zed" in (page := (out / "CREDITS.md").read_text())
    assert "`walker (tree.glb)`" in page


@pytest.mark.parametrize("given", ["out", "out/assets", "out.zip"])
def test_a_ship_is_checked_by_the_engine_that_it_was_shipped_for(tmp_path, out, ship, capsys, given):
    packs = 'format = 1\ntarget = "web"\ndecoders = ["meshopt"]\n[packs.all]\nassets = ["hill.glb"]\n'
    game = write_files(tmp_path / "web", {"packs.toml": packs, "assets/hill.glb": terrain(20).glb()})
    assert "meshopt" in [each["code"] for each in ship("--lossy", game=game)[1]["assets"][0]["changes"]]
    shutil.make_archive(str(out), "zip", out.parent, out.name)
    assert main(["check", str(out.parent / given), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["target"], [each["name"] for each in report["assets"]]) == ("web", ["hill.glb"])
    assert main(["check", str(out.parent / given), "--target", "web"]) == 1


@pytest.mark.parametrize("target", ["rocco", "rocco-next"])
def test_a_mesh_ships_with_no_link_to_a_picture_that_is_left_out(tmp_path, out, ship, target):
    packs = f'format = 1\ntarget = "{target}"\n[packs.all]\nassets = ["hill"]\n'
    files = {"assets/meshes/hill.glb": painted(uri="grass.png").glb(), "assets/meshes/grass.png": png()}
    status, report = ship(game=write_files(tmp_path / "linked", files | {"packs.toml": packs}))
    assert status == 0 and [each["path"] for each in report["left_out"]] == ["meshes/grass.png"]
    assert validator_errors(out / "assets/meshes/hill.glb") == [set()]
