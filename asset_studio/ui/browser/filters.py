"""The chips under the search field, and the menu that holds every filter. Both only edit the search text."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QSizePolicy, QToolButton, QWidget

from asset_studio.core.text import printable
from asset_studio.project.labels import all_tags
from asset_studio.project.project import Project
from asset_studio.project.query import has_term, quote, toggle_term
from asset_studio.targets.verdict import Kind, Scan
from asset_studio.ui.browser.outline import KIND_TITLES
from asset_studio.ui.theme import icon
from asset_studio.ui.widgets.basic import menu_text
from asset_studio.ui.widgets.tile_painter import KIND_ICONS
from asset_studio.ui.workspace import Workspace

_STATES = {
    "is:failing": "Failing",
    "is:looks-wrong": "Looks wrong",
    "is:unused": "Unused",
    "is:skinned": "Skinned",
    "is:fine": "Fine",
    "is:notes": "With notes",
    "is:duplicate": "Duplicate",
    "is:animated": "Animated",
    "is:favourite": "Favourite",
    "is:stale": "Stale",
    "is:ignored": "Ignored",
}
_LIBRARY_STATES = ("is:animated", "is:skinned", "is:favourite", "is:fine", "is:looks-wrong", "is:failing")
_FIGURES = {
    "height<0.5m": "Under half a metre high",
    "height>3m": "Over 3 metres high",
    "tris>5000": "Over 5,000 triangles",
    "joints>64": "Over 64 joints",
    "size>1mb": "Over 1 MB",
}
_CHIP_KINDS = (Kind.MESH, Kind.SKY, Kind.SOUND, Kind.IMAGE)
_SPACING = 3
_PADDING = 16
_MOST_PACK_CHIPS = 12


def _pack_terms(project: Project, most: int | None = None) -> dict[str, str]:
    packs = project.packs.state.packs[:most]
    return {f"pack:{quote(pack.name)}": menu_text(printable(pack.name)) for pack in packs}


def _toggle(field: QLineEdit, term: str) -> None:
    field.setText(toggle_term(field.text(), term))


class FilterMenu(QMenu):
    """Offers every filter. Each entry shows its search term, which teaches the language."""

    def __init__(self, workspace: Workspace, field: QLineEdit, save: QAction) -> None:
        super().__init__("Filter", field)
        self._project, self._library, self._save = workspace.project, workspace.library.contents, save
        self._field = field
        self.aboutToShow.connect(self._fill)

    def _fill(self) -> None:
        self.clear()
        for terms in ({f"kind:{kind}": KIND_TITLES[kind] for kind in _CHIP_KINDS}, _STATES, _FIGURES):
            self._add(self, terms)
            self.addSeparator()
        if packs := _pack_terms(self._project):
            self._add(self.addMenu("In pack"), packs)
        if tags := sorted({*all_tags(self._project), *self._library.all_tags()}, key=str.casefold):
            self._add(
                self.addMenu("With tag"), {f"tag:{quote(tag)}": menu_text(printable(tag)) for tag in tags}
            )
        self.addSeparator()
        self.addAction(self._save)

    def _add(self, menu: QMenu, terms: dict[str, str]) -> None:
        for term, title in terms.items():
            action = menu.addAction(f"{title}\t{term}" if menu is self else title)
            action.setCheckable(True)
            action.setChecked(has_term(self._field.text(), term))
            action.triggered.connect(lambda _=False, term=term: _toggle(self._field, term))


class Chips(QWidget):
    """Offers the common filters in one row. Those that do not fit are left to the menu."""

    def __init__(self, project: Project, field: QLineEdit) -> None:
        super().__init__()
        self.buttons: dict[str, QToolButton] = {}
        self._project = project
        self._field = field
        self._offered: list[str] = []
        self._kinds: tuple[Scan | None, set[Kind]] = None, set()
        self._for_game = True
        self.setAccessibleName("Filters")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for kind in _CHIP_KINDS:
            self._add(f"kind:{kind}", KIND_TITLES[kind]).setIcon(icon(KIND_ICONS[kind]))
        for term, title in _STATES.items():
            self._add(term, title)
        field.textChanged.connect(self._show_checked)
        self.follow_game()

    def set_for_game(self, for_game: bool) -> None:
        """The library has no packs, and nothing in it is unused or stale."""
        self._for_game = for_game
        self.follow_game()

    def follow_game(self) -> None:
        """Offers the kinds that the game has, and its packs."""
        catalogue = self._project.catalogue
        if self._kinds[0] is not catalogue.scan:
            self._kinds = catalogue.scan, {asset.kind for asset in catalogue.assets or catalogue.ignored}
        kinds = self._kinds[1]
        packs = _pack_terms(self._project, _MOST_PACK_CHIPS)
        offered = [*(f"kind:{kind}" for kind in _CHIP_KINDS if kind in kinds), *_STATES, *packs]
        if not self._for_game:
            offered, packs = [*(f"kind:{kind}" for kind in _CHIP_KINDS), *_LIBRARY_STATES], {}
        if offered == self._offered:
            return
        self._offered = offered
        for term in [term for term in self.buttons if term.startswith("pack:") and term not in packs]:
            self.buttons.pop(term).deleteLater()
        for term in packs.keys() - self.buttons.keys():
            self._add(term, f"pack: {packs[term]}")
        self._show_checked()
        self._lay_out()

    def sizeHint(self) -> QSize:
        return QSize(0, self.buttons["is:failing"].sizeHint().height())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def _add(self, term: str, title: str) -> QToolButton:
        button = self.buttons[term] = QToolButton(self)
        button.setProperty("role", "chip")
        button.setCheckable(True)
        button.setText(title)
        button.setIconSize(QSize(14, 14))
        button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the menu is the keyboard's way to them
        button.setAccessibleName(f"Filter: {title}")
        button.setToolTip("" if term.startswith("pack:") else f"{title} ({term})")
        button.clicked.connect(lambda: _toggle(self._field, term))
        return button

    def _show_checked(self) -> None:
        for term, button in self.buttons.items():
            button.setChecked(has_term(self._field.text(), term))

    def _lay_out(self) -> None:
        left, shown = 0, set()
        for term in self._offered:
            # Narrower than the style's own hint, which would fit one chip fewer into the usual panel.
            button = self.buttons[term]
            width = _PADDING + (
                button.fontMetrics().horizontalAdvance(button.text()) if button.icon().isNull() else 12
            )
            if left + width > self.width():
                break
            button.setGeometry(left, 0, width, self.height())
            left += width + _SPACING
            shown.add(term)
        for term, button in self.buttons.items():
            button.setVisible(term in shown)
