"""What takes the room in a download. Every file is under one asset, and every asset in one group."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from asset_studio.project.packs.state import Pack
from asset_studio.project.rehearsal.overview import Overview
from asset_studio.targets.verdict import Asset

SEVERAL_PACKS, NO_PACK = "In several packs", "In no pack"


@dataclass(frozen=True, slots=True)
class DownloadGroup:
    """Some assets of a download, each with the bytes of its files by path."""

    title: str
    assets: Mapping[Asset, Mapping[str, int]]
    pack: str | None = None
    """The one pack that downloads them."""


def pack_download(overview: Overview, pack: Pack) -> DownloadGroup:
    return DownloadGroup(pack.name, _by_asset(overview, pack.assets, overview.files(pack.assets)), pack.name)


def game_download(overview: Overview) -> list[DownloadGroup]:
    """All that lies under the root, ignored files too, since a build may send any of it."""
    catalogue, state = overview.replayer.catalogue, overview.state
    holders: dict[str, str | None] = {}
    for pack in state.packs:
        for path in overview.files(pack.assets):
            holders[path] = None if path in holders else pack.name
    by_holder: dict[str | None, dict[str, int]] = {}
    for path, size in overview.files(state.packed).items():
        by_holder.setdefault(holders[path], {})[path] = size
    groups = []
    for holder, files in by_holder.items():
        names = state.packed if holder is None else state.by_name[holder].assets
        groups.append(DownloadGroup(holder or SEVERAL_PACKS, _by_asset(overview, names, files), holder))

    rest = {
        path: size
        for asset in catalogue.assets
        if (verdict := catalogue.verdict(asset.name))
        for path, size in verdict.files.items()
        if path not in holders
    }
    unpacked = _by_asset(overview, overview.replayer.listed, rest)
    for asset in catalogue.ignored:
        if (facts := catalogue.facts(asset.name)) and asset.path not in rest and asset.path not in holders:
            unpacked[asset] = {asset.path: facts.file_size}
    return [*groups, DownloadGroup(NO_PACK, unpacked)] if unpacked else groups


def _by_asset(
    overview: Overview, names: Iterable[str], files: Mapping[str, int]
) -> dict[Asset, dict[str, int]]:
    """A side file that is an asset too stands as itself. Any other goes with the first to need it."""
    replayer, left = overview.replayer, dict(files)
    found: dict[Asset, dict[str, int]] = {}
    for name in names:
        name = name if name in replayer.listed else replayer.asset_name(name)
        if (asset := replayer.listed.get(name)) and (verdict := replayer.catalogue.verdict(name)):
            for path in verdict.files:
                if path in left:
                    found.setdefault(replayer.listed.get(path, asset), {})[path] = left.pop(path)
    return found
