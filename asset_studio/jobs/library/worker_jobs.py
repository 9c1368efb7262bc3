"""The library's jobs. Each imports what it needs in the worker, which spares the window's process that."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from asset_studio.project.library.items import ImportVerdict, Kit, KitPlan, LibraryItem
from asset_studio.targets.target import Target

if TYPE_CHECKING:
    from asset_studio.jobs.preview.thumbnails import Opener


def find_kits(place: str, others: Sequence[str], known: Mapping[str, str]) -> list[KitPlan] | None:
    from asset_studio.jobs.library import kits

    return kits.find_kits(place, others, known)


def list_kit(plan: KitPlan) -> list[LibraryItem]:
    from asset_studio.jobs.library import survey

    return survey.list_kit(plan)


def survey_kit(plan: KitPlan, before: Sequence[LibraryItem]) -> list[LibraryItem]:
    from asset_studio.jobs.library import survey

    return survey.survey_kit(plan, before)


def read_some(kit: Kit, items: Sequence[LibraryItem]) -> list[LibraryItem]:
    from asset_studio.jobs.library import survey

    return survey.read_some(kit, items)


def judge_item(item: LibraryItem, kit: Kit, target: Target) -> tuple[ImportVerdict, bool]:
    from asset_studio.jobs.library import judging

    return judging.judge_item(item, kit, target)


def draw_item(item: LibraryItem, kit: Kit, target: Target, opener: "Opener") -> tuple[bytes, bool]:
    from asset_studio.jobs.library import judging

    return judging.draw_item(item, kit, target, opener)
