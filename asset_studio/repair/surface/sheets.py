"""A model's triangles, gathered by what they look like."""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from asset_studio.core.arrays import Floats, Ints
from asset_studio.core.caching import cached_property
from asset_studio.core.gltf.material import Material, Slot, TextureMap
from asset_studio.core.gltf.pose import pose_at
from asset_studio.repair.gltf.draft import Draft
from asset_studio.repair.gltf.part import DraftPart, decoded_triangles

_FARTHEST_UV = 1e6  # a float holds no fraction of a texture past this


@dataclass(frozen=True, eq=False)
class BakedPart:
    """One part, and what the bake takes from it."""

    part: DraftPart
    copies: int
    material: Material
    """With only the maps that are baked."""
    points: Floats
    """Its vertices at rest, in the world."""
    colors: Floats | None = None
    """(vertices, 4), if they are baked."""


@dataclass(frozen=True, eq=False)
class MaterialSheet:
    """Triangles of one material. Each array has a row for each."""

    material: Material
    parts: Sequence[BakedPart]
    owners: Ints
    """Places in `parts`."""
    faces: Ints
    """Each one's number in its part."""
    corners: Floats
    """(triangles, 3, 3), in the world."""
    colors: Floats
    """(triangles, 3, 4), linear."""
    uvs: dict[Slot, Floats]
    """(triangles, 3, 2), where each map is sampled. The leading map is first."""

    @classmethod
    def of(cls, parts: Sequence[BakedPart]) -> "MaterialSheet":
        triangles = [each.part.triangles for each in parts]

        def by_corner(arrays: Iterator[Floats]) -> Floats:
            return np.concatenate([array[at] for array, at in zip(arrays, triangles, strict=True)])

        colors = (np.ones((p.part.count, 4), np.float32) if p.colors is None else p.colors for p in parts)
        material = parts[0].material
        return cls(
            material,
            parts,
            np.repeat(np.arange(len(parts)), list(map(len, triangles))),
            np.concatenate([np.arange(len(each)) for each in triangles]),
            by_corner(each.points for each in parts),
            by_corner(colors),
            {
                slot: by_corner(sampled_at(each.part, source) for each in parts)
                for slot, source in material.declared_maps.items()
            },
        )

    def only(self, rows: Ints) -> "MaterialSheet":
        arrays = {name: getattr(self, name)[rows] for name in ("owners", "faces", "corners", "colors")}
        return replace(self, **arrays, uvs={slot: each[rows] for slot, each in self.uvs.items()})

    def __len__(self) -> int:
        return len(self.faces)

    @cached_property
    def areas(self) -> Floats:
        sides = self.corners[:, 1:] - self.corners[:, :1]
        areas: Floats = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1) / 2
        return areas

    @property
    def leading(self) -> TextureMap:
        return next(iter(self.material.declared_maps.values()))

    @property
    def leading_uvs(self) -> Floats:
        return next(iter(self.uvs.values()))

    @cached_property
    def size(self) -> Ints:
        """The width and height that hold the detail of every map."""
        images = (each.picture.image for each in self.material.declared_maps.values())
        size: Ints = np.max([(1, 1), *((image.width, image.height) for image in images if image)], axis=0)
        return size

    @cached_property
    def stray_slots(self) -> list[Slot]:
        """The maps that lie otherwise than the leading one."""
        return [
            slot
            for slot, source in self.material.declared_maps.items()
            if not lie_alike(source, self.leading, self.uvs[slot], self.leading_uvs)
        ]

    @cached_property
    def is_tinted(self) -> bool:
        return bool((self.colors != 1).any())

    @cached_property
    def blends(self) -> bool:
        """Whether a vertex colour changes across some triangle."""
        return bool((self.colors != self.colors[:, :1]).any())


def sheets_of(parts: Sequence[BakedPart]) -> list[MaterialSheet]:
    groups: dict[object, list[BakedPart]] = {}
    for each in parts:
        groups.setdefault(look_of(each.material), []).append(each)
    return [MaterialSheet.of(group) for group in groups.values()]


def look_of(material: Material, *ignored: str) -> tuple[object, ...]:
    """Equal for materials that can share their texels."""
    skipped = ("name", "index", "double_sided", *ignored)
    fields = (
        getattr(material, each.name) for each in dataclasses.fields(material) if each.name not in skipped
    )
    return tuple(tuple(value.items()) if isinstance(value, dict) else value for value in fields)


def sampled_at(part: DraftPart, source: TextureMap) -> Floats:
    stored = part.attributes.get(f"TEXCOORD_{source.uv_set}", np.zeros((part.count, 2)))
    uvs: Floats = np.nan_to_num(np.c_[stored, np.ones(part.count)] @ np.array(source.uv_transform).T)
    return uvs.clip(-_FARTHEST_UV, _FARTHEST_UV)


def lie_alike(one: TextureMap, other: TextureMap, uvs: Floats, other_uvs: Floats) -> bool:
    wraps_alike = (one.sampler.wrap_s, one.sampler.wrap_t) == (other.sampler.wrap_s, other.sampler.wrap_t)
    return np.allclose(uvs, other_uvs, 0, 1e-5) and (wraps_alike or bool((abs(uvs - 0.5) < 0.51).all()))


def points_at_rest(draft: Draft, parts: Sequence[tuple[DraftPart, list[int]]]) -> Iterator[Floats]:
    """Of each of `triangle_parts`, where its first node puts it."""
    pose, nodes = pose_at(draft.model), {node.index: node for node in draft.model.scene.walk()}
    places: Counter[int] = Counter()
    for part, (first, *_) in parts:
        node = nodes[first]
        drawn = decoded_triangles(node)
        posed = [pose.positions(node, each)[: part.count] for each in drawn[places[first] :][:1]]
        places[first] += 1
        points = posed[0] if posed and len(posed[0]) == part.count else part.positions
        yield np.nan_to_num(points, posinf=0, neginf=0).astype(np.float32)
