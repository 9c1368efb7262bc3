"""What to do about each way that a load fails, and about what the engine never says."""

from asset_studio.core.errors import Advice
from asset_studio.targets.findings import READ_REMEDIES, UNLISTABLE, code_of, refused
from asset_studio.targets.verdict import Verdict
from asset_studio.targets.web.words import WebReason

REMEDIES = {
    **READ_REMEDIES,
    "bad-model": "Export it again as glTF 2.0.",
    "needs-decoder": "Export it without Draco, meshopt or KTX2, or name the game's decoders in packs.toml.",
    "missing-buffer": "Put the .bin back beside the model, or export a .glb.",
    "bad-image": "Save it again as a PNG, JPEG or WebP.",
    "bad-audio": "Convert it to WAV, Ogg Vorbis or MP3.",
}
ADVICE = {
    "unlistable": UNLISTABLE,
    "url-characters": "Rename it without %, # and ?.",
    "letter-case": "Spell it in the model as the file is spelt.",
    "renamed-nodes": "Use the engine's names in the game, or rename the nodes.",
    "texture-unset": "Put the picture beside the model as a PNG, JPEG or WebP, or embed it.",
    "unknown-extension": "Export it without that extension.",
    "material-extension": "Bake the look into the base colour, metallic and roughness.",
    "specular-glossiness": "Convert the material to metallic-roughness.",
    "drawn-though-hidden": "Hide them from the game's code, or export the model without them.",
    "instanced-lines": "Give the lines and points a mesh of their own, and export their copies as objects.",
    "variants": "To use one, keep just that variant in a copy of the file.",
}


def advise(code: str, finding: str) -> Advice:
    """`finding` is one sentence, with no full stop."""
    return Advice.of(code, finding, ADVICE[code])


def load_failed(reason: WebReason, cause: str = "", data: bytes | None = None, path: str = "") -> Verdict:
    words = f"{reason}: {cause}" if cause else reason.value
    return refused(code_of(reason), words, REMEDIES, data=data, path=path)
