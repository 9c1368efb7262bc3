"""Scales pictures down to a longest side."""

from asset_studio.core.images import image_size
from asset_studio.core.resizing import resized
from asset_studio.core.text import listing, plural
from asset_studio.repair.pictures.png import to_png
from asset_studio.repair.pictures.stored import Stored, change_each, stored_pictures
from asset_studio.repair.work import Done, Work


def cap_textures(work: Work) -> Done | None:
    cap: int = work.value
    sizes = []

    def capped(picture: Stored) -> bytes | None:
        if max(image_size(picture.data)) <= cap:
            return None
        image = picture.decode()
        sizes.append(size := (image.width, image.height))
        width, height = (max(1, round(side * cap / max(size))) for side in size)
        return to_png(resized(image.pixels, width, height, picture.content), picture.data)

    names, losses = change_each(work, capped, stored_pictures(work, layers=True))
    if not names:
        return None
    width, height = max(sizes, key=max)
    message = f"Scaled {plural(len(names), 'picture')} down to {cap} pixels."
    return Done(message, (f"the fine detail of {listing(names)}, from up to {width} × {height}", *losses))
