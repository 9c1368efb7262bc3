"""The arguments that several commands share."""

import argparse
import glob
import math
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from asset_studio.cli.output import paint, warn
from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.files import read_error
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.instance import find_clip
from asset_studio.core.gltf.model import Model
from asset_studio.core.sources import FolderSource, is_url
from asset_studio.project.detection import Detection
from asset_studio.project.location import PACKS_FILE, default_game, game_around, locate, no_game, root_of_file
from asset_studio.targets.registry import TARGETS, get_target

if TYPE_CHECKING:
    from asset_studio.project.project import Project
    from asset_studio.targets.target import Target


class Files(argparse.Action):
    """Takes paths, and expands `*` and `?` in them, which Windows' shells leave to the program."""

    def __call__(self, _: object, args: argparse.Namespace, given: Any, flag: object = None) -> None:
        setattr(args, self.dest, [Path(each) for pattern in given for each in _matches(pattern)])


def _matches(pattern: str) -> list[str]:
    if os.path.lexists(pattern):
        return [pattern]
    return sorted(glob.glob(pattern.replace("[", "[[]"))) or [pattern]  # noqa: PTH207 (it may be absolute)


def names_folder(output: str) -> bool:
    """Whether it is a folder, or by its last slash is to become one."""
    return output.endswith(("/", "\\")) or Path(output).is_dir()


def add_game(parser: argparse.ArgumentParser, optional: bool = True) -> None:
    default = " (default: ROCCO_ASSETS, else the game here)" if optional else ""
    about = f"a game folder or its assets folder, a zip or a URL{default}"
    parser.add_argument("game", metavar="GAME", nargs="?" if optional else None, help=about)
    add_packs(parser)
    add_target(parser)


def add_packs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--packs", metavar="FILE", help="use this file in place of the game's packs.toml")


def add_target(parser: argparse.ArgumentParser) -> None:
    about = "the engine (default: that of packs.toml, else what the game's files imply, else rocco)"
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
    from asset_studio.project.packs.document import PackDocument

    root = assets.source.root
    game = None if is_url(root) else game_around(Path(root, PACKS_FILE), detect=not args.target)
    if args.target:
        return game.settings.engine(args.target) if game else get_target(args.target)
    if game and game.found:
        _say_why(game.found, args)
        return game.settings.engine()
    packs = PackDocument(game.folder / PACKS_FILE if game else locate(root, detect=False).packs_file)
    if packs.error:
        raise packs.error
    return packs.state.engine()


def open_project(args: argparse.Namespace, *, writes_packs: bool = False, says_why: bool = True) -> "Project":
    """Raises if packs.toml cannot be read. Only a command that writes it may name one that is not there."""
    from asset_studio.project.project import Project

    given = args.game or default_game()
    if given is None:
        raise no_game()
    project = Project(locate(given, args.packs, detect=not args.target), args.target)
    if says_why and project.location.found:
        _say_why(project.location.found, args)
    if project.packs.error:
        raise project.packs.error
    if args.packs and not writes_packs and not project.packs.exists:
        raise AssetError("missing", "it does not exist", "Check the path after --packs.", args.packs)
    return project


def _say_why(found: Detection, args: argparse.Namespace) -> None:
    """Once a command, however often it opens the game."""
    if not getattr(args, "has_said_why", False):
        args.has_said_why = True
        warn(paint(found.sentence, "dim"))


def open_file(file: str | Path) -> tuple[Assets, str]:
    """A loader for the folder around `file`, and its path there. Raises if there is nothing of that name."""
    if is_url(str(file)):
        root, _, name = str(file).rpartition("/")
        return Assets(root), name
    try:
        Path(file).stat()
    except (OSError, ValueError) as error:
        raise read_error(error, str(file)) from error
    folder, path = root_of_file(Path(file), game_around(Path(file)))
    # A name such as `a:b.glb` is fine on disk, but would read as a scheme.
    return Assets(FolderSource(folder)), f"./{path}" if ":" in path.partition("/")[0] else path
