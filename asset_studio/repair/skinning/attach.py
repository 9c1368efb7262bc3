from asset_studio.repair.work import Done, Work


def attach(work: Work) -> Done | None:
    raise NotImplementedError
