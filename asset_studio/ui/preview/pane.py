"""The centre of the window. It shows the page that suits what is being previewed."""

from collections.abc import Sequence
from functools import cached_property

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QGridLayout, QStackedWidget, QVBoxLayout, QWidget

from asset_studio.jobs.preview.previews import (
    ImagePreview,
    MeshPreview,
    PackPreview,
    Preview,
    SkyPreview,
    SoundPreview,
    TextPreview,
)
from asset_studio.jobs.preview.sound_player import SoundPlayer
from asset_studio.jobs.workers.pool import give_memory_back
from asset_studio.ui.preview.draw_ahead import DrawAhead
from asset_studio.ui.preview.image_page import ImagePage
from asset_studio.ui.preview.mesh_page import MeshPage
from asset_studio.ui.preview.message_page import MessagePage
from asset_studio.ui.preview.play_keys import PlayKeys
from asset_studio.ui.preview.sky_page import SkyPage
from asset_studio.ui.preview.sockets.tool import PropTool
from asset_studio.ui.preview.text_page import TextPage
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.basic import make_action, paint_now, tab_before
from asset_studio.ui.widgets.child_windows import hold_opengl
from asset_studio.ui.widgets.viewers.canvas import has_opengl, load_renderer
from asset_studio.ui.widgets.viewers.notice import Notice
from asset_studio.ui.widgets.viewers.page import PreviewPage
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.widgets.viewers.sound_page import SoundPage
from asset_studio.ui.widgets.viewers.viewport import MARGIN
from asset_studio.ui.wording import explanation
from asset_studio.ui.workspace import Workspace

_BELOW_THE_BAR = 44
_LULL_MS = 1500


