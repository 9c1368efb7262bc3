"""Files that are not what their name says, and what to do about each."""

import posixpath

from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.text import capitalised

LFS_SIGNATURE = b"version https://git-lfs"

_APPLE_DOUBLE = (
    "macos-companion",
    "it is a macOS metadata companion, not an asset",
    "Delete it; `dot_clean` removes all of them.",
)
_EMPTY = ("empty-file", "it is empty", "Export or download it again.")
_BY_SIGNATURE = {
    LFS_SIGNATURE: (
        "lfs-pointer",
        "it is a Git LFS pointer, not the file itself",
        "Run `git lfs install` and `git lfs pull` to fetch the real file.",
    ),
    b"\x00\x05\x16\x07": _APPLE_DOUBLE,
    **dict.fromkeys(
        (b"Kaydara FBX", b"; FBX "),
        ("fbx", "it is an FBX file", "Import it as an .fbx file, which converts it to .glb."),
    ),
    b"BLENDER": ("blend", "it is a Blender file", "Export it from Blender as glTF Binary (.glb)."),
    **dict.fromkeys(
        (b"<!DOCTYPE html", b"<!doctype html", b"<html"),
        ("web-page", "it is a web page", "Download the file itself, or check that the server has it."),
    ),
}

SIGNATURE_CODES = frozenset(each[0] for each in (_EMPTY, *_BY_SIGNATURE.values()))


def _identify(data: bytes | memoryview, path: str) -> tuple[str, str, str] | None:
    head = bytes(data[:64]).lstrip(b" \r\n\t")
    for signature, found in _BY_SIGNATURE.items():
        if head.startswith(signature):
            return found
    if posixpath.basename(path).startswith("._"):
        return _APPLE_DOUBLE
    return None if len(data) else _EMPTY


def explain_signature(data: bytes | memoryview, path: str = "") -> Advice | None:
    """For a file that failed to load."""
    if (found := _identify(data, path)) is None:
        return None
    code, cause, remedy = found
    return Advice.of(code, capitalised(cause), remedy)


def refuse_by_signature(data: bytes | memoryview) -> None:
    if found := _identify(data, ""):
        raise AssetError(*found)
