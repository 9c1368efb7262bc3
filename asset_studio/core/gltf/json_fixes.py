"""Mends what careless exporters write in glTF's JSON, where the meaning is plain."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

_OPTIONAL_INDICES = frozenset(
    (
        "bufferView",
        "camera",
        "indices",
        "inverseBindMatrices",
        "material",
        "mesh",
        "sampler",
        "skin",
        "source",
    )
)
_WHOLE_NUMBERS = _OPTIONAL_INDICES | {
    *("buffer", "byteLength", "byteOffset", "byteStride", "children", "componentType", "count", "index"),
    *("input", "joints", "magFilter", "minFilter", "mode", "node", "nodes", "output", "scene", "skeleton"),
    *("target", "texCoord", "wrapS", "wrapT"),
}
_FLAGS = ("doubleSided", "normalized")
_CHANNELS = {"baseColorFactor": 4, "diffuseFactor": 4} | dict.fromkeys(
    ("attenuationColor", "emissiveFactor", "sheenColorFactor", "specularColorFactor"), 3
)


class JsonFix(NamedTuple):
    """One value that was mended or dropped."""

    key: str
    dropped: bool
    """It stood for "absent": null, or an index of -1."""


def fix_json(holder: dict[str, Any]) -> list[JsonFix]:
    """In place. Extras and vendors' extensions keep all but NaN and infinity, which JSON cannot hold."""
    return list(_mend(holder, foreign=False))


def _mend(holder: Any, foreign: bool, within: str = "") -> Iterator[JsonFix]:
    for place, value in list(holder.items() if isinstance(holder, dict) else enumerate(holder)):
        key = place if isinstance(place, str) else within
        is_index = key in _OPTIONAL_INDICES or within == "attributes"
        if foreign or key == "extras":
            mended = None if isinstance(value, float) and not math.isfinite(value) else value
        elif isinstance(place, str) and (value is None or (is_index and value == -1)):
            del holder[place]
            yield JsonFix(key, dropped=True)
            continue
        else:
            mended = _mended(key, value, is_index)
        if mended is not value:
            holder[place] = mended
            yield JsonFix(key, dropped=False)
        if isinstance(mended, dict | list):
            vendors = within == "extensions" and not key.startswith(("KHR_", "EXT_"))
            yield from _mend(mended, foreign or vendors or key == "extras", key)


def _mended(key: str, value: object, is_index: bool) -> object:
    if isinstance(value, float) and value.is_integer() and (is_index or key in _WHOLE_NUMBERS):
        return int(value)
    if type(value) in (int, float) and key in (*_FLAGS, "name"):
        return bool(value) if key in _FLAGS else str(value)
    if isinstance(value, list) and key in _CHANNELS and len(value) == 7 - _CHANNELS[key]:
        return [*value, 1.0][: _CHANNELS[key]]  # RGB for RGBA, or the other way
    return value
