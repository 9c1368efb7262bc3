"""Writes a plan's files and credits to a folder, making again only what changed since the last ship."""

import hashlib
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from asset_studio.core.errors import AssetError
from asset_studio.core.sources import FolderSource
from asset_studio.jobs.cache.records import build_token
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.ship.output import ASSETS, CREDITS_FILE, OutputFolder, writing_to
from asset_studio.jobs.ship.plan import PlannedAsset, ShipPlan
from asset_studio.jobs.ship.record import RecordedAsset
from asset_studio.jobs.ship.shrinking import ShippedAsset, copied_files, hash_inputs, shrunk_files, warm_up
from asset_studio.jobs.workers.running import Runner, core_count
from asset_studio.jobs.workers.spreading import spread
from asset_studio.project.credits.page import credits_page
from asset_studio.repair.outcome import Remark
from asset_studio.targets.target import rules_key

_BYTES_A_WORKER = 500_000
"""Less than this is made smaller in the time that a worker takes to start."""


@dataclass(frozen=True, slots=True)
class ShipReport:
    """What a ship wrote."""

    assets: Sequence[ShippedAsset]
    reused: frozenset[str]
    """The names of those that the last ship had made already."""
    removed: Sequence[str]
    """The files of the last ship that no longer ship, by path under the output folder."""

    @property
    def before(self) -> int:
        return sum(each.before for each in self.assets)

    @property
    def after(self) -> int:
        return sum(each.after for each in self.assets)


def ship(
    plan: ShipPlan, folder: Path, lossy: bool = False, progress: Progress | None = None, here: bool = True
) -> ShipReport:
    """Without `here`, this process decodes nothing. An error or a cancel leaves `folder` as it was."""
    if plan.failures:
        raise AssetError("check-failed", "the check failed, so nothing was shipped", "Mend what it found.")
    progress, source = progress or Progress(), FolderSource(plan.folder)
    lossy &= plan.target.traits.intake.has_lossy_forms
    told = build_token(), rules_key(plan.target), lossy
    settings = hashlib.sha256(repr(told).encode()).hexdigest()[:16]
    paths = [CREDITS_FILE, *(_shipped(path) for each in plan.assets for path in each.paths)]
    with writing_to(folder, plan.folder) as output:
        progress.start(0, "Comparing with the last ship")
        output.require_free(paths)
        done: dict[str, RecordedAsset] = {}
        for planned in plan.assets:
            progress.check()
            if earlier := _still_good(output, source, planned, settings):
                done[planned.asset.name] = earlier
        reused, counting = frozenset(done), threading.Lock()

        def make(planned: PlannedAsset, run: Runner) -> None:
            made_with = settings
            try:
                made = run(partial(shrunk_files, source, planned, plan.target, lossy), planned.asset.path)
            except AssetError as error:
                made = copied_files(source, planned, Remark(error.code, f"It ships as it is: {error.cause}."))
                made_with = ""  # so that the next ship tries again
            for path, data in made.files.items():
                output.stage(_shipped(path), data)
            with counting:
                done[planned.asset.name] = RecordedAsset(made.inputs, made_with, made.row)
                progress.advance(planned.asset.name)

        # The largest first, so that no core is left with one at the end.
        stale = sorted(
            (each for each in plan.assets if each.asset.name not in done), key=lambda each: -each.size
        )
        lanes = min(core_count(), len(stale), 1 + sum(each.size for each in stale) // _BYTES_A_WORKER)
        progress.start(len(stale), "Making files smaller")
        spread(stale, make, progress, warm_up, max(lanes - here, 0), here)
        output.stage(CREDITS_FILE, credits_page(plan.credits).encode())
        ordered = {each.asset.name: done[each.asset.name] for each in plan.assets}
        removed = output.commit(paths, ordered, plan.target)
    return ShipReport([each.row for each in ordered.values()], reused, removed)


def _shipped(path: str) -> str:
    return f"{ASSETS}/{path}"


def _still_good(
    output: OutputFolder, source: FolderSource, planned: PlannedAsset, settings: str
) -> RecordedAsset | None:
    earlier = output.record.assets.get(planned.asset.name)
    if earlier is None or earlier.settings != settings or earlier.inputs != hash_inputs(source, planned):
        return None
    return earlier if all(output.holds(_shipped(path)) for path in planned.paths) else None
