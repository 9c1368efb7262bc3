"""Makes one asset from its source and its steps, in memory. It writes nothing, and may run in a worker."""

import posixpath
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.container import glb_as_text
from asset_studio.core.sources import FolderSource, MemorySource, Source
from asset_studio.jobs.cache.stamps import RecordingSource, own_files
from asset_studio.jobs.step_files import StepFiles, game_access, with_step_files
from asset_studio.project.recipes.marks import file_hash, is_pointer, joint_hash, stamped
from asset_studio.project.recipes.recipe import Built, Recipe, split_stored, steps_hash
from asset_studio.project.recipes.sources import stored_copy
from asset_studio.project.recipes.status import RecipeStatus, Standing
from asset_studio.project.recipes.steps import as_run, failed_steps
from asset_studio.repair.outcome import Outcome, Remark
from asset_studio.repair.overlay import OverlaySource
from asset_studio.repair.pipeline import repair
from asset_studio.repair.request import Request
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind

if TYPE_CHECKING:
    from asset_studio.repair.sky.make import SkyOptions

_MOST_EARLIER = 12
_NO_REPAIR = Request(only=frozenset(("set-suffix",)))
"""A file that the engine lists has its suffix, so it is only judged and measured."""


class Keep(StrEnum):
    """Which to go on from, where a file was exported over an asset that has a followed source."""

    SOURCE = "source"
    EXPORT = "export"


@dataclass(frozen=True, slots=True)
class BuildJob:
    """All that it takes to make one asset. It pickles."""

    game: Path
    assets: Assets
    target: Target
    status: RecipeStatus
    request: Request
    """The whole of what the recipe is to say."""
    keep: Keep | None = None
    sky: "SkyOptions | None" = None
    """In place of the recipe's, for a sky that is converted from its source."""


@dataclass(frozen=True, slots=True)
class Made(Outcome):
    """An outcome, with what it means for the recipe. Its changes are counted from the source."""

    status: RecipeStatus | None = None
    """As it was found."""
    recipe: Recipe | None = None
    """As it is to be written. None leaves it as it is."""
    sources: Mapping[str, bytes] = field(default_factory=dict, repr=False)
    """What the store is to keep, by path under the game folder."""
    error: AssetError | None = None
    """Why it could not be made. Then nothing is to be written."""
    only_to_show: bool = False

    @classmethod
    def of(cls, outcome: Outcome, status: RecipeStatus, error: AssetError | None = None) -> "Made":
        values = {each.name: getattr(outcome, each.name) for each in fields(Outcome)}
        return cls(**values, status=status, error=error)


@dataclass(frozen=True, slots=True)
class _Attempt:
    """What the steps gave, before it is held against what the game has now."""

    outcome: Outcome
    files: Mapping[str, bytes]
    """The whole asset."""
    recipe: Recipe
    """With its source, and what `built` says of that."""
    sources: Mapping[str, bytes]
    is_source: bool
    """Nothing had to be done to it."""


def make(job: BuildJob) -> Made:
    """Never raises for a bad file: `error` says what is wrong."""
    live = RecordingSource(job.assets.source)
    job = replace(job, status=job.status.for_steps(job.request.steps))
    try:
        found = step_files(job, job.request)
        job = replace(job, request=found.request)
        return _settle(job, live, _attempt(job, live), found)
    except AssetError as error:
        return refused(job, error)


def make_to_show(job: BuildJob) -> Made:
    """Sooner than `make`, with less of a report. It must not be written."""
    return replace(make(replace(job, request=replace(job.request, brief=True))), only_to_show=True)


def step_files(job: BuildJob, request: Request) -> StepFiles:
    found = with_step_files(replace(request, game=game_access(job.game)), job.status.recipe.steps)
    own = Path(job.assets.source.root, job.status.asset.path).resolve()
    if step := next(
        (s for s in found.request.steps if s.file and (job.game / s.file).resolve() == own), None
    ):
        raise AssetError("own-source", f"its step {step.code} names the asset itself", "Choose another file.")
    return found


def starting_point(job: BuildJob) -> tuple[Assets, Asset]:
    """The asset before the steps that can be changed, in a format that games load. Raises `AssetError`."""
    status = job.status
    bare = Request(steps=status.recipe.steps[: status.locked], only=frozenset(("pack-glb",)))
    attempt = _attempt(replace(job, request=bare), job.assets.source)
    return Assets(OverlaySource(job.assets.source, attempt.files)), attempt.outcome.asset


def refused(job: BuildJob, error: AssetError) -> Made:
    asset = job.status.asset
    verdict = job.target.judge(job.assets, asset)
    why = Remark(error.code, f"It is left as it is: {error.cause}. {error.remedy}".rstrip())
    return Made.of(Outcome(asset, asset, verdict, verdict, unrepaired=(why,)), job.status, error)


