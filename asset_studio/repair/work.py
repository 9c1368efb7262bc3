"""What a repair is given, and what it answers."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from asset_studio.core.arrays import Ints
from asset_studio.core.caching import cached_property
from asset_studio.core.errors import AssetError, naming
from asset_studio.core.gltf.build import build_model
from asset_studio.core.gltf.document import Document
from asset_studio.core.gltf.model import Model
from asset_studio.core.text import listing
from asset_studio.formats.reading import Reading
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.overlay import OverlaySource
from asset_studio.repair.request import Request
from asset_studio.repair.step_files import named_in_cause, read_step_file
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset

VertexMap = Mapping[tuple[int, int], Ints]
"""By node and place among its triangle parts: the new number of each old vertex, or -1 if it is gone.

Where GPU instances were made real, the old vertices are those of each instance in turn.
"""


@dataclass(frozen=True, slots=True)
class Done:
    """What a repair says that it changed, and what that lost."""

    message: str
    losses: tuple[str, ...] = ()
    vertex_map: VertexMap | None = None
    """Needed where the triangles do not keep their number and order."""
    deliberate: bool = False
    """It moves, adds or drops vertices or clips on purpose: that is not counted as vertices moving."""
    lossy: bool = False
    """For a repair that may be either: this time it changes geometry or a texel."""


@dataclass
class Work:
    """One attempt at one asset. It is thrown away if the repair raises `AssetError` or answers None."""

    source: OverlaySource
    """The root, with what the repairs before this one wrote."""
    asset: Asset
    """A repair that renames the file replaces this."""
    target: Target
    request: Request
    value: Any
    """Of a step, parsed. A repair that was not named has its default."""
    earlier: tuple[Done, ...] = ()
    """What the repairs before this one answered."""
    written: dict[str, bytes | None] = field(default_factory=dict)
    """A mesh repair edits `draft` instead."""
    problems: list[AssetError] = field(default_factory=list)
    """What it had to pass over, while it went on with the rest."""

    @cached_property
    def data(self) -> bytes:
        return self.source.read(self.asset.path)

    @cached_property
    def draft(self) -> Draft:
        return Draft(Document.parse(self.data, self.asset.path, self.source))

    def first_document(self) -> Document:
        """The mesh as it was before any repair."""
        return Document.parse(self.source.below.read(self.asset.path), self.asset.path, self.source.below)

    def read_document(self, file: str) -> tuple[Document, Reading]:
        """The model file that a step names, as glTF whatever its format; and what converting it lost."""
        with named_in_cause(file):
            document, reading = read_step_file(self.request.game.files, file)
            document.read_buffers()
        return document, reading

    def read_model(self, file: str) -> Model:
        document = self.read_document(file)[0]
        with named_in_cause(file):
            return build_model(document)

    def files(self) -> dict[str, bytes | None]:
        return self.written or {self.asset.path: self.draft.glb()}


def cannot(cause: str, remedy: str) -> AssetError:
    return AssetError("cannot-repair", cause, remedy)


def the_named(noun: str, names: Iterable[str], remark: str = "") -> tuple[str, ...]:
    """A loss such as `the joint "a"` or `the joints "a" and "b"`, or none if there are no names."""
    distinct = list(dict.fromkeys(names))
    return (f"the {noun}{'s' * (len(distinct) > 1)} {listing(distinct)}{remark}",) if distinct else ()


@contextmanager
def guarded(path: str) -> Iterator[None]:
    """Raw JSON can hold anything where no loader looks. That costs the one repair, with an `AssetError`."""
    try:
        with naming(path), np.errstate(all="ignore"):
            yield
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        logging.getLogger(__name__).info("a repair failed on %s", path, exc_info=True)
        cause = f"it holds something that cannot be worked with ({error!r})"
        raise cannot(cause, "Open it in Blender, and export it again.") from error
