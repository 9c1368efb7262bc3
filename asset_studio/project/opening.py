"""A game as the window opens it, with what to show first."""

from dataclasses import dataclass

from asset_studio.project.location import default_game, locate, locate_any
from asset_studio.project.project import Project
from asset_studio.project.sample import SAMPLE_CLIP, SAMPLE_MESH, SAMPLE_SKY, sample_game

_LOCK_WAIT_SECONDS = 2.0  # the window writes on the GUI thread


@dataclass(frozen=True, slots=True)
class Opening:
    """An open game, and the asset, clip and sky to show first."""

    project: Project
    select: str | None = None
    clip: str | None = None
    sky: str | None = None


def open_game(
    given: str | None, packs: str | None = None, target: str | None = None, select: str | None = None
) -> Opening:
    """With nothing given and no game at hand, the sample. It reads the disk: not for the GUI thread."""
    given = given or default_game()
    if given is None:
        return open_sample(packs, target, select)
    location, file = locate_any(given, packs, detect=target is None)
    project = Project(location, target, _LOCK_WAIT_SECONDS)
    _ = project.recipes  # read here, and not on the GUI thread
    return Opening(project, select or (project.name_of(file) if file else None))


def open_sample(packs: str | None = None, target: str | None = None, select: str | None = None) -> Opening:
    project = Project(locate(sample_game(), packs), target, _LOCK_WAIT_SECONDS)
    sky = SAMPLE_SKY if project.catalogue.get(SAMPLE_SKY) else None
    if select or not project.catalogue.get(SAMPLE_MESH):
        return Opening(project, select, sky=sky)
    project.rehearsal.set_loaded([pack.name for pack in project.packs.state.packs[:1]], True)
    return Opening(project, SAMPLE_MESH, SAMPLE_CLIP, sky)
