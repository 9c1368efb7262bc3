"""The only module that touches ufbx. It runs as a process of its own, for one file.

ufbx 0.0.5's Python binding hands out references that it never took, so whatever is read twice has been freed,
and freeing a scene corrupts the heap. So here nothing is ever freed: each object's reference count is raised
as it is read, the collector is off, and the process leaves without cleaning up. ufbx's maths functions crash
too, so only plain values are copied out.
"""

import contextlib
import ctypes
import faulthandler
import gc
import math
import os
import pickle
import sys
from array import array
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NoReturn

from asset_studio.formats.fbx import scene as records

FLAG = "--read-fbx"
"""Makes the frozen program this process."""
TIME_LIMIT = 60.0
MEMORY_LIMIT = 4 * 2**30

_PBR_INPUTS = (
    *("base_color", "base_factor", "roughness", "glossiness", "metalness", "opacity", "normal_map"),
    *("emission_color", "emission_factor", "ambient_occlusion", "transmission_factor", "specular_ior"),
    *("coat_factor", "coat_roughness", "sheen_factor", "sheen_color", "sheen_roughness"),
    *("subsurface_factor", "specular_anisotropy", "thin_film_thickness", "specular_color", "specular_factor"),
)
_PHONG_INPUTS = ("transparency_color", "transparency_factor", "bump", "bump_factor")
_PASSED_OVER = {
    "lights": "lights",
    "cameras": "cameras",
    "constraints": "constraints",
    "characters": "HumanIK characters",
    "line_curves": "lines",
    "nurbs_curves": "NURBS curves",
    "nurbs_surfaces": "NURBS surfaces",
    "nurbs_trim_surfaces": "NURBS surfaces",
    "procedural_geometries": "procedural shapes",
    "cache_deformers": "geometry caches",
    "audio_clips": "sounds",
    "lod_groups": "switching between levels of detail (all are shown) in",
}
_kept: list[object] = []


class _Pinned:
    """Stands for one of the binding's objects, and pins whatever is read from it."""

    def __init__(self, native: Any) -> None:
        self.native = native

    def __getattr__(self, name: str) -> Any:
        return _pin(getattr(self.native, name))

    def __iter__(self) -> Iterator[Any]:
        return map(_pin, self.native)

    def __len__(self) -> int:
        return len(self.native)

    def __bool__(self) -> bool:
        return True


def _pin(value: Any) -> Any:
    if sys.getrefcount(value) < 2**29:
        ctypes.c_ssize_t.from_address(id(value)).value += 2**30
    is_native = type(value).__module__.startswith("ufbx") and not isinstance(value, tuple | int)
    return _Pinned(value) if is_native else value


def serve() -> NoReturn:
    """Reads a file from standard input, and pickles an `FbxScene` or an `FbxFailure` to standard output."""
    gc.disable()
    faulthandler.dump_traceback_later(TIME_LIMIT + 5, exit=True, file=2)  # in case the parent was killed
    if sys.platform != "win32":
        import resource

        for limit, most in ((resource.RLIMIT_CORE, 0), (resource.RLIMIT_AS, MEMORY_LIMIT)):
            with contextlib.suppress(ValueError, OSError):  # it is lower already, or cannot be set
                resource.setrlimit(limit, (most, most))
    try:
        answer = pickle.dumps(_SceneCopier(sys.stdin.buffer.read()).copy())
    except Exception as error:
        _kept.append(error)  # and with it the frames, which hold the scene
        answer = pickle.dumps(records.FbxFailure(type(error).__name__, str(error)))
    sys.stdout.buffer.write(answer)
    sys.stdout.buffer.flush()
    os._exit(0)


