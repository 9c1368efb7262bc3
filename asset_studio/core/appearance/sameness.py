"""Tells, without drawing them or decoding a picture, that two models must look the same."""

from dataclasses import replace

import numpy as np

from asset_studio.core.arrays import AnyArray
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.material import BasisPicture, Material, Picture, TextureMap
from asset_studio.core.gltf.model import Model, Node, Primitive
from asset_studio.core.gltf.pose import Pose
from asset_studio.core.gltf.specular_glossiness import ConvertedPicture
from asset_studio.core.images import is_turned
from asset_studio.core.pictures.png_chunks import SIGNATURE


def drawn_alike(one: Model, other: Model) -> bool:
    """False only means that they have to be drawn to tell."""
    if one is other:
        return True
    if len(one.parts) != len(other.parts) or one.stored_bind_pose != other.stored_bind_pose:
        return False
    pairs = list(zip(one.parts, other.parts, strict=True))
    parts = {(ours, theirs) for (_, ours), (_, theirs) in pairs}
    return (
        all(_same_material(*each) for each in {(ours.material, theirs.material) for ours, theirs in parts})
        and all(ours.mode is theirs.mode and _equal(_arrays(ours), _arrays(theirs)) for ours, theirs in parts)
        and _equal([Pose(one).world], [Pose(other).world])
        and all(_same_node(ours, theirs) for (ours, _), (theirs, _) in pairs)
    )


def twin_pictures(model: Model, known: Model) -> dict[Picture, Picture]:
    """The PNGs of `model` that `known` has too, byte for byte, so that each is decoded only once."""
    pngs = {data: each for each in known.pictures if (data := _upright_png(each))}
    return {each: twin for each in model.pictures if (twin := pngs.get(_upright_png(each)))}


def _upright_png(picture: Picture) -> bytes:
    """Its bytes, if every engine decodes them to the same image."""
    data = picture.data
    if isinstance(data, AssetError) or isinstance(picture, ConvertedPicture) or data[:8] != SIGNATURE:
        return b""
    return b"" if is_turned(data) else bytes(data)


def _same_material(one: Material, other: Material) -> bool:
    fields = (
        "base_color",
        "emissive",
        "metallic",
        "alpha_mode",
        "alpha_cutoff",
        "double_sided",
        "unlit",
        "layers",
    )
    return (
        all(getattr(one, name) == getattr(other, name) for name in fields)
        and one.declared_maps.keys() == other.declared_maps.keys()
        and all(_same_map(each, other.declared_maps[slot]) for slot, each in one.declared_maps.items())
    )


def _same_map(one: TextureMap, other: TextureMap) -> bool:
    ours, theirs = one.picture, other.picture
    # Any other kind makes its image from more than its own bytes.
    plain = type(ours) is type(theirs) and type(ours) in (Picture, BasisPicture)
    if isinstance(ours.data, AssetError) or isinstance(theirs.data, AssetError):
        return one == other or (ours.image is None and theirs.image is None)
    if not plain:
        return one == other
    return replace(one, picture=theirs) == other and bytes(ours.data) == bytes(theirs.data)


def _arrays(part: Primitive) -> list[AnyArray | None]:
    morphs = (each.positions for each in part.morphs)
    return [part.positions, part.indices, part.colors, part.joints, part.weights, *part.uvs, None, *morphs]


def _same_node(one: Node, other: Node) -> bool:
    ours, theirs = (
        [
            np.array([node.index, *node.morph_weights]),
            *((np.array(node.skin.joints), node.skin.inverse_binds) if node.skin else (None,)),
            *((node.instances.matrices, node.instances.colors) if node.instances else (None,)),
        ]
        for node in (one, other)
    )
    return _equal(ours, theirs)


def _equal(ours: list[AnyArray | None], theirs: list[AnyArray | None]) -> bool:
    return len(ours) == len(theirs) and all(
        one is other if one is None or other is None else np.array_equal(one, other)
        for one, other in zip(ours, theirs, strict=True)
    )
