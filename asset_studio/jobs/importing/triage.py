"""Sorts what was dropped on a game: what the game has, what can come straight in, and what to ask about."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.formats.table import format_of
from asset_studio.jobs.importing.batch import ImportRequest
from asset_studio.jobs.importing.candidate import Candidate, Conversion
from asset_studio.jobs.importing.conversion import Converted
from asset_studio.jobs.importing.destination import Destination, OnClash
from asset_studio.jobs.importing.recording import source_of
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.step_files import game_access
from asset_studio.project.project import Project
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind, Scan

MOST_UNASKED = 200
"""More new assets than this at once may be a slip of the hand."""


class Doubt(Enum):
    """Why an import cannot go ahead without the user."""

    CLASH = auto()
    LOSSY = auto()
    PICTURE = auto()
    EXPOSURE = auto()


@dataclass(slots=True)
class Triage:
    """How some candidates stand with a game."""

    requests: list[ImportRequest] = field(default_factory=list)
    """For all that the game lacks, the doubtful and the hopeless too."""
    owned: list[Asset] = field(default_factory=list)
    doubts: dict[Candidate, Doubt] = field(default_factory=dict)

    @property
    def is_large(self) -> bool:
        return len(self.requests) > MOST_UNASKED


def triage(
    project: Project,
    candidates: Sequence[Candidate],
    convert: Callable[[Conversion, Target], Converted],
    progress: Progress,
) -> Triage:
    """For any thread. It converts each candidate, unless there are very many, and writes nothing."""
    target, game = project.target, game_access(project.location.game)
    found = Triage(
        [
            ImportRequest(Conversion(each, each.kind, game=game), each.stem, OnClash.RENAME)
            for each in candidates
        ]
    )
    if found.is_large:
        return found
    scan = target.scan(project.assets)
    destination, twins = Destination(scan, target.naming), _TwinFinder(project, scan)
    requests, found.requests, any_loads = found.requests, [], False
    progress.start(len(requests))
    for request in requests:
        progress.check()
        conversion = request.conversion
        converted = convert(conversion, target)
        loads = converted.outcome.after.loads
        any_loads |= loads
        progress.advance()
        if twin := twins.find(request, converted, destination):
            found.owned.append(twin)
            continue
        found.requests.append(request)
        if converted.outcome.needs_lossy:
            found.doubts[conversion.candidate] = Doubt.LOSSY
        elif loads and request.placement(destination, next(iter(converted.files))).clashes:
            found.doubts[conversion.candidate] = Doubt.CLASH
        elif loads and _may_be_image(conversion.candidate, target):
            found.doubts[conversion.candidate] = Doubt.PICTURE
        elif loads and len(requests) == 1 and _is_sky_of_light(conversion.candidate):
            found.doubts[conversion.candidate] = Doubt.EXPOSURE
    if not any_loads:  # a wide picture that was dropped alone was probably meant as a sky
        wide = (each.conversion.candidate for each in found.requests)
        found.doubts |= {each: Doubt.PICTURE for each in wide if each.can_be_sky and each.kind is Kind.IMAGE}
    return found


def own_assets(project: Project, paths: Iterable[Path]) -> tuple[list[Asset], list[Path]]:
    """The game's assets that lie at or under these paths, and the paths that hold none."""
    folder, assets = project.location.assets_folder, project.catalogue.assets
    root = Path(os.path.realpath(folder or ""))
    owned: list[Asset] = []
    others = []
    for path in paths:
        real = Path(os.path.realpath(path))
        under = assets if folder and real.is_relative_to(root) else ()
        found = [each for each in under if (root / each.path).is_relative_to(real)]
        owned += found
        others += [] if found else [path]
    return owned, others


def _may_be_image(candidate: Candidate, target: Target) -> bool:
    """A banner or a sheet of sprites can have a sky's shape. A picture of light is no such thing."""
    is_shaped = candidate.kind is Kind.SKY and candidate.can_be_sky
    takes_images = target.naming.why_unloadable(Kind.IMAGE) is None
    return is_shaped and takes_images and not format_of(candidate.paths[0]).holds_light


def _is_sky_of_light(candidate: Candidate) -> bool:
    return candidate.kind is Kind.SKY and format_of(candidate.paths[0]).holds_light


class _TwinFinder:
    """Finds the game's asset that a candidate has become before: by its recorded source, or its bytes."""

    def __init__(self, project: Project, scan: Scan) -> None:
        self._project, book = project, project.recipes.state
        self._by_source = {(each.kind, book.of(each).source): each for each in scan.assets if book.of(each)}
        self._by_base: dict[str, list[Asset]] = defaultdict(list)
        for asset in scan.assets:
            self._by_base[_unnumbered(os.path.splitext(asset.path)[0])].append(asset)  # noqa: PTH122

    def find(self, request: ImportRequest, converted: Converted, destination: Destination) -> Asset | None:
        if not converted.paths:
            return None
        conversion, read = request.conversion, self._project.assets.source.read
        if self._by_source:
            with suppress(AssetError):
                recipe, _ = source_of(self._project.location.game or Path(), conversion, converted, set())
                if twin := self._by_source.get((conversion.kind, recipe.source)):
                    return twin
        for asset in self._by_base.get(_unnumbered(request.placement(destination).base), ()):
            with suppress(AssetError):
                if list(converted.files.values()) == [read(asset.path)]:
                    return asset
        return None


def _unnumbered(base: str) -> str:
    """The same for a name and the one that "keep both" gave it."""
    return re.sub(r"(-\d+)+$", "", base).casefold()
