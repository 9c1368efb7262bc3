"""Keeps PyOpenGL on the same OpenGL library as Qt, on Windows."""

import ctypes
import sys


def follow_toolkit() -> None:
    """Call it with a context current, before any other OpenGL call.

    With no driver, as in a virtual machine, Qt turns to the software library that it carries.
    PyOpenGL has opened the system's by then, and has no setting for another.
    """
    if sys.platform == "win32":
        from OpenGL.platform import PLATFORM

        kernel, system = ctypes.WinDLL("kernel32"), PLATFORM.GL
        kernel.GetModuleHandleW.restype = kernel.GetProcAddress.restype = ctypes.c_void_p
        software = kernel.GetModuleHandleW("opengl32sw.dll")
        if not software or system.wglGetCurrentContext():
            return
        system._handle = software
        # PyOpenGL looks most functions up on first use, but holds these already.
        for name, function in vars(system).items():
            if isinstance(function, system._FuncPtr):
                address = kernel.GetProcAddress(ctypes.c_void_p(software), name.encode())
                ctypes.c_void_p.from_address(ctypes.addressof(function)).value = address
