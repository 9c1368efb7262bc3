"""The inspector: the previewed asset's name, verdict and findings, over tabs of what it holds."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import (
    QStackedLayout,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from asset_studio.ui.gzip_sizes import GzipSizes
from asset_studio.ui.inspector.clips import ClipList
from asset_studio.ui.inspector.credit import CreditFacts
from asset_studio.ui.inspector.details import DetailsTable
from asset_studio.ui.inspector.facts import details, item_details
from asset_studio.ui.inspector.header import InspectorHeader
from asset_studio.ui.inspector.library_header import LibraryHeader
from asset_studio.ui.inspector.materials import MaterialList
from asset_studio.ui.inspector.node_page import NodePage
from asset_studio.ui.inspector.used_by import UsedBy
from asset_studio.ui.preview_controller import PreviewController
from asset_studio.ui.widgets.basic import EmptyState, set_role
from asset_studio.ui.widgets.report import ReportView, scrolled
from asset_studio.ui.widgets.tab_content import TabContent
from asset_studio.ui.widgets.viewers.playback import Playback
from asset_studio.ui.workspace import Workspace

_TAB_PADDING = 20
_ROOM_FOR_BOTH = 900


class InspectorPanel(QWidget):
    """Shows the previewed asset's verdict, findings and contents."""

    def __init__(self, workspace: Workspace, controller: PreviewController, playback: Playback) -> None:
        super().__init__()
        self.setAccessibleName("Inspector")
        self._workspace, self._project, self._controller = workspace, workspace.project, controller
        self.header = InspectorHeader(workspace, controller)
        self.library_header = LibraryHeader(workspace, controller)
        self.report = ReportView(self._project.target)
        self.report.setContentsMargins(12, 8, 4, 4)
        self.report_tab = scrolled(self.report, "What an import would do")
        self.clips = ClipList(workspace, self._controller, playback)
        self.nodes = NodePage(workspace, self._controller, playback)
        self.materials = MaterialList(self._controller)
        self.details = DetailsTable()
        self.credit = CreditFacts(workspace, controller, self)
        self.credit.changed.connect(self._write_credit)
        self.details.anchorClicked.connect(self.credit.action.trigger)
        self.gzipped = GzipSizes(self.details, workspace, self._write)
        self.used_by = UsedBy(workspace, self._controller)
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.setAccessibleName("What the asset holds")
        self.tabs.tabBar().setAccessibleName("Inspector tabs")
        self.tabs.setMinimumHeight(36)
        self.tabs.addTab(self.clips, "Clips")
        self.tabs.addTab(self.details, "Details")
        self.tabs.addTab(self.nodes, "Nodes")
        self.tabs.addTab(self.materials, "Materials")
        self.tabs.addTab(self.used_by, "Used by")
        self.tabs.insertTab(2, self.report_tab, "Import")
        self.tabs.tabBar().setExpanding(False)
        self._editing: TabContent | None = None
        self._preferred_tab: QWidget | None = self.clips
        self._preferred_for_items: QWidget | None = self.report_tab
        self._arranging = False
        self._worked_on: str | None = None
        """The asset for which the user last turned to a tab, or changed a step."""
        self.tabs.tabBarClicked.connect(self._note_work)
        self.tabs.currentChanged.connect(self._remember_tab)
        self.tabs.currentChanged.connect(self._write_credit)
        self._lay_out()

        self._controller.changed.connect(self._on_controller_changed)
        self._controller.after_changed.connect(self._write)
        self._controller.node_changed.connect(self._reveal_node)
        workspace.listen(self._project.catalogue.judged, self._on_judged)
        self._on_controller_changed()

    def add_editing_tab(self, tab: TabContent) -> None:
        """It comes second, and is on offer while it applies."""
        self._editing = tab
        self._arranging = True
        self.tabs.insertTab(1, tab, tab.title)
        tab.retitled.connect(lambda: self.tabs.setTabText(self.tabs.indexOf(tab), tab.title))
        tab.wanted.connect(lambda: self._bring_up(tab))
        self._on_controller_changed()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._share_room()
        self._fit_tabs()

    def _share_room(self) -> None:
        """In a low panel, the findings give way to the tabs that edit, but not before they were seen."""
        is_editing = self.tabs.currentWidget() in (self._editing, self.nodes)
        is_editing &= self._worked_on == self._controller.name
        self.header.set_room(self.height())
        self.header.set_brief(is_editing and self.height() < _ROOM_FOR_BOTH)

    def _note_work(self) -> None:
        self._worked_on = self._controller.name
        self._share_room()

    def _bring_up(self, tab: QWidget) -> None:
        self._preferred_tab, self._worked_on = tab, self._controller.name
        self._on_controller_changed()

    def _lay_out(self) -> None:
        body = QWidget()
        column = QVBoxLayout(body)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.header)
        column.addWidget(self.library_header)
        column.addWidget(self.tabs, 1)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(
            EmptyState(
                "information-outline", "Inspector", "Select an asset to see what the engine makes of it."
            )
        )
        self._pages.addWidget(body)

    def _on_controller_changed(self) -> None:
        mesh, name = self._controller.mesh, self._controller.name
        model = mesh.authored.model if mesh and mesh.authored else None
        self._pages.setCurrentIndex(int(name is not None))
        is_item = self._controller.item is not None
        self.header.setVisible(not is_item)
        self.library_header.setVisible(is_item)
        self._write()
        wanted: dict[QWidget, bool] = {
            self.clips: bool(model and (model.animations or self.clips.lists_dropped)),
            self.details: bool(self.details.facts) or self._controller.is_group,
            self.report_tab: is_item,
            # An import may renumber the nodes, and that tab hides and morphs both sides by number.
            self.nodes: bool(model) and not is_item,
            self.materials: bool(model and model.materials),
            self.used_by: not (self._controller.is_group or is_item),
        }
        if self._editing:
            wanted[self._editing] = self._editing.applies
        self._arranging = True
        for tab, visible in wanted.items():
            self.tabs.setTabVisible(self.tabs.indexOf(tab), visible)
        preferred = self._preferred_for_items if is_item else self._preferred_tab
        if first := next((tab for tab in (preferred, *wanted) if tab and wanted[tab]), None):
            self.tabs.setCurrentWidget(first)
        self._arranging = False
        if self._controller.is_draft:
            self._worked_on = name
        self._share_room()
        self._fit_tabs()

    def _fit_tabs(self) -> None:
        bar = self.tabs.tabBar()
        texts = [bar.tabText(at) for at in range(bar.count()) if bar.isTabVisible(at)]
        wanted = sum(bar.fontMetrics().horizontalAdvance(text) + _TAB_PADDING for text in texts)
        set_role(bar, "tight" if wanted > self.width() else None)
        bar.setExpanding(wanted > self.width())
        bar.setIconSize(bar.iconSize())  # nothing else makes it measure its tabs again

    def _remember_tab(self) -> None:
        if not self._arranging and self._controller.item:
            self._preferred_for_items = self.tabs.currentWidget()
        elif not self._arranging:
            self._preferred_tab, self._worked_on = self.tabs.currentWidget(), self._controller.name
        self._share_room()

    def _reveal_node(self) -> None:
        if self._controller.node is not None and self.tabs.isTabVisible(self.tabs.indexOf(self.nodes)):
            self.tabs.setCurrentWidget(self.nodes)

    def _on_judged(self, names: frozenset[str]) -> None:
        if self._controller.name in names:
            self._write()

    def _write_credit(self) -> None:
        """Only while it is seen, since it reads the file."""
        is_seen = self.tabs.currentWidget() is self.details
        self.details.set_credit(self.credit.facts() if is_seen else [], self.credit.action.isEnabled())

    def _write(self) -> None:
        self._write_credit()
        name, preview, asset = self._controller.name, self._controller.preview, self._controller.asset
        if name is None:
            return
        if item := self._controller.item:
            library, after = self._workspace.library.contents, self._controller.after
            kit = library.kit(item.kit)
            self.details.set_facts(item_details(item, kit.name if kit else "", library.tags(name), preview))
            if after is None or isinstance(after, Exception):
                self.report.clear()
            else:
                self.report.show_account(after.outcome)
            return
        group = self._controller.is_group
        verdict = None if group else self._project.catalogue.verdict(name)
        gzipped = self.gzipped.total(verdict.files) if verdict else None
        self.details.set_facts(details(preview, asset, verdict, self._project.target.name, gzipped))
