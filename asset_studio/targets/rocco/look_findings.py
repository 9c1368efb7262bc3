"""The notes and advice that tell only of how a mesh looks with no clip, and the causes behind each."""

from asset_studio.targets.looks.report import Cause

_LOST = (Cause.LOST_TEXTURE,)
LOOK_FINDINGS: dict[str, tuple[Cause, ...]] = {
    "mixed-textures": (Cause.ONE_MATERIAL,),
    "mixed-materials": (Cause.ONE_MATERIAL,),
    "one-material": (Cause.ONE_MATERIAL,),
    "vertex-colors": (Cause.VERTEX_COLORS,),
    "jpeg-texture": _LOST,
    "bad-png-texture": _LOST,
    "strict-png": _LOST,
    "texture-not-embedded": _LOST,
    "outside-texture": _LOST,
    "too-many-textures": _LOST,
    "texture-transform": (Cause.TEXTURE_COORDINATES,),
    "second-uv": (Cause.TEXTURE_COORDINATES,),
    "specular-glossiness": (Cause.SPECULAR_GLOSSINESS,),
    "newer-material": (Cause.GLOW, Cause.CUT_OUTS, Cause.GLASS),
    "transmission": (Cause.GLASS,),
    "material-extension": (Cause.GLASS,),
    "one-sided": (Cause.BACK_FACES,),
    "bind-pose": (Cause.POSE,),
    "rest-pose": (Cause.POSE,),
    "morph-weights": (Cause.MORPHS,),
    "instancing": (Cause.INSTANCES,),
    "hidden-nodes": (Cause.HIDDEN,),
    "no-tangents": (),
    "variants": (),
    "weights-not-normalised": (),  # viewers rescale them just as the engine does
}
