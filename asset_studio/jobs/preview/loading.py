"""Reads and prepares what a preview shows. It is all slow: the window passes a worker's `Runner`."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError, naming
from asset_studio.core.files import missing
from asset_studio.core.images import Image, decode_image, encode_png
from asset_studio.core.resizing import halved, shrunk
from asset_studio.core.sky import FACES, SEAM_LIMIT, Sky, seam_errors
from asset_studio.core.sources import is_url
from asset_studio.formats.load import load_audio, load_image
from asset_studio.formats.table import format_of
from asset_studio.jobs.cache.stamps import RecordingSource, Stamps, own_files
from asset_studio.jobs.preview.excerpt import MOST_TEXT_BYTES, excerpt
from asset_studio.jobs.preview.meshes import load_authored_mesh, load_mesh, preview_unlisted
from asset_studio.jobs.preview.previews import (
    ImagePreview,
    MeshPreview,
    Preview,
    SkyPreview,
    SoundPreview,
    TextPreview,
)
from asset_studio.jobs.preview.thumbnails import pictured_as
from asset_studio.jobs.preview.waveform import Waveform
from asset_studio.jobs.workers.running import Runner, run_here
from asset_studio.render.sky import prepare_sky
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind

_FACE_SIDE = 512
_SMALLEST_LEVEL = 256
_DRAWING_SIDE = 1024


@dataclass(frozen=True, eq=False)
class StampedPreview:
    """A preview that can be kept: it is true for as long as its stamps are."""

    preview: Preview
    stamps: Stamps = field(default_factory=dict)
    """Empty if it may not be kept."""

    @property
    def memory(self) -> int:
        return self.preview.memory if isinstance(self.preview, MeshPreview) else 0


def warm_up(target: Target) -> None:
    """Does in a new worker what its first preview would have to wait for."""
    target.builtin_meshes()
    halved(decode_image(encode_png(np.zeros((2, 2, 4), np.uint8))).pixels)


def load_preview(
    assets: Assets,
    target: Target,
    name: str,
    asset: Asset | None,
    run: Runner = run_here,
    variant: str | None = None,
) -> Preview:
    """`asset` is None for a name that the scan did not list. A bad file gives a preview with an `error`.

    A mesh is shown as authored in the materials of `variant`, if it has one of that name.
    """
    try:
        return run(partial(_read, assets, target, name, asset, variant), asset.path if asset else name)
    except AssetError as error:
        return Preview(error=error)


def load_stamped(assets: Assets, target: Target, asset: Asset) -> StampedPreview:
    source = RecordingSource(assets.source)
    preview = _read(Assets(source), target, asset.name, asset, None)
    return StampedPreview(preview, source.stamps if source.repeatable and not preview.error else {})


def load_if_small(assets: Assets, target: Target, asset: Asset, most_bytes: int) -> StampedPreview | None:
    if (_file_size(assets, asset) or 0) > most_bytes:
        return None
    read = load_stamped(assets, target, asset)
    return read if read.memory <= most_bytes else None


def _read(assets: Assets, target: Target, name: str, asset: Asset | None, variant: str | None) -> Preview:
    if asset is None and target.naming.listed_only:
        return preview_unlisted(target, name)
    asset = asset or Asset(name, target.naming.kind_of(name), name)
    size = None
    try:
        assets.resolve(asset.path)
        size = _file_size(assets, asset)
        with naming(asset.path):
            return _load(assets, target, asset, size, variant)
    except AssetError as error:
        return Preview(error=error, file_size=size)


def load_authored(assets: Assets, target: Target, asset: Asset, size: int, variant: str | None) -> Preview:
    """For a file that the engine will never see as it is. Raises `AssetError`."""
    if asset.kind is not Kind.MESH:
        return _load(assets, target, asset, size, variant)
    return load_authored_mesh(assets, asset.path, size, variant)


def preview_sky(sky: Sky, file_size: int | None = None) -> SkyPreview:
    sizes = {face: (image.width, image.height) for face, image in sky.faces.items()}
    usual = max(sizes.values(), key=list(sizes.values()).count, default=(0, 0))
    faults = {
        face: "missing" if error.code == "missing" else "unreadable" for face, error in sky.errors.items()
    }
    for face, (width, height) in sizes.items():
        if width != height:
            faults[face] = f"{width} × {height}, not square"
        elif (width, height) != usual:
            faults[face] = f"{width} wide, not {usual[0]}"
    seams = seam_errors({face: image.pixels for face, image in sky.faces.items()})
    with ThreadPoolExecutor(1) as helper:
        prepared = helper.submit(prepare_sky, sky)
        small = {face: shrunk(image.pixels, _FACE_SIDE) for face, image in sky.faces.items()}
    return SkyPreview(
        prepared.result(),
        small,
        usual,
        {face: faults[face] for face in FACES if face in faults},
        tuple(pair for pair, difference in seams.items() if difference > SEAM_LIMIT),
        {face: error for face, error in sky.errors.items() if error.code != "missing"},
        file_size=file_size,
    )


def preview_image(image: Image, file_size: int | None = None) -> ImagePreview:
    levels = [image.pixels]
    while max(levels[-1].shape[:2]) > _SMALLEST_LEVEL:
        levels.append(halved(levels[-1]))
    return ImagePreview(image, tuple(levels), bool(image.pixels[..., 3].min() < 255), file_size=file_size)


def _load(assets: Assets, target: Target, asset: Asset, size: int | None, variant: str | None) -> Preview:
    match pictured_as(asset):
        case Kind.MESH:
            return load_mesh(assets, target, asset, size, variant)
        case Kind.SKY:
            return preview_sky(assets.load_sky(asset.path), size)
        case Kind.SOUND:
            return SoundPreview(Waveform(load_audio(assets, asset.path)[0]), file_size=size)
        case Kind.IMAGE:
            return _load_picture(assets, asset.path, size)
        case _:
            if size is None and not is_url(assets.source.root):
                raise missing(asset.path)
            # A small file of no known format, such as LICENSE, may be text too.
            may_be_text = format_of(asset.path).is_text or 0 < (size or 0) <= MOST_TEXT_BYTES
            found = excerpt(assets.load(asset.path)) if may_be_text else None
            return TextPreview(*found, file_size=size) if found else Preview(file_size=size)


def _load_picture(assets: Assets, path: str, size: int | None) -> ImagePreview:
    preview = preview_image(load_image(assets, path)[0], size)
    if format_of(path).is_vector and max(preview.image.pixels.shape[:2]) < _DRAWING_SIDE:
        return replace(preview, enlarged=load_image(assets, path, _DRAWING_SIDE)[0].pixels)
    return preview


def _file_size(assets: Assets, asset: Asset) -> int | None:
    sizes = [stamp[1] for path in own_files(asset) if (stamp := assets.source.stamp(path))]
    return sum(sizes) if sizes else None
