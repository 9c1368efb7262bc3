from asset_studio.repair.work import Done, Work


def keep_parts(work: Work) -> Done | None:
    raise NotImplementedError


def drop_parts(work: Work) -> Done | None:
    raise NotImplementedError
