"""A tab that one panel lends to another."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget


class TabContent(QWidget):
    """Tells the panel that holds it what to call it, and when to show it."""

    retitled = Signal()
    wanted = Signal()
    """It asks to be the current tab."""

    title = ""

    @property
    def applies(self) -> bool:
        """Whether it has anything for what is previewed."""
        return True
