"""OpenGL 3.3 through PyOpenGL's raw bindings, whose calls take just what they take in C.

`OpenGL.GL` wraps every call up to 4.6 as it is imported, which takes three times as long.
An array is passed as its address: it must be C-contiguous, and of the type that the call reads.
"""

import ctypes
from collections.abc import Callable
from importlib import import_module
from types import SimpleNamespace
from typing import Any

import numpy as np
from OpenGL.error import GLError as GLError

from asset_studio.core.arrays import AnyArray

_VERSIONS = ("1_0", "1_1", "1_2", "1_3", "1_4", "1_5", "2_0", "2_1", "3_0", "3_1", "3_2", "3_3")

GL: Any = SimpleNamespace(
    **{
        name: value
        for version in _VERSIONS
        for name, value in vars(import_module(f"OpenGL.raw.GL.VERSION.GL_{version}")).items()
        if name.startswith(("gl", "GL_"))
    }
)


def result_of(call: Callable[..., object], *arguments: int, dtype: type = np.int32) -> int:
    """The one number that a call writes through its last argument."""
    result: AnyArray = np.zeros(1, dtype)
    call(*arguments, result)
    return int(result[0])


def text_of(string: Any) -> str:
    """Of what `glGetString` returns, which may be a null pointer."""
    return (ctypes.cast(string, ctypes.c_char_p).value or b"").decode(errors="replace")
