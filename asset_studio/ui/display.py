"""Whether a window can open at all. It is safe to import where Qt's libraries are missing."""

import builtins
import os
import sys


def display_problem() -> str | None:
    if sys.platform in ("win32", "darwin"):
        return None
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    needs_server = not platform or platform.startswith(("xcb", "wayland"))
    if needs_server and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return "there is no display"
    try:
        import PySide6.QtWidgets  # noqa: F401
    except ImportError as error:
        return f"a library that Qt needs is missing ({error}); docs/install.md lists them"
    _unhook_imports()
    return None


def allow_software_opengl() -> None:
    """Call before Qt starts. With no driver it turns to a Mesa of its own, which offers 3.0 unless asked."""
    if sys.platform == "win32":
        os.environ.setdefault("MESA_GL_VERSION_OVERRIDE", "3.3")


def show_failure(text: str) -> None:
    """Says why the program stopped, before or without its window."""
    if display_problem():
        print(text, end="", file=sys.stderr)
        return
    from PySide6.QtCore import Qt
    from PySide6.QtWidgets import QApplication, QMessageBox

    _application = QApplication.instance() or QApplication(sys.argv[:1])
    box = QMessageBox(QMessageBox.Icon.Warning, "Asset Studio", text.strip().removeprefix("error: "))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.exec()


def _unhook_imports() -> None:
    """PySide reads the source of each later import, to look for `__feature__`. We use none."""
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
