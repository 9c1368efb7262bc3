"""Files that no engine's scan is to list."""

from asset_studio.core.sources import PRIVATE_FOLDERS

_BOOKKEEPING = frozenset((".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".gitignore", "packs.toml"))


def is_bookkeeping(path: str) -> bool:
    """Whether a file belongs to the system, git or the studio, and so is not worth listing."""
    *folders, name = path.split("/")
    return name in _BOOKKEEPING or any(folder in PRIVATE_FOLDERS for folder in folders)


def is_tool_folder(name: str) -> bool:
    """Whether a folder is hidden, or holds installed packages."""
    return name.startswith(".") or name == "node_modules"
