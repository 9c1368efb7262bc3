"""A rig to hang props on."""

from tests.support.gltf import Gltf
from tests.support.repairs import skin_part, swing


def arm(shoulder=None, hand=None):
    """In centimetres, under a node at 0.01: node 1 is a shoulder 1 m up, and node 2 a hand 0.5 m along x.

    The hand has an empty, "grip". The clip raises the arm by a quarter turn.
    """
    gltf = Gltf()
    armature = gltf.node(name="Armature", scale=[0.01] * 3)
    first = gltf.node(armature, **{"name": "shoulder", "translation": [0, 100, 0]} | (shoulder or {}))
    second = gltf.node(first, **{"name": "hand.r", "translation": [50, 0, 0]} | (hand or {}))
    gltf.node(second, name="grip", translation=[30, 0, 0])
    skin_part(gltf, [first, second], [0, 1])
    gltf.clip("Raise", swing(first, "z", 90))
    return gltf
