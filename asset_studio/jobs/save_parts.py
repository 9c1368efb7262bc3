"""Makes parts of a model into assets of their own, each with a recipe that starts from the same source."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.jobs.build import Plan, build_job, plan, status_of
from asset_studio.jobs.importing.stems import GENERIC_STEMS
from asset_studio.jobs.making import BuildJob, Made, make
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.workers.running import Runner, run_here
from asset_studio.project.file_names import name_key, numbered, safe_stem
from asset_studio.project.project import Project
from asset_studio.project.recipes.recipe import Built, Recipe, split_stored
from asset_studio.project.recipes.sources import stored_copy
from asset_studio.project.recipes.status import RecipeStatus, Standing
from asset_studio.project.store.file_actions import renamed, stem_of
from asset_studio.repair.overlay import OverlaySource
from asset_studio.repair.registry import Grade
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.targets.verdict import Asset

MOST_PARTS = 500

_NAMELESS = re.compile(rf"({'|'.join(GENERIC_STEMS)}|object|node|group|cube|plane|cylinder|sphere)?[\W\d_]*")
_FOR_RIGS = frozenset(
    (
        "add-clips",
        "in-place",
        "trim-clip",
        "keep-clips",
        "drop-clips",
        "rename-clips",
        "order-clips",
        "keep-joints",
    )
)


@dataclass(frozen=True, slots=True)
class PartToSave:
    """One part that is to become an asset."""

    name: str
    steps: tuple[RecipeStep, ...]
    """Those that take it out of the model."""
    moves: bool = True
    """Whether a skin or a clip of its own may move it."""


def plan_parts(
    project: Project,
    asset: Asset,
    steps: Sequence[RecipeStep],
    parts: Sequence[PartToSave],
    progress: Progress | None = None,
    run: Runner = run_here,
) -> Plan:
    """`steps` are the asset's own, which each part gets too. It writes nothing, and blocks."""
    if len(parts) > MOST_PARTS:
        cause = f"it has {len(parts):,} parts, and at most {MOST_PARTS} are saved at once"
        raise AssetError("too-large", cause, "Select some of them, and save those.", asset.path)
    status = status_of(project, asset)
    old, is_own_source = status.recipe, not (status.recipe and status.has_source) or bool(status.export)
    if old and not status.has_source:
        steps = ()  # its file has them already
    start = Recipe(extras=old.extras)
    if not is_own_source:
        start = replace(
            start, source=old.source, built=Built(in_place=bool(old.built and old.built.in_place))
        )
    jobs = [
        build_job(project, RecipeStatus(new.name, new, start, Standing.UNBUILT), _request(steps, part, old))
        for part, new in zip(parts, _free_assets(project, asset, parts), strict=True)
    ]
    return plan(jobs, "Save", progress, run, partial(_make_part, asset if is_own_source else None))


def _request(steps: Sequence[RecipeStep], part: PartToSave, old: Recipe) -> Request:
    """The choices are made on the whole model, as they were. What is baked is baked for the part alone."""
    shared = [step for step in steps if part.moves or step.code not in _FOR_RIGS]
    choices = [step for step in shared if step.repair.grade is Grade.CHOICE]
    return Request(old.lossy, (*choices, *part.steps, *(step for step in shared if step not in choices)))


def _free_assets(project: Project, asset: Asset, parts: Sequence[PartToSave]) -> Iterator[Asset]:
    """Beside the asset, under names that no file and no recipe has."""
    listed = (*project.catalogue.assets, *project.catalogue.ignored)
    taken = {name_key(key) for each in listed for key in (each.name, each.path)}
    taken.update(map(name_key, project.recipes.state.entries))
    for at, part in enumerate(parts, 1):
        # "Cube.003" says less than the name of the file that it came from.
        is_nameless = _NAMELESS.fullmatch(part.name.casefold())
        wanted = f"{stem_of(asset)}-{at}" if is_nameless else re.sub(r"[\s.]+", "_", part.name.strip())
        stem = safe_stem(wanted, for_url=True)
        tries = (renamed(asset, each) for each in numbered(stem))
        new = next(
            each
            for each in tries
            if taken.isdisjoint(map(name_key, (each.name, each.path)))
            and not project.assets.source.stamp(each.path)
        )
        taken.add(name_key(new.name))
        yield new


def _make_part(whole: Asset | None, job: BuildJob) -> Made:
    """A new file costs the user nothing that they had, so it gets the lossy repairs where it needs them."""
    made = _make(whole, job)
    if not job.request.lossy and (made.error or made.skipped or not made.after.loads):
        made = _make(whole, replace(job, request=replace(job.request, lossy=True)))
    if made.error or (made.after.loads and "take-part" not in {each.code for each in made.unrepaired}):
        return made
    cause = made.unrepaired[0].message.removesuffix(".") if made.unrepaired else str(made.after.reason)
    return replace(made, files={}, recipe=None, error=AssetError("cannot-repair", cause))


def _make(whole: Asset | None, job: BuildJob) -> Made:
    """With `whole`, that asset's present file is the source, and the store keeps one copy for all parts."""
    if whole is None:
        return make(job)
    path = job.status.asset.path
    copied = OverlaySource(job.assets.source, {path: job.assets.source.read(whole.path)})
    made = make(replace(job, assets=Assets(copied)))
    if not made.recipe:
        return replace(made, files={})
    own = f"{split_stored(made.recipe.source)[0]}/"
    files = {each.removeprefix(own): data for each, data in made.sources.items() if each.startswith(own)}
    files[whole.path] = files.pop(path)
    folder, sources = stored_copy(files)
    return replace(
        made,
        recipe=replace(made.recipe, source=posixpath.join(folder, whole.path)),
        sources=sources | {each: data for each, data in made.sources.items() if not each.startswith(own)},
        files={path: copied.read(path), **made.files},
        replaced={**made.replaced, path: None},
    )
