"""Memory and download size, as the commands give them."""

from collections.abc import Mapping

from asset_studio.core.text import format_bytes


def download_json(files: Mapping[str, int], gzipped: Mapping[str, int] | None) -> dict[str, object]:
    """`gzipped` is by path, and None where it was not asked for."""
    return {"bytes": sum(files.values()), "gzipped": _gzipped(files, gzipped), "files": list(files)}


def download_text(files: Mapping[str, int], gzipped: Mapping[str, int] | None) -> str:
    packed = _gzipped(files, gzipped)
    text = f"{format_bytes(sum(files.values()))} to download"
    return text if packed is None else f"{text}, {format_bytes(packed)} gzipped"


def _gzipped(files: Mapping[str, int], gzipped: Mapping[str, int] | None) -> int | None:
    return None if gzipped is None else sum(gzipped.get(path, size) for path, size in files.items())
