"""Starts the ufbx process for one file, and says what became of it.

It is a plain subprocess, since the pool's workers are daemons and may have no multiprocessing children.
"""

import os
import pickle
import subprocess
import sys

from asset_studio.core.errors import AssetError
from asset_studio.core.file_signatures import refuse_by_signature
from asset_studio.formats.fbx import binding
from asset_studio.formats.fbx.scene import FbxFailure, FbxScene

_THROUGH_BLENDER = "Open it in Blender and export it as glTF Binary (.glb)."
_AGAIN = "Export or download it again."
_TOO_LARGE = ("too-large", "there is not enough memory to read it", "Simplify or split it.")
_NO_READER = (
    "unread-format",
    "FBX needs the ufbx package, which is not installed, and has no build for Python 3.14 on Windows",
    f"Install Asset Studio under Python 3.13, or do without: {_THROUGH_BLENDER}",
)
_FAILURES = {
    "ModuleNotFoundError": _NO_READER,
    "MemoryError": _TOO_LARGE,
    "OutOfMemoryError": _TOO_LARGE,
    "TruncatedFileError": ("truncated", "it is cut off", _AGAIN),
    "UnrecognizedFileFormatError": ("bad-fbx", "it is not an FBX file", _AGAIN),
    "UnsupportedVersionError": ("bad-fbx", "its version of FBX is not one that is read", _THROUGH_BLENDER),
}


def load_scene(data: bytes) -> FbxScene:
    try:
        refuse_by_signature(data)
    except AssetError as error:
        if error.code != "fbx":
            raise
    answer = pickle.loads(_run(data))
    if isinstance(answer, FbxFailure):
        cause = f"the FBX reader could not follow it ({answer.message})"
        raise AssetError(*_FAILURES.get(answer.kind, ("bad-fbx", cause, f"{_AGAIN} Or: {_THROUGH_BLENDER}")))
    scene: FbxScene = answer
    return scene


def reader_command() -> list[str]:
    # -P keeps the current folder, which may be a download, off the module path.
    return [
        sys.executable,
        *([binding.FLAG] if getattr(sys, "frozen", False) else ["-P", "-m", binding.__name__]),
    ]


def _run(data: bytes) -> bytes:
    try:
        done = subprocess.run(
            reader_command(),
            input=data,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            timeout=binding.TIME_LIMIT,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except subprocess.TimeoutExpired as error:
        cause = f"reading it took more than {binding.TIME_LIMIT:g} seconds, so it was stopped"
        raise AssetError("worker-hung", cause, _THROUGH_BLENDER) from error
    except OSError as error:
        cause = f"the FBX reader could not be started ({error})"
        raise AssetError("worker-failed", cause, "Close other programs, and try again.") from error
    if done.returncode or not done.stdout:
        raise AssetError(
            "worker-crashed", f"the FBX reader crashed on it (status {done.returncode})", _THROUGH_BLENDER
        )
    return done.stdout
