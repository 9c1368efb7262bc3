"""FBX to a self-contained `.glb`."""

from collections.abc import Sequence

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.transforms import IDENTITY, normalized
from asset_studio.core.limits import MAX_NODES, require_at_most
from asset_studio.formats.fbx.clips import add_clips
from asset_studio.formats.fbx.materials import stated_material
from asset_studio.formats.fbx.meshes import (
    add_weights,
    has_loose_vertices,
    mesh_parts,
    shape_weights,
    target_names,
)
from asset_studio.formats.fbx.process import load_scene
from asset_studio.formats.fbx.scene import FbxChannel, FbxMesh, FbxNode, FbxScene, Numbers
from asset_studio.formats.mesh.context import MeshContext
from asset_studio.formats.mesh.geometry import LARGEST
from asset_studio.formats.mesh.glb import JsonObject
from asset_studio.formats.mesh.material import StatedMaterial
from asset_studio.formats.mesh.writer import MeshWriter, move_to_origin

_MOST_JOINTS = 65_534


def fbx_to_glb(context: MeshContext) -> bytes:
    scene = load_scene(context.file.data)
    require_at_most(len(scene.nodes), MAX_NODES, "nodes", "Join its objects, or split the file.")
    for kind, names in scene.passed_over.items():
        context.lose(f"It goes without the {kind} {{}}.", *names)
    if scene.faults:
        context.lose("The FBX reader mended or left out parts of it: {}.", *scene.faults)
    return _SceneConverter(scene, context).glb()


