"""The mouse and keys, on one sheet."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QWidget

from asset_studio.ui.widgets.basic import text_label

_ROWS_A_GROUP = 10
_COLUMNS = (
    {
        "Camera": {
            "Orbit": "Left drag",
            "Pan": "Middle, right or Shift+left drag",
            "Zoom": "Wheel or pinch",
            "Frame": "F, Home or numpad dot",
            "Front, right, top": "1, 3, 7",
            "Orthographic": "5",
        },
        "Viewport": {
            "Grid, axes, figure": "G, X, H",
            "Wireframe, normals": "W, N",
            "Skeleton, box": "S, B",
            "Darker, brighter, reset": "[, ], 0",
            "Hide, isolate the selected part": "H, Shift+H",
            "Show all parts": "Alt+H",
            "Drop the selected part": "Del",
        },
    },
    {
        "Clips, in the viewport": {
            "Step a frame": "Left, Right",
            "Step a key": "Ctrl+Left, Ctrl+Right",
            "Loop": "L",
            "Bind pose": "T",
            "Curves": "C",
            "Trim or cut": "K",
            "Fade; play its change": "M; Shift+M",
            "Grid of clips": "A",
        },
        "Anywhere": {
            "Play or pause": "Space",
            "Stop": "Esc",
            "Search": "Ctrl+F",
            "Favourite; tags": "Ctrl+B; Ctrl+T",
            "Find a command": "Ctrl+K",
            "Studio, Browse, Animate, Packs": "Shift+F1 to Shift+F4",
            "Go to a panel, and show it": "Alt+1 to Alt+8",
            "Hide the panel": "Ctrl+W",
            "Fill the window with it, and back": "Ctrl+Space or F11",
        },
    },
)


class KeySheet(QDialog):
    """Lists the mouse actions and the keys."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Mouse and Keys")
        grid = QGridLayout(self)
        grid.setContentsMargins(20, 4, 20, 12)
        grid.setHorizontalSpacing(24)
        for place, groups in enumerate(_COLUMNS):
            for band, (heading, keys) in enumerate(groups.items()):
                row, column = band * _ROWS_A_GROUP, 2 * place
                grid.setRowMinimumHeight(row, 28)
                grid.addWidget(text_label(heading, "strong"), row, column, 1, 2, Qt.AlignmentFlag.AlignBottom)
                for at, (what, how) in enumerate(keys.items(), row + 1):
                    grid.addWidget(text_label(what, "dim"), at, column)
                    grid.addWidget(text_label(how), at, column + 1)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        grid.addWidget(buttons, grid.rowCount(), 0, 1, -1)
