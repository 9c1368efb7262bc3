"""When a file last changed. Unlike its modification time, a copy cannot carry this over."""

import os
import sys
from pathlib import Path

if sys.platform != "win32":

    def change_time(path: str | Path, status: os.stat_result) -> int:
        """In nanoseconds. `status` is that of `path`."""
        return status.st_ctime_ns

else:
    import ctypes
    from ctypes import wintypes

    _READ_ATTRIBUTES, _SHARE_ALL, _OPEN_EXISTING, _FOLDERS_TOO = 0x80, 7, 3, 0x0200_0000
    _BASIC_INFO = 0
    _TICKS_TO_1970 = 116_444_736_000_000_000  # of 100 ns, from 1601

    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateFileW.restype = ctypes.c_ssize_t

    def change_time(path: str | Path, status: os.stat_result) -> int:
        """Here `st_ctime` is when the file was made. NTFS keeps a change time too; FAT has none."""
        opened = _kernel.CreateFileW(
            os.fspath(path), _READ_ATTRIBUTES, _SHARE_ALL, None, _OPEN_EXISTING, _FOLDERS_TOO, None
        )
        if opened == -1:
            return status.st_ctime_ns
        handle, info = wintypes.HANDLE(opened), (ctypes.c_int64 * 5)()  # made, read, written, changed, flags
        _kernel.GetFileInformationByHandleEx(handle, _BASIC_INFO, info, ctypes.sizeof(info))
        _kernel.CloseHandle(handle)
        return (info[3] - _TICKS_TO_1970) * 100 if info[3] else status.st_ctime_ns
