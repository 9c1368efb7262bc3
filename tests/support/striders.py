"""A figure that walks, in centimetres under an armature that is turned and scaled, as Mixamo's are."""

import numpy as np

from tests.support.gltf import Gltf
from tests.support.repairs import about, skin_part

TIMES = np.linspace(0, 2, 41)
PHASE = np.pi * TIMES


def stored(points):
    """From metres in the world to the armature's space."""
    x, y, z = np.asarray(points, float).T
    return np.stack([x, z, -y], axis=-1) * 100


def strider(carrier="Hips", kind="LINEAR", path=None, loose_foot=False, planted=False):
    """Its hips follow `path`, by default 3 m along z in 2 s, swaying. `carrier` has the travel."""
    gltf = Gltf()
    armature = gltf.node(name="Armature", scale=[0.01] * 3, rotation=about("x", 90))
    root = gltf.node(armature, name="Root")
    hips = gltf.node(root, name="Hips", translation=stored([0, 1, 0]).tolist())
    places = {"Spine": [0, 0.7, 0], "Left": [0.1, -1, 0], "Right": [-0.1, -1, 0]}
    limbs = [gltf.node(hips, name=name, translation=stored(at).tolist()) for name, at in places.items()]
    joints = [root, hips, *limbs, *([gltf.node(root, name="Loose")] if loose_foot else ())]
    skin_part(gltf, joints, list(range(1, len(joints))))
    ahead = np.outer(1.5 * TIMES, [0, 0, 1])
    if path is None:
        path = ahead + np.c_[0.04 * np.sin(PHASE), 1 + 0.03 * np.sin(2 * PHASE), 0 * PHASE]
    else:
        ahead = path * [1, 0, 1]
    keys = {
        "Armature": {armature: ahead, hips: stored(path - ahead)},
        "Root": {root: stored(ahead), hips: stored(path - ahead)},
        "Hips": {hips: stored(path)},
    }[carrier]
    if loose_foot:
        keys[joints[-1]] = stored(ahead + np.outer(0.2 * np.sin(PHASE), [0, 0, 1]))
    if planted:
        keys[limbs[1]] = stored([0.1, 0, 0] - path)
    if kind == "CUBICSPLINE":
        slopes = {node: np.gradient(values, TIMES, axis=0) for node, values in keys.items()}
        keys = {
            node: np.stack([slopes[node], each, slopes[node]], 1).reshape(-1, 3)
            for node, each in keys.items()
        }
    gltf.clip("Walk", *((node, "translation", TIMES, values, kind) for node, values in keys.items()))
    return gltf
