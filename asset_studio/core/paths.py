"""The rule that keeps every path under the asset root."""

import posixpath
import re
from urllib.parse import unquote

from asset_studio.core.errors import AssetError

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.\-]*:")
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


def check_path(path: str, root: str) -> None:
    """The engine's four checks in its order, then three for what a URL parser would turn into an escape."""
    if not path:
        raise AssetError("refused", "the asset path is empty", "Name a file under the asset root.")
    if fault := _escape(path):
        raise AssetError(
            "refused",
            f'the path "{path}" escapes the asset root "{root}": {fault}',
            "Write it from the root down, with forward slashes.",
        )


def _escape(path: str) -> str | None:
    if path.startswith("/"):
        return "it starts with a slash"
    if _SCHEME.match(path):
        return "it starts with a scheme"
    if ".." in path.split("/"):
        return 'it has a ".." segment'
    if "\\" in path:
        return "it has a backslash"
    if _CONTROL.search(path):
        return "it has a control character"
    if "%" in path and ".." in re.split(r"[/\\?#]", unquote(path)):
        return 'it has an encoded ".." segment'
    return None


def side_path(model_path: str, uri: str) -> str:
    """The path under the root of a file that a model names. `..` is fine while it stays inside."""
    # Exporters on Windows write backslashes, which a browser reads as slashes.
    relative = unquote(uri).replace("\\", "/")
    joined = posixpath.normpath(posixpath.join(posixpath.dirname(model_path), relative))
    if not uri or _SCHEME.match(uri) or _escape(joined):
        raise AssetError(
            "refused",
            f'its side file "{uri[:200]}" lies outside the asset root',
            "Move that file beside the model, or embed it.",
        )
    return joined
