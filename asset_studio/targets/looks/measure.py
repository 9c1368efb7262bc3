"""Measures how a mesh looks in an engine against how it was authored."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.model import Model
from asset_studio.targets.findings import findings
from asset_studio.targets.looks.report import Cause, CauseShare, LookReport
from asset_studio.targets.looks.wording import message
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind, Verdict

if TYPE_CHECKING:
    from asset_studio.core.appearance import Appearance

_MOST_NAMES = 12
_LEAST_SHARE = 0.0005


def measure_look(
    assets: Assets, asset: Asset, target: Target, verdict: Verdict | None = None
) -> LookReport | None:
    """None if it is no mesh, the engine refuses it, or it does not decode as authored. It never raises.

    Give the `verdict` if it is at hand, which spares judging the file again.
    """
    from asset_studio.core.appearance import Appearance

    if asset.kind is not Kind.MESH:
        return None
    view = target.engine_view(assets, asset)
    if view.reason is not None or view.model is None:
        return None
    try:
        authored = assets.load_model(asset.path)
    except AssetError:
        return None
    shares = _cause_shares(Appearance(authored), view.model)
    if not shares:
        return LookReport(0.0)
    codes = [each.code for each in findings(verdict or target.judge(assets, asset))]
    return _report(shares, codes, target.traits.look_findings)


def _cause_shares(authored: "Appearance", drawn: Model) -> dict[Cause, dict[str, float]]:
    """The share that differs, by cause and by material or part. Together they make `authored.difference`."""
    from asset_studio.targets.looks.causes import blame

    comparisons = authored.compare(drawn)
    covered = sum(each.covered * each.ray_area for each in comparisons)
    shares: dict[Cause, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for comparison in comparisons:
        if len(comparison.differing):
            for (cause, name), rays in blame(comparison, authored.model, drawn).items():
                shares[cause][name] += rays * comparison.ray_area / covered
    return shares


def _report(
    shares: Mapping[Cause, Mapping[str, float]],
    codes: Collection[str],
    told_by: Mapping[str, tuple[Cause, ...]],
) -> LookReport:
    causes = []
    for cause, by_name in shares.items():
        # A few stray rays, as along an edge, are no cause to tell of.
        if (share := sum(by_name.values())) >= _LEAST_SHARE:
            names = [name for name, _ in Counter(by_name).most_common() if name]
            told = tuple(code for code in dict.fromkeys(codes) if cause in told_by.get(code, ()))
            causes.append(CauseShare(cause, share, message(cause, names), tuple(names[:_MOST_NAMES]), told))
    causes.sort(key=lambda each: -each.share)
    return LookReport(min(sum((each.share for each in causes), 0.0), 1.0), tuple(causes))
