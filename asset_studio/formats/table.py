"""The one table of formats. A new format is a reader and a row here."""

import posixpath
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from asset_studio.core.errors import AssetError
from asset_studio.formats import readers
from asset_studio.formats.kind import Kind
from asset_studio.formats.reading import InputFile, Reading


@dataclass(frozen=True, slots=True)
class Format:
    """What the files with some suffixes are, and how they are read."""

    suffixes: tuple[str, ...]
    kind: Kind
    read: Callable[[InputFile], Reading] | None = None
    """None for a format that is known and not read."""
    side_files: Callable[[InputFile], Iterable[str]] = lambda _: ()
    """The paths that a file names, found or not."""
    for_games: bool = False
    """Games load such files as they are. An import converts any other."""
    holds_light: bool = False
    """It is a picture of light beyond white, so it has an exposure, and is most likely a sky."""
    is_vector: bool = False
    """It is a drawing, which its reader draws at any size that is `enough`."""
    listed_as_file: bool = False
    """Games load it, but its released `kind` is a plain file."""
    is_text: bool = False
    """It is previewed as text, and is no asset to import."""
    remedy: str = ""
    """What to do instead, where it is not read."""


_TEXT_SUFFIXES = (
    *(".json", ".jsonc", ".json5", ".toml", ".yaml", ".yml", ".xml", ".ini", ".cfg", ".csv", ".tsv"),
    *(".txt", ".md", ".log", ".mtl", ".html", ".css", ".js", ".ts", ".roc", ".lua"),
    *(".glsl", ".vert", ".frag", ".wgsl", ".hlsl"),
)
_TO_GLB = "Open it in Blender and export it as glTF Binary (.glb), or look for a glTF, FBX or OBJ copy."

# Where a download has one model in several formats, the first is taken.
FORMATS = (
    Format((".glb", ".gltf"), Kind.MESH, readers.read_gltf, readers.gltf_side_files, for_games=True),
    Format((".fbx",), Kind.MESH, readers.read_fbx, readers.fbx_side_files),
    Format((".obj",), Kind.MESH, readers.read_obj, readers.obj_side_files),
    Format((".ply",), Kind.MESH, readers.read_ply, readers.ply_side_files),
    Format((".stl",), Kind.MESH, readers.read_stl),
    Format((".blend", ".dae", ".3ds", ".max", ".3mf", ".x3d", ".vox"), Kind.MESH, remedy=_TO_GLB),
    Format((".usd", ".usda", ".usdc", ".usdz"), Kind.MESH, remedy=_TO_GLB),
    Format(
        (".png", ".jpg", ".jpeg", ".webp", ".gif", ".bmp"), Kind.IMAGE, readers.read_picture, for_games=True
    ),
    Format((".avif",), Kind.IMAGE, readers.read_picture, for_games=True, listed_as_file=True),
    Format((".tga",), Kind.IMAGE, readers.read_tga),
    Format((".dds",), Kind.IMAGE, readers.read_dds),
    Format((".ktx2",), Kind.IMAGE, readers.read_ktx2),
    Format((".basis",), Kind.IMAGE, readers.read_basis),
    Format((".psd", ".psb"), Kind.IMAGE, readers.read_psd),
    Format((".svg",), Kind.IMAGE, readers.read_svg, is_vector=True),
    Format((".hdr",), Kind.IMAGE, readers.read_hdr, holds_light=True),
    Format((".exr",), Kind.IMAGE, readers.read_exr, holds_light=True),
    Format((".tif", ".tiff", ".ktx", ".jxl", ".heic"), Kind.IMAGE, remedy="Save it as a PNG."),
    Format(
        (".wav", ".ogg", ".oga", ".opus", ".mp3", ".flac"), Kind.SOUND, readers.read_sound, for_games=True
    ),
    Format((".m4a", ".aac", ".wma", ".aif", ".aiff"), Kind.SOUND, remedy="Save it as WAV or Ogg Vorbis."),
    Format((".shaderpack",), Kind.SHADER, for_games=True),
    Format(_TEXT_SUFFIXES, Kind.FILE, is_text=True),
    Format((".7z", ".rar", ".unitypackage"), Kind.FILE, remedy="Unpack it, and import the folder."),
)
BY_SUFFIX = {suffix: each for each in FORMATS for suffix in each.suffixes}
_UNKNOWN = Format((), Kind.FILE)


def suffix_of(path: str) -> str:
    """In lower case, with its dot."""
    _, dot, extension = posixpath.basename(path).rpartition(".")
    return dot + extension.lower() if dot else ""


def format_of(path: str) -> Format:
    return BY_SUFFIX.get(suffix_of(path), _UNKNOWN)


def kind_of(path: str) -> Kind:
    """What a game would take the file for. A sky is a folder, so it is never the answer."""
    found = format_of(path)
    return found.kind if found.for_games and not found.listed_as_file else Kind.FILE


def readable_kind(path: str) -> Kind | None:
    """What the studio can read the file as, whether or not a game could."""
    found = format_of(path)
    return found.kind if found.read else None


def why_unread(path: str, verb: str = "imported") -> AssetError | None:
    if remedy := format_of(path).remedy:
        return AssetError("unread-format", f"{suffix_of(path)[1:].upper()} files cannot be {verb}", remedy)
    return None
