"""The status bar's buttons that show, hide and enlarge panels."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QHBoxLayout, QToolButton, QWidget

from asset_studio.ui.layouts.switcher import LayoutSwitcher
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import tool_button


class PanelButtons(QWidget):
    """Has a button for each panel of the layout, so that a hidden one is never out of mind."""

    def __init__(self, switcher: LayoutSwitcher) -> None:
        super().__init__()
        self._fill_action = switcher.fill_action
        self.toggles = {panel: _toggle_of(action) for panel, action in switcher.panel_actions.items()}
        self.fill = QToolButton(autoRaise=True, popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        self.fill.setIcon(icon("arrow-expand", "dim"))
        self.fill.setAccessibleName("Fill the window with a panel")
        self.fill.setToolTip("Fill the window with a panel (Ctrl+Space)")
        self.fill.setMenu(switcher.fill_menu)
        self.back = QToolButton()
        self.back.setText("Bring the Other Panels Back")
        self.back.setIcon(icon("arrow-collapse", "accent"))
        self.back.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.back.setToolTip("Ctrl+Space")
        self.back.clicked.connect(self._fill_action.trigger)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        for button in (*self.toggles.values(), self.fill, self.back):
            button.setProperty("role", "status")
            button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each has a key
            row.addWidget(button)
        for action in (*switcher.panel_actions.values(), self._fill_action):
            action.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        filled = self._fill_action.isChecked()
        self.fill.setVisible(not filled)
        self.back.setVisible(filled)
        for button in self.toggles.values():
            button.setVisible(button.defaultAction().isVisible() and not filled)


def _toggle_of(action: QAction) -> QToolButton:
    def mark() -> None:
        action.setIcon(icon("eye-outline" if action.isChecked() else "eye-off-outline", "dim"))

    action.setIconVisibleInMenu(False)
    action.toggled.connect(mark)
    mark()
    return tool_button(action, with_text=True)
