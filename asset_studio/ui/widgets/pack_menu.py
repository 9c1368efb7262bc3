"""A submenu that lists the packs."""

from collections.abc import Callable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from asset_studio.core.text import printable
from asset_studio.ui.widgets.basic import make_action, menu_text
from asset_studio.ui.widgets.dialogs import ask_text
from asset_studio.ui.workspace import Workspace


class PackMenu(QMenu):
    """Lets the user pick a pack. Filled each time that it opens. `last` stays at its end."""

    def __init__(
        self,
        title: str,
        workspace: Workspace,
        parent: QWidget,
        on_pack: Callable[[str], object],
        but_current: bool = False,
        last: QAction | None = None,
    ) -> None:
        super().__init__(title, parent)
        self._workspace = workspace
        self._on_pack = on_pack
        self._but_current = but_current
        self._last = last
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        for name in self._workspace.project.packs.state.by_name:
            if not (self._but_current and name == self._workspace.selection.pack):
                action = self.addAction(menu_text(printable(name)))
                action.triggered.connect(lambda _=False, pack=name: self._on_pack(pack))
        if self._last:
            self.addSeparator()
            self.addAction(self._last)
        elif self.isEmpty():
            self.addAction("No other pack").setEnabled(False)


def ask_pack_name(workspace: Workspace, parent: QWidget, then: Callable[[str], object]) -> None:
    state = workspace.project.packs.state
    ask_text(
        parent.window(),
        "New pack",
        "Name",
        state.free_pack_name("pack"),
        lambda text: then(text.strip()),
        lambda text: state.pack_name_fault(text.strip()),
    )


def import_menu(workspace: Workspace, parent: QWidget) -> PackMenu:
    """Imports the library's selection into the pack that is picked, or into a new one."""

    def bring(pack: str) -> None:
        workspace.bring_requested.emit(list(workspace.selection.library_keys), pack)

    to_new = make_action(parent, "New Pack…", lambda: ask_pack_name(workspace, parent, bring), "plus")
    return PackMenu("Import into Pack", workspace, parent, bring, last=to_new)
