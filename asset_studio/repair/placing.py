"""Turns, scales and grounds a model, through one node above its scene.

That node is marked and found again, so that asking for the same turn or scale twice changes nothing.
"""

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.transforms import compose, decompose
from asset_studio.repair.gltf.references import Json, extension
from asset_studio.repair.gltf.tree import Tree
from asset_studio.repair.placement import MARK, own_bounds, placement_node, scale_factor
from asset_studio.repair.skinning.bind_pose import stand_up
from asset_studio.repair.skinning.rig import Rig
from asset_studio.repair.work import Done, Work, cannot

_NO_TURN = (0.0, 0.0, 0.0, 1.0)
_CLOSE = 1e-5


def turn(work: Work) -> Done | None:
    wanted: Floats = np.eye(4)
    for axis, degrees in work.value:
        half = np.radians(degrees) / 2
        wanted = compose(0, np.append(np.eye(3)[axis] * np.sin(half), np.cos(half)), np.ones(3)) @ wanted
    change = wanted @ compose(0, _placement(work).get("rotation", _NO_TURN), np.ones(3)).T
    if np.allclose(change, np.eye(4), atol=_CLOSE):
        return None
    turns = ", then ".join(f"{degrees:g}° about {'xyz'[axis]}" for axis, degrees in work.value)
    return _place(work, change, f"Turned it {turns}.")


def scale(work: Work) -> Done | None:
    return _scale_by(work, work.value / scale_factor(work.draft.model), f"Scaled it by {work.value:g}.")


def scale_to_height(work: Work) -> Done | None:
    low, high = _bounds(work)
    height = high[1] - low[1]
    if height <= 1e-6 * np.linalg.norm(high - low):
        raise cannot("it is flat, so it has no height", "Scale it by a factor instead.")
    return _scale_by(work, work.value / height, f"Scaled it from {height:.4g} m to {work.value:g} m tall.")


def stand_on_ground(work: Work) -> Done | None:
    low, high = _bounds(work)
    if abs(low[1]) <= _CLOSE * np.linalg.norm(high - low):
        return None
    message = f"Moved it {'up' if low[1] < 0 else 'down'} by {abs(low[1]):.4g} m, to stand on the ground."
    return _place(work, compose((0, -low[1], 0), _NO_TURN, np.ones(3)), message)


def _bounds(work: Work) -> tuple[Floats, Floats]:
    if (bounds := own_bounds(work.draft.model)) is None:
        raise cannot("it shows no vertices", "Export it again with its meshes, and with them visible.")
    return bounds


def _scale_by(work: Work, factor: float, message: str) -> Done | None:
    return None if abs(factor - 1) <= _CLOSE else _place(work, np.diag([factor] * 3 + [1.0]), message)


def _scale_volumes(work: Work, factor: float, baked: bool) -> None:
    """Glass keeps its colour. Attenuation is in the world's units, and thickness in the vertices'."""
    for material in work.draft.all("materials") if abs(factor - 1) > _CLOSE else ():
        volume = extension(material, "KHR_materials_volume")
        for key in ("attenuationDistance", "thicknessFactor")[: 1 + baked]:
            if isinstance(volume, dict) and isinstance(volume.get(key), int | float):
                volume[key] *= factor


def _placement(work: Work) -> Json:
    node = placement_node(work.draft.model)
    return work.draft.all("nodes")[node.index] if node else {}


def _place(work: Work, change: Floats, message: str) -> Done:
    draft = work.draft
    bakes_skin = work.target.traits.draws_skins_as_stored and len(draft.all("skins")) == 1
    rigs = Rig.read_all(draft) if bakes_skin else []
    tree = rigs[0].tree if rigs else Tree(draft)
    for rig in rigs:
        stand_up(rig)
        rig.transform(change)
    _scale_volumes(work, float(np.cbrt(np.linalg.det(change))), baked=bool(rigs))
    entry = _placement(work) or tree.nodes[tree.wrap_scene({"name": "Placement", "extras": MARK})]
    old = compose(
        entry.get("translation", 0), entry.get("rotation", _NO_TURN), entry.get("scale", np.ones(3))
    )
    translation, rotation, scales = decompose(change @ old)
    entry.update(translation=translation.tolist(), rotation=rotation.tolist(), scale=[float(scales[1])] * 3)
    return Done(message, tuple(loss for rig in rigs for loss in rig.write()), deliberate=True)
