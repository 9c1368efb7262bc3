"""Points a downloaded glTF file at its side files, where it names them wrongly."""

import json
import posixpath
from urllib.parse import quote, unquote

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.container import MAGIC, is_data_uri, pack_glb
from asset_studio.core.gltf.document import Document
from asset_studio.core.paths import side_path
from asset_studio.formats.reading import InputFile
from asset_studio.formats.side_files import SideFileFinder


def relinked(file: InputFile) -> tuple[bytes, tuple[str, ...]]:
    """The file's own bytes, unless a side file was found elsewhere than it says; and a note on each."""
    if b'"uri"' not in file.data:
        return file.data, ()
    document, finder = Document.parse(file.data, file.path, file.source), SideFileFinder(file.source)
    moved = False
    for key, typed in (("buffers", document.gltf.buffers), ("images", document.gltf.images)):
        for index, uri in enumerate(each.uri for each in typed):
            if not uri or is_data_uri(uri):
                continue
            # Some exporters do not escape a name, so one with a % in it is tried as it stands too.
            path = finder.find(unquote(uri), file.path) or finder.find(uri, file.path)
            if path and path != _stated(file.path, uri):
                relative = posixpath.relpath(f"/{path}", f"/{posixpath.dirname(file.path)}")
                document.json[key][index]["uri"], moved = quote(relative, errors="surrogateescape"), True
    return (rewritten(document, file.data), finder.notes) if moved else (file.data, ())


def rewritten(document: Document, original: bytes) -> bytes:
    """With its JSON as it is now, in the container that it came in."""
    is_binary = original.startswith(MAGIC)
    return pack_glb(document.json, document.binary) if is_binary else json.dumps(document.json).encode()


def _stated(model: str, uri: str) -> str | None:
    try:
        return side_path(model, uri)
    except AssetError:
        return None
