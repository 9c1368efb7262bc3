"""Every repair, and the findings that it cures. It imports no repair: `functions` does."""

import posixpath
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum

from asset_studio.core.errors import AssetError
from asset_studio.repair import values
from asset_studio.repair.step_values.attachment import Attachment
from asset_studio.repair.step_values.clip_file import ClipFile
from asset_studio.repair.step_values.clip_range import ClipRange
from asset_studio.targets.findings import Finding, findings
from asset_studio.targets.looks.report import Cause
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind, Verdict


class Grade(StrEnum):
    """Whether a repair is made unasked, only if loss is allowed, where the look needs it, or only by name."""

    SAFE = "safe"
    LOSSY = "lossy"
    LOOK = "look"
    """Each result says whether it is safe or lossy."""
    CHOICE = "choice"


@dataclass(frozen=True, slots=True)
class Parameter:
    """The text after `CODE=`."""

    label: str
    example: str
    parse: Callable[[str], object]
    default: str = ""
    appends: bool = False
    """Given again, it adds a step, where any other replaces the value."""


@dataclass(frozen=True, slots=True)
class Repair:
    """What the user is told of one repair, and when it is tried."""

    code: str
    title: str
    summary: str
    cures: tuple[str, ...] = ()
    """The codes of findings."""
    grade: Grade = Grade.SAFE
    kinds: tuple[Kind, ...] = (Kind.MESH,)
    value: Parameter | None = None
    for_one_sided: bool = False
    """It is of use only where the engine ignores a material's double-sided flag."""
    precedes: tuple[str, ...] = ()
    """Refusals that hide its own finding, and whose repairs go better after it. It does not cure them."""
    mends: tuple[Cause, ...] = ()
    """The causes of a wrong look that it takes away."""
    leads: bool = False
    """On one command line it goes before the other steps, and keeps the order given."""

    @property
    def is_step(self) -> bool:
        """Whether naming it makes it, once and in its place. Naming any other only allows it."""
        return self.grade in (Grade.LOOK, Grade.CHOICE)

    def suits(self, kind: Kind, target: Target) -> bool:
        return kind in self.kinds and (target.traits.ignores_double_sided or not self.for_one_sided)


_PICTURES = (Kind.MESH, Kind.SKY, Kind.IMAGE)
_CLIP_NAMES = Parameter("Clip names", "Idle,Walk*", values.names, appends=True)
_SKIN_REFUSALS = ("many-skins", "mixed-skinning", "no-weights", "too-many-joints")

