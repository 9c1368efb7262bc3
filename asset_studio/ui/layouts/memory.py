"""What the user has made of each layout, and how the settings keep it."""

import struct
from dataclasses import dataclass, field
from typing import Annotated

import msgspec
from PySide6.QtCore import QByteArray, QSettings

from asset_studio.ui.layouts.table import STUDIO, Panel, WindowLayout

CHOSEN_KEY = "layouts/chosen"
BROWSER_MODE_KEY = "browser/view"
_LONGEST = 100_000
_OLD_SPLITTERS = {
    "top": (Panel.ASSETS, Panel.PREVIEW, Panel.INSPECTOR),
    "bottom": (Panel.PACKS, Panel.IDS),
    "rows": ("top", "bottom"),
}


@dataclass(slots=True)
class LayoutState:
    """The user's changes to one layout. What it does not name is as the table has it."""

    sizes: dict[str, int] = field(default_factory=dict)
    shown: dict[str, bool] = field(default_factory=dict)
    """By panel, the one that was last asked for at the end."""
    browser_mode: str | None = None
    tile_step: Annotated[int, msgspec.Meta(ge=0, le=99)] = 2
    """Where the browser's slider stands."""

    def show(self, panel: Panel, shown: bool) -> None:
        self.shown.pop(panel, None)
        self.shown[panel.value] = shown


def read_state(settings: QSettings, layout: WindowLayout) -> LayoutState:
    """One that does not read is as good as none."""
    stored = settings.value(_key(layout))
    try:
        state = msgspec.json.decode(str(stored), type=LayoutState)
    except msgspec.DecodeError:
        return LayoutState()
    state.sizes = {name: size for name, size in state.sizes.items() if 0 < size < _LONGEST}
    return state


def write_state(settings: QSettings, layout: WindowLayout, state: LayoutState) -> None:
    settings.setValue(_key(layout), msgspec.json.encode(state).decode())


def carry_over(settings: QSettings, tile_step: int) -> None:
    """Earlier releases had Studio alone. Call it before another layout changes the browser's own settings."""
    if not settings.contains(_key(STUDIO)):
        state = _from_splitters(settings)
        state.browser_mode, state.tile_step = str(settings.value(BROWSER_MODE_KEY)), tile_step
        write_state(settings, STUDIO, state)


def _key(layout: WindowLayout) -> str:
    return f"layouts/{layout.name}"


def _from_splitters(settings: QSettings) -> LayoutState:
    """From three `QSplitter` states. Each begins with a mark, a version, a count and the sizes."""
    state = LayoutState()
    for splitter, names in _OLD_SPLITTERS.items():
        stored = settings.value(f"layout/{splitter}")
        form = struct.Struct(f">{3 + len(names)}i")
        if not isinstance(stored, QByteArray) or stored.size() < form.size:
            continue
        mark, _, count, *sizes = form.unpack_from(stored.data())
        if (mark, count) != (0xFF, len(names)):
            continue
        for name, size in zip(names, sizes, strict=True):
            if size == 0:  # it was dragged shut
                state.shown |= {str(each): False for each in _OLD_SPLITTERS.get(name, (name,))}
            elif 0 < size < _LONGEST:
                state.sizes[str(name)] = size
    return state
