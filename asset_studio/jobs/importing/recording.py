"""What an import leaves in assets.toml, and the same conversion made again from there."""

import posixpath
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import FolderSource, Source
from asset_studio.formats.table import readable_kind, why_unread
from asset_studio.jobs.importing.candidate import Candidate, Conversion
from asset_studio.jobs.importing.conversion import Converted, convert
from asset_studio.project.recipes.marks import file_hash
from asset_studio.project.recipes.recipe import Built, Recipe, split_stored
from asset_studio.project.recipes.sources import paths_in_game, stored_below
from asset_studio.repair.request import Request
from asset_studio.repair.sky.face_names import face_sets
from asset_studio.repair.sky.make import MAX_FACE_SIZE, MAX_STOPS, SkyOptions
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind


def source_of(
    game: Path, conversion: Conversion, converted: Converted, overwritten: set[Path]
) -> tuple[Recipe, Mapping[str, bytes]]:
    """The recipe, but for its result, and what the store is to keep. It is false if none is needed."""
    root, recipe = conversion.candidate.source, converted.recipe
    places = paths_in_game(game, root.root, converted.inputs)
    if places and overwritten.isdisjoint((game / each).resolve() for each in places.values()):
        inputs = {places[path]: found for path, found in converted.inputs.items()}
        return _from(
            replace(recipe, built=Built(inputs=inputs)), [places[each] for each in converted.paths]
        ), {}
    if converted.is_source and not recipe.steps:
        return Recipe(), {}
    files = {path: root.read(path) for path in converted.inputs}
    if any(file_hash(path, data) != converted.inputs[path] for path, data in files.items()):
        cause = "it was changed meanwhile, so nothing was written"
        raise AssetError("changed", cause, "Try again.", conversion.candidate.origin)
    stored, kept = stored_below(files)
    return _from(recipe, [stored[each] for each in converted.paths]), kept


def _from(recipe: Recipe, paths: list[str]) -> Recipe:
    if len(paths) == 1:
        return replace(recipe, source=paths[0])
    folder = posixpath.commonpath(paths)
    if not folder:  # the game folder itself has no path, so the first face stands for it
        return replace(recipe, source=paths[0], faces=tuple(paths))
    return replace(recipe, source=folder, faces=tuple(posixpath.relpath(each, folder) for each in paths))


def convert_source(game: Path, asset: Asset, recipe: Recipe, target: Target, request: Request) -> Converted:
    """Its `inputs` are under the game folder, if the source is followed."""
    folder, path = ("", recipe.source) if recipe.is_followed else split_stored(recipe.source)
    root = FolderSource(game / folder)
    if abs(recipe.exposure) > MAX_STOPS or not 0 <= recipe.size <= MAX_FACE_SIZE:
        remedy = f"The exposure may be up to {MAX_STOPS} stops, and the size up to {MAX_FACE_SIZE} pixels."
        raise AssetError("assets-value", "its exposure or its size is out of range", remedy)
    is_folder = (root.folder / path).is_dir()
    paths = (
        _faces(root, path if is_folder else posixpath.dirname(path), recipe)
        if is_folder or recipe.faces
        else (path,)
    )
    wanted = Kind.IMAGE if asset.kind is Kind.SKY else asset.kind
    if readable_kind(paths[0]) is not wanted or (len(paths) > 1 and asset.kind is not Kind.SKY):
        cause = f'its source "{recipe.source}" is no {asset.kind}'
        raise why_unread(path) or AssetError(
            "wrong-format", cause, "Correct the source, or the asset's name."
        )
    candidate = Candidate(root, paths, posixpath.basename(asset.name), asset.kind, recipe.source)
    sky = SkyOptions(recipe.exposure, recipe.heading, recipe.size or None)
    conversion = Conversion(candidate, asset.kind, recipe.lossy, sky, recipe.steps, frozenset(recipe.only))
    converted = convert(replace(conversion, game=request.game, brief=request.brief), target, stamp=False)
    before = recipe.built.inputs if recipe.built and recipe.is_followed else {}
    lost = next((each for each in before if not root.stamp(each)), None)
    # A source that still names a lost texture would make a worse asset than the last.
    if lost and converted.inputs.items() <= before.items():
        raise AssetError("missing", f'its source needs "{lost}", which is gone', "Put it back.")
    return converted


def _faces(root: Source, folder: str, recipe: Recipe) -> tuple[str, ...]:
    if len(recipe.faces) == 6:
        return tuple(posixpath.join(folder, face) for face in recipe.faces)
    files = [posixpath.join(folder, each.name) for each in root.entries(folder) if not each.is_dir]
    for _, faces in face_sets([each for each in files if readable_kind(each) is Kind.IMAGE]):
        return tuple(faces)
    raise AssetError(
        "no-assets", f'its source "{recipe.source}" is a folder with no sky in it', "Name a file."
    )
