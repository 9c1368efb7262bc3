"""Draws a small picture of a file of any kind, as it was authored or as the engine draws it."""

import io
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.assets import Assets
from asset_studio.core.audio import Audio
from asset_studio.core.errors import AssetError
from asset_studio.core.gltf.clip import opening_clip
from asset_studio.core.gltf.model import Model
from asset_studio.core.look import Look
from asset_studio.core.resizing import shrunk
from asset_studio.core.sources import Source
from asset_studio.formats.load import load_audio, load_image, load_model
from asset_studio.formats.table import readable_kind
from asset_studio.jobs.background.updates import THUMBNAIL_SIZE, Bitmap
from asset_studio.jobs.cache.records import ThumbnailRecord
from asset_studio.jobs.cache.stamps import RecordingSource, own_files
from asset_studio.jobs.preview.waveform import Waveform
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind

if TYPE_CHECKING:
    from asset_studio.render.headless import Headless

Opener = Callable[[], "Headless"]
"""Makes the renderer that a process draws with. It must pickle."""

NO_OPENGL = "no-opengl"

SOUND_MARGIN = 0.1
"""The share of a sound's thumbnail that is left free on either side of its bars."""
_BARS = 24
_BAR_COLOR = (72, 176, 200, 255)  # readable on the dark theme and the light one


def pictured_as(asset: Asset) -> Kind | None:
    """None if it has no picture. A file that no engine loads has one too, if the studio reads it."""
    if asset.kind is Kind.FILE:
        return readable_kind(asset.path)
    return None if asset.kind is Kind.SHADER else asset.kind


def has_engine_view(asset: Asset) -> bool:
    return asset.kind is Kind.MESH and bool(asset.path) and not asset.ignored


def draw_thumbnail(
    source: Source, target: Target, asset: Asset, opener: Opener, as_engine: bool = False
) -> ThumbnailRecord:
    """`opener` is called only if OpenGL is needed. `as_engine` is for an asset that `has_engine_view`."""
    recording = RecordingSource(source)
    try:
        image = _encode((_draw_as_engine if as_engine else _draw)(Assets(recording), target, asset, opener))
    except AssetError as error:
        if error.code == NO_OPENGL:
            raise
        image = b""  # its verdict says why
    for path in filter(None, own_files(asset)):
        recording.stamp(path)
    return ThumbnailRecord(recording.stamps, recording.repeatable, image)


def scaled_bitmap(image: bytes, size: int) -> Bitmap | None:
    """A thumbnail's pixels, no more than `size` a side."""
    import PIL.Image
    import PIL.WebPImagePlugin

    if not image:
        return None
    with PIL.Image.open(io.BytesIO(image), formats=("WEBP",)) as stored:
        pixels = shrunk(np.asarray(stored.convert("RGBA")), size)
    return Bitmap(pixels.shape[1], pixels.shape[0], pixels.tobytes())


def _draw(assets: Assets, target: Target, asset: Asset, opener: Opener) -> Pixels:
    match pictured_as(asset):
        case Kind.MESH:
            return _portrait(_model(assets, target, asset), Look(), opener)
        case Kind.SKY:
            sky = assets.load_sky(asset.path)
            if not sky.faces:
                raise next(iter(sky.errors.values()))
            return shared_headless(opener).sky_portrait(sky, (THUMBNAIL_SIZE, THUMBNAIL_SIZE))
        case Kind.SOUND:
            return _sound_bars(load_audio(assets, asset.path)[0])
        case _:
            return _enlarged(load_image(assets, asset.path, enough=2 * THUMBNAIL_SIZE)[0].pixels)


def _draw_as_engine(assets: Assets, target: Target, asset: Asset, opener: Opener) -> Pixels:
    model = target.engine_view(assets, asset).model
    return _portrait(model, target.look, opener) if model else np.zeros((1, 1, 4), np.uint8)


def _portrait(model: Model, look: Look, opener: Opener) -> Pixels:
    # Files of clips for one rig all look the same at rest.
    clip = None if model.parts else opening_clip(model.animations)
    size, time = (THUMBNAIL_SIZE, THUMBNAIL_SIZE), clip.duration / 4 if clip else 0.0
    return shared_headless(opener).portrait(model, size, clip=clip, time=time, look=look)


def _model(assets: Assets, target: Target, asset: Asset) -> Model:
    return load_model(assets, asset.path)[0] if asset.path else target.builtin_meshes()[asset.name]


@cache
def shared_headless(opener: Opener) -> "Headless":
    """One context for the life of the process."""
    return opener()


def _sound_bars(audio: Audio) -> Pixels:
    """Rounded bars, as tall as the sound is loud there against its own peak."""
    _, lows, highs = Waveform(audio).outline(0, audio.duration, _BARS)
    levels = np.zeros(_BARS)
    levels[: len(lows)] = np.maximum(-lows, highs).max(axis=1, initial=0)
    reach = (levels / (levels.max() or 1)).clip(0) ** 0.7 * THUMBNAIL_SIZE * 0.3
    margin = THUMBNAIL_SIZE * SOUND_MARGIN
    pitch = (THUMBNAIL_SIZE - 2 * margin) / _BARS
    centres = np.arange(THUMBNAIL_SIZE) + 0.5
    bar = ((centres - margin) // pitch).astype(int).clip(0, _BARS - 1)
    across = centres - margin - (bar + 0.5) * pitch
    beyond = (np.abs(centres - THUMBNAIL_SIZE / 2)[:, None] - reach[bar]).clip(0)
    pixels = np.full((THUMBNAIL_SIZE, THUMBNAIL_SIZE, 4), _BAR_COLOR, np.uint8)
    pixels[..., 3] = (pitch * 0.32 + 0.5 - np.hypot(across, beyond)).clip(0, 1) * 255
    return pixels


def _enlarged(pixels: Pixels) -> Pixels:
    """By whole pixels, so that pixel art stays crisp."""
    times = -(-THUMBNAIL_SIZE // max(pixels.shape[:2]))
    return pixels.repeat(times, axis=0).repeat(times, axis=1) if times > 1 else pixels


def _encode(pixels: Pixels) -> bytes:
    """As WebP: a fifth of a PNG's bytes, so that 10,000 thumbnails fit the cache many times over."""
    import PIL.Image
    import PIL.WebPImagePlugin

    if pixels.shape[2] == 4 and not pixels[..., 3].any():
        return b""
    output = io.BytesIO()
    picture = PIL.Image.fromarray(shrunk(pixels, THUMBNAIL_SIZE))
    picture.save(output, "WEBP", quality=92, method=0)
    return output.getvalue()
