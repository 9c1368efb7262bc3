"""Wakes a thread that waits on its workers."""

import socket
from contextlib import suppress


class Waker:
    """Ends a `Pool.collect` from another thread. A socket, since the workers' are waited on with it."""

    def __init__(self) -> None:
        self.reader, self._writer = socket.socketpair()
        self.reader.setblocking(False)
        self._writer.setblocking(False)

    def wake(self) -> None:
        with suppress(OSError):  # full, so it wakes already; or closed
            self._writer.send(b"\0")

    def reset(self) -> None:
        """Call it before looking at what there is to do."""
        with suppress(BlockingIOError):
            self.reader.recv(4096)

    def close(self) -> None:
        self.reader.close()
        self._writer.close()
