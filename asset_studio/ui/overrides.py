"""Keeps an exception in one event handler from crashing the process.

From 6.10 to at least 6.12.1, PySide6 drops a reference that it does not own when it looks up an overridden
virtual while an exception is pending. The function is then freed while its class still holds it.
"""

import ctypes
from collections.abc import Iterator
from types import FunctionType

from PySide6.QtCore import QObject

_SPARE_REFERENCES = 100


def protect_overrides() -> None:
    """Covers the classes that have been imported so far."""
    functions = [
        each
        for kind in _subclasses(QObject)
        for each in vars(kind).values()
        if isinstance(each, FunctionType)
    ]
    # Never released, not even at exit, when it would give back references that are gone.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(functions * _SPARE_REFERENCES))


def _subclasses(base: type) -> Iterator[type]:
    kind: type
    for kind in base.__subclasses__():
        if not kind.__module__.startswith("PySide6"):
            yield kind
        yield from _subclasses(kind)
