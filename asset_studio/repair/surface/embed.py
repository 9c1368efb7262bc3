"""Copies outside pictures into the file."""

from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.core.text import listing, plural
from asset_studio.repair.gltf.textures import image_name, store_image
from asset_studio.repair.work import Done, Work


def embed_textures(work: Work) -> Done | None:
    draft = work.draft
    names = []
    for index, image in enumerate(draft.all("images")):
        if image.get("uri") is None or image.get("bufferView") is not None:
            continue
        try:
            data = bytes(draft.document.image_bytes(index))
            refuse_by_signature(data)
        except AssetError as error:
            work.problems.append(error)
            continue
        names.append(image_name(draft, index))
        store_image(draft, index, data)
    return Done(f"Embedded {plural(len(names), 'picture')}: {listing(names)}.") if names else None
