"""Faults that showed on Windows or macOS. Where this system lacks the cause, it is imitated."""

import functools
import http.server
import io
import json
import os
import shutil
import ssl
import subprocess
import sys
import threading
import time
import zipfile
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
import truststore

from asset_studio.cli.main import main
from asset_studio.core.errors import AssetError
from asset_studio.core.files import write_atomic
from asset_studio.core.http import HttpSource
from asset_studio.core.sources import FolderSource, ZipSource
from asset_studio.project.location import locate
from asset_studio.project.store.originals import Delete, Move, Store, Write
from tests.support.folders import read_tree
from tests.support.games import make_game, write_files
from tests.support.gltf import box, tri
from tests.support.systems import hold_open, ignore_case


@pytest.mark.parametrize("normals", [True, False], ids=["renamed", "repaired too"])
def test_a_repair_changes_a_suffix_on_a_disk_that_ignores_case(normals, tmp_path, monkeypatch):
    game = write_files(tmp_path / "game", {"assets/meshes/crystal.GLB": tri(normals=normals).glb()})
    before = read_tree(game / "assets")
    ignore_case(monkeypatch, game)
    assert (game / "assets/meshes/CRYSTAL.glb").exists()
    assert main(["fix", str(game)]) == 0
    assert [each.name for each in (game / "assets/meshes").iterdir()] == ["crystal.glb"]
    assert main(["check", str(game)]) == 0
    assert main(["fix", str(game), "--undo"]) == 0
    assert read_tree(game / "assets") == before


def test_a_new_file_outlives_the_removal_of_its_other_spelling(tmp_path, monkeypatch):
    game = write_files(tmp_path / "game", {"assets/sound/hit.WAV": b"old"})
    ignore_case(monkeypatch, game)
    changes = [Write("sound/hit.wav", b"new"), Delete("sound/hit.WAV")]
    undo = Store(locate(game)).edit("import", "Import", changes).apply()
    assert read_tree(game / "assets/sound") == {"hit.wav": b"new"}
    redo = undo.apply()
    assert read_tree(game / "assets/sound") == {"hit.WAV": b"old"}
    redo.apply()
    assert read_tree(game / "assets/sound") == {"hit.wav": b"new"}


CHANGES = [(Write("a", b"new"), {"a": b"new"}), (Delete("a"), {}), (Move("a", "b"), {"b": b"old"})]


@pytest.mark.parametrize(("change", "after"), CHANGES)
def test_a_change_waits_for_a_file_that_is_open_for_a_moment(change, after, tmp_path, monkeypatch):
    game = write_files(tmp_path / "game", {"assets/a": b"old"})
    hold_open(monkeypatch, game / "assets/a", tries=3)
    Store(locate(game)).edit("fix", "Repair", [change]).apply()
    assert read_tree(game / "assets") == after


@pytest.mark.parametrize("change", [change for change, _ in CHANGES])
def test_a_file_that_stays_open_is_named_as_open_and_nothing_changes(change, tmp_path, monkeypatch):
    game = write_files(tmp_path / "game", {"assets/a": b"old"})
    hold_open(monkeypatch, game / "assets/a", tries=99)
    with pytest.raises(AssetError, match="assets/a: it cannot be written: another program has it open"):
        Store(locate(game)).edit("fix", "Repair", [Write("0", b"first"), change]).apply()
    assert read_tree(game / "assets") == {"a": b"old"}


def test_a_save_outlasts_a_reader(tmp_path, monkeypatch):
    file = write_files(tmp_path, {"packs.toml": b"old"}) / "packs.toml"
    if os.name == "nt":
        threading.Timer(0.2, file.open("rb").close).start()
    else:
        hold_open(monkeypatch, file, tries=3)
    write_atomic(file, b"new")
    assert file.read_bytes() == b"new"


def zipped(file, **members):
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return file


def test_a_zip_is_not_held_open_and_says_when_it_was_replaced(tmp_path):
    source = ZipSource(file := zipped(tmp_path / "kit.zip", a=b"same", b=b"old"))
    assert source.read("b") == b"old"
    if os.name != "nt":  # where the rename below is the proof
        assert str(file) not in [each.path for each in psutil.Process().open_files()]
    zipped(tmp_path / "new.zip", a=b"same", b=b"newer").replace(file)
    assert source.read("a") == b"same"
    with pytest.raises(AssetError, match="was replaced"):
        source.read("b")
    assert ZipSource(file).read("b") == b"newer"


def test_an_edit_that_keeps_size_and_date_changes_the_stamp(tmp_path):
    file = write_files(tmp_path, {"a": b"old"}) / "a"
    stamp, status = FolderSource(tmp_path).stamp("a"), file.stat()
    time.sleep(0.05)  # past the disk's clock tick
    assert FolderSource(tmp_path).stamp("a") == stamp
    file.write_bytes(b"new")
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert FolderSource(tmp_path).stamp("a") != stamp


