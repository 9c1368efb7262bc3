"""A .glb through every step of the engine's loader. Both the verdict and the engine's view start here."""

from dataclasses import dataclass

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.caching import cached_property
from asset_studio.core.limits import MAX_ELEMENTS, require_at_most
from asset_studio.targets.rocco.dialects import Dialect
from asset_studio.targets.rocco.glb import Glb, Refusal
from asset_studio.targets.rocco.materials import LoadedMaterials
from asset_studio.targets.rocco.parts import LoadedPart
from asset_studio.targets.rocco.remedies import note_advice
from asset_studio.targets.rocco.skin import LoadedRig, read_rig
from asset_studio.targets.rocco.walk import Placed, Walk
from asset_studio.targets.rocco.words import Note, Reason
from asset_studio.targets.verdict import Box, ClipInfo, Verdict

_VERTEX_BYTES, _INFLUENCE_BYTES, _INDEX_BYTES, _KEY_BYTES = 64, 8, 2, 20
_LARGEST = float(np.finfo(np.float32).max)


@dataclass(frozen=True)
class LoadedMesh:
    """A mesh that has passed the engine's loader."""

    glb: Glb
    dialect: Dialect
    mesh_nodes: list[int]
    placed: list[Placed]
    parts: list[LoadedPart]
    """Each of `placed` once."""
    rig: LoadedRig | None
    materials: LoadedMaterials

    @cached_property
    def positions(self) -> Floats:
        """Of the merged mesh, in the order of `placed`."""
        return np.concatenate([self._positions(each) for each in self.placed])

    def verdict(self) -> Verdict:
        """All that the engine itself would answer."""
        clips = self.rig.clips if self.rig else ()
        found = self.materials.notes | {Note.SKIPPED_CHANNEL for clip in clips if clip.skipped}
        notes = [note for note in Note if note in found - self.dialect.silent_notes]
        vertices, triangles = len(self.positions), sum(each.part.triangles for each in self.placed)
        keys = sum(channel.times.length for clip in clips for channel in clip.channels)
        geometry = (
            vertices * (_VERTEX_BYTES + _INFLUENCE_BYTES * bool(self.rig)) + triangles * 3 * _INDEX_BYTES
        )
        return Verdict(
            notes=tuple(note.value for note in notes),
            note_advice=tuple(map(note_advice, notes)),
            vertices=vertices,
            triangles=triangles,
            joints=len(self.rig.joints) if self.rig else 0,
            clips=tuple(ClipInfo(clip.name, _shortest(clip.duration)) for clip in clips),
            node_names=self._joint_names(),
            box=self._box(),
            memory=geometry + keys * _KEY_BYTES + self.materials.memory,
            shared_textures=self.materials.shared,
        )

    def _joint_names(self) -> tuple[str, ...]:
        nodes, joints = self.glb.gltf.nodes, self.rig.joints if self.rig else ()
        return tuple(filter(None, (nodes[joint].name for joint in joints)))

    def _positions(self, placed: Placed) -> Floats:
        stored = self.glb.array(placed.part.positions)
        return stored if self.rig else stored @ placed.world[:3, :3].T + placed.world[:3, 3]

    def _box(self) -> Box:
        """Of the finite coordinates, so that it can be stored and drawn."""
        axes = [column[np.isfinite(column)] for column in self.positions.T]
        low = np.array([axis.min() if len(axis) else 0 for axis in axes], np.float32)
        high = np.array([axis.max() if len(axis) else 0 for axis in axes], np.float32)
        padding = (high - low).max() / 4 if self.rig else 0
        (left, bottom, back), (right, top, front) = (
            map(_shortest, low - padding),
            map(_shortest, high + padding),
        )
        return Box((left, bottom, back), (right, top, front))


def _shortest(value: float) -> float:
    """The engine's float32, without the digits that widening it would add."""
    return float(str(np.float32(min(max(value, -_LARGEST), _LARGEST))))


def load_mesh(data: bytes, dialect: Dialect) -> LoadedMesh:
    """Raises `Refusal` with the engine's first reason, or `AssetError` past the studio's limits."""
    glb = Glb(data)
    if len(glb.gltf.skins) > 1:
        raise Refusal(Reason.MANY_SKINS, f"It has {len(glb.gltf.skins):,} skins")
    walk = Walk(glb)
    placed = walk.placed()
    parts = list(dict.fromkeys(each.part for each in placed))
    rig = read_rig(glb, parts) if walk.skinned else None
    materials = LoadedMaterials(glb, parts, dialect)
    require_at_most(sum(each.part.triangles for each in placed), MAX_ELEMENTS, "triangles", "")
    return LoadedMesh(glb, dialect, walk.mesh_nodes, placed, parts, rig, materials)
