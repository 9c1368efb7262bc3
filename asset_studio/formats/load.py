"""Any file of the table of formats as a model, a picture or a sound."""

from typing import TypeVar

from asset_studio.core.assets import Assets
from asset_studio.core.audio import Audio
from asset_studio.core.errors import Advice, AssetError, naming
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.model import Model
from asset_studio.core.images import Image, encode_png
from asset_studio.core.sources import Source
from asset_studio.formats.kind import Kind
from asset_studio.formats.reading import InputFile, Reading
from asset_studio.formats.table import FORMATS, format_of, why_unread

Content = TypeVar("Content")

CONVERTED_SUFFIX = {Kind.MESH: ".glb", Kind.IMAGE: ".png"}


def load_model(assets: Assets, path: str) -> tuple[Model, Reading]:
    gltf, reading = _content(InputFile(assets.load(path), path, assets.source), Kind.MESH, bytes)
    with naming(path):
        try:
            return decode_model(gltf, path, assets.source), reading
        except AssetError as error:
            if error.code == "not-gltf" and (unread := why_unread(path, "read")):
                raise unread from error
            raise


def load_image(assets: Assets, path: str, enough: int | None = None) -> tuple[Image, Reading]:
    return _content(InputFile(assets.load(path), path, assets.source, enough=enough), Kind.IMAGE, Image)


def load_audio(assets: Assets, path: str) -> tuple[Audio, Reading]:
    return _content(InputFile(assets.load(path), path, assets.source), Kind.SOUND, Audio)


def read_image(source: Source, path: str, stops: float = 0.0) -> tuple[Image, Reading]:
    """For a download, whose names need not keep to a root's rule."""
    return _content(InputFile(source.read(path), path, source, stops), Kind.IMAGE, Image)


def read_for_games(source: Source, path: str, stops: float = 0.0) -> tuple[bytes, Reading]:
    """The file's own bytes if games load its format, else those of a `CONVERTED_SUFFIX` file."""
    file, found = InputFile(source.read(path), path, source, stops), format_of(path)
    if found.for_games or not found.read:
        return file.data, Reading(file.data)
    if found.kind is Kind.MESH:
        return _content(file, Kind.MESH, bytes)
    image, reading = _content(file, Kind.IMAGE, Image)
    opaque = image.pixels[..., 3].min() == 255
    return encode_png(image.pixels[..., :3] if opaque else image.pixels), reading


def reading_advice(reading: Reading) -> tuple[Advice, ...]:
    return (
        *(Advice("conversion-loss", loss) for loss in reading.losses),
        *(Advice("conversion-guess", note) for note in reading.notes),
    )


def _content(file: InputFile, kind: Kind, expected: type[Content]) -> tuple[Content, Reading]:
    """A file whose suffix tells no reader of this kind is tried as the kind's first format."""
    read = next(each.read for each in (format_of(file.path), *FORMATS) if each.kind is kind and each.read)
    with naming(file.path):
        reading: Reading = read(file)
    if not isinstance(reading.content, expected):
        raise TypeError(f"the reader of {file.path} gave no {expected.__name__}")
    return reading.content, reading
