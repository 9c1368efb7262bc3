"""Which glTF extensions are read, which are passed over, and which stop a load."""

from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.gltf.schema import Gltf, Visibility, optional

READ = frozenset(
    {
        "EXT_mesh_gpu_instancing",
        "EXT_meshopt_compression",
        "EXT_texture_webp",
        "KHR_draco_mesh_compression",
        "KHR_materials_emissive_strength",
        "KHR_materials_pbrSpecularGlossiness",
        "KHR_materials_unlit",
        "KHR_materials_variants",
        "KHR_mesh_quantization",
        "KHR_meshopt_compression",
        "KHR_node_visibility",
        "KHR_texture_transform",
    }
)
_SHADING = (
    *("anisotropy", "clearcoat", "diffuse_transmission", "dispersion", "ior", "iridescence"),
    *("sheen", "specular", "transmission", "volume", "volume_scatter"),
)
_LIGHTS = ("its lights are not drawn", "Light the scene in the game.")
_PASSED_OVER = {
    **{
        f"KHR_materials_{name}": ("that effect is not drawn", "Bake it into the textures if it matters.")
        for name in _SHADING
    },
    "EXT_materials_bump": ("that effect is not drawn", "Bake it into a normal map if it matters."),
    "KHR_animation_pointer": ("what its clips move that way is not played", "Animate it in the game's code."),
    "KHR_lights_punctual": _LIGHTS,
    "EXT_lights_image_based": _LIGHTS,
    "EXT_lights_ies": _LIGHTS,
    "KHR_texture_basisu": ("its KTX2 textures are not decoded", "Export them as PNG or JPEG."),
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
