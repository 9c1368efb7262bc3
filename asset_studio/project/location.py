"""Where a game is: its folder, its assets and its packs.toml, from whatever the user pointed at."""

import os
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.files import read_error
from asset_studio.core.sources import FolderSource, ZipSource, is_url, open_source
from asset_studio.core.web_build import assets_of_build
from asset_studio.project.detection import (
    PACKAGE_FILE,
    ROC_MAIN,
    Detection,
    detect_game,
    detect_ship,
    has_signs,
)
from asset_studio.project.listing import SHIPPED_MARK, Listing
from asset_studio.project.packs.reader import read_settings
from asset_studio.project.packs.state import PackSet
from asset_studio.targets.bookkeeping import is_tool_folder

ASSETS = "assets"
PACKS_FILE = "packs.toml"
RECIPES_FILE = "assets.toml"

_GAME_FILES = (PACKS_FILE, ROC_MAIN, PACKAGE_FILE)
_NAMES_TRIED = 50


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
    has_root: bool = False
    """Whether its root was set or found, and is not just `assets` or the folder that was given."""
    found: Detection | None = None
    """What was worked out, for want of a packs.toml."""

    def __post_init__(self) -> None:
        # The engine adds each path with forward slashes, and one line should not show both kinds.
        object.__setattr__(self, "root", self.root.replace(os.sep, "/"))

    @property
    def recipes_file(self) -> Path | None:
        return self.game and self.game / RECIPES_FILE

    @property
    def is_game(self) -> bool:
        """As against any folder or zip: it has an assets folder or one of our files, or it is served."""
        if self.has_root or is_url(self.root) or _absolute(Path(self.root)).name == ASSETS:
            return True
        return any(file and os.path.lexists(file) for file in (self.packs_file, self.recipes_file))

    @property
    def address(self) -> str:
        """What opens the same game again, from any working directory."""
        if self.has_root and self.game:
            return str(_absolute(self.game))
        return self.root if is_url(self.root) else str(_absolute(Path(self.root)))

    def with_root(self, root: str | None) -> "Location":
        """The same game with another `root`. A zip or a URL stays as it is."""
        if self.game is None:
            return self
        folder = self.game / root if root is not None else _usual_root(self.game)
        if self.assets_folder and _absolute(folder) == _absolute(self.assets_folder):
            return replace(self, has_root=root is not None)
        return replace(self, root=str(folder), assets_folder=folder, has_root=root is not None, found=None)


@dataclass(frozen=True, slots=True)
class KnownGame:
    """A game whose root its packs.toml sets, or its own files imply."""

    folder: Path
    settings: PackSet
    found: Detection | None = None

    @property
    def assets_folder(self) -> Path:
        return self.folder / (self.settings.root or "")

    def under_root(self, path: Path) -> Path | None:
        """The path from the root on, if it lies where assets do."""
        path, root = _absolute(path), _absolute(self.assets_folder)
        inside = path.relative_to(root) if path.is_relative_to(root) else None
        return None if inside is None or any(map(is_tool_folder, inside.parent.parts)) else inside

    def is_meant_by(self, folder: Path) -> bool:
        """Its root, or a folder on the way there. For the web also one in it, since all of it is served."""
        if _absolute(self.assets_folder).is_relative_to(_absolute(folder)):
            return True
        inside = self.under_root(folder / PACKS_FILE) if self.settings.target == "web" else None
        # Where the root is the game's own folder, its build lies in it, and can be checked apart.
        is_apart = (
            self.assets_folder == self.folder
            and inside
            and Listing(self.settings.ignore).hides(inside.as_posix())
        )
        return inside is not None and not is_apart

    def location(self, packs_file: Path | None) -> Location:
        return replace(
            _in_folders(self.folder, self.assets_folder, packs_file), has_root=True, found=self.found
        )


def default_game() -> str | None:
    """`ROCCO_ASSETS`, else the game in the working directory, else `./assets` if it is there."""
    if chosen := os.environ.get("ROCCO_ASSETS"):
        return chosen
    here = Path()
    if read_settings(here / PACKS_FILE).root is not None if _has(here, PACKS_FILE) else has_signs(here):
        return "."
    return ASSETS if Path(ASSETS).is_dir() else None


def locate(given: str | Path, packs: str | Path | None = None, detect: bool = True) -> Location:
    """`given` is a game folder, its assets folder, a zip or a URL. Without `detect`, no code is read."""
    packs_file = Path(packs) if packs else None
    if is_url(str(given)):
        return Location(str(given), None, None, packs_file, str(given))
    if built := assets_of_build(given):
        open_source(built).entries("")  # raises if its table does not read
        packs_file = packs_file or _packs_of_build(built)
        found = Detection(PackSet("rocco-next"), "it is a web build, which only rocco's newer releases make")
        title = _absolute(Path(given)).name
        return Location(
            built, None, None, packs_file, title, found=found if detect and not packs_file else None
        )
    source = open_source(given)
    folder = Path(given)
    if isinstance(source, FolderSource) and _is_file(folder):
        raise AssetError(
            "unreadable", "it is a file, not a folder", "Name a game folder or a .zip.", str(given)
        )
    source.entries("")  # raises if it is missing, damaged or cannot be listed
    if isinstance(source, ZipSource):
        inside = _assets_in_zip(source)
        shipped = detect_ship(source, inside.removesuffix(ASSETS)) if detect and not packs_file else None
        return Location(str(folder / inside), None, None, packs_file, folder.name, found=shipped)
    location = _locate_folder(folder, packs_file, detect and not (packs_file and os.path.lexists(packs_file)))
    if detect and location.game and not (location.found or os.path.lexists(location.packs_file or "")):
        return replace(location, found=detect_ship(FolderSource(location.game)))
    return location