class PreviewPane(QWidget):
    """Shows the page that suits what is being previewed."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self._workspace = workspace
        self._clip_to_play: str | None = None
        workspace.selection.changed.connect(self._preload, Qt.ConnectionType.SingleShotConnection)
        self.controller = PreviewController(workspace, self)
        self.playback = Playback(self)
        self.player = SoundPlayer()
        self._lull = QTimer(self, singleShot=True, interval=_LULL_MS)
        self._lull.timeout.connect(lambda: workspace.tasks.run(give_memory_back, lambda _: None))
        self.controller.changed.connect(lambda: self._lull.start())
        self.notice = Notice("history", "Show It as It Is")
        self.notice.button.clicked.connect(self.controller.drop_old)
        self._pages = QStackedWidget()
        self.message_page = MessagePage(self.controller)
        # Made now, and the others on first use: a window that gains its first GL surface is made anew.
        self.mesh_page = MeshPage(workspace, self.controller, self.playback)
        self.props = PropTool(workspace, self.controller, self.playback)
        self.draw_ahead = DrawAhead(workspace, self.controller.read_ahead, self.mesh_page)
        self.page: PreviewPage = self.message_page
        self._pages.addWidget(self.message_page)
        self._pages.addWidget(self.mesh_page)
        # The notice floats, so that the picture does not jump each time a file is saved.
        floating = QVBoxLayout()
        floating.setContentsMargins(MARGIN, _BELOW_THE_BAR, MARGIN, 0)
        floating.addWidget(self.notice)
        floating.addStretch()
        content = QWidget()
        layout = QGridLayout(content)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._pages, 0, 0)
        layout.addLayout(floating, 0, 0)
        hold_opengl(self, content)

        self._add_commands()
        workspace.closing.connect(PlayKeys(self, self.play_action, self.stop_action).shutdown)
        self.controller.changed.connect(self._show)
        self.playback.clips_changed.connect(self._enable_playing)
        self.controller.damage_changed.connect(self._mark_old)
        workspace.listen(workspace.project.target_changed, self._follow_target)
        self.mesh_page.leave()
        self._follow_target()
        self._show(again=False)

    @cached_property
    def sky_page(self) -> SkyPage:
        page = SkyPage(self._workspace.project)

        def mark() -> None:
            page.viewport.set_captions(["Not applied yet"] * self.controller.shows_unapplied)

        for signal in (self.controller.changed, self.controller.draft_dropped):
            signal.connect(mark)
        mark()
        return page

    @cached_property
    def sound_page(self) -> SoundPage:
        page = SoundPage(self.player, self._workspace.settings)
        page.range_dragged.connect(self.controller.range_dragged)
        self.controller.range_changed.connect(lambda: page.set_range(self.controller.sound_range))
        return page

    @cached_property
    def image_page(self) -> ImagePage:
        return ImagePage(self._use_as_sky)

    @cached_property
    def text_page(self) -> TextPage:
        return TextPage()

    @property
    def busy(self) -> bool:
        """Whether the picture is still on its way. A playing clip does not count."""
        return self.controller.loading or self.page.busy

    def play_clip(self, name: str) -> None:
        """Of the selected mesh, once it has loaded."""
        self._clip_to_play = name
        self._play_waiting_clip()

    def set_sky(self, name: str | None) -> None:
        """The backdrop of meshes. None is the neutral studio."""
        self.mesh_page.backdrop.choose(name)

    def shutdown(self) -> None:
        self.controller.shutdown()
        for page in self._pages.findChildren(PreviewPage):
            page.shutdown()

    def _use_as_sky(self) -> None:
        if self.controller.item:
            self._workspace.notify("Import it first: meshes stand only under the game's own skies.")
            return
        self.set_sky(self.controller.name)
        self._workspace.notify("Meshes now stand under this sky.")

    def _preload(self) -> None:
        """Beside the first file, and not before it: the window should open without waiting for OpenGL."""
        if has_opengl():
            self._workspace.tasks.run(load_renderer, lambda _: None)

    def _page_for(self, preview: Preview | None) -> PreviewPage:
        match preview:
            case MeshPreview():
                return self.mesh_page
            case PackPreview() if preview.meshes or preview.sky:
                return self.mesh_page
            case SkyPreview():
                return self.sky_page
            case SoundPreview():
                return self.sound_page
            case ImagePreview():
                return self.image_page
            case TextPreview():
                return self.text_page
            case _:
                return self.message_page

    def _show(self, again: bool) -> None:
        page = self._page_for(self.controller.preview)
        if page is not self.page:
            if self._pages.indexOf(page) < 0:
                self._pages.addWidget(page)
                tab_before(page, self.mesh_page)
            self._pages.setCurrentWidget(page)
            self.page.leave()
            self.page, again = page, False
        page.show_preview(self.controller.preview, again)
        self._enable_playing()
        self._play_waiting_clip()
        if page is self.mesh_page and page.busy and not again:
            paint_now(self)  # the inspector hears of it next, and takes as long as the picture

    def _enable_playing(self) -> None:
        for action in (self.play_action, self.stop_action):
            action.setEnabled(self.page.can_play)

    def _play_waiting_clip(self) -> None:
        if self._clip_to_play is None or self.controller.loading:
            return
        name, self._clip_to_play = self._clip_to_play, None
        if clip := next((each for each in self.playback.clips if each.name == name), None):
            self.playback.choose(clip)
            self.playback.play()
            self.mesh_page.viewport.refit()

    def _mark_old(self) -> None:
        damage = self.controller.damage
        self.notice.say(f"Old preview: the file no longer reads. {explanation(damage)}" if damage else "")

    def _follow_target(self) -> None:
        self.primitives_action.setEnabled(bool(self._workspace.project.target.naming.builtins))

    def _add_commands(self) -> None:
        self.play_action = make_action(
            self, "Play or Pause", lambda: self.page.toggle_play(), "play", "Space"
        )
        self.stop_action = make_action(self, "Stop", lambda: self.page.stop(), "stop", "Esc")
        self.primitives_action = make_action(
            self, "The Engine's Primitives", self.controller.show_primitives, "shape-outline"
        )
        page, transport = self.mesh_page, self.mesh_page.strip.transport
        menus = (page.display.overlay_menu, page.display.shading_menu, page.display.light_menu)
        self._add_groups(
            "View",
            [*page.display.modes.values(), *(menu.menuAction() for menu in menus), self.primitives_action],
            [*page.viewport.camera_actions, page.frame_node_action],
        )
        self._add_groups(
            "Playback",
            [self.play_action, self.stop_action, transport.loop_action],
            transport.step_actions,
            [transport.bind_pose, transport.second_action, page.grid.action, page.strip.curves_action],
            [page.strip.trim.action, page.strip.root_path.action],
            page.fades.actions,
        )

    def _add_groups(self, menu: str, *groups: Sequence[QAction]) -> None:
        for group in groups:
            self._workspace.commands.separate(menu)
            for action in group:
                self._workspace.commands.add(menu, action)
