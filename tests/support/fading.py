"""A one-legged rig whose fades can be worked by hand."""

import numpy as np

from tests.support.gltf import Gltf

HIP, FOOT = 1, 2


def about_z(degrees):
    half = np.radians(degrees) / 2
    return [0, 0, np.sin(half), np.cos(half)]


def leg(rest_x=0.0):
    """The hip is bound at (0, 1, 0) and the foot at the origin. The hip rests `rest_x` along x from there.

    Vertex 0 is on the foot, and vertices 1 and 2 are on the hip. Forward (1 s) and Back (2 s) hold the
    foot on the ground, the leg at +60 and -60 degrees with the hip at 0.5 m. Their even mix is upright,
    so it sinks the foot by 0.5 m. Rise (2 s) and Slide (0.5 s) move the hip at 1 m/s up, and 4 m/s along x.
    """
    gltf = Gltf()
    part = gltf.primitive(
        [[0, 0, 0], [0.4, 1, 0], [0, 1, 0]],
        JOINTS_0=np.uint8([[1, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]),
        WEIGHTS_0=[[1, 0, 0, 0]] * 3,
    )
    gltf.node(name="body", mesh=gltf.mesh(part), skin=0)
    gltf.node(name="hip", translation=[rest_x, 1, 0])
    gltf.node(HIP, name="end", translation=[0, -1, 0])
    binds = np.array([np.eye(4), np.eye(4)])
    binds[0, 3, 1] = -1
    gltf.add("skins", joints=[HIP, FOOT], inverseBindMatrices=gltf.accessor(binds.reshape(2, 16).tolist()))
    for name, end, degrees in (("Forward", 1, 60), ("Back", 2, -60)):
        low = (HIP, "translation", [0, end], [[0, 0.5, 0]] * 2)
        gltf.clip(name, low, (HIP, "rotation", [0, end], [about_z(degrees)] * 2))
    gltf.clip("Rise", (HIP, "translation", [0, 2], [[0, 1, 0], [0, 3, 0]]))
    gltf.clip("Slide", (HIP, "translation", [0, 0.5], [[0, 1, 0], [2, 1, 0]]))
    return gltf
