"""The two shapes of a finding: an error when there is no value, advice when there is one."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field


class AssetError(Exception):
    """A file could not be loaded or written: which, why, and what to do.

    `code` is stable; the wording is not.
    """

    def __init__(self, code: str, cause: str, remedy: str = "", path: str = "") -> None:
        super().__init__(code, cause, remedy, path)
        self.code = code
        self.cause = cause
        self.remedy = remedy
        self.path = path

    def __str__(self) -> str:
        text = f"{self.path}: {self.cause}" if self.path else self.cause
        return f"{text}. {self.remedy}" if self.remedy else text

    def __reduce__(self) -> tuple[type["AssetError"], tuple[str, str, str, str]]:
        return type(self), (self.code, self.cause, self.remedy, self.path)


@dataclass(frozen=True, slots=True)
class Advice:
    """Something that the engine never says. `message` ends with what to do."""

    code: str
    message: str
    remedy: str = field(default="", compare=False)
    """The end of `message`, which says what to do."""

    @classmethod
    def of(cls, code: str, finding: str, remedy: str) -> "Advice":
        """`finding` has no full stop."""
        return cls(code, f"{finding}. {remedy}".rstrip(), remedy)

    @property
    def finding(self) -> str:
        """`message` without the remedy."""
        return self.message.removesuffix(self.remedy).rstrip()


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Puts `path` on an error that has none yet, and turns running out of memory into one."""
    try:
        yield
    except AssetError as error:
        error.path = error.path or path
        raise
    except MemoryError as error:
        raise AssetError(
            "too-large", "there is not enough memory to decode it", "Export it smaller.", path
        ) from error
