"""One root and its loaders."""

import os
from collections.abc import Callable
from typing import TypeVar

from asset_studio.core.audio import Audio, decode_audio
from asset_studio.core.errors import AssetError, naming
from asset_studio.core.events import FAILED, LOADED, AssetEvent, Events
from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.model import Model
from asset_studio.core.images import Image, Texture, decode_image
from asset_studio.core.paths import check_path
from asset_studio.core.sky import FACES, Sky, face_paths
from asset_studio.core.sources import Source, open_source

Value = TypeVar("Value")


class Assets:
    """Loads files from under one root: a folder, a `.zip` or an http(s) URL.

    Nothing is cached. Each load announces its outcome once on `events`, then returns or raises `AssetError`.
    Loads may run on several threads at once.
    """

    def __init__(self, root: str | os.PathLike[str] | Source = "assets/") -> None:
        self.source = open_source(os.fspath(root)) if isinstance(root, str | os.PathLike) else root
        given = self.source.root
        self.root = given if not given or given.endswith("/") else given + "/"
        self.events = Events()

    def __reduce__(self) -> tuple[type["Assets"], tuple[Source]]:
        """A copy reads the same root, and has none of the listeners."""
        return type(self), (self.source,)

    def resolve(self, path: str) -> str:
        """The URL of `path`. It reads nothing and announces nothing."""
        check_path(path, self.root)
        return self.root + path

    def load(self, path: str) -> bytes:
        return self._load(path, bytes)

    def load_image(self, path: str) -> Image:
        return self._load(path, decode_image)

    def load_texture(self, path: str) -> Texture:
        return self._load(path, lambda data: Texture(decode_image(data)))

    def load_model(self, path: str) -> Model:
        return self._load(path, lambda data: decode_model(data, path, self.source))

    def load_audio(self, path: str) -> Audio:
        return self._load(path, decode_audio)

    def load_sky(self, folder: str) -> Sky:
        """Six image loads. A face that fails is kept in the sky's `errors`."""
        faces, errors = {}, {}
        for face, path in zip(FACES, face_paths(folder), strict=True):
            try:
                faces[face] = self.load_image(path)
            except AssetError as error:
                errors[face] = error
        return Sky(faces, errors)

    def _load(self, path: str, decode: Callable[[bytes], Value]) -> Value:
        url = ""
        try:
            url = self.resolve(path)
            with naming(path):
                value = decode(self.source.read(path))
        except Exception as error:
            self.events.emit(AssetEvent(FAILED, path, url, str(error)))
            raise
        self.events.emit(AssetEvent(LOADED, path, url))
        return value
