import configparser
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the scripts are for Linux")


@pytest.fixture
def bootstrap():
    spec = importlib.util.spec_from_file_location("bootstrap", ROOT / "packaging" / "bootstrap.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def bare_machine(tmp_path, monkeypatch, bootstrap):
    """Its only programs are an ldconfig that lacks one library, and an apt-get that notes its arguments."""
    known = " ".join(name for name in bootstrap.LIBRARIES if "cursor" not in name)
    for name, line in (("ldconfig", f"echo {known}"), ("apt-get", f'echo "$@" >> {tmp_path}/calls')):
        (tmp_path / name).write_text(f"#!/bin/sh\n{line}\n")
        (tmp_path / name).chmod(0o755)
    (tmp_path / "env").symlink_to("/usr/bin/env")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(bootstrap, "install_project", lambda purpose: None)
    return tmp_path / "calls"


def test_root_installs_only_what_is_missing(bootstrap, bare_machine, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 0)
    bootstrap.set_up("test")
    assert bare_machine.read_text().splitlines() == [
        "update -qq",
        "install -y --no-install-recommends libxcb-cursor0 xvfb xauth -qq",
    ]


def test_without_the_right_it_gives_the_line(bootstrap, bare_machine, monkeypatch, capsys):
    line = "sudo apt-get update && sudo apt-get install -y --no-install-recommends libxcb-cursor0\n"
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setenv("DISPLAY", ":7")
    with pytest.raises(bootstrap.SetupError, match=line):
        bootstrap.set_up("run")
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    bootstrap.set_up("run")  # with no window to open, the commands still work
    assert line in capsys.readouterr().err
    assert not bare_machine.exists()


def test_a_python_without_venv_is_mended_by_the_same_line(bootstrap, bare_machine, monkeypatch, tmp_path):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setitem(sys.modules, "ensurepip", None)
    monkeypatch.setattr(bootstrap, "VENV", tmp_path / ".venv")
    with pytest.raises(bootstrap.SetupError, match=r"libxcb-cursor0 python3\.\d+-venv"):
        bootstrap.set_up("run")


def test_the_desktop_entry_starts_the_named_program_and_finds_its_icon(tmp_path):
    program = tmp_path / "my $apps" / "asset-studio"
    program.parent.mkdir()
    program.touch(0o755)
    environment = {**os.environ, "XDG_DATA_HOME": str(tmp_path)}
    subprocess.run([ROOT / "packaging" / "install-desktop-entry", program], env=environment, check=True)
    file = configparser.ConfigParser(interpolation=None)
    file.read(tmp_path / "applications" / "asset-studio.desktop")
    entry = file["Desktop Entry"]
    assert entry["Exec"] == rf'"{tmp_path}/my \\$apps/asset-studio" %f'
    assert (tmp_path / "icons/hicolor/scalable/apps" / f"{entry['Icon']}.svg").is_file()
