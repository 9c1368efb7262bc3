"""Swaps a file for another version of it, so that one of the two is whole at every instant."""

import errno
import hashlib
import os
import shutil
import stat
from pathlib import Path

from asset_studio.core.change_time import change_time
from asset_studio.core.files import remove_file, replace_file

ABSENT = "absent"
FOLDER = "folder"


def digest(data: bytes) -> str:
    """The fingerprint of a file that holds `data`."""
    return f"sha256:{hashlib.sha256(data).hexdigest()}"


def fingerprint(path: Path) -> str:
    """What is at `path`. A link is itself, not what it points at, which is never written."""
    try:
        mode = path.lstat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        return ABSENT
    if stat.S_ISDIR(mode):
        return FOLDER
    if stat.S_ISLNK(mode):
        return f"link:{path.readlink()}"
    if not stat.S_ISREG(mode):
        raise OSError(errno.EINVAL, "not an ordinary file", str(path))
    with path.open("rb") as file:
        return f"sha256:{hashlib.file_digest(file, 'sha256').hexdigest()}"


def changed_at(path: Path) -> int:
    """When it was last written or put in its place, in nanoseconds. 0 if it is not there."""
    try:
        status = path.stat()
    except (OSError, ValueError):
        return 0
    return max(status.st_mtime_ns, change_time(path, status))


def swap(live: Path, keep_at: Path | None, bring: Path | None) -> None:
    """Keeps the file `live` at `keep_at`, then replaces it with `bring`, or removes it."""
    if keep_at:
        keep_at.parent.mkdir(parents=True, exist_ok=True)
        remove_file(keep_at, missing_ok=True)
        try:
            # A second name takes no room, so this works on a full disk.
            os.link(live, keep_at, follow_symlinks=False)
        except (OSError, NotImplementedError):
            _copy(live, keep_at)
    if bring is None:
        remove_file(live)
        return
    live.parent.mkdir(parents=True, exist_ok=True)
    try:
        replace_file(bring, live)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _copy(bring, live)
        remove_file(bring)


def _copy(source: Path, destination: Path) -> None:
    partial = destination.with_name(f".{os.getpid()}.partial")
    try:
        shutil.copy2(source, partial, follow_symlinks=False)
        if not partial.is_symlink() and os.access(partial, os.W_OK):
            with partial.open("ab") as file:
                os.fsync(file.fileno())
        replace_file(partial, destination)
    finally:
        partial.unlink(missing_ok=True)
