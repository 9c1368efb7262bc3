"""Reading and writing whole files, with errors that say what to do."""

import contextlib
import errno
import os
import stat
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from asset_studio.core.errors import AssetError, naming
from asset_studio.core.limits import require_file_size

_WRITE_REMEDIES = {
    errno.ENOSPC: "Free some disk space and try again.",
    errno.EDQUOT: "Free some disk space and try again.",
    errno.EROFS: "Work on a copy in a folder that you can write to.",
}
_ACCESS_DENIED = 5
_IN_USE = (_ACCESS_DENIED, 32, 33)
"""Windows' codes for a file that is open elsewhere. A rename onto such a file is simply denied."""
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5)


def missing(path: str) -> AssetError:
    return AssetError("missing", "it does not exist", "Check the name and its letter case.", path)


def read_error(error: OSError | ValueError, path: str) -> AssetError:
    # A ValueError is a name that the system cannot spell, so no such file exists.
    if isinstance(error, FileNotFoundError | NotADirectoryError | ValueError):
        return missing(path)
    if error.errno == errno.ELOOP:
        return AssetError("unreadable", "its links form a loop", "Remove the link.", path)
    cause = (error.strerror or str(error)).lower()
    remedy = f"{'Close any program that has it open. ' * (os.name == 'nt')}Check its permissions."
    return AssetError("unreadable", f"it cannot be read: {cause}", remedy, path)


def write_error(error: OSError, path: str) -> AssetError:
    if (code := getattr(error, "winerror", None)) in _IN_USE:
        cause = "another program has it open" + ", or it is read-only" * (code == _ACCESS_DENIED)
        return AssetError(
            "unwritable", f"it cannot be written: {cause}", "Close it there and try again.", path
        )
    cause = (error.strerror or str(error)).lower()
    remedy = _WRITE_REMEDIES.get(
        error.errno or 0, "Check that the folder exists and that you may write to it."
    )
    return AssetError("unwritable", f"it cannot be written: {cause}", remedy, path)


@contextlib.contextmanager
def disk_errors(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise write_error(error, path) from error


def replace_file(source: Path, destination: Path) -> None:
    _when_free(lambda: source.replace(destination))


def rename_file(source: Path, destination: Path) -> None:
    """Or a folder. Some disks that ignore letter case pass over a rename that changes only that."""
    _when_free(lambda: source.rename(destination))
    is_respelling = source.name.casefold() == destination.name.casefold()
    if is_respelling and destination.name not in {each.name for each in destination.parent.iterdir()}:
        aside = destination.with_name(f"{os.urandom(4).hex()}-{destination.name}")
        _when_free(lambda: destination.rename(aside))
        _when_free(lambda: aside.rename(destination))


def remove_file(path: Path, missing_ok: bool = False) -> None:
    _when_free(lambda: path.unlink(missing_ok))


def _when_free(change: Callable[[], object]) -> None:
    """Windows moves no open file, and a virus scanner, a game or a worker may have it open for a moment."""
    for pause in _PAUSES:
        try:
            change()
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        time.sleep(pause)
    change()


def is_read_only(path: Path) -> bool:
    """Whether a file is marked so. The system would let a rename replace it all the same."""
    try:
        mode = path.stat().st_mode
    except OSError:
        return False
    return stat.S_ISREG(mode) and not (mode & 0o222 and os.access(path, os.W_OK))


def read_only_error(path: str) -> AssetError:
    cause = "it is marked read-only, so it is left as it is"
    return AssetError("read-only-file", cause, "Make it writable, or check it out, and try again.", path)


def read_file(path: Path, shown_as: str = "") -> bytes:
    shown_as = shown_as or str(path)
    try:
        status = path.stat()
        # Opening a pipe or a device could block for ever.
        if not stat.S_ISREG(status.st_mode):
            what = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or device"
            raise AssetError("unreadable", f"it is {what}, not a file", "Name a file.", shown_as)
        with naming(shown_as):
            require_file_size(status.st_size)
            return path.read_bytes()
    except (OSError, ValueError) as error:
        raise read_error(error, shown_as) from error


def write_atomic(path: Path, data: bytes, scratch: Path | None = None) -> None:
    """Leaves the old file or the new one, whatever happens. It follows a link, and keeps the mode.

    The temporary file lies beside it, or in `scratch`, a folder on the same disk.
    """
    destination = Path(os.path.realpath(path))
    temporary = (scratch or destination.parent) / f".{os.urandom(6).hex()}.tmp"
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        if destination.exists() and not destination.is_file() and not destination.is_dir():
            destination.write_bytes(data)  # a device, such as /dev/null, must not be replaced
            return
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        with contextlib.suppress(OSError):
            temporary.chmod(stat.S_IMODE(destination.stat().st_mode))
        replace_file(temporary, destination)
    except OSError as error:
        raise write_error(error, str(path)) from error
    finally:
        with contextlib.suppress(OSError):
            temporary.unlink()
