from asset_studio.repair.work import Done, Work


def play_in_place(work: Work) -> Done | None:
    raise NotImplementedError
