"""Compares whole folders."""


def read_tree(folder):
    """Every file's bytes and every folder (as None), but for the store of originals."""
    paths = (path for path in sorted(folder.rglob("*")) if ".asset-studio" not in path.parts)
    return {
        path.relative_to(folder).as_posix(): None if path.is_dir() else path.read_bytes() for path in paths
    }
