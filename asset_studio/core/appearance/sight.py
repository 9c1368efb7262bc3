"""What each ray sees of one model: the surface that stops it, and the see-through ones before that."""

from typing import NamedTuple

import numpy as np

from asset_studio.core.appearance.raster import Crossings, front_crossings, join
from asset_studio.core.appearance.shading import Shades, Spots
from asset_studio.core.appearance.soup import Soup, cross
from asset_studio.core.appearance.views import Views
from asset_studio.core.arrays import AnyArray, Floats, Ints
from asset_studio.core.caching import cached_property
from asset_studio.core.color import linear_to_srgb

NOTHING = -1
"""In the place of a triangle."""
_TIE = np.float32(1e-5)
"""Surfaces this close, as a share of the model's size, fight for a pixel."""
_FAINT = 0.02
_MOST_VEILS = 12
_MOST_HELD = 2**21
_ONLY_GLOWS = 0.25
"""A point whose base colour is dimmer than this share of its glow shows nothing but the glow."""


class RayColors(NamedTuple):
    """What some rays bring back. Each is (3, n), in sRGB, where a canvas blends."""

    least: Floats
    most: Floats
    """A surface that glows may fairly be drawn anywhere from `least` to `most`."""
    through: Floats
    """How much of the background is added to them."""

    def only(self, at: Ints) -> "RayColors":
        return RayColors(*(each.take(at, axis=1) for each in self))


class Sight:
    """One model through one set of views."""

    def __init__(self, soup: Soup, views: Views) -> None:
        self.soup, self.views = soup, views
        self.depths = np.full(views.rays, np.inf, np.float32)
        """By ray, of what stops it."""
        self._hole_depths = np.full(views.rays, np.inf, np.float32)
        self._holes = np.full(views.rays, NOTHING, np.intp)
        solids, veils = self._trace()
        self.solid = np.full(views.rays, NOTHING, np.intp)
        """By ray, the triangle that stops it. Of several at one depth, the last drawn."""
        np.maximum.at(self.solid, solids.rays, solids.triangles)
        self.rival = self.solid.copy()
        """Of several at one depth, the first drawn."""
        np.minimum.at(self.rival, solids.rays, solids.triangles)
        self.veils, self._ranks = _nearest_first(veils)

    @cached_property
    def colors(self) -> RayColors:
        """Of every ray."""
        return self.colors_of(np.arange(self.views.rays))

    @cached_property
    def covered(self) -> AnyArray:
        """By ray, whether anything shows."""
        covered: AnyArray = self.colors.through.min(axis=0) < 1 - _FAINT
        return covered

    def colors_of(self, rays: Ints, *, blurred: bool = False, rival: bool = False) -> RayColors:
        """`rays` are distinct."""
        least, most = np.zeros((2, 3, len(rays)), np.float32)
        triangles = (self.rival if rival else self.solid)[rays]
        through = np.tile((triangles == NOTHING).astype(np.float32), (3, 1))
        stopped = np.flatnonzero(triangles != NOTHING)
        dim, bright, _ = _layer(self.spots(rays[stopped], triangles[stopped]).shades(blurred=blurred))
        for channel in range(3):
            least[channel][stopped], most[channel][stopped] = dim[channel], bright[channel]
        if len(self._ranks):
            places = np.full(self.views.rays, NOTHING, np.intp)
            places[rays] = np.arange(len(rays))
            wanted = places[self.veils.rays] != NOTHING
            veils, ranks = self.veils.only(wanted), self._ranks[wanted]
            layers = _layer(self.spots(veils.rays, veils.triangles).shades(blurred=blurred))
            for rank in range(int(ranks.max(initial=-1)), -1, -1):
                which = np.flatnonzero(ranks == rank)
                layer, at = layers.only(which), places[veils.rays[which]]
                least[:, at] = layer.least + layer.through * least[:, at]
                most[:, at] = layer.most + layer.through * most[:, at]
                through[:, at] *= layer.through
        return RayColors(least, most, through)

    def spots(self, rays: Ints, triangles: Ints) -> Spots:
        return Spots(self.soup, self.views, rays, triangles)

    def first(self, rays: Ints, *, with_holes: bool = False) -> Crossings:
        """The nearest surface that shows on each ray; or the nearest at all, even where it is cut away."""
        triangles, depths = self.solid.copy(), self.depths.copy()
        top = self.veils.only(self._ranks == 0)
        triangles[top.rays], depths[top.rays] = top.triangles, top.depths
        if with_holes:
            nearer = self._hole_depths <= depths + _TIE
            triangles, depths = (
                np.where(nearer, self._holes, triangles),
                np.minimum(self._hole_depths, depths),
            )
        return Crossings(rays, triangles[rays], depths[rays])

    def from_behind(self, crossings: Crossings) -> AnyArray:
        """Whether each ray meets the back of its triangle."""
        first, second, third = self.soup.points[:, self.soup.corners[:, crossings.triangles]].swapaxes(0, 1)
        _, along = self.views.lines(crossings.rays)
        faces_tip = (cross(second - first, third - first) * along).sum(axis=0) > 0
        behind: AnyArray = faces_tip == (crossings.rays & 1).astype(bool)
        return behind

    def _trace(self) -> tuple[Crossings, Crossings]:
        solids: list[Crossings] = []
        veils: list[Crossings] = []
        doubtful: list[Crossings] = []
        held, any_doubt = 0, self.soup.may_show_through.any()
        for fronts in front_crossings(self.soup, self.views):
            backs = fronts.only(self.soup.double_sided[fronts.triangles])
            # A back gives way to a front in the same place, as where a sheet has both of its sides.
            for run in (fronts, Crossings(backs.rays ^ 1, backs.triangles, 3 * _TIE - backs.depths)):
                held += len(run.rays)
                doubt = self.soup.may_show_through[run.triangles]
                solids.append(self._stop(run.only(~doubt) if any_doubt else run))
                doubtful.append(run.only(doubt))
            if held > _MOST_HELD:
                self._settle(doubtful, solids, veils)
                held = 0
        self._settle(doubtful, solids, veils)
        return solids[0], veils[0]

    def _stop(self, run: Crossings) -> Crossings:
        np.minimum.at(self.depths, run.rays, run.depths)
        return self._unhidden(run)

    def _unhidden(self, run: Crossings) -> Crossings:
        return run.only(run.depths <= self.depths[run.rays] + _TIE)

    def _settle(self, doubtful: list[Crossings], solids: list[Crossings], veils: list[Crossings]) -> None:
        """Sorts the doubtful into solids, veils and holes, and leaves one run of each that may still show."""
        run = self._unhidden(join(doubtful))
        doubtful.clear()
        shades = self.spots(run.rays, run.triangles).shades()
        solid, hole = shades.alpha * (1 - shades.transmission) >= 1 - _FAINT, shades.alpha <= _FAINT
        solids[:] = [self._unhidden(join([*solids, self._stop(run.only(solid))]))]
        veils[:] = [_nearest_first(self._unhidden(join([*veils, run.only(~solid & ~hole)])))[0]]
        holes = run.only(hole)
        np.minimum.at(self._hole_depths, holes.rays, holes.depths)
        holes = holes.only(holes.depths == self._hole_depths[holes.rays])
        self._holes[holes.rays] = holes.triangles


