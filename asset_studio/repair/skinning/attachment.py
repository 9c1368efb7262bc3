"""The value of `attach`."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Attachment:
    """The value of `attach`."""

    @classmethod
    def parse(cls, text: str) -> "Attachment":
        raise NotImplementedError
