"""The game that opens when no folder is given."""

import shutil
import tempfile
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.files import rename_file
from asset_studio.core.folders import data_folder
from asset_studio.core.resources import resource_path

SAMPLE_MESH = "pip"
SAMPLE_CLIP = "Walk"
SAMPLE_SKY = "sky/meadow"


def sample_game() -> Path:
    """The user's own copy of the sample game, made on first use and never written to again."""
    game = data_folder() / "sample-game"
    if game.is_dir():
        return game
    try:
        game.parent.mkdir(parents=True, exist_ok=True)
        # Copied beside its place and then renamed, so that a copy cut short is never taken for the game.
        with tempfile.TemporaryDirectory(dir=game.parent, prefix=".sample-") as staging:
            copy = Path(staging) / game.name
            _copy_contents(resource_path("sample"), copy)
            rename_file(copy, game)
    except OSError as error:
        if not game.is_dir():  # else another window made it first
            raise AssetError(
                "unwritable",
                f"the sample game cannot be copied here ({error.strerror})",
                "Make the folder writable, or open a game of your own.",
                str(game),
            ) from error
    return game


def _copy_contents(source: Path, destination: Path) -> None:
    """Unlike `copytree`, leaves permissions behind: an install may be read-only, and the copy must not be."""
    destination.mkdir()
    for entry in source.iterdir():
        if entry.is_dir():
            _copy_contents(entry, destination / entry.name)
        else:
            shutil.copyfile(entry, destination / entry.name)
