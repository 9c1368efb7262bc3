"""The engine's own words."""

from enum import StrEnum

from asset_studio.core.errors import AssetError
from asset_studio.targets.verdict import Kind


class Reason(StrEnum):
    """Why the engine refuses a mesh."""

    TOO_SHORT = "the file is too short to be a .glb"
    NOT_GLB = "the file is not a .glb"
    NOT_GLTF_2 = "the file is not glTF 2.0"
    BAD_CHUNKS = "the JSON or BIN chunk is missing or truncated"
    BAD_JSON = "the JSON chunk does not parse"
    MANY_SKINS = "the file has more than one Skin"
    BAD_NODE = "a node index is out of range or the nodes form a cycle"
    MIXED_SKINNING = "the file mixes skinned and unskinned mesh nodes"
    NOT_TRIANGLES = "a primitive is not triangles"
    NO_POSITION = "a primitive has no POSITION"
    NO_NORMAL = "a primitive has no NORMAL"
    BAD_ACCESSOR = "an accessor has the wrong type, is sparse or reads past its buffer"
    TOO_MANY_VERTICES = "the mesh has more than 65,535 vertices"
    NO_WEIGHTS = "a skinned primitive has no JOINTS_0 or WEIGHTS_0"
    BAD_MATERIAL = "a material index is out of range"
    BAD_INDEX = "an index is out of range or the index count is not a multiple of 3"
    NO_MESH = "no node in the scene has a mesh"
    TOO_MANY_JOINTS = "the Skin has more than 64 Joints"
    BAD_SKIN = (
        "a Skin has no Joints, names a node twice or out of range, or a vertex names a Joint past the Skin"
    )
    BAD_CLIP = (
        "a Clip names a sampler or node out of range, or its key times do not rise or do not match its values"
    )
    CUBIC_SPLINE = "a Clip has CUBICSPLINE keys; export LINEAR or STEP keys"
    BAD_TEXTURE = "a texture, image, sampler or image buffer view index is out of range"


class Note(StrEnum):
    """What the engine logs of a mesh that loads, in the order that it prints them."""

    JPEG_TEXTURE = "a texture is a JPEG, so it draws without that texture; export PNG"
    BAD_PNG_TEXTURE = (
        "a texture PNG does not decode or has a side over 32768, so it draws without that texture"
    )
    TEXTURE_NOT_EMBEDDED = "a texture is not an embedded PNG, so it draws without that texture"
    TOO_MANY_TEXTURES = "it has more than 16 textures, so the textures past the first 16 do not draw"
    MIXED_TEXTURES = "its primitives do not share one base colour texture, so they all draw the first"
    MIXED_MATERIALS = (
        "its primitives do not share one roughness, metallic, unlit flag and metallic-roughness texture, "
        "so they all draw the first"
    )
    SKIPPED_CHANNEL = (
        "a Clip moves morph weights, a node that is not a Joint, or no node, so the Clip skips that channel"
    )
    NO_TANGENTS = (
        "a normal-mapped primitive has no TANGENT, so the host makes tangents that may not match the baker; "
        "export tangents"
    )
    SECOND_UV = "a texture names a texCoord other than 0, so it draws with the first UV set"
    TRANSMISSION = (
        "a material has KHR_materials_transmission, so it draws by alphaMode; use Alpha in Blender for glass"
    )


class FileReason(StrEnum):
    """Why the engine refuses a sky, a sound or an image. Each follows the file's path."""

    BAD_PNG = " is not a PNG it can read"
    FACE_NOT_SQUARE = " is {} x {}, not square"
    FACE_SIZE = " is {} texels wide, but px.png is {}"
    EMPTY_SOUND = " is empty"
    BAD_SOUND = " is not a wav or ogg it can read"
    NO_AUDIO = " holds no audio"


NOT_FOUND = "file does not exist"
NOUNS = {Kind.MESH: "mesh", Kind.SKY: "sky", Kind.SOUND: "Sound", Kind.IMAGE: "Image", Kind.SHADER: "Shader"}
PLURALS = {Kind.MESH: "meshes", Kind.SKY: "skies", Kind.SOUND: "Sounds", Kind.IMAGE: "Images"}
ESCAPES = {"\\": "\\", '"': '"', "\a": "a", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t", "\v": "v"}


def error_words(error: AssetError) -> str:
    """The engine's ERR. Only that of a missing file is known; the others vary with the system."""
    return NOT_FOUND if error.code == "missing" else error.cause.removeprefix("it cannot be read: ")


def quoted(name: str) -> str:
    """A name as the log shows it: in double quotes, with backslash escapes."""
    if name.isprintable() and '"' not in name and "\\" not in name:
        return f'"{name}"'
    return '"' + "".join(map(_escaped, name)) + '"'


def _escaped(character: str) -> str:
    if character in ESCAPES:
        return "\\" + ESCAPES[character]
    return character if character.isprintable() else character.encode("unicode_escape").decode()
