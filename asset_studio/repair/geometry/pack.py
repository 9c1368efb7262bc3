"""One binary file, whose JSON any parser takes and whose geometry is all in its BIN chunk."""

import json
import math
from collections.abc import Iterator

import numpy as np

from asset_studio.core.encoding import OR_LATIN_1, decode_text
from asset_studio.core.gltf.accessors import read_accessor
from asset_studio.core.gltf.container import MAGIC, split_glb
from asset_studio.core.gltf.json_fixes import fix_json
from asset_studio.core.text import listing
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.work import Done, Work


def pack_glb(work: Work) -> Done | None:
    # Saving a draft gathers every buffer, so all that is left to do is to see whether there is a need.
    draft, is_binary = work.draft, work.data.startswith(MAGIC)
    stored = split_glb(work.data)[0] if is_binary else work.data
    # Old exporters write Latin-1, and the sign in a copyright line must survive that.
    recoded = b"\0" not in stored[:4] and stored != stored.decode(errors="replace").encode()
    if recoded:
        draft.json.update(json.loads(decode_text(stored, OR_LATIN_1).rstrip("\0")))
    mended = list(dict.fromkeys([*(fix.key for fix in fix_json(draft.json)), *_mend_bounds(draft)]))
    changes = (
        (not is_binary, "Packed the .gltf and its buffers as one file."),
        (
            is_binary and any(buffer.get("uri") for buffer in draft.all("buffers")),
            "Moved the buffers that lay outside the file into it.",
        ),
        (is_binary and recoded, "Wrote its text as UTF-8."),
        (
            stored.endswith(b"\0") and is_binary and not work.target.traits.takes_nul_padding,
            "Padded its JSON with spaces.",
        ),
        (mended, f"Mended values that glTF does not allow in {listing(mended)}."),
    )
    return Done(message) if (message := " ".join(text for made, text in changes if made)) else None


def _mend_bounds(draft: Draft) -> Iterator[str]:
    for index, accessor in enumerate(draft.all("accessors")):
        for key, reduce in (("min", np.min), ("max", np.max)):
            if not all(map(math.isfinite, accessor.get(key) or ())):
                values = np.nan_to_num(read_accessor(draft.document, index), posinf=0, neginf=0)
                accessor[key] = reduce(values, axis=0).tolist()
                yield key
