"""Browse, preview, pack and repair a game's assets, and see what its engine will do with them."""

import argparse
import gc
from pathlib import Path
from typing import TYPE_CHECKING

from asset_studio.cli.options import add_packs, add_target
from asset_studio.ui.display import display_problem
from asset_studio.ui.layouts.table import LAYOUTS

if TYPE_CHECKING:
    from asset_studio.project.opening import Opening

EXAMPLES = """
asset-studio                        opens the game here, else the sample game
asset-studio my-game --select Fox
asset-studio my-game --layout packs
asset-studio downloads/kit.zip
asset-studio my-game --select Fox --screenshot fox.png
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = "a game folder, any folder, a zip, a URL or one file (default: the game here, else the sample)"
    parser.add_argument("game", metavar="GAME_OR_FILE", nargs="?", help=about)
    parser.add_argument("--select", metavar="NAME", help="the asset to show first")
    parser.add_argument(
        "--layout",
        choices=list(LAYOUTS),
        help="the layout to open in (default: the last; browse for no game)",
    )
    parser.add_argument(
        "--screenshot", metavar="OUT.png", type=Path, help="save the window once idle, and quit"
    )
    add_packs(parser)
    add_target(parser)


def run(args: argparse.Namespace) -> int:
    gc.set_threshold(1_000_000)  # until the window is up: what the start makes, it keeps
    from asset_studio.project.opening import open_game

    opening = open_game(args.game, args.packs, args.target, args.select)
    if problem := display_problem():
        return _without_window(opening, problem, args)
    from asset_studio.ui.app import run_window

    return run_window(
        opening, args.screenshot, lambda problem: _without_window(opening, problem, args), args.layout
    )


def _without_window(opening: "Opening", problem: str, args: argparse.Namespace) -> int:
    from asset_studio.cli.no_window import without_window

    return without_window(opening, problem, args)
