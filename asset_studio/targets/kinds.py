"""What a file is, going by its extension alone."""

from asset_studio.targets.verdict import Kind

_EXTENSIONS = {
    Kind.MESH: ("glb", "gltf"),
    Kind.SOUND: ("wav", "ogg", "oga", "opus", "mp3", "flac"),
    Kind.IMAGE: ("png", "jpg", "jpeg", "webp", "gif", "bmp"),
    Kind.SHADER: ("shaderpack",),
}
_KINDS = {extension: kind for kind, extensions in _EXTENSIONS.items() for extension in extensions}
_BOOKKEEPING = frozenset((".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".gitignore", "packs.toml"))
_PRIVATE_FOLDERS = (".git", ".asset-studio")


def kind_of(path: str) -> Kind:
    """In any letter case. A sky is a folder, so it is never the answer."""
    _, dot, extension = path.rpartition(".")
    return _KINDS.get(extension.lower(), Kind.FILE) if dot else Kind.FILE


def is_bookkeeping(path: str) -> bool:
    """Whether a file belongs to the system, git or the studio, and so is not worth listing."""
    *folders, name = path.split("/")
    return name in _BOOKKEEPING or any(folder in _PRIVATE_FOLDERS for folder in folders)
