"""Ends a write as a kill would, without the cost of a process."""

import sys

_WRITES = ("os.rename", "os.link", "os.remove", "os.rmdir", "os.mkdir", "os.utime", "shutil.rmtree")
_watching = []


class Killed(BaseException):
    """Raised for the fatal write and for each one after it, so that nothing is cleaned up."""


def _audit(event, arguments):
    if _watching and (event in _WRITES or (event == "open" and arguments[1] not in ("r", "rb"))):
        _watching[0](str(arguments[0]))


sys.addaudithook(_audit)


def killed_after(writes, folder, work):
    """Runs `work` until it has made so many writes under `folder`. Tells whether it was cut short."""
    left = [writes]

    def count(path):
        if path.startswith(str(folder)):
            left[0] -= 1
            if left[0] < 0:
                raise Killed

    _watching.append(count)
    try:
        work()
    except Killed:
        return True
    finally:
        _watching.clear()
    return False
