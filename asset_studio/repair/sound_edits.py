"""Trims, normalises and mixes sounds."""

from asset_studio.repair.work import Done, Work


def trim_sound(work: Work) -> Done | None:
    return None


def trim_silence(work: Work) -> Done | None:
    return None


def make_mono(work: Work) -> Done | None:
    return None


def normalize(work: Work) -> Done | None:
    return None
