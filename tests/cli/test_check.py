import json
import shutil
import socket
import subprocess
import sys

import pytest

from asset_studio.cli.main import main
from tests.support.games import make_game, tone, write_files

GOOD = """
[packs.forest]
assets = ["tree", "walker", "sky/day", "sound/hit"]
[packs.cave]
assets = ["crate", "tree"]
"""
WEB = 'target = "web"\n[packs.one]\nassets = ["meshes/flat.glb", "./sound/hit.wav"]\n'


@pytest.fixture
def check(capsys):
    def run(*arguments):
        status = main(["check", *map(str, arguments), "--json"])
        return status, json.loads(capsys.readouterr().out)

    return run


def ids(report):
    return {pack["pack"]: [entry["id"] for entry in pack["entries"]] for pack in report["packs"]}


def codes(report):
    return [each["code"] for each in report["advice"]]


def test_the_report_has_the_documented_shape(tmp_path, check):
    status, report = check(
        make_game(tmp_path, GOOD + '[scenarios.go]\nsteps = [["load cave"], ["load cave"]]')
    )
    assert status == 1
    assert list(report) == [
        *("target", "root", "found", "checked"),
        *("assets", "packs", "download", "scenarios", "advice"),
    ]
    assert [each["name"] for each in report["assets"] if not each["loads"]] == ["broken", "flat"]
    flat = report["assets"][2]
    assert {*flat.pop("advice")[0]} == {"code", "message"}
    assert flat == {
        "name": "flat",
        "kind": "mesh",
        "path": "meshes/flat.glb",
        "loads": False,
        "reason": "a primitive has no NORMAL",
        "notes": [],
        "memory": None,
        "download": {
            "bytes": (tmp_path / "game/assets/meshes/flat.glb").stat().st_size,
            "gzipped": None,
            "files": ["meshes/flat.glb"],
        },
    }
    assert report["packs"][0]["entries"][1] == {
        "name": "walker",
        "id": 5,
        "clips": [{"name": "Slide", "id": 1, "duration": 1.0}, {"name": "Rise", "id": 2, "duration": 2.0}],
    }
    assert report["scenarios"] == [
        {"name": "go", "log": ['pack "cave" is already loaded; ignoring the Load']}
    ]


@pytest.mark.parametrize(("target", "first"), [("rocco", 4), ("rocco-next", 5)])
def test_packed_only_passes_with_each_pack_on_a_fresh_host(tmp_path, check, target, first):
    status, report = check(make_game(tmp_path, GOOD), "--packed-only", "--target", target)
    assert status == 0
    assert [each["name"] for each in report["assets"]] == ["crate", "tree", "walker", "sky/day", "sound/hit"]
    assert ids(report) == {"forest": [first, first + 1, 1, 1], "cave": [first, first + 1]}


@pytest.mark.parametrize(
    ("extra", "status", "code"),
    [
        ('[packs.typo]\nassets = ["Tree"]', 1, "unknown-name"),
        ("[capacity]\nmeshes = 5", 1, "table-full"),
        ("[capacity]\nskies = 1", 1, "bad-capacity"),
        (
            '[capacity]\nmeshes = 6\n[scenarios.s]\nsteps = ["load forest", "load cave", "unload forest"]',
            1,
            "switch-overflow",
        ),
        ('[scenarios.s]\nsteps = ["load nope"]', 1, "unknown-pack"),
        ('[scenarios.s]\nsteps = ["load forest", "unload forest", "load cave"]', 0, "unload-before-load"),
        ('[packs.slip]\nasets = ["tree"]', 0, "packs-unknown-key"),
    ],
)
def test_what_fails_the_check_and_what_is_only_advice(tmp_path, check, extra, status, code):
    found, report = check(make_game(tmp_path, GOOD + extra), "--packed-only")
    assert (found, set(codes(report))) == (status, {code})


def test_an_export_that_is_out_of_date_fails(tmp_path, check, capsys):
    game = make_game(tmp_path, GOOD)
    assert main(["export", "roc", str(game)]) == 0
    capsys.readouterr()
    assert check(game, "--packed-only")[0] == 0
    write_files(game, {"packs.toml": GOOD.replace('"crate", ', "")})
    status, report = check(game, "--packed-only")
    assert (status, codes(report)) == (1, ["export-out-of-date"])


