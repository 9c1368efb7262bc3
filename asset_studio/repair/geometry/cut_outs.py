"""Cuts geometry along the outline of its mask."""

from asset_studio.repair.work import Done, Work


def cut_outs(work: Work) -> Done | None:
    return None
