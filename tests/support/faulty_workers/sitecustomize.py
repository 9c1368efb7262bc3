"""Python runs this as it starts, in each process that has this folder on its PYTHONPATH.

It stands for a native decoder with a bug: opening a file that is marked by its name really ends the process.
"""

import faulthandler
import os
import sys
import time


def _on_event(event, arguments):
    name = os.path.basename(str(arguments[0])) if event == "open" else ""  # noqa: PTH119 (pathlib is not loaded)
    if name.startswith("segfault"):
        faulthandler._sigsegv()  # on Windows, ctypes would turn a bad read into an exception
    elif name.startswith("endless"):
        time.sleep(600)


if sys.platform != "win32":
    import resource

    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
sys.addaudithook(_on_event)
