from asset_studio.repair.work import Done, Work


def keep_joints(work: Work) -> Done | None:
    raise NotImplementedError
