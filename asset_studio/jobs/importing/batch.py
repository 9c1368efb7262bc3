"""Imports many candidates as one step that can be undone."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.text import plural
from asset_studio.formats.load import CONVERTED_SUFFIX
from asset_studio.formats.table import format_of, suffix_of
from asset_studio.jobs.importing.candidate import Conversion
from asset_studio.jobs.importing.conversion import Converted, convert, obstacle, refusal
from asset_studio.jobs.importing.destination import Destination, OnClash, Placement
from asset_studio.jobs.importing.licence_texts import LicenceTexts
from asset_studio.jobs.importing.recording import source_of
from asset_studio.jobs.making import recorded, with_hashes
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.step_files import game_access
from asset_studio.project.credits.credit import Credit
from asset_studio.project.packs.state import PackSet
from asset_studio.project.project import Project
from asset_studio.project.recipes.recipe import Recipe, RecipeBook
from asset_studio.project.recipes.status import check_in_game
from asset_studio.project.recipes.steps import merge_requests
from asset_studio.project.store.file_actions import with_packs, with_recipes
from asset_studio.project.store.originals import Change, Delete, FileEdit, KeepSource, Write
from asset_studio.project.store.swap import ABSENT
from asset_studio.repair.outcome import Outcome
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind


@dataclass(frozen=True, slots=True)
class ImportRequest:
    """One asset to import, with the name that the user wants."""

    conversion: Conversion
    stem: str
    on_clash: OnClash = OnClash.SKIP

    def placement(self, destination: Destination, suffix: str = "") -> Placement:
        """Before conversion, the suffix is the one that it is expected to have."""
        path, kind = self.conversion.candidate.paths[0], self.conversion.kind
        is_kept = kind is not Kind.MESH and format_of(path).for_games
        expected = suffix_of(path) if is_kept else CONVERTED_SUFFIX.get(kind, "")
        return destination.find(self.conversion.kind, self.stem, suffix or expected, self.on_clash)


@dataclass(frozen=True, slots=True)
class ImportResult:
    """What became of one request."""

    request: ImportRequest
    placement: Placement
    outcome: Outcome
    recipe: Recipe | None = None
    """None if it needs none."""

    @property
    def imported(self) -> bool:
        return self.outcome.after.loads


@dataclass(frozen=True, slots=True)
class PackPlace:
    """Where in a pack an import is to go. The pack may be new."""

    name: str
    row: int | None = None
    """None is the end."""
    others: tuple[str, ...] = ()
    """Names of the game's own assets that go there in the same step."""


@dataclass(frozen=True, slots=True)
class Batch:
    """An import that is converted and staged in the store. The game changes when `edit` is applied."""

    results: Sequence[ImportResult]
    files: FileEdit | None
    """None if everything was left out."""
    pack: str | None

    @property
    def imported(self) -> list[ImportResult]:
        return [result for result in self.results if result.imported]

    @property
    def label(self) -> str:
        imported = self.imported
        return (
            f"Import {imported[0].placement.name if len(imported) == 1 else plural(len(imported), 'asset')}"
        )

    def discard(self) -> None:
        if self.files:
            self.files.discard()

    def edit(self, project: Project, place: PackPlace | None = None) -> FileEdit | None:
        if self.files is None or not self.pack:
            return self.files
        names = [name for result in self.imported for name in result.placement.pack_names]
        at, packs, target = place or PackPlace(self.pack), project.packs, project.target.name

        def add(state: PackSet) -> PackSet:
            # A new file is for the target that the names are for: the window's, or that of `--target`.
            state = state if packs.exists else state.with_target(target)
            return state.add_assets(at.name, (*at.others, *names), at.row)

        return with_packs(project, self.files, add)


