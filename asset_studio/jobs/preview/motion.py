"""What a tile does under the mouse: the frames of a model that plays or turns, or the start of a sound.

A worker makes them, a few frames a job, so that the first show early and a click never waits for the rest.
"""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from asset_studio.core.arrays import Floats
from asset_studio.core.assets import Assets
from asset_studio.core.audio import Audio
from asset_studio.core.gltf.clip import Clip, opening_clip
from asset_studio.core.gltf.model import Model
from asset_studio.core.gltf.pose import pose_at
from asset_studio.core.look import Look
from asset_studio.core.sources import Source
from asset_studio.formats.load import load_audio, load_model
from asset_studio.jobs.background.updates import Bitmap
from asset_studio.jobs.preview.thumbnails import Opener, has_engine_view, shared_headless
from asset_studio.project.words import fold
from asset_studio.render import layout
from asset_studio.render.camera import Camera, as_vector
from asset_studio.render.portraits import model_portrait
from asset_studio.render.scene import TRANSPARENT, RenderScene
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset

if TYPE_CHECKING:
    from asset_studio.jobs.importing.candidate import Candidate

FRAMES_A_SECOND = 20
LONGEST_SOUND = 15.0
_LOOP_SECONDS = 4.0
"""One turn takes this long, and a longer clip is cut here."""
_FRAMES_A_JOB = 5
_FRAMED_MOMENTS = 12
_LIVELY = ("walk", "run")
"""On a small tile, an idle looks like no motion at all."""


@dataclass(frozen=True, slots=True)
class TileSubject:
    """The file behind a tile."""

    source: "Source | Candidate"
    """Or something in a download, whose side files are then looked for as an import would."""
    asset: Asset
    as_engine: bool = False
    clip: str = ""
    """Part of the name of the clip to play, such as what was searched for."""

    def opened(self, target: Target) -> tuple[Assets, str]:
        """In a worker: where to load it from, and its path there."""
        from asset_studio.jobs.importing.candidate import Candidate

        if not isinstance(self.source, Candidate):
            return Assets(self.source), self.asset.path
        from asset_studio.jobs.library.judging import as_authored
        from asset_studio.repair.sky.make import SkyOptions

        source, asset = as_authored(self.source, target, SkyOptions())
        return Assets(source), asset.path


@dataclass(frozen=True, slots=True)
class LoopFrames:
    """A stretch of a tile's loop."""

    bitmaps: tuple[Bitmap, ...] = ()
    total: int = 0
    """Of the whole loop. 0 if there is nothing to show."""


class _Loop:
    """A model made ready to draw at each frame of its loop, framed so that it never leaves the tile."""

    def __init__(self, model: Model, look: Look, size: int, wanted_clip: str) -> None:
        self._size = size, size
        self._clip = clip = lively_clip(model, wanted_clip)
        self._turns = clip is None or bool(model.parts and not model.joints)
        seconds = min(clip.duration, _LOOP_SECONDS) if clip else _LOOP_SECONDS
        if self._turns:  # a whole number of plays, so that the loop has no jump
            seconds *= round(_LOOP_SECONDS / seconds)
        self.total = max(round(seconds * FRAMES_A_SECOND), 2)
        self._rest, camera = model_portrait(
            model, self._size, clip=None, time=0, look=look, sky=None, background=TRANSPARENT
        )
        self._centre = np.mean(self._rest.sides[0].items[0].prepared.bounds, axis=0)
        moments = np.linspace(0, self.total, _FRAMED_MOMENTS, endpoint=False).astype(int).tolist()
        # Each moment's outline, turned back to where the first camera would see it.
        outlines = (
            self._turned(layout.outline(self._scene(at), self._camera(camera, at), 1.0), -self._angle(at))
            for at in moments
        )
        self._first_camera = camera.framed(np.concatenate(list(outlines)), 1.0)

    def draw(self, at: int, opener: Opener) -> Bitmap:
        camera = self._camera(self._first_camera, at)
        return Bitmap(
            *self._size, shared_headless(opener).picture(self._scene(at), camera, self._size).tobytes()
        )

    def _scene(self, at: int) -> RenderScene:
        if self._clip is None:
            return self._rest
        side, seconds = self._rest.sides[0], at / FRAMES_A_SECOND
        pose = pose_at(side.items[0].prepared.model, self._clip, seconds % self._clip.duration)
        return replace(self._rest, sides=(replace(side, items=(replace(side.items[0], pose=pose),)),))

    def _angle(self, at: int) -> float:
        return -math.tau * at / self.total if self._turns else 0.0

    def _camera(self, first: Camera, at: int) -> Camera:
        target = self._turned(np.array(first.target), self._angle(at))
        return replace(first, yaw=first.yaw + self._angle(at), target=as_vector(target))

    def _turned(self, points: Floats, angle: float) -> Floats:
        sin, cos = math.sin(angle), math.cos(angle)
        turn = np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])
        return np.asarray((points - self._centre) @ turn + self._centre)


_unfinished: dict[int, _Loop] = {}
"""In a worker: the one loop whose next frames may be asked for, by its ticket."""


def lively_clip(model: Model, wanted: str = "") -> Clip | None:
    clips = [clip for clip in model.animations if clip.duration > 0]
    for word in filter(None, (fold(wanted), *_LIVELY)):
        if named := [clip for clip in clips if word in fold(clip.name)]:
            return min(named, key=lambda clip: len(clip.name))
    return opening_clip(clips)


def draw_frames(
    subject: TileSubject, target: Target, size: int, opener: Opener, ticket: int, first: int
) -> LoopFrames:
    """Calls with one `ticket` are for the same loop, and read the file once."""
    loop = _unfinished.pop(ticket, None)
    _unfinished.clear()
    if loop is None:
        model, look = _model(subject, target)
        if model is None:
            return LoopFrames()
        loop = _Loop(model, look, size, subject.clip)
    end = min(first + _FRAMES_A_JOB, loop.total)
    if end < loop.total:
        _unfinished[ticket] = loop
    return LoopFrames(tuple(loop.draw(at, opener) for at in range(first, end)), loop.total)


def sound_start(subject: TileSubject, target: Target) -> tuple[Audio, float]:
    """And the seconds of the whole sound."""
    audio = load_audio(*subject.opened(target))[0]
    return replace(audio, samples=audio.samples[: int(LONGEST_SOUND * audio.rate)]), audio.duration


def _model(subject: TileSubject, target: Target) -> tuple[Model | None, Look]:
    asset = subject.asset
    if not asset.path:
        return target.builtin_meshes().get(asset.name), Look()
    if subject.as_engine and has_engine_view(asset):
        return target.engine_view(subject.opened(target)[0], asset).model, target.look
    return load_model(*subject.opened(target))[0], Look()
