"""The materials of a Wavefront OBJ file, and the side files that they name."""

import contextlib
import math
import ntpath
import re
from dataclasses import dataclass, field
from urllib.parse import quote

from asset_studio.core.encoding import decode_legacy_text
from asset_studio.core.errors import AssetError
from asset_studio.core.paths import side_path
from asset_studio.core.sources import Source

_LIBRARY = re.compile(r"^[ \t]*mtllib[ \t]+(.+?)[ \t]*$", re.MULTILINE)
_MAP_OPTIONS = re.compile(r"(?:-(?:[ost]|mm)(?:\s+[-+.\d]+){1,3}\s+|-[a-z]+\s+\S+\s+)*")
_OTHER_MAPS = ("bump", "norm", "disp", "decal", "refl")


@dataclass(slots=True)
class ObjMaterial:
    """One material of an .mtl file."""

    values: dict[str, list[float]] = field(default_factory=dict)
    """By keyword, in lower case."""
    maps: dict[str, str] = field(default_factory=dict)
    """By keyword, in lower case: a path in the source, which may not exist."""

    def number(self, keyword: str, default: float) -> float:
        return self.values.get(keyword, [default])[0]

    def color(self, keyword: str, default: float) -> list[float]:
        values = self.values.get(keyword, [default])
        return [min(max(value, 0), 1) for value in (values[:3] if len(values) >= 3 else values[:1] * 3)]


def read_materials(text: str, path: str, source: Source) -> tuple[dict[str, ObjMaterial], list[str]]:
    """The materials by name, and the libraries that could not be read."""
    materials: dict[str, ObjMaterial] = {}
    unread = []
    for line in _LIBRARY.findall(text):
        # The format allows several names on a line, and exporters write one name with spaces.
        for name in [line] if source.stamp(_locate(line, path, source)) else line.split():
            library = _locate(name, path, source)
            try:
                materials |= _parse(decode_legacy_text(source.read(library)), library, source)
            except AssetError:
                unread.append(name)
    return materials, unread


def _parse(text: str, path: str, source: Source) -> dict[str, ObjMaterial]:
    materials: dict[str, ObjMaterial] = {}
    material = ObjMaterial()
    for line in text.split("\n"):
        keyword, _, rest = line.strip().replace("\t", " ").partition(" ")
        keyword, rest = keyword.lower(), rest.strip()
        if keyword == "newmtl":
            material = materials[rest] = ObjMaterial()
        elif rest and (keyword.startswith("map_") or keyword in _OTHER_MAPS):
            material.maps[keyword] = _locate(_MAP_OPTIONS.sub("", rest, count=1), path, source)
        else:
            with contextlib.suppress(ValueError):
                values = [float(word) for word in rest.partition("#")[0].split()]
                if values and all(map(math.isfinite, values)):
                    material.values[keyword] = values
    return materials


def _locate(name: str, beside: str, source: Source) -> str:
    """Exporters often write a path on their own machine. The file is then looked for beside the model."""
    name = name.strip('"')
    paths = []
    for candidate in (name, ntpath.basename(name)):
        with contextlib.suppress(AssetError):
            paths.append(side_path(beside, quote(candidate)))
    return next((path for path in paths if source.stamp(path)), paths[0] if paths else "?")