def test_a_printed_export_is_the_file_byte_for_byte_in_any_code_page(tmp_path):
    packs = '[packs.a]\nassets = ["é木"]\n'.encode()
    game = write_files(tmp_path / "game", {"assets/meshes/é木.glb": box().glb(), "packs.toml": packs})
    command = [sys.executable, "-m", "asset_studio", "export", "roc", game, "-o", "-"]
    printed = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert main(["export", "roc", str(game), "-o", f"{tmp_path / 'out'}{os.sep}"]) == 0
    assert printed.stdout == (tmp_path / "out/Packs.roc").read_bytes()
    assert "é木".encode() in printed.stdout


def test_a_last_backslash_names_a_folder(tmp_path):
    game = make_game(tmp_path, '[packs.a]\nassets = ["tree"]')
    assert main(["export", "roc", str(game), "-o", f"{tmp_path / 'out'}\\"]) == 0
    assert len(list(tmp_path.glob("out*/Packs.roc"))) == 1


def test_wildcards_are_expanded_where_the_shell_leaves_them(tmp_path, capsys):
    kit = write_files(tmp_path / "kit [v2]", {f"{name}.glb": box().glb() for name in ("a", "b", "cc")})
    game = make_game(tmp_path)
    assert main(["import", str(kit / "?.glb"), "--into", str(game), "--json"]) == 0
    assert [each["name"] for each in json.loads(capsys.readouterr().out)["assets"]] == ["a", "b"]
    assert main(["render", str(kit / "*.glb"), "-o", str(tmp_path / "out"), "--size", "16"]) == 0
    assert sorted(read_tree(tmp_path / "out")) == ["a.png", "b.png", "cc.png"]
    assert main(["render", str(kit / "*.fbx"), "-o", str(tmp_path / "out")]) == 2
    assert "*.fbx" in capsys.readouterr().err


@pytest.mark.parametrize("terminal", [True, False])
def test_a_windows_console_is_asked_to_obey_colour_codes(terminal, tmp_path, monkeypatch):
    asked = []
    colorama = SimpleNamespace(just_fix_windows_console=lambda: asked.append(True))
    monkeypatch.setitem(sys.modules, "colorama", colorama)
    windows = SimpleNamespace(platform="win32", stdout=io.StringIO(), stderr=io.StringIO())
    windows.stdout.isatty = lambda: terminal
    monkeypatch.setattr("asset_studio.cli.main.sys", windows)
    assert main(["list", str(make_game(tmp_path))]) == 0
    assert bool(asked) == terminal


@pytest.mark.slow
def test_a_worker_asks_to_stay_out_of_the_dock_before_qt_starts():
    script = """
import os, sys
from PySide6 import QtGui
from asset_studio.ui.offscreen import QtContext
class Application:
    instance = lambda: None
    def __init__(self, _):
        print(os.environ["QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM"])
        sys.exit()
QtGui.QGuiApplication = Application
QtContext()
"""
    environment = os.environ | {"QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM": ""}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=environment)
    assert done.stdout.strip() == "1", done.stderr


@pytest.mark.slow
@pytest.mark.skipif(os.name != "nt", reason="only there does Qt carry an OpenGL of its own")
def test_a_windows_with_no_driver_draws_with_the_opengl_that_qt_carries():
    script = """
import ctypes, os
os.environ["QT_OPENGL"] = "software"
from asset_studio.ui.offscreen import open_headless
from tests.support.gltf import box
from tests.support.pictures import item
with open_headless() as headless:
    assert ctypes.windll.kernel32.GetModuleHandleW("opengl32sw.dll")
    assert headless.portrait(item(box()).prepared.model, (64, 64))[32, 32, 3] == 255
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=Path(__file__).parents[1], capture_output=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_https_trusts_what_the_system_trusts_and_no_more(tmp_path, monkeypatch):
    pem = write_files(tmp_path, {"a": b"data"}) / "server.pem"
    key = tmp_path / "server.key"
    monkeypatch.setenv("OPENSSL_CONF", os.devnull)
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    made = subprocess.run(["openssl", *request.split(), "-keyout", key, "-out", pem], capture_output=True)
    assert not made.returncode, made.stderr
    served = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    served.load_cert_chain(pem, key)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.socket = served.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        source = HttpSource(f"https://127.0.0.1:{server.server_port}")
        with pytest.raises(AssetError, match="the request failed"):
            source.read("a")
        # A root that the system's store has, and Python's own does not.
        monkeypatch.setattr(truststore, "SSLContext", lambda _: ssl.create_default_context(cafile=pem))
        assert source.read("a") == b"data"
        server.shutdown()
