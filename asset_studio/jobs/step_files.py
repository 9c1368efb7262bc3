"""Finds the files that steps name. One in the game is followed, and any other is copied into the store."""

import os
import posixpath
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from asset_studio.core.errors import AssetError, naming
from asset_studio.core.files import write_atomic
from asset_studio.core.sources import FolderSource, Source
from asset_studio.jobs.cache.stamps import RecordingSource
from asset_studio.project.recipes.marks import file_hash
from asset_studio.project.recipes.recipe import is_stored, plain_path, split_stored
from asset_studio.project.recipes.sources import paths_in_game, stored_below
from asset_studio.project.recipes.status import check_in_game
from asset_studio.repair.overlay import OverlaySource
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.repair.step_files import GameAccess, named_in_cause, read_step_file


class GameFolder(FolderSource):
    """The files of a game, and none that a link in it leads out to."""

    def read(self, path: str) -> bytes:
        check_in_game(self.folder, posixpath.normpath(path))
        return super().read(path)


@dataclass(frozen=True, slots=True)
class StepFiles:
    """A request whose steps name their files from the game folder, and can read them."""

    request: Request
    copies: Mapping[str, bytes]
    """Of the files from elsewhere, by the path in the store that they are to have."""
    read: RecordingSource

    def hashes(self, made: Sequence[RecipeStep]) -> dict[str, str]:
        """Of each file that has been read for those of the steps that could be `made`, side files too."""
        named, kept = {step.file for step in made if step.file}, self.kept(made)
        idle = ({step.file for step in self.request.steps} - named) | (self.copies.keys() - kept.keys())
        read = {posixpath.normpath(path): data for path, data in self.read.contents.items()}
        return {path: file_hash(path, read[path]) for path in sorted(read) if named and path not in idle}

    def kept(self, made: Sequence[RecipeStep]) -> dict[str, bytes]:
        folders = {split_stored(step.file)[0] for step in made if is_stored(step.file)}
        return {path: data for path, data in self.copies.items() if split_stored(path)[0] in folders}


def game_access(game: Path | None) -> GameAccess:
    return GameAccess(game, GameFolder(game), partial(_strings_in, game)) if game else GameAccess()


def _strings_in(game: Path) -> frozenset[str]:
    from asset_studio.project.source.roc.mentions import strings_in

    return strings_in(game)


def with_step_files(request: Request, recorded: Sequence[RecipeStep] = ()) -> StepFiles:
    """It writes nothing. Only the user may name a file elsewhere: never the `recorded` steps of a recipe."""
    steps: list[RecipeStep] = []
    copies: dict[str, bytes] = {}
    game, written = request.game.folder, {step.file for step in recorded}
    for step in request.steps:
        if game and os.path.isabs(step.file) and step.file not in written:  # noqa: PTH117
            with named_in_cause(step.file):
                path, kept = taken_in(game, Path(step.file))
            step, copies = step.with_file(path), copies | kept
        elif step.file != plain_path(step.file):
            step = step.with_file(plain_path(step.file))
        if game and step.file:
            check_in_game(game, step.file)
            if not (step.file in written or step.file in copies or request.game.files.stamp(step.file)):
                cause = f'the file "{step.file}" of its step {step.code} does not exist'
                raise AssetError("missing", cause, "Correct the path.")
        if not (step.file and step in steps):
            steps.append(step)
    read = RecordingSource(OverlaySource(request.game.files, copies))
    return StepFiles(
        replace(request, steps=tuple(steps), game=replace(request.game, files=read)), copies, read
    )


def locate(game: Path, file: str) -> tuple[Source, str]:
    """Where to read a step's file as it lies now, and its path there."""
    from asset_studio.jobs.importing.discovery import picked_file

    if not Path(file).is_absolute():
        return GameFolder(game), file
    if places := paths_in_game(game, "", [file]):
        return GameFolder(game), places[file]
    return picked_file(Path(file))


def taken_in(game: Path, file: Path) -> tuple[str, dict[str, bytes]]:
    """Its path under the game folder, and what the store is to keep for that."""
    source, path = locate(game, str(file))
    if isinstance(source, GameFolder):
        return path, {}
    with naming(str(file)):
        return _copied(source, path)


def on_disk(source: Source, path: str, scratch: Path) -> str:
    """A whole path for a step to name a download's file by. One in a zip is unpacked under `scratch`."""
    if isinstance(source, FolderSource):
        return str((source.folder / path).absolute())
    place, files = _copied(source, path)
    for each, data in files.items():
        write_atomic(scratch / each, data)
    return str(scratch / place)


def _copied(source: Source, path: str) -> tuple[str, dict[str, bytes]]:
    read = RecordingSource(source)
    with naming(path):
        for side_file in read_step_file(read, path)[0].side_files:
            with suppress(AssetError):  # the step says so, if it needs it
                read.read(side_file)
    places, kept = stored_below({posixpath.normpath(each): data for each, data in read.contents.items()})
    return places[path], kept
