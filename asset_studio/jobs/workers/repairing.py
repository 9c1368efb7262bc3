"""Repairs one asset through a `Runner`."""

from functools import partial

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.jobs.workers.running import Runner
from asset_studio.repair.outcome import Outcome, Remark
from asset_studio.repair.pipeline import repair
from asset_studio.repair.request import Request
from asset_studio.targets.findings import unchecked
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset


def repair_through(run: Runner, assets: Assets, asset: Asset, target: Target, request: Request) -> Outcome:
    """As `repair`. A file that costs its worker is left alone, and its outcome says why."""
    try:
        return run(partial(repair, assets, asset, target, request), asset.path)
    except AssetError as error:
        verdict = unchecked(error)
        return Outcome(asset, asset, verdict, verdict, unrepaired=(Remark(error.code, str(error)),))
