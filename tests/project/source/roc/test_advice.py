import json

import pytest

from asset_studio.cli.main import main
from asset_studio.jobs.judging import judge_all
from asset_studio.project.location import locate
from asset_studio.project.project import Project
from asset_studio.project.source.roc.advice import name_findings
from tests.support.games import make_game, write_files
from tests.support.gltf import rig

INIT = 'init = |_| [Load({ pack: "cast", assets: ["hero", "walker", "tree", "sound/hit", "broken"] })]\n'
LOADED = """loaded = |model, _, m| {
	{ ..model, ids: { hero: Mesh.resolve(m, "hero"), other: Mesh.resolve(m, "walker") } }
}
"""


def hero():
    gltf = rig(joints=2)
    gltf.json["nodes"][1]["name"], gltf.json["nodes"][2]["name"] = "head", "foot.L"
    gltf.node(1, name="hat")
    gltf.clip("Armature|Walk", (1, "scale", [0], [[1, 1, 1]]))
    return gltf.glb()


@pytest.fixture
def game(tmp_path):
    return write_files(make_game(tmp_path), {"assets/meshes/hero.glb": hero()})


def advice(game, source, judged=True, **modules):
    write_files(game, {"main.roc": INIT + source} | {f"{name}.roc": text for name, text in modules.items()})
    project = Project(locate(game))
    if judged:
        judge_all(project)
    return [
        f"{each.place}: {each.message.split(', so')[0]}. {each.remedy}" for each in name_findings(project)
    ]


@pytest.mark.parametrize(
    ("call", "said"),
    [
        ('Mesh.resolve(m, "tere")', '"tere" is in no pack. Did you mean "tree"?'),
        ('Sound.resolve(m, "hit")', '"hit" is in no pack. Did you mean "sound/hit"?'),
        ('m |> Mesh.resolve("crate")', '"crate" is in no pack. Add it to a pack.'),
        (
            'Mesh.resolve(m, "Crate")',
            '"Crate" is in no pack. Did you mean "crate"? That is in no pack either.',
        ),
        ('Image.resolve(m, "image/logo")', '"image/logo" is in no pack. No asset has that name.'),
        ('Mesh.clip(m, "heor", "Walk")', '"heor" is in no pack. Did you mean "hero"?'),
        ('Mesh.clip(m, "walker", "Sldie")', '"walker" has no clip "Sldie". Did you mean "Slide"?'),
        ('Mesh.clip(m, "hero", "Walk")', '"hero" has no clip "Walk". Did you mean "Armature|Walk"?'),
        ('Mesh.clip(m, "walker", "Jump")', '"walker" has no clip "Jump". The clips are "Slide" and "Rise".'),
        ('Mesh.clip(m, "tree", "Sway")', '"tree" has no clip "Sway". Only a mesh with a skin has clips.'),
        (
            'Mesh.clip(m, model.who, "Rsie")',
            'none of "hero" and "walker" has a clip "Rsie". Did you mean "Rise"?',
        ),
        ('["tree", "tee"].map(|name| Mesh.resolve(m, name))', '"tee" is in no pack.'),
        ('if model.big Mesh.resolve(m, "${"tr"}ea") else 0', '"trea" is in no pack.'),
    ],
)
def test_a_name_that_gives_id_0(game, call, said):
    (found,) = advice(game, f"loaded = |model, _, m| {{ ..model, id: {call} }}\n")
    assert found.startswith(f"main.roc:2: {said}")


@pytest.mark.parametrize(
    "source",
    [
        'loaded = |_, _, m| [Mesh.resolve(m, "tree"), Mesh.clip(m, "walker", "Rise")]',
        'loaded = |_, pack, m| Mesh.resolve(m, "${pack}_wall")',
        'loaded = |_, _, m| Mesh.clip(m, "broken", "Walk")',
        'loaded = |_, _, m| Paths.resolve(m, "nothing") # Mesh.resolve(m, "nothing")',
        'expect Mesh.resolve([], "nothing") == 0',
        'only_tested = |m| Mesh.resolve(m, "nothing")\nexpect only_tested([]) == 0',
        'loaded = |s, _, m| Mesh.clip(m, ["hero", "walker"].get(s.n) ?? "hero",'
        ' ["Armature|Walk", "Rise"].get(s.n) ?? "Rise")',
        'view = |_| Attach({ draw: 7, joint: "joint0" }, [])',
        LOADED + "step = |s| { ..s, ids: { hero: s.ids.other } }\n"
        'view = |s| [Draw({ id: 1, mesh: s.ids.hero }), Attach({ draw: 1, joint: "joint0" }, [])]',
    ],
)
def test_what_is_right_or_cannot_be_told_gets_no_advice(game, source):
    assert advice(game, source) == []


def test_joints_and_feet_are_held_against_the_mesh_of_their_draw(game):
    source = """hero_id = 1
hat = Attach({ draw: hero_id, joint: "hat" }, [])
view = |model| [
	Draw({ ..Draw.default, id: hero_id, mesh: model.ids.hero, ground: { feet: [
		"foot.L",
		"foot.R",
	] } }),
	Draw({ ..Draw.default, id: 2, mesh: model.ids.other }),
	Attach({ draw: 1, joint: "head" }, [hat]),
	Attach({ draw: 2, joint: "head" }, []),
	Attach({ draw: model.target, joint: "hed" }, []),
]
"""
    assert advice(game, source + LOADED) == [
        'main.roc:3: "hero" has no joint "hat". The joints are "head" and "foot.L".',
        'main.roc:7: "hero" has no joint "foot.R". Did you mean "foot.L"?',
        'main.roc:11: "walker" has no joint "head". The joints are "joint0".',
        'main.roc:12: none of "hero" and "walker" has a joint "hed". Did you mean "head"?',
    ]
    assert advice(game, source + LOADED, judged=False) == []


def test_a_name_is_followed_through_modules_aliases_and_helpers(game):
    noises = """import pf.Sound as S
Noises := [].{
	find = |m| {
		id = |name| S.resolve(m, "sound/${name}")
		{ hit: id("hit"), miss: id("hti") }
	}
}
"""
    found = advice(
        game, "import Noises\nloaded = |_, _, m| Noises.find(m)\nexpect loaded(0, 0, [])", Noises=noises
    )
    assert found == ['Noises.roc:4: "sound/hti" is in no pack. Did you mean "sound/hit"?']


@pytest.mark.parametrize(("name", "status"), [("hero", 0), ("primitive/cube", 0), ("heor", 1)])
def test_with_no_packs_file_a_load_of_what_is_not_there_fails(tmp_path, capsys, name, status):
    source = f'\ninit = |_| [Load({{ pack: "cast", assets: ["{name}"] }})]\n'
    write_files(tmp_path, {"main.roc": source, "assets/meshes/hero.glb": hero()})
    assert main(["check", str(tmp_path)]) == status
    assert ('main.roc:2: pack "cast" lists "heor"' in capsys.readouterr().out) == bool(status)


def test_check_gives_it_as_advice(game, capsys):
    write_files(game, {"packs.toml": '[packs.cast]\nassets = ["walker"]\n'})
    write_files(game, {"main.roc": 'loaded = |_, _, m| Mesh.clip(m, "walker", "Sldie")\n'})
    assert main(["check", str(game), "--packed-only", "--json"]) == 0
    (found,) = [each for each in json.loads(capsys.readouterr().out)["advice"] if "roc" in each["code"]]
    assert found["code"] == "roc-unknown-clip"
    assert all(part in found["message"] for part in ("main.roc:1", '"Sldie"', 'Did you mean "Slide"?'))
