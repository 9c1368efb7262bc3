"""Every command that the window makes, and those that the walk leaves alone."""

import sys
from typing import NamedTuple

from PySide6.QtGui import QAction

from asset_studio.ui.widgets import basic

MAKERS = ("make_action", "local_action")


class Command(NamedTuple):
    module: str
    """The one that made it, under `asset_studio.ui`."""
    text: str
    """As it was made. Many reword themselves later."""


_LEAVES = "it leaves the game"
LEFT_OUT = {
    Command("menus", "Open Game…"): _LEAVES,
    Command("menus", "Open File or Zip…"): _LEAVES,
    Command("menus", "Open URL…"): _LEAVES,
    Command("menus", "Open the Sample Game"): _LEAVES,
    Command("menus", "Quit"): _LEAVES,
    Command("menus", "Find a Command…"): "it can run those that leave the game",
    Command("files.actions", "Show in File Manager"): "it starts another program",
    Command("status_bar", "Cancel"): "it shows only while work runs, and the walk waits for work to end",
}


class CommandLog:
    """Notes each command that is made from now on, and which have run."""

    def __init__(self, monkeypatch):
        self.made, self.run = set(), set()
        monkeypatch.setattr(basic, "QAction", self._make)

    def _make(self, text, parent):
        frame = sys._getframe(1)
        while frame.f_code.co_name in MAKERS:
            frame = frame.f_back
        action = QAction(text, parent)
        if frame.f_code.co_name == "_fill_recent":  # each is named by a game's path
            command = Command("menus", "Open Game…")
        else:
            command = Command(frame.f_globals["__name__"].removeprefix("asset_studio.ui."), text)
        action.setProperty("command", "\n".join(command))
        action.triggered.connect(lambda: self.run.add(command))
        self.made.add(command)
        return action


def command_of(action):
    """None for a menu's own entry, which is made as the menu opens."""
    return Command(*spelt.split("\n", 1)) if (spelt := action and action.property("command")) else None
