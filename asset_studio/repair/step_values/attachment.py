"""The value of `attach`: FILE@JOINT, then any of |pos=X,Y,Z, |rot=X,Y,Z and |scale=S."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import PurePath

from asset_studio.core.gltf.sockets import Offset, Triple
from asset_studio.formats.kind import Kind
from asset_studio.formats.table import format_of
from asset_studio.repair import values
from asset_studio.repair.placement import prop_mark

_LAST_OPTION = re.compile(r'\|\s*(\w+)\s*=([^|"@]*)\Z')
_QUOTED_JOINT = re.compile(r'@("(?:[^"\\]|\\.)*")\Z')


@dataclass(frozen=True, slots=True)
class Attachment:
    """One prop's file, the joint that holds it, and its place there."""

    file: str
    joint: str
    offset: Offset = field(default_factory=Offset)

    @classmethod
    def parse(cls, text: str) -> "Attachment":
        """The file ends at the first @ that follows a mesh's suffix, unless the joint is in double quotes."""
        offset = Offset()
        while option := _LAST_OPTION.search(text):
            text, offset = text[: option.start()], _with_option(offset, option[1], option[2].strip())
        file, joint = _split(text.strip())
        if not (file and joint):
            raise ValueError(f'"{text}" is not FILE@JOINT' if text else "none was given")
        return cls(file, joint, offset)

    def __str__(self) -> str:
        text = f"{self.file}@{self.joint}"
        with suppress(ValueError):
            if self.joint.isprintable() and Attachment.parse(text) == Attachment(self.file, self.joint):
                return text + self.options
        return f"{self.file}@{json.dumps(self.joint, ensure_ascii=False)}{self.options}"

    @property
    def stem(self) -> str:
        return PurePath(self.file).stem

    @property
    def mark(self) -> dict[str, str]:
        """The extras of the node that it adds."""
        return prop_mark(self.stem + self.options)

    @property
    def options(self) -> str:
        """What follows the joint."""
        offset = self.offset
        given = (("pos", offset.pos, 0), ("rot", offset.rot, 0), ("scale", (offset.scale,), 1))
        return "".join(
            f"|{key}=" + ",".join(repr(float(each) + 0.0).removesuffix(".0") for each in numbers)
            for key, numbers, usual in given
            if set(numbers) != {usual}
        )


def _split(text: str) -> tuple[str, str]:
    if quoted := _QUOTED_JOINT.search(text):
        return text[: quoted.start()].strip(), json.loads(quoted[1])
    marks = [found.start() for found in re.finditer("@", text)]
    at = next((at for at in marks if format_of(text[:at].rstrip()).kind is Kind.MESH), text.rfind("@"))
    return text[: max(at, 0)].strip(), text[at + 1 :].strip()


def _with_option(offset: Offset, key: str, text: str) -> Offset:
    match key:
        case "pos":
            return replace(offset, pos=_triple(text, "pos is not X,Y,Z in metres"))
        case "rot":
            return replace(offset, rot=_triple(text, "rot is not X,Y,Z in degrees"))
        case "scale":
            return replace(offset, scale=values.positive(text))
    raise ValueError(f'"{key}" is not pos, rot or scale')


def _triple(text: str, complaint: str) -> Triple:
    with suppress(ValueError):
        x, y, z = map(float, text.split(","))
        if all(abs(each) <= 1e6 for each in (x, y, z)):
            return x, y, z
    raise ValueError(complaint)
