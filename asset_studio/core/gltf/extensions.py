"""Which glTF extensions are read, which are passed over, and which stop a load."""

from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.gltf.schema import Gltf, Visibility, optional

READ = frozenset(
    {
        "EXT_mesh_gpu_instancing",
        "EXT_meshopt_compression",
        "EXT_texture_webp",
        "KHR_draco_mesh_compression",
        "KHR_materials_clearcoat",
        "KHR_materials_emissive_strength",
        "KHR_materials_ior",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_sheen",
        "KHR_materials_specular",
        "KHR_materials_transmission",
        "KHR_materials_unlit",
        "KHR_materials_variants",
        "KHR_materials_volume",
        "KHR_mesh_quantization",
        "KHR_meshopt_compression",
        "KHR_node_visibility",
        "KHR_texture_basisu",
        "KHR_texture_transform",
    }
)
_SHADING = (
    *("anisotropy", "diffuse_roughness", "diffuse_transmission", "dispersion", "iridescence"),
    "volume_scatter",
)
# These speak only of the preview. Where an engine lacks one too, its target says what to change.
_EFFECT = ("the studio's preview lacks that effect", "Judge the look in the game.")
_LIGHTS = ("the studio's preview lacks its lights", "Judge the look in the game.")
_PASSED_OVER = {
    **{f"KHR_materials_{name}": _EFFECT for name in _SHADING},
    "EXT_materials_bump": _EFFECT,
    "KHR_animation_pointer": ("the studio's preview does not play what its clips move that way", _LIGHTS[1]),
    "KHR_lights_punctual": _LIGHTS,
    "EXT_lights_image_based": _LIGHTS,
    "EXT_lights_ies": _LIGHTS,
}


def check_extensions(gltf: Gltf) -> list[Advice]:
    unknown = [name for name in gltf.extensions_required if name not in READ and name not in _PASSED_OVER]
    if unknown:
        cause = f"it requires the extension {', '.join(unknown)}, which is not supported"
        raise AssetError("unsupported-extension", cause, "Export it again without that extension.")
    return [
        Advice.of("extension-ignored", f"The file uses {name}, and {loss[0]}", loss[1])
        for name in dict.fromkeys((*gltf.extensions_used, *gltf.extensions_required))
        if (loss := _PASSED_OVER.get(name))
    ]


def is_hidden(visibility: object) -> bool:
    """By a node's own KHR_node_visibility."""
    return visibility is not None and not optional(visibility, Visibility).visible
