"""Reads a mesh for its preview, as authored and as the engine makes it. It is slow: call it in a worker."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from operator import attrgetter

from asset_studio.core.arrays import Pixels
from asset_studio.core.assets import Assets
from asset_studio.core.errors import AssetError, naming
from asset_studio.core.gltf.material import Picture
from asset_studio.core.gltf.memory import gpu_memory
from asset_studio.core.gltf.model import Model, Primitive
from asset_studio.core.resizing import PixelContent, shrunk
from asset_studio.formats.load import load_model, reading_advice
from asset_studio.jobs.preview.motion import TileSubject
from asset_studio.jobs.preview.previews import MeshPreview, Preview
from asset_studio.render.prepared import PreparedModel, Sources, prepare
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.targets.target import EngineView, Target
from asset_studio.targets.verdict import Asset, Kind

_SWATCH_SIDE = 96
_STILL_TEXTURE_SIDE = 512
_DECODING_THREADS = 3


def load_mesh(
    assets: Assets,
    target: Target,
    asset: Asset,
    size: int | None,
    variant: str | None = None,
    still: bool = False,
) -> Preview:
    """A `still` mesh is one of many: its textures are small, and it has no clips."""
    # Side by side, because most of either is decoding pictures, which frees the GIL.
    with ThreadPoolExecutor(1) as helper:
        engine_side = helper.submit(load_engine_side, assets, target, asset, still)
        try:
            authored = load_authored_mesh(assets, asset.path, size, variant, still)
        except AssetError as error:
            view, engine = engine_side.result()
            if engine is None:
                return Preview(error=error, file_size=size)
            return MeshPreview(None, engine, view, error=error, file_size=size)
        view, engine = engine_side.result()
    return replace(authored, engine=engine, view=view)


def load_authored_mesh(
    assets: Assets, path: str, size: int | None = None, variant: str | None = None, still: bool = False
) -> MeshPreview:
    """It has no engine's side."""
    model, reading = load_model(assets, path)
    model = model.with_variant(variant) if variant and variant in model.variants else model
    prepared = _prepare(model, path, still)
    preview = MeshPreview(prepared, None, EngineView(None), memory=gpu_memory(prepared.model), file_size=size)
    if still:
        return preview
    return replace(
        preview, advice=(*reading_advice(reading), *model.full_advice()), swatches=_swatches(model)
    )


def load_engine_side(
    assets: Assets, target: Target, asset: Asset, still: bool = False
) -> tuple[EngineView, PreparedModel | None]:
    unlisted = "the engine does not list this file"
    view = _fallback(target, unlisted) if asset.ignored else target.engine_view(assets, asset)
    if view.model is None:
        return view, None
    engine = _prepare(view.model, asset.path, still, view.merged)
    return replace(view, model=engine.model), engine


def load_still(assets: Assets, target: Target, name: str, asset: Asset | None) -> Preview:
    """A mesh that is one of many."""
    if asset is None and target.naming.listed_only:
        return preview_unlisted(target, name)
    return load_mesh(assets, target, asset or Asset(name, Kind.MESH, name), None, still=True)


def load_still_after(assets: Assets, target: Target, asset: Asset, steps: tuple[RecipeStep, ...]) -> Preview:
    """As these steps, and no repair, would leave it."""
    from asset_studio.repair.pipeline import repair

    outcome = repair(
        assets, asset, target, Request(steps=steps, only=frozenset(each.code for each in steps), brief=True)
    )
    return load_still(outcome.assets_after(assets), target, asset.name, outcome.asset)


def load_outside_still(subject: TileSubject, target: Target) -> Preview:
    """Of a file that is not the game's. The engine has no say in it, so both sides show it as authored."""
    mesh = load_authored_mesh(*subject.opened(target), still=True)
    return replace(mesh, engine=mesh.authored, view=EngineView(mesh.model))


def preview_unlisted(target: Target, name: str) -> Preview:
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


def _prepare(
    model: Model, path: str, still: bool, merged: Mapping[Primitive, Sources] | None = None
) -> PreparedModel:
    with naming(path):
        if still:
            prepared = prepare(replace(model, animations=()), _STILL_TEXTURE_SIDE)
            for picture in model.pictures:
                picture.release()
            return prepared
        with ThreadPoolExecutor(_DECODING_THREADS) as threads:
            list(threads.map(attrgetter("image"), model.pictures))
        model.full_advice()  # decodes the clips, or the window would
        return prepare(model, merged=merged)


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