def stage_import(
    project: Project,
    requests: Sequence[ImportRequest],
    pack: str | None = None,
    progress: Progress | None = None,
    converter: Callable[[Conversion, Target], Converted] = convert,
) -> Batch:
    """For any thread. One asset at a time is held in memory; a cancel leaves nothing behind."""
    project.store.check_writable()
    if pack and project.packs.error:
        raise project.packs.error
    book = project.recipes.require_readable()
    found: dict[str, Recipe] = {}
    wanted: dict[str, Recipe] = {}
    progress, target = progress or Progress(), project.target
    destination = Destination(target.scan(project.assets), target.naming)
    results: list[ImportResult] = []
    game, licence_texts = game_access(project.location.game), LicenceTexts()

    def changes() -> Iterator[Change]:
        progress.start(len(requests), "Importing")
        for request in requests:
            progress.check()
            request = replace(request, conversion=replace(request.conversion, game=game))
            request = _with_earlier_steps(request, destination, book)
            placement, converted = _settle(request, destination, target, converter)
            results.append(ImportResult(request, placement, converted.outcome))
            if results[-1].imported:
                destination.claim(placement)
                asset = converted.outcome.asset
                key, old = book.key_of(asset), book.of(asset)
                recipe, sources = _recipe(project, request.conversion, placement, converted, old)
                candidate = request.conversion.candidate
                credit = licence_texts.credit_of(candidate, converted.credit)
                entry = _labelled(replace(recipe, extras=old.extras), candidate.tags, credit)
                if recipe or entry != old:
                    found[key] = old
                    wanted.update({key: Recipe(), asset.name: entry})
                    results[-1] = replace(results[-1], recipe=recipe or None)
                yield from (KeepSource(*each) for each in sources.items())
                yield from _changes(placement, converted, request.conversion.kind)
            progress.advance(placement.name)
        progress.check()

    pending = changes()
    if (first := next(pending, None)) is None:
        return Batch(results, None, pack)
    label = f"Import {results[-1].placement.name}{' and others' if len(requests) > len(results) else ''}"
    files = project.store.edit("import", label, chain([first], pending))
    return Batch(results, with_recipes(project, files, found, wanted), pack)


def _labelled(entry: Recipe, tags: Sequence[str], found: Credit) -> Recipe:
    """A file that replaces an asset keeps its credit, unless it tells of another work."""
    old = entry.credit
    is_same_download = bool(found.kit) and (found.kit, found.notice) == (old.kit, old.notice)
    if is_same_download and (found.url == old.url or not found.url):
        found = old.filled_from(found)  # what the user has corrected stays
    else:
        found = found.completed_by(old)
    labels = replace(entry.labels, tags=tuple(dict.fromkeys((*entry.labels.tags, *tags))))
    return (entry.with_labels(labels) if tags else entry).with_credit(found)


def _with_earlier_steps(request: ImportRequest, destination: Destination, book: RecipeBook) -> ImportRequest:
    """A file that replaces an asset is its new source, and gets its steps."""
    conversion, placement = request.conversion, request.placement(destination)
    old = (
        book.of(Asset(placement.name, conversion.kind, placement.replaces[0])) if placement.replaces else None
    )
    if not old or not old.steps:
        return request
    for file in filter(None, (step.file for step in old.steps)):
        check_in_game(conversion.game.folder or Path(), file)
    merged = merge_requests(old.request, conversion.request)
    return replace(
        request, conversion=replace(conversion, lossy=merged.lossy, steps=merged.steps, only=merged.only)
    )


def _recipe(
    project: Project, conversion: Conversion, placement: Placement, converted: Converted, old: Recipe
) -> tuple[Recipe, Mapping[str, bytes]]:
    """And what the store is to keep for it."""
    game, root = project.location.game or Path(), project.location.assets_folder or Path()
    files = {placement.base + tail: data for tail, data in converted.files.items()}
    overwritten = {(root / path).resolve() for path in (*files, *placement.replaces)}
    recipe, sources = source_of(game, conversion, converted, overwritten)
    if not recipe:
        return recipe, sources
    recipe = recorded(with_hashes(recipe, converted.step_hashes), old, converted.outcome.asset.path, files)
    return recipe, {**sources, **converted.step_copies}


def _settle(
    request: ImportRequest,
    destination: Destination,
    target: Target,
    converter: Callable[[Conversion, Target], Converted],
) -> tuple[Placement, Converted]:
    placement = request.placement(destination)
    if not placement.skipped or obstacle(request.conversion, target):
        converted = converter(request.conversion, target)
        if not converted.outcome.after.loads:
            return placement, converted
        placement = request.placement(destination, next(iter(converted.files)))
        if not placement.skipped:
            path = (
                placement.base
                if request.conversion.kind is Kind.SKY
                else placement.base + next(iter(converted.files))
            )
            asset = replace(converted.outcome.asset, name=placement.name, path=path)
            return placement, replace(converted, outcome=replace(converted.outcome, asset=asset))
    clash = AssetError("clash", "its name is taken", "Choose to rename or to replace it (--on-clash).")
    return placement, Converted(refusal(request.conversion, clash))


def _changes(placement: Placement, converted: Converted, kind: Kind) -> Iterator[Change]:
    paths = {placement.base + tail: data for tail, data in converted.files.items()}
    for path, data in paths.items():
        yield Write(path, data, None if placement.replaces else ABSENT)
    if kind is not Kind.SKY:
        # An old x.ogg would win over the new x.wav.
        yield from (Delete(path) for path in placement.replaces if path not in paths)
