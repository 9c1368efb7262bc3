"""Makes see-through materials opaque, or drops them."""

from asset_studio.repair.work import Done, Work


def settle_glass(work: Work) -> Done | None:
    return None
