"""The `rocco` and `rocco-next` targets."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import ClassVar

import numpy as np

from asset_studio.core.assets import Assets
from asset_studio.core.errors import Advice, AssetError, naming
from asset_studio.core.gltf.model import Model
from asset_studio.core.look import Look
from asset_studio.targets.hosting import BaseHost
from asset_studio.targets.intake import Intake
from asset_studio.targets.rocco.capacity import Capacity
from asset_studio.targets.rocco.dialects import Dialect
from asset_studio.targets.rocco.glb import Refusal
from asset_studio.targets.rocco.host import Host
from asset_studio.targets.rocco.judge import judge_asset, judge_data
from asset_studio.targets.rocco.log_lines import parse_log
from asset_studio.targets.rocco.look_findings import LOOK_FINDINGS
from asset_studio.targets.rocco.materials import MATTE
from asset_studio.targets.rocco.mesh import load_mesh
from asset_studio.targets.rocco.naming import RoccoNaming
from asset_studio.targets.rocco.parts import MAX_VERTICES
from asset_studio.targets.rocco.png import png_fault
from asset_studio.targets.rocco.primitives import builtin_meshes
from asset_studio.targets.rocco.remedies import unreadable
from asset_studio.targets.rocco.scan import scan_folder, why_ignored
from asset_studio.targets.rocco.skin import MAX_JOINTS, eight_bit_weights
from asset_studio.targets.rocco.sockets import JointSockets
from asset_studio.targets.rocco.view import view_of
from asset_studio.targets.steps import PastedLine, VerdictOf
from asset_studio.targets.target import EngineView
from asset_studio.targets.traits import Traits, Wording
from asset_studio.targets.verdict import Asset, Kind, Scan, Verdict

_ATTRIBUTES = frozenset(("POSITION", "NORMAL", "TEXCOORD_0", "JOINTS_0", "WEIGHTS_0"))
_MAPS = frozenset(("baseColorTexture", "metallicRoughnessTexture"))
_INTAKE = Intake(
    attributes=_ATTRIBUTES | {"TANGENT", "COLOR_0"},
    maps=_MAPS | {"emissiveTexture", "normalTexture", "occlusionTexture"},
    view_is_whole=True,
    needs_rest_channels=False,
    idle_tangents=True,  # a game's Shader may take a material's place
    byte_weights=eight_bit_weights,
)
_TRAITS = Traits(
    most_vertices=MAX_VERTICES,
    most_joints=MAX_JOINTS,
    capacity=asdict(Capacity()),
    png_fault=png_fault,
    default_material=MATTE,
    intake=_INTAKE,
    ignores_double_sided=True,
    draws_transmission=False,
    draws_skins_as_stored=True,
    takes_nul_padding=True,
    socket_rule=JointSockets(),
    language="roc",
    look_findings=LOOK_FINDINGS,
)
_ONE_MATERIAL_TRAITS = replace(
    _TRAITS,
    draws_one_material=True,
    draws_transparency=False,
    intake=replace(_INTAKE, attributes=_ATTRIBUTES, maps=_MAPS),
)
_WORDING = Wording(
    fails="gets id 0",
    fail="get id 0",
    fails_alone="gets id 0",
    tag="id 0",
    instead={
        Kind.MESH: "draws the magenta cube",
        Kind.SKY: "draws no sky",
        Kind.SOUND: "plays nothing",
        Kind.IMAGE: "draws the checker",
        Kind.SHADER: "has no Shader for it",
    },
    name_rule="A pack uses the engine's name, with its prefix and no extension",
)


@dataclass(frozen=True, slots=True)
class RoccoTarget:
    """Answers for one version of the rocco engine."""

    dialect: Dialect
    naming: RoccoNaming
    has_ids: ClassVar[bool] = True
    wording: ClassVar[Wording] = _WORDING

    @property
    def name(self) -> str:
        return self.dialect.name

    @property
    def look(self) -> Look:
        return self.dialect.look

    @property
    def traits(self) -> Traits:
        return _ONE_MATERIAL_TRAITS if self.dialect.one_material else _TRAITS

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

    def host(
        self,
        listed: Mapping[str, Asset],
        verdict_of: VerdictOf,
        root: str,
        capacity: Mapping[str, int],
        after_load: Callable[[], object],
    ) -> BaseHost:
        return Host(
            listed,
            verdict_of,
            target=self.name,
            root=root,
            capacity=Capacity(**capacity),
            loaded=lambda *_: after_load(),
        )

    def read_log(self, text: str) -> list[PastedLine]:
        return parse_log(text)
