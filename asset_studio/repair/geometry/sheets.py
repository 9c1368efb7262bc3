"""The parts of a draft, each with its place in the world and its material."""

from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.gltf.build_materials import MaterialBuilder
from asset_studio.core.gltf.material import Material
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart, triangle_parts
from asset_studio.repair.gltf.tree import Tree


@dataclass(frozen=True, slots=True, eq=False)
class Sheet:
    """One part of triangles, with its default material and the nodes that draw it."""

    part: DraftPart
    material: Material
    matrices: tuple[Floats, ...]
    """One for each node. A skinned part is taken as it is stored."""

    def placed(self) -> list[Floats]:
        return [self.part.positions @ each[:3, :3].T + each[:3, 3] for each in self.matrices]


def read_sheets(draft: Draft) -> list[Sheet]:
    tree, materials = Tree(draft), MaterialBuilder(draft.document)

    def matrix(node: int) -> Floats:
        return np.eye(4) if "skin" in tree.nodes[node] else tree.relative(node, invertible=True)

    return [
        Sheet(part, materials.get(part.entry.get("material")), tuple(map(matrix, nodes)))
        for part, nodes in triangle_parts(draft)
    ]


def span_of(sheets: list[Sheet]) -> float:
    """The diagonal of their box."""
    points = np.vstack([each for sheet in sheets for each in sheet.placed()])
    return float(np.linalg.norm(np.ptp(points[np.isfinite(points).all(axis=1)], axis=0)))
