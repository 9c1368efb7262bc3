"""What to do about each of the engine's messages, and about what it never says."""

from asset_studio.core.errors import Advice, AssetError
from asset_studio.targets.findings import READ_REMEDIES, UNLISTABLE, code_of, refused, unchecked
from asset_studio.targets.rocco.words import FileReason, Note, Reason, error_words
from asset_studio.targets.verdict import Verdict

_EXPORT_AGAIN = "Export it again as glTF Binary (.glb)."
REMEDIES = {
    **READ_REMEDIES,
    "too-short": "Export or download it again.",
    "not-glb": "Export it as glTF Binary (.glb); renaming another format is not enough.",
    "not-gltf-2": "Export it again as glTF 2.0.",
    "bad-chunks": "Export or download it again, with its geometry inside the file.",
    "bad-json": _EXPORT_AGAIN,
    "many-skins": "Merge the skins: parent every mesh to one armature.",
    "bad-node": _EXPORT_AGAIN,
    "mixed-skinning": "Weight each rigid part to its joint, or export it as its own file.",
    "not-triangles": "Turn strips and fans into triangles, and drop loose lines and points.",
    "no-position": _EXPORT_AGAIN,
    "no-normal": "Make normals, or export with Normals ticked.",
    "bad-accessor": "Export it without compression, quantisation or sparse accessors.",
    "too-many-vertices": "Weld or simplify the mesh, or split it into several files.",
    "no-weights": "Weight every part to the armature, and export with Skinning ticked.",
    "bad-material": _EXPORT_AGAIN,
    "bad-index": _EXPORT_AGAIN,
    "no-mesh": "Export it with its meshes, or add its clips to a character with Add Clips (add-clips).",
    "too-many-joints": "Drop the joints that have no weight, then fold fingers into the hand.",
    "bad-skin": _EXPORT_AGAIN,
    "bad-clip": "Export it again with Sampling Animations ticked.",
    "cubic-spline": "Resample the clips, or export with Sampling Animations ticked.",
    "bad-texture": _EXPORT_AGAIN,
    "bad-png": "Save it again as a plain PNG.",
    "face-not-square": "Make all six faces square.",
    "face-size": "Make all six faces one size.",
    "empty-sound": "Export or download it again.",
    "bad-sound": "Convert it to WAV or Ogg Vorbis.",
    "no-audio": "Export it again with its sound.",
    "jpeg-texture": "Encode the texture as PNG.",
    "bad-png-texture": "Save the texture again as a plain PNG, at most 8192 a side.",
    "texture-not-embedded": "Embed the texture as a PNG.",
    "too-many-textures": "Bake the materials into one, which packs the textures into an atlas.",
    "mixed-textures": "Bake the materials into one, which packs the textures into an atlas.",
    "mixed-materials": "Bake the materials into one.",
    "skipped-channel": "Key only joints; make a moving node a joint of the skin.",
    "no-tangents": "Make tangents, or export with Tangents ticked.",
    "second-uv": "Bake the texture coordinates, which moves them to the first UV set.",
    "transmission": "Make the glass opaque or drop it, or export it with alpha blending.",
}
ADVICE = {
    # The folder
    "unlistable": UNLISTABLE,
    "not-laid-out": "Put meshes in meshes/, skies in sky/NAME/ and sounds in sound/, or import them.",
    "needs-rocco-next": "If the game runs on the newest engine, choose the rocco-next target.",
    # Files that the engine ignores
    "wrong-folder": "Move it there, or import it.",
    "subfolder": "Move it up into that folder.",
    "wrong-format": "Import it, which converts it.",
    "extension-case": "Rename it with the extension in lower case.",
    "shadowed-sound": "Delete or rename one of the two.",
    "bad-name": "Rename it.",
    "linked-sky": "Make a real folder, and link or copy the six faces into it.",
    "loose-texture": "Embed it in the meshes that use it.",
    "loose-sky": "Import it as a sky, or move the six faces into sky/NAME/.",
    "not-an-asset": "Keep it outside the assets folder, or import it if it is a model or a picture.",
    # Meshes
    "uneven-joint-scale": "Apply the scale in Blender, and key only uniform scale.",
    "lost-weight": "Keep the four largest weights, or use Limit Total in Blender.",
    "weights-not-normalised": "Use Normalize All in Blender to choose the result yourself.",
    "bind-pose": "Stand the bind pose up, or always draw it with a clip.",
    "rest-pose": "Bake the rest pose, or always draw it with a clip.",
    "rigid-clips": "Turn the moving nodes into a skin, or move them from the game's code.",
    "ambiguous-clip-name": "Give each clip its own name.",
    "morph-targets": "Animate the change with joints, or export each shape as its own mesh.",
    "morph-weights": "Bake the default morph weights.",
    "one-material": "Bake the materials into one, or use the rocco-next target.",
    "newer-material": "The rocco-next target draws it. For rocco, glow and see-through parts can be baked.",
    "vertex-colors": "Bake the materials into one, which paints them into its texture.",
    "specular-glossiness": "Convert the material to metallic-roughness.",
    "texture-transform": "Bake the texture coordinates.",
    "material-extension": "Bake the look into the base colour, metallic and roughness.",
    "one-sided": "Add back faces.",
    "no-uvs": "Unwrap the mesh, and export its UVs.",
    "outside-texture": "Embed it as a PNG.",
    "missing-texture": "Put the file back, then embed it.",
    "instancing": "Make the instances real, or place each copy from the game's code.",
    "hidden-nodes": "Drop the hidden meshes, or export the model without them.",
    "variants": "To use one, keep just that variant in a copy of the file.",
    "not-finite": "Find the broken vertex or transform in Blender, and export again.",
    "nothing-drawn": "Export it again with its faces.",
    "strict-png": "Save it again as a plain PNG.",
    # Images, skies, sounds and shaders
    "exif-orientation": "Save it upright.",
    "face-case": "Rename it in lower case.",
    "face-format": "Convert the faces to PNG.",
    "chained-sound": "Convert it, which joins them.",
    "shader-unchecked": "Run the game to check it.",
}


def advise(code: str, finding: str) -> Advice:
    """`finding` is one sentence, with no full stop."""
    return Advice.of(code, finding, ADVICE[code])


def note_advice(note: Note) -> Advice:
    return Advice.of(code_of(note), note, REMEDIES[code_of(note)])


def mesh_refused(reason: Reason, where: str, data: bytes, path: str) -> Verdict:
    return refused(code_of(reason), reason.value, REMEDIES, where, data, path)


def file_refused(
    reason: FileReason, shown: str, *figures: int, where: str = "", data: bytes | None = None
) -> Verdict:
    """`shown` is the file's path as the engine prints it, and `figures` fill the reason's blanks."""
    return refused(code_of(reason), shown + reason.format(*figures), REMEDIES, where, data, shown)


def unreadable(error: AssetError, prefix: str = "", where: str = "") -> Verdict:
    if error.code == "too-large":
        return unchecked(error)
    code = "missing" if error.code == "missing" else "unreadable"
    return refused(code, prefix + error_words(error), REMEDIES, where)
