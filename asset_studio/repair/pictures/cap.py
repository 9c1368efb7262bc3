"""Scales pictures down to a longest side."""

from asset_studio.core.images import decode_image, image_size
from asset_studio.core.resizing import resized
from asset_studio.core.text import listing, plural
from asset_studio.repair.pictures.png import to_png
from asset_studio.repair.pictures.stored import Stored, change_each
from asset_studio.repair.work import Done, Work


def cap_textures(work: Work) -> Done | None:
    cap: int = work.value
    sizes = []

    def capped(picture: Stored) -> bytes | None:
        size = image_size(picture.data)
        if max(size) <= cap:
            return None
        width, height = (max(1, round(side * cap / max(size))) for side in size)
        data = to_png(
            resized(decode_image(picture.data).pixels, width, height, picture.content), picture.data
        )
        sizes.append(size)
        return data

    if not (names := change_each(work, capped, layers=True)):
        return None
    width, height = max(sizes, key=max)
    message = f"Scaled {plural(len(names), 'picture')} down to {cap} pixels."
    return Done(message, (f"the fine detail of {listing(names)}, from up to {width} × {height}",))
