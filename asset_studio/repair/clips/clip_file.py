"""The value of `add-clips`."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ClipFile:
    """The value of `add-clips`."""

    @classmethod
    def parse(cls, text: str) -> "ClipFile":
        raise NotImplementedError