def only_glows(shades: Shades) -> AnyArray:
    glows: AnyArray = shades.base.max(axis=0) < _ONLY_GLOWS * shades.glow.max(axis=0).clip(max=1)
    return glows


def _nearest_first(veils: Crossings) -> tuple[Crossings, Ints]:
    """The first few on each ray, and the place of each among them."""
    veils = veils.only(np.lexsort((-veils.triangles, np.rint(veils.depths / _TIE), veils.rays)))
    places = np.arange(len(veils.rays))
    ranks = places - np.maximum.accumulate(np.where(np.diff(veils.rays, prepend=-1) != 0, places, 0))
    return veils.only(ranks < _MOST_VEILS), ranks[ranks < _MOST_VEILS]


def _layer(shades: Shades) -> RayColors:
    base = linear_to_srgb(shades.base)
    least = most = base * (1 - shades.transmission)
    if shades.glow.any():
        own = shades.base * (1 - shades.transmission)
        most = np.where(shades.glow > 0, linear_to_srgb(own + shades.glow), most)
        # A glow past white may be clipped, or dimmed with its hue kept.
        dimmed = np.maximum(own, shades.glow / shades.glow.max(axis=0).clip(min=1))
        least = np.where(only_glows(shades), linear_to_srgb(dimmed), least)
    alpha = shades.alpha
    return RayColors(least * alpha, most * alpha, 1 - alpha + alpha * shades.transmission * base)
