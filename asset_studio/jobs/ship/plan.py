"""Checks a game, and works out what it ships and what it leaves out. It writes nothing."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import FolderSource, Source
from asset_studio.formats.table import suffix_of
from asset_studio.jobs.cache.stamps import own_files
from asset_studio.jobs.check import check
from asset_studio.jobs.progress import Progress
from asset_studio.project.credits.credit import Credit
from asset_studio.project.credits.embedded import credit_at
from asset_studio.project.location import Location
from asset_studio.project.problems import Problem
from asset_studio.project.project import Project
from asset_studio.project.source.usage import files_in_use, usage_of
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind, Verdict

_FONTS = (".ttf", ".otf", ".woff", ".woff2")
_WARNINGS = ("code-unread", "roc-unpacked-name", "roc-unknown-clip", "roc-unknown-joint", "roc-unknown-foot")


@dataclass(frozen=True, slots=True)
class PlannedAsset:
    """One asset that ships, with the side files that are its alone."""

    asset: Asset
    paths: tuple[str, ...]
    size: int
    shared: tuple[str, ...] = ()
    """Its other side files, which ship on their own."""
    verdict: Verdict | None = None


@dataclass(frozen=True, slots=True)
class ShipPlan:
    """All that shipping needs to know of a game. It pickles."""

    folder: Path
    """The game's assets folder."""
    title: str
    target: Target
    failures: Sequence[Problem]
    """What the check found. With any, nothing ships. Each has its remedy."""
    assets: Sequence[PlannedAsset]
    left_out: Mapping[str, int]
    """The bytes of each file that nothing names, by path."""
    credits: Mapping[str, Credit]
    """By name, of all that is somebody's work."""
    warnings: Sequence[Problem] = ()
    """Of code that was not read, or has names that the engine will not find. They stop nothing."""

    @property
    def unknown_licences(self) -> list[str]:
        return [name for name, credit in self.credits.items() if not credit.licence]


def plan_saved_game(location: Location, target: str) -> ShipPlan:
    """For a worker, which reads the game afresh."""
    return plan_ship(Project(location, target))


def plan_ship(project: Project, progress: Progress | None = None) -> ShipPlan:
    location, source = project.location, project.assets.source
    if location.assets_folder is None:
        raise AssetError(
            "read-only", "a zip or a URL cannot be shipped", "Open the game's own folder.", location.root
        )
    project.recipes.require_readable()  # or the credits would be lost in silence
    report = check(project, packed_only=True, progress=progress)
    failures = [
        replace(each, remedy=each.what_to_do(project.rehearsal.suggester))
        for each in (*report.asset_problems, *report.other_problems)
        if each.fails
    ]
    in_use = files_in_use(project)
    if not in_use and not failures:
        cause = "no pack and no code names a file, so there is nothing to ship"
        raise AssetError("nothing-named", cause, "Put the game's assets into packs.", location.root)
    usage = usage_of(project, waits_for_verdicts=True)
    named = {*usage.lines, *map(project.target.naming.asset_name, project.packs.state.packed)}
    readers = {path: in_use.intersection(names) for path, names in usage.owners.items()}
    private = {path for path, names in readers.items() if len(names) == 1 and path not in named}
    assets = list(_planned(project, in_use, private))
    listed = (*project.catalogue.assets, *project.catalogue.ignored)
    unused = sorted({path for asset in listed for path in own_files(asset)} - in_use)
    side_files = {path for path, names in readers.items() if names and path not in named}
    return ShipPlan(
        location.assets_folder,
        location.title,
        project.target,
        failures,
        assets,
        {path: stamp[1] for path in unused if (stamp := source.stamp(path))},
        dict(_credits(project, assets, side_files)),
        [each for each in report.other_problems if each.code in _WARNINGS],
    )


def _planned(project: Project, in_use: frozenset[str], private: set[str]) -> Iterator[PlannedAsset]:
    """Each file in use belongs to exactly one. `private` are the side files that only one model reads."""
    catalogue, source = project.catalogue, project.assets.source
    assets = [each for each in catalogue.assets if not in_use.isdisjoint(own_files(each))]
    sides = {
        each: [path for path in dict.fromkeys(verdict.side_files) if path in in_use and path != each.path]
        for each in assets
        if each.kind is Kind.MESH and (verdict := catalogue.verdict(each.name))
    }
    private = private.intersection(path for paths in sides.values() for path in paths)
    left = set(in_use)
    for asset in (each for each in assets if each.path not in private):
        mine = sides.get(asset, [])
        paths = tuple(
            path for path in (*own_files(asset), *filter(private.__contains__, mine)) if path in left
        )
        left.difference_update(paths)
        shared = tuple(path for path in mine if path not in private)
        yield PlannedAsset(asset, paths, _size(source, paths), shared, catalogue.verdict(asset.name))
    for path in sorted(left):
        yield PlannedAsset(Asset(path, Kind.FILE, path), (path,), _size(source, (path,)))


def _size(source: Source, paths: Sequence[str]) -> int:
    return sum(stamp[1] for stamp in map(source.stamp, paths) if stamp)


def _credits(
    project: Project, assets: Sequence[PlannedAsset], side_files: set[str]
) -> Iterator[tuple[str, Credit]]:
    """A side file goes under its model's credit, and data or code under none, unless they have their own."""
    book, get = project.recipes.state, project.catalogue.get
    for planned in assets:
        asset = planned.asset
        credit = book.of(asset).credit
        is_work = asset.kind not in (Kind.FILE, Kind.SHADER) or suffix_of(asset.path) in _FONTS
        if is_work and asset.path not in side_files:
            yield asset.name, credit.completed_by(credit_at(project.assets.source, own_files(asset)[0]))
        elif credit != Credit():
            yield asset.name, credit
        for side in filter(None, map(get, planned.paths[1:])):
            if (credit := book.of(side).credit) != Credit():
                yield side.name, credit
        for file in book.of(asset).step_files:
            if (credit := _credit_of_step_file(project, file)) not in (Credit(), book.of(asset).credit):
                yield f"{asset.name} ({posixpath.basename(file)})", credit


def _credit_of_step_file(project: Project, file: str) -> Credit:
    """Clips and props that a recipe takes from another file ship too, inside the asset."""
    game, root = project.location.game or Path(), project.location.assets_folder or Path()
    recorded = Credit()
    with suppress(ValueError):  # it lies outside the assets folder
        name = project.name_of((game / file).absolute().relative_to(root.absolute()).as_posix())
        if asset := project.catalogue.get(name or ""):
            recorded = project.recipes.state.of(asset).credit
    return recorded.completed_by(credit_at(FolderSource(game), file))
