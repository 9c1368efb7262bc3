"""Models with a Draco stream. Its decoder is native, so they are read in a worker, as in the window."""

import sys
import warnings
from functools import partial

import DracoPy
import numpy as np

from asset_studio.jobs.workers.pool import Pool
from tests.fuzz import mutations
from tests.support import compressed

POOL = Pool(1, background=False)

_MOST_MEMORY = 2 * 2**30
_TIME_LIMIT = 30


def seeds():
    attributes = {"TEXCOORD_0": np.uint16([[0, 0], [65535, 0], [0, 65535]]), "COLOR_0": np.eye(3, dtype="u1")}
    return [compressed.draco().glb(), compressed.draco_with(attributes, normalized=True).glb(), _grid().glb()]


def _grid():
    """With enough faces to have a connectivity to damage."""
    points = np.float32([(x, y, x * y % 3) for y in range(6) for x in range(6)])
    corners = np.arange(36).reshape(6, 6)[:-1, :-1].reshape(-1, 1) + np.array([0, 1, 7, 0, 7, 6])
    gltf = compressed.draco()
    packed = gltf.first_primitive["extensions"]["KHR_draco_mesh_compression"]
    packed["bufferView"] = gltf.view(DracoPy.encode(points, np.uint32(corners.reshape(-1, 3))))
    return gltf


def mutate(data, random):
    """Mostly changes a byte or two of the last stream, since one that has shifted is refused at once."""
    if random.random() < 0.4:
        return mutations.mutate_glb(data, random)
    damaged = bytearray(data)
    for _ in range(random.choice((1, 1, 2))):
        at = random.randrange(data.rindex(b"DRACO") + 5, len(data))
        damaged[at] = random.choice((0, 1, 255, damaged[at] ^ 1, random.randrange(256)))
    return bytes(damaged)


def in_worker(read, data):
    """A crash or a hang is the `AssetError` that a user would get. Any other exception is a fault."""
    POOL.submit("model", partial(_within_limits, read, data), _TIME_LIMIT)
    while not (results := POOL.collect(1)):
        pass
    if error := results[0].error:
        assert error.code != "worker-failed", error
        raise error


def _within_limits(read, data):
    warnings.simplefilter("error", RuntimeWarning)
    if sys.platform == "linux":
        import resource

        # A stream states its own size, and the decoder takes its word.
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    read(data)