class _SceneCopier:
    """Loads a file, and copies it into plain records."""

    def __init__(self, data: bytes) -> None:
        import ufbx

        self._ufbx = ufbx
        self._passed_over: dict[str, list[str]] = defaultdict(list)
        self._textures: dict[int, records.FbxTexture] = {}
        outline = _pin(ufbx.load_memory(data, file_format=ufbx.FileFormat.FBX, ignore_all_content=True))
        # Blender writes metres under top nodes scaled by 100, so there the nodes are converted.
        is_blender = outline.metadata.exporter == ufbx.Exporter.BLENDER_BINARY
        space = ufbx.SpaceConversion
        loaded = ufbx.load_memory(
            data,
            file_format=ufbx.FileFormat.FBX,
            target_axes=ufbx.axes_right_handed_y_up,
            target_unit_meters=1.0,
            space_conversion=space.ADJUST_TRANSFORMS if is_blender else space.MODIFY_GEOMETRY,
            handedness_conversion_axis=ufbx.MirrorAxis.X,
            geometry_transform_handling=ufbx.GeometryTransformHandling.HELPER_NODES,
            inherit_mode_handling=ufbx.InheritModeHandling.COMPENSATE,
            generate_missing_normals=True,
            use_blender_pbr_material=True,
            skip_skin_vertices=True,
            skip_mesh_parts=True,
        )
        self._scene = _pin(loaded)
        self._elements = list(self._scene.elements)

    def copy(self) -> records.FbxScene:
        scene = self._scene
        for collection, kind in _PASSED_OVER.items():
            for each in getattr(scene, collection):
                names = [node.name for node in getattr(each, "instances", ())] or [each.name]
                # MotionBuilder and older exporters write the editor's own views as cameras.
                if names := [name for name in names if not name.startswith("Producer ")]:
                    self._passed_over[kind] += names
        return records.FbxScene(
            [self._node(each) for each in scene.nodes],
            [self._mesh(each) for each in scene.meshes],
            [self._material(each) for each in scene.materials],
            [self._take(each) for each in scene.anim_stacks if _has_keys(each)],
            dict(self._passed_over),
            [each.description for each in scene.metadata.warnings],
        )

    def _node(self, node: Any) -> records.FbxNode:
        translation, rotation, scale = map(tuple, node.local_transform)
        added = (each for each in node.props.props if each.flags & self._ufbx.PropFlags.USER_DEFINED)
        # ufbx adds nameless nodes for the transforms that glTF's nodes cannot express.
        role = "geometry" if node.is_geometry_transform_helper else "scale" if node.is_scale_helper else ""
        owner = node.parent.parent if role and node.parent.is_scale_helper else node.parent
        return records.FbxNode(
            f"{owner.name} {role}" if role else node.name,
            node.parent and node.parent.typed_id,
            translation,
            rotation,
            scale,
            _flat(node.node_to_world),
            node.mesh and node.mesh.typed_id,
            [each.typed_id for each in node.materials],
            node.bone is not None,
            owner.visible if role else node.visible,
            {each.name: self._property(each) for each in added},
        )

    def _property(self, stated: Any) -> str | float | records.Numbers:
        kinds = self._ufbx.PropType
        numbers = [each if math.isfinite(each) else 0 for each in stated.value_vec4]
        if stated.type in (kinds.BOOLEAN, kinds.INTEGER):
            return bool(stated.value_int) if stated.type == kinds.BOOLEAN else int(stated.value_int)
        if stated.type in (kinds.VECTOR, kinds.COLOR):
            return tuple(numbers[:3])
        return str(stated.value_str) if stated.type == kinds.STRING else float(numbers[0])

    def _mesh(self, mesh: Any) -> records.FbxMesh:
        name = mesh.name or next((each.name for each in mesh.instances), "")
        skins, methods = list(mesh.skin_deformers), self._ufbx.SkinningMethod
        for kind, is_lost in (
            ("further skins of", len(skins) > 1),
            ("dual-quaternion skinning of", skins and skins[0].skinning_method >= methods.DUAL_QUATERNION),
            (
                "subdivision of",
                mesh.subdivision_display_mode >= self._ufbx.SubdivisionDisplayMode.HULL_AND_SMOOTH,
            ),
        ):
            if is_lost:
                self._passed_over[kind].append(name)
        clusters = [
            records.FbxCluster(
                each.bone_node.typed_id,
                _flat(each.geometry_to_bone),
                _indices(each.vertices),
                _doubles(each.weights),
            )
            for skin in skins[:1]
            for each in skin.clusters
            if each.bone_node
        ]
        return records.FbxMesh(
            name,
            _doubles(mesh.vertices),
            _indices(mesh.vertex_indices),
            array("I", bytes(mesh.faces.native) if len(mesh.faces) else b""),
            _indices(mesh.face_material),
            _layer("", mesh.vertex_normal),
            _layer("", mesh.vertex_tangent),
            _layer("", mesh.vertex_bitangent),
            [layer for each in mesh.uv_sets if (layer := _layer(each.name, each.vertex_uv))],
            [layer for each in mesh.color_sets if (layer := _layer(each.name, each.vertex_color))],
            clusters,
            [_channel(each) for deformer in mesh.blend_deformers for each in deformer.channels],
        )

    def _material(self, material: Any) -> records.FbxMaterial:
        inputs = {name: self._input(getattr(material.pbr, name)) for name in _PBR_INPUTS}
        inputs |= {name: self._input(getattr(material.fbx, name)) for name in _PHONG_INPUTS}
        for each in material.props.props:
            if each.name == "Opacity":
                inputs["stated_opacity"] = records.FbxInput(tuple(each.value_vec4[:1]))
        features = {
            name for name in ("pbr", "unlit", "double_sided") if getattr(material.features, name).enabled
        }
        if material.shader_type == self._ufbx.ShaderType.BLENDER_PHONG:
            features.add("blender")
        connected = (
            file for each in material.textures for file in [*each.texture.file_textures] or [each.texture]
        )
        textures = {
            each.element_id: each.relative_filename or each.filename or each.name for each in connected
        }
        return records.FbxMaterial(material.name, inputs, features, textures)

    def _input(self, stated: Any) -> records.FbxInput:
        value = tuple(stated.value_vec4[: stated.value_components]) if stated.has_value else ()
        files = list(stated.texture.file_textures) if stated.texture and stated.texture_enabled else []
        if not files:
            return records.FbxInput(value)
        if len(files) > 1:
            self._passed_over["all but one layer of the textures"].append(stated.texture.name)
        file, clamp = files[0], self._ufbx.WrapMode.CLAMP
        if file.element_id not in self._textures:
            offset, rotation, scale = map(tuple, file.uv_transform)
            names = tuple(dict.fromkeys(filter(None, (file.relative_filename, file.absolute_filename))))
            clamped = (file.wrap_u == clamp, file.wrap_v == clamp)
            self._textures[file.element_id] = records.FbxTexture(
                file.element_id, names, file.content, file.uv_set, offset, rotation, scale, clamped
            )
        return records.FbxInput(value, self._textures[file.element_id])

    def _take(self, stack: Any) -> records.FbxTake:
        rate = self._scene.settings.frames_per_second
        baked = self._ufbx.bake_anim(
            self._scene.native,
            stack.anim.native,
            resample_rate=rate if 24 <= rate <= 120 else 30.0,
            max_keyframe_segments=1024,
            key_reduction_enabled=True,
            key_reduction_rotation=True,
        )
        take = records.FbxTake(stack.name, stack.time_begin, stack.time_end, {}, {})
        for node in _pin(baked).nodes:
            for path in ("translation", "rotation", "scale"):
                take.transforms[node.typed_id, path] = _keys(getattr(node, f"{path}_keys"))
        # A slider's curve also drives a property of its mesh, under the slider's name.
        sliders = {each.name.rpartition(".")[2] for each in self._scene.blend_channels}
        for element in _pin(baked).elements:
            for each in element.props:
                if each.name == "DeformPercent":
                    take.percents[element.element_id] = _keys(each.keys)
                elif not each.constant_value and each.name.rpartition(".")[2] not in sliders:
                    owner = self._elements[element.element_id].name
                    self._passed_over["animation of"].append(f"{owner}.{each.name}".lstrip("."))
        return take