def test_ignored_files_and_startup_lines_are_advice(tmp_path, check):
    files = {"assets/meshes/shed.gltf": "{}", "assets/sound/hit.ogg": tone(format="OGG"), "assets/README": ""}
    _, report = check(write_files(make_game(tmp_path), files))
    assert codes(report) == ["scan", "wrong-format", "shadowed-sound"]


@pytest.fixture(params=["folder", "zip", "url"])
def shipped(request, tmp_path, serve):
    """The game's assets as a build would ship them."""
    assets = make_game(tmp_path) / "assets"
    if request.param == "zip":
        return shutil.make_archive(tmp_path / "build", "zip", assets)
    return serve(assets) if request.param == "url" else assets


def test_a_web_build_is_whole(tmp_path, check, shipped):
    packs = write_files(tmp_path, {"web.toml": WEB}) / "web.toml"
    status, report = check(shipped, "--packs", packs, "--packed-only")
    assert status == 0
    assert [each["path"] for each in report["assets"]] == ["meshes/flat.glb", "sound/hit.wav"]
    entry = report["packs"][0]["entries"][0]
    assert list(entry) == ["name", "url", "clips"]
    assert entry["url"] == str(shipped).replace("\\", "/").removesuffix("/") + "/meshes/flat.glb"


@pytest.mark.parametrize("path", ["meshes/gone.glb", "meshes/broken.glb", "../x.png"])
def test_a_web_build_is_not_whole(tmp_path, check, shipped, path):
    packs = write_files(tmp_path, {"web.toml": WEB.replace("./sound/hit.wav", path)}) / "web.toml"
    status, report = check(shipped, "--packs", packs, "--packed-only")
    (line,) = report["packs"][0]["log"]
    assert status == 1 and f'names "{path}"' in line


def test_a_rocco_build_gets_the_same_ids_from_any_root(tmp_path, check, shipped):
    packs = (
        write_files(tmp_path, {"p.toml": GOOD + '[packs.bad]\nassets = ["gone", "flat", "../x"]'}) / "p.toml"
    )
    status, report = check(shipped, "--packs", packs, "--packed-only")
    assert (status, ids(report)) == (1, {"forest": [4, 5, 1, 1], "cave": [4, 5], "bad": [0, 0, 0]})
    assert "which is not in" in report["packs"][2]["log"][0]


def test_a_root_or_a_packs_file_that_cannot_be_read_is_status_2(tmp_path, capsys, serve):
    game = make_game(tmp_path, WEB)
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        assert (
            main(
                [
                    "check",
                    f"http://127.0.0.1:{unheard.getsockname()[1]}/",
                    "--packs",
                    str(game / "packs.toml"),
                ]
            )
            == 2
        )
    assert main(["check", serve(game)]) == 2
    assert main(["check", str(tmp_path / "nowhere")]) == 2
    assert main(["check", str(write_files(game, {"packs.toml": "format = 1\n[packs"}))]) == 2
    output = capsys.readouterr()
    assert not output.out and "line 2" in output.err


def test_the_report_for_people_keeps_names_as_text(tmp_path, capsys):
    game = make_game(tmp_path, '[packs."<b>x</b>\\u001b[2J"]\nassets = ["Tree", "${x}"]')
    assert main(["check", str(game)]) == 1
    output = capsys.readouterr().out
    assert "\x1b" not in output
    for expected in (
        "<b>x</b>\\x1b[2J: ${x}",
        'Did you mean "tree"?',
        "5 load, 0 load with notes, 2 get id 0",
    ):
        assert expected in output


def test_a_check_imports_nothing_heavy(tmp_path):
    script = "import sys; from asset_studio.cli.main import main; main(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", script, "check", make_game(tmp_path, GOOD)]
    modules = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert "asset_studio.jobs.check" in modules
    assert not modules & {
        "PySide6",
        "OpenGL",
        "rapidfuzz",
        "asset_studio.project.packs.writer",
        "asset_studio.core.appearance",
    }


def test_the_corpus_has_nine_meshes_that_rocco_refuses(corpus, check):
    status, report = check(corpus / "game")
    assert (status, sum(not each["loads"] for each in report["assets"])) == (1, 9)
