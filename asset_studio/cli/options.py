"""The arguments that several commands share."""

import argparse
import math
from pathlib import Path
from typing import TYPE_CHECKING

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.files import read_error
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.instance import find_clip
from asset_studio.core.gltf.model import Model
from asset_studio.core.sources import FolderSource, is_url
from asset_studio.project.location import default_game, locate, no_game, root_of_file
from asset_studio.targets.registry import TARGETS, get_target

if TYPE_CHECKING:
    from asset_studio.project.project import Project
    from asset_studio.targets.target import Target


def add_game(parser: argparse.ArgumentParser, optional: bool = True) -> None:
    default = " (default: ROCCO_ASSETS, else ./assets)" if optional else ""
    about = f"a game folder or its assets folder, a zip or a URL{default}"
    parser.add_argument("game", metavar="GAME", nargs="?" if optional else None, help=about)
    add_packs(parser)
    add_target(parser)


def add_packs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--packs", metavar="FILE", help="use this file in place of the game's packs.toml")


def add_target(parser: argparse.ArgumentParser) -> None:
    about = "the engine (default: that of packs.toml, else rocco)"
    parser.add_argument("--target", choices=TARGETS, help=about)


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def add_clip_options(parser: argparse.ArgumentParser) -> None:
    clip = parser.add_mutually_exclusive_group()
    clip.add_argument("--clip", metavar="NAME", help="pose it with the first clip of this name")
    clip.add_argument("--clip-index", metavar="N", type=int, help="pose it with this clip, counting from 0")
    parser.add_argument("--time", metavar="S", type=finite, default=0.0, help="seconds into the clip")


def finite(text: str) -> float:
    value = float(text)
    if not math.isfinite(value):
        raise ValueError(text)
    return value


def chosen_clip(model: Model, args: argparse.Namespace) -> Clip | None:
    which = args.clip if args.clip_index is None else args.clip_index
    return None if which is None else find_clip(model, which)


def chosen_target(assets: Assets, args: argparse.Namespace) -> "Target":
    """That of --target, else that of the game that `assets` lies in."""
    if args.target:
        return get_target(args.target)
    from asset_studio.project.packs.document import PackDocument

    packs = PackDocument(locate(assets.source.root).packs_file)
    if packs.error:
        raise packs.error
    return get_target(packs.state.target)


def open_project(args: argparse.Namespace, *, writes_packs: bool = False) -> "Project":
    """Raises if packs.toml cannot be read. Only a command that writes it may name one that is not there."""
    from asset_studio.project.project import Project

    given = args.game or default_game()
    if given is None:
        raise no_game()
    project = Project(locate(given, args.packs), args.target)
    if project.packs.error:
        raise project.packs.error
    if args.packs and not writes_packs and not project.packs.exists:
        raise AssetError("missing", "it does not exist", "Check the path after --packs.", args.packs)
    return project


def open_file(file: str | Path) -> tuple[Assets, str]:
    """A loader for the folder around `file`, and its path there. Raises if there is nothing of that name."""
    if is_url(str(file)):
        root, _, name = str(file).rpartition("/")
        return Assets(root), name
    try:
        Path(file).stat()
    except (OSError, ValueError) as error:
        raise read_error(error, str(file)) from error
    folder, path = root_of_file(Path(file))
    # A name such as `a:b.glb` is fine on disk, but would read as a scheme.
    return Assets(FolderSource(folder)), f"./{path}" if ":" in path.partition("/")[0] else path
