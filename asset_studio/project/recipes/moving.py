"""Moves sources out of the store that git ignores, into the game folder, where they are followed."""

import os
import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.files import missing
from asset_studio.core.sources import FolderSource
from asset_studio.core.text import plural
from asset_studio.project.documents.lock import STORE_NAME
from asset_studio.project.file_names import numbered
from asset_studio.project.project import Project
from asset_studio.project.recipes.marks import file_hash
from asset_studio.project.recipes.recipe import Built, Recipe, plain_path, split_stored
from asset_studio.project.recipes.status import RecipeStatus, check_in_game
from asset_studio.project.store.file_actions import stem_of, with_recipes
from asset_studio.project.store.originals import FileEdit, Write
from asset_studio.project.store.swap import ABSENT


def stage_move_sources(
    project: Project, statuses: Iterable[RecipeStatus], folder: str
) -> tuple[FileEdit | None, dict[str, Recipe]]:
    """The edit, and each asset's new recipe. The store keeps its copies, for the sake of undo."""
    game, folder = project.location.game or Path(), plain_path(folder)
    _check_folder(project, game, folder)
    stored = [each for each in statuses if each.only_in_store and not each.fault]
    if not stored:
        return None, {}
    wanted: dict[str, Recipe] = {}

    def writes() -> Iterator[Write]:
        taken: set[str] = set()
        moves: dict[str, str] = {}
        for status in stored:
            recipe = status.recipe
            files: dict[str, bytes] = {}
            if status.stored_source and not status.export:
                new, files = _placed(game, recipe.source, folder, stem_of(status.asset), taken)
                inputs = {path: file_hash(path, data) for path, data in files.items()}
                built = replace(recipe.built or Built(), inputs=inputs, in_place=False)
                recipe = replace(recipe, source=new[recipe.source], built=built)
            for file in status.stored_files:
                if file not in moves:  # two heroes may share it
                    new, more = _placed(game, file, folder, "", taken)
                    moves, files = moves | new, files | more
            wanted[status.key] = recipe.following(moves)
            yield from (Write(path, data, ABSENT, in_game=True) for path, data in files.items())

    edit = project.store.edit("build", f"Move {plural(len(stored), 'source')} to {folder}", writes())
    edit = with_recipes(project, edit, {each.key: each.recipe for each in stored}, wanted)
    return edit, {each.asset.name: wanted[each.key] for each in stored}


def _placed(
    game: Path, stored: str, folder: str, name: str, taken: set[str]
) -> tuple[dict[str, str], dict[str, bytes]]:
    """The new path of a stored file and of each side file, by its old one; and their bytes, by the new.

    One file takes the asset's `name`. With side files, it keeps its own, in a folder of that name.
    """
    home, source = split_stored(stored)
    kept = FolderSource(game / home)
    paths = list(kept.walk())
    if not paths:
        raise missing(stored)
    stem, suffix = posixpath.splitext(posixpath.basename(source))
    # Clips that nobody named are called after their file, so such a file keeps its name.
    keeps_name = not name or suffix.lower() == ".fbx"
    single = f"{folder}/{stem if keeps_name else name}"
    if paths == [source] and (not keeps_name or _is_free(game, single + suffix, taken)):
        new = {source: _free(game, single, suffix, taken)}
    else:
        place = _free(game, f"{folder}/{name or stem}", "", taken)
        above = posixpath.commonpath([posixpath.dirname(each) for each in paths]) or "."
        new = {
            path: posixpath.normpath(f"{place}/{posixpath.relpath(path or '.', above)}")
            for path in (source, *paths)
        }
    moves = {f"{home}/{path}".rstrip("/"): to for path, to in new.items()}
    return moves, {new[path]: kept.read(path) for path in paths}


def _check_folder(project: Project, game: Path, folder: str) -> None:
    check_in_game(game, folder)
    assets = project.location.assets_folder or game
    in_assets = assets != game and (game / folder).resolve().is_relative_to(assets.resolve())
    if in_assets or folder.partition("/")[0] in (STORE_NAME, ".git"):
        cause = (
            f'sources in "{folder}" would be {"shipped with the game" if in_assets else "hidden from git"}'
        )
        raise AssetError("bad-folder", cause, 'Choose another folder, such as "art".')


def _free(game: Path, base: str, suffix: str, taken: set[str]) -> str:
    names = (each + suffix for each in numbered(base))
    free = next(each for each in names if _is_free(game, each, taken))
    taken.add(free.casefold())
    return free


def _is_free(game: Path, path: str, taken: set[str]) -> bool:
    return path.casefold() not in taken and not os.path.lexists(game / path)
