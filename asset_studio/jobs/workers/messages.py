"""Values between a worker and its parent. Arrays cross beside the pickle, and arrive read-only.

Reading them from a socket straight into place is ten times as fast as a `Pipe`, and twice as fast as
shared memory, whose fresh pages must be faulted in on both sides. A crash leaves nothing to clean up.
numpy is imported late, since a worker sets up its threads first.
"""

import copyreg
import io
import pickle
import socket
import struct
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from asset_studio.core.arrays import AnyArray

Message = list[memoryview]
"""A pickle, then its large buffers."""

_SMALLEST_BUFFER = 2**15
_NUMBER = struct.Struct("Q")


def pack(value: object) -> Message:
    import numpy as np

    stream, buffers = io.BytesIO(), []

    def stays_in_pickle(buffer: pickle.PickleBuffer) -> bool:
        small = buffer.raw().nbytes < _SMALLEST_BUFFER
        if not small:
            buffers.append(buffer.raw())
        return small

    pickler = pickle.Pickler(stream, 5, buffer_callback=stays_in_pickle)
    pickler.dispatch_table = {**copyreg.dispatch_table, np.ndarray: _reduce_array}
    pickler.dump(value)
    return [stream.getbuffer(), *buffers]


def unpack(message: Message) -> Any:
    return pickle.loads(message[0], buffers=message[1:])


def send(channel: socket.socket, message: Message) -> None:
    channel.sendall(b"".join(map(_NUMBER.pack, (len(message), *map(len, message)))))
    for piece in message:
        channel.sendall(piece)


def receive(channel: socket.socket) -> Message:
    """Raises `EOFError` if the other end has gone."""
    (count,) = _NUMBER.unpack(_read(channel, _NUMBER.size))
    return [_read(channel, size) for (size,) in _NUMBER.iter_unpack(_read(channel, count * _NUMBER.size))]


def _read(channel: socket.socket, size: int) -> memoryview:
    import numpy as np

    # Unlike a bytearray, it is not zeroed first, and gets huge pages.
    whole = rest = np.empty(size, np.uint8).data
    while rest:
        if not (count := channel.recv_into(rest, 0, socket.MSG_WAITALL)):
            raise EOFError
        rest = rest[count:]
    return whole


def _reduce_array(array: "AnyArray") -> tuple[Any, ...]:
    data = array.ravel().view("u1").data.toreadonly()
    return _rebuild_array, (pickle.PickleBuffer(data), array.dtype, array.shape)


def _rebuild_array(data: memoryview, dtype: Any, shape: tuple[int, ...]) -> "AnyArray":
    import numpy as np

    return np.frombuffer(data, dtype).reshape(shape)
