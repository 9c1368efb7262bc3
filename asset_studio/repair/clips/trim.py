from asset_studio.repair.work import Done, Work


def trim_clip(work: Work) -> Done | None:
    raise NotImplementedError
