"""The panels, and where each layout puts them. It imports no Qt, since the command line names the layouts."""

from dataclasses import dataclass
from enum import StrEnum


class Panel(StrEnum):
    """One part of the window that can be hidden, or fill it. Alt and its number go to it."""

    ASSETS = "assets"
    PREVIEW = "preview"
    INSPECTOR = "inspector"
    PACKS = "packs"
    IDS = "ids"
    MANIFEST = "manifest"
    LOG = "log"
    PLACES = "places"


@dataclass(frozen=True, slots=True)
class Pane:
    """A panel's place in a layout, or a row or a column of such places."""

    name: str
    size: int = 0
    """Along the row or column that holds it, in pixels."""
    stretch: int = 0
    """Its share of what the window has more, or less, than the sizes."""
    parts: tuple["Pane", ...] = ()
    is_row: bool = False

    @property
    def panels(self) -> list[Panel]:
        return [each for part in self.parts for each in part.panels] if self.parts else [Panel(self.name)]


@dataclass(frozen=True, slots=True)
class WindowLayout:
    """One way to lay the panels out, as it is before the user changes it."""

    name: str
    purpose: str
    icon: str
    key: str
    root: Pane
    main: tuple[Panel, ...]
    """The panels on show, by importance. Where not all fit, the last give way."""
    in_wide_window: tuple[Panel, ...] = ()
    browser_mode: str = "tree"


WIDE_WINDOW = 1700


def _row(name: str, size: int, stretch: int, *parts: Pane) -> Pane:
    return Pane(name, size, stretch, parts, is_row=True)


def _column(name: str, size: int, stretch: int, *parts: Pane) -> Pane:
    return Pane(name, size, stretch, parts)


_PLACES = Pane(Panel.PLACES, 180)

STUDIO = WindowLayout(
    "studio",
    "Everything at once",
    "view-quilt-outline",
    "Shift+F1",
    _column(
        "rows",
        0,
        0,
        _row(
            "top",
            570,
            1,
            _PLACES,
            Pane(Panel.ASSETS, 290),
            Pane(Panel.PREVIEW, 830, 1),
            Pane(Panel.INSPECTOR, 320),
        ),
        _row("bottom", 240, 0, Pane(Panel.PACKS, 900, 1), Pane(Panel.IDS, 540, 1)),
    ),
    (Panel.PREVIEW, Panel.ASSETS, Panel.INSPECTOR, Panel.PACKS, Panel.IDS),
    (Panel.PLACES,),
)
BROWSE = WindowLayout(
    "browse",
    "Find assets by eye",
    "view-grid-outline",
    "Shift+F2",
    _row(
        "columns",
        0,
        0,
        Pane(Panel.PLACES, 180, 1),
        _column(
            "middle",
            694,
            9,
            Pane(Panel.ASSETS, 410, 1),
            _row("bottom", 220, 0, Pane(Panel.PACKS, 600, 1), Pane(Panel.IDS, 400, 1)),
        ),
        _column("side", 400, 4, Pane(Panel.PREVIEW, 380, 1), Pane(Panel.INSPECTOR, 250, 1)),
    ),
    (Panel.ASSETS, Panel.PREVIEW, Panel.PLACES, Panel.INSPECTOR),
    browser_mode="grid",
)
ANIMATE = WindowLayout(
    "animate",
    "Work on one model",
    "run",
    "Shift+F3",
    _row(
        "columns",
        0,
        0,
        _PLACES,
        Pane(Panel.ASSETS, 270),
        _column(
            "middle",
            950,
            10,
            Pane(Panel.PREVIEW, 410, 1),
            _row("bottom", 220, 0, Pane(Panel.PACKS, 600, 1), Pane(Panel.IDS, 400, 1)),
        ),
        Pane(Panel.INSPECTOR, 327, 1),
    ),
    (Panel.PREVIEW, Panel.INSPECTOR),
    (Panel.ASSETS,),
)
PACKS = WindowLayout(
    "packs",
    "Write and rehearse packs",
    "package-variant-closed",
    "Shift+F4",
    _column(
        "rows",
        0,
        0,
        _row(
            "top",
            390,
            2,
            _PLACES,
            Pane(Panel.ASSETS, 420, 1),
            Pane(Panel.PACKS, 857, 1),
            _column("side", 400, 0, Pane(Panel.PREVIEW, 300, 1), Pane(Panel.INSPECTOR, 240, 1)),
        ),
        _row(
            "bottom", 240, 1, Pane(Panel.IDS, 440, 1), Pane(Panel.MANIFEST, 460, 1), Pane(Panel.LOG, 374, 1)
        ),
    ),
    (Panel.PACKS, Panel.ASSETS, Panel.IDS, Panel.MANIFEST, Panel.LOG),
    (Panel.PLACES, Panel.PREVIEW),
    "grid",
)
LAYOUTS = {each.name: each for each in (STUDIO, BROWSE, ANIMATE, PACKS)}
