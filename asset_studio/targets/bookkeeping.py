"""Files that no engine's scan is to list."""

_BOOKKEEPING = frozenset((".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".gitignore", "packs.toml"))
_PRIVATE_FOLDERS = (".git", ".asset-studio")


def is_bookkeeping(path: str) -> bool:
    """Whether a file belongs to the system, git or the studio, and so is not worth listing."""
    *folders, name = path.split("/")
    return name in _BOOKKEEPING or any(folder in _PRIVATE_FOLDERS for folder in folders)


def is_tool_folder(name: str) -> bool:
    """Whether a folder is hidden, or holds installed packages."""
    return name.startswith(".") or name == "node_modules"
