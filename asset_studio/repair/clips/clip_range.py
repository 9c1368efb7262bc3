"""The value of `trim-clip`."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class ClipRange:
    """The value of `trim-clip`."""

    @classmethod
    def parse(cls, text: str) -> "ClipRange":
        raise NotImplementedError
