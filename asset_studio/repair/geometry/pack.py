"""One binary file, whose geometry is all in its BIN chunk."""

import json
import re

from asset_studio.core.gltf.container import MAGIC, split_glb
from asset_studio.repair.work import Done, Work

_NOT_UTF8 = re.compile("[\udc80-\udcff]")


def pack_glb(work: Work) -> Done | None:
    # Saving a draft gathers every buffer, so all that is left to do is to see whether there is a need.
    draft, is_binary = work.draft, work.data.startswith(MAGIC)
    stored = split_glb(work.data)[0] if is_binary else work.data
    text = stored.decode("utf-8-sig", "surrogateescape").rstrip("\0")
    # Old exporters write Latin-1, and the sign in a copyright line must survive that.
    recoded = "\0" not in text and _NOT_UTF8.search(text)
    if recoded:
        draft.json.update(json.loads(_NOT_UTF8.sub(lambda byte: chr(ord(byte[0]) & 0xFF), text)))
    if not is_binary:
        return Done("Packed the .gltf and its buffers as one binary file.")
    if any(buffer.get("uri") for buffer in draft.all("buffers")):
        return Done("Moved the buffers that lay outside the file into it.")
    return Done("Wrote its text as UTF-8.") if recoded else None
