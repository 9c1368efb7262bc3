"""Sets a checkout up for `packaging/run`, `test` or `bench`: system libraries, then `.venv`.

It runs before anything is installed, so it keeps to the standard library, and to syntax that an old
Python can read far enough to say that it is too old. All it prints goes to stderr.
"""

from __future__ import annotations

import compileall
import hashlib
import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
LOCK = ROOT / "requirements.lock"
OLDEST_PYTHON = (3, 11)
EXTRAS = {"run": "", "test": "[dev]", "bench": "[dev,bench]"}
"""For each purpose, from the least to the most."""

# What Qt's wheels and software GL load from the system, and the Debian package that brings each.
LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libEGL_mesa.so.0": "libegl-mesa0",
    "libGL.so.1": "libgl1",
    "libGLX_mesa.so.0": "libglx-mesa0",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
TEST_PROGRAMS = {"Xvfb": "xvfb", "xauth": "xauth"}
BENCH_PROGRAMS = {"node": "nodejs", "npm": "npm", "chromium": "chromium"}


class SetupError(Exception):
    """Set-up cannot go on; the message says what to do."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def succeeds(*command: str | Path) -> bool:
    """Runs a command, with its output on stderr so that the app's own output stays clean."""
    return subprocess.run([str(part) for part in command], stdout=sys.stderr, check=False).returncode == 0


def missing_packages(testing: bool) -> list[str]:
    """The Debian packages that the window, and the tests if asked, lack on this machine."""
    ldconfig = shutil.which("ldconfig") or shutil.which("ldconfig", path="/sbin:/usr/sbin")
    if sys.platform != "linux" or ldconfig is None:
        return []
    known = subprocess.run([ldconfig, "-p"], capture_output=True, text=True, check=False).stdout.split()
    packages = [package for library, package in LIBRARIES.items() if library not in known]
    if "libglx-mesa0" in packages:
        packages.append("libgl1-mesa-dri")
    if not any(Path("/usr/share/fonts").rglob("*.[ot]t[fc]")):
        packages.append("fonts-dejavu-core")
    if testing:
        packages += [package for program, package in TEST_PROGRAMS.items() if not shutil.which(program)]
    return packages


def root_prefix() -> list[str] | None:
    """What to put before a command to run it as root, or None without the right to."""
    if os.geteuid() == 0:
        return []
    if not shutil.which("sudo"):
        return None
    # sudo may ask for a password only where someone can type it.
    probe = ["sudo", "true"] if sys.stdin.isatty() else ["sudo", "-n", "true"]
    return ["sudo"] if subprocess.run(probe, capture_output=True, check=False).returncode == 0 else None


def install_packages(packages: list[str]) -> None:
    names = " ".join(packages)
    if not shutil.which("apt-get"):
        raise SetupError(f"Install your system's equivalents of these Debian packages:\n\n    {names}\n")
    say(f"Asset Studio needs these system packages: {names}")
    prefix = root_prefix()
    install = ["apt-get", "install", "-y", "--no-install-recommends", *packages]
    if prefix is not None:
        # One dead source fails the update, though the packages may well come from another.
        succeeds(*prefix, "apt-get", "update", "-qq")
        if succeeds(*prefix, "env", "DEBIAN_FRONTEND=noninteractive", *install, "-qq"):
            return
    cause = "Installing them needs root" if prefix is None else "They did not install"
    line = f"sudo apt-get update && sudo {shlex.join(install)}"
    raise SetupError(f"{cause}. Run this line, then try again:\n\n    {line}\n")


def has_pip() -> bool:
    """False too for an environment that was left half made, or whose Python has gone."""
    python = VENV / "bin" / "python"
    probe = [str(python), "-m", "pip", "--version"]
    return python.exists() and subprocess.run(probe, capture_output=True, check=False).returncode == 0


def make_environment() -> None:
    say(f"Making {VENV}")
    if not succeeds(sys.executable, "-m", "venv", VENV):
        raise SetupError(f"Could not make {VENV}. Delete it if it exists, then try again.")


def install_project(purpose: str) -> None:
    """Installs the pinned packages, unless that was done since the lock file or the project changed."""
    wanted = LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + os.fsencode(ROOT)
    digest = hashlib.sha256(wanted).hexdigest()
    stamps = [VENV / f"ready-to-{each}" for each in list(EXTRAS)[: list(EXTRAS).index(purpose) + 1]]
    python = VENV / "bin" / "python"
    if python.exists() and all(stamp.is_file() and stamp.read_text() == digest for stamp in stamps):
        return
    if not has_pip():
        make_environment()
    say("Installing the Python packages. The first time, this takes a minute or two.")
    project = f"{ROOT}{EXTRAS[purpose]}"
    options = ["--quiet", "--disable-pip-version-check", "--constraint", LOCK]
    if not succeeds(python, "-m", "pip", "install", *options, "--editable", project):
        raise SetupError("The Python packages did not install; pip's message is above.")
    compileall.compile_dir(ROOT / "asset_studio", quiet=2)  # pip leaves an editable package uncompiled
    for stamp in stamps:
        stamp.write_text(digest)


def set_up(purpose: str) -> None:
    if sys.version_info[:2] < OLDEST_PYTHON:
        raise SetupError(
            f"Asset Studio needs Python 3.11 or later, and {sys.executable} is {sys.version.split()[0]}.\n"
            "Name a newer one, for example: PYTHON=python3.11 packaging/run"
        )
    testing = purpose != "run"
    packages = missing_packages(testing)
    # Debian ships the part of venv that brings pip apart from Python.
    if lacks_venv := importlib.util.find_spec("ensurepip") is None and not has_pip():
        packages.append(f"python{sys.version_info.major}.{sys.version_info.minor}-venv")
    try:
        if packages:
            install_packages(packages)
    except SetupError as error:
        if testing or lacks_venv or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
            raise
        say(f"{error}\nGoing on, since only the window and pictures need them.")
    if purpose == "bench" and (
        peers := [name for each, name in BENCH_PROGRAMS.items() if not shutil.which(each)]
    ):
        try:
            install_packages(peers)
        except SetupError as error:
            say(f"{error}\nGoing on, since only some benchmarks need them.")
    install_project(purpose)


if __name__ == "__main__":
    try:
        set_up(sys.argv[1])
    except SetupError as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit(130)
