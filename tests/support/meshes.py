"""Converts a model through the table of formats, and looks at the result."""

import json
from typing import NamedTuple

import numpy as np

from asset_studio.core.gltf.build import decode_model
from asset_studio.core.gltf.container import split_glb
from asset_studio.core.gltf.model import Model
from asset_studio.core.images import encode_png
from asset_studio.core.sources import MemorySource
from asset_studio.formats.load import read_for_games
from asset_studio.formats.reading import InputFile
from asset_studio.formats.table import format_of


class Result(NamedTuple):
    """The sentences of `losses` and `notes` are joined."""

    model: Model
    losses: str
    notes: str
    glb: bytes

    @property
    def json(self):
        return json.loads(split_glb(self.glb)[0])

    @property
    def parts(self):
        return [part for _, part in self.model.parts]

    @property
    def part(self):
        (only,) = self.parts
        return only

    def texels(self, slot):
        return self.part.material.map(slot).picture.image.pixels


def _source(files):
    return MemorySource(
        {path: data.encode() if isinstance(data, str) else data for path, data in files.items()}
    )


def converted(path, data, files=()):
    glb, reading = read_for_games(_source({path: data, **dict(files)}), path)
    return Result(decode_model(glb), " ".join(reading.losses), " ".join(reading.notes), glb)


def named_files(path, data, files=()):
    source = _source({path: data, **dict(files)})
    return set(format_of(path).side_files(InputFile(source.read(path), path, source)))


def areas(part):
    """A vector for each triangle, along its normal."""
    a, b, c = part.positions[part.indices.reshape(-1, 3)].transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2


def row_png(*texels):
    """One row of grey, RGB or RGBA texels."""
    return encode_png(np.array([texels], np.uint8))
