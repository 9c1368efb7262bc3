"""Reads and prepares what a preview shows. It is all slow: call it off the GUI thread.

The window passes a worker's `Runner`. So a preview must pickle, and hold all that is shown of it decoded.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import partial
from operator import attrgetter

import numpy as np

from asset_studio.core.arrays import Pixels
from asset_studio.core.assets import Assets
from asset_studio.core.errors import Advice, AssetError, naming
from asset_studio.core.files import missing
from asset_studio.core.gltf.clip import Clip
from asset_studio.core.gltf.material import Picture
from asset_studio.core.gltf.memory import gpu_memory
from asset_studio.core.gltf.model import Model
from asset_studio.core.images import Image, decode_image, encode_png
from asset_studio.core.resizing import PixelContent, halved, shrunk
from asset_studio.core.sky import FACES, SEAM_LIMIT, Sky, seam_errors
from asset_studio.core.sources import is_url
from asset_studio.formats.load import load_audio, load_image, load_model, reading_advice
from asset_studio.formats.table import format_of
from asset_studio.jobs.cache.stamps import own_files
from asset_studio.jobs.preview.excerpt import MOST_TEXT_BYTES, excerpt
from asset_studio.jobs.preview.motion import TileSubject
from asset_studio.jobs.preview.thumbnails import pictured_as
from asset_studio.jobs.preview.waveform import Waveform
from asset_studio.jobs.progress import Progress
from asset_studio.jobs.workers.running import Runner, run_here
from asset_studio.render.camera import Vector
from asset_studio.render.layout import arrange
from asset_studio.render.prepared import PreparedModel, prepare
from asset_studio.render.sky import PreparedSky, prepare_sky
from asset_studio.targets.target import EngineView, Target
from asset_studio.targets.verdict import Asset, Kind

_SWATCH_SIDE = 96
_FACE_SIDE = 512
_SMALLEST_LEVEL = 256
_DRAWING_SIDE = 1024
_STILL_TEXTURE_SIDE = 512
_DECODING_THREADS = 3
MOST_PACK_MESHES = 256
MOST_PACK_BYTES = 500_000_000
"""A pack is laid out only as far as these."""


@dataclass(frozen=True, eq=False)
class Preview:
    """What is shown of an asset. On its own, a file with nothing to show, or one that cannot be read."""

    error: AssetError | None = field(default=None, kw_only=True)
    """Why the file itself is not shown."""
    file_size: int | None = field(default=None, kw_only=True)


@dataclass(frozen=True, eq=False)
class MeshPreview(Preview):
    """A mesh as it was authored, and as the engine will draw it."""

    authored: PreparedModel | None
    """None if there is no file, or it does not decode."""
    engine: PreparedModel | None
    view: EngineView
    advice: tuple[Advice, ...] = ()
    """What our own reading of the file found."""
    memory: int = 0
    swatches: Mapping[Picture, Pixels] = field(default_factory=dict)

    @property
    def model(self) -> Model | None:
        shown = self.authored or self.engine
        return shown.model if shown else None

    def skipped_in(self, clip: Clip) -> frozenset[int]:
        """The `index` of each channel that the engine does not play, in a file that it loads."""
        return frozenset(channel for index, channel in self.view.skipped_channels if index == clip.index)


@dataclass(frozen=True, eq=False)
class SkyPreview(Preview):
    """A sky to look around in, and what is wrong with its faces."""

    prepared: PreparedSky
    faces: Mapping[str, Pixels]
    """Small copies of those that decode."""
    size: tuple[int, int]
    """The size that most faces have."""
    faults: Mapping[str, str]
    """By face: missing, unreadable or odd-sized."""
    bad_seams: tuple[tuple[str, str], ...]
    damaged: Mapping[str, AssetError]
    """Faces that are there and do not decode."""


@dataclass(frozen=True, eq=False)
class SoundPreview(Preview):
    """A sound to draw and to play."""

    waveform: Waveform


@dataclass(frozen=True, eq=False)
class ImagePreview(Preview):
    """A picture to zoom into."""

    image: Image
    levels: tuple[Pixels, ...]
    """The pixels, then copies each half as wide as the last."""
    has_alpha: bool
    enlarged: Pixels | None = None
    """A small drawing, drawn again at a size that stays sharp when zoomed into."""


@dataclass(frozen=True, eq=False)
class TextPreview(Preview):
    """The start of a text file."""

    text: str
    remarks: Sequence[str]
    """How `text` departs from the file."""


@dataclass(frozen=True, eq=False)
class PackPreview(Preview):
    """Several meshes, laid out side by side."""

    meshes: Mapping[str, MeshPreview]
    offsets: Sequence[Vector]
    sky: str | None
    left_out: int = 0
    """Meshes past the limits, and those with nothing to show."""
    failures: tuple[AssetError, ...] = ()
    """Of the meshes that are left out because they cost a worker."""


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


def _read(assets: Assets, target: Target, name: str, asset: Asset | None, variant: str | None) -> Preview:
    if asset is None and target.naming.listed_only:
        return _unlisted(target, name)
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
    model, reading = load_model(assets, asset.path)
    model = model.with_variant(variant) if variant and variant in model.variants else model
    _decode_all(model)
    advice = (*reading_advice(reading), *model.full_advice())
    return MeshPreview(
        prepare(model), None, EngineView(None), advice, gpu_memory(model), _swatches(model), file_size=size
    )


def load_engine_side(assets: Assets, target: Target, asset: Asset) -> tuple[EngineView, PreparedModel | None]:
    view = target.engine_view(assets, asset)
    if view.model is None:
        return view, None
    _decode_all(view.model)
    engine = prepare(view.model, merged=view.merged)
    return replace(view, model=engine.model), engine


def load_pack(
    assets: Assets,
    target: Target,
    entries: Mapping[str, Asset | None],
    loaded: Mapping[str, MeshPreview],
    progress: Progress,
    run: Runner = run_here,
) -> PackPreview:
    """Lays out the meshes among `entries`, under the first sky. Those in `loaded` are not read again."""
    names = [name for name in entries if target.naming.kind_of(name) is Kind.MESH]
    progress.start(min(len(names), MOST_PACK_MESHES))
    meshes: dict[str, MeshPreview] = {}
    failures = []
    for name in names[:MOST_PACK_MESHES]:
        progress.check()
        if sum(mesh.memory for mesh in meshes.values()) > MOST_PACK_BYTES:
            break
        asset = entries[name]
        read = partial(load_still, assets, target, name, asset)
        try:
            mesh = loaded.get(name) or run(read, asset.path if asset else name)
            if isinstance(mesh, MeshPreview) and mesh.model:
                meshes[name] = mesh
        except AssetError as error:
            failures.append(error)
        progress.advance()
    shown = [prepared for mesh in meshes.values() if (prepared := mesh.authored or mesh.engine)]
    sky = next((name for name, asset in entries.items() if asset and asset.kind is Kind.SKY), None)
    return PackPreview(meshes, _lowest_in_front(shown), sky, len(names) - len(meshes), tuple(failures))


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


def damage_since(last: Preview, new: Preview) -> AssetError | None:
    """What keeps `new` from replacing `last`, a preview of the same asset: the file may be half written."""
    if last.error:
        return None
    if isinstance(last, SkyPreview) and isinstance(new, SkyPreview):
        return next((error for face, error in new.damaged.items() if face in last.faces), None)
    return new.error


def _lowest_in_front(models: Sequence[PreparedModel]) -> list[Vector]:
    order = np.argsort([model.bounds[1][1] - model.bounds[0][1] for model in models], kind="stable")
    offsets = arrange([models[index] for index in order])
    return [offsets[place] for place in np.argsort(order)]


def _load(assets: Assets, target: Target, asset: Asset, size: int | None, variant: str | None) -> Preview:
    match pictured_as(asset):
        case Kind.MESH:
            return _load_mesh(assets, target, asset, size, variant)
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


def _load_mesh(
    assets: Assets,
    target: Target,
    asset: Asset,
    size: int | None,
    variant: str | None = None,
    still: bool = False,
) -> Preview:
    """A `still` mesh is one of many: its textures are small, and it has no clips."""

    def ready(model: Model, view: EngineView | None = None) -> PreparedModel:
        with naming(asset.path):
            if still:
                return _prepare_still(model)
            _decode_all(model)
            return prepare(model, merged=view.merged if view else None)

    def as_engine() -> tuple[EngineView, PreparedModel | None]:
        view = (
            _fallback(target, "the engine does not list this file")
            if asset.ignored
            else target.engine_view(assets, asset)
        )
        engine = ready(view.model, view) if view.model else None
        return replace(view, model=engine.model if engine else None), engine

    # Side by side, because most of either is decoding pictures, which frees the GIL.
    with ThreadPoolExecutor(1) as helper:
        engine_side = helper.submit(as_engine)
        try:
            model, reading = load_model(assets, asset.path)
            authored = ready(model.with_variant(variant) if variant and variant in model.variants else model)
        except AssetError as error:
            view, engine = engine_side.result()
            if engine is None:
                return Preview(error=error, file_size=size)
            return MeshPreview(None, engine, view, error=error, file_size=size)
        view, engine = engine_side.result()
    model = authored.model
    if still:
        return MeshPreview(authored, engine, view, memory=gpu_memory(model))
    advice = (*reading_advice(reading), *model.full_advice())
    return MeshPreview(authored, engine, view, advice, gpu_memory(model), _swatches(model), file_size=size)


def _decode_all(model: Model) -> None:
    with ThreadPoolExecutor(_DECODING_THREADS) as threads:
        list(threads.map(attrgetter("image"), model.pictures))
    model.full_advice()


def _prepare_still(model: Model) -> PreparedModel:
    prepared = prepare(replace(model, animations=()), _STILL_TEXTURE_SIDE)
    for picture in model.pictures:
        picture.release()
    return prepared


def load_outside_still(subject: TileSubject, target: Target) -> Preview:
    """Of a file that is not the game's. The engine has no say in it, so both sides show it as authored."""
    prepared = _prepare_still(load_model(*subject.opened(target))[0])
    return MeshPreview(prepared, prepared, EngineView(prepared.model), memory=gpu_memory(prepared.model))


