"""What a file holds, whatever the engine makes of it: the figures and names that search and sorting need."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Facts:
    """The figures and names of one file that search and the table use.

    A figure is None where the kind has no such thing, or the file does not decode.
    """

    file_size: int = 0
    """A sky's is the sum of its faces."""
    digest: str = ""
    """Of the contents, side files included. Empty if there are none to compare."""
    triangles: int | None = None
    vertices: int | None = None
    joints: int | None = None
    clips: int | None = None
    duration: float | None = None
    """A sound's seconds, or those of a mesh's longest clip."""
    memory: int | None = None
    """The engine's bytes if it loads the file, else those of the file as authored."""
    pixels: tuple[int, int] | None = None
    clip_names: tuple[str, ...] = ()
    node_names: tuple[str, ...] = ()
    size: tuple[float, float, float] | None = None
    """A mesh's width, height and depth at rest, in metres."""
    keywords: tuple[str, ...] = ()
    """The name, categories and tags in the `info.json` beside a mesh."""

    @property
    def height(self) -> float | None:
        return self.size[1] if self.size else None
