"""Makes one asset smaller, judges the result, and takes back what is worse or no smaller."""

from collections.abc import Collection

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError
from asset_studio.core.sky import face_paths
from asset_studio.repair.outcome import Remark
from asset_studio.repair.shrink.png import smaller_png
from asset_studio.repair.shrink.result import Shrunk
from asset_studio.repair.work import guarded
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind


def shrink(
    assets: Assets, asset: Asset, target: Target, lossy: bool = False, shared: Collection[str] = ()
) -> Shrunk:
    """`shared` are the side files that anything else names too, which stay as they are. It never raises."""
    if asset.kind not in (Kind.IMAGE, Kind.SKY):
        return Shrunk()
    files = {}
    try:
        with guarded(asset.path):
            for path in face_paths(asset.path) if asset.kind is Kind.SKY else (asset.path,):
                data = assets.source.read(path)
                if len(smaller := smaller_png(data)) < len(data):
                    files[path] = smaller
    except AssetError as error:
        return Shrunk(taken_back=(Remark(error.code, f"It is left as it is: {error.cause}."),))
    return Shrunk(files, (Remark("pack-png", "Compressed its pixels better."),) * bool(files))
