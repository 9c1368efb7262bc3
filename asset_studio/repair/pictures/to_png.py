"""JPEG, WebP, KTX2 and other pictures to PNG."""

from asset_studio.core.images import is_turned
from asset_studio.core.pictures.png_chunks import SIGNATURE
from asset_studio.core.text import listing, plural
from asset_studio.repair.gltf.references import BASISU, extension
from asset_studio.repair.gltf.textures import PNG
from asset_studio.repair.pictures.png import to_png
from asset_studio.repair.pictures.stored import Stored, change_each, stored_textures
from asset_studio.repair.work import Done, Work


def convert_to_png(work: Work) -> Done | None:
    names, losses = change_each(work, _converted)
    message = f"Stored {plural(len(names), 'picture')} as PNG: {listing(names)}."
    return Done(message, losses) if names else None


def convert_ktx2(work: Work) -> Done | None:
    """Those of every material and slot, since one that is left keeps the need for a decoder.

    An optional one beside a fallback stays: no engine stumbles over it.
    """
    draft = work.draft
    is_required = BASISU in (draft.json.get("extensionsRequired") or ())
    wanted = (each for each in draft.all("textures") if is_required or each.get("source") is None)
    images = dict.fromkeys(extension(each, BASISU).get("source") for each in wanted)
    pictures = stored_textures(draft, [index for index in images if index is not None], work.problems)
    names, losses = change_each(work, lambda each: _converted(each) or each.data, pictures)
    message = f"Stored {plural(len(names), 'KTX2 texture')} as PNG: {listing(names)}."
    return Done(message, losses) if names else None


def _converted(picture: Stored) -> bytes | None:
    if picture.data.startswith(SIGNATURE) and (picture.in_model or not is_turned(picture.data)):
        return None if picture.label in (None, PNG) else picture.data  # storing it mends the label
    return to_png(picture.decode().pixels, picture.data)
