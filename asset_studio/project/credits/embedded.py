"""The credit that a file carries itself: a model's `asset`, a sound's tags or a picture's text."""

import io
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import msgspec

from asset_studio.core.encoding import OR_LATIN_1, decode_text
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.container import MAGIC, split_glb
from asset_studio.core.sources import Source
from asset_studio.formats.kind import Kind
from asset_studio.formats.table import kind_of, suffix_of
from asset_studio.project.credits.credit import Credit
from asset_studio.project.credits.wording import credit_in_notice, licence_name, one_line, without_link

_EXIF = {"artist": 0x013B, "copyright": 0x8298}


class _GltfHead(msgspec.Struct):
    """The one key of a glTF file that is read for its credit."""

    asset: dict[str, Any]


def credit_at(source: Source, path: str) -> Credit:
    """Empty if there is no such file."""
    with suppress(AssetError):
        return credit_in_file(source.read(path), path)
    return Credit()


def credit_in_file(data: bytes, path: str) -> Credit:
    """It may run a decoder, so it is not for the window's process. A damaged file has no credit."""
    kind = kind_of(path)
    try:
        if suffix_of(path) in (".glb", ".gltf"):
            return credit_in_fields(_gltf_fields(data))
        if kind is Kind.SOUND:
            return credit_in_fields(_sound_fields(data))
        return credit_in_fields(_picture_fields(data)) if kind is Kind.IMAGE else Credit()
    except Exception:  # each decoder has errors of its own, and the verdict tells of the damage
        return Credit()


def credit_in_fields(fields: Mapping[str, Any]) -> Credit:
    """For tags, glTF extras and an info.json alike."""
    folded = {str(key).lower(): value for key, value in fields.items()}

    def text(*keys: str) -> str:
        return next(filter(None, (_as_text(folded.get(key)) for key in keys)), "")

    url = text("source", "url")
    stated = Credit(
        without_link(text("author", "authors", "artist", "creator")),
        licence_name(text("license", "licence")),
        url=url if url.startswith(("http://", "https://")) else "",
    )
    return stated.filled_from(credit_in_notice(text("copyright")))


def _as_text(value: object) -> str:
    """Poly Haven lists authors as a table from name to role, and others give a table with a name."""
    if isinstance(value, dict):
        value = value.get("name") or [key for key in value if key not in ("url", "email", "name")]
    if isinstance(value, list):
        value = ", ".join(each for each in value if isinstance(each, str))
    return one_line(value) if isinstance(value, str) else ""


def _gltf_fields(data: bytes) -> dict[str, Any]:
    text = split_glb(data)[0] if data.startswith(MAGIC) else data
    asset = msgspec.json.decode(decode_text(text, OR_LATIN_1).rstrip("\0"), type=_GltfHead).asset
    extras = asset.get("extras")
    return {**(extras if isinstance(extras, dict) else {}), **asset}


def _sound_fields(data: bytes) -> dict[str, Any]:
    import soundfile

    from asset_studio.core.audio import SoundBytes

    with soundfile.SoundFile(SoundBytes(data)) as file:
        return dict(file.copy_metadata())


def _picture_fields(data: bytes) -> dict[str, Any]:
    from PIL import Image

    with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "WEBP")) as picture:
        exif = Image.Exif()
        exif.load(picture.info.get("exif", b""))
        return {name: exif.get(tag) for name, tag in _EXIF.items()} | {
            key: value for key, value in picture.info.items() if key in ("Author", "Copyright", "License")
        }
