"""The text of a model, in whatever encoding its writer used."""

from asset_studio.core.errors import AssetError
from asset_studio.core.files import decode_text


def model_text(data: bytes) -> bytes:
    """As UTF-8, with a newline after every line, and without the marks that pad or end a file."""
    try:
        text = decode_text(data)
    except AssetError:  # older tools write their system's code page
        text = data.decode("cp1252", "replace").replace("\r\n", "\n").replace("\r", "\n")
    return text.encode().rstrip(b"\0\x1a") + b"\n"
