"""The program as a whole, in a process of its own."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import PIL.Image
import psutil
import pytest

from asset_studio import __version__
from asset_studio.cli.main import COMMANDS, main, windowed
from asset_studio.cli.output import print_json
from tests.support.folders import forbid_listing
from tests.support.games import make_game, write_files
from tests.support.gltf import tri
from tests.support.systems import on_linux, on_posix

pytestmark = pytest.mark.slow

PROGRAM = [sys.executable, "-m", "asset_studio"]
TOO_LONG = "x" * 300 if os.name == "nt" else "file name too long"  # Windows has other words for it


def run(*arguments, **variables):
    environment = {key: value for key, value in (os.environ | variables).items() if value is not None}
    return subprocess.run([*PROGRAM, *map(str, arguments)], capture_output=True, text=True, env=environment)


@pytest.mark.parametrize("command", [[], *([name] for name in COMMANDS)])
def test_every_help_has_examples(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command, "--help"])
    assert " ".join(["asset-studio", *command]) in capsys.readouterr().out.partition("examples:")[2]


def test_the_version():
    assert run("--version").stdout == f"asset-studio {__version__}\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["list", "gone"], "gone: it does not exist"),
        (["check"], "no assets folder"),
        (["chekc"], 'Did you mean "check"'),
        (["chekc", "game", "--json"], 'Did you mean "check"'),
        (["inspect", "x" * 300], TOO_LONG),
        (["render", "game/assets/meshes/tree.glb", "-o", f"{'x' * 300}.png"], TOO_LONG),
        (["export", "json", "game", "-o", "-", "--check"], "cannot go with --check"),
        (["check", "game", "--packs", "gone.toml"], "gone.toml: it does not exist"),
        (["inspect", "gone.glb"], "gone.glb: it does not exist"),
    ],
)
def test_a_path_that_cannot_be_read_is_status_2(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(make_game(tmp_path).parent)
    assert main(arguments) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("command", ["list", "check", "simulate", "inspect", "fix"])
def test_a_command_imports_no_qt(command, tmp_path):
    game = make_game(tmp_path, '[packs.a]\nassets = ["tree"]')
    arguments = {"simulate": [game, "load a"], "inspect": [game / "assets/meshes/tree.glb"]}.get(
        command, [game]
    )
    imports = run(command, *arguments, PYTHONPROFILEIMPORTTIME="1").stderr
    assert "numpy" in imports
    assert "PySide6" not in imports


def test_colour_is_for_terminals_and_names_cannot_steer_one(tmp_path):
    pty = pytest.importorskip("pty")
    game = make_game(tmp_path)
    write_files(game, {"assets/meshes/\x1b[2Jx.glb": b""})
    assert "\x1b" not in run("check", game).stdout
    reader, writer = pty.openpty()
    subprocess.run(
        [*PROGRAM, "check", game], stdout=writer, env=os.environ | {"TERM": "xterm", "NO_COLOR": ""}
    )
    shown = os.read(reader, 2**16).decode()
    assert "\x1b[31m" in shown
    assert "\\x1b[2Jx" in shown


def test_json_holds_no_nan(capsys):
    print_json({"box": [float("nan"), float("inf"), 1]})
    assert json.loads(capsys.readouterr().out) == {"box": [None, None, 1]}


@on_posix
def test_a_closed_pipe_ends_a_command_quietly(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "list", make_game(tmp_path)], stdout=writer, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


@pytest.mark.parametrize("unbuffered", ["", "1"])
@on_linux
def test_output_to_a_full_disk_is_one_line_and_status_2(unbuffered, tmp_path):
    with Path("/dev/full").open("w") as full:
        command, environment = (
            [*PROGRAM, "list", make_game(tmp_path)],
            os.environ | {"PYTHONUNBUFFERED": unbuffered},
        )
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, env=environment)
    assert (done.returncode, done.stderr) == (2, "error: no space left on device.\n")


def test_a_command_with_no_console_still_gives_its_status(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    assert main(["check", str(make_game(tmp_path))]) == 1
    sys.stdout.close()


@pytest.mark.parametrize(("locked", "status"), [("assets", 2), ("meshes", 0)])
def test_a_folder_that_may_not_be_read_is_named(locked, status, tmp_path, monkeypatch, capsys):
    game = make_game(tmp_path)
    forbid_listing(monkeypatch, locked)
    assert main(["list", str(game)]) == status
    assert re.search(f"{locked}: .*permission denied", capsys.readouterr().err)


@pytest.mark.parametrize("command", [["check"], []], ids=["check", "window"])
@on_posix
def test_ctrl_c_in_mid_work_is_quiet_and_leaves_no_process(command, tmp_path):
    meshes = {f"assets/meshes/m{at}.glb": tri([[0, 0, at], [1, 0, 0], [0, 1, 0]]).glb() for at in range(4000)}
    game = write_files(tmp_path, meshes)
    process = psutil.Popen(
        [*PROGRAM, *command, game], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, process_group=0
    )
    while process.poll() is None and not process.children() and process.cpu_times().user < 0.6:
        time.sleep(0.01)
    while not command and process.poll() is None and len(process.children()) < 2:
        time.sleep(0.01)
    workers = process.children(recursive=True)
    os.killpg(process.pid, signal.SIGINT)
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == 130
    assert b"Traceback" not in errors and b"KeyboardInterrupt" not in errors, errors.decode()
    assert [each for each in psutil.wait_procs(workers, timeout=10)[1] if each.status() != "zombie"] == []


@on_linux
@pytest.mark.parametrize("display", [None, ":4242"], ids=["unset", "dead"])
def test_with_no_display_the_report_is_printed_in_place_of_the_window(display, tmp_path):
    done = run(make_game(tmp_path), DISPLAY=display, WAYLAND_DISPLAY=None, QT_QPA_PLATFORM=None)
    assert done.returncode == 0
    assert "The window cannot open" in done.stderr
    for expected in ("has no NORMAL", "-m asset_studio render", "xvfb-run"):
        assert expected in done.stdout


@on_linux
def test_with_no_display_each_command_that_the_sample_suggests_works_as_printed(tmp_path):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {key: value for key, value in os.environ.items() if key not in unset}
    environment |= {"PATH": os.defpath, "ASSET_STUDIO_HOME": str(tmp_path / "my home")}
    launcher = (Path(__file__).parents[2] / "packaging/run").read_text()
    launcher = re.sub(r".*bootstrap.*\n", "", launcher).replace(
        '"$root/.venv/bin/asset-studio"', shlex.join(PROGRAM)
    )
    write_files(tmp_path, {"packaging/run": launcher})
    (tmp_path / "packaging/run").chmod(0o755)

    def shell(line):
        done = subprocess.run(line, shell=True, capture_output=True, text=True, env=environment, cwd=tmp_path)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    said = shell("packaging/run")
    assert "The check failed" not in said and "sample game" in said
    commands = [line for line in said.splitlines() if "packaging/run" in line]
    assert len(commands) == 3
    for command in commands:
        shell(command)
    assert sorted(each.name for each in tmp_path.glob("*.png")) == ["picture.png", "window.png"]


def test_a_start_from_an_icon_shows_what_stopped_it(monkeypatch, qapp):
    from PySide6.QtWidgets import QMessageBox

    shown = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: shown.append(box.text()))
    monkeypatch.setattr(sys, "argv", ["asset-studio-window", "gone-game"])
    assert windowed() == 2
    assert len(shown) == 1 and shown[0].startswith("gone-game: it does not exist")


def test_a_screenshot_gives_up_after_a_fault(tmp_path):
    broken = "from asset_studio.render.renderer import Renderer; del Renderer.draw"
    script = f"{broken}; from asset_studio.cli.main import main; raise SystemExit(main())"
    arguments = [make_game(tmp_path), "--select", "tree", "--screenshot", tmp_path / "out.png"]
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True)
    assert (done.returncode, (tmp_path / "out.png").exists()) == (1, False)
    assert "AttributeError" in done.stderr


def test_a_screenshot_of_the_sample_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    done = run("--screenshot", "out.png")
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr
    with PIL.Image.open("out.png") as picture:
        viewport = picture.crop((400, 150, 900, 500))
        assert len(set(viewport.convert("RGB").tobytes())) > 200
