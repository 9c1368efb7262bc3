from asset_studio.repair.work import Done, Work


def add_clips(work: Work) -> Done | None:
    raise NotImplementedError
