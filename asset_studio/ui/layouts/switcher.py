"""The commands that switch layouts, and that show, hide and enlarge panels."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QMenu

from asset_studio.ui.layouts.area import PanelArea
from asset_studio.ui.layouts.memory import CHOSEN_KEY, LayoutState, read_state, write_state
from asset_studio.ui.layouts.table import BROWSE, LAYOUTS, STUDIO, Panel, WindowLayout
from asset_studio.ui.widgets.basic import make_action, set_keywords
from asset_studio.ui.workspace import Workspace


class LayoutSwitcher(QObject):
    """Offers the layouts and the panels as commands, and remembers what the user makes of each layout."""

    leaving = Signal(object)
    """The state of the layout on show, for panels to note what they keep in it."""
    entering = Signal(object, object)
    """A layout and its state, before the panels are placed."""

    def __init__(self, workspace: Workspace, area: PanelArea) -> None:
        super().__init__(area)
        self._workspace, self._settings, self._area = workspace, workspace.settings, area
        self._states: dict[str, LayoutState] = {}
        group = QActionGroup(self)
        self.layout_actions = {name: group.addAction(self._action_of(each)) for name, each in LAYOUTS.items()}
        self.panel_actions = {
            each: make_action(self, each.title(), partial(self._toggle, each), checkable=True)
            for each in sorted(area.frames, key=lambda each: each is not Panel.PLACES)
        }
        self.fill_menu = QMenu("Fill the Window With", area)
        self._fill_actions = {
            each: make_action(self, each.title(), partial(self._fill_with, each))
            for each in self.panel_actions
        }
        self.fill_menu.addActions(list(self._fill_actions.values()))
        self.fill_action = make_action(
            self, "Fill the Window with This Panel", self._fill, "arrow-expand", ["Ctrl+Space", "F11"], True
        )
        set_keywords(self.fill_action, "maximise maximize enlarge full screen")
        self._add_commands()
        area.arranged.connect(self._refresh)

    @property
    def current(self) -> WindowLayout:
        return self._area.window_layout

    def start(self, name: str | None) -> None:
        """With none named: Browse for what is no game, else the one that the user last chose for a game."""
        if name is None:
            is_game = self._workspace.project.location.is_game
            name = str(self._settings.value(CHOSEN_KEY)) if is_game else BROWSE.name
        self._enter(LAYOUTS.get(name, STUDIO))

    def choose(self, name: str) -> None:
        if self._workspace.project.location.is_game:
            self._settings.setValue(CHOSEN_KEY, name)
        self.save()
        self._enter(LAYOUTS[name])

    def reset(self) -> None:
        self._states[self.current.name] = LayoutState()
        self._enter(self.current)

    def save(self) -> None:
        self.leaving.emit(self._area.state)
        write_state(self._settings, self.current, self._area.state)

    def _enter(self, layout: WindowLayout) -> None:
        if layout.name not in self._states:
            self._states[layout.name] = read_state(self._settings, layout)
        self.entering.emit(layout, self._states[layout.name])
        self._area.use(layout, self._states[layout.name])

    def _action_of(self, layout: WindowLayout) -> QAction:
        title = layout.name.title()
        action = make_action(
            self, f"{title} Layout", lambda _: self.choose(layout.name), layout.icon, layout.key, True
        )
        action.setIconText(title)
        action.setToolTip(f"{title}: {layout.purpose.lower()} ({layout.key})")
        return action

    def _add_commands(self) -> None:
        area, commands = self._area, self._workspace.commands
        layouts, panels, going = (QMenu(title, area) for title in ("Layout", "Panels", "Go to a Panel"))
        layouts.addActions(list(self.layout_actions.values()))
        layouts.addSeparator()
        layouts.addAction(make_action(self, "Reset Layout", self.reset))
        panels.addActions(list(self.panel_actions.values()))
        panels.addSeparator()
        hide = make_action(self, "Hide This Panel", lambda: area.put_away(area.in_use), shortcut="Ctrl+W")
        panels.addActions([hide, self.fill_action, self.fill_menu.menuAction()])
        self._go_actions = {
            each: make_action(self, f"Go to {each.title()}", partial(area.go_to, each), shortcut=f"Alt+{at}")
            for at, each in enumerate(Panel, 1)
        }
        going.addActions(list(self._go_actions.values()))
        for menu in (layouts, panels, going):
            commands.add("View", menu.menuAction())

    def _toggle(self, panel: Panel, shown: bool) -> None:
        if shown:
            self._area.reveal(panel)
        else:
            self._area.put_away(panel)

    def _fill(self, filled: bool) -> None:
        self._area.fill_with(self._area.in_use if filled else None)

    def _fill_with(self, panel: Panel) -> None:
        self._area.fill_with(panel)
        self._area.go_to(panel)

    def _refresh(self) -> None:
        area = self._area
        self.layout_actions[self.current.name].setChecked(True)
        self.fill_action.setChecked(area.filling is not None)
        for panel, action in self.panel_actions.items():
            action.setChecked(shown := panel in area.in_sight)
            keys = "Ctrl+W while in it" if shown else self._go_actions[panel].shortcut().toString()
            action.setToolTip(f"{'Hide' if shown else 'Show'} the {panel.title()} panel ({keys})")
            for each in (action, self._fill_actions[panel], self._go_actions[panel]):
                each.setVisible(panel in area.panels)