class _SceneConverter:
    """Writes a scene's nodes, and on them its meshes, skins and clips."""

    def __init__(self, scene: FbxScene, context: MeshContext) -> None:
        self._scene = scene
        self._context = context
        self._writer = MeshWriter(context)
        self._draft = self._writer.draft
        self._nodes: dict[int, int] = {}
        """The draft's node for each of the scene's."""
        self._materials: dict[int | None, StatedMaterial] = {None: StatedMaterial(is_tinted_by_vertices=True)}
        self._rigid_meshes: dict[tuple[int, ...], tuple[int, Floats] | None] = {}
        self._morphing: dict[int, Sequence[FbxChannel]] = {}

    def glb(self) -> bytes:
        scene, draft = self._scene, self._draft
        self._add_nodes()
        for at, node in enumerate(scene.nodes):
            if node.mesh is not None and at in self._nodes:
                self._add_mesh(at, node.mesh)
        add_clips(scene, self._nodes, self._morphing, draft, self._context)
        if "meshes" not in draft.json:
            self._add_bare_skeleton()
        if not draft.json.keys() & {"meshes", "animations", "skins"}:
            cause = "it has no polygons, skeleton or take"
            if scene.passed_over:
                remedy = "Turn any curves or NURBS into polygons, and export it again."
                raise AssetError("empty-fbx", f"{cause}, and the rest is not read", remedy)
            raise AssetError("empty-fbx", cause, "Export it again with its meshes selected.")
        return draft.pack()

    def _add_nodes(self) -> None:
        """ufbx lists the root first, and each parent before its children."""
        for at, node in enumerate(self._scene.nodes):
            if not at and not self._needs_root():
                continue
            stated: JsonObject = {"name": node.name or ("" if at else self._context.stem)}
            for path, rest in IDENTITY.items():
                values = np.array(getattr(node, path))
                if not (np.abs(values) < LARGEST).all():
                    self._context.lose("The transforms of {} were not numbers, and were reset.", node.name)
                elif np.abs(values - rest).max() > 1e-9:
                    stated[path] = (normalized(values) if path == "rotation" else values).tolist()
            if node.properties:
                stated["extras"] = node.properties
            parent = None if node.parent is None else self._nodes.get(node.parent)
            self._nodes[at] = self._draft.add_node(stated, parent)

    def _needs_root(self) -> bool:
        """FBX's own root says nothing, but glTF wants a skin's joints to share an ancestor."""
        nodes, tops = self._scene.nodes, [0]
        for at, node in enumerate(nodes[1:], 1):
            tops.append(tops[node.parent] if node.parent else at)
        skins = [[at for at, node in enumerate(nodes) if node.is_bone]] * (not self._scene.meshes)
        for at, node in enumerate(nodes):
            if node.mesh is not None and (mesh := self._scene.meshes[node.mesh]).clusters:
                skins.append([each.node for each in mesh.clusters] + [at] * has_loose_vertices(mesh))
        return any(0 in joints or len({tops[each] for each in joints}) > 1 for joints in skins)

    def _add_mesh(self, at: int, index: int) -> None:
        node, mesh, holder = self._scene.nodes[at], self._scene.meshes[index], self._nodes[at]
        if mesh.clusters:
            stated = self._skinned_mesh(node, mesh, holder)
        else:
            if (key := (index, *node.materials)) not in self._rigid_meshes:
                self._rigid_meshes[key] = self._rigid_mesh(node, mesh)
            added = self._rigid_meshes[key]
            stated = {"mesh": added[0]} if added else {}
            if added and added[1].any():
                holder = self._draft.add_node({"name": mesh.name, "translation": added[1].tolist()}, holder)
        if not stated:
            self._context.lose("It goes without the meshes {}, which have no faces.", mesh.name)
            return
        self._draft.json["nodes"][holder] |= stated
        if not node.is_visible:
            self._context.lose("The hidden meshes {} are shown.", node.name)
        if names := target_names(mesh):
            weights = np.hstack([shape_weights(each, np.array([each.weight])) for each in mesh.channels])
            morphs = {"weights": weights[0].tolist(), "extras": {"targetNames": names}}
            self._draft.json["meshes"][stated["mesh"]] |= morphs
            self._morphing[holder] = mesh.channels

    def _rigid_mesh(self, node: FbxNode, mesh: FbxMesh) -> tuple[int, Floats] | None:
        """Also how far its vertices were moved, if they lay too far out for 32-bit floats."""
        parts, uv_sets = mesh_parts(mesh, np.eye(4), self._wanted_uvs(node), self._context)
        if not parts:
            return None
        offset = move_to_origin(list(parts.values()))
        shaded = [(part, self._material(node, slot)) for slot, part in parts.items()]
        return self._writer.add_mesh(mesh.name, shaded, uv_sets), offset

    def _skinned_mesh(self, node: FbxNode, mesh: FbxMesh, holder: int) -> JsonObject:
        binds = {each.node: _matrix(each.mesh_to_joint) for each in mesh.clusters}
        require_at_most(len(binds), _MOST_JOINTS, "joints in one skin", "Split the mesh.")
        # The vertices are stored where they stand in the scene, since rocco draws them so with no clip.
        placings = [_matrix(self._scene.nodes[joint].to_world) @ bind for joint, bind in binds.items()]
        is_in_bind_pose = np.allclose(placings, placings[0], atol=1e-4)
        placing = placings[0] if is_in_bind_pose else _matrix(node.to_world)
        placing = placing if abs(np.linalg.det(placing)) > 1e-30 else np.eye(4)
        parts, uv_sets = mesh_parts(mesh, placing, self._wanted_uvs(node), self._context)
        if not parts:
            return {}
        joints, matrices = [self._nodes[joint] for joint in binds], list(binds.values())
        if add_weights(mesh, list(binds), list(parts.values()), self._context):
            # Vertices with no weight follow the mesh's own node.
            joints.append(self._draft.add_node({"name": f"{node.name} unweighted"}, holder))
            matrices.append(np.eye(4))
        shaded = [(part, self._material(node, slot)) for slot, part in parts.items()]
        return {
            "mesh": self._writer.add_mesh(mesh.name, shaded, uv_sets),
            "skin": self._add_skin(joints, np.array(matrices) @ np.linalg.inv(placing)),
        }

    def _add_bare_skeleton(self) -> None:
        """A skin is glTF's only way to say which nodes are bones."""
        bones = {at: node for at, node in enumerate(self._scene.nodes) if node.is_bone and at in self._nodes}
        if bones and not self._scene.meshes:
            rest = np.array([_matrix(node.to_world) for node in bones.values()])
            self._add_skin([self._nodes[at] for at in bones], np.linalg.pinv(rest))

    def _add_skin(self, joints: list[int], matrices: Floats) -> int:
        matrices[:, 3] = (0, 0, 0, 1)
        binds = self._draft.add_accessor(matrices.transpose(0, 2, 1))
        return self._draft.add("skins", {"joints": joints, "inverseBindMatrices": binds})

    def _material(self, node: FbxNode, slot: int) -> StatedMaterial:
        index = node.materials[slot] if slot < len(node.materials) else None
        if index is not None and index not in self._materials:
            self._materials[index] = stated_material(self._scene.materials[index], self._context)
        return self._materials[index]

    def _wanted_uvs(self, node: FbxNode) -> set[str]:
        inputs = (each for index in node.materials for each in self._scene.materials[index].inputs.values())
        return {each.texture.uv_set for each in inputs if each.texture}


def _matrix(columns: Numbers) -> Floats:
    matrix = np.eye(4)
    matrix[:3] = np.reshape(columns, (4, 3)).T
    return matrix if (np.abs(matrix) < LARGEST).all() else np.eye(4)
