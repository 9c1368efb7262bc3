"""Makes a sky's faces square and equal."""

from collections import Counter

from asset_studio.core.images import decode_image, image_size
from asset_studio.core.resizing import resized
from asset_studio.core.text import listing, plural
from asset_studio.repair.pictures.png import to_png
from asset_studio.repair.pictures.stored import Stored, change_each, stored_pictures
from asset_studio.repair.work import Done, Work


def square_faces(work: Work) -> Done | None:
    """Stretches them, since cropping would break the seams. The side that most have wins, then the larger."""
    sides = Counter(side for face in stored_pictures(work) for side in image_size(face.data))
    side = max(sides, key=lambda each: (sides[each], each), default=0)

    def squared(face: Stored) -> bytes | None:
        if image_size(face.data) == (side, side):
            return None
        return to_png(resized(decode_image(face.data).pixels, side, side, face.content), face.data)

    if not (names := change_each(work, squared)):
        return None
    message = f"Resized {plural(len(names), 'face')} to {side} × {side}."
    return Done(message, (f"the exact pixels of {listing(names)}",))
