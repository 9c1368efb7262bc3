"""Holds each recipe's hashes against the disk. It decodes nothing and writes nothing."""

import os
import posixpath
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from asset_studio.core.errors import AssetError
from asset_studio.core.sky import face_paths
from asset_studio.core.sources import FolderSource, Stamp
from asset_studio.project.recipes.marks import file_hash, is_pointer, is_stamped, joint_hash
from asset_studio.project.recipes.recipe import Built, Recipe, RecipeBook, is_stored, steps_hash
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind

if TYPE_CHECKING:
    from asset_studio.project.project import Project
    from asset_studio.repair.request import RecipeStep


class Standing(StrEnum):
    """How an asset stands to its recipe. The values are those of `build --json`."""

    FRESH = "fresh"
    UNBUILT = "unbuilt"
    MISSING = "missing"
    MOVED = "moved"
    STEPS = "steps-changed"
    TARGET = "target-changed"
    SOURCE = "source-changed"
    EXPORTED = "exported"
    CONFLICT = "conflict"
    OTHER_RESULT = "other-result"
    BROKEN = "broken"


_WHY = {
    Standing.FRESH: "it is up to date",
    Standing.UNBUILT: "its recipe is new",
    Standing.MISSING: "its file is missing",
    Standing.MOVED: "it was renamed outside Asset Studio, and its recipe has yet to follow",
    Standing.STEPS: "its steps have changed",
    Standing.TARGET: "its last build was for another target",
    Standing.SOURCE: "its source has changed",
    Standing.EXPORTED: "a new file was exported over it",
    Standing.CONFLICT: "a new file was exported over it, though it is made from {source}",
    Standing.OTHER_RESULT: "its file is from another build than the one recorded",
}


@dataclass(frozen=True, slots=True)
class RecipeStatus:
    """What the disk says of one recipe."""

    key: str
    asset: Asset
    recipe: Recipe
    standing: Standing
    has_source: bool = True
    locked: int = 0
    """With no source, this many steps at the start are part of the file, and cannot be changed."""
    base: str = ""
    """With no source: the stored file that has just those steps, if the asset has more."""
    export: str = ""
    """The path under the root of the new file, if there is one."""
    fault: AssetError | None = field(default=None, compare=False)
    """Why it is broken."""
    result: str | None = None
    """The hash that the asset has now. None if its file is missing."""
    absent_files: tuple[str, ...] = ()
    """Those that its steps have read, and that are not there. It then counts as having no source."""
    changed_file: str = ""
    """One that its steps have read, and that has changed since."""
    stored_source: bool = False
    """Its source is there, in the store."""
    lacks_only_step_files: bool = False
    """Its source is there, so it could be made without the steps that name `absent_files`."""

    def for_steps(self, steps: Sequence["RecipeStep"]) -> "RecipeStatus":
        """If the recipe had these. Without those whose files are absent, none is locked."""
        if not self.lacks_only_step_files or any(step.file in self.absent_files for step in steps):
            return self
        return replace(self, has_source=True, locked=0, base="", absent_files=(), lacks_only_step_files=False)

    @property
    def is_stale(self) -> bool:
        return self.standing is not Standing.FRESH

    @property
    def why(self) -> str:
        if self.changed_file and self.standing is Standing.SOURCE:
            return f'"{self.changed_file}", which a step reads, has changed'
        return self.fault.cause if self.fault else _WHY[self.standing].format(source=self.recipe.source)

    @property
    def why_locked(self) -> str:
        """A sentence, or "" if every step can be changed."""
        if self.has_source:
            return ""
        what, path = (
            ("step's file", self.absent_files[0]) if self.absent_files else ("source", self.recipe.source)
        )
        where = "was kept in a store that git does not share" if is_stored(path) else "is not there"
        name = posixpath.basename(path) if is_stored(path) else path
        return f'Its {what} "{name}" {where}, so the earlier steps cannot be changed here.'

    @property
    def stored_files(self) -> tuple[str, ...]:
        """Those that its steps name, and that only the store holds."""
        return tuple(
            each for each in self.recipe.step_files if is_stored(each) and each not in self.absent_files
        )

    @property
    def only_in_store(self) -> bool:
        """Whether the store, which git ignores, holds the game's only copy of its source or a step's file."""
        return bool((self.stored_source and not self.export) or self.stored_files)


class FileMarks(NamedTuple):
    """What one reading of a file told."""

    hash: str
    is_pointer: bool
    is_stamped: bool


SeenFiles = dict[str, tuple[Stamp, FileMarks]]
"""What each file told while it had that stamp, by its absolute path."""


def check_in_game(game: Path, path: str) -> None:
    """A recipe comes with the game, so it must not reach the user's other files."""
    plain = not {"", ".", ".."} & set(path.split("/")) and not {":", "\\", "\0"} & set(path[:2])
    if not plain or "\0" in path or not Path(os.path.realpath(game / path)).is_relative_to(game.resolve()):
        remedy = 'Copy the file into the game, and name it from there, as in "art/hero.fbx".'
        raise AssetError("outside-root", f'"{path}" is not a path inside the game folder', remedy)


