"""The pictures that an asset holds: a mesh's textures, a sky's faces, or an image itself."""

import posixpath
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.material import Picture
from asset_studio.core.images import KTX2_SIGNATURE, Image, decode_image, decode_texture, is_turned
from asset_studio.core.pictures.ktx2 import decode_ktx2
from asset_studio.core.resizing import PixelContent
from asset_studio.core.sky import face_paths
from asset_studio.core.text import listing
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.textures import drawn_images, image_content, image_name, store_image
from asset_studio.repair.work import Work
from asset_studio.targets.verdict import Kind

# Blender ignores the tag, so a texture that three.js turns may look otherwise there afterwards.
_ORIENTATION = "the EXIF orientation tag (the pixels now lie as three.js shows them)"


@dataclass(frozen=True, slots=True)
class Stored:
    """One picture's bytes, and the way to replace them."""

    name: str
    data: bytes
    replace: Callable[[bytes], None]
    content: PixelContent
    label: str | None = None
    """A texture's mimeType."""
    dropped: list[str] = field(default_factory=list)
    """What the replacement will lack, as in `Image`."""

    @property
    def in_model(self) -> bool:
        return self.label is not None

    def decode(self) -> Image:
        """For a replacement that is made from the pixels alone, so it notes the rest as dropped."""
        if self.data.startswith(KTX2_SIGNATURE):
            image = decode_ktx2(self.data)
        else:  # glTF has a texture's colour profile ignored
            image = decode_texture(self.data) if self.in_model else decode_image(self.data).in_srgb()
        self.dropped[:] = _texture_dropped(image, self.data) if self.in_model else image.dropped
        return image


def stored_pictures(work: Work, layers: bool = False) -> Iterator[Stored]:
    """Those that can be read. The verdict names the others."""
    if work.asset.kind is Kind.MESH:
        yield from stored_textures(work.draft, drawn_images(work.draft, layers), [])
        return
    paths = face_paths(work.asset.path) if work.asset.kind is Kind.SKY else (work.asset.path,)
    content = PixelContent.OPAQUE_COLOR if work.asset.kind is Kind.SKY else PixelContent.COLOR
    for path in paths:
        with suppress(AssetError):
            data = work.source.read(path)
            yield Stored(posixpath.basename(path), data, partial(work.written.__setitem__, path), content)


def stored_textures(draft: Draft, images: Iterable[int], unread: list[AssetError]) -> Iterator[Stored]:
    for index in images:
        try:
            data = bytes(draft.document.image_bytes(index))
        except AssetError as error:
            unread.append(error)
            continue
        label = draft.json["images"][index].get("mimeType") or ""
        replace = partial(store_image, draft, index)
        yield Stored(image_name(draft, index), data, replace, image_content(draft, index), label)


def change_each(
    work: Work, change: Callable[[Stored], bytes | None], pictures: Iterable[Stored] | None = None
) -> tuple[list[str], tuple[str, ...]]:
    """Returns the names of those changed, and the losses. One that fails is noted, and the rest go on."""
    changed = []
    for picture in list(stored_pictures(work) if pictures is None else pictures):
        try:
            if (data := change(picture)) is not None:
                picture.replace(data)
                changed.append(picture)
        except AssetError as error:
            work.problems.append(AssetError(error.code, f'"{picture.name}": {error.cause}', error.remedy))
    return [each.name for each in changed], _losses((each.name, each.dropped) for each in changed)


def redrawing_losses(pictures: Iterable[Picture]) -> tuple[str, ...]:
    """Of a model's pictures whose pixels go into new ones."""
    return _losses(
        (each.name, _texture_dropped(each.image, each.data))
        for each in pictures
        if each.image and not isinstance(each.data, AssetError)
    )


def _texture_dropped(image: Image, data: bytes | memoryview) -> tuple[str, ...]:
    return image.dropped + (_ORIENTATION,) * is_turned(data)


def _losses(dropped: Iterable[tuple[str, Iterable[str]]]) -> tuple[str, ...]:
    names: dict[str, list[str]] = {}
    for name, things in dropped:
        for thing in things:
            names.setdefault(thing, []).append(name)
    return tuple(f"{thing} of {listing(each)}" for thing, each in names.items())
