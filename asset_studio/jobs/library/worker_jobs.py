"""The library's jobs. Each imports what it needs in the worker, which spares the window's process that."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from asset_studio.core.errors import AssetError
from asset_studio.project.library.items import ImportVerdict, Kit, KitPlan, LibraryItem
from asset_studio.targets.target import Target

if TYPE_CHECKING:
    from asset_studio.jobs.preview.thumbnails import Opener

AWAY = "away"


def find_kits(place: str, others: Sequence[str], known: Mapping[str, str]) -> list[KitPlan] | None:
    from asset_studio.jobs.library import kits

    return kits.find_kits(place, others, known)


def list_kit(plan: KitPlan) -> list[LibraryItem]:
    from asset_studio.jobs.library import survey

    with _still_there(plan.kit):
        return survey.list_kit(plan)


def survey_kit(plan: KitPlan, before: Sequence[LibraryItem]) -> list[LibraryItem]:
    from asset_studio.jobs.library import survey

    with _still_there(plan.kit):
        return survey.survey_kit(plan, before)


def read_some(kit: Kit, items: Sequence[LibraryItem]) -> list[LibraryItem]:
    from asset_studio.jobs.library import survey

    with _still_there(kit):
        return survey.read_some(kit, items)


def judge_item(item: LibraryItem, kit: Kit, target: Target) -> tuple[ImportVerdict, bool]:
    from asset_studio.jobs.library import judging

    return judging.judge_item(item, kit, target)


def draw_item(item: LibraryItem, kit: Kit, target: Target, opener: "Opener") -> tuple[bytes, bool]:
    from asset_studio.jobs.library import judging

    return judging.draw_item(item, kit, target, opener)


@contextmanager
def _still_there(kit: Kit) -> Iterator[None]:
    """What was read while its drive went must not be kept as the truth about a kit."""
    try:
        yield
    finally:
        if not Path(kit.root, kit.folder).exists():
            raise AssetError(AWAY, "it cannot be reached", path=kit.root)
