"""The two themes: their colours, and the icons that follow them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cache
from string import Template

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from asset_studio.core.resources import resource_path
from asset_studio.project.catalogue import Status
from asset_studio.ui.glyphs import GlyphEngine


@dataclass(frozen=True, slots=True)
class Colors:
    """One theme's colours, by role."""

    window: str
    panel: str
    raised: str
    hover: str
    selected: str
    border: str
    text: str
    dim: str
    faint: str
    accent: str
    on_accent: str
    good: str
    note: str
    bad: str
    viewport: str


THEMES = {
    "dark": Colors(
        window="#15171c",
        panel="#1d2027",
        raised="#292d36",
        hover="#323743",
        selected="#2b4468",
        border="#333844",
        text="#e4e7ed",
        dim="#99a1b0",
        faint="#5d6574",
        accent="#66a3ff",
        on_accent="#0c1422",
        good="#55c991",
        note="#e8b95c",
        bad="#f58082",
        viewport="#2b2f37",
    ),
    "light": Colors(
        window="#e9ebef",
        panel="#fbfbfd",
        raised="#eef0f4",
        hover="#e0e4eb",
        selected="#cfe0fb",
        border="#cdd2db",
        text="#1d222b",
        dim="#5a6372",
        faint="#a0a7b3",
        accent="#1d63d3",
        on_accent="#ffffff",
        good="#137a48",
        note="#926000",
        bad="#c42f36",
        viewport="#d6d9df",
    ),
}

_STATUS = {
    Status.PENDING: ("circle-outline", "faint"),
    Status.LOADS: ("progress-check", "dim"),
    Status.FINE: ("check-circle", "good"),
    Status.LOOKS_WRONG: ("alert", "note"),
    Status.FAILS: ("close-octagon", "bad"),
    Status.IGNORED: ("eye-off-outline", "dim"),
}


class Theme(QObject):
    """Applies the dark or the light theme, and tells widgets of a change."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name = "dark"
        self._applied = False

    def apply(self, name: str) -> None:
        with self.applying(name):
            pass

    @contextmanager
    def applying(self, name: str) -> Iterator[None]:
        """The colours hold at once, and the style sheet from the end.

        Under a sheet, Qt restyles all that a widget holds each time that it is put into another. That is
        more than a third of building a window.
        """
        name = name if name in THEMES else "dark"
        app = QApplication.instance()
        if not isinstance(app, QApplication) or (self._applied and name == self.name):
            yield
            return
        if not self._applied:
            app.setStyle("Fusion")
        self.name, self._applied = name, True
        folder = resource_path("theme")
        sheet = Template((folder / "style.qss").read_text(encoding="utf-8"))
        app.setPalette(_palette(colors()))
        try:
            yield
        finally:
            app.setStyleSheet(sheet.substitute(asdict(colors()), folder=folder.as_posix(), theme=name))
            self.changed.emit()


@cache
def theme() -> Theme:
    return Theme()


def colors() -> Colors:
    return THEMES[theme().name]


def icon(name: str, color: str | None = None) -> QIcon:
    """A Material Design icon. One in a colour of the theme, given by value or by name, follows the theme."""
    return _icon(name.removeprefix("mdi6."), _roles(theme().name).get(color, color) if color else "text")


@cache
def _roles(theme_name: str) -> dict[str, str]:
    return {value: role for role, value in asdict(THEMES[theme_name]).items()}


def status_icon(status: Status) -> QIcon:
    """Each has a shape of its own, so that none is told by colour alone."""
    return _icon(*_STATUS[status])


def note_icon() -> QIcon:
    """For a remark that is no badge."""
    return _icon("alert-circle-outline", "note")


@cache
def _icon(name: str, role: str) -> QIcon:
    return QIcon(
        GlyphEngine(name, lambda enabled: getattr(colors(), role, role) if enabled else colors().faint)
    )


def _palette(shades: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(shades.raised), QColor(shades.panel))
    for color, roles in (
        (shades.panel, (role.Window, role.Base)),
        (shades.raised, (role.Button, role.AlternateBase, role.ToolTipBase)),
        (shades.text, (role.WindowText, role.Text, role.ButtonText, role.ToolTipText, role.HighlightedText)),
        (shades.selected, (role.Highlight,)),
        (shades.accent, (role.Accent, role.Link, role.LinkVisited)),
        (shades.dim, (role.PlaceholderText,)),
        (shades.border, (role.Mid, role.Dark, role.Light, role.Midlight)),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(shades.faint))
    return palette
