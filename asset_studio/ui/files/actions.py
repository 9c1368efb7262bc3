"""What can be done to the files of the selected assets."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QGuiApplication, QKeySequence
from PySide6.QtWidgets import QWidget

from asset_studio.core.errors import AssetError
from asset_studio.core.text import plural, printable
from asset_studio.project.source.code import code_language, lines_naming_pack
from asset_studio.project.source.findings import Mention
from asset_studio.project.source.usage import FileUsage, usage_of
from asset_studio.project.store import file_actions as files
from asset_studio.project.store.originals import FileEdit
from asset_studio.targets.verdict import Asset, Kind
from asset_studio.ui.desktop import open_with_default_app, show_in_file_manager
from asset_studio.ui.file_changes import change_files
from asset_studio.ui.files.layout_offer import LayoutOffer
from asset_studio.ui.files.restore import Restore
from asset_studio.ui.widgets.basic import make_action
from asset_studio.ui.widgets.dialogs import ask, ask_text
from asset_studio.ui.widgets.lists import lines, show_list
from asset_studio.ui.workspace import Workspace


class FileActions(QObject):
    """The Asset menu's commands for files: rename, delete, copy the name, show and open."""

    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self._workspace = workspace
        self._project = workspace.project
        self._parent = parent
        on_mac = sys.platform == "darwin"
        self.rename_action = make_action(
            self, "Rename…", self.rename, "rename-outline", ["F2", "Return"] if on_mac else "F2"
        )
        self.delete_action = make_action(
            self, "Delete", self.delete, "delete-outline", ["Del", "Ctrl+Backspace"] if on_mac else "Del"
        )
        self.copy_action = make_action(
            self, "Copy Name", self.copy_names, "content-copy", QKeySequence.StandardKey.Copy
        )
        self.show_action = make_action(
            self,
            "Show in File Manager",
            lambda: self._hand_over(show_in_file_manager),
            "folder-search-outline",
        )
        self.open_action = make_action(
            self, "Open in Default App", lambda: self._hand_over(open_with_default_app), "open-in-new"
        )
        self.keyed = [self.rename_action, self.delete_action, self.copy_action]
        """Their keys work only in the panels that they are added to: in a pack, Del removes an entry."""
        for action in self.keyed:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        for action in (*self.keyed, self.show_action, self.open_action):
            workspace.commands.add("Asset", action)
        self.layout_offer = LayoutOffer(workspace, self)
        self.restore = Restore(workspace, parent)
        workspace.pack_renamed.connect(self._on_pack_renamed)
        workspace.selection.changed.connect(self._refresh)
        workspace.listen(self._project.catalogue.rescanned, self._refresh)
        workspace.listen(self._project.store.left_alone, self._tell_left_alone)
        self._refresh()

    def rename(self) -> None:
        asset = self._current()
        if asset is None or not self._workspace.attempt(self._project.store.check_writable):
            return
        if error := self._project.packs.error:
            cause = f"nothing can be renamed while the packs cannot follow: {error.cause}"
            self._workspace.report(AssetError(error.code, cause, error.remedy, error.path))
            return
        label = f"New name for {printable(asset.name)}"
        if users := files.dependents(self._project, [asset]):
            label += f"\n{plural(len(users), 'model names', 'models name')} this file, and will lose it."
        ask_text(
            self._parent,
            "Rename",
            label,
            files.stem_of(asset),
            lambda stem: self._rename(asset, stem),
            lambda stem: files.rename_fault(self._project, asset, stem),
        )

    def delete(self) -> None:
        assets = self._workspace.selected_assets
        if assets and self._workspace.attempt(self._project.store.check_writable):
            # Only a picture or a plain file is worth reading the models that are not judged yet.
            waits = all(asset.kind not in (Kind.IMAGE, Kind.FILE) for asset in assets)
            read = partial(usage_of, self._project, waits)
            self._workspace.tasks.run(read, partial(self._confirm_delete, assets), key=(self, "delete"))

    def _confirm_delete(self, assets: Sequence[Asset], usage: FileUsage) -> None:
        """Asks only where something else names the files: Undo brings them back."""
        state = self._project.packs.state
        packs = list(dict.fromkeys(pack for asset in assets for pack in state.holders(asset.name)))
        users = [*usage.owners_of(assets), *files.made_from(self._project, assets)]
        code = usage.lines_of(assets)
        if not packs and not users and not code:
            self._delete(assets, unpack=False)
            return
        what = printable(assets[0].name) if len(assets) == 1 else plural(len(assets), "asset")
        by_title: dict[str, Sequence[object]] = {
            "In packs": packs,
            "Used by": users,
            "Named in the code": [each for each in code if each.exact],
            "The code may build the name": [each for each in code if not each.exact],
        }
        uses = [f"{title}:\n{lines(names)}" for title, names in by_title.items() if names]
        buttons = {"Delete and Remove from Packs": lambda: self._delete(assets, unpack=True)} if packs else {}
        buttons["Delete Only" if packs else "Delete"] = lambda: self._delete(assets, unpack=False)
        ask(self._parent, "Delete", "\n\n".join((f"Delete {what}? Undo brings it back.", *uses)), buttons)

    def copy_names(self) -> None:
        if names := self._workspace.selection.names:
            QGuiApplication.clipboard().setText("\n".join(names))
            self._workspace.notify(
                f"Copied {printable(names[0]) if len(names) == 1 else plural(len(names), 'name')}"
            )

    def _current(self) -> Asset | None:
        return self._project.catalogue.get(self._workspace.selection.current or "")

    def _refresh(self) -> None:
        current = self._current()
        self.rename_action.setEnabled(current is not None)
        self.delete_action.setEnabled(bool(self._workspace.selected_assets))
        self.copy_action.setEnabled(bool(self._workspace.selection.names))
        for action in (self.show_action, self.open_action):
            action.setEnabled(current is not None and self._project.location.assets_folder is not None)

    def _hand_over(self, hand: Callable[[Workspace, Path], None]) -> None:
        if (asset := self._current()) and (folder := self._project.location.assets_folder):
            hand(self._workspace, folder / asset.path)

    def _rename(self, asset: Asset, stem: str) -> None:
        if stem == files.stem_of(asset):
            return
        project, new = self._project, files.renamed(asset, stem)

        def finish(staged: tuple[FileEdit, FileUsage]) -> None:
            edit, usage = staged
            if change_files(self._workspace, edit.label, edit, [new.name]):
                self._workspace.notify(f"Renamed {printable(asset.name)} to {printable(new.name)}")
                self._tell_of_lines(asset.name, usage.lines_of([asset]))

        snapshot = project.snapshot()
        self._workspace.tasks.run(
            lambda: (files.stage_rename(project, asset, stem), usage_of(snapshot, True)), finish
        )

    def _on_pack_renamed(self, old: str) -> None:
        self._workspace.tasks.run(
            lambda: list(lines_naming_pack(self._project, old)), partial(self._tell_of_lines, old)
        )

    def _tell_of_lines(self, name: str, mentions: Sequence[Mention]) -> None:
        if mentions:
            code = "Roc" if code_language(self._project) == "roc" else "code"
            verbs = (
                ("still names", "still name")
                if all(each.exact for each in mentions)
                else ("may still name",) * 2
            )
            count = plural(len(mentions), f"line of {code} {verbs[0]}", f"lines of {code} {verbs[1]}")
            show_list(self._parent, "Renamed", f'{count} "{printable(name)}":', mentions)

    def _delete(self, assets: Sequence[Asset], unpack: bool) -> None:
        project = self._project

        def finish(edit: FileEdit) -> None:
            if change_files(self._workspace, edit.label, edit, ()):
                self._workspace.notify(
                    f"Deleted {printable(edit.label.partition(' ')[2])}. Undo brings it back."
                )

        self._workspace.tasks.run(lambda: files.stage_delete(project, assets, unpack), finish)

    def _tell_left_alone(self, errors: Sequence[AssetError]) -> None:
        text = "Not everything was put back."
        if any(error.code in ("changed", "missing") for error in errors):
            text += (
                " Once the later change is undone or moved away, Edit > Restore Originals finishes an undo."
            )
        show_list(self._parent, "Files Left Alone", text, errors)
