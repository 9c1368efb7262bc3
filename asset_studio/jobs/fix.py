"""Repairs a game's assets: plan without writing, then write through the store of originals."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from asset_studio.core.errors import AssetError
from asset_studio.core.near_names import did_you_mean
from asset_studio.jobs.build import Plan, build_job, plan, stage, status_of
from asset_studio.jobs.making import BuildJob, Made, make
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.step_files import game_access
from asset_studio.jobs.workers.running import Runner, run_here
from asset_studio.project.project import Project
from asset_studio.project.recipes.steps import merge_requests, suited
from asset_studio.project.store.originals import FileEdit
from asset_studio.repair.pipeline import listed_name, repair
from asset_studio.repair.registry import offers_for_ignored
from asset_studio.repair.request import Request
from asset_studio.targets.verdict import Asset

ACTION = "fix"


def find_assets(project: Project, names: Sequence[str] = ()) -> list[Asset]:
    """By name or by path. With no names: all that are listed, and the files that a repair gets listed."""
    catalogue = project.catalogue
    if not names:
        # A source file beside its export, as x.flac is beside x.ogg, is nothing to repair.
        convertible = (each for each in catalogue.ignored if offers_for_ignored(each, project.target))
        named = {listed_name(each, project.target): each for each in convertible}
        free = {name: each for name, each in named.items() if not catalogue.get(name)}
        return [*catalogue.assets, *free.values()]
    by_path = {asset.path: asset for asset in catalogue.assets}
    found = {name: catalogue.get(name) or by_path.get(name) for name in names}
    if unknown := [name for name, asset in found.items() if asset is None]:
        raise unknown_name(project, unknown[0])
    return list(dict.fromkeys(asset for asset in found.values() if asset))


def fix_job(project: Project, asset: Asset, request: Request) -> BuildJob:
    """With `request` merged into the asset's recipe. It reads files: not for the GUI thread."""
    status, request = status_of(project, asset), suited(request, asset.kind)
    if status.fault:
        return build_job(project, status)
    if status.recipe:
        request = merge_requests(status.recipe.request, request, status.locked)
    return build_job(project, status, request)


def plan_fix(
    project: Project,
    assets: Sequence[Asset],
    request: Request,
    progress: Progress | None = None,
    run: Runner = run_here,
    chosen: bool = True,
) -> Plan:
    """It writes nothing, and blocks. Unless they were `chosen`, assets that stay the same get no recipe."""
    jobs = [fix_job(project, asset, request) for asset in assets]
    return plan(jobs, "Repair", progress, run, partial(_fix, chosen))


def stage_fix(project: Project, plan: Plan) -> FileEdit:
    """For a plan that changes something. A file that was changed since it was planned is refused."""
    return stage(project, plan, ACTION)


def _fix(chosen: bool, job: BuildJob) -> Made:
    status = job.status
    if status.recipe and not status.is_stale and job.request.steps == status.recipe.steps:
        # Its steps are made, so its source matters only if there is more to repair.
        allowed = tuple(step for step in job.request.steps if not step.repair.is_step)
        if job.request == status.recipe.request or not (chosen or job.request.only):
            rest = replace(job.request, steps=allowed, game=game_access(job.game))
            outcome = repair(job.assets, status.asset, job.target, rest)
            if not outcome.files:
                return Made.of(outcome, status)
    made = make(job)
    return made if chosen or made.files or status.recipe else replace(made, recipe=None, sources={})


def unknown_name(project: Project, name: str) -> AssetError:
    names = [asset.name for asset in (*project.catalogue.assets, *project.catalogue.ignored)]
    remedy = did_you_mean(name, names) or "The list command gives the names."
    return AssetError("unknown-name", f'there is no asset called "{name}"', remedy)
