"""OpenGL 3.3 through PyOpenGL's raw bindings, whose calls take just what they take in C.

`OpenGL.GL` wraps every call up to 4.6 as it is imported, which takes three times as long.
An array is passed as its address: it must be C-contiguous, and of the type that the call reads.
"""

import ctypes
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from OpenGL.dispatch import use_debug_output
from OpenGL.error import GLError as GLError
from OpenGL.raw.GL.VERSION import (
    GL_1_0,
    GL_1_1,
    GL_1_2,
    GL_1_3,
    GL_1_4,
    GL_1_5,
    GL_2_0,
    GL_2_1,
    GL_3_0,
    GL_3_1,
    GL_3_2,
    GL_3_3,
)

from asset_studio.core.arrays import AnyArray

_VERSIONS = (GL_1_0, GL_1_1, GL_1_2, GL_1_3, GL_1_4, GL_1_5, GL_2_0, GL_2_1, GL_3_0, GL_3_1, GL_3_2, GL_3_3)

GL: Any = SimpleNamespace(
    **{
        name: value
        for version in _VERSIONS
        for name, value in vars(version).items()
        if name.startswith(("gl", "GL_"))
    }
)


def poll_for_errors() -> None:
    """For the current context. PyOpenGL's other way, a callback, would import `OpenGL.GL` after all."""
    use_debug_output(False)


def result_of(call: Callable[..., object], *arguments: int, dtype: type = np.int32) -> int:
    """The one number that a call writes through its last argument."""
    result: AnyArray = np.zeros(1, dtype)
    call(*arguments, result)
    return int(result[0])


def text_of(string: Any) -> str:
    """Of what `glGetString` returns, which may be a null pointer."""
    return (ctypes.cast(string, ctypes.c_char_p).value or b"").decode(errors="replace")