def _attempt(job: BuildJob, live: Source) -> _Attempt:
    status, recipe = job.status, job.status.recipe
    if status.fault:
        raise status.fault
    if status.standing is Standing.CONFLICT and job.keep is None:
        remedy = "Choose which to keep: build --keep source, or build --keep export."
        raise AssetError("conflict", status.why, remedy)
    if not recipe:
        return _in_place(job, live, status.asset, job.request)
    if status.export and not (status.standing is Standing.CONFLICT and job.keep is Keep.SOURCE):
        return _at(job, live, status.export, {}, job.request)
    if not status.has_source and status.standing is Standing.SOURCE and not status.changed_file:
        cause = (
            f'{status.why}, and "{posixpath.basename(status.absent_files[0])}", which a step reads, is absent'
        )
        raise AssetError("source-absent", cause, "Build it where that file is, or take the step out.")
    if not status.has_source:
        return _from_result(job, live)
    if not recipe.is_followed and recipe.built and recipe.built.in_place:
        return _from_stored(job, live, recipe.source, job.request)
    return _converted(job)


def _in_place(job: BuildJob, root: Source, asset: Asset, request: Request) -> _Attempt:
    read = RecordingSource(root)
    outcome = repair(Assets(read), asset, job.target, as_run(request))
    after, files = outcome.assets_after(Assets(read)).source, {}
    for path in own_files(outcome.asset):
        with suppress(AssetError):  # the verdict says so
            files[path] = after.read(path)
    if any(map(is_pointer, files.values())) and (request.steps or job.status.recipe):
        raise AssetError("lfs-pointer", "a Git LFS pointer stands in for it", "Run git lfs pull.")
    folder, sources = stored_copy(read.contents)
    recipe = Recipe(f"{folder}/{asset.path}", built=Built(in_place=True))
    is_source = not outcome.files or list(files.values()) == [read.contents.get(asset.path)]  # only renamed
    return _Attempt(outcome, files, recipe, sources, is_source)


def _at(job: BuildJob, live: Source, path: str, files: Mapping[str, bytes], request: Request) -> _Attempt:
    """As if `files` lay in the game, and the one at `path` in place of the asset."""
    asset = job.status.asset
    hidden = dict.fromkeys(own_files(asset)) if files or path != asset.path else {}
    root = OverlaySource(live, {**hidden, **files})
    if path != asset.path:
        scan = job.target.scan(Assets(MemorySource({path: root.read(path)})))
        asset = next(iter((*scan.assets, *scan.ignored)), replace(asset, path=path))
    return _in_place(job, root, asset, request)


def _from_stored(job: BuildJob, live: Source, stored: str, request: Request) -> _Attempt:
    folder, was = split_stored(stored)
    asset, kept = job.status.asset, FolderSource(job.game / folder)
    # It may have been renamed since.
    path = asset.path
    if asset.kind is not Kind.SKY:
        path = posixpath.splitext(path)[0] + posixpath.splitext(was)[1]
    files = {each: kept.read(each) for each in kept.walk()}
    same = stored_copy(files)
    if same[0] != folder:
        remedy = "Export it again, over the asset."
        raise AssetError("store-damaged", "the stored copy of its source is no longer whole", remedy)
    moved = {
        path + each.removeprefix(was) if f"{each}/".startswith(f"{was}/") else each: data
        for each, data in files.items()
    }
    attempt = _at(job, live, path, moved, request)
    if len(attempt.sources) > len(files):  # a side file has turned up
        return attempt
    return replace(attempt, recipe=replace(attempt.recipe, source=stored), sources={})


def _from_result(job: BuildJob, live: Source) -> _Attempt:
    """With no source, the asset stands for it, and gets only the steps that it lacks."""
    status, recipe, built = job.status, job.status.recipe, job.status.recipe.built or Built()
    earlier = recipe.steps[: status.locked]
    is_known = bool(status.base) or steps_hash(earlier) == built.steps
    if job.request.steps[: status.locked] != earlier or not is_known or status.result is None:
        remedy = "Make this change where the source is, or export it again over the asset."
        raise AssetError("source-absent", "i" + status.why_locked[1:-1], remedy)
    rest = replace(job.request, steps=job.request.steps[status.locked :])
    if status.base:
        attempt = _from_stored(job, live, status.base, rest)
    else:
        attempt = _in_place(job, live, status.asset, rest)
    built = replace(built, base=attempt.recipe.source, base_steps=steps_hash(earlier))
    return replace(attempt, recipe=replace(recipe, built=built))


