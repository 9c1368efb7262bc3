"""What repairs read from the game: the clips of `add-clips`, the prop of `attach`, the names in its code."""

import posixpath
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, runtime_checkable

from asset_studio.core.errors import AssetError, naming
from asset_studio.core.gltf.document import Document
from asset_studio.core.sources import MemorySource, Source
from asset_studio.formats.kind import Kind
from asset_studio.formats.reading import InputFile, Reading
from asset_studio.formats.table import format_of, why_unread


@dataclass(frozen=True, slots=True)
class GameAccess:
    """What a repair may ask of the game around its asset. The default stands for no game. It pickles."""

    folder: Path | None = None
    files: Source = field(default=MemorySource({}), compare=False, repr=False)
    """By path under the folder."""
    strings: Callable[[], frozenset[str]] = field(default=frozenset, compare=False, repr=False)
    """Reads those that the game's source spells."""


@runtime_checkable
class FileValue(Protocol):
    """A step's value that names a file: a dataclass whose `str` is the text that it is parsed from."""

    @property
    def file(self) -> str:
        """Under the game folder. Until the step is made, it may be a whole path on this machine."""


@contextmanager
def named_in_cause(file: str) -> Iterator[None]:
    """A report gives only an error's cause, which would seem to be about the asset."""
    try:
        yield
    except AssetError as error:
        cause = f'"{posixpath.basename(file)}" cannot be read, as {error.cause}'
        raise AssetError(error.code, cause, error.remedy) from error


def read_step_file(source: Source, path: str) -> tuple[Document, Reading]:
    """A model in any format that is read, as glTF with its side files found; and what converting it lost."""
    from asset_studio.formats.gltf_links import relinked
    from asset_studio.formats.load import read_for_games

    with naming(path):
        found = format_of(path)
        if found.kind is not Kind.MESH or not found.read:
            remedy = "Choose a glTF or FBX file."
            raise why_unread(path, "read") or AssetError("wrong-format", "it is no model", remedy)
        data, reading = read_for_games(source, path)
        return Document.parse(relinked(InputFile(data, path, source))[0], path, source), reading
