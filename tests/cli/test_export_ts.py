import json

import pytest

from asset_studio.cli.main import main
from tests.cli.test_export import check
from tests.support.games import tone, walker, write_files
from tests.support.gltf import png, textured_tri
from tests.support.typescript import compile_strictly, exported_values

PACKS = """target = "web"
root = "public"
base_url = "/static"
[packs.boot]
moment = "game"
assets = ["hero.glb", "hit.wav", "hero.glb"]
[packs.props]
assets = ["a.glb", "b.glb"]
"""
HOSTILE = [
    '"; throw 1; //',
    "*/ `${x}` \\",
    "__proto__",
    "constructor",
    "a\nb\u2028c",
    "</script>",
    "1",
    "木",
]
GOOD = """import { assets, packs } from "./packs";
import type { AssetPath, ClipName, NodeName, PackName } from "./packs";
export const pack: PackName = "boot";
export const path: AssetPath = "hero.glb";
export const clip: ClipName<"hero.glb"> = "Slide";
export const node: NodeName<"hero.glb"> = "ArmL";
export const total: number = packs[pack].assets.reduce((sum, each) => sum + assets[each].bytes, 0);
"""
MISSPELT = """import { packs, type AssetPath, type ClipName, type NodeName } from "./packs";
export const pack = packs.bot;
export const path: AssetPath = "Hero.glb";
export const clip: ClipName<"hero.glb"> = "Sldie";
export const foreign: ClipName<"a.glb"> = "Slide";
export const node: NodeName<"hero.glb"> = "Arm.L";
"""


def hero():
    gltf = walker()
    gltf.json["scenes"][0]["name"] = "The Scene"
    gltf.json["nodes"][1]["name"] = "Arm.L"
    gltf.node(1, name="Arm.L", mesh=gltf.mesh(gltf.primitive(), gltf.primitive(), name="sword"))
    gltf.clip(None, (1, "scale", [0, 1], [[1, 1, 1], [2, 2, 2]]))
    return gltf


@pytest.fixture
def game(tmp_path):
    prop = textured_tri(uri="wood.png").glb()
    files = {"hero.glb": hero().glb(), "hit.wav": tone(), "a.glb": prop, "b.glb": prop, "wood.png": png()}
    write_files(tmp_path / "public", files)
    return write_files(tmp_path, {"packs.toml": PACKS, "src/good.ts": GOOD})


@pytest.mark.slow
def test_it_compiles_with_every_name_as_text_and_a_misspelt_name_does_not(game):
    odd = walker()
    for name in HOSTILE:
        odd.clip(name, (1, "scale", [0], [[1, 1, 1]]))
    more = "".join(
        f'[packs.{json.dumps(name)}]\nassets = ["odd.glb", {json.dumps(name)}]\n' for name in HOSTILE
    )
    write_files(game, {"packs.toml": PACKS + more, "public/odd.glb": odd.glb(), "src/bad.ts": MISSPELT})
    assert main(["export", "ts", str(game)]) == 0
    assert compile_strictly(game / "src") == {("bad.ts", line) for line in range(2, 7)}

    module = exported_values(game / "src/out/packs.js")
    size = {path.name: path.stat().st_size for path in (game / "public").iterdir()}
    assert module["assets"]["hero.glb"] == {
        "url": "/static/hero.glb",
        "kind": "model",
        "bytes": size["hero.glb"],
        "clips": ["Slide", "Rise", "animation_2"],
        "nodes": ["The_Scene", "mesh_0", "ArmL", "ArmL_1", "sword", "sword_1"],
    }
    assert module["packs"]["boot"] == {
        "moment": "game",
        "bytes": size["hero.glb"] + size["hit.wav"],
        "assets": ["hero.glb", "hit.wav"],
        "urls": ["/static/hero.glb", "/static/hit.wav"],
    }
    assert module["assets"]["a.glb"]["bytes"] == size["a.glb"] + size["wood.png"]
    assert module["packs"]["props"]["bytes"] == 2 * size["a.glb"] + size["wood.png"]
    assert module["assets"]["odd.glb"]["clips"][2:] == HOSTILE
    assert all(module["packs"][name]["assets"] == ["odd.glb", name] for name in HOSTILE)
    assert all(module["assets"][name]["url"] == f"/static/{name}" for name in HOSTILE)


def test_other_sizes_are_advice_and_other_names_fail(game, capsys):
    export = ["export", "ts", str(game)]
    main(export)
    assert check(game, capsys) == (0, [])
    write_files(game, {"public/hit.wav": tone(0.2)})
    status, advice = check(game, capsys)
    assert (status, [each["code"] for each in advice]) == (0, ["export-sizes"])
    assert [main([*export, "--check"]), main(export), main([*export, "--check"])] == [1, 0, 0]
    write_files(game, {"public/hero.glb": hero().glb().replace(b"Slide", b"Glide")})
    status, advice = check(game, capsys)
    assert (status, [each["code"] for each in advice]) == (1, ["export-out-of-date"])


def test_a_formatter_does_not_make_it_out_of_date(game):
    main(["export", "ts", str(game)])
    path = game / "src/packs.ts"
    path.write_text(path.read_text().replace('"boot":', "boot:").replace('"', "'").replace(";", ""))
    assert main(["export", "ts", str(game), "--check"]) == 0


def test_json_gives_served_urls(game):
    main(["export", "json", str(game)])
    packs = json.loads((game / "packs.json").read_text())["packs"]
    assert packs["props"]["assets"] == ["/static/a.glb", "/static/b.glb"]


def test_it_never_lands_in_the_served_folder(game):
    write_files(game, {"packs.toml": PACKS.replace('"public"', '"src"')})
    assert main(["export", "ts", str(game)]) == 0
    assert [path.relative_to(game).as_posix() for path in game.rglob("packs.ts")] == ["packs.ts"]


def test_one_elsewhere_is_found_again_but_not_a_built_copy(game):
    for place in ("src/made/levels.ts", "dist/packs.ts"):
        main(["export", "ts", str(game), "-o", str(game / place)])
    write_files(game, {"packs.toml": PACKS + "[packs.more]\n"})
    main(["export", "ts", str(game)])
    assert [path.name for path in game.rglob("*.ts") if '"more"' in path.read_text()] == ["levels.ts"]


def test_a_hand_written_module_and_a_rocco_game_are_refused(game):
    assert main(["export", "ts", str(game), "--target", "rocco"]) == 2
    write_files(game, {"src/packs.ts": "export const packs = {};\n"})
    assert main(["export", "ts", str(game)]) == 2
    assert (game / "src/packs.ts").read_text() == "export const packs = {};\n"
