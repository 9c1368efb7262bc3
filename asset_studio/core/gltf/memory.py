"""What a model takes on the GPU, as authored."""

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.material import Picture
from asset_studio.core.gltf.model import GpuInstances, Model, Primitive
from asset_studio.core.images import image_size


def gpu_memory(model: Model) -> int:
    """Bytes of vertices, indices, instances and RGBA8 textures with mipmaps. It decodes no picture."""
    primitives = dict.fromkeys(primitive for _, primitive in model.parts)
    instances = sum(_instances(node.instances) for node, _ in model.parts if node.instances)
    return sum(map(_geometry, primitives)) + instances + sum(map(_texture, model.pictures))


def _geometry(part: Primitive) -> int:
    arrays = [
        part.positions,
        part.indices,
        part.normals,
        part.tangents,
        part.colors,
        part.joints,
        part.weights,
    ]
    arrays += part.uvs
    arrays += (array for morph in part.morphs for array in (morph.positions, morph.normals, morph.tangents))
    return sum(array.nbytes for array in arrays if array is not None)


def _instances(instances: GpuInstances) -> int:
    return instances.matrices.nbytes + (0 if instances.colors is None else instances.colors.nbytes)


def _texture(picture: Picture) -> int:
    if isinstance(picture.data, AssetError):
        return 0
    try:
        width, height = image_size(picture.data)
    except AssetError:
        return 0
    return width * height * 4 * 4 // 3
