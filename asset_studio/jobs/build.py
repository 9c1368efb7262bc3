"""Makes assets from their recipes: plan without writing, then write all in one transaction."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from asset_studio.core.errors import AssetError
from asset_studio.core.text import plural
from asset_studio.jobs.making import BuildJob, Keep, Made, make
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.workers.running import Runner, core_count, run_here
from asset_studio.project.project import Project
from asset_studio.project.recipes.recipe import Recipe
from asset_studio.project.recipes.status import RecipeStatus, Standing
from asset_studio.project.store.file_actions import with_recipes
from asset_studio.project.store.originals import Change, Delete, FileEdit, KeepSource, Write
from asset_studio.project.store.swap import ABSENT, digest
from asset_studio.repair.outcome import Outcome, Remark
from asset_studio.repair.request import Request
from asset_studio.targets.findings import unchecked
from asset_studio.targets.verdict import Asset

if TYPE_CHECKING:
    from asset_studio.repair.sky.make import SkyOptions

BUILD = "build"
_MOST_THREADS = 4  # codecs and array work release the interpreter, but each holds whole pictures


class Maker(Protocol):
    """A function that makes one asset. It must pickle."""

    def __call__(self, job: BuildJob, /) -> Made: ...


@dataclass(frozen=True, slots=True)
class Plan:
    """What making some assets would do. Nothing is written yet."""

    outcomes: tuple[Outcome, ...]
    verb: str = "Repair"

    @property
    def changed(self) -> tuple[Outcome, ...]:
        """Those whose files or recipe would change."""
        return tuple(each for each in self.outcomes if each.files or _recipe(each) is not None)

    @property
    def failed(self) -> tuple[Made, ...]:
        return tuple(each for each in self.outcomes if isinstance(each, Made) and each.error)

    @property
    def label(self) -> str:
        changed = self.changed
        return (
            f"{self.verb} {changed[0].original.name if len(changed) == 1 else plural(len(changed), 'asset')}"
        )


def status_of(project: Project, asset: Asset) -> RecipeStatus:
    """Its `recipe` is false if it has none. It reads files, and raises if assets.toml does not read."""
    book, surveyor = project.recipes.require_readable(), project.surveyor
    key, recipe = book.key_of(asset), book.of(asset)
    if surveyor and not recipe and not asset.ignored and next(iter(book), None):
        inherited = surveyor.inherited(book, asset, project.target)
        return inherited or RecipeStatus(key, asset, recipe, Standing.FRESH)
    if surveyor and recipe:
        return surveyor.status(key, asset, recipe, project.target)
    return RecipeStatus(key, asset, recipe, Standing.FRESH)


def build_job(
    project: Project, asset: Asset | RecipeStatus, request: Request | None = None, keep: Keep | None = None
) -> BuildJob:
    """For `make`. `request` replaces what the recipe says. It reads files: not for the GUI thread."""
    status = asset if isinstance(asset, RecipeStatus) else status_of(project, asset)
    if request is None:
        request = Request() if status.fault else status.recipe.request
    elif status.fault and status.fault.code in ("bad-repair", "outside-root") and project.surveyor:
        # The new steps may be the cure.
        mended = project.surveyor.status(
            status.key, status.asset, replace(status.recipe, steps=()), project.target
        )
        status = replace(mended, recipe=status.recipe)
    return BuildJob(project.location.game or Path(), project.assets, project.target, status, request, keep)


def plan_recipes(
    project: Project,
    requests: Mapping[Asset, Request],
    progress: Progress | None = None,
    run: Runner = run_here,
    maker: Maker = make,
    skies: "Mapping[Asset, SkyOptions | None] | None" = None,
) -> Plan:
    """Gives each asset just this recipe. It writes nothing, and blocks."""
    jobs = [
        replace(build_job(project, asset, request), sky=(skies or {}).get(asset))
        for asset, request in requests.items()
    ]
    return plan(jobs, "Edit", progress, run, maker)


def plan_build(
    project: Project,
    statuses: Sequence[RecipeStatus],
    keep: Keep | None = None,
    progress: Progress | None = None,
    run: Runner = run_here,
) -> Plan:
    """Makes each asset again as its recipe says. It writes nothing, and blocks."""
    return plan([build_job(project, each, keep=keep) for each in statuses], "Rebuild", progress, run)


def plan(
    jobs: Sequence[BuildJob], verb: str, progress: Progress | None, run: Runner, maker: Maker = make
) -> Plan:
    progress = progress or Progress()
    outcomes = []
    taken: set[str] = set()
    progress.start(len(jobs), f"{verb.removesuffix('e')}ing")
    pool = ThreadPoolExecutor(min(_MOST_THREADS, core_count()), "repair")
    try:
        for outcome in pool.map(partial(_make_through, run, maker), jobs):
            progress.check()
            # x.mp3 and x.flac would both become the sound x.
            outcomes.append(_left_for_clash(outcome) if outcome.asset.name in taken else outcome)
            taken.add(outcome.asset.name)
            progress.advance(outcome.original.name)
    finally:
        pool.shutdown(cancel_futures=True)
    return Plan(tuple(outcomes), verb)


def stage(project: Project, plan: Plan, action: str = BUILD) -> FileEdit:
    """For a plan that changes something. A file or a recipe that was changed since is refused."""
    changes = (each for outcome in plan.changed for each in _changes(project, outcome))
    book = project.recipes.state
    found: dict[str, Recipe] = {}
    wanted: dict[str, Recipe] = {}
    for each in plan.changed:
        if isinstance(each, Made) and each.status and each.recipe is not None:
            key = each.status.key
            found[key] = each.status.recipe if book.entries.get(key) else Recipe()
            wanted |= {key: Recipe(), each.asset.name: each.recipe}
    return with_recipes(project, project.store.edit(action, plan.label, changes), found, wanted)


def _recipe(outcome: Outcome) -> Recipe | None:
    return outcome.recipe if isinstance(outcome, Made) else None


def _make_through(run: Runner, maker: Maker, job: BuildJob) -> Outcome:
    """A file that costs its worker is left alone, and its outcome says why."""
    asset = job.status.asset
    try:
        return run(partial(maker, job), asset.path)
    except AssetError as error:
        verdict = unchecked(error)
        outcome = Outcome(asset, asset, verdict, verdict, unrepaired=(Remark(error.code, str(error)),))
        return Made.of(outcome, job.status, error)


def _changes(project: Project, outcome: Outcome) -> Iterator[Change]:
    if isinstance(outcome, Made):
        yield from (KeepSource(*each) for each in outcome.sources.items())
    removed = {path.casefold(): path for path, data in outcome.files.items() if data is None}
    for path, data in outcome.files.items():
        if data is None:
            continue
        old, twin = outcome.replaced[path], removed.get(path.casefold())
        if old is None and twin and project.assets.source.stamp(path):
            old = outcome.replaced[twin]  # the disk ignores letter case, so x.glb is x.GLB
        yield Write(path, data, ABSENT if old is None else digest(old))
    yield from (Delete(path) for path, data in outcome.files.items() if data is None)


def _left_for_clash(outcome: Outcome) -> Outcome:
    why = Remark("exists", f'Another file becomes "{outcome.asset.name}". Delete or rename one of the two.')
    return Outcome(outcome.original, outcome.original, outcome.before, outcome.before, unrepaired=(why,))
