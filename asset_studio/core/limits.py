"""The most that is read. Each is checked before the memory that it guards is allocated."""

from asset_studio.core.errors import AssetError

MAX_FILE_BYTES = 512 * 2**20
MAX_JSON_BYTES = 256 * 2**20
MAX_ELEMENTS = 30_000_000
"""In one accessor."""
MAX_DECODED_BYTES = 2**30
"""All of one model's arrays. A tiny file can ask for far more, through sparse or compressed data."""
MAX_DRAWN_VERTICES = 50_000_000
"""Counted once for each node that uses a mesh, hidden or not, and for each of its GPU instances."""
MAX_INSTANCES = 2_000_000
"""Counted once for each part of their mesh."""
MAX_PARTS = 200_000
MAX_NODES = 200_000
"""Also the deepest that a chain of nodes can be: no walk recurses."""
MAX_PIXELS = 16384 * 8192
MAX_SOUND_SAMPLES = 200_000_000
"""Over all channels: 34 minutes of stereo at 48 kHz."""
MAX_ZIP_BYTES = 8 * 2**30
"""All of a zip's files, once expanded."""
MAX_ZIP_ENTRIES = 200_000


def require_at_most(count: int, limit: int, what: str, remedy: str) -> None:
    if count > limit:
        raise AssetError("too-large", f"it has {count:,} {what}, and the limit is {limit:,}", remedy)


def require_pixels(width: int, height: int, remedy: str = "Scale it down.") -> None:
    require_at_most(width * height, MAX_PIXELS, "pixels", remedy)


def require_decoded_size(size: int) -> None:
    require_at_most(size, MAX_DECODED_BYTES, "bytes once decoded", "Simplify or split it.")


def require_file_size(size: int, limit: int = MAX_FILE_BYTES) -> None:
    require_at_most(size, limit, "bytes", "Split the file, or export it smaller.")
