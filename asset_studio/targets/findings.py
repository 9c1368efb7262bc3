"""A verdict as a list of findings, each with a stable code and what to do about it."""

import re
from dataclasses import dataclass
from enum import StrEnum

from asset_studio.core.errors import Advice, AssetError
from asset_studio.core.file_signatures import explain_signature
from asset_studio.targets import advice
from asset_studio.targets.rocco.words import NOT_FOUND, FileReason, Note, Reason
from asset_studio.targets.verdict import Verdict
from asset_studio.targets.web.words import WebReason

NOT_CHECKED = "it was not checked: "
"""Starts the reason for a file past the studio's own limits. Saying that it loads would be a guess."""

_EXPORT_AGAIN = "Export it again as glTF Binary (.glb)."
REMEDIES = {
    "missing": "Put the file back, or mend its name.",
    "unreadable": "Check that it is a file, and that you may read it.",
    "too-large": "Split the file, or export it smaller.",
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
    "no-mesh": "Export it with its meshes in the default scene.",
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
    "too-many-textures": "Bake the textures into an atlas, or split the mesh.",
    "mixed-textures": "Bake the textures into one atlas, or split the mesh.",
    "mixed-materials": "Bake the materials into one, or split the mesh.",
    "skipped-channel": "Key only joints; make a moving node a joint of the skin.",
    "no-tangents": "Make tangents, or export with Tangents ticked.",
    "second-uv": "Bake the texture to the first UV set.",
    "transmission": "Use alpha blending in place of transmission.",
    "bad-model": "Export it again as glTF 2.0.",
    "needs-decoder": "Export it without Draco, meshopt or KTX2.",
    "missing-buffer": "Put the .bin back beside the model, or export a .glb.",
    "bad-image": "Save it again as a PNG, JPEG or WebP.",
    "bad-audio": "Convert it to WAV, Ogg Vorbis or MP3.",
}


class Severity(StrEnum):
    FAILS = "fails"
    NOTE = "note"
    ADVICE = "advice"


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    severity: Severity
    message: str
    """For a reason or a note, the engine's own words."""
    remedy: str


def _code(member: StrEnum) -> str:
    return member.name.lower().replace("_", "-")


_EXACT = {member.value: _code(member) for member in (*Reason, *Note)}
_PATTERNS = (
    ("too-large", re.escape(NOT_CHECKED) + ".*"),
    *((_code(member), re.escape(member) + ".*") for member in WebReason),
    *((_code(member), ".*" + re.escape(member).replace(r"\{\}", r"\d+")) for member in FileReason),
    ("missing", f"(.*: )?({NOT_FOUND}|not found)"),
)


def code_of(words: str) -> str:
    """The code of a REASON or a NOTE. Any other words are the system's, for a file that it cannot read."""
    matches = (code for code, pattern in _PATTERNS if re.fullmatch(pattern, words, re.DOTALL))
    return _EXACT.get(words) or next(matches, "unreadable")


def refused(reason: str, where: str = "", data: bytes | None = None, path: str = "") -> Verdict:
    """`where` is one sentence, with no full stop. Given the bytes, an impostor is named instead."""
    explained = None if data is None else explain_signature(data, path)
    if where and not explained:
        explained = Advice(advice.FAULT, f"{where}. {REMEDIES[code_of(reason)]}")
    return Verdict(reason, advice=(explained,) if explained else ())


def unchecked(error: AssetError) -> Verdict:
    return Verdict(NOT_CHECKED + error.cause)


def advice_finding(each: Advice) -> Finding:
    """Advice from the core is not in our table, so its last sentence is taken for the remedy."""
    remedy = advice.REMEDIES.get(each.code, "")
    if not remedy or not each.message.endswith(remedy):
        found, _, remedy = each.message.rpartition(". ")
        remedy = remedy if found else ""
    return Finding(each.code, Severity.ADVICE, each.message.removesuffix(remedy).rstrip(), remedy)


def findings(verdict: Verdict) -> list[Finding]:
    """The reason, the notes, then the advice. Where a fault lies is told in the reason's remedy."""
    found = []
    if verdict.reason is not None:
        code = code_of(verdict.reason)
        remedy = next((each.message for each in verdict.advice if each.code == advice.FAULT), REMEDIES[code])
        found.append(Finding(code, Severity.FAILS, verdict.reason, remedy))
    for note in verdict.notes:
        code = code_of(note)
        found.append(Finding(code, Severity.NOTE, note, REMEDIES[code]))
    return found + [advice_finding(each) for each in verdict.advice if each.code != advice.FAULT]
