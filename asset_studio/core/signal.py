"""A Qt-free callback list."""

import logging
from collections.abc import Callable
from typing import Generic, TypeVarTuple

Args = TypeVarTuple("Args")

_log = logging.getLogger(__name__)


class Signal(Generic[*Args]):
    """Calls its handlers in order, on the emitting thread. One that raises is logged, and the rest run."""

    def __init__(self) -> None:
        self._handlers: dict[object, Callable[[*Args], object]] = {}

    def connect(self, handler: Callable[[*Args], object]) -> Callable[[], None]:
        """Returns a function that disconnects; it is safe to call twice."""
        token = object()
        self._handlers[token] = handler

        def disconnect() -> None:
            self._handlers.pop(token, None)

        return disconnect

    def emit(self, *args: *Args) -> None:
        for handler in list(self._handlers.values()):
            try:
                handler(*args)
            except Exception:
                _log.exception("a handler failed")
