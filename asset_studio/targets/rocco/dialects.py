"""All that differs between `rocco`, which is the manual, and `rocco-next`, the engine's newest source."""

from dataclasses import dataclass, replace

from asset_studio.core.errors import AssetError
from asset_studio.core.look import Look, ToneMap
from asset_studio.targets.rocco.words import Note
from asset_studio.targets.verdict import Kind

FOLDERS = {
    Kind.MESH: "meshes",
    Kind.SKY: "sky",
    Kind.SOUND: "sound",
    Kind.IMAGE: "images",
    Kind.SHADER: "shaders",
}
PREFIXES = {
    Kind.MESH: "",
    Kind.SKY: "sky/",
    Kind.SOUND: "sound/",
    Kind.IMAGE: "image/",
    Kind.SHADER: "shader/",
}
EXTENSIONS = {
    Kind.MESH: (".glb",),
    Kind.SKY: ("",),
    Kind.SOUND: (".ogg", ".wav"),  # the first wins a clash
    Kind.IMAGE: (".png",),
    Kind.SHADER: (".shaderpack",),
}


@dataclass(frozen=True, slots=True)
class Dialect:
    """The rules of one version of the engine."""

    name: str
    kinds: tuple[Kind, ...]
    """In the order of `Config.assets`."""
    builtins: tuple[str, ...]
    """The meshes that the host makes itself, in id order."""
    sphere_rings: int
    bad_file: str
    """What comes before the REASON in the log."""
    one_load_a_step: bool
    one_material: bool
    """The first part's material covers the mesh, with no vertex colours, alpha, emission or detail maps."""
    shares_textures: bool
    """Equal textures are held once, whichever meshes they come from."""
    silent_notes: frozenset[Note]
    look: Look

    def kind_of_name(self, name: str) -> Kind:
        """The table that a name's prefix picks."""
        for kind in self.kinds[1:]:
            if name.startswith(PREFIXES[kind]):
                return kind
        return Kind.MESH


# The engine has no light of its own; these are the values of its primitives example.
_EXAMPLE_LOOK = Look(ToneMap.ACES, ambient=(0.3, 0.3, 0.35), sun_color=(4.0, 4.0, 4.0))

MANUAL = Dialect(
    name="rocco",
    kinds=(Kind.MESH, Kind.SKY, Kind.SOUND),
    builtins=("primitive/fallback", "primitive/cube", "primitive/sphere", "primitive/plane"),
    sphere_rings=16,
    bad_file="but",
    one_load_a_step=True,
    one_material=True,
    shares_textures=False,
    silent_notes=frozenset((Note.TOO_MANY_TEXTURES, Note.NO_TANGENTS, Note.SECOND_UV, Note.TRANSMISSION)),
    look=replace(_EXAMPLE_LOOK, sky_lights_meshes=False),
)
NEWEST = Dialect(
    name="rocco-next",
    kinds=(*MANUAL.kinds, Kind.IMAGE, Kind.SHADER),
    builtins=(*MANUAL.builtins, "primitive/cylinder"),
    sphere_rings=32,
    bad_file="which did not load:",
    one_load_a_step=False,
    one_material=False,
    shares_textures=True,
    silent_notes=frozenset((Note.MIXED_TEXTURES, Note.MIXED_MATERIALS)),
    look=replace(_EXAMPLE_LOOK, tone_map_sky_and_unlit=True),
)


def dialect_of(target: str) -> Dialect:
    for dialect in (MANUAL, NEWEST):
        if dialect.name == target:
            return dialect
    raise AssetError("unknown-target", f'"{target}" is not a rocco target', "Use rocco or rocco-next.")


def path_of_name(name: str, kind: Kind) -> str:
    """Where the file of a name would be, under the root."""
    return f"{FOLDERS[kind]}/{name.removeprefix(PREFIXES[kind])}{EXTENSIONS[kind][0]}"