def load_still(assets: Assets, target: Target, name: str, asset: Asset | None) -> Preview:
    """A mesh that is one of many."""
    if asset is None and target.naming.listed_only:
        return _unlisted(target, name)
    return _load_mesh(assets, target, asset or Asset(name, Kind.MESH, name), None, still=True)


def _unlisted(target: Target, name: str) -> Preview:
    if model := target.builtin_meshes().get(name):
        prepared = prepare(model)
        return MeshPreview(prepared, prepared, EngineView(model), memory=gpu_memory(model))
    error = AssetError(
        "missing", "there is no asset of this name", "Names are case-sensitive: check the spelling.", name
    )
    view = _fallback(target, error.cause)
    if view.model and target.naming.kind_of(name) is Kind.MESH:
        return MeshPreview(None, prepare(view.model), view, error=error)
    return Preview(error=error)


def _fallback(target: Target, reason: str) -> EngineView:
    return EngineView(next(iter(target.builtin_meshes().values()), None), reason)


def _file_size(assets: Assets, asset: Asset) -> int | None:
    sizes = [stamp[1] for path in own_files(asset) if (stamp := assets.source.stamp(path))]
    return sum(sizes) if sizes else None


def _swatches(model: Model) -> dict[Picture, Pixels]:
    maps = (
        (slot, each.picture) for material in model.materials for slot, each in material.declared_maps.items()
    )
    # A swatch is painted with its alpha, whatever the material makes of that.
    contents = {picture: PixelContent.COLOR if slot.srgb else PixelContent.DATA for slot, picture in maps}
    return {
        picture: _swatch(picture.image.pixels, content)
        for picture, content in contents.items()
        if picture.image
    }


def _swatch(pixels: Pixels, content: PixelContent) -> Pixels:
    # Striding first spares filtering every texel of a 4K picture. An odd stride sees both shades of a dither.
    stride = max(pixels.shape[:2]) // (_SWATCH_SIDE * 2) | 1
    return shrunk(pixels[::stride, ::stride], _SWATCH_SIDE, content)