def _locate_folder(folder: Path, packs_file: Path | None, detect: bool) -> Location:
    game = _game_at(folder, packs_file, detect)
    if game and (
        packs_file is None or game.found or _is_dir(game.assets_folder) or _is_in(packs_file, folder)
    ):
        return game.location(packs_file)
    around = None if _has(folder, *_GAME_FILES, SHIPPED_MARK) else game_around(folder, detect)
    if around and around.is_meant_by(folder):
        return around.location(packs_file)
    if game and packs_file:
        return _in_folders(folder, _root_of_build(folder, packs_file), packs_file)
    assets = _usual_root(folder)
    # In a game whose root is another, a folder that is called assets does not make its parent a game.
    if (
        assets == folder
        and _absolute(folder).name == ASSETS
        and not (around and around.settings.target == "web")
    ):
        return _in_folders(_above(folder, 1), folder, packs_file)
    return _in_folders(folder, assets, packs_file)


def game_around(path: Path, detect: bool = True) -> KnownGame | None:
    """The nearest project above `path`, if it is a game whose root is known."""
    for count, folder in enumerate(_absolute(path).parents, 1):
        if _has(folder, *_GAME_FILES, SHIPPED_MARK):
            # A stray package.json in the home folder must not claim every download.
            is_home = str(folder) == os.path.expanduser("~")  # noqa: PTH111 (never raises)
            return _game_at(_above(path, count), None, detect and not is_home)
    return None


def root_of_file(file: Path, game: KnownGame | None) -> tuple[Path, str]:
    """The assets folder that `file` lies in, else its own folder; and its path under that."""
    inside = game.under_root(file) if game else None
    if inside is None or not inside.parts:
        absolute = _absolute(file)
        root = next((folder for folder in absolute.parents if folder.name == ASSETS), absolute.parent)
        inside = absolute.relative_to(root)
    return _above(file, len(inside.parts)), inside.as_posix()


def locate_any(given: str, packs: str | None = None, detect: bool = True) -> tuple[Location, str | None]:
    """Like `locate`, but a single file opens the folder around it. Also gives that file's path."""
    path = Path(given)
    if is_url(given) or not isinstance(open_source(given), FolderSource) or not _is_file(path):
        return locate(given, packs, detect), None
    if path.name in (*_GAME_FILES, RECIPES_FILE):
        return locate(path.parent, packs, detect), None
    game = game_around(path, detect and not (packs and os.path.lexists(packs)))
    root, inside = root_of_file(path, game)
    if game and game.under_root(path):
        return game.location(Path(packs) if packs else None), inside
    if game and game.settings.target == "web":
        found = Detection(
            replace(game.settings, root=None), "it lies in a web game, though not in its assets folder"
        )
        return Location(str(root), None, None, None, _title(root), found=found), inside
    location = locate(root, packs, detect)
    if location.assets_folder != root:
        # It lies beside an assets folder, not in it.
        location = Location(str(root), None, None, None, location.title)
    return location, inside


def _game_at(folder: Path, packs_file: Path | None, detect: bool) -> KnownGame | None:
    for file in (packs_file, folder / PACKS_FILE):
        if file and os.path.lexists(file):
            settings = read_settings(file)
            return None if settings.root is None else KnownGame(folder, settings)
    found = detect_game(folder) if detect else None
    return KnownGame(folder, found.settings, found) if found else None


def _usual_root(game: Path) -> Path:
    return game / ASSETS if _is_dir(game / ASSETS) else game


def _root_of_build(folder: Path, packs_file: Path) -> Path:
    """A bundler copies the root's files to the top of its output, beside an assets folder of its own."""
    from asset_studio.project.packs.document import PackDocument

    usual, names = _usual_root(folder), list(islice(PackDocument(packs_file).state.packed, _NAMES_TRIED))
    return max(usual, folder, key=lambda root: sum(_has(root, name) for name in names))


def _in_folders(game: Path, assets: Path, packs_file: Path | None) -> Location:
    try:
        os.scandir(assets).close()
    except FileNotFoundError:
        pass  # it is made with the first asset
    except OSError as error:
        raise read_error(error, str(assets)) from error
    return Location(str(assets), game, assets, packs_file or game / PACKS_FILE, _title(game))


def _title(folder: Path) -> str:
    return _absolute(folder).name or str(folder)


def _above(path: Path, count: int) -> Path:
    """Spelt as `path` was where that is possible, so that messages stay short."""
    folder = _absolute(path).parents[count - 1]
    as_given = path.parents[count - 1] if count <= len(path.parents) else folder
    return as_given if _absolute(as_given) == folder else folder


def _has(folder: Path, *names: str) -> bool:
    return any(os.path.lexists(folder / name) for name in names)


def _is_in(file: Path, folder: Path) -> bool:
    return _absolute(file).parent == _absolute(folder)


def _is_dir(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112 (never raises)


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (`resolve` would follow a link named assets)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError as error:
        raise read_error(error, str(path)) from error


def _packs_of_build(root: str) -> Path | None:
    """rocco builds into the game's own build/web."""
    above = _absolute(Path(root)).parents
    files = (each.parent.parent / PACKS_FILE for each in above if each.parts[-2:] == ("build", "web"))
    return next(filter(os.path.lexists, files), None)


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