def _converted(job: BuildJob) -> _Attempt:
    from asset_studio.jobs.importing.recording import convert_source

    asset, recipe = job.status.asset, job.status.recipe.with_request(job.request)
    if sky := job.sky:
        recipe = replace(recipe, exposure=sky.exposure, heading=sky.heading, size=sky.size or 0)
    converted = convert_source(job.game, asset, recipe, job.target, job.request)
    if not converted.files:
        after = converted.outcome.after
        raise AssetError(after.code, f"its source cannot be used: {after.reason}", after.remedy)
    base = asset.path if asset.kind is Kind.SKY else posixpath.splitext(asset.path)[0]
    files = {base + tail: data for tail, data in converted.files.items()}
    tail = next(iter(converted.files))
    if job.target.naming.name_at(asset.kind, base, tail) == asset.name:
        asset = replace(asset, path=base if asset.kind is Kind.SKY else base + tail)
    elif tail == ".glb":
        files = {asset.path: glb_as_text(files[base + tail])}  # a web game asks for it by that name
    else:
        raise AssetError("wrong-format", f"its source gives a {tail} file", "Give the asset that suffix.")
    recipe = replace(recipe, built=Built(inputs=converted.inputs if recipe.is_followed else {}))
    return _Attempt(replace(converted.outcome, asset=asset), files, recipe, {}, converted.is_source)


def _settle(job: BuildJob, live: RecordingSource, attempt: _Attempt, found: StepFiles) -> Made:
    status, outcome, old = job.status, attempt.outcome, job.status.recipe
    request = job.request
    if failed := failed_steps(request, outcome, old.steps):
        if old:
            cause = f"its step {failed[0][0]} cannot be made. {failed[0][1]}".removesuffix(".")
            raise AssetError("step-failed", cause)
        request = replace(request, steps=tuple(s for s in request.steps if s not in dict(failed)))
    if not old and (not attempt.files or (attempt.is_source and not request.steps)):
        return Made.of(outcome, status)
    if old:
        before = job.target.judge(Assets(live), status.asset)
        # With `only`, a file that failed was knowingly left failing.
        if not outcome.after.loads and (before.loads or not (request.only or request != old.request)):
            remedy = "Allow the lossy repairs." if outcome.skipped else outcome.after.remedy
            cause = f"the engine would refuse the result, as {outcome.after.reason}"
            raise AssetError(outcome.after.code, cause, remedy)
        outcome = replace(outcome, original=status.asset, before=before)
    recipe = replace(attempt.recipe.with_request(request), target=job.target.name, extras=old.extras)
    recipe = with_hashes(recipe, found.hashes(request.steps))
    files = attempt.files
    if not attempt.is_source:
        files = stamped(files, recipe.hash, bool(request.steps))
    recipe = recorded(recipe, old, outcome.asset.path, files)
    spent = [path for path, data in outcome.files.items() if data is None]
    if status.asset.kind is not Kind.SKY:
        spent += filter(None, (status.asset.path, status.export))
    wanted: dict[str, bytes | None] = {**outcome.files, **dict.fromkeys(spent), **files}
    held = {path: _held(live, path) for path in wanted}
    changed = {path: data for path, data in wanted.items() if data != held[path]}
    made = replace(Made.of(outcome, status), files=changed, replaced=held)
    if not changed:
        made = replace(made, changes=(), losses=(), movement=None)
    elif old and status.export != status.asset.path and status.asset.kind is Kind.MESH and not request.brief:
        # What the user compares a mesh with is the asset as it is now, and not its source.
        now = repair(job.assets, status.asset, job.target, _NO_REPAIR)
        made = replace(made, look_before=now.look_before)
    if attempt.is_source and not (request.steps or recipe.is_followed) and status.has_source:
        return replace(made, recipe=Recipe(extras=old.extras))  # there is nothing left to remember
    return replace(
        made,
        recipe=None if recipe == old else recipe,
        sources={**attempt.sources, **found.kept(request.steps)},
    )


def with_hashes(recipe: Recipe, files: Mapping[str, str]) -> Recipe:
    """With those of the files that its steps read."""
    built = recipe.built or Built()
    return replace(recipe, built=replace(built, files={**built.files, **files}))


def recorded(recipe: Recipe, old: Recipe, path: str, files: Mapping[str, bytes]) -> Recipe:
    """With the hashes of a build that gave these files."""
    result = joint_hash([file_hash(*each) for each in files.items()])
    before = old.built or Built()
    # A result that no step has touched is as good a source as ever.
    last = before.result if before.steps != steps_hash(()) or old.is_followed else ""
    earlier = [each for each in dict.fromkeys((last, *before.earlier)) if each and each != result]
    built = replace(
        recipe.built or Built(),
        path=path,
        recipe=recipe.hash,
        steps=steps_hash(recipe.steps),
        result=result,
        earlier=tuple(earlier[:_MOST_EARLIER]),
    )
    return replace(recipe, built=built)


def _held(live: RecordingSource, path: str) -> bytes | None:
    """By the listing, since on a disk that ignores letter case x.GLB would answer for x.glb."""
    folder, name = posixpath.split(path)
    with suppress(AssetError):
        if path in live.contents or (
            live.stamp(path) and any(each.name == name for each in live.entries(folder))
        ):
            return live.read(path)
    return None
