"""Lists of names and lines in a message."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from asset_studio.core.text import printable
from asset_studio.ui.widgets.dialogs import message_box

_MOST_LISTED = 12


def lines(items: Sequence[object]) -> str:
    more = [f"and {len(items) - _MOST_LISTED:,} more"] if len(items) > _MOST_LISTED else []
    return "\n".join([*(printable(str(item)) for item in items[:_MOST_LISTED]), *more])


def show_list(parent: QWidget | None, title: str, text: str, items: Sequence[object]) -> None:
    box = message_box(parent, title, f"{text}\n\n{lines(items)}", "information-outline", "accent")
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    if len(items) > _MOST_LISTED:
        box.setDetailedText("\n".join(printable(str(item)) for item in items))
    box.open()
