"""Array aliases shared by every layer."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Pixels = NDArray[np.uint8]
AnyArray = NDArray[Any]

_Array = TypeVar("_Array", bound=AnyArray)


def frozen(array: _Array) -> _Array:
    """Marks an array read-only, so that a template can be shared between instances and threads."""
    array.flags.writeable = False
    return array