def _has_keys(stack: Any) -> bool:
    curves = (curve for layer in stack.layers for value in layer.anim_values for curve in value.curves)
    return any(curve and len(_pin(curve).keyframes) for curve in curves)


def _channel(channel: Any) -> records.FbxChannel:
    shapes = [
        records.FbxShape(
            key.shape.name,
            key.target_weight,
            _indices(key.shape.offset_vertices),
            *map(_doubles, (key.shape.position_offsets, key.shape.normal_offsets, key.shape.offset_weights)),
        )
        for key in channel.keyframes
    ]
    return records.FbxChannel(channel.element_id, channel.name, channel.weight, shapes)


def _layer(name: str, stated: Any) -> records.FbxLayer | None:
    return (
        records.FbxLayer(name, _doubles(stated.values), _indices(stated.indices)) if stated.exists else None
    )


def _keys(keys: Any) -> records.Doubles:
    """The binding has no buffer for keys, and makes objects of each, which is all that this loop costs.

    Each is read once and kept, which is quicker than pinning.
    """
    rows = [(key, key.time, key.value) for key in keys.native]
    _kept.append(rows)
    return array("d", [number for _, time, value in rows for number in (time, *value)])


def _doubles(values: Any) -> records.Doubles:
    return array("d", bytes(values.native) if len(values) else b"")


def _indices(values: Any) -> records.Indices:
    return array("I", values.native)


def _flat(matrix: Any) -> records.Numbers:
    return tuple(number for column in matrix for number in column)


if __name__ == "__main__":
    serve()
