"""The parts of a draft, each with its decoded form and its places in the world."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.material import Material
from asset_studio.core.gltf.model import Primitive
from asset_studio.core.text import listing
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart, decoded_triangles, triangle_parts
from asset_studio.repair.gltf.tree import Tree


@dataclass(frozen=True, slots=True, eq=False)
class Sheet:
    """One part of triangles: to edit, as it was decoded, and where it is drawn."""

    part: DraftPart
    decoded: Primitive
    matrices: tuple[Floats, ...]
    """One for each node. A skinned part is taken as it is stored."""

    @property
    def material(self) -> Material:
        return self.decoded.material

    def placed(self) -> list[Floats]:
        return [self.part.positions @ each[:3, :3].T + each[:3, 3] for each in self.matrices]


def read_sheets(draft: Draft) -> list[Sheet]:
    tree, sheets = Tree(draft), []
    for nodes, run in groupby(triangle_parts(draft), lambda each: each[1]):
        drawn = [draft.model.all_nodes[node] for node in nodes]
        matrices = tuple(
            np.eye(4) if node.skin else tree.relative(node.index, invertible=True) for node in drawn
        )
        decoded = decoded_triangles(drawn[0])
        sheets += [Sheet(part, each, matrices) for (part, _), each in zip(run, decoded, strict=True)]
    return sheets


def span_of(sheets: list[Sheet]) -> float:
    """The diagonal of their box."""
    points = np.vstack([each for sheet in sheets for each in sheet.placed()])
    return float(np.linalg.norm(np.ptp(points[np.isfinite(points).all(axis=1)], axis=0)))


def vertices_of(sheets: Iterable[Sheet]) -> int:
    return sum(sheet.part.count * len(sheet.matrices) for sheet in sheets)


def name_of(material: Material) -> str:
    return material.name or "unnamed"


def named(materials: Iterable[Material]) -> str:
    return listing(map(name_of, materials))
