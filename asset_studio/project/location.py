"""Where a game is: its folder, its assets and its packs.toml, from whatever the user pointed at."""

import os
from dataclasses import dataclass
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.files import read_error
from asset_studio.core.sources import FolderSource, ZipSource, is_url, open_source

ASSETS = "assets"
PACKS_FILE = "packs.toml"
RECIPES_FILE = "assets.toml"


@dataclass(frozen=True, slots=True)
class Location:
    """Where a game's folder, assets and packs.toml are."""

    root: str
    """What `Assets` opens, spelt as it was given, since the engine's log lines quote it."""
    game: Path | None
    assets_folder: Path | None
    """None for a zip or a URL, which are read-only."""
    packs_file: Path | None
    title: str

    @property
    def recipes_file(self) -> Path | None:
        return self.game and self.game / RECIPES_FILE

    @property
    def is_game(self) -> bool:
        """As against any folder or zip: it has an assets folder or one of our files, or it is served."""
        if is_url(self.root) or _absolute(Path(self.root)).name == ASSETS:
            return True
        return any(file and os.path.lexists(file) for file in (self.packs_file, self.recipes_file))

    @property
    def address(self) -> str:
        """What opens the same game again, from any working directory."""
        return self.root if is_url(self.root) else str(_absolute(Path(self.root)))


def default_game() -> str | None:
    """`ROCCO_ASSETS`, else `./assets` if it is there."""
    return os.environ.get("ROCCO_ASSETS") or (ASSETS if Path(ASSETS).is_dir() else None)


def locate(given: str | Path, packs: str | Path | None = None) -> Location:
    """`given` is a game folder, its assets folder, a zip or a URL."""
    packs_file = Path(packs) if packs else None
    if is_url(str(given)):
        return Location(str(given), None, None, packs_file, str(given))
    source = open_source(given)
    folder = Path(given)
    if isinstance(source, FolderSource) and _is_file(folder):
        raise AssetError(
            "unreadable", "it is a file, not a folder", "Name a game folder or a .zip.", str(given)
        )
    source.entries("")  # raises if it is missing, damaged or cannot be listed
    if isinstance(source, ZipSource):
        return Location(str(folder / _assets_in_zip(source)), None, None, packs_file, folder.name)
    absolute = _absolute(folder)
    if os.path.isdir(folder / ASSETS):  # noqa: PTH112 (never raises)
        game, assets = folder, folder / ASSETS
        try:
            os.scandir(assets).close()
        except OSError as error:
            raise read_error(error, str(assets)) from error
    elif absolute.name == ASSETS:
        game, assets = folder.parent if folder.name == ASSETS else absolute.parent, folder
    else:
        game = assets = folder
    return Location(
        str(assets), game, assets, packs_file or game / PACKS_FILE, _absolute(game).name or str(game)
    )


def root_of_file(file: Path) -> tuple[Path, str]:
    """The assets folder that `file` lies in, else its own folder; and its path under that."""
    absolute = _absolute(file)
    root = next((folder for folder in absolute.parents if folder.name == ASSETS), absolute.parent)
    inside = absolute.relative_to(root)
    # Spelt as it was given where that is possible, so that messages stay short.
    as_given = file.parents[len(inside.parts) - 1] if len(inside.parts) <= len(file.parents) else root
    return as_given if _absolute(as_given) == root else root, inside.as_posix()


def locate_any(given: str, packs: str | None = None) -> tuple[Location, str | None]:
    """Like `locate`, but a single file opens the folder around it. Also gives that file's path."""
    path = Path(given)
    if is_url(given) or not isinstance(open_source(given), FolderSource) or not _is_file(path):
        return locate(given, packs), None
    if path.name in (PACKS_FILE, RECIPES_FILE):
        return locate(path.parent, packs), None
    root, inside = root_of_file(path)
    location = locate(root, packs)
    if location.assets_folder != root:
        # It lies beside an assets folder, not in it.
        location = Location(str(root), None, None, None, location.title)
    return location, inside


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would follow a link named assets)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError as error:
        raise read_error(error, str(path)) from error


def _assets_in_zip(source: ZipSource) -> str:
    """A build is often zipped with its own folder around it."""
    top = [entry for entry in source.entries("") if entry.name != "__MACOSX"]
    wrappers = [f"{top[0].name}/"] if len(top) == 1 and top[0].is_dir else []
    for folder in ("", *wrappers):
        if any(entry.name == ASSETS and entry.is_dir for entry in source.entries(folder)):
            return folder + ASSETS
    return ""


def no_game() -> AssetError:
    return AssetError(
        "missing",
        "there is no assets folder here",
        "Name a game folder, or set ROCCO_ASSETS.",
        str(Path.cwd()),
    )
