"""The Recipe tab, and the commands that lead to it. Its contents are made when they are first wanted."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from asset_studio.core.text import listing, printable
from asset_studio.repair.registry import choices
from asset_studio.targets.verdict import Asset
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.recipes.drafts import RecipeDrafts
from asset_studio.ui.recipes.keeper import DraftKeeper
from asset_studio.ui.widgets.basic import make_action, set_keywords
from asset_studio.ui.widgets.dialogs import ask
from asset_studio.ui.widgets.steps.menu import StepMenu, repair_for
from asset_studio.ui.widgets.tab_content import TabContent
from asset_studio.ui.workspace import Workspace

if TYPE_CHECKING:
    from asset_studio.ui.recipes.page import RecipePage

_TITLE = "Recipe"
_APPLY = "Apply the Changes"


class RecipeTab(TabContent):
    """Holds the Recipe tab's page, offers each step as a command, and guards what is not applied."""

    title = _TITLE

    def __init__(self, workspace: Workspace, controller: PreviewController) -> None:
        super().__init__()
        self._workspace, self._project, self._controller = workspace, workspace.project, controller
        self._writable = self._project.location.assets_folder is not None
        self._made: RecipePage | None = None
        self._offered = ""
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self.footer = QWidget()
        """Holds Apply and Revert. It goes under the inspector, since any panel may change a step."""
        self._below = QVBoxLayout(self.footer)
        self._below.setContentsMargins(0, 0, 0, 0)
        self.drafts = RecipeDrafts(workspace, self)
        DraftKeeper(workspace, controller, self.drafts, lambda: self.page)
        self.menu = StepMenu("Add Step", self.add_step, self)
        # Narrowed only while it is open, so that the command finder knows every step.
        self.menu.aboutToShow.connect(self._narrow_menu)
        self.menu.aboutToHide.connect(self.menu.offer_all)
        self.menu.menuAction().setEnabled(self._writable)
        self.show_action = make_action(self, "Edit Recipe", self._bring_up, "playlist-edit", "Ctrl+E")
        set_keywords(self.show_action, "steps source")
        self.show_action.setEnabled(self._writable)
        for action in (self.show_action, self.menu.menuAction()):
            workspace.commands.add("Asset", action)
        workspace.step_requested.connect(self.add_step)

    @cached_property
    def page(self) -> "RecipePage":
        from asset_studio.ui.recipes.page import RecipePage

        page = self._made = RecipePage(self._workspace, self._controller, self.drafts)
        self._column.addWidget(page)
        self._below.addWidget(page.footer)
        page.show()
        page.drafts.changed.connect(self.mark)
        self._controller.changed.connect(self.mark)
        return page

    @property
    def applies(self) -> bool:
        return self._writable and self._has_steps(self._controller.asset)

    @property
    def busy(self) -> bool:
        return self._made is not None and self._made.busy

    @property
    def unapplied(self) -> list[str]:
        return self.drafts.names

    def add_step(self, code: str) -> None:
        repair, selection = repair_for(code), self._workspace.selection
        suited = [each.name for each in self._selected() if repair.suits(each.kind, self._project.target)]
        if not suited:
            kinds = " or ".join(repair.kinds)
            in_vain = any(each.kind in repair.kinds for each in self._selected())
            self._workspace.notify("This engine has no use for it" if in_vain else f"Select a {kinds} first")
            return
        selection.select(selection.names, selection.current if selection.current in suited else suited[0])
        self._controller.follow_selection()
        self.wanted.emit()
        self.page.add_step(code)

    def confirm_close(self, then: Callable[[], object]) -> None:
        """Calls `then`, unless the user would rather keep what is not applied."""
        if not self.unapplied:
            then()
            return
        text = f"{_not_applied(self.unapplied)} Apply them before the game is closed?"
        ask(self.window(), _TITLE, text, {"Apply": lambda: self.page.applier.apply(then), "Discard": then})

    def showEvent(self, event: QShowEvent) -> None:
        _ = self.page
        self.mark()

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.mark()

    def _has_steps(self, asset: Asset | None) -> bool:
        return asset is not None and not asset.ignored and bool(choices(asset.kind, self._project.target))

    def _selected(self) -> list[Asset]:
        return [each for each in self._workspace.selected_assets if not each.ignored]

    def _bring_up(self) -> None:
        if any(map(self._has_steps, self._selected())):
            self.wanted.emit()
            self.page.steps.add_button.setFocus()
        else:
            self._workspace.notify("Select a mesh, a sound or a picture first")

    def _narrow_menu(self) -> None:
        if kinds := {each.kind for each in self._selected() if self._has_steps(each)}:
            self.menu.offer_for(kinds, self._project.target)

    def mark(self) -> None:
        """A banner stands in for the Apply button, while the inspector is folded away."""
        if self._workspace.closed:
            return
        names = self.unapplied
        self.title = f"{_TITLE}•" if names else _TITLE
        self.retitled.emit()
        out_of_sight = names and (self.footer.parentWidget() or self).visibleRegion().isEmpty()
        text = _not_applied(names) if out_of_sight else ""
        if text != self._offered:
            self._offered = text
            if text:
                self._workspace.offer(text, _APPLY, self.page.applier.apply)
            else:
                self._workspace.withdrawn.emit(_APPLY)


def _not_applied(names: list[str]) -> str:
    return f"The changes to the steps of {printable(listing(names))} are not applied yet."
