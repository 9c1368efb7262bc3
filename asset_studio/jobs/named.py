"""A URL cannot be listed, so the files that the packs name stand in for its scan."""

from collections.abc import Iterable
from functools import partial

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.jobs.cache.stamps import RecordingSource, own_files
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.workers.running import Runner, run_here
from asset_studio.targets.findings import unchecked
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Scan, Verdict


def judge_named(
    target: Target, assets: Assets, names: Iterable[str], progress: Progress, run: Runner = run_here
) -> tuple[Scan, dict[str, Verdict]]:
    """Fetches each file once. Raises if the server cannot be reached, which is no fault of any asset."""
    wanted = list(target.naming.candidates(names))
    found: list[Asset] = []
    verdicts: dict[str, Verdict] = {}
    progress.start(len(wanted), "Fetching")
    for candidates in wanted:
        progress.check()
        source = RecordingSource(assets.source)
        served = next((each for each in candidates if _is_served(source, each)), None)
        # A scan would not have listed a file that is not there; an engine without one asks all the same.
        if asset := served or (None if target.naming.listed_only else candidates[0]):
            found.append(asset)
            try:
                verdicts[asset.name] = run(partial(target.judge, Assets(source), asset), asset.path)
            except AssetError as error:
                verdicts[asset.name] = unchecked(error)
        progress.advance(candidates[0].name)
    return Scan(tuple(found)), verdicts


def _is_served(source: RecordingSource, asset: Asset) -> bool:
    from urllib.error import HTTPError, URLError

    for path in own_files(asset):
        try:
            Assets(source).load(path)
        except AssetError as error:
            if isinstance(error.__cause__, URLError) and not isinstance(error.__cause__, HTTPError):
                raise AssetError(
                    error.code, error.cause, "Check that the server is up.", source.root
                ) from error
            if error.code == "missing":
                continue
        return True
    return False
