"""The main window: it holds one game's view, and swaps it for another's."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDragMoveEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow

from asset_studio.formats.table import readable_kind
from asset_studio.project.opening import Opening, open_game, open_sample
from asset_studio.ui.game_view import GameView
from asset_studio.ui.menus import Menus
from asset_studio.ui.mime import library_keys_from_mime, paths_from_mime
from asset_studio.ui.pack_editor import import_dropped, outside_things
from asset_studio.ui.settings import open_settings, remember_game
from asset_studio.ui.tasks import Tasks
from asset_studio.ui.theme import theme
from asset_studio.ui.widgets.dialogs import ask, show_error
from asset_studio.ui.workspace import Workspace

_FIRST_SIZE = QSize(1440, 900)
_FRAME = QSize(0, 40)


class MainWindow(QMainWindow):
    """Holds one open game's view, and swaps it for another's."""

    def __init__(self, opening: Opening, layout: str | None = None) -> None:
        super().__init__()
        self.settings = open_settings()
        self._tasks = Tasks(self)
        self._tasks.failed.connect(lambda error: show_error(self, error))
        self._may_close = False
        self.setAcceptDrops(True)
        self.resize(_FIRST_SIZE.boundedTo(self.screen().availableSize() - _FRAME))
        if isinstance(geometry := self.settings.value("layout/window"), QByteArray):
            self.restoreGeometry(geometry)
        with theme().applying(str(self.settings.value("theme", "dark"))):
            self.menus = Menus(self)
            self.view = self._show(opening, layout)

    @property
    def workspace(self) -> Workspace:
        return self.view.workspace

    @property
    def busy(self) -> bool:
        return self._tasks.busy or self.view.busy

    def open(self, given: str) -> None:
        self._open(lambda: open_game(given))

    def open_sample(self) -> None:
        self._open(open_sample)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close and (self.workspace.project.packs.dirty or self.view.recipe.unapplied):
            event.ignore()
            self._confirm_close(lambda: self._tasks.post(self.close_now))
            return
        if not self.workspace.closed:
            self.settings.setValue("layout/window", self.saveGeometry())
            self._tasks.shutdown()
            self.view.shutdown()
            self.settings.sync()
        event.accept()

    def close_now(self) -> None:
        """Asks nothing."""
        self._may_close = True
        self.close()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(outside_things(event.mimeData())))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # a move would tell a file manager to delete them
        event.setAccepted(not self._only_slips(event))

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        if paths := paths_from_mime(event.mimeData()):
            event.accept()
            # After the drop has ended, or the program that it came from would hang on our dialog.
            self._tasks.post(lambda: self.take_dropped(paths))
        else:
            event.setAccepted(
                not self._only_slips(event) and import_dropped(self.workspace, event.mimeData(), None)
            )

    def _only_slips(self, event: QDropEvent) -> bool:
        """A tile that is let go within the browser must not be imported."""
        child = self.childAt(event.position().toPoint())
        return bool(
            child and self.view.browser.isAncestorOf(child) and library_keys_from_mime(event.mimeData())
        )

    def take_dropped(self, paths: list[str]) -> None:
        """One folder or zip may as well be another game, or something to look through."""
        location, first = self.workspace.project.location, Path(paths[0])
        if not self.workspace.can_import:
            self.open(paths[0])
        elif len(paths) > 1 or (readable_kind(first.name) and not first.is_dir()):
            self.workspace.bring_requested.emit(paths, None)
        else:
            ask(
                self,
                "Import or Open",
                f"{paths[0]}\n\nImport it into {location.title}, keep it in the library beside every game,"
                f" or open it in place of {location.title}?",
                {
                    "Choose What to Import…": lambda: self.workspace.import_requested.emit(paths),
                    "Import All": lambda: self.workspace.bring_requested.emit(paths, None),
                    "Add to Library": lambda: self.view.add_to_library(paths),
                    "Open": lambda: self.open(paths[0]),
                },
            )

    def _open(self, find: Callable[[], Opening]) -> None:
        # The question comes first, so that reopening this same game reads what was just saved.
        self._confirm_close(lambda: self._tasks.run(find, self._replace, key="open"))

    def _confirm_close(self, then: Callable[[], object]) -> None:
        self.view.recipe.confirm_close(lambda: self.view.saving.confirm_close(then))

    def _replace(self, opening: Opening) -> None:
        self.view.shutdown()
        self.view = self._show(opening)

    def _follow_root(self, workspace: Workspace) -> None:
        """Every panel is built for one root, so the view is made again. Unsaved edits and undo stay."""

        def move() -> None:
            if workspace is self.workspace and not workspace.closed:
                self.view.saving.keep_unsaved()  # an older copy would be offered to the new view
                self._replace(Opening(workspace.project.at_new_root()))
                self.view.saving.keep_unsaved()

        if workspace is self.workspace and not workspace.closed:
            self.view.recipe.confirm_close(lambda: workspace.attempt(move))

    def _show(self, opening: Opening, layout: str | None = None) -> GameView:
        project = opening.project
        workspace = Workspace(project, self.settings)
        if opening.select:
            workspace.workers.start()  # it gets ready while the panels are built
        view = GameView(workspace, self.menus.open_action, self, layout)
        workspace.setParent(view)
        remember_game(self.settings, project.location.address)
        self.menus.show_commands(workspace.commands)
        self.setCentralWidget(view)
        self.setWindowTitle(f"{project.location.title.replace('[*]', '[*][*]')}[*] – Asset Studio")
        self.setWindowModified(project.packs.dirty)
        workspace.listen(project.packs.changed, lambda: self.setWindowModified(project.packs.dirty))
        workspace.listen(project.root_changed, lambda: self._tasks.post(lambda: self._follow_root(workspace)))
        workspace.open_requested.connect(self.open)
        if opening.sky:
            view.preview.set_sky(opening.sky)
        if opening.select:
            workspace.selection.select([opening.select])
        if opening.clip:
            view.preview.play_clip(opening.clip)
        return view
