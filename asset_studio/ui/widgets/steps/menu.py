"""Every step as a command."""

from collections.abc import Callable, Collection
from functools import partial
from itertools import groupby

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from asset_studio.repair.registry import REPAIRS, Grade, Repair, get_repair
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Kind
from asset_studio.ui.widgets.basic import make_action, set_keywords, tooltip
from asset_studio.ui.widgets.steps.changes import PLACING_CODES

KIT = "kit"
"""Stands where a code would, for a `scale` step that makes this model as tall as the figure."""

_SMALL_WORDS = frozenset(("a", "and", "by", "from", "in", "into", "on", "or", "the", "to"))
_SECTIONS = (
    PLACING_CODES,
    ("add-clips", "in-place", "trim-clip", "keep-clips", "drop-clips", "rename-clips", "order-clips"),
)
"""The other steps follow as the registry lists them."""
_ALSO_CALLED = {
    "height": "size resize tall metres meters",
    "scale": "size resize grow shrink",
    KIT: "size height selection",
    "turn": "rotate",
    "ground": "floor feet",
    "cap-textures": "shrink resolution 4k",
    "flatten": "sketchfab hierarchy root",
    "trim-sound": "cut crop",
    "normalize": "volume loudness gain",
    "settle-glass": "transparent window",
}


class StepMenu(QMenu):
    """Offers the steps. `chosen` gets the code."""

    def __init__(self, title: str, chosen: Callable[[str], object], parent: QWidget) -> None:
        super().__init__(title, parent)
        self.setToolTipsVisible(True)
        self.steps: dict[str, QAction] = {}
        self._chosen = chosen
        for _, group in groupby(sorted((each for each in REPAIRS if each.is_step), key=_place), _section):
            self.addSeparator()
            for repair in group:
                self._add(repair.code, _title_case(repair.title) + "…" * bool(repair.value), repair.summary)
                if repair.code == "scale":
                    self._add(KIT, "Make This 1.8 m and Scale the Rest Equally…", repair.summary)

    def offer_for(self, kinds: Collection[Kind], target: Target) -> None:
        for code, action in self.steps.items():
            action.setVisible(any(repair_for(code).suits(kind, target) for kind in kinds))

    def offer_all(self) -> None:
        for action in self.steps.values():
            action.setVisible(True)

    def _add(self, code: str, text: str, summary: str) -> None:
        action = self.steps[code] = make_action(self, text, partial(self._chosen, code))
        action.setToolTip(tooltip(summary))
        set_keywords(action, f"{code} {_ALSO_CALLED.get(code, '')}")
        self.addAction(action)


def repair_for(code: str) -> Repair:
    return get_repair("scale" if code == KIT else code)


def _section(repair: Repair) -> int:
    return _place(repair)[0]


def _place(repair: Repair) -> tuple[int, int]:
    for at, codes in enumerate(_SECTIONS):
        if repair.code in codes:
            return at, codes.index(repair.code)
    return len(_SECTIONS) + (2 if Kind.MESH not in repair.kinds else repair.grade is Grade.LOOK), 0


def _title_case(title: str) -> str:
    return " ".join(word if word in _SMALL_WORDS else word[0].upper() + word[1:] for word in title.split())
