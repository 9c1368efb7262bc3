"""The menu bar: the window's own commands, around those of the open game."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu

from asset_studio import __version__
from asset_studio.core.folders import log_folder
from asset_studio.ui.commands import MENUS, Commands
from asset_studio.ui.settings import recent_games
from asset_studio.ui.theme import THEMES, theme
from asset_studio.ui.widgets.basic import make_action, menu_text
from asset_studio.ui.widgets.dialogs import ask_text, message_box
from asset_studio.ui.widgets.file_dialogs import ASSETS, FOLDER, ONE_FILE, choose_paths

if TYPE_CHECKING:
    from asset_studio.ui.window import MainWindow


class Menus(QObject):
    """Builds the menu bar from the window's commands and the open game's."""

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._menus = {name: window.menuBar().addMenu(f"&{name}") for name in MENUS}
        self._menus["Playback"].setTitle("P&layback")
        self.open_action = make_action(
            self, "Open Game…", self._choose_folder, "folder-open-outline", "Ctrl+O"
        )
        self.open_action.setIconText("Open")
        self._recent = QMenu("Open Recent", window)
        self._recent.aboutToShow.connect(self._fill_recent)
        self._menus["File"].addActions(
            [
                self.open_action,
                make_action(self, "Open File or Zip…", self._choose_file, shortcut="Ctrl+Shift+O"),
                make_action(self, "Open URL…", self._choose_url),
                make_action(self, "Open the Sample Game", window.open_sample),
                self._recent.menuAction(),
            ]
        )
        self._menus["File"].addSeparator()
        # A game's commands go in above these lines.
        self._ends = {name: menu.addSeparator() for name, menu in self._menus.items()}
        self.quit_action = make_action(self, "Quit", window.close, shortcut="Ctrl+Q")
        self._menus["File"].addAction(self.quit_action)
        self._menus["View"].addActions(self._theme_actions())
        self._menus["Help"].addActions(
            [
                make_action(
                    self, "Find a Command…", self._find_command, "magnify", ["Ctrl+K", "Ctrl+Shift+P"]
                ),
                make_action(self, "Mouse and Keys", self._show_keys, shortcut="F1"),
                make_action(self, "About Asset Studio", self._about),
            ]
        )
        self._game_actions: list[tuple[QMenu, QAction]] = []

    def show_commands(self, commands: Commands) -> None:
        for menu, action in self._game_actions:
            menu.removeAction(action)
        self._game_actions.clear()
        for name in MENUS:
            for action in commands.actions(name):
                self._insert(name, action)
        commands.added.connect(self._insert)
        self._fill_recent()

    def _insert(self, name: str, action: QAction) -> None:
        self._menus[name].insertAction(self._ends[name], action)
        self._game_actions.append((self._menus[name], action))

    def _theme_actions(self) -> list[QAction]:
        group = QActionGroup(self)
        for name in THEMES:
            action = make_action(
                self, f"{name.title()} Theme", lambda _, to=name: self._use(to), checkable=True
            )
            group.addAction(action).setChecked(name == theme().name)
        return group.actions()

    def _use(self, name: str) -> None:
        self._window.settings.setValue("theme", name)
        theme().apply(name)

    def _fill_recent(self) -> None:
        self._recent.clear()
        for address in recent_games(self._window.settings):
            action = make_action(self._recent, menu_text(address), lambda to=address: self._window.open(to))
            self._recent.addAction(action)

    def _choose_folder(self) -> None:
        choose_paths(self._window, "Open a Game Folder", FOLDER, lambda paths: self._window.open(paths[0]))

    def _choose_file(self) -> None:
        choose_paths(
            self._window,
            "Open a File or Zip",
            ONE_FILE,
            lambda paths: self._window.open(paths[0]),
            offered=ASSETS,
        )

    def _choose_url(self) -> None:
        ask_text(self._window, "Open URL", "The address of a served assets folder:", "", self._window.open)

    def _find_command(self) -> None:
        from asset_studio.ui.command_finder import CommandFinder

        CommandFinder(self._window.menuBar(), self._window).open()

    def _show_keys(self) -> None:
        from asset_studio.ui.key_sheet import KeySheet

        KeySheet(self._window).open()

    def _about(self) -> None:
        about = f"Asset Studio {__version__}\nFree software under the MIT licence."
        text = f"{about}\n\nErrors are logged in {log_folder()}"
        message_box(self._window, "About Asset Studio", text, "information-outline", "accent").open()
