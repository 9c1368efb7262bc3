"""The `rocco` and `rocco-next` targets."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from asset_studio.core.assets import Assets
from asset_studio.core.errors import Advice, AssetError, naming
from asset_studio.core.gltf.model import Model
from asset_studio.core.look import Look
from asset_studio.targets.rocco.dialects import Dialect
from asset_studio.targets.rocco.glb import Refusal
from asset_studio.targets.rocco.judge import judge_asset, judge_data
from asset_studio.targets.rocco.mesh import load_mesh
from asset_studio.targets.rocco.primitives import builtin_meshes
from asset_studio.targets.rocco.remedies import unreadable
from asset_studio.targets.rocco.scan import scan_folder, why_ignored
from asset_studio.targets.rocco.view import view_of
from asset_studio.targets.target import EngineView
from asset_studio.targets.verdict import Asset, Kind, Scan, Verdict


@dataclass(frozen=True, slots=True)
class RoccoTarget:
    dialect: Dialect
    has_ids: bool = True

    @property
    def name(self) -> str:
        return self.dialect.name

    @property
    def look(self) -> Look:
        return self.dialect.look

    def scan(self, assets: Assets) -> Scan:
        return scan_folder(assets, self.dialect)

    def why_ignored(self, path: str) -> Advice | None:
        return why_ignored(path, self.dialect)

    def judge(self, assets: Assets, asset: Asset) -> Verdict:
        return judge_asset(assets, asset, self.dialect)

    def judge_bytes(self, data: bytes, kind: Kind, path: str) -> Verdict:
        return judge_data(data, kind, path, self.dialect)

    def engine_view(self, assets: Assets, asset: Asset) -> EngineView:
        try:
            with naming(asset.path), np.errstate(all="ignore"):
                return view_of(load_mesh(assets.load(asset.path), self.dialect))
        except Refusal as refusal:
            reason: str | None = refusal.reason.value
        except AssetError as error:
            reason = unreadable(error).reason
        return EngineView(self.builtin_meshes()[self.dialect.builtins[0]], reason)

    def builtin_meshes(self) -> Mapping[str, Model]:
        return builtin_meshes(self.dialect)
