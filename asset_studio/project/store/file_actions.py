"""Renaming and deleting assets, and laying out a new game. Each goes through the store."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import FolderSource
from asset_studio.core.text import plural
from asset_studio.formats.table import kind_of
from asset_studio.project.documents.format import Precedence
from asset_studio.project.documents.merging import Merger
from asset_studio.project.documents.revision import Revision
from asset_studio.project.file_names import name_key, stem_fault
from asset_studio.project.packs.state import PackSet
from asset_studio.project.project import Project
from asset_studio.project.recipes.document import merge_extras
from asset_studio.project.recipes.recipe import Recipe, RecipeBook
from asset_studio.project.store.originals import Delete, FileEdit, MakeFolder, Move
from asset_studio.targets.bookkeeping import is_bookkeeping
from asset_studio.targets.verdict import Asset, Kind

_MOST_SEARCHED = 20_000


def stem_of(asset: Asset) -> str:
    """The part of its name that a rename changes."""
    file = posixpath.basename(asset.path)
    return file if asset.kind is Kind.SKY else posixpath.splitext(file)[0]


def renamed(asset: Asset, stem: str) -> Asset:
    old_stem = stem_of(asset)
    folder, file = posixpath.split(asset.path)
    path = posixpath.join(folder, stem + file.removeprefix(old_stem))
    name = path if asset.name == asset.path else asset.name.removesuffix(old_stem) + stem
    return replace(asset, name=name, path=path)


def rename_fault(project: Project, asset: Asset, stem: str) -> str | None:
    """Why the asset cannot take this stem, or None if it can. It reads no file."""
    if fault := stem_fault(stem):
        return fault
    new = renamed(asset, stem)
    name, path = name_key(new.name), name_key(new.path)
    for other in (*project.catalogue.assets, *project.catalogue.ignored):
        if other.path != asset.path and (name_key(other.name) == name or name_key(other.path) == path):
            return f'There is already "{other.name}"'
    return None


def stage_rename(project: Project, asset: Asset, stem: str) -> FileEdit:
    """The packs, the recipe and the steps that name its file follow."""
    if fault := rename_fault(project, asset, stem):
        raise AssetError("bad-name", fault, "Choose another name.", asset.path)
    new = renamed(asset, stem)
    label = f"Rename {asset.name} to {new.name}"
    book = project.recipes.require_readable()
    edit = project.store.edit("rename", label, [Move(asset.path, new.path)], renamed=[(asset.name, new.name)])
    key, recipe = book.key_of(asset), book.of(asset)
    found = _recipes_reading(project, [asset])
    moves = {_in_game(project, asset): _in_game(project, new)}
    wanted = {name: each.following(moves) for name, each in found.items()}
    if key in book.entries or new.name in book.entries:
        found[key] = recipe
        wanted |= {key: Recipe(), new.name: recipe.moved_to(new.path)}
    edit = with_recipes(project, edit, found, wanted)
    return with_packs(project, edit, lambda state: state.rename_asset(asset.name, new.name))


def stage_delete(project: Project, assets: Sequence[Asset], from_packs: bool = False) -> FileEdit:
    label = f"Delete {assets[0].name if len(assets) == 1 else plural(len(assets), 'asset')}"
    book = project.recipes.require_readable()
    edit = project.store.edit("delete", label, [Delete(asset.path) for asset in assets])
    edit = with_recipes(
        project, edit, {}, {key: Recipe() for key in map(book.key_of, assets) if key in book.entries}
    )
    names = {asset.name for asset in assets}
    return with_packs(project, edit, lambda state: state.remove_assets(names)) if from_packs else edit


def with_packs(project: Project, files: FileEdit, change: Callable[[PackSet], PackSet]) -> FileEdit:
    """One step that changes the files, and makes `change` in packs.toml as it is by then."""
    return files.along_with(Revision(project.packs, change))


def with_recipes(
    project: Project, files: FileEdit, found: Mapping[str, Recipe], wanted: Mapping[str, Recipe]
) -> FileEdit:
    """One step that changes the files and sets the `wanted` entries, if those `found` still stand."""

    def change(book: RecipeBook) -> RecipeBook:
        for key, recipe in found.items():
            now = book.entries.get(key, Recipe())
            if replace(now, extras={}) != replace(recipe, extras={}):
                cause = f'the recipe of "{key}" was changed meanwhile, so nothing was written'
                raise AssetError("changed", cause, "Try again.", str(project.recipes.path))
        return book.updated({key: with_later_labels(book, key, each) for key, each in wanted.items()})

    def with_later_labels(book: RecipeBook, key: str, recipe: Recipe) -> Recipe:
        """Tags that were typed meanwhile stay."""
        now = book.entries.get(key, Recipe())
        if key not in found:
            return replace(recipe, extras={**now.extras, **recipe.extras}) if recipe else recipe
        return replace(recipe, extras=merge_extras(Merger(Precedence.THEIRS), key, found[key], recipe, now))

    return files.along_with(Revision(project.recipes, change)) if wanted else files


def take_back(project: Project, action: str | None = None) -> FileEdit | None:
    """As `Store.undo_last`; for a step of the first release too, which kept no copy of packs.toml."""
    undo = project.store.undo_last(action)
    if undo is None:
        return None
    record = undo.step.record
    if record.documents is not None or not (record.packed or record.renamed):
        return undo

    def change(state: PackSet) -> PackSet:
        for name, added in record.packed.items():
            if pack := state.pack(name):
                state = state.set_assets(name, (each for each in pack.assets if each not in added))
        for old, new in record.renamed:
            state = state.rename_asset(new, old)
        return state

    return with_packs(project, undo, change)


def dependents(project: Project, assets: Sequence[Asset]) -> list[str]:
    """The other assets that name one of these files, as a model names its texture."""
    paths, catalogue = {asset.path for asset in assets}, project.catalogue
    return [
        other.name
        for other in catalogue.assets
        if other.path not in paths
        and (verdict := catalogue.verdict(other.name))
        and not paths.isdisjoint(verdict.side_files)
    ]


def made_from(project: Project, assets: Sequence[Asset]) -> list[str]:
    """The other assets with a step that reads one of these files."""
    own = set(map(project.recipes.state.key_of, assets))
    return [name for name in _recipes_reading(project, assets) if name not in own]


def _recipes_reading(project: Project, assets: Sequence[Asset]) -> dict[str, Recipe]:
    paths = {_in_game(project, asset) for asset in assets}
    return {key: recipe for key, recipe in project.recipes.state if not paths.isdisjoint(recipe.step_files)}


def _in_game(project: Project, asset: Asset) -> str:
    """Its path as a step names it."""
    file = (project.location.assets_folder or Path()).resolve() / asset.path
    game = (project.location.game or Path()).resolve()
    return (file.relative_to(game) if file.is_relative_to(game) else file).as_posix()


def missing_folders(project: Project) -> list[str]:
    """What the engine's layout needs, under the root, if the root has none of it."""
    location, folders = project.location, project.target.naming.folders
    if location.assets_folder is None:
        return []
    if any((location.assets_folder / folder).is_dir() for folder in folders.values()):
        return []
    bare = location.assets_folder == location.game
    return [f"assets/{each}" if bare else each for kind, each in folders.items() if kind is not Kind.SHADER]


def stage_folders(project: Project) -> FileEdit:
    folders = [MakeFolder(folder) for folder in missing_folders(project)]
    return project.store.edit("folders", "Create the game's folders", folders)


def loose_assets(project: Project) -> list[Path]:
    """For a game with no assets yet: the models and sounds that lie in its folder."""
    game = project.location.game
    if game is None or project.catalogue.assets or not project.target.naming.folders:
        return []
    paths = (path for path in islice(FolderSource(game).walk(), _MOST_SEARCHED) if not is_bookkeeping(path))
    return [game / path for path in paths if kind_of(path) in (Kind.MESH, Kind.SOUND)]
