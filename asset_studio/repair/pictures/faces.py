"""Takes px.jpg, or PX.PNG, for a sky's missing px.png."""

import posixpath

from asset_studio.core.sky import FACES, face_paths
from asset_studio.core.text import listing
from asset_studio.formats.table import kind_of
from asset_studio.repair.work import Done, Work
from asset_studio.targets.verdict import Kind


def name_faces(work: Work) -> Done | None:
    source = work.source
    names = [each.name for each in source.entries(work.asset.path) if kind_of(each.name) is Kind.IMAGE]
    renamed = []
    for face, path in zip(FACES, face_paths(work.asset.path), strict=True):
        others = [name for name in names if posixpath.splitext(name)[0].lower() == face]
        if len(others) == 1 and others != [posixpath.basename(path)]:
            old = posixpath.join(work.asset.path, others[0])
            work.written |= {old: None, path: source.read(old)}
            renamed += others
    return Done(f"Gave {listing(renamed)} the names that the engine opens.") if renamed else None
