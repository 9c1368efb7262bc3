"""Material variants: the other sets of materials that a file offers for the same meshes."""

from collections.abc import Mapping

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf import schema
from asset_studio.core.text import listing


def variant_names(extension: object) -> tuple[str, ...]:
    """From the file's own KHR_materials_variants. One with no name is `variant_<index>`."""
    listed = schema.optional(extension, schema.VariantList).variants
    return tuple(each.name or f"variant_{index}" for index, each in enumerate(listed))


def variant_materials(extension: object, materials: int) -> Mapping[int, int]:
    """From a primitive's KHR_materials_variants: by variant, the index of its material, if there is one."""
    mappings = schema.optional(extension, schema.VariantMappings).mappings
    usable = (each for each in reversed(mappings) if 0 <= each.material < materials)
    return {variant: each.material for each in usable for variant in each.variants}


def find_variant(names: tuple[str, ...], which: str | int) -> int:
    """By index, or the first of that name."""
    for index, name in enumerate(names):
        if which == (index if isinstance(which, int) else name):
            return index
    wanted = which if isinstance(which, int) else f'"{which}"'
    remedy = f"Its variants are {listing(names, 12)}." if names else "It has no variants."
    raise AssetError("unknown-variant", f"the model has no variant {wanted}", remedy)
