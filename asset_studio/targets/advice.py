"""Our advice, which no engine gives: each code's remedy, in one table."""

from collections.abc import Iterable

from asset_studio.core.errors import Advice

FAULT = "fault"
"""The code of advice that says where a refused file's fault lies. Its remedy is the reason's own."""

REMEDIES = {
    # The folder
    "unlistable": "Open a folder or a zip; under a URL, only what the packs name is checked.",
    "not-laid-out": "Put meshes in meshes/, skies in sky/NAME/ and sounds in sound/, or import them.",
    "needs-rocco-next": "If the game runs on the newest engine, choose the rocco-next target.",
    # Files that rocco ignores
    "wrong-folder": "Move it there, or import it.",
    "subfolder": "Move it up into that folder.",
    "wrong-format": "Import it, which converts it.",
    "extension-case": "Rename it with the extension in lower case.",
    "shadowed-sound": "Delete or rename one of the two.",
    "bad-name": "Rename it.",
    "linked-sky": "Make a real folder, and link or copy the six faces into it.",
    "loose-texture": "Embed it in the meshes that use it.",
    "loose-sky": "Import it as a sky, or move the six faces into sky/NAME/.",
    "not-an-asset": "Keep it outside the assets folder, or import it if it is a model.",
    # Meshes under rocco
    "uneven-joint-scale": "Apply the scale in Blender, and key only uniform scale.",
    "lost-weight": "Limit each vertex to four joints, with Limit Total in Blender.",
    "weights-not-normalised": "Use Normalize All in Blender to choose the result yourself.",
    "bind-pose": "Apply the armature's transform before exporting, or always draw it with a clip.",
    "rest-pose": "Apply the pose as the rest pose before exporting, or always draw it with a clip.",
    "rigid-clips": "Turn the moving nodes into a skin, or move them from the game's code.",
    "ambiguous-clip-name": "Give each clip its own name.",
    "morph-targets": "Animate the change with joints, or export each shape as its own mesh.",
    "morph-weights": "Apply the shape keys before exporting.",
    "one-material": "Bake the materials into one, split the mesh, or use the rocco-next target.",
    "newer-material": "Bake it into the base colour texture, or use the rocco-next target.",
    "vertex-colors": "Bake them into a texture, or use the rocco-next target.",
    "specular-glossiness": "Convert the material to metallic-roughness.",
    "texture-transform": "Apply the transform to the UVs.",
    "material-extension": "Bake the look into the base colour, metallic and roughness.",
    "one-sided": "Duplicate and flip the faces, or give the sheet a thickness.",
    "no-uvs": "Unwrap the mesh, and export its UVs.",
    "outside-texture": "Embed it as a PNG.",
    "missing-texture": "Put the file back, then embed it.",
    "instancing": "Make the instances real before exporting.",
    "not-finite": "Find the broken vertex or transform in Blender, and export again.",
    "nothing-drawn": "Export it again with its faces.",
    "strict-png": "Save it again as a plain PNG.",
    # Skies, sounds and shaders under rocco
    "face-case": "Rename it in lower case.",
    "face-format": "Convert the faces to PNG.",
    "shader-unchecked": "Run the game to check it.",
    # The web
    "url-characters": "Rename it without %, # and ?.",
    "letter-case": "Spell it in the model as the file is spelt.",
    "renamed-nodes": "Use the engine's names in the game, or rename the nodes.",
    "texture-unset": "Put the picture beside the model as a PNG, JPEG or WebP, or embed it.",
    "unknown-extension": "Export it without that extension.",
}


def advise(code: str, finding: str) -> Advice:
    """`finding` is one sentence, with no full stop."""
    return Advice(code, f"{finding}. {REMEDIES[code]}")


def listing(names: Iterable[str], most: int = 3) -> str:
    """Distinct names in quotes, as in `"a", "b", "c" and 2 more`."""
    distinct = list(dict.fromkeys(names))
    shown = [f'"{name[:80]}"' for name in distinct[:most]]
    if len(distinct) > most:
        shown.append(f"{len(distinct) - most:,} more")
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))