# In the order that they are tried. Of two that cure one finding, the gentler comes first.
REPAIRS = (
    Repair(
        "pack-glb",
        "Pack as one .glb",
        "Puts a .gltf, or a .glb whose geometry lies outside it, into one binary file with strict JSON.",
        ("not-glb", "bad-chunks", "bad-json", "bad-accessor", "bad-material", "bad-texture", "bad-model"),
    ),
    Repair(
        "add-clips",
        "Add clips from a file",
        "Takes the clips of a glTF or FBX file, and fits them to this model's joints.",
        grade=Grade.CHOICE,
        value=Parameter("A file", "art/Walking.fbx", ClipFile.parse, appends=True),
        leads=True,
    ),
    Repair(
        "in-place",
        "Play in place",
        "Takes the root's travel out of the clips named, or out of all. * stands for any text.",
        grade=Grade.CHOICE,
        value=Parameter("Clip names", "Walk*,Run*", values.names, default="*"),
        leads=True,
    ),
    Repair(
        "trim-clip",
        "Trim a clip",
        "Keeps a clip between two times. With a new name, that stretch becomes a clip of its own.",
        grade=Grade.CHOICE,
        value=Parameter("A clip and seconds", "Jump:0.2-0.9:Land", ClipRange.parse, appends=True),
        leads=True,
    ),
    Repair(
        "keep-parts",
        "Keep only some parts",
        "Drops every part but those named, and those under them. * stands for any text.",
        grade=Grade.CHOICE,
        value=Parameter("Node names", "Body,Sword*", values.names),
        leads=True,
    ),
    Repair(
        "drop-parts",
        "Drop parts",
        "Drops the parts named, and those under them. * stands for any text.",
        grade=Grade.CHOICE,
        value=Parameter("Node names", "*Shield*", values.names),
        leads=True,
    ),
    Repair(
        "take-part",
        "Take out a part",
        "Keeps only the parts named, and stands them at their own origin.",
        grade=Grade.CHOICE,
        value=Parameter("Node names", "Chair", values.names),
        leads=True,
    ),
    Repair(
        "attach",
        "Attach a prop",
        "Binds the model in another file to a joint, where the engine's socket would put it.",
        grade=Grade.CHOICE,
        value=Parameter("A file and a joint", "art/axe.glb@hand.r", Attachment.parse, appends=True),
        leads=True,
    ),
    Repair(
        "keep-joints",
        "Keep joints",
        "Keeps the joints named in the skin, where a repair has to drop some. * stands for any text.",
        grade=Grade.CHOICE,
        value=Parameter("Joint names", "handslot*,head", values.names),
        leads=True,
    ),
    Repair(
        "keep-clips",
        "Keep only some clips",
        "Drops every clip but those named. * stands for any text.",
        grade=Grade.CHOICE,
        value=_CLIP_NAMES,
    ),
    Repair(
        "drop-clips",
        "Drop clips",
        "Drops the clips named. * stands for any text.",
        grade=Grade.CHOICE,
        value=_CLIP_NAMES,
    ),
    Repair(
        "rename-clips",
        "Rename clips",
        "Gives clips new names. An unnamed clip goes by its number, from 0.",
        grade=Grade.CHOICE,
        value=Parameter("Old and new names", "mixamo.com:Walk,1:Run", values.renames, appends=True),
    ),
    Repair(
        "order-clips",
        "Order clips",
        "Puts the clips named first, in that order. The others follow as they were.",
        grade=Grade.CHOICE,
        value=Parameter("Clip names", "Idle,Walk,Run", values.names),
    ),
    Repair(
        "keep-variant",
        "Keep only one variant",
        "Makes the materials of the variant named the model's own, and drops the other variants.",
        grade=Grade.CHOICE,
        value=Parameter("A variant's name", "Velvet", values.name),
    ),
    Repair(
        "flatten",
        "Flatten wrapper nodes",
        "Takes out the empty nodes that the whole scene is nested in. Everything stays where it is.",
        grade=Grade.CHOICE,
    ),
    Repair(
        "expand-data",
        "Expand compressed data",
        "Stores sparse, quantised, Draco and meshopt data as plain numbers.",
        ("bad-accessor", "bad-texture", "needs-decoder"),
    ),
    Repair(
        "drop-hidden",
        "Drop hidden meshes",
        "Removes the meshes that the file hides and the engine would draw. Their nodes stay.",
        ("hidden-nodes",),
        mends=(Cause.HIDDEN,),
        precedes=("not-triangles", "no-position", "no-normal", "too-many-vertices", *_SKIN_REFUSALS),
    ),
    Repair(
        "triangulate",
        "Make triangles",
        "Turns triangle strips and fans into plain triangles.",
        ("not-triangles", "bad-index"),
    ),
    Repair(
        "drop-lines",
        "Drop lines and points",
        "Removes the parts that hold no triangles.",
        ("not-triangles", "no-position"),
        Grade.LOSSY,
    ),
    Repair(
        "make-normals",
        "Make normals",
        "Gives flat normals to the parts that have none, as viewers shade them.",
        ("no-normal",),
    ),
    Repair(
        "weld",
        "Weld vertices",
        "Merges vertices that are alike in every way, and removes those that nothing uses.",
        ("too-many-vertices",),
    ),
    Repair(
        "simplify",
        "Simplify to fit",
        "Collapses the edges that matter least, until 65,535 vertices are left.",
        ("too-many-vertices",),
        Grade.LOSSY,
    ),
    Repair(
        "make-instances-real",
        "Make instances real",
        "Stores each GPU instance as vertices of its own, so that the engine draws them all.",
        ("instancing",),
        mends=(Cause.INSTANCES,),
        precedes=_SKIN_REFUSALS,
    ),
    Repair(
        "merge-skins",
        "Merge skins",
        "Makes one skin of several.",
        ("many-skins",),
    ),
    Repair(
        "bind-rigid",
        "Bind rigid parts",
        "Weights each unskinned part, such as a hat or a sword, to the joint that carries it.",
        ("mixed-skinning", "no-weights"),
    ),
    Repair(
        "drop-unused-joints",
        "Drop unused joints",
        "Takes the joints that move no vertex out of the skin. Their nodes stay.",
        ("too-many-joints",),
    ),
    Repair(
        "fold-joints",
        "Fold joints to fit",
        "Folds the least moving leaf joints into their parents, until 64 are left.",
        ("too-many-joints",),
        Grade.LOSSY,
    ),
    Repair(
        "part-keys",
        "Part keys that share a time",
        "Moves the first of two keys at one time to just before it, which keeps the jump.",
        ("bad-clip",),
    ),
    Repair(
        "resample-clips",
        "Resample cubic clips",
        "Replaces CUBICSPLINE keys by enough LINEAR keys to follow the same curve.",
        ("cubic-spline",),
    ),
    Repair(
        "skin-animation",
        "Turn node animation into a skin",
        "Makes a joint of each node that a clip moves, so that the engine plays the clip.",
        ("rigid-clips", "skipped-channel"),
    ),
    Repair(
        "bake-bind-pose",
        "Stand the bind pose up",
        "Bakes the armature's turn and scale into the vertices, so that it stands right with no clip.",
        ("bind-pose",),
        mends=(Cause.POSE,),
    ),
    Repair(
        "bake-rest-pose",
        "Bake the rest pose",
        "Binds the skin again in the pose that the file rests in, so that it looks the same with no clip.",
        ("rest-pose", "bind-pose"),
        mends=(Cause.POSE,),
    ),
    Repair(
        "bake-morphs",
        "Bake default morph weights",
        "Makes the shape that the file starts in its base shape.",
        ("morph-weights",),
        mends=(Cause.MORPHS,),
    ),
    Repair(
        "four-weights",
        "Keep the four largest weights",
        "Leaves each vertex its four strongest joints, in place of the first four.",
        ("lost-weight",),
        Grade.LOSSY,
    ),
    Repair(
        "convert-specular",
        "Convert specular-glossiness",
        "Turns specular-glossiness materials into metallic-roughness.",
        ("specular-glossiness",),
        mends=(Cause.SPECULAR_GLOSSINESS,),
    ),
    Repair(
        "decode-ktx2",
        "Decode KTX2 textures",
        "Stores KTX2 textures as PNG, which needs no decoder and takes more memory.",
        ("needs-decoder", "texture-not-embedded"),
        mends=(Cause.LOST_TEXTURE,),
    ),
    Repair(
        "embed-textures",
        "Embed textures",
        "Copies the pictures that lie outside the file into it.",
        ("texture-not-embedded", "outside-texture"),
        mends=(Cause.LOST_TEXTURE,),
    ),
    Repair(
        "cap-textures",
        "Cap texture size",
        "Scales down each picture whose longer side is over the cap.",
        grade=Grade.CHOICE,
        kinds=_PICTURES,
        value=Parameter("A side in pixels", "1024", values.pixels, default="1024"),
    ),
    Repair(
        "name-faces",
        "Name the faces",
        "Takes px.jpg, or PX.PNG, for a px.png that is missing.",
        ("face-format", "face-case"),
        kinds=(Kind.SKY,),
    ),
    Repair(
        "convert-to-png",
        "Convert to PNG",
        "Stores JPEG, WebP and other pictures as PNG.",
        ("jpeg-texture", "bad-png-texture", "texture-not-embedded", "bad-png", "exif-orientation"),
        mends=(Cause.LOST_TEXTURE,),
        kinds=_PICTURES,
    ),
    Repair(
        "resave-png",
        "Re-save the PNG",
        "Rewrites a PNG that viewers open and the engine's strict decoder refuses. Its pixels stay the same.",
        ("bad-png-texture", "bad-png", "strict-png"),
        mends=(Cause.LOST_TEXTURE,),
        kinds=_PICTURES,
    ),
    Repair(
        "square-faces",
        "Make faces square and equal",
        "Resizes a sky's faces to one square size.",
        ("face-not-square", "face-size"),
        Grade.LOSSY,
        (Kind.SKY,),
    ),
    Repair(
        "bake-uvs",
        "Bake texture coordinates",
        "Puts the UV set and the texture transform that a material uses into the first UV set.",
        ("texture-transform", "second-uv"),
        mends=(Cause.TEXTURE_COORDINATES,),
    ),
    Repair(
        "make-tangents",
        "Make tangents",
        "Stores tangents for normal-mapped parts, so that every viewer and the engine light them alike.",
        ("no-tangents",),
    ),
    Repair(
        "force-rest-pose",
        "Bake the rest pose, whatever it does to the clips",
        "Binds the skin again in the pose that the file rests in, though that bends its joints a little.",
        ("rest-pose",),
        Grade.LOOK,
        mends=(Cause.POSE,),
    ),
    Repair(
        "settle-glass",
        "Make glass opaque or drop it",
        "Makes each see-through material opaque or drops its triangles, whichever looks closer or is chosen.",
        grade=Grade.LOOK,
        value=Parameter("Materials and their fates", "Window:drop,Lens:opaque", values.glass),
        mends=(Cause.GLASS,),
    ),
    Repair(
        "cut-outs",
        "Cut out leaves and decals",
        "Cuts the geometry along the outline of its texture's mask, so that it needs no transparency.",
        grade=Grade.LOOK,
        mends=(Cause.CUT_OUTS,),
    ),
    Repair(
        "bake-materials",
        "Bake materials into one",
        "Bakes colours, textures, vertex colours and glow into the one material that rocco draws.",
        ("mixed-textures", "mixed-materials", "one-material", "vertex-colors", "too-many-textures"),
        Grade.LOOK,
        mends=(
            Cause.ONE_MATERIAL,
            Cause.VERTEX_COLORS,
            Cause.GLOW,
            Cause.TEXTURE_COORDINATES,
            Cause.LOST_TEXTURE,
        ),
    ),
    Repair(
        "back-faces",
        "Add back faces",
        "Gives double-sided parts whose backs can be seen, such as leaves and flags, a real second side.",
        ("one-sided",),
        Grade.LOOK,
        for_one_sided=True,
        mends=(Cause.BACK_FACES,),
    ),
    Repair(
        "turn",
        "Turn",
        "Turns the model about the origin: about y, or about each axis named, in order.",
        grade=Grade.CHOICE,
        value=Parameter("Degrees", "x:-90,y:180", values.turns),
    ),
    Repair(
        "scale",
        "Scale by a factor",
        "Scales about the origin, which keeps a kit's relative sizes.",
        grade=Grade.CHOICE,
        value=Parameter("A factor", "0.01", values.positive),
    ),
    Repair(
        "height",
        "Scale to a height",
        "Scales about the origin until the model is this tall at rest.",
        grade=Grade.CHOICE,
        value=Parameter("A height in metres", "1.8", values.positive),
    ),
    Repair(
        "ground",
        "Stand on the ground",
        "Moves the model up or down until its lowest point at rest is at height 0.",
        grade=Grade.CHOICE,
    ),
    Repair(
        "trim-sound",
        "Trim to a range",
        "Keeps the sound between two times. Either may be left out.",
        grade=Grade.CHOICE,
        kinds=(Kind.SOUND,),
        value=Parameter("Seconds, from and to", "0.2-1.5", values.span),
        leads=True,
    ),
    Repair(
        "trim-silence",
        "Trim silence",
        "Cuts the silence off both ends.",
        grade=Grade.CHOICE,
        kinds=(Kind.SOUND,),
        leads=True,
    ),
    Repair(
        "mono",
        "Make mono",
        "Mixes all channels into one.",
        grade=Grade.CHOICE,
        kinds=(Kind.SOUND,),
        leads=True,
    ),
    Repair(
        "normalize",
        "Normalise",
        "Makes the sound louder or quieter, until its peak is at this level.",
        grade=Grade.CHOICE,
        kinds=(Kind.SOUND,),
        value=Parameter("A peak in dB", "-1", values.decibels, default="-1"),
        leads=True,
    ),
    Repair(
        "convert-sound",
        "Convert to Ogg Vorbis or WAV",
        "Stores MP3, FLAC and Opus sounds in a codec that the engine reads.",
        ("bad-sound", "chained-sound"),
        kinds=(Kind.SOUND,),
    ),
    Repair(
        "set-suffix",
        "Give it the right suffix",
        "Renames the file to the suffix under which the engine lists it, once it is in that format.",
        ("wrong-format", "extension-case"),
        kinds=(Kind.MESH, Kind.SOUND, Kind.IMAGE),
    ),
)
_BY_CODE = {repair.code: repair for repair in REPAIRS}
CONVERSIONS = {Kind.MESH: "pack-glb", Kind.SOUND: "convert-sound", Kind.IMAGE: "convert-to-png"}


