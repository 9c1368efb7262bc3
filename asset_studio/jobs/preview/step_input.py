"""What an asset holds when a step gets it, for the lists that the step's value is picked from."""

from collections.abc import Sequence
from dataclasses import dataclass

from asset_studio.core.assets import Assets
from asset_studio.core.gltf.pose import pose_at
from asset_studio.formats.load import load_audio, load_model
from asset_studio.jobs.preview.loading import Preview, load_preview
from asset_studio.repair.placement import scale_factor
from asset_studio.repair.planner import Planner
from asset_studio.repair.request import RecipeStep, Request
from asset_studio.targets.target import Target
from asset_studio.targets.verdict import Asset, Kind

_FLAT = 1e-6  # of the longest side


@dataclass(frozen=True, slots=True)
class StepInput:
    """The names and figures of an asset after some steps."""

    clips: tuple[str, ...] = ()
    variants: tuple[str, ...] = ()
    glass: tuple[str, ...] = ()
    height: float = 0.0
    """In metres, at `scale=1`. It is 0 for a flat model."""
    factor: float = 1.0
    """The scale that it has already."""
    duration: float = 0.0
    sound: Preview | None = None


def step_input(
    assets: Assets, asset: Asset, target: Target, earlier: Sequence[RecipeStep], code: str
) -> StepInput:
    """For the step `code`, which follows `earlier`. It decodes, so it belongs in a worker."""
    if earlier:
        only = frozenset(step.code for step in earlier)
        planner = Planner(assets, target, Request(steps=tuple(earlier), only=only))
        end = planner.finish(planner.start(asset))
        assets, asset = planner.root(end.files), end.asset
    if asset.kind is Kind.SOUND:
        duration = load_audio(assets, asset.path)[0].duration
        return StepInput(duration=duration, sound=load_preview(assets, target, asset.name, asset))
    if asset.kind is not Kind.MESH:
        return StepInput()
    model = load_model(assets, asset.path)[0]
    glass: tuple[str, ...] = ()
    if code == "settle-glass":  # it decodes the textures
        from asset_studio.repair.surface.glass import glass_names

        glass = glass_names(model)
    bounds, factor = pose_at(model).bounds(), scale_factor(model)
    size = (0.0, 0.0, 0.0) if bounds is None else (bounds[1] - bounds[0]).tolist()
    return StepInput(
        tuple(dict.fromkeys(clip.name or str(clip.index) for clip in model.animations)),
        tuple(model.variants),
        glass,
        size[1] / factor if size[1] > _FLAT * max(size) else 0.0,
        factor,
    )


def present_factor(assets: Assets, asset: Asset) -> float:
    """The scale that a mesh has on the disk. It decodes, so it belongs in a worker."""
    return scale_factor(load_model(assets, asset.path)[0])