class Surveyor:
    """Finds the status of recipes. It hashes a file again only once that has changed. For any thread."""

    def __init__(self, game: Path, assets: Path, seen: SeenFiles | None = None) -> None:
        self.game = game
        self._game, self._assets = FolderSource(game), FolderSource(assets)
        self.looked_at: dict[str, Stamp | None] = {}
        """Each file that a status rests on, there or not, by its path on the disk."""
        self.seen: SeenFiles = {} if seen is None else seen

    def survey(
        self, book: RecipeBook, target: Target, listed: Sequence[Asset], stopped: Callable[[], bool] = bool
    ) -> dict[str, RecipeStatus]:
        """By asset name. `listed` are the assets of a scan, which need not be current."""
        known = {key: asset for asset in listed for key in (asset.path, asset.name)}
        entries = (entry for entry in book if not stopped())
        found = (
            self.status(key, self._asset(key, each, target, known), each, target) for key, each in entries
        )
        statuses = {each.asset.name: each for each in found}
        lost = {each.asset.kind for each in statuses.values() if each.standing is Standing.MISSING}
        for asset in listed if lost else ():
            if asset.kind in lost and asset.name not in statuses and not stopped():
                moved = self.inherited(book, asset, target)
                if moved and moved.standing is Standing.MOVED and (old := _named(statuses, moved.key)):
                    del statuses[old]
                    statuses[asset.name] = moved
        return statuses

    def inherited(self, book: RecipeBook, asset: Asset, target: Target) -> RecipeStatus | None:
        """For an asset with no recipe: a result that was copied or renamed outside is known by its hash."""
        try:
            key = book.with_result(self.result_hash(asset) or "none")
        except AssetError:  # its verdict says so
            return None
        if key is None or not (recipe := book.entries[key]).built:
            return None
        if self._stamp(self._assets, recipe.built.path):
            copy = replace(recipe, extras=book.of(asset).extras)
            return self.status(book.key_of(asset), asset, copy, target) if recipe.steps else None
        status = self.status(key, asset, recipe, target)
        return status if status.fault else replace(status, standing=Standing.MOVED)

    def status(self, key: str, asset: Asset, recipe: Recipe, target: Target) -> RecipeStatus:
        try:
            return self._status(RecipeStatus(key, asset, recipe, Standing.FRESH), target)
        except AssetError as error:
            return RecipeStatus(key, asset, recipe, Standing.BROKEN, fault=error)

    def result_hash(self, asset: Asset) -> str | None:
        files = self._files(asset)
        return joint_hash([each.hash for each in files]) if files else None

    def _asset(self, key: str, recipe: Recipe, target: Target, known: dict[str, Asset]) -> Asset:
        path = recipe.built.path if recipe.built else ""
        if (asset := known.get(key) or known.get(path)) and self._stamp(self._assets, asset.path):
            return asset
        rivals = next(target.naming.candidates([key]), None) or [Asset(key, target.naming.kind_of(key), key)]
        there = (each for each in rivals if self._stamp(self._assets, each.path))
        asset = next(there, None) or next((each for each in rivals if each.path == path), rivals[0])
        return replace(asset, kind=Kind.SKY) if asset.kind is Kind.FILE and "." not in key else asset

    def _status(self, status: RecipeStatus, target: Target) -> RecipeStatus:
        asset, recipe, built = status.asset, status.recipe, status.recipe.built or Built()
        _ = recipe.request
        self._check_paths(asset, recipe, built)
        inputs = {path: self._see(self._game, path) for path in built.inputs if recipe.is_followed}
        is_whole = not any(each and each.is_pointer for each in inputs.values())
        has_source = bool(recipe.source and is_whole and self._stamp(self._game, recipe.source))
        files, result = self._files(asset), self.result_hash(asset)
        now = {path: each and each.hash for path, each in inputs.items()}
        absent, changed = self._step_files(recipe, built)
        status = replace(
            status,
            has_source=has_source and not absent,
            result=result,
            absent_files=absent,
            lacks_only_step_files=has_source and bool(absent) and {*absent} <= {*recipe.step_files},
            stored_source=has_source and is_stored(recipe.source),
        )
        is_ours = result in (built.result, *built.earlier) or any(f.is_pointer or f.is_stamped for f in files)
        export = self._beside(asset, recipe, built) or (asset.path if files and not is_ours else "")
        if not built.result:
            return self._unbuilt(status, export)
        if export:
            standing = Standing.CONFLICT if recipe.is_followed and has_source else Standing.EXPORTED
            return replace(status, standing=standing, export=export, has_source=True)
        if not status.has_source:
            status = self._without_source(status, built)
            # What a locked step has read is part of the asset.
            changed = [step.file for step in recipe.steps[status.locked :] if step.file in changed]
        if result is None:
            standing = Standing.MISSING
        elif result != built.result and status.has_source:
            standing = Standing.OTHER_RESULT
        elif has_source and recipe.is_followed and not (now == built.inputs and _has_input(recipe, built)):
            standing = Standing.SOURCE
            self._refuse_result_as_source(recipe, built)
        elif changed:
            return replace(status, standing=Standing.SOURCE, changed_file=changed[0])
        elif (recipe.target or target.name) != target.name:
            standing = Standing.TARGET
        else:
            same = replace(recipe, target=target.name).hash == built.recipe
            standing = Standing.FRESH if same else Standing.STEPS
        return replace(status, standing=standing)

    def _step_files(self, recipe: Recipe, built: Built) -> tuple[tuple[str, ...], list[str]]:
        """Of those that the last build read: the absent that a step still names, and the changed."""
        named = recipe.step_files
        seen = {path: self._see(self._game, path) for path in built.files if named}
        absent = [path for path, now in seen.items() if (now.is_pointer if now else path in named)]
        changed = [path for path, now in seen.items() if (now and now.hash) != built.files[path]]
        return tuple(absent), [path for path in changed if path not in absent and not is_stored(path)]

    def _check_paths(self, asset: Asset, recipe: Recipe, built: Built) -> None:
        faces = (f"{recipe.source}/{face}" for face in recipe.faces)
        paths = (recipe.source, built.base, *faces, *built.inputs, *recipe.step_files, *built.files)
        for path in filter(None, dict.fromkeys(paths)):
            check_in_game(self.game, path)
        if {"", ".", ".."} & set(asset.path.split("/")):
            raise AssetError("outside-root", "its name leads out of the assets folder", "Correct the name.")
        if recipe.source and self.game / recipe.source == self._assets.folder / asset.path:
            remedy = "Take the source line out, and a copy of the file is kept as its source."
            raise AssetError("own-source", "it is named as its own source", remedy)

    def _unbuilt(self, status: RecipeStatus, export: str) -> RecipeStatus:
        if status.has_source:
            return replace(status, standing=Standing.UNBUILT)
        if status.recipe.source:
            cause = f'its source "{status.recipe.source}" does not exist'
            raise AssetError("missing", cause, "Correct the path, which starts at the game folder.")
        if not export:
            cause = "its recipe names no source, and there is no exported file to take for one"
            raise AssetError("no-source", cause, "Add a source line, or export the file again.")
        return replace(status, standing=Standing.UNBUILT, export=export, has_source=True)

    def _without_source(self, status: RecipeStatus, built: Built) -> RecipeStatus:
        steps = status.recipe.steps
        starts = {steps_hash(steps[:count]): count for count in range(len(steps) + 1)}
        is_recorded = status.result == built.result
        if is_recorded and built.base_steps in starts and self._stamp(self._game, built.base):
            return replace(status, locked=starts[built.base_steps], base=built.base)
        # A file from another build may have any of the steps already.
        return replace(status, locked=starts.get(built.steps, len(steps)) if is_recorded else len(steps))

    def _refuse_result_as_source(self, recipe: Recipe, built: Built) -> None:
        found, before = self._see(self._game, recipe.source), built.inputs.get(recipe.source)
        if not found or found.hash == before or not recipe.steps:
            return
        if found.is_stamped or found.hash in (built.result, *built.earlier):
            cause = f'its source "{recipe.source}" is itself a result, so it would get its steps twice'
            raise AssetError("result-as-source", cause, "Export the source again.")

    def _beside(self, asset: Asset, recipe: Recipe, built: Built) -> str:
        """A file that was converted in place comes back under its old suffix when it is exported again."""
        path = posixpath.splitext(asset.path)[0] + posixpath.splitext(recipe.source)[1]
        if not built.in_place or asset.kind is Kind.SKY or path.lower() == asset.path.lower():
            return ""
        found = self._see(self._assets, path)
        is_new = found and not (found.is_pointer or found.is_stamped or found.hash in built.earlier)
        return path if is_new else ""

    def _files(self, asset: Asset) -> list[FileMarks]:
        paths = face_paths(asset.path) if asset.kind is Kind.SKY else (asset.path,)
        return [seen for path in paths if (seen := self._see(self._assets, path))]

    def _stamp(self, source: FolderSource, path: str) -> Stamp | None:
        stamp = source.stamp(path)
        self.looked_at.setdefault(str(source.folder / path), stamp)
        return stamp

    def _see(self, source: FolderSource, path: str) -> FileMarks | None:
        if (stamp := self._stamp(source, path)) is None:
            return None
        place = str((source.folder / path).absolute())
        known = self.seen.get(place)
        if known is None or known[0] != stamp:
            data = source.read(path)
            seen = FileMarks(file_hash(path, data), is_pointer(data), is_stamped(data))
            known = self.seen[place] = stamp, seen
        return known[1]


def _named(statuses: dict[str, RecipeStatus], key: str) -> str | None:
    return next((name for name, each in statuses.items() if each.key == key and each.result is None), None)


def _has_input(recipe: Recipe, built: Built) -> bool:
    """False once `source` has been pointed at another file."""
    return any(f"{path}/".startswith(f"{recipe.source}/") for path in built.inputs)


def survey(project: "Project") -> dict[str, RecipeStatus]:
    """The status of each asset that has a recipe, by name. It reads files: not for the GUI thread."""
    if project.surveyor is None:
        return {}
    return project.surveyor.survey(project.recipes.state, project.target, project.catalogue.assets)