@dataclass(frozen=True, slots=True)
class Offer:
    """A finding, with the repairs that cure it."""

    finding: Finding
    repairs: tuple[Repair, ...]
    """Empty if nothing here cures it; the finding's remedy says what does."""


def get_repair(code: str) -> Repair:
    if code not in _BY_CODE:
        remedy = f"The codes are: {', '.join(sorted(_BY_CODE))}."
        raise AssetError("bad-repair", f'there is no repair "{code}"', remedy)
    return _BY_CODE[code]


def curing(finding_code: str, kind: Kind, target: Target) -> tuple[Repair, ...]:
    return tuple(each for each in REPAIRS if finding_code in each.cures and each.suits(kind, target))


def offers(verdict: Verdict, kind: Kind, target: Target) -> list[Offer]:
    return [Offer(finding, curing(finding.code, kind, target)) for finding in findings(verdict)]


def offers_for_ignored(asset: Asset, target: Target) -> tuple[Repair, ...]:
    """What makes the engine list a file that it passes over."""
    renames = curing(asset.ignored.code, asset.kind, target) if asset.ignored else ()
    if renames and posixpath.splitext(asset.path)[1].lower() not in (".glb", ".png", ".ogg", ".wav", ".oga"):
        return (get_repair(CONVERSIONS[asset.kind]), *renames)
    return renames


def choices(kind: Kind, target: Target) -> tuple[Repair, ...]:
    """The repairs that can be a step of a recipe, and need no finding."""
    return tuple(each for each in REPAIRS if each.is_step and each.suits(kind, target))
