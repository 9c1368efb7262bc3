"""How much of what is seen from all round differs between two models."""

from dataclasses import dataclass

import numpy as np

from asset_studio.core.appearance.sameness import drawn_alike, twin_pictures
from asset_studio.core.appearance.sight import RayColors, Sight
from asset_studio.core.appearance.soup import Soup
from asset_studio.core.appearance.views import Views, frame, typical_corners
from asset_studio.core.arrays import AnyArray, Ints
from asset_studio.core.caching import cached_property
from asset_studio.core.gltf.model import Model

TOLERANCE = 0.1
"""Two colours match if their opacity and each sRGB channel are within this share of the range."""
_BACKGROUND = 0.5
_HITS = 24_000
_LEAST_OUTSIDE = 0.002


@dataclass(frozen=True, slots=True, eq=False)
class SightPair:
    """Two models through the same views."""

    reference: Sight
    other: Sight
    differing: Ints
    """Rays."""
    covered: int
    """How many rays meet either model."""

    @property
    def ray_area(self) -> float:
        return self.reference.views.pitch**2


class Appearance:
    """A model with no clip playing, seen from all round. It is drawn once, on first use."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def difference(self, other: Model) -> float:
        """Of all that either model covers, the share that differs in base colour, place or presence."""
        comparisons = self.compare(other)
        covered = sum(each.covered * each.ray_area for each in comparisons)
        return sum(len(each.differing) * each.ray_area for each in comparisons) / covered if covered else 0.0

    def compare(self, other: Model) -> list[SightPair]:
        """One for the views that frame this model, and one for what the other has outside them.

        None at all where the two are plainly the same.
        """
        if drawn_alike(self.model, other):
            return []
        soup, own = Soup(other, twin_pictures(other, self.model)), self._sight
        found = [_compared(own, Sight(soup, own.views))] if own else []
        pitch = own.views.pitch if own else 0.0
        if _reaches_outside(soup, own) and (wider := frame(soup, _HITS // 2, least_pitch=pitch)):
            found.append(_compared(Sight(self._soup, wider), Sight(soup, wider), own.views if own else None))
        return found

    @cached_property
    def _soup(self) -> Soup:
        return Soup(self.model)

    @cached_property
    def _sight(self) -> Sight | None:
        views = frame(self._soup, _HITS)
        return Sight(self._soup, views) if views else None


def differing_rays(one: Sight, other: Sight, rays: Ints) -> Ints:
    """Those of `rays` on which the two look different."""
    rays = rays[_apart(one.colors.only(rays), other.colors.only(rays))]
    # Detail finer than a pixel is lost on a screen, so a resampled texture is given a second look.
    if any(each.declared_maps for sight in (one, other) for each in sight.soup.materials):
        rays = rays[_apart(one.colors_of(rays, blurred=True), other.colors_of(rays, blurred=True))]
    # Which of two surfaces in one place wins is chance, so they may swap. Neither may come or go.
    fought = rays[(one.rival[rays] != one.solid[rays]) & (other.rival[rays] != other.solid[rays])]
    if not len(fought):
        return rays
    lost, gained = (
        _apart(winner.colors.only(fought), loser.colors_of(fought, rival=True))
        for winner, loser in ((one, other), (other, one))
    )
    return np.setdiff1d(rays, fought[~(lost | gained)], assume_unique=True)


def _apart(one: RayColors, other: RayColors) -> AnyArray:
    behind = one.through - other.through
    gap = np.maximum(
        one.least - other.most + behind * _BACKGROUND, other.least - one.most - behind * _BACKGROUND
    )
    apart: AnyArray = (gap.max(axis=0) > TOLERANCE) | (np.abs(behind.mean(axis=0)) > TOLERANCE)
    return apart


def _compared(reference: Sight, other: Sight, counted: Views | None = None) -> SightPair:
    """Leaves out the rays that pass through the views which are `counted` already."""
    rays = np.flatnonzero(reference.covered | other.covered)
    if counted:
        rays = rays[~counted.covers(reference.views.lines(rays)[0], reference.views.axis_of(rays))]
    return SightPair(reference, other, differing_rays(reference, other, rays), len(rays))


def _reaches_outside(soup: Soup, framed: Sight | None) -> bool:
    if framed is None or not soup.areas.any():
        return framed is None
    points, views = typical_corners(soup)[:, ::4], framed.views
    return bool(np.mean([~views.covers(points, axis) for axis in range(len(views.bases))]) > _LEAST_OUTSIDE)
