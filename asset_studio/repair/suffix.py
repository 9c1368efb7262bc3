"""The suffix that matches what a file holds."""

import posixpath
from dataclasses import replace

from asset_studio.core.audio import sniff_codec
from asset_studio.repair.work import Done, Work
from asset_studio.targets.verdict import Kind

_BY_SIGNATURE = {b"glTF": ".glb", b"\x89PNG": ".png"}
_BY_CODEC = {"wav": ".wav", "vorbis": ".ogg"}


def set_suffix(work: Work) -> Done | None:
    old = work.asset.path
    is_sound = work.asset.kind is Kind.SOUND
    suffix = _BY_CODEC.get(sniff_codec(work.data) or "") if is_sound else _BY_SIGNATURE.get(work.data[:4])
    if suffix is None or old.endswith(suffix):
        return None
    new = posixpath.splitext(old)[0] + suffix
    work.written |= {old: None, new: work.data}
    work.asset = replace(work.asset, path=new)
    return Done(f'Renamed it to "{posixpath.basename(new)}".')
