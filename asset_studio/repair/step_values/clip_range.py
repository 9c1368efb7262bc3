"""The value of `trim-clip`."""

import math
import re
from collections.abc import Container
from dataclasses import dataclass, field, replace

from asset_studio.repair import values

_SPAN = re.compile(r":( *[0-9.]* *- *[0-9.]* *)(?=:|$)")


@dataclass(frozen=True, slots=True)
class ClipRange:
    """A stretch of one clip, in seconds. With a `new` name it becomes a clip of its own."""

    name: str
    start: float = 0.0
    end: float = math.inf
    new: str = ""
    others: tuple["ClipRange", ...] = field(default=(), compare=False)
    """Further ways to read the text, where part of a name looks like a range too."""

    @classmethod
    def parse(cls, text: str) -> "ClipRange":
        readings = []
        fault = f'"{text}" is not NAME:FROM-TO or NAME:FROM-TO:NEW' if text else "none was given"
        for found in _SPAN.finditer(text):
            name, new = text[: found.start()].strip(), text[found.end() + 1 :].strip()
            try:
                readings += [cls(name, *values.span(found[1]), new)] if name else []
            except ValueError as error:
                fault = str(error)
        if not readings:
            raise ValueError(fault)
        return replace(readings[0], others=tuple(readings[1:]))

    def __str__(self) -> str:
        end = "" if math.isinf(self.end) else _seconds(self.end)
        return f"{self.name}:{_seconds(self.start)}-{end}{':' * bool(self.new)}{self.new}"

    def among(self, names: Container[str]) -> "ClipRange":
        """The reading that names a clip."""
        return next((each for each in (self, *self.others) if each.name in names), self)


def _seconds(value: float) -> str:
    return f"{value:.6f}".rstrip("0").removesuffix(".")
