"""The function that makes each repair of the registry. It gives a `Done`, or None if it has nothing to do."""

from collections.abc import Callable

from asset_studio.repair.clips.add import add_clips
from asset_studio.repair.clips.choose import drop_clips, keep_clips, order_clips, rename_clips
from asset_studio.repair.clips.in_place import play_in_place
from asset_studio.repair.clips.part_keys import part_keys
from asset_studio.repair.clips.resample import resample_clips
from asset_studio.repair.clips.trim import trim_clip
from asset_studio.repair.geometry.back_faces import add_back_faces
from asset_studio.repair.geometry.choose_parts import drop_parts, keep_parts, take_part
from asset_studio.repair.geometry.cut_outs import cut_outs
from asset_studio.repair.geometry.drop_hidden import drop_hidden
from asset_studio.repair.geometry.drop_lines import drop_lines
from asset_studio.repair.geometry.expand import expand_data
from asset_studio.repair.geometry.morphs import bake_morphs
from asset_studio.repair.geometry.normals import make_normals
from asset_studio.repair.geometry.pack import pack_glb
from asset_studio.repair.geometry.real_instances import make_instances_real
from asset_studio.repair.geometry.simplify import simplify
from asset_studio.repair.geometry.tangents import make_tangents
from asset_studio.repair.geometry.triangulate import triangulate
from asset_studio.repair.geometry.weld import weld
from asset_studio.repair.geometry.wrappers import flatten_wrappers
from asset_studio.repair.pictures.cap import cap_textures
from asset_studio.repair.pictures.faces import name_faces
from asset_studio.repair.pictures.resave import resave_png
from asset_studio.repair.pictures.square import square_faces
from asset_studio.repair.pictures.to_png import convert_ktx2, convert_to_png
from asset_studio.repair.placing import scale, scale_to_height, stand_on_ground, turn
from asset_studio.repair.skinning.animate import skin_animation
from asset_studio.repair.skinning.attach import attach
from asset_studio.repair.skinning.bind_pose import bake_bind_pose
from asset_studio.repair.skinning.bind_rigid import bind_rigid
from asset_studio.repair.skinning.drop_unused import drop_unused_joints
from asset_studio.repair.skinning.fold import fold_joints
from asset_studio.repair.skinning.four_weights import keep_four_weights
from asset_studio.repair.skinning.keep_joints import keep_joints
from asset_studio.repair.skinning.merge import merge_skins
from asset_studio.repair.skinning.rest_pose import bake_rest_pose, force_rest_pose
from asset_studio.repair.sound import convert_sound
from asset_studio.repair.sound_edits import make_mono, normalize, trim_silence, trim_sound
from asset_studio.repair.suffix import set_suffix
from asset_studio.repair.surface.bake import bake_materials
from asset_studio.repair.surface.embed import embed_textures
from asset_studio.repair.surface.glass import settle_glass
from asset_studio.repair.surface.keep_variant import keep_variant
from asset_studio.repair.surface.specular import convert_specular
from asset_studio.repair.surface.uvs import bake_uvs
from asset_studio.repair.work import Done, Work

FUNCTIONS: dict[str, Callable[[Work], Done | None]] = {
    "pack-glb": pack_glb,
    "add-clips": add_clips,
    "in-place": play_in_place,
    "trim-clip": trim_clip,
    "keep-parts": keep_parts,
    "drop-parts": drop_parts,
    "take-part": take_part,
    "attach": attach,
    "keep-joints": keep_joints,
    "keep-clips": keep_clips,
    "drop-clips": drop_clips,
    "rename-clips": rename_clips,
    "order-clips": order_clips,
    "keep-variant": keep_variant,
    "flatten": flatten_wrappers,
    "expand-data": expand_data,
    "drop-hidden": drop_hidden,
    "triangulate": triangulate,
    "drop-lines": drop_lines,
    "make-normals": make_normals,
    "weld": weld,
    "simplify": simplify,
    "make-instances-real": make_instances_real,
    "merge-skins": merge_skins,
    "bind-rigid": bind_rigid,
    "drop-unused-joints": drop_unused_joints,
    "fold-joints": fold_joints,
    "part-keys": part_keys,
    "resample-clips": resample_clips,
    "skin-animation": skin_animation,
    "bake-bind-pose": bake_bind_pose,
    "bake-rest-pose": bake_rest_pose,
    "bake-morphs": bake_morphs,
    "four-weights": keep_four_weights,
    "convert-specular": convert_specular,
    "decode-ktx2": convert_ktx2,
    "embed-textures": embed_textures,
    "cap-textures": cap_textures,
    "name-faces": name_faces,
    "convert-to-png": convert_to_png,
    "resave-png": resave_png,
    "square-faces": square_faces,
    "bake-uvs": bake_uvs,
    "make-tangents": make_tangents,
    "force-rest-pose": force_rest_pose,
    "settle-glass": settle_glass,
    "cut-outs": cut_outs,
    "bake-materials": bake_materials,
    "back-faces": add_back_faces,
    "turn": turn,
    "scale": scale,
    "height": scale_to_height,
    "ground": stand_on_ground,
    "trim-sound": trim_sound,
    "trim-silence": trim_silence,
    "mono": make_mono,
    "normalize": normalize,
    "convert-sound": convert_sound,
    "set-suffix": set_suffix,
}
