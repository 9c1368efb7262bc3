"""Makes one variant's materials the only ones, since neither engine can choose among them."""

from asset_studio.core.gltf.variants import find_variant, variant_materials, variant_names
from asset_studio.repair.gltf.references import VARIANTS, extension
from asset_studio.repair.gltf.variants import drop_variants, release_unused_textures
from asset_studio.repair.work import Done, Work, the_named


def keep_variant(work: Work) -> Done | None:
    draft = work.draft
    if not (names := variant_names(extension(draft.json, VARIANTS))):
        return None
    kept = find_variant(names, work.value)
    entries = [entry for _, _, entry in draft.primitives(draft.every_mesh())]
    replaced = False
    for entry in entries:
        material = variant_materials(extension(entry, VARIANTS), len(draft.all("materials"))).get(kept)
        if material not in (None, entry.get("material")):
            entry["material"], replaced = material, True
    drop_variants(draft, entries)
    release_unused_textures(draft)
    others = names[:kept] + names[kept + 1 :]
    losses = ("the default materials",) * replaced + the_named("variant", others)
    return Done(f'Kept only the variant "{work.value}".', losses)
