"""The verdict on each kind of file."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError, naming
from asset_studio.core.sources import is_url
from asset_studio.targets.findings import unchecked
from asset_studio.targets.rocco.dialects import Dialect
from asset_studio.targets.rocco.glb import Refusal
from asset_studio.targets.rocco.material_advice import material_advice, outside_advice, outside_textures
from asset_studio.targets.rocco.mesh import load_mesh
from asset_studio.targets.rocco.mesh_advice import motion_advice, shape_advice
from asset_studio.targets.rocco.pictures import judge_image, judge_sky
from asset_studio.targets.rocco.remedies import advise, mesh_refused, unreadable
from asset_studio.targets.rocco.sound import judge_sound
from asset_studio.targets.verdict import Asset, Kind, Verdict


def judge_asset(assets: Assets, asset: Asset, dialect: Dialect) -> Verdict:
    if asset.kind is Kind.SKY:
        return judge_sky(assets, asset.path)
    shown = assets.root + asset.path
    try:
        data = assets.load(asset.path)
    except AssetError as error:
        return unreadable(error, "" if asset.kind is Kind.MESH else f"{shown}: ")
    if asset.kind is Kind.MESH:
        return judge_data(data, asset.kind, asset.path, dialect, partial(_may_exist, assets))
    return judge_data(data, asset.kind, shown, dialect)


def _may_exist(assets: Assets, path: str) -> bool:
    return is_url(assets.root) or assets.source.stamp(path) is not None


def judge_data(
    data: bytes, kind: Kind, path: str, dialect: Dialect, exists: Callable[[str], bool] = lambda _: True
) -> Verdict:
    """A file of no known kind is judged as a mesh, which is what a bare name asks for."""
    try:
        with naming(path), np.errstate(all="ignore"):
            if kind is Kind.SOUND:
                return judge_sound(data, path)
            if kind is Kind.IMAGE:
                return judge_image(data, path)
            if kind is Kind.SHADER:
                return Verdict(
                    advice=(advise("shader-unchecked", "Shader packages are listed, but not checked"),)
                )
            return _judge_mesh(data, path, dialect, exists)
    except Refusal as refusal:
        return mesh_refused(refusal.reason, refusal.where, data, path)
    except AssetError as error:
        return unchecked(error)


def _judge_mesh(data: bytes, path: str, dialect: Dialect, exists: Callable[[str], bool]) -> Verdict:
    mesh = load_mesh(data, dialect)
    outside = outside_textures(mesh, path)
    return replace(
        mesh.verdict(),
        advice=(
            *motion_advice(mesh),
            *shape_advice(mesh),
            *material_advice(mesh),
            *outside_advice(outside, exists),
        ),
        side_files=tuple(dict.fromkeys(filter(None, outside.values()))),
    )
