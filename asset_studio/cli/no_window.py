"""What the program prints when its window cannot open."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from asset_studio.cli.check import print_report
from asset_studio.cli.main import PROGRAM
from asset_studio.cli.output import say, warn
from asset_studio.core.errors import AssetError
from asset_studio.core.folders import data_folder
from asset_studio.project.opening import Opening
from asset_studio.targets.verdict import Kind

LAUNCHER_VARIABLE = "ASSET_STUDIO_LAUNCHER"
"""A script that starts the program puts its own name here."""


def without_window(opening: Opening, problem: str, args: argparse.Namespace) -> int:
    project = opening.project
    warn(f"The window cannot open: {problem}. Here is what the check command finds.")
    if project.packs.error:
        raise project.packs.error
    fails = print_report(project, concludes=False)
    program, game = _program(), args.game or str(project.location.game or project.location.root)
    flags = [
        word for flag in ("packs", "target") if (to := getattr(args, flag)) for word in (f"--{flag}", to)
    ]
    if fails and project.location.game and project.location.game.parent == data_folder():
        _suggest(
            "This is the sample game, and its faults are there to be repaired. To see how:",
            [*program, "fix", game, *flags, "--dry-run"],
        )
    if mesh := _mesh_to_draw(opening):
        _suggest("To draw a model, which needs no display:", [*program, "render", mesh, "-o", "picture.png"])
    window = [*program, *([args.game] if args.game else []), *flags, "--screenshot", "window.png"]
    if shutil.which("xvfb-run"):
        _suggest("To get a picture of the window:", ["xvfb-run", "-a", *window])
    if args.screenshot:
        remedy = "Run the command under xvfb-run, which is in the xvfb package."
        raise AssetError("no-display", "it was not saved", remedy, str(args.screenshot))
    return 0


def _suggest(purpose: str, command: list[str]) -> None:
    say()
    say(purpose)
    say(f"  {subprocess.list2cmdline(command) if os.name == 'nt' else shlex.join(command)}")


def _program() -> list[str]:
    """The words that start it again. Its plain name does so only if it is on the PATH."""
    started = os.environ.get(LAUNCHER_VARIABLE) or sys.argv[0]
    if Path(started).suffix == ".py" or not os.path.lexists(started):
        return [sys.executable, "-m", "asset_studio"]
    if (on_path := shutil.which(PROGRAM)) and Path(on_path).samefile(started):
        return [PROGRAM]
    return [started if os.sep in started else f".{os.sep}{started}"]


def _mesh_to_draw(opening: Opening) -> str | None:
    """The one that the window would show, else one that loads. `render` reads no zip or URL."""
    catalogue, location = opening.project.catalogue, opening.project.location
    if location.assets_folder is None:
        return None
    meshes = [
        each
        for each in catalogue.assets
        if each.kind is Kind.MESH and (verdict := catalogue.verdict(each.name)) and verdict.loads
    ]
    mesh = next((each for each in meshes if each.name == opening.select), meshes[0] if meshes else None)
    return f"{location.root.rstrip('/')}/{mesh.path}" if mesh else None
