"""Favourites and tags for a whole selection, of the game and of the library alike."""

from collections import Counter
from collections.abc import Iterable, Sequence

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from asset_studio.core.text import plural, printable
from asset_studio.project import labels
from asset_studio.project.words import clean_tag, fold
from asset_studio.ui.browser.entries import Entries, split
from asset_studio.ui.browser.outline import Entry
from asset_studio.ui.widgets.basic import make_action, set_keywords, text_label
from asset_studio.ui.widgets.dialogs import ok_and_cancel

FOR_LIBRARY = "for_library"
"""The property of an Asset command that applies to the library's items too."""

_Tick = Qt.CheckState


class LabelActions(QObject):
    """The Asset menu's commands for favourites and tags."""

    def __init__(self, entries: Entries, parent: QWidget) -> None:
        super().__init__(parent)
        self._entries, self._parent = entries, parent
        self._workspace = workspace = entries.workspace
        self._library = workspace.library.contents
        self.favourite = make_action(
            self,
            "Add to Favourites",
            lambda: self.toggle_favourite(self._selected()),
            "star-outline",
            "Ctrl+B",
        )
        self.tags = make_action(self, "Tags…", self._ask_tags, "tag-outline", "Ctrl+T")
        set_keywords(self.favourite, "favorite star bookmark")
        for action in (self.favourite, self.tags):
            action.setProperty(FOR_LIBRARY, True)
            workspace.commands.add("Asset", action)
        workspace.selection.changed.connect(self._refresh)
        workspace.listen(workspace.project.recipes.changed, self._refresh)
        workspace.listen(workspace.project.catalogue.rescanned, self._refresh)
        workspace.listen(self._library.document.changed, lambda _: self._refresh())
        self._refresh()

    def toggle_favourite(self, chosen: Sequence[Entry]) -> None:
        """All become favourites, unless all are already."""
        on, (assets, keys) = not self._all_favourites(chosen), split(chosen)
        if assets:
            self._workspace.attempt(lambda: labels.set_favourite(self._workspace.project, assets, on))
        if keys:
            self._workspace.attempt(lambda: self._library.document.set_favourite(keys, on))

    def _selected(self) -> list[Entry]:
        return [*self._workspace.selected_assets, *self._workspace.selection.library_keys]

    def _all_favourites(self, chosen: Iterable[Entry]) -> bool:
        return all(self._entries.labels(each).favourite for each in chosen)

    def _refresh(self) -> None:
        chosen = self._selected()
        for action in (self.favourite, self.tags):
            action.setEnabled(bool(chosen))
        removes = chosen and self._all_favourites(chosen)
        self.favourite.setText("Remove from Favourites" if removes else "Add to Favourites")

    def _ask_tags(self) -> None:
        chosen, project = self._selected(), self._workspace.project
        assets, keys = split(chosen)
        held = Counter(tag for each in assets for tag in labels.labels_of(project, each).tags)
        held.update(tag for key in keys for tag in self._library.tags(key))
        known = {*held, *labels.all_tags(project), *self._library.all_tags()}
        ticks = {
            tag: _Tick.Checked
            if held[tag] == len(chosen)
            else _Tick.PartiallyChecked
            if held[tag]
            else _Tick.Unchecked
            for tag in sorted(known, key=fold)
        }
        what = self._entries.summary(chosen[0]).caption if len(chosen) == 1 else plural(len(chosen), "asset")
        dialog = TagsDialog(self._parent, what, ticks)

        def apply() -> None:
            add, remove = dialog.changes()
            if assets and (add or remove):
                self._workspace.attempt(lambda: labels.change_tags(project, assets, add, remove))
            if keys and (add or remove):
                self._workspace.attempt(lambda: self._library.document.change_tags(keys, add, remove))

        dialog.accepted.connect(apply)
        dialog.open()


class TagsDialog(QDialog):
    """Lets the user tick the tags that there are, and type new ones. A dash is a tag that only some have."""

    def __init__(self, parent: QWidget, what: str, ticks: dict[str, Qt.CheckState]) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Tags")
        self.setMinimumWidth(340)
        self._before = ticks
        self.field = QLineEdit(placeholderText="New tags, with commas between", maxLength=500)
        self.field.setAccessibleName("New tags")
        self.list = QListWidget()
        self.list.setAccessibleName("Tags in use")
        for tag, tick in ticks.items():
            item = QListWidgetItem(printable(tag), self.list)
            item.setCheckState(tick)
            if tick is _Tick.PartiallyChecked:
                item.setFlags(item.flags() | Qt.ItemFlag.ItemIsUserTristate)
        buttons = ok_and_cancel(self)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 16, 16, 12)
        for widget in (text_label(f"Tags for {printable(what)}", wrap=True), self.field, self.list, buttons):
            layout.addWidget(widget)
        self.list.setVisible(bool(ticks))

    def changes(self) -> tuple[list[str], list[str]]:
        """The tags to add, and those to remove. One that is typed takes the spelling that is in use."""
        now = {tag: self.list.item(at).checkState() for at, tag in enumerate(self._before)}
        spelt = {fold(tag): tag for tag in now}
        for typed in filter(None, map(clean_tag, self.field.text().split(","))):
            now[spelt.get(fold(typed), typed)] = _Tick.Checked
        changed = {tag: tick for tag, tick in now.items() if tick is not self._before.get(tag)}
        add, remove = (
            [tag for tag, tick in changed.items() if tick is to] for to in (_Tick.Checked, _Tick.Unchecked)
        )
        return add, remove
