"""The pictures that an asset holds: a mesh's textures, a sky's faces, or an image itself."""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from asset_studio.core.errors import AssetError
from asset_studio.core.resizing import PixelContent
from asset_studio.core.sky import face_paths
from asset_studio.repair.gltf.textures import drawn_images, image_content, image_name, store_image
from asset_studio.repair.work import Work
from asset_studio.targets.verdict import Kind


@dataclass(frozen=True, slots=True)
class Stored:
    """One picture's bytes, and the way to replace them."""

    name: str
    data: bytes
    replace: Callable[[bytes], None]
    content: PixelContent
    label: str | None = None
    """A texture's mimeType."""


def stored_pictures(work: Work, layers: bool = False) -> Iterator[Stored]:
    """Those that can be read. The verdict names the others."""
    if work.asset.kind is Kind.MESH:
        draft = work.draft
        for index in drawn_images(draft, layers):
            with suppress(AssetError):
                data = bytes(draft.document.image_bytes(index))
                label = draft.json["images"][index].get("mimeType") or ""
                replace = partial(store_image, draft, index)
                yield Stored(image_name(draft, index), data, replace, image_content(draft, index), label)
        return
    paths = face_paths(work.asset.path) if work.asset.kind is Kind.SKY else (work.asset.path,)
    content = PixelContent.OPAQUE_COLOR if work.asset.kind is Kind.SKY else PixelContent.COLOR
    for path in paths:
        with suppress(AssetError):
            data = work.assets.source.read(path)
            yield Stored(posixpath.basename(path), data, partial(work.written.__setitem__, path), content)


def change_each(work: Work, change: Callable[[Stored], bytes | None], layers: bool = False) -> list[str]:
    """Returns the names of those changed. One that fails is noted, and the rest go on."""
    changed = []
    for picture in list(stored_pictures(work, layers)):
        try:
            if (data := change(picture)) is not None:
                picture.replace(data)
                changed.append(picture.name)
        except AssetError as error:
            work.problems.append(AssetError(error.code, f'"{picture.name}": {error.cause}', error.remedy))
    return changed
